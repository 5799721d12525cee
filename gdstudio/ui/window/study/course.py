"""The built-in lessons, taken in order."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from gdstudio.lesson.library import built_in_path, lesson_names, outline, scene_key
from gdstudio.session.attempt import Attempt
from gdstudio.session.document import Document
from gdstudio.session.session import Session
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.study.progress import CourseProgress, FilePlace, ProgressFile


def opens_in_study(document: Document) -> bool:
    """A lesson with tasks is meant for students. Recovered work is its author's."""
    has_tasks = any(scene.task for scene in document.lesson.scene)
    return has_tasks and not document.modified


def _teachers_file(document: Document) -> Path | None:
    """Homework keeps its own record."""
    return document.path.resolve() if document.path and not document.lesson.assignment else None


def resumed_index(document: Document, progress: CourseProgress) -> int:
    """Where the student was in a teacher's lesson. For any other, the document's own scene."""
    path = _teachers_file(document)
    place = progress.files.get(str(path)) if path else None
    return place.index_in(document.lesson) if place else document.index


def numbered_title(name: str) -> str:
    return f"{lesson_names().index(name) + 1}. {outline(name).title}"


class Course(QObject):
    """Opens the course's lessons, and notes what the student sees and solves in them. A teacher's lesson resumes."""

    # A lesson was opened from the course.
    entered = Signal()
    # The student has gone on from the last lesson.
    ended = Signal()
    progressed = Signal()

    def __init__(self, session: Session, files: LessonFiles, folder: Path) -> None:
        super().__init__(session)
        self._session = session
        self._files = files
        self._file = ProgressFile(folder)
        self._noted: object = None
        self._resumed = session.document
        session.opened.connect(self._resume)
        session.changed.connect(self._follow)
        Attempt.of(session).answered.connect(self._note_answer)

    @property
    def progress(self) -> CourseProgress:
        return self._file.current

    @property
    def begun(self) -> bool:
        return self.progress.begun

    @property
    def lesson(self) -> str | None:
        """The open lesson's name, if it is the course's."""
        name = self._session.document.built_in_name
        return name if name in lesson_names() else None

    @property
    def following(self) -> str | None:
        """The lesson after the open one."""
        names = lesson_names()
        later = names[names.index(self.lesson) + 1 :] if self.lesson else []
        return later[0] if later else None

    @property
    def heading(self) -> str:
        return numbered_title(self.lesson) if self.lesson else str(self._session.document.lesson.title)

    @property
    def next_place(self) -> tuple[str, int]:
        """Where Continue leads: to the student's place, or on from a lesson that is finished."""
        names = lesson_names()
        place = self.progress.place if self.begun else None
        name, index = place or (names[0], 0)
        lesson = outline(name)
        if self.progress.is_finished(lesson) and index == len(lesson.scenes) - 1:
            for later in map(outline, names[names.index(name) + 1 :] + names):
                if not self.progress.is_finished(later):
                    return later.name, self.progress.first_open(later)
        return name, index

    def open(self, name: str, index: int) -> None:
        if self._files.open(built_in_path(name), index):
            self._file.set(begun=True)
            self.entered.emit()
            self.progressed.emit()

    def open_following(self) -> None:
        if self.following:
            self.open(self.following, 0)
        else:
            self.ended.emit()

    def _note_answer(self, right: bool) -> None:
        if right and self.lesson:
            self._file.note("solved", self.lesson, scene_key(self._session.authored.title))
            self.progressed.emit()

    def _resume(self) -> None:
        """Recovered work and a lecture open where they were asked to."""
        document = self._session.document
        self._resumed = document
        may_move = document.index == 0 and not (document.modified or self._session.presenting)
        if may_move and (index := resumed_index(document, self._file.stored())):
            self._session.go_to(index)
        self._follow()

    def _follow(self) -> None:
        document = self._session.document
        if not self._session.studying or self._session.presenting:
            return
        if self.lesson:
            self._note_scene(self.lesson)
        elif document is self._resumed and self._noted != (document, document.index):
            self._noted = document, document.index
            if path := _teachers_file(document):
                self._file.note_file(path, FilePlace.at(document.lesson, document.index))

    def _note_scene(self, lesson: str) -> None:
        place = lesson, scene_key(self._session.authored.title)
        if place != self._noted:
            self._noted = place
            self._file.note("seen", *place)
            self.progressed.emit()
