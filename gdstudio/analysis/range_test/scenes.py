"""The scene that holds a range test, and the way from its result back to the race."""

from gdstudio.analysis.defaults.rescaling import scale_of, scaled_run, usable_rate
from gdstudio.common.i18n import _
from gdstudio.common.numerals import rounded
from gdstudio.lesson.editing.scene_edits import insert_scene, with_only_title
from gdstudio.lesson.edits import spliced, with_run, with_view
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.model import Lesson, Run, Scene
from gdstudio.lesson.recording import least_record_every

# The sweep reaches this far on each side of the problem's natural rate.
_DECADES = 3
_STEPS_PER_DECADE = 20


def is_sweep(run: Run) -> bool:
    return run.schedule.kind == "exponential" and run.schedule.values["gamma"] > 1 and not run.changes


def sweep_scene(scene: Scene, index: int) -> Scene:
    """One run of the scene alone, with its optimizer, start, noise and batches, and a rate that rises."""
    tested = scene.run[index]
    steps = 2 * _DECADES * _STEPS_PER_DECADE
    growth = {"kind": "exponential", "gamma": rounded(10 ** (1 / _STEPS_PER_DECADE), 4)}
    run = tested.but(name=_("Rising rate"), schedule=growth, changes=(), start=None, hidden=False, ghost=False)
    title = _("Rate range test: {name}").format(name=tested.label)[:MAX_NAME]
    alone = with_only_title(scene, title).but(
        vary={},
        start=tested.start or scene.start,
        steps=steps,
        clock=None,
        record_every=least_record_every(steps, 1, scene.problem.size),
        horizon=None,
        speed=None,
        view=scene.view.but(main="range_test", lower="rate", selected=1, seeds=1, panes=(), sliders=(), mark=()),
        run=[run],
    )
    natural = scale_of(alone).natural_rate(run.optimizer, alone.plans[0].batch)
    return with_run(alone, 0, rate=usable_rate(natural / 10**_DECADES, 2))


def add_range_test(lesson: Lesson, index: int) -> tuple[Lesson, int]:
    """A test of the selected run, as the next scene."""
    scene = lesson.scene[index]
    return insert_scene(lesson, index, sweep_scene(scene, scene.selected))


def use_rate(lesson: Lesson, index: int, rate: float) -> tuple[Lesson, int]:
    """Give the rate to the run that was tested. If that is gone, a new scene tries the rate."""
    test = lesson.scene[index]
    for place in reversed(range(index)):
        scene = lesson.scene[place]
        run = _tested_run(scene, test)
        if run is not None:
            moved = scaled_run(scene.run[run], rate / scene.run[run].rate)
            changed = with_view(scene.but(run=spliced(scene.run, run, run + 1, moved)), selected=run + 1)
            return lesson.but(scene=spliced(lesson.scene, place, place + 1, changed)), place
        if not all(map(is_sweep, scene.run)):
            break
    steady = test.run[test.selected].but(name="", rate=rate, schedule="constant")
    view = test.view.but(main="contour", selected=1, panes=(), sliders=())
    return insert_scene(lesson, index, with_only_title(test, _("New scene")).but(view=view, run=[steady]))


def _tested_run(scene: Scene, test: Scene) -> int | None:
    """A run that the test's result holds for: the selected one, if it does."""
    swept = test.plans[test.selected]
    if scene.problem != test.problem:
        return None
    for index in (scene.selected, *range(len(scene.run))):
        plan = scene.plans[index]
        if (plan.optimizer, plan.batch) == (swept.optimizer, swept.batch) and not is_sweep(scene.run[index]):
            return index
    return None
