"""Asks the open scene's task, and says what each try earned."""

from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QSizePolicy, QWidget

from gdstudio.analysis.tasks.checking import only_free_changed
from gdstudio.common.i18n import _
from gdstudio.figures.scene_words import scene_passage
from gdstudio.figures.task_words import expected_words, goal_words, literal, precision_words
from gdstudio.lesson.task import Kind, Task
from gdstudio.plotting.look import Look
from gdstudio.session.attempt import Attempt
from gdstudio.session.session import Session
from gdstudio.ui.controls.prose_widgets import ProseLabel
from gdstudio.ui.controls.widgets import push_button
from gdstudio.ui.editors.response_forms import ChoiceForm, GoalForm, NumberForm, PointForm, ResponseForm

_FORMS: dict[Kind, type[ResponseForm]] = {
    "choice": ChoiceForm,
    "number": NumberForm,
    "point": PointForm,
    "goal": GoalForm,
}
_DOWN = QBoxLayout.Direction.TopToBottom
_ACROSS = QBoxLayout.Direction.LeftToRight


def _led(lead: str, words: str) -> str:
    return f"**{lead}** {words}"


class TaskPanel(QWidget):
    """Hidden in a scene without a task. `wide` lays it out for a band across the window, and not for a column."""

    def __init__(self, session: Session, look: Look, explain: QWidget, *, wide: bool = False) -> None:
        """`explain` is the view's button that reveals the answer. A right try hands the keyboard to it."""
        super().__init__()
        self.setObjectName("task")
        self.setAccessibleName(_("Task"))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._session = session
        self._look = look
        self._explain = explain
        self._wide = wide
        self._attempt = Attempt.of(session)
        self._form: ResponseForm | None = None
        self._asked: object = None
        self._message = ProseLabel(look)
        self._message.setObjectName("task message")
        self._check = push_button("check", _("Check"), self._submit)
        self._check.setAutoDefault(True)  # so that Enter presses it
        feedback = QBoxLayout(_ACROSS if wide else _DOWN)
        feedback.addWidget(self._check, 0, Qt.AlignmentFlag.AlignTop)
        feedback.addWidget(self._message, 1, Qt.AlignmentFlag.AlignTop)
        self._layout = QBoxLayout(_DOWN, self)
        self._layout.setContentsMargins(0, look.px(4), 0, 0)
        self._layout.addLayout(feedback, 3)
        self._attempt.changed.connect(self._refresh)
        self._attempt.answered.connect(self._announce)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        task = self._attempt.scene.task
        if task is None:
            self.hide()
            return
        # In the studio, a goal's sliders would edit the lesson.
        has_controls = task.kind != "goal" or session.exploring
        asked = task, has_controls, session.place, self._attempt.scene.problem.parameters
        is_new = asked != self._asked
        if is_new:
            self._asked = asked
            self._replace_form(task, has_controls=has_controls)
        text, tint = self._words(task)
        self._message.show_words(scene_passage(text, self._attempt.scene, self._look), tint)
        if self.parent():
            self.show()
        if is_new and self.isVisible():
            self._offer_keyboard()

    def _offer_keyboard(self) -> None:
        """Left on the button that led here, digits would go nowhere, and the Enter after them would skip the task."""
        if isinstance(self._form, NumberForm) and self._explain.hasFocus() and not self._wide:
            self._form.take_keyboard()

    def _replace_form(self, task: Task, *, has_controls: bool) -> None:
        if self._form:
            self._form.hide()
            self._form.deleteLater()
        self._form = _FORMS[task.kind](self._session, self._look, wide=self._wide) if has_controls else None
        self._check.setVisible(has_controls and task.kind != "choice")
        is_beside = self._wide and task.kind != "choice"
        self._layout.setDirection(_ACROSS if is_beside else _DOWN)
        self._layout.setSpacing(self._look.px(16 if is_beside else 6))
        if self._form:
            self._layout.insertWidget(0, self._form, 2 if is_beside else 0, Qt.AlignmentFlag.AlignTop)
            # The form puts its rows after itself in the order of the Tab key.
            self._form.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            for first, second in pairwise([self._check, self._form, self._check]):
                self.setTabOrder(first, second)
            self._form.show()  # now, or the first frame would be laid out without its rows

    def _submit(self) -> None:
        if self._form:
            self._form.submit()

    def _words(self, task: Task) -> tuple[str, str | None]:
        """What to say now, and the colour of the card that it stands on."""
        attempt = self._attempt
        theme = self._look.theme
        result = attempt.result
        if attempt.fault:
            return literal(attempt.fault), theme.danger
        if self._session.revealed and attempt.expected is not None:
            return expected_words(attempt.scene, attempt.expected), theme.accent
        if result is None:
            return self._instruction(task), None
        reason = result.reason if task.kind == "choice" else literal(result.reason)
        if result.right:
            return _led(_("Right."), reason), theme.accent
        if task.hint:
            reason += " " if self._wide else "\n\n"
            reason += _led(_("Hint:"), str(task.hint))
        return _led(_("Not yet."), reason or _("Try again.")), theme.danger

    def _instruction(self, task: Task) -> str:
        if self._session.revealed and task.kind != "goal":
            return ""
        match task.kind:
            case "choice":
                return "" if self._wide else _("Pick one.")  # a band has no line to spare
            case "number":
                return precision_words(task)
            case "point":
                return _("Click the place on the picture, or set it with the sliders.")
            case "goal":
                return f"{goal_words(self._attempt.scene, task)} {self._goal_remark()}"

    def _goal_remark(self) -> str:
        if self._attempt.checking:
            return _("Checking…")
        if self._attempt.shows_solution:
            return _("These settings are one way to reach it.")
        if self._form is None:
            return _("Try it in the study view or in a presentation.")
        if self._session.experimenting and not only_free_changed(self._attempt.scene, self._session.scene):
            return _("A setting that is not free has changed, so this try would earn nothing.")
        return ""

    def _announce(self, right: bool) -> None:
        if not self.isVisible():
            return
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self._message.accessibleName()))
        if right and self.isAncestorOf(self.window().focusWidget()):
            self._explain.setFocus()
        QTimer.singleShot(0, self, self._scroll_to_message)  # once it is laid out

    def _scroll_to_message(self) -> None:
        holder = self.parentWidget()
        while holder and not isinstance(holder, QScrollArea):
            holder = holder.parentWidget()
        if isinstance(holder, QScrollArea):
            holder.ensureWidgetVisible(self._message, 0, self._look.px(8))
