"""A column of rows, each bound to the scene by a getter and an edit. A fault shows under the row that caused it."""

from collections.abc import Callable, Hashable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLineEdit, QPlainTextEdit, QWidget

from gdstudio.common.errors import InputError
from gdstudio.formula.tokens import FormulaError
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.sliders import ValueSlider
from gdstudio.ui.controls.typing_keys import LessonUndo
from gdstudio.ui.controls.widgets import column, plain_label, put_in_tab_order


class BoundRows(QWidget):
    """Builds its rows when it is shown, keeps them up to date, and makes their edits."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.session = session
        self.look = look
        self._outer = column(self)
        self._body: QWidget | None = None
        self._shape: Hashable = None
        self._editing = False
        self._fault_subject: object = None
        session.changed.connect(self.refresh)

    @property
    def scene(self) -> Scene:
        return self.session.scene

    @property
    def _subject(self) -> object:
        """A fault shows until this changes. A race that is computed further leaves it."""
        return self.session.place, self.scene

    def shape(self) -> Hashable:
        """The rows are built again when this changes."""
        return None

    def build(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self._body:
            self.refresh()
        else:
            pacer().build(self, self._first_showing)

    def _first_showing(self) -> Iterator[None]:
        self.refresh()
        yield

    def refresh(self) -> None:
        if not self.isVisible():
            return
        if self._body is None or self.shape() != self._shape:
            self._rebuild()
        elif self._faulty and not self._editing and self._subject != self._fault_subject:
            self._show_fault(None, None)
        for update in self._updates:
            update()

    def _rebuild(self) -> None:
        old = self._body
        focused = QApplication.focusWidget()
        name = focused.objectName() if old and focused and old.isAncestorOf(focused) else ""
        self._body = QWidget()
        self._shape = self.shape()
        self._rows = column(self._body, spacing=6)
        self._updates: list[Callable[[], object]] = []
        self._faulty: QWidget | None = None
        self._fault = plain_label(role="fault", wrap=True)
        self._fault.setObjectName("fault")
        self._fault.setParent(self._body)
        self._fault.hide()
        self.build()
        lesson_undo = LessonUndo(self._body)
        for kind in (QLineEdit, QPlainTextEdit):
            for field in self._body.findChildren(kind):
                field.installEventFilter(lesson_undo)
        for update in self._updates:
            update()
        self._outer.addWidget(self._body)
        self._body.show()
        self._join_tab_order(self._body)
        if name and (successor := self._body.findChild(QWidget, name)):
            successor.setFocus()
            if isinstance(successor, QLineEdit) and isinstance(focused, QLineEdit):
                successor.setCursorPosition(focused.cursorPosition())
        if old:
            for slider in old.findChildren(ValueSlider):
                slider.setSliderDown(False)
            old.hide()
            old.deleteLater()  # it may be in the middle of a signal

    def _join_tab_order(self, body: QWidget) -> None:
        tab = Qt.FocusPolicy.TabFocus
        window = self.window()
        stops = [each for each in body.findChildren(QWidget) if each.focusPolicy() & tab and each.window() is window]
        put_in_tab_order([self, *stops])

    def apply(
        self, source: QWidget, make: Callable[[], Scene], gesture: Hashable = None, *, looking: bool = False
    ) -> None:
        """Make an edit. If it is refused, the scene stays as it was and the cause shows under `source`."""
        # A field that loses the focus to a dialog, while its edit waits, reports that edit again.
        if self._editing or self._body is None or not self._body.isAncestorOf(source):
            return
        self._editing = True
        try:
            self._show_fault(None, None)
            self.session.edit(make(), gesture, looking=looking)
        except InputError as error:
            self._show_fault(source, error)
        finally:
            self._editing = False

    def _show_fault(self, source: QWidget | None, error: InputError | None) -> None:
        previous = self._faulty
        self._faulty = source
        self._fault_subject = self._subject if source else None
        if previous:
            self._rows.removeWidget(self._fault)
            self._fault.hide()
        if source is None:
            return
        cause = error.cause if isinstance(error, KeyFault) else error
        text = str(cause)
        if isinstance(cause, FormulaError) and isinstance(source, QLineEdit):
            typed = source.text()
            text += f"\n{typed[max(0, cause.at - 14) : cause.at]}▸{typed[cause.at : cause.at + 10]}"
        self._fault.setText(text)
        holder = next(i for i in range(self._rows.count()) if self._holds(i, source))
        self._rows.insertWidget(holder + 1, self._fault)
        self._fault.show()
        if not isinstance(source, QLineEdit):
            self.refresh()

    def _holds(self, index: int, widget: QWidget) -> bool:
        item = self._rows.itemAt(index)
        if item is None:
            return False
        inner = item.layout()
        return item.widget() is widget or (inner is not None and inner.indexOf(widget) >= 0)

    def add(self, item: QWidget | QHBoxLayout, update: Callable[[], object] | None = None) -> None:
        if isinstance(item, QWidget):
            self._rows.addWidget(item)
        else:
            self._rows.addLayout(item)
        if update:
            self._updates.append(update)
