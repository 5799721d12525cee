"""Watching a lesson that is not the teacher's, in a session of its own."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from gdstudio.common.notation import rate_symbol
from gdstudio.lesson.model import Lesson
from gdstudio.plotting.look import Look
from gdstudio.session.document import Document
from gdstudio.session.jobs import Jobs
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import column
from gdstudio.ui.window.board.transport import step_by
from gdstudio.ui.window.marks.side_window import SideWindow
from gdstudio.ui.window.views import PresenterView

Keys = Mapping[int, Callable[[], object]]


class Watching(QWidget):
    """A lesson's words, panes and playback. Whatever is dragged in it is an experiment, and is said to be."""

    def __init__(self, lesson: Lesson, index: int, window: SideWindow, switches: Sequence[QWidget] = ()) -> None:
        super().__init__(window)
        # The symbol is one setting for all windows, which a session would else take from its own lesson.
        document = Document(lesson.but(rate_symbol=rate_symbol()))
        document.index = index
        self.session = Session(document, self)
        self.session.set_presenting(True)
        self.session.notified.connect(window.banners.tell)
        column(self).addWidget(PresenterView(self.session, window.look, switches))
        application = QCoreApplication.instance()
        assert application is not None
        application.aboutToQuit.connect(self.session.close)
        self.session.playback.play()

    @property
    def keys(self) -> Keys:
        session = self.session
        return {
            Qt.Key.Key_Space: session.playback.toggle,
            Qt.Key.Key_Right: partial(step_by, session, 1),
            Qt.Key.Key_Left: partial(step_by, session, -1),
            Qt.Key.Key_Home: partial(session.playback.seek, 0),
            Qt.Key.Key_End: partial(step_by, session, session.scene.steps),
            Qt.Key.Key_PageDown: partial(session.go_to, session.document.index + 1),
            Qt.Key.Key_PageUp: partial(session.go_to, session.document.index - 1),
        }


class ReplayWindow(SideWindow):
    """One student's attempts."""

    def __init__(self, lesson: Lesson, index: int, look: Look, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(str(lesson.title), look, jobs, parent)
        self.watching = Watching(lesson, index, self)
        column(self).addWidget(self.watching)
        self.resize(parent.size())
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys: Keys = {**self.watching.keys, Qt.Key.Key_Escape: self.close}
        keys.get(event.key(), event.ignore)()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.watching.session.close()
        super().closeEvent(event)
