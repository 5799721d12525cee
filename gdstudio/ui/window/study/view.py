"""The study view: a scene's words and its one button, beside its own panes."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.attempt import Attempt
from gdstudio.session.lecture import has_reveal
from gdstudio.session.session import Session
from gdstudio.ui.controls.elided_label import ElidedLabel
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.widgets import column, row
from gdstudio.ui.editors.task_panel import TaskPanel
from gdstudio.ui.window.board.board import Board
from gdstudio.ui.window.board.stage import Stage
from gdstudio.ui.window.study.course import Course
from gdstudio.ui.window.study.course_buttons import OnwardButton
from gdstudio.ui.window.style import style_sheet
from gdstudio.ui.window.words.experiment import ExperimentNotice
from gdstudio.ui.window.words.reading import Paragraphs, WordsColumn, side_width
from gdstudio.ui.window.words.scene_terms import SceneTerms
from gdstudio.ui.window.words.scene_turner import SceneTurner

_LAYOUT_MS = 30  # new words take a few rounds of events to get their places
# The column's type grows in a window that is at least so wide and so high.
_LARGER_TYPE = (1700, 900, 1.4), (1250, 680, 1.15)


def _type_scale(size: QSize) -> float:
    fitting = (scale for width, height, scale in _LARGER_TYPE if size.width() >= width and size.height() >= height)
    return next(fitting, 1.0)


class _StudyColumn(WordsColumn):
    """The scene's title, notes and question, and below them, once it is revealed, the answer."""

    def __init__(self, session: Session, look: Look, onward: QWidget) -> None:
        super().__init__(session, look)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if look.scale != 1:
            self.setStyleSheet(style_sheet(look))
        self.look = look
        self._answer = QFrame()
        self._answer.setProperty("role", "answer")
        explanation = Paragraphs(session, look, "answer")
        explanation.setObjectName("explanation")
        explanation.setAccessibleName(_("Answer"))
        column(self._answer, margins=(10, 0, 0, 0)).addWidget(explanation)
        self._task = TaskPanel(session, look, onward)
        terms = SceneTerms(session, look)
        self.end_with(self._task, self._answer, terms)
        terms.refresh()
        self._place: object = None
        Attempt.of(session).answered.connect(self._show_feedback)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        self._answer.setVisible(session.revealed and bool(session.scene.answer))
        place = session.place, session.revealed
        if place != self._place:
            self._place = place
            self.verticalScrollBar().setValue(0)
            if not self._answer.isHidden():
                self._bring_into_sight(self._answer)

    def _show_feedback(self) -> None:
        self._bring_into_sight(self._task)

    def _bring_into_sight(self, part: QWidget) -> None:
        QTimer.singleShot(_LAYOUT_MS, self, partial(self._scroll_to, part))

    def _scroll_to(self, part: QWidget) -> None:
        """No further than it needs, and never past its first line."""
        bar = self.verticalScrollBar()
        box = part.geometry()
        if not part.isHidden():
            bar.setValue(max(bar.value(), min(box.top(), box.bottom() + 8 - self.viewport().height())))


class StudyView(QWidget):
    """For a student in a lesson."""

    def __init__(
        self,
        session: Session,
        look: Look,
        course: Course,
        home: QWidget,
        switches: Sequence[QWidget],
    ) -> None:
        """`home` leads to the course home, and `switches` to the other views."""
        super().__init__()
        self._course = course
        self.onward = OnwardButton(session, course)
        self._title = ElidedLabel("lesson")
        header = QFrame()
        header.setObjectName("strip")
        top = row(home, self._title, SceneTurner(session, look), *switches, spacing=8, margins=(12, 5, 8, 5))
        top.setStretch(1, 1)
        header.setLayout(top)
        notice = ExperimentNotice(session, look, brief=False)
        foot = QWidget()
        buttons = column(foot, spacing=8, margins=(16, 6, 14, 12))
        buttons.addWidget(notice)
        buttons.addWidget(self.onward)
        self._side = QFrame()
        self._side.setProperty("role", "side")
        side = column(self._side, margins=(0, 0, 1, 0))
        # It is made once the view has its size.
        self._reading: _StudyColumn | None = None
        self._look = look
        side.addWidget(foot)
        self._session = session
        self._foot = foot
        self._column = side
        self._below = row(None, spacing=0)
        self._stage = Stage(session, look)
        body = row(self._side, self._stage, spacing=0)
        body.setStretch(1, 1)
        layout = column(self)
        layout.addWidget(header)
        layout.addLayout(body, 1)
        layout.addLayout(self._below)
        session.changed.connect(self._refresh)
        notice.refresh()
        self._refresh()

    @property
    def board(self) -> Board:
        return self._stage.board

    def _refresh(self) -> None:
        self._title.show_text(self._course.heading)
        scene = self._session.scene
        self._give_whole_width(scene.is_slide and not has_reveal(scene))

    def _give_whole_width(self, whole: bool) -> None:
        """A slide that asks nothing needs no column. The button then stands below it, where it was."""
        if whole == self._side.isHidden():
            return
        had_focus = self.onward.hasFocus()
        self._side.setVisible(not whole)
        if whole:
            self._below.insertWidget(0, self._foot)
        else:
            self._column.addWidget(self._foot)
        self._foot.show()
        if had_focus:
            self.onward.setFocus()

    @property
    def _column_look(self) -> Look:
        return Look(self._look.theme, _type_scale(self.size()))

    def _fit_type(self) -> None:
        if not self._reading or self._reading.look != self._column_look:
            pacer().build(self, self._making_column)

    def _making_column(self) -> Iterator[None]:
        if old := self._reading:
            old.hide()
            old.deleteLater()
        self._reading = _StudyColumn(self._session, self._column_look, self.onward)
        self._column.insertWidget(0, self._reading, 1)
        self._reading.show()
        yield from ()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit_type()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()
        width = side_width(self.width())
        self._side.setFixedWidth(width)
        self._foot.setFixedWidth(width - 1)
