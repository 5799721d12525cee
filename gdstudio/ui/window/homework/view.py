"""What a student sees of a students' copy: first the question of the id, and then the tasks."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.elided_label import ElidedLabel
from gdstudio.ui.controls.widgets import column, describe, plain_label, push_button, row, set_primary
from gdstudio.ui.window.board.board import Board
from gdstudio.ui.window.board.stage import Stage
from gdstudio.ui.window.homework.answering import AnswerPanel
from gdstudio.ui.window.homework.desk import Desk
from gdstudio.ui.window.homework.given import StatementFold
from gdstudio.ui.window.homework.sign_in import SignIn
from gdstudio.ui.window.homework.task_buttons import TaskButtons
from gdstudio.ui.window.words.reading import WordsColumn, side_width
from gdstudio.ui.window.words.scene_turner import SceneTurner

_LONGEST_ID_SHOWN = 24


class HomeworkView(QWidget):
    """A scene's words and its task, beside its panes. Below them: what is still open, and the hand-in."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._desk = Desk.of(session)
        assert self._desk.homework is not None
        self._homework = self._desk.homework
        self._session = session
        self._place: object = None
        self._side = QFrame()
        self._side.setProperty("role", "side")
        side = column(self._side, margins=(0, 0, 1, 0))
        side.addWidget(self._reading(look), 1)
        side.addWidget(self._foot(look))
        self._stage = Stage(session, look)
        body = row(self._side, self._stage, spacing=0)
        body.setStretch(1, 1)
        self._tasks = QWidget()
        layout = column(self._tasks)
        layout.addLayout(body, 1)
        layout.insertWidget(0, self._header(look))  # last, so that the Tab key comes to the task first
        self._sign_in = SignIn(self._desk, self._homework)
        self._sign_in.finished.connect(self._show_tasks)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._sign_in)
        self._pages.addWidget(self._tasks)
        self._homework.changed.connect(self._refresh)
        self._homework.signed_in.connect(self._show_tasks)
        if self._homework.work:
            self._pages.setCurrentWidget(self._tasks)
        self._refresh()

    @property
    def board(self) -> Board:
        return self._stage.board

    def _header(self, look: Look) -> QWidget:
        title = ElidedLabel("lesson")
        title.show_text(str(self._homework.copy.title))
        self._student = push_button("change id", "", self._ask_id)
        self._student.setAutoDefault(True)  # so that Enter presses it
        header = QFrame()
        header.setObjectName("strip")
        top = row(title, SceneTurner(self._session, look), self._student, spacing=8, margins=(16, 5, 8, 5))
        top.setStretch(0, 1)
        header.setLayout(top)
        return header

    def _reading(self, look: Look) -> QWidget:
        self._scroller = WordsColumn(self._session, look)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.verticalScrollBar().rangeChanged.connect(self._offer_scrolling)
        self._answering = AnswerPanel(self._session, self._homework, look)
        self._scroller.end_with(self._answering, StatementFold(self._session, look))
        return self._scroller

    def _offer_scrolling(self, least: int, most: int) -> None:
        """Tab stops at the words only if there are more of them to scroll to."""
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus if most > least else Qt.FocusPolicy.NoFocus)

    def _foot(self, look: Look) -> QWidget:
        self._standing = plain_label(role="note", wrap=True)
        self._standing.setObjectName("standing")
        self._fault = plain_label(role="fault", wrap=True)
        self._fault.setObjectName("unkept")
        self._next = push_button("next scene", _("Next"), self.go_on)
        self._next.setToolTip(_("Go on (Page Down)"))
        self._hand_in = push_button("hand in", _("Save the hand-in…"), self._desk.save_hand_in)
        for button in (self._next, self._hand_in):
            button.setAutoDefault(True)
        buttons = row(self._next, self._hand_in)
        buttons.setStretch(0, 1)
        foot = QWidget()
        layout = column(foot, spacing=8, margins=(16, 6, 14, 12))
        layout.addWidget(TaskButtons(self._session, self._homework, look))
        layout.addWidget(self._standing)
        layout.addWidget(self._fault)
        layout.addLayout(buttons)
        return foot

    def _ask_id(self) -> None:
        self._session.playback.pause()
        self._pages.setCurrentWidget(self._sign_in)

    def _show_tasks(self) -> None:
        self._pages.setCurrentWidget(self._tasks)
        self._answering.take_keyboard()

    def _following(self) -> int | None:
        """The next scene's number; after the last, the first that is still open."""
        number = self._homework.number
        if number < len(self._homework.copy.scene):
            return number + 1
        return next((still for still in self._homework.still_open if still != number), None)

    def go_on(self) -> None:
        if following := self._following():
            self._session.go_to(following - 1)

    def _refresh(self) -> None:
        homework = self._homework
        session = self._session
        if homework.work is None or session.document is not homework.document:
            return
        student = homework.work.student
        self._student.setText(student[:_LONGEST_ID_SHOWN].replace("&", "&&"))
        describe(self._student, _("Working as {student}. Press to give another id.").format(student=student))
        self._standing.setText(self._standing_words())
        self._fault.setText(_("This computer cannot keep your work, so save a hand-in before you leave."))
        self._fault.setVisible(bool(homework.fault))
        self._next.setEnabled(self._following() is not None)
        is_done = not homework.still_open
        set_primary(self._next, not is_done and self._next.isEnabled())
        set_primary(self._hand_in, is_done and not homework.is_handed_in)
        if homework.number != self._place:
            self._place = homework.number
            self._scroller.verticalScrollBar().setValue(0)
            if self._tasks.isVisible():
                self._answering.take_keyboard()

    def _standing_words(self) -> str:
        homework = self._homework
        if homework.still_open:
            words = _("Still open: {scenes}.").format(scenes=", ".join(map(str, homework.still_open)))
        else:
            words = _("Every task has an answer.")
        if homework.is_handed_in:
            return words + " " + _("Your hand-in is saved.")
        if homework.has_handed_in:
            return words + " " + _("Your answers have changed, so save the hand-in again.")
        return words if homework.fault else words + " " + _("Your work is kept on this computer.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._side.setFixedWidth(side_width(self.width()))
