"""The lines of a typed rule, applied as they are typed."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.notation import rate_symbol
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.equations import RuleError
from gdstudio.engine.methods.optimizers import TYPED, typed_constants
from gdstudio.engine.methods.update_rule import update_rule
from gdstudio.lesson.edits import with_run
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.rate_spelling import place_as_typed, shown_lines, stored_lines
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.lines_field import LinesField
from gdstudio.ui.controls.widgets import column, plain_label, push_button
from gdstudio.ui.editors.rule_edits import missing_constants, with_lines

_LAYOUT_MS = 50  # for the page to make room for the field


class RuleEditor(QWidget):
    """Shown while the selected run has a typed rule. Refused text stays, and the race keeps the last sound rule."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session = session
        self._field = LinesField(look)
        self._field.setObjectName("rule")
        self._field.setAccessibleName(_("The rule’s lines"))
        self._fault = plain_label(role="fault", wrap=True)
        self._fault.setObjectName("rule fault")
        self._fault.setMinimumWidth(1)
        self._offer = push_button("add constants", _("Add as constants"), lambda: self._apply(self._missing))
        self._body = QWidget()
        column(self).addWidget(self._body)
        self._body.hide()
        layout = column(self._body, spacing=6)
        for widget in (self._field, self._fault, self._offer):
            layout.addWidget(widget)
        self._missing: list[str] = []
        # The rule before this spell of typing, whose names keep their values however the text changes meanwhile.
        self._earlier = self._rule
        self._applied = self._rule
        # The run and the lines that the field was filled from.
        self._subject: object = None
        self._editing = False
        # Refused text, by the run and the lines that it was typed over.
        self._drafts: dict[object, str] = {}
        self._field.textChanged.connect(self._apply)
        self._field.paused.connect(lambda: session.document.end_gesture())
        self._field.reverted.connect(self._revert)
        session.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    @property
    def _rule(self) -> Choice:
        scene = self._session.scene
        return scene.run[scene.selected].optimizer

    def start_typing(self) -> None:
        self._field.setFocus()
        QTimer.singleShot(_LAYOUT_MS, self, self._scroll_into_view)

    def _scroll_into_view(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self):
                area.ensureWidgetVisible(self._body)

    def _follow(self) -> None:
        document = self._session.document
        typed = self._rule.kind == TYPED
        subject = (document, document.index, document.scene.selected, self._rule.values.get("equations"))
        if typed and not self._editing:
            if subject != self._subject:
                self._fill()
                self._restore_draft(subject)
            elif self._rule != self._applied:  # a slider has moved
                self._earlier = self._rule
        self._subject = subject
        self._applied = self._rule
        self._body.setVisible(typed)

    def _restore_draft(self, subject: object) -> None:
        if subject not in self._drafts:
            return
        self._field.show_text(self._drafts[subject])
        try:
            with_lines(self._rule, self._lines, self._earlier)
        except InputError as error:
            self._show_fault(error, self._lines)

    def _revert(self) -> None:
        self._drafts.pop(self._subject, None)
        self._fill()

    @property
    def _typed_lines(self) -> list[str]:
        return self._field.toPlainText().rstrip().split("\n")

    @property
    def _lines(self) -> list[str]:
        """As the rule holds them: with mu for the lesson's symbol."""
        rules = [rule for rule in (self._rule, self._earlier) if rule.kind == TYPED]
        declared = [name for rule in rules for name in (*typed_constants(rule), *rule.values["state"])]
        return stored_lines(self._typed_lines, rate_symbol(), declared)

    def _fill(self) -> None:
        self._earlier = self._rule
        self._field.show_text("\n".join(shown_lines(self._rule.values["equations"], rate_symbol())))
        self._clear_fault()

    def _apply(self, new_constants: Sequence[str] = ()) -> None:
        scene = self._session.scene
        lines = self._lines
        self._drafts.pop(self._subject, None)
        self._editing = True
        try:
            rule = with_lines(self._rule, lines, self._earlier, new_constants)
            self._session.edit(with_run(scene, scene.selected, optimizer=rule), self._field)
        except InputError as error:
            self._drafts[self._subject] = self._field.toPlainText()
            self._show_fault(error, lines)
        else:
            if new_constants:
                self._earlier = rule
                self.start_typing()
            self._clear_fault()
        finally:
            self._editing = False

    def _clear_fault(self) -> None:
        self._field.refused = False
        self._field.setExtraSelections([])
        self._fault.setText(_("This rule never reads the rate, mu, so the schedule and tuning cannot act on it."))
        self._fault.setVisible(self._rule.kind == TYPED and "mu" not in update_rule(self._rule).names)
        self._offer.hide()

    def _show_fault(self, error: InputError, lines: Sequence[str]) -> None:
        self._field.refused = True
        self._field.setExtraSelections([])
        text = str(error.cause if isinstance(error, KeyFault) else error)
        self._missing = []
        if isinstance(error, RuleError):
            typed = self._typed_lines[error.line]
            at = error.at if typed == lines[error.line] else place_as_typed(typed, rate_symbol(), error.at)
            self._field.mark(error.line, at)
            self._missing = missing_constants(self._rule, lines, self._earlier)
        if self._missing:
            text = _("No value yet: {names}. Mend the spelling, or add a constant with a slider for each.")
            text = text.format(names=", ".join(self._missing))
        self._fault.setText(text)
        self._fault.show()
        self._offer.setVisible(bool(self._missing))
