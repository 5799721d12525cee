"""A class's attempts at one goal, without names: each on its student's own numbers, or all in one scene."""

from collections import Counter
from typing import NamedTuple

from gdstudio.analysis.marking.judging import settings_in, tried_scene
from gdstudio.analysis.marking.marks import Mark, Marks
from gdstudio.analysis.tasks.checking import task_of
from gdstudio.common.errors import InputError
from gdstudio.common.types import Array
from gdstudio.engine.run.race import Race
from gdstudio.lesson.free_settings import with_settings
from gdstudio.lesson.homework.assignment import scene_variant
from gdstudio.lesson.limits import MAX_STEPS
from gdstudio.lesson.model import Run, Scene
from gdstudio.lesson.recording import least_record_every
from gdstudio.lesson.task_checks import METRICS, asked_step
from gdstudio.lesson.varying import student_numbers, with_numbers
from gdstudio.work.progress import Progress, Work, stage

# The settings that every run of a scene can have its own value of, by the first part of their names.
_RUNS_OWN = "run", "rates", "start", "batch", "noise"


class Curve(NamedTuple):
    """One attempt, up to the goal's step or to where it failed."""

    right: bool
    steps: Array
    updates_per_epoch: int
    # For each of the goal's targets.
    scores: dict[str, Array]


class Curves(NamedTuple):
    """All the attempts, each exactly as it was marked."""

    curves: list[Curve]
    counts_epochs: bool
    # Where the goal is judged, in epochs or in steps.
    end: float

    def times(self, curve: Curve) -> Array:
        return curve.steps / curve.updates_per_epoch if self.counts_epochs else curve.steps


def sound_attempts(marks: Marks, number: int) -> list[tuple[str, Mark]]:
    """With their students' ids, in an order that says nothing of whose they are."""
    attempts = [(row.student, row.marks[number]) for row in marks.marked if number in row.marks]
    sound = [(student, mark) for student, mark in attempts if mark.sound]
    return sorted(sound, key=lambda attempt: (attempt[1].right, repr(attempt[1].response)))


def own_curves(marks: Marks, number: int) -> Work[Curves]:
    scene = marks.lesson.scene[number - 1]
    task = task_of(scene)
    # A step that the task names is that many updates, whatever the batch.
    counts_epochs = bool(scene.epochs) and task.step is None
    attempts = sound_attempts(marks, number)
    curves = []
    end = 0.0
    for index, (student, mark) in enumerate(attempts):
        tried = tried_scene(scene_variant(scene, student), mark)
        curve = yield from stage(_curve(tried, mark), index / len(attempts), (index + 1) / len(attempts))
        curves.append(curve)
        end = max(end, asked_step(tried, task) / (curve.updates_per_epoch if counts_epochs else 1))
    yield Progress(1.0, Curves(curves, counts_epochs, end))


def _curve(tried: Scene, mark: Mark) -> Work[Curve]:
    task = task_of(tried)
    step = asked_step(tried, task)
    plan = tried.plans[task.run_index]
    race = Race(tried.problem.objective, [plan], max(step, 1))
    yield from stage(race.completing(), 0, 1)
    history = race.history(0)
    wanted = history.steps <= step
    series = {name: history.metrics[METRICS[name]] if name in METRICS else history.losses for name in task.targets}
    scores = {name: values[wanted] for name, values in series.items()}
    yield Progress(1.0, Curve(mark.right, history.steps[wanted].astype(float), plan.updates_per_epoch, scores))


def _is_runs_own(name: str) -> bool:
    return name.partition(".")[0] in _RUNS_OWN


def can_share_a_scene(scene: Scene) -> bool:
    """Not if the free settings change the problem itself, as a penalty does."""
    return all(map(_is_runs_own, task_of(scene).free))


def shares_problem(scene: Scene) -> bool:
    """Whether the variants differ only in what a run can have of its own, such as its start."""
    return all(map(_is_runs_own, scene.vary))


class Entrant(NamedTuple):
    """Equal attempts, as one run."""

    run: Run
    # The scene with their settings.
    tried: Scene
    students: int


def entrants(marks: Marks, number: int) -> Work[list[Entrant]]:
    """Each keeps its student's own start, rate and the like, on the lesson's own problem."""
    scene = marks.lesson.scene[number - 1]
    attempts = sound_attempts(marks, number)
    counts = Counter[Run]()
    scenes: dict[Run, Scene] = {}
    for index, (student, mark) in enumerate(attempts):
        yield Progress(index / len(attempts))
        own = {name: value for name, value in student_numbers(scene, student).items() if _is_runs_own(name)}
        free = {name: value for name, value in settings_in(mark.response).items() if task_of(scene).frees(name)}
        try:
            tried = with_settings(with_numbers(scene, own), free)
        except InputError:  # as for a start where only the student's own loss has a value
            continue
        run = _self_contained(tried)
        counts[run] += 1
        scenes[run] = tried
    yield Progress(1.0, [Entrant(run, scenes[run], count) for run, count in counts.items()])


def _self_contained(tried: Scene) -> Run:
    """The goal's run, with all that it took from its scene."""
    index = task_of(tried).run_index
    run = tried.run[index]
    plan = tried.plans[index]
    start = run.start or tried.start or None
    return run.but(start=start, batch=plan.batch, noise=plan.noise, color=None, hidden=False, ghost=False)


def shared_scene(scene: Scene, runs: list[Run]) -> Scene:
    """The goal's scene with these runs in place of its own. It ends where the goal is judged."""
    task = task_of(scene)
    if scene.epochs and task.step is None:
        length = {"epochs": scene.epochs}
    else:
        horizon = scene.horizon or scene.steps
        if scene.epochs:
            horizon = (scene.horizon or scene.epochs) * scene.plans[task.run_index].updates_per_epoch
        length = {"steps": asked_step(scene, task) or scene.steps, "horizon": min(horizon, MAX_STEPS)}
    clock = None if "epochs" in length else "steps"
    least = least_record_every(scene.steps, len(runs), scene.problem.size)
    every = least if least > 1 and not scene.problem.network else None
    return scene.but(task=None, vary={}, batch=None, noise=0.0, run=runs, clock=clock, record_every=every, **length)
