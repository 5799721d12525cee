"""The File menu's commands for marking and for printing variants."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from gdstudio.analysis.marking.marking import check_markable, marking
from gdstudio.analysis.marking.marks import Marks
from gdstudio.common.i18n import _
from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.dialogs.asking import or_any_file
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.marks.marks_window import MarksWindow
from gdstudio.ui.window.marks.print_dialog import PrintDialog


class Marking:
    """Works with the lesson as its author left it, without any experiment."""

    def __init__(self, session: Session, banners: Banners, files: LessonFiles) -> None:
        """Raises `InputError` for a lesson that nothing can be marked with."""
        self._lesson = session.document.kept_lesson
        check_markable(self._lesson)
        self._session = session
        self._banners = banners
        self._files = files
        self._window = banners.window

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, _("Mark hand-ins"), str(self._files.folder())):
            self.mark([Path(name)])

    def choose_files(self) -> None:
        kinds = or_any_file(_("Hand-ins"), ".zip", HAND_IN_SUFFIX)
        if names := QFileDialog.getOpenFileNames(self._window, _("Mark hand-ins"), str(self._files.folder()), kinds)[0]:
            self.mark(list(map(Path, names)))

    def mark(self, paths: Sequence[Path]) -> None:
        work = partial(marking, self._lesson, paths, self._session.document.path)
        self._banners.run(_("Marking the hand-ins…"), work, self._offer)

    def _offer(self, marks: Marks) -> None:
        """Names do not come up unasked in front of a class."""
        if self._session.presenting:
            self._banners.ask(_("The hand-ins are marked."), {_("Show the marks"): partial(self._show, marks)})
        else:
            self._show(marks)

    def _show(self, marks: Marks) -> None:
        look = Look(self._banners.look.theme)
        window = MarksWindow(marks, look, self._session.jobs, self._files, self._window)
        self._session.renotated.connect(window.close_children)  # a replay would bring the old symbol back
        window.show()

    def print_variants(self) -> None:
        look = Look(self._banners.look.theme)
        PrintDialog(self._lesson, look, self._session.jobs, self._files, self._window).show()
