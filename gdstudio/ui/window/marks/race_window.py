"""The class's attempts at a goal, without names, for the projector."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from gdstudio.analysis.marking.attempts import Curves, can_share_a_scene
from gdstudio.analysis.marking.marks import Marks
from gdstudio.common.i18n import _
from gdstudio.lesson.model import Lesson
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Jobs
from gdstudio.ui.controls.widgets import Segments, column, plain_label, row, tool_button
from gdstudio.ui.window.marks.curve_race import CurveRace
from gdstudio.ui.window.marks.replay_window import Keys, Watching
from gdstudio.ui.window.marks.scenes import race_lesson
from gdstudio.ui.window.marks.side_window import SideWindow
from gdstudio.ui.window.style import style_sheet

_PROJECTOR_SCALE = 1.3


class RaceWindow(SideWindow):
    """It opens on each student's own curve, which is true whatever the variants. One landscape is the other view."""

    def __init__(self, marks: Marks, number: int, curves: Curves, look: Look, jobs: Jobs, parent: QWidget) -> None:
        look = Look(look.theme, _PROJECTOR_SCALE)
        super().__init__(_("The class's attempts"), look, jobs, parent)
        self.setStyleSheet(style_sheet(look))
        self._preparing = partial(race_lesson, marks, number)
        scene = marks.lesson.scene[number - 1]
        self.curves = CurveRace(scene, curves, marks.tally(number), look)
        self.landscape: Watching | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.curves)
        self._views = Segments("view", {"curves": _("As they were marked"), "landscape": _("On one landscape")})
        self._views.setMinimumWidth(look.px(340))
        self._views.picked.connect(self._choose)
        self._views.show_value("curves")
        header = QFrame()
        header.setObjectName("strip")
        full = tool_button(look, "present", _("Full screen (F5)"), self._toggle_full_screen)
        header.setLayout(row(plain_label(self.windowTitle(), "title"), None, self._views, full, margins=(16, 6, 8, 6)))
        self._views.setVisible(can_share_a_scene(scene))
        layout = column(self)
        layout.addWidget(header)
        layout.addWidget(self._pages, 1)
        self.resize(parent.size())
        self.setFocus()

    def _choose(self, view: str) -> None:
        if view == "curves":
            self._turn_to(self.curves)
        elif self.landscape:
            self._turn_to(self.landscape)
        else:
            self._views.show_value("curves")
            self.banners.run(_("Running the attempts…"), self._preparing, self._show_landscape)

    def _show_landscape(self, lesson: Lesson) -> None:
        if self.landscape is None:
            self.landscape = Watching(lesson, 0, self)
            self._pages.addWidget(self.landscape)
        self._turn_to(self.landscape)

    def _turn_to(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        self._views.show_value("curves" if page is self.curves else "landscape")
        if self.landscape and page is self.curves:
            self.landscape.session.playback.pause()
        self.setFocus()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = self.landscape if self.landscape and self.landscape.isVisible() else self.curves
        # Esc never closes it, which would put the names on the projector.
        leave = partial(self.setWindowState, self.windowState() & ~Qt.WindowState.WindowFullScreen)
        keys: Keys = {**page.keys, Qt.Key.Key_F5: self._toggle_full_screen, Qt.Key.Key_Escape: leave}
        keys.get(event.key(), event.ignore)()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.landscape:
            self.landscape.session.close()
        super().closeEvent(event)
