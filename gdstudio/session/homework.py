"""A student at work on a students' copy: who it is, and what they have answered."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal

from gdstudio.analysis.tasks.allowance import check_allowance
from gdstudio.analysis.tasks.checking import Result, check, settings_response
from gdstudio.analysis.tasks.rounding import hangs_on_rounding
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.free_settings import finite_number, with_settings
from gdstudio.lesson.homework.assignment import task_scenes, variant
from gdstudio.lesson.homework.hand_in import HandIn, write_hand_in
from gdstudio.lesson.model import Scene
from gdstudio.lesson.task_checks import asked_step
from gdstudio.lesson.varying import student_key, student_numbers
from gdstudio.session.attempt import Attempt
from gdstudio.session.document import Document
from gdstudio.session.drafts import Drafts
from gdstudio.session.jobs import Job
from gdstudio.session.session import Session
from gdstudio.work.progress import Progress, at_once

Given: TypeAlias = dict[str, object]
# A goal is "missed" while the settings that stand do not reach it.
Standing: TypeAlias = Literal["open", "checking", "missed", "answered"]

_REST_MS = 200


def _goal_result(scene: Scene, given: Given) -> Result:
    """As marking will find it, on whichever computer."""
    try:
        if isinstance(settings := given.get("settings"), dict):
            check_allowance(scene, settings)
        result = check(scene, given)
        if result.right and hangs_on_rounding(scene, given):
            return Result(False, _("This run gets there by a fluke of rounding, and may miss on another computer."))
        return result
    except InputError as error:
        return Result(False, str(error))


class Homework(QObject):
    """It lives as long as its copy is open. What is on screen is the response, and is kept as soon as it is given."""

    changed = Signal()
    signed_in = Signal()

    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self._session = session
        self._attempt = Attempt.of(session)
        self.copy = session.document.kept_lesson
        self._path = session.document.path
        self.document = session.document
        self.drafts = Drafts(folder, self.copy)
        # None until an id is given.
        self.work: HandIn | None = None
        self._handed_in: HandIn | None = None
        # Why the work could not be kept on this computer.
        self.fault = ""
        self.goal_results: dict[int, Result] = {}
        self._checks: dict[int, Job] = {}
        self._unkept: set[int] = set()
        self._is_restoring = False
        self._resting = QTimer(self, singleShot=True, interval=_REST_MS)
        self._resting.timeout.connect(self._settle)
        session.entered.connect(self._restore)
        session.edited.connect(self._take_settings)
        self._attempt.pointed.connect(self._take_point)

    @property
    def number(self) -> int:
        """The open scene's, from 1."""
        return self._session.document.index + 1

    @property
    def responses(self) -> dict[int, Given]:
        return self.work.responses if self.work else {}

    @property
    def unkept(self) -> dict[int, Given]:
        """The responses that this computer has not been able to keep."""
        return {number: self.responses.get(number, {}) for number in self._unkept}

    @property
    def given(self) -> Given:
        return self.responses.get(self.number, {})

    @property
    def standings(self) -> dict[int, Standing]:
        """For each scene with a task."""
        responses = self.responses
        return {
            number: self._standing(number, scene) if number in responses else "open"
            for number, scene in task_scenes(self.copy).items()
        }

    def _standing(self, number: int, scene: Scene) -> Standing:
        if not (scene.task and scene.task.kind == "goal"):
            return "answered"
        if number not in self.goal_results:
            return "checking"
        return "answered" if self.goal_results[number].right else "missed"

    @property
    def still_open(self) -> list[int]:
        return [number for number, standing in self.standings.items() if standing in ("open", "missed")]

    @property
    def has_handed_in(self) -> bool:
        return self._handed_in is not None

    @property
    def is_handed_in(self) -> bool:
        """Whether the last hand-in that was saved has all the responses as they now stand."""
        return self._handed_in is not None and self._handed_in.responses == self.responses

    def sign_in(self, student: str, brought: dict[int, Given] | None = None) -> None:
        """`brought` are responses from elsewhere, which take the place of those kept here."""
        lesson = variant(self.copy, student)
        is_first = self.work is None
        self.stop()
        self.work = self.drafts.blank(student).but(response=self.stored(student).response)
        self._handed_in = self.drafts.handed_in(student)
        self._unkept = set(brought or ())
        for number, given in (brought or {}).items():
            self.work = self.work.with_response(number, given)
        self.document = Document(lesson, self._path)
        self.document.index = self._first_to_do() if is_first else self._session.document.index
        self.goal_results = {}
        self._session.open(self.document)
        self._settle()
        self.signed_in.emit()

    def _first_to_do(self) -> int:
        return self.still_open[0] - 1 if self.responses and self.still_open else self._session.document.index

    def stored(self, student: str) -> HandIn:
        try:
            return self.drafts.draft(student) or self.drafts.blank(student)
        except InputError:
            self.drafts.set_aside(student)
            self._session.notified.emit(
                _("The work that was kept here is damaged. Continue from a hand-in, if you have one.")
            )
            return self.drafts.blank(student)

    def fitting(self, student: str) -> dict[int, Given]:
        """The present responses to those tasks whose numbers are the same under another id, and are open there."""
        assert self.work is not None
        there = self.stored(student).responses
        return {
            number: self.responses[number]
            for number, scene in task_scenes(self.copy).items()
            if number in self.responses.keys() - there.keys()
            and student_numbers(scene, student) == student_numbers(scene, self.work.student)
        }

    def is_signed_in(self, student: str) -> bool:
        return self.work is not None and student_key(self.work.student) == student_key(student)

    def respond(self, given: Given) -> None:
        """To the open scene's task. An empty response withdraws it."""
        if self.work is None or self._session.document is not self.document or given == self.given:
            return
        self.work = self.work.with_response(self.number, given)
        self._unkept.add(self.number)
        self.goal_results.pop(self.number, None)
        if job := self._checks.pop(self.number, None):
            job.cancel()
        if not self._session.dragging:
            self.keep()
        self._resting.start()
        self.changed.emit()

    def _take_point(self, point: list[float]) -> None:
        self.respond({"point": point})

    def _take_settings(self) -> None:
        session = self._session
        task = session.authored.task
        if task and task.kind == "goal" and not self._is_restoring:
            self.respond(dict(settings_response(session.authored, session.scene)) if session.experimenting else {})

    def _restore(self) -> None:
        """A scene opens with the student's marker or settings in place."""
        session = self._session
        scene = session.authored
        if session.document is not self.document or scene.task is None:
            self.changed.emit()
            return
        with suppress(InputError):  # a hand-in that was written by hand may hold anything
            match scene.task.kind, self.given:
                case "point", {"point": [*point]} if len(point) == scene.problem.size:
                    self._attempt.move_point(list(map(finite_number, point)))
                case "goal", {"settings": dict(settings)}:
                    self._restore_settings(with_settings(scene, settings))
                    session.playback.stop_at(scene.timeline.tick(scene.task.run_index, asked_step(scene, scene.task)))
        self.changed.emit()

    def _restore_settings(self, tried: Scene) -> None:
        """Only looking at a task must leave its response as it is."""
        self._is_restoring = True
        try:
            self._session.edit(tried)
        finally:
            self._is_restoring = False

    def _settle(self) -> None:
        self.keep()
        for number, standing in self.standings.items():
            if standing == "checking" and number not in self._checks:
                scene = self.document.kept_lesson.scene[number - 1]
                work = partial(at_once, _goal_result, scene, self.responses[number])
                self._checks[number] = self._session.jobs.start(work, partial(self._take_result, number))
        self.changed.emit()

    def _take_result(self, number: int, progress: Progress[Result]) -> None:
        del self._checks[number]
        self.goal_results[number] = progress.result_or(Result(False))
        self.changed.emit()

    def _merged(self, work: HandIn) -> HandIn:
        """With what another window has kept meanwhile, for the scenes that have not changed here."""
        with suppress(InputError):
            stored = self.drafts.draft(work.student)
            for number, given in (stored.responses if stored else {}).items():
                if number not in self._unkept and given != work.responses.get(number):
                    work = work.with_response(number, given)
                    self.goal_results.pop(number, None)
        return work

    def keep(self) -> None:
        if self.work is None or not self._unkept:
            return
        self.work = self._merged(self.work)
        try:
            self.drafts.keep(self.work)
        except InputError as error:
            self.fault = str(error)
        else:
            self.fault = ""
            self._unkept.clear()

    def hand_in(self, path: Path) -> None:
        assert self.work is not None
        self.work = self._merged(self.work)
        write_hand_in(self.work, path)
        self._handed_in = self.work
        self.drafts.note_handed_in(self.work)
        self._settle()

    def stop(self) -> None:
        """Before the student, the lesson or the window goes."""
        self._resting.stop()
        self.keep()
        for job in self._checks.values():
            job.cancel()
        self._checks = {}
