"""A student's tries at the open scene's task. The task's panel and the landscape both follow them."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from gdstudio.analysis.tasks.checking import Response, Result, check, settings_response
from gdstudio.analysis.tasks.expected import expected_number, expected_point
from gdstudio.analysis.tasks.goal_search import search_goal
from gdstudio.common.errors import InputError
from gdstudio.lesson.free_settings import with_settings
from gdstudio.lesson.model import Scene
from gdstudio.session.jobs import Job
from gdstudio.session.session import Session
from gdstudio.work.progress import Progress, at_once


class Attempt(QObject):
    """The latest try and what it earned. It starts afresh with each scene, and outlives the window's views."""

    changed = Signal()
    # A try was checked while the answer was still hidden: whether it was right.
    answered = Signal(bool)
    # The student has put the marker somewhere.
    pointed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._job: Job | None = None
        self._subject: object = None
        self._begin()
        session.changed.connect(self._follow)
        self._follow()

    @classmethod
    def of(cls, session: Session) -> "Attempt":
        return session.findChild(cls) or cls(session)

    def _begin(self) -> None:
        self._withdraw()
        self.solved = False
        # The choices that have been picked, from 1, and whether each was right.
        self.picked: dict[int, bool] = {}
        # Where the student's marker is.
        self.point: list[float] | None = None
        # The number or the point that was asked for. It is worked out at the reveal.
        self.expected: float | list[float] | None = None
        self._expecting: Job | None = None
        self._tried: object = None
        # The scene with settings that reach its goal, once the reveal has found some.
        self._solution: Scene | None = None

    def _withdraw(self) -> None:
        """The latest result no longer speaks of what is on screen."""
        if self._job:
            self._job.cancel()
        self._job = None
        self.result: Result | None = None
        # Why the try could not be checked.
        self.fault = ""

    @property
    def scene(self) -> Scene:
        """As its author left it, whatever is being tried on it."""
        return self._session.authored

    @property
    def checking(self) -> bool:
        return self._job is not None

    @property
    def awaits_point(self) -> bool:
        """Whether a click on the landscape is a response, and does not move the start."""
        task = self.scene.task
        is_open = not (self.solved or self._session.revealed)
        return task is not None and task.kind == "point" and is_open

    @property
    def judges_the_start(self) -> bool:
        """Whether an open goal is about the start itself, and not about where the run goes."""
        task = self.scene.task
        return task is not None and task.kind == "goal" and task.step == 0 and not self._session.revealed

    @property
    def shows_solution(self) -> bool:
        return self._session.revealed and self._session.scene == self._solution

    def _follow(self) -> None:
        document = self._session.document
        scene = self.scene
        subject = document, document.index, scene.task, scene.problem, scene.plans, scene.steps
        tried = self._session.scene.problem, self._session.scene.plans, self._session.scene.steps
        if subject != self._subject:
            self._subject = subject
            if self._expecting:
                self._expecting.cancel()
            self._begin()
        elif scene.task is None:
            return
        elif tried != self._tried and scene.task.kind == "goal":
            self._withdraw()
            self.show_what_is_judged()
        self._tried = tried
        if self._session.revealed and not self._expecting:
            self._expect()
        self.changed.emit()

    def _expect(self) -> None:
        task = self.scene.task
        if task and task.kind in ("number", "point"):
            work_out = expected_number if task.kind == "number" else expected_point
            work = partial(at_once, work_out, self.scene, task)
            self._expecting = self._session.jobs.start(work, self._take_expected, self._show_fault)
        elif task and task.kind == "goal" and self._needs_solution:
            search = partial(search_goal, self.scene, task)
            take = partial(self._play_solution, self._session.scene)
            self._expecting = self._session.jobs.start(search, take, self._show_fault)

    @property
    def _needs_solution(self) -> bool:
        """A goal at the start is reached by the run itself, and a lecturer's own try is left alone."""
        session = self._session
        task = self.scene.task
        if self.solved or task is None or task.step == 0:
            return False
        return not session.experimenting if session.presenting else session.studying

    def _play_solution(self, revealed_on: Scene, progress: Progress[dict[str, object]]) -> None:
        """As an experiment, unless something has been tried since the reveal."""
        session = self._session
        settings = progress.result_or({})
        if settings and session.revealed and session.scene == revealed_on and self._needs_solution:
            self._solution = with_settings(self.scene, settings)
            session.edit(self._solution)
            session.playback.seek(0)
            session.playback.play()

    def _take_expected(self, progress: Progress[float | list[float]]) -> None:
        self.expected = progress.result
        self.changed.emit()

    def move_point(self, point: list[float]) -> None:
        self._withdraw()
        self.point = point
        self.pointed.emit(point)
        self.changed.emit()

    def submit_point(self, point: list[float]) -> None:
        self.move_point(point)
        if not self._session.sealed:  # homework is checked by its teacher
            self.submit({"point": point})

    def show_what_is_judged(self) -> None:
        """Further on in the run, the picture would show a loss that is not the one that counts."""
        if self.judges_the_start:
            self._session.playback.stop_at(0)

    def submit_experiment(self) -> None:
        self.show_what_is_judged()
        self.submit(settings_response(self.scene, self._session.scene))

    def submit(self, response: Response) -> None:
        """The run is computed afresh, which can take a while."""
        self._withdraw()
        work = partial(at_once, check, self.scene, response)
        self._job = self._session.jobs.start(work, partial(self._take_result, response), self._show_fault)
        self.changed.emit()

    def refuse(self, error: InputError) -> None:
        """What was typed is no response at all, and does not count as a try."""
        self._withdraw()
        self._show_fault(error)

    def _take_result(self, response: Response, progress: Progress[Result]) -> None:
        result = progress.result_or(Result(False))
        self._job = None
        self.result = result
        if isinstance(choice := response.get("choice"), int):
            self.picked[choice] = result.right
        counts = not (self._session.revealed or self.solved)
        self.solved |= counts and result.right
        self.changed.emit()
        if counts:
            self.answered.emit(result.right)

    def _show_fault(self, error: Exception | None) -> None:
        if error is None:
            return
        self._job = None
        if not isinstance(error, InputError):
            raise error
        self.fault = str(error)
        self.changed.emit()
