"""The study view's two ways on: through the lesson, and to the course."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QPushButton

from gdstudio.common.i18n import _
from gdstudio.session import lecture
from gdstudio.session.attempt import Attempt
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import set_primary
from gdstudio.ui.window.study.course import Course


class _Offer(NamedTuple):
    """What a button does now, and what it says."""

    title: str
    run: Callable[[], object]
    # It is the thing to do next.
    primary: bool = True


class _OfferButton(QPushButton):
    """A button whose meaning follows the session."""

    def __init__(self, name: str, session: Session, course: Course) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # Enter presses it, too
        self._session = session
        self._course = course
        self.clicked.connect(lambda: self.offer().run())
        session.changed.connect(self.refresh)
        course.progressed.connect(self.refresh)

    def offer(self) -> _Offer:
        raise NotImplementedError

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has changed the button's meaning: a second would give the next task's answer away."""

    @property
    def _invites(self) -> bool:
        return bool(self._course.lesson) and not self._course.begun

    def refresh(self) -> None:
        offer = self.offer()
        self.setText(offer.title)
        set_primary(self, offer.primary)


class CourseButton(_OfferButton):
    """Leads to the course home. Until the course is begun, it is the invitation."""

    def __init__(self, session: Session, course: Course, show_home: Callable[[], object]) -> None:
        super().__init__("course", session, course)
        self._show_home = show_home
        self.refresh()

    def offer(self) -> _Offer:
        title = _("New here? Take the course") if self._invites else _("Course")
        return _Offer(title, self._show_home, primary=self._invites)


class OnwardButton(_OfferButton):
    """The one button that plays, explains and goes on."""

    def __init__(self, session: Session, course: Course) -> None:
        super().__init__("onward", session, course)
        self.setToolTip(_("Go on (Page Down)"))
        session.playback.toggled.connect(self.refresh)
        session.playback.ticked.connect(self.refresh)
        Attempt.of(session).changed.connect(self.refresh)
        self.refresh()

    def offer(self) -> _Offer:
        session = self._session
        if lecture.has_reveal(session.scene) and not session.revealed:
            return self._towards_the_answer()
        index = session.document.index
        if index + 1 < len(session.document.lesson.scene):
            return _Offer(_("Next scene"), partial(session.go_to, index + 1), primary=not self._invites)
        if not self._course.lesson:
            return _Offer(_("The end. Start again"), partial(session.go_to, 0), primary=False)
        title = _("Next lesson") if self._course.following else _("Back to the course")
        return _Offer(title, self._course.open_following, primary=not self._invites)

    def _towards_the_answer(self) -> _Offer:
        session = self._session
        reveal = partial(lecture.reveal, session)
        if session.authored.task and not Attempt.of(session).solved:
            return _Offer(_("Skip the task and see the answer"), reveal, primary=False)
        if session.authored.task or session.playback.playing or session.playback.finished:
            return _Offer(_("Explain"), reveal)
        return _Offer(_("Make your guess, then play"), session.playback.play)
