"""Starting the window."""

import gc
import signal
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gdstudio.common.i18n import _
from gdstudio.common.paths import RESOURCES
from gdstudio.session.document import Document
from gdstudio.session.interpreter import favour_gui_thread
from gdstudio.session.jobs import Jobs
from gdstudio.ui.dialogs.waiting import wait_for
from gdstudio.ui.window.appearance import apply_language
from gdstudio.ui.window.crash import report_errors
from gdstudio.ui.window.main_window import MainWindow
from gdstudio.ui.window.preferences import PreferenceFile, state_folder
from gdstudio.ui.window.study.course import opens_in_study, resumed_index
from gdstudio.ui.window.study.progress import ProgressFile
from gdstudio.work.progress import Progress, Work

_FIRST_RACE_S = 0.5  # before the window shows, nobody is kept waiting by a longer slice
_LISTEN_S = 0.05


@dataclass(frozen=True)
class Opening:
    """What the command line asks for."""

    step: int | None = None
    play: bool = False
    present: bool = False
    size: tuple[int, int] | None = None
    language: str | None = None
    # In the study view or in the studio. None leaves it to the lesson.
    study: bool | None = None
    # Signs in to a students' copy.
    student: str | None = None
    # No scene was named, so a teacher's lesson opens where the student was.
    resume: bool = False


class _Application(QApplication):
    """macOS sends a double-clicked file as an event, not as an argument, and may do so before there is a window."""

    _window: MainWindow | None = None
    _double_clicked: Path | None = None

    def open_files_in(self, window: MainWindow) -> None:
        self._window = window
        self._open_file()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._double_clicked = Path(event.file())
            self._open_file()
            return True
        return super().event(event)

    def _open_file(self) -> None:
        if self._window and (path := self._double_clicked):
            self._double_clicked = None
            self._window.files.open(path)


def open_window(document: Document, opening: Opening, folder: Path) -> MainWindow:
    apply_language(opening.language or PreferenceFile(folder).current.language)
    if opening.resume and document.path:
        document.index = resumed_index(document, ProgressFile(folder).current)
    studying = opens_in_study(document) if opening.study is None else opening.study
    if document.lesson.assignment:
        opening = replace(opening, present=False)
    window = MainWindow(document, folder, presenting=opening.present, studying=studying)
    if window.desk.homework and opening.student is not None:
        window.desk.homework.sign_in(opening.student)
    session = window.session
    if session.playback.computes and not session.race.complete:
        session.race.advance(_FIRST_RACE_S)
        session.playback.computed.emit()
    if opening.step is not None or opening.play:
        session.playback.seek(opening.step or 0)
    if opening.present:  # for a display with no window manager to grant the full screen
        window.resize(QSize(*opening.size) if opening.size else window.screen().size())
    elif opening.size:
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(*opening.size)
    window.show()
    if opening.play:
        session.playback.play()
    window.files.opened()
    window.files.offer_recovery()
    return window


def _arriving(reading: Future[Document]) -> Work[Document]:
    while not wait([reading], _LISTEN_S).done:
        yield Progress(0.0)
    yield Progress(1.0, reading.result())


def run(reading: Future[Document], name: str, opening: Opening) -> None:
    """`reading` gives the lesson in the file `name`. If it has not yet, a dialog comes first, and offers to cancel."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = _Application(["gdstudio"])
    application.setStyle("Fusion")
    application.setDesktopFileName("gdstudio")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
    favour_gui_thread()
    if not reading.done():
        text = _("Opening {name}…").format(name=name)
        jobs = Jobs(application)
        try:
            arrived = wait_for(partial(_arriving, reading), text, None, jobs)
        finally:
            jobs.stop()
            # Left until the program's end, the dialog would outlive the application, and crash it.
            application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not arrived:
            return
    document = reading.result()
    window = open_window(document, opening, state_folder())
    report_errors(state_folder(), window.session.notified.emit)
    application.open_files_in(window)
    gc.freeze()  # what start-up made lives as long as the program, so no collection need look at it again
    application.exec()
    window.session.close()
