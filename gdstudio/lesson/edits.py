"""Edits of a scene that touch more than one key. Each returns a new, checked scene."""

from collections.abc import Sequence
from typing import TypeVar

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.numerals import rounded
from gdstudio.lesson.annotation import without_run
from gdstudio.lesson.limits import MAX_NAME, MAX_RUNS, MAX_STEPS
from gdstudio.lesson.mentions import without_run_mentioned
from gdstudio.lesson.model import Change, Run, Scene
from gdstudio.lesson.task import Task
from gdstudio.lesson.values import Text
from gdstudio.lesson.wording import distinct, has_chosen_name

T = TypeVar("T")


def spliced(items: Sequence[T], first: int, last: int, *new: T) -> tuple[T, ...]:
    """With `new` in place of `items[first:last]`."""
    return (*items[:first], *new, *items[last:])


def with_view(scene: Scene, **changes: object) -> Scene:
    return scene.but(view=scene.view.but(**changes))


def with_run(scene: Scene, index: int, **changes: object) -> Scene:
    run = scene.run[index].but(**changes)
    return scene.but(run=spliced(scene.run, index, index + 1, run))


def with_method(scene: Scene, index: int, **changes: object) -> Scene:
    """Change a run's optimizer or schedule. A name that the user did not choose follows the method."""
    old = scene.run[index]
    run = old.but(**changes)
    if run.method_title != old.method_title and not has_chosen_name(old):
        others = spliced(scene.run, index, index + 1)
        run = distinct(run.but(name=""), others)
    return scene.but(run=spliced(scene.run, index, index + 1, run))


def with_change(scene: Scene, index: int, change: int, **changes: object) -> Scene:
    old = scene.run[index].changes
    return with_run(scene, index, changes=spliced(old, change, change + 1, old[change].but(**changes)))


def scale_rates(scene: Scene, old: float, new: float) -> Scene:
    """Multiply every rate by new / old."""

    def scaled(rate: float | None) -> float | None:
        if not rate:
            return rate
        if rate == old:
            return new
        return rounded(rate / old * new, 12)  # without the division's rounding error

    def moved(run: Run) -> Run:
        changes = [change.but(rate=scaled(change.rate)) for change in run.changes]
        return run.but(rate=scaled(run.rate), changes=changes)

    return scene.but(run=[run if run.ghost else moved(run) for run in scene.run])


def add_run(scene: Scene, run: Run, *, select: bool = True) -> Scene:
    if len(scene.run) == MAX_RUNS:
        raise InputError(_("A scene can have at most {limit} runs.").format(limit=MAX_RUNS))
    view = scene.view.but(selected=len(scene.run) + 1) if select else scene.view
    return scene.but(run=(*scene.run, distinct(run, scene.run)), view=view)


def new_run(scene: Scene) -> Scene:
    """Add plain descent at half the selected run's rate, so that it does not hide under that one."""
    return add_run(scene, Run.of(rate=scene.run[scene.selected].rate / 2))


def duplicate_run(scene: Scene, index: int) -> Scene:
    return add_run(scene, scene.run[index].but(color=None, hidden=False))


def remove_run(scene: Scene, index: int) -> Scene:
    if len(scene.run) == 1:
        raise InputError(_("A scene needs at least one run."))
    runs = spliced(scene.run, index, index + 1)
    sliders = _settings_without_run(scene.view.sliders, index + 1)
    marks = without_run(scene.view.mark, index + 1)
    view = scene.view.but(selected=min(index + 1, len(runs)), sliders=sliders, mark=marks)
    words = {key: _text_without_run(text, index + 1) for key, text in scene.words.items()}
    task = scene.task and _task_without_run(scene.task, index + 1)
    vary = {new: span for name, span in scene.vary.items() for new in _settings_without_run([name], index + 1)}
    return scene.but(run=runs, view=view, task=task, vary=vary, **words)


def _text_without_run(text: Text, removed: int) -> Text:
    return Text(tuple((code, without_run_mentioned(words, removed)) for code, words in text.versions))


def _task_without_run(task: Task, removed: int) -> Task | None:
    """None if it was about that run. A choice is about none."""
    free = _settings_without_run(task.free, removed)
    if task.kind != "choice" and (task.run == removed or (task.free and not free)):
        return None
    return task.but(
        run=max(1, task.run - 1) if task.run >= removed else task.run,
        free=free,
        hint=_text_without_run(task.hint, removed),
        choices=[_text_without_run(text, removed) for text in task.choices],
        feedback=[_text_without_run(text, removed) for text in task.feedback],
    )


def _settings_without_run(names: Sequence[str], removed: int) -> list[str]:
    """A run's setting is named `run.N.KEY`. Those of run `removed` go, and the later runs' move up."""
    kept = []
    for name in names:
        if not name.startswith("run."):
            kept.append(name)
            continue
        number, __, key = name.removeprefix("run.").partition(".")
        if int(number) < removed:
            kept.append(name)
        elif int(number) > removed:
            kept.append(f"run.{int(number) - 1}.{key}")
    return kept


def branch_run(scene: Scene, index: int, tick: int) -> Scene:
    """Add a run that shares this one's past, and takes half its rate from `tick` on, or from halfway at the end."""
    run = scene.run[index]
    step = scene.timeline.step(index, tick if tick < scene.steps else scene.steps // 2)
    change = Change.of(at=step, rate=scene.plans[index].phase_at(step).rate / 2)
    name = _("{name} from {step}").format(name=run.label, step=step)[:MAX_NAME]
    past = [earlier for earlier in run.changes if earlier.at <= step]
    return add_run(scene, run.but(name=name, changes=(*past, change), color=None, ghost=False, hidden=False))


def pin_run(scene: Scene, index: int) -> Scene:
    """Add a ghost that keeps this run's start, noise and batch, whatever becomes of the scene's."""
    run = scene.run[index]
    plan = scene.plans[index]
    start = run.start or scene.start_point
    batch = plan.batch or scene.problem.rows or None
    name = _("{name} (pinned)").format(name=run.label)[:MAX_NAME]
    ghost = run.but(name=name, ghost=True, hidden=False, start=start, noise=plan.noise, batch=batch)
    return add_run(scene, ghost, select=False)


def extended(scene: Scene) -> Scene:
    """Twice the steps. The horizon is pinned, so that the past stays as it was."""
    if scene.steps == MAX_STEPS:
        raise InputError(_("A race can have at most {limit} steps.").format(limit=MAX_STEPS))
    if scene.epochs:
        return scene.but(epochs=2 * scene.epochs, horizon=scene.horizon or scene.epochs, speed=scene.steps_per_second)
    steps = min(2 * scene.steps, MAX_STEPS)
    return scene.but(steps=steps, horizon=scene.horizon or scene.steps, speed=scene.steps_per_second)
