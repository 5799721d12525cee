"""Which of its views the window shows, and the way from one to the other."""

from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session import lecture
from gdstudio.session.session import Session
from gdstudio.ui.controls.typing_keys import finish_typing
from gdstudio.ui.controls.widgets import column, describe, push_button, tool_button
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.window.arrangement import Arrangement
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.fair_race import start_fair_race
from gdstudio.ui.window.hall.blank_screen import BlankScreen
from gdstudio.ui.window.study.course import Course, opens_in_study
from gdstudio.ui.window.study.course_buttons import CourseButton
from gdstudio.ui.window.study.view import StudyView
from gdstudio.ui.window.views import PresenterView, StudioView

if TYPE_CHECKING:
    from gdstudio.ui.window.hall.drawing import Tool
    from gdstudio.ui.window.hall.presentation import Presentation
    from gdstudio.ui.window.hall.screens import Screens
    from gdstudio.ui.window.homework.view import HomeworkView
    from gdstudio.ui.window.study.course_home import CourseHome

View: TypeAlias = "StudioView | StudyView | PresenterView | HomeworkView"


class ViewSwitcher:
    """Fills the window with the studio, the study view or the presentation. The course home covers any of them."""

    current: View

    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        banners: Banners,
        data: DataSources,
        arrangement: Arrangement,
        course: Course,
    ) -> None:
        self._window = window
        self._session = session
        self._banners = banners
        self._data = data
        self._arrangement = arrangement
        self._course = course
        self._holder: QWidget | None = None
        self._studio: StudioView | None = None
        self._home: CourseHome | None = None
        self._screens: Screens | None = None
        self.presentation: Presentation | None = None
        # That of the current view: a presentation's is larger.
        self.look = Look()
        self.blank_screen = BlankScreen(session)
        session.opened.connect(self._suit_lesson)
        course.entered.connect(partial(self.set_studying, True))
        course.ended.connect(self.show_home)

    def clear(self) -> None:
        self._leave()
        self._studio = None
        if self._holder:
            self.set_aside()
            self._holder.deleteLater()
            self._holder = None

    def set_aside(self) -> None:
        """The slow half of `clear`. The view goes on working, out of sight."""
        if self._window.centralWidget():
            self._window.takeCentralWidget()

    def build(self, look: Look) -> None:
        self.look = look
        self._holder = holder = QWidget()
        self._window.setCentralWidget(holder)
        self._layout = column(holder)
        holder.show()
        self._enter()

    def toggle_presenting(self) -> None:
        self.blank_screen.lift()
        self._banners.hush()
        self._leave()
        self._session.set_presenting(not self._session.presenting)
        self._enter()

    def set_presenting(self, presenting: bool) -> None:
        if presenting != self._session.presenting:
            self.toggle_presenting()

    def swap_screens(self) -> None:
        if self.presentation and self._screens and self._screens.can_swap:
            self._screens.swap()
            self._refit()

    def toggle_tool(self, tool: "Tool") -> None:
        if self.presentation:
            self.presentation.drawing.toggle(tool)

    def wipe_drawing(self) -> None:
        if self.presentation:
            self.presentation.drawing.wipe()

    def _refit(self) -> None:
        """The presentation is made anew for other screens, and goes on where it was."""
        if self.presentation:
            earlier = self.presentation.view
            self._leave()
            self._enter()
            self.presentation.view.arrange_like(earlier)

    def set_studying(self, studying: bool) -> None:
        self.leave_home()
        self.set_presenting(False)
        if studying != self._session.studying:
            self._leave()
            self._session.set_studying(studying)
            self._enter()

    def toggle_studying(self) -> None:
        self.set_studying(not self._session.studying)

    def _suit_lesson(self) -> None:
        self.leave_home()
        if not self._session.presenting:
            self.set_studying(opens_in_study(self._session.document))

    def go_on(self) -> None:
        if isinstance(self.current, StudyView):
            self.current.onward.click()
        else:
            lecture.advance(self._session)

    @property
    def at_home(self) -> bool:
        return self._home is not None

    def show_home(self) -> None:
        from gdstudio.ui.window.study.course_home import CourseHome

        self.set_presenting(False)
        self.leave_home()
        finish_typing()
        self._session.playback.pause()
        self.current.hide()
        self._home = CourseHome(self._course, self.look, self._session.jobs, self.leave_home)
        self._layout.addWidget(self._home)
        self._home.show()
        self._home.setFocus()

    def leave_home(self) -> None:
        if self._close_home():
            self.current.show()
            self._window.setFocus()

    def _close_home(self) -> bool:
        home = self._home
        self._home = None
        if home:
            home.close()
            home.deleteLater()
        return home is not None

    def escape(self) -> None:
        if self.presentation and (tool := self.presentation.drawing.tool):
            self.toggle_tool(tool)
        elif self.current.board.enlarged:
            self.current.board.toggle(None)
        else:
            self.set_presenting(False)
        self._window.setFocus()

    def note_arrangement(self) -> None:
        if self._studio and self._studio is self.current:
            self._arrangement.note(self._window, self._studio)

    def _leave(self) -> None:
        """The studio waits out a presentation, hidden, so that it is back at once and as it was left."""
        finish_typing()
        self._close_home()
        self.note_arrangement()
        self._session.end_drag()
        if self.presentation:
            self.presentation.clear()
        elif self._holder:
            self.current.hide()
            if self.current is not self._studio:
                self.current.deleteLater()

    def _enter(self) -> None:
        presenting = self._session.presenting
        self._window.menuBar().setVisible(not presenting)
        if presenting:
            self._enter_presentation()
        else:
            self._enter_own_view()
        # Or each pane would be painted at a passing size first.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self._window.setFocus()
        self._banners.arrange()

    def _enter_own_view(self) -> None:
        self.look = Look(self.look.theme)
        self._banners.look = self.look
        self.current = self._own_view()
        self._layout.addWidget(self.current)
        self.current.show()
        if self.presentation:
            self.presentation.end()
            self.presentation = None

    def _enter_presentation(self) -> None:
        presentation = self.presentation or self._begin_presentation()
        self._layout.addWidget(presentation.build(self.look.theme))
        self.current = presentation.view
        self.look = presentation.look
        self._banners.look = Look(self.look.theme) if presentation.console else self.look
        presentation.take_screens()

    def _begin_presentation(self) -> "Presentation":
        from gdstudio.ui.window.hall.presentation import Presentation
        from gdstudio.ui.window.hall.screens import Screens

        self._screens = self._screens or Screens(self._window)
        self.presentation = Presentation(self._window, self._session, self._screens, self.blank_screen)
        self.presentation.outgrown.connect(self._refit)
        return self.presentation

    def _own_view(self) -> View:
        """The one that is not for a room."""
        if self._session.sealed:
            from gdstudio.ui.window.homework.view import HomeworkView

            return HomeworkView(self._session, self.look)
        return self._study_view() if self._session.studying else self._studio_view()

    def _present_button(self) -> QWidget:
        return tool_button(self.look, "present", _("Present (F5)"), self.toggle_presenting)

    def _study_view(self) -> StudyView:
        editors = push_button("editors", _("Editors"), self.toggle_studying)
        describe(editors, _("Editors: change anything in this scene (F4)"))
        course = CourseButton(self._session, self._course, self.show_home)
        return StudyView(self._session, self.look, self._course, course, [editors, self._present_button()])

    def _studio_view(self) -> StudioView:
        if not self._studio:
            tune = partial(start_fair_race, self._session, self._banners)
            study = tool_button(self.look, "study", _("Study view (F4)"), self.toggle_studying)
            self._studio = StudioView(self._session, self.look, self._data, [study, self._present_button()], tune)
            self._arrangement.arrange(self._studio)
        return self._studio
