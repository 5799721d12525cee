"""Opening and saving lessons, asking first wherever work could be lost."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from gdstudio.analysis.landscape.survey import whole_landscape
from gdstudio.common.i18n import _
from gdstudio.figures.scene_words import typesetting
from gdstudio.lesson.files.reading import SUFFIX, reading, writing
from gdstudio.lesson.homework.assignment import identity
from gdstudio.lesson.library import assignment_names, lesson_groups, lesson_title, locate, problem_scene
from gdstudio.lesson.model import Lesson
from gdstudio.session.document import Document
from gdstudio.session.recovery import Recovery
from gdstudio.session.session import Session
from gdstudio.ui.controls.typing_keys import finish_typing
from gdstudio.ui.dialogs.asking import file_filter, or_any_file, saves_or_discards
from gdstudio.ui.dialogs.waiting import wait_for
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.notices import ProblemNotices
from gdstudio.ui.window.preferences import PreferenceFile
from gdstudio.work.progress import Progress, Work, stage

_Button = QMessageBox.StandardButton


def _opening(path: Path) -> Work[Lesson]:
    """Reads the lesson, and does the slow part of showing its first scene."""
    lesson = yield from stage(reading(path), 0, 0.9)
    whole_landscape(lesson.scene[0])
    yield from stage(typesetting(lesson.scene[0]), 0.9, 1)
    yield Progress(1.0, lesson)


class LessonFiles:
    """The File menu's commands for lessons."""

    def __init__(
        self, window: QWidget, session: Session, preferences: PreferenceFile, banners: Banners, recovery: Recovery
    ) -> None:
        self._window = window
        self._session = session
        self._preferences = preferences
        self._banners = banners
        self._recovery = recovery
        # Each is asked, too, whether the open lesson may be left.
        self.guards: list[Callable[[], bool]] = []
        self.notices = ProblemNotices(session, banners)

    def folder(self) -> Path:
        """Where a file dialog begins."""
        known = self._session.document.path or next(map(Path, self._preferences.current.recent), None)
        documents = QStandardPaths.StandardLocation.DocumentsLocation
        return known.parent if known else Path(QStandardPaths.writableLocation(documents))

    def may_leave(self) -> bool:
        finish_typing()
        if not all(guard() for guard in self.guards):
            return False
        if not self._session.document.modified:
            return True
        return saves_or_discards(self._window, _("Save your changes to this lesson?"), self.save)

    def new(self) -> None:
        if self.may_leave():
            scene = problem_scene("bowl").but(title=_("New scene"), notes="")
            self._session.open(Document(Lesson.of(title=_("New lesson"), scene=[scene])))

    def choose(self) -> None:
        kinds = or_any_file(_("Lessons"), SUFFIX)
        if name := QFileDialog.getOpenFileName(self._window, _("Open a lesson"), str(self.folder()), kinds)[0]:
            self.open(Path(name))

    def open(self, name: Path | str, scene: int = 0) -> bool:
        """Whether it was opened. A file that is refused leaves the open lesson as it was."""
        with self._session.reporting():
            path = locate(name)
            document = self._document(path)
            if not document or not self.may_leave():
                return False
            if document.changed_on_disk():  # the question above has just saved it
                document = self._document(path)
            if document:
                document.index = scene
                self._session.open(document)
                self.opened()
                return True
        return False

    def _document(self, path: Path) -> Document | None:
        lesson = self._read(path)
        return Document(lesson, path) if lesson else None

    def _read(self, path: Path) -> Lesson | None:
        text = _("Opening {name}…").format(name=path.name)
        return wait_for(partial(_opening, path), text, self._window, self._session.jobs)

    def opened(self) -> None:
        document = self._session.document
        if document.path:
            self._preferences.remember(document.path)
        self.notices.tell_first()

    def save(self) -> bool:
        document = self._session.document
        if question := self._doubt():
            answer = QMessageBox.question(
                self._window, _("Save"), question, _Button.Yes | _Button.No | _Button.Cancel, _Button.No
            )
            if answer != _Button.Yes:
                return answer == _Button.No and self.save_as()
        return self._write(document.path) if document.path else self.save_as()

    def _doubt(self) -> str:
        """What to ask before the open lesson takes its file's place."""
        document = self._session.document
        if document.path and document.changed_on_disk():
            return _("The file has changed since you opened it. Overwrite it? Choose No to save under another name.")
        if document.path and self._is_outgrown(document.path, document.kept_lesson):
            return _(
                "You assigned this lesson as homework, and with these changes it could not mark those hand-ins. "
                "Overwrite it? Choose No to save under another name."
            )
        return ""

    def note_assigned(self, path: Path, lesson: Lesson) -> None:
        self._preferences.note_assigned(path, identity(lesson))

    def _is_outgrown(self, path: Path, lesson: Lesson) -> bool:
        """Whether the file was assigned, and the lesson no longer sets the same work."""
        assigned = self._preferences.assigned(path)
        return bool(assigned) and assigned != identity(lesson)

    def save_as(self) -> bool:
        path = self.ask_path(_("Save the lesson"), file_filter(_("Lessons"), SUFFIX), SUFFIX)
        return bool(path and self._write(path))

    def ask_path(self, title: str, kinds: str, suffix: str, tag: str = "") -> Path | None:
        """The dialog adds a missing extension itself, so that it asks before replacing that very file."""
        document = self._session.document
        plain_title = re.sub(r"[^\w -]|_", "", str(document.lesson.title))
        stem = document.path.stem if document.path else plain_title
        dialog = QFileDialog(self._window, title, str(self.folder()), kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix[1:])
        dialog.selectFile((stem.strip()[:60] or "lesson") + tag + suffix)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        return path

    def _write(self, path: Path) -> bool:
        def write(lesson: Lesson) -> Path | None:
            text = _("Writing {name}…").format(name=path.name)
            return wait_for(partial(writing, lesson, path), text, self._window, self._session.jobs)

        with self._session.reporting():
            if self._session.document.save(path, write):
                self._preferences.remember(path)
                if self._is_outgrown(path, self._session.document.kept_lesson):
                    self._preferences.note_assigned(path, "")
                self._session.changed.emit()
                return True
        return False

    def offer_recovery(self) -> None:
        for path in self._recovery.left_behind()[:1]:
            choices = {_("Recover"): partial(self._recover, path), _("Discard"): partial(self._discard, path)}
            self._banners.ask(_("The studio closed with unsaved work. Do you want it back?"), choices)

    def _recover(self, path: Path) -> None:
        with self._session.reporting():
            if path in self._recovery.left_behind() and self.may_leave():
                self._recovery.restore(path, self._read)
        self.offer_recovery()

    def _discard(self, path: Path) -> None:
        self._recovery.discard(path)
        self.offer_recovery()

    def fill_recent(self, menu: QMenu) -> None:
        for path in map(Path, self._preferences.current.recent):
            menu.addAction(f"{path.name}  ({path.parent.name})".replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction(_("none")).setEnabled(False)

    def fill_assignments(self, menu: QMenu) -> None:
        for name in assignment_names():
            menu.addAction(lesson_title(name), partial(self.open, name))

    def fill_built_in(self, menu: QMenu) -> None:
        for group in lesson_groups():
            menu.addSection(str(group.title))
            for name in group.members:
                menu.addAction(lesson_title(name), partial(self.open, name))
