"""The course home: every lesson in its order, and Continue."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from gdstudio.common.i18n import _
from gdstudio.lesson.library import lesson_groups, lesson_names, outline
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Jobs
from gdstudio.ui.controls.widgets import column, plain_label, push_button, row, tool_button
from gdstudio.ui.window.study.course import Course, numbered_title
from gdstudio.ui.window.study.lesson_card import NARROWEST_CARD, LessonCard
from gdstudio.ui.window.study.lesson_pictures import LessonPictures

_MARGIN = 24
_GAP = 10


class CourseHome(QWidget):
    """It is whole at once, but for its pictures."""

    def __init__(self, course: Course, look: Look, jobs: Jobs, leave: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("course home")
        self._course = course
        self._leave = leave
        layout = column(self)
        layout.addWidget(self._header(look, leave))
        page = QFrame()
        page.setObjectName("page")
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(page)
        layout.addWidget(self._scroll, 1)
        groups = column(page, spacing=_GAP, margins=(_MARGIN, 12, _MARGIN, _MARGIN))
        self._cards: dict[str, LessonCard] = {}
        self._grids: list[tuple[QGridLayout, tuple[str, ...]]] = []
        self._columns = 0
        for group in lesson_groups():
            groups.addWidget(plain_label(str(group.title), "title"))
            grid = QGridLayout()
            groups.addLayout(grid)
            groups.addSpacing(_GAP)
            self._grids.append((grid, group.members))
            for name in group.members:
                self._cards[name] = self._card(name, look)
        groups.addStretch(1)
        self._pictures = LessonPictures(lesson_names(), look, jobs, self._show_picture)
        QTimer.singleShot(0, self, self._show_place)

    def _header(self, look: Look, leave: Callable[[], object]) -> QFrame:
        course = self._course
        name, index = course.next_place
        title = _("Continue: {lesson}") if course.begun else _("Begin: {lesson}")
        onward = push_button("continue", title.format(lesson=numbered_title(name)), partial(course.open, name, index))
        onward.setProperty("role", "primary")
        onward.setAutoDefault(True)  # Enter presses it, too
        self.setFocusProxy(onward)
        lessons = [outline(each) for each in lesson_names()]
        finished = sum(map(course.progress.is_finished, lessons))
        count = _("Lessons finished: {finished} of {count}").format(finished=finished, count=len(lessons))
        words = QWidget()
        lines = column(words)
        lines.addWidget(plain_label(_("Course"), "banner"))
        lines.addWidget(plain_label(count, "lesson"))
        close = tool_button(look, "close", _("Back to the scene (Esc)"), leave)
        header = QFrame()
        header.setObjectName("strip")
        header.setLayout(row(words, None, onward, close, spacing=12, margins=(_MARGIN, 12, _MARGIN, 12)))
        return header

    def _card(self, name: str, look: Look) -> LessonCard:
        lesson = outline(name)
        card = LessonCard(lesson, self._course.progress, look)
        card.clicked.connect(lambda: self._course.open(name, self._course.progress.first_open(lesson)))
        return card

    def _show_picture(self, name: str, picture: QPixmap) -> None:
        self._cards[name].picture = picture
        self._cards[name].update()

    def _show_place(self) -> None:
        self._scroll.ensureWidgetVisible(self._cards[self._course.next_place[0]])

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns = max(1, (self.width() - 2 * _MARGIN) // (NARROWEST_CARD + _GAP))
        if columns == self._columns:
            return
        for grid, names in self._grids:
            for place in range(max(columns, self._columns)):
                grid.setColumnStretch(place, 1 if place < columns else 0)
            for place, name in enumerate(names):
                grid.removeWidget(self._cards[name])
                grid.addWidget(self._cards[name], *divmod(place, columns))
        self._columns = columns

    def event(self, event: QEvent) -> bool:
        """The scene's plain keys, such as Page Down, must not work on it while it is out of sight."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            event.setAccepted(is_plain and not Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            self._scroll.keyPressEvent(event)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._pictures.stop()
