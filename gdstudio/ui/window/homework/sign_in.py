"""The page that asks for a student's id, before any of the homework is shown."""

from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.homework.assignment import task_scenes
from gdstudio.lesson.varying import MAX_ID
from gdstudio.session.homework import Homework
from gdstudio.ui.controls.widgets import column, plain_label, push_button, row
from gdstudio.ui.window.homework.desk import Desk

_WIDTH = 440


class SignIn(QFrame):
    """It says what this computer has under the id that is being typed, so that a slip shows at once."""

    finished = Signal()

    def __init__(self, desk: Desk, homework: Homework) -> None:
        super().__init__()
        self.setObjectName("page")
        self._desk = desk
        self._homework = homework
        self._field = QLineEdit(maxLength=MAX_ID)
        self._field.setObjectName("student")
        self._field.setAccessibleName(_("Your student id"))
        self._field.textChanged.connect(self._describe)
        self._field.returnPressed.connect(self._begin)
        self._note = plain_label(wrap=True)
        self._note.setObjectName("kept work")
        self._note.setMinimumHeight(56)
        self._note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._mistyped = QCheckBox(_("I mistyped my id: keep the answers that still fit"))
        self._mistyped.setObjectName("mistyped")
        begin = push_button("continue", _("Begin"), self._begin)
        begin.setProperty("role", "primary")
        elsewhere = push_button("from hand-in", _("Continue from a hand-in…"), desk.continue_from)
        elsewhere.setProperty("role", "link")
        for button in (begin, elsewhere):
            button.setAutoDefault(True)  # so that Enter presses it
        card = QWidget()
        card.setFixedWidth(_WIDTH)
        lines = column(card, spacing=10)
        lines.addStretch(2)
        lines.addWidget(plain_label(str(homework.copy.title) or _("Homework"), "banner", wrap=True))
        purpose = _("Your numbers come from your id, so type it exactly as your teacher has it.")
        lines.addWidget(plain_label(purpose, wrap=True))
        lines.addWidget(plain_label(_("Your student id"), "heading"))
        for widget in (self._field, self._mistyped, self._note):
            lines.addWidget(widget)
        lines.addLayout(row(begin, None, elsewhere))
        lines.addStretch(3)
        self.setLayout(row(None, card, None))

    def showEvent(self, event: QShowEvent) -> None:
        work = self._homework.work
        self._mistyped.setChecked(False)
        self._mistyped.setVisible(bool(self._homework.responses))
        self._field.setText(work.student if work else "")
        self._field.selectAll()
        self._field.setFocus()

    def _describe(self, student: str) -> None:
        self._note.clear()
        with suppress(InputError):
            self._note.setText(self._kept_words(student))

    def _kept_words(self, student: str) -> str:
        drafts = self._homework.drafts
        draft = drafts.draft(student)
        if draft and draft.response:
            words = _("Welcome back. Tasks with an answer: {count} of {total}.")
            return words.format(count=len(draft.response), total=len(task_scenes(self._homework.copy)))
        words = _("This computer has no work under this id yet.")
        if similar := drafts.similar_ids(student):
            words += " " + _("It has some under a similar one: {ids}.").format(ids=", ".join(similar))
        return words

    def _begin(self) -> None:
        homework = self._homework
        student = self._field.text()
        try:
            if not homework.is_signed_in(student) and self._desk.may_leave():
                homework.sign_in(student, homework.fitting(student) if self._mistyped.isChecked() else None)
        except InputError as error:
            self._note.setText(str(error))
        else:
            self.finished.emit()
