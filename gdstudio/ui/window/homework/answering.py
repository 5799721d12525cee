"""Where a student answers the open task. Nothing here says whether an answer is right, but for a goal."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.numerals import number_text, with_decimal_mark
from gdstudio.figures.scene_words import scene_passage
from gdstudio.figures.task_words import choice_letter, goal_words, literal, precision_words
from gdstudio.lesson.task import Task
from gdstudio.plotting.look import Look
from gdstudio.session.homework import Homework
from gdstudio.session.session import Session
from gdstudio.ui.controls.number_field import read_number
from gdstudio.ui.controls.prose_widgets import ChoiceButton, ProseLabel
from gdstudio.ui.controls.widgets import column, put_in_tab_order
from gdstudio.ui.editors.response_forms import GoalForm, PointForm


class _Choices(QWidget):
    """The pick is lit. Another can take its place at any time."""

    def __init__(self, session: Session, homework: Homework, look: Look, task: Task) -> None:
        super().__init__()
        self._homework = homework
        self._buttons = []
        layout = column(self, spacing=3)
        for index, text in enumerate(task.choices):
            button = ChoiceButton(look, choice_letter(index), scene_passage(str(text), session.authored, look))
            button.setObjectName(f"choice {index + 1}")
            button.setCheckable(True)
            button.clicked.connect(partial(self._pick, index + 1))
            layout.addWidget(button)
            self._buttons.append(button)
        self._show_pick()

    def _pick(self, choice: int, checked: bool = False) -> None:
        self._homework.respond({"choice": choice})
        self._show_pick()

    def _show_pick(self) -> None:
        for choice, button in enumerate(self._buttons, start=1):
            button.setChecked(choice == self._homework.given.get("choice"))


class _NumberEntry(QLineEdit):
    """Each keystroke counts, so nothing waits for Enter. What is not a number is no answer."""

    def __init__(self, homework: Homework) -> None:
        super().__init__(maxLength=40)
        self.setObjectName("response")
        self.setAccessibleName(_("Your answer"))
        self.setPlaceholderText(_("Your answer"))
        self._homework = homework
        self.fault = ""
        if isinstance(number := homework.given.get("number"), int | float):
            self.setText(with_decimal_mark(repr(number).removesuffix(".0")))
        self.textEdited.connect(self._take)

    def _take(self, text: str) -> None:
        self.fault = ""
        try:
            self._homework.respond({"number": read_number(text)})
        except InputError as error:
            self.fault = str(error) if text.strip(" -−+.,") else ""
            self._homework.respond({})


class AnswerPanel(QWidget):
    """The open task's controls, and a line on where it stands."""

    def __init__(self, session: Session, homework: Homework, look: Look) -> None:
        super().__init__()
        self.setObjectName("task")
        self.setAccessibleName(_("Task"))
        self._session = session
        self._homework = homework
        self._look = look
        self._form: QWidget | None = None
        self._asked: object = None
        self._message = ProseLabel(look)
        self._message.setObjectName("task message")
        self._layout = column(self, spacing=6)
        self._layout.addWidget(self._message)
        homework.changed.connect(self._refresh)
        self._refresh()

    def take_keyboard(self) -> None:
        """A number can be typed at once. Otherwise the keys stay with the playback."""
        holder = self._form if isinstance(self._form, _NumberEntry) else self.window()
        holder.setFocus()

    def _refresh(self) -> None:
        session = self._session
        if session.document is not self._homework.document:  # it is about to be replaced
            return
        task = session.authored.task
        asked = session.place
        if asked != self._asked:
            self._asked = asked
            self._replace_form(task)
        text, tint = self._words(task) if task else (_("This scene has no task."), None)
        self._message.show_words(scene_passage(text, session.authored, self._look), tint)

    def _replace_form(self, task: Task | None) -> None:
        if self._form:
            self._form.hide()
            self._form.deleteLater()
        self._form = self._form_for(task) if task else None
        if self._form:
            self._layout.insertWidget(0, self._form)
            put_in_tab_order([self, self._form, *self._form.findChildren(ChoiceButton)])
            self._form.show()  # a form of rows builds them now, and puts them after itself

    def _form_for(self, task: Task) -> QWidget:
        match task.kind:
            case "choice":
                return _Choices(self._session, self._homework, self._look, task)
            case "number":
                entry = _NumberEntry(self._homework)
                entry.textEdited.connect(self._refresh)
                return entry
            case "point":
                return PointForm(self._session, self._look, wide=False)
            case "goal":
                return GoalForm(self._session, self._look, wide=False)

    def _words(self, task: Task) -> tuple[str, str | None]:
        """What to say now, and the colour of the card that it stands on."""
        theme = self._look.theme
        homework = self._homework
        if isinstance(self._form, _NumberEntry) and self._form.fault:
            return literal(self._form.fault), theme.danger
        if result := homework.goal_results.get(homework.number):
            lead = _("The goal is reached.") if result.right else _("Not yet.")
            return f"**{lead}** {literal(result.reason)}", theme.accent if result.right else theme.danger
        marks = _("Marks: {marks}.").format(marks=number_text(task.marks))
        if not homework.given:
            return f"{self._instruction(task)} {marks}", None
        if task.kind == "goal":
            return self._instruction(task) + " " + _("Checking…"), None
        noted = _("Your answer is noted. You can still change it.")
        return f"{precision_words(task)} {noted}" if task.kind == "number" else noted, None

    def _instruction(self, task: Task) -> str:
        match task.kind:
            case "choice":
                return _("Pick one.")
            case "number":
                return precision_words(task)
            case "point":
                near = _("Get within {allowed}% of the view.").format(allowed=number_text(100 * task.allowed_error))
                return _("Click the place on the picture, or set it with the sliders.") + " " + near
            case "goal":
                return goal_words(self._session.authored, task)
