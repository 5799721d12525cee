"""Follows whether the open lesson is a students' copy, and holds the student's work on it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtWidgets import QWidget

from gdstudio.common.i18n import _
from gdstudio.session.session import Session
from gdstudio.ui.dialogs.asking import saves_or_discards
from gdstudio.ui.window.lesson_files import LessonFiles

if TYPE_CHECKING:
    from gdstudio.session.homework import Homework


class Desk(QObject):
    """All else about homework is loaded only when a students' copy is opened."""

    # A students' copy was opened, or left for another lesson.
    changed = Signal()

    def __init__(self, window: QWidget, session: Session, files: LessonFiles, folder: Path) -> None:
        super().__init__(session)
        self._window = window
        self._session = session
        self.files = files
        self._folder = folder
        self.homework: Homework | None = None
        files.guards.append(self.may_leave)
        session.opened.connect(self._follow)
        self._follow()

    @classmethod
    def of(cls, session: Session) -> "Desk":
        desk = session.findChild(cls)
        assert desk is not None
        return desk

    def _follow(self) -> None:
        earlier = self.homework
        if earlier and earlier.document is self._session.document:
            return
        self.homework = None
        if earlier:
            earlier.stop()
            earlier.deleteLater()
        if self._session.sealed:
            from gdstudio.session.homework import Homework

            self.homework = Homework(self._session, self._folder)
        if earlier or self.homework:
            self.changed.emit()

    def reword(self) -> None:
        """A variant's numbers are written for one language."""
        if self.homework and self.homework.work:
            self.homework.sign_in(self.homework.work.student, self.homework.unkept)

    def save_hand_in(self) -> bool:
        from gdstudio.ui.window.homework.handing_in import save_hand_in

        return self.homework is not None and save_hand_in(self.homework, self._session, self.files, self._window)

    def continue_from(self, path: Path | None = None) -> None:
        """Without a path, the student chooses one."""
        from gdstudio.ui.window.homework.handing_in import choose_hand_in, continue_from

        path = path or choose_hand_in(self.files, self._window)
        if path and self.homework:
            with self._session.reporting():
                continue_from(self.homework, path, self._window)

    def take_dropped(self, urls: list[QUrl]) -> None:
        """A hand-in to continue from, or another lesson."""
        from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX

        for path in [Path(url.toLocalFile()) for url in urls[:1]]:
            if path.suffix.lower() == HAND_IN_SUFFIX:
                self.continue_from(path)
            else:
                self.files.open(path)

    def may_leave(self) -> bool:
        """It asks only where this computer cannot keep the work."""
        homework = self.homework
        if homework is None:
            return True
        homework.keep()
        if not homework.fault or homework.is_handed_in:
            return True
        question = _("This computer cannot keep your work. Save a hand-in, to continue from later?")
        return saves_or_discards(self._window, question, self.save_hand_in)
