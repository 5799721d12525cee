"""The students' copy of a lesson. It is built anew from lists of what stays, so a new key is left out by default."""

from collections.abc import Iterable
from typing import Any

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.homework.assignment import RUN_KEYS, SCENE_KEYS, identity, task_scenes
from gdstudio.lesson.homework.giveaways import giveaways
from gdstudio.lesson.model import Change, Lesson, Run, Scene
from gdstudio.lesson.quoting import quoted_names
from gdstudio.lesson.settings import lead_run
from gdstudio.lesson.slide import PICTURE_KEYS, Slide
from gdstudio.lesson.task import Task
from gdstudio.lesson.values import Part
from gdstudio.lesson.view import View

_LESSON_KEYS = "title", "rate_symbol"
_WORD_KEYS = "title", "notes", "question"
_SCENE_KEYS = {*SCENE_KEYS, *_WORD_KEYS, "problem", "clock", "record_every", "speed"}
_RUN_KEYS = {*RUN_KEYS, "name", "color", "hidden", "ghost"}
_TASK_KEYS = "kind", "run", "step", "marks", "choices", "tolerance", "free"
_VIEW_KEYS = (
    *("plane", "directions", "range", "levels", "colors", "log_height", "orbit", "ring", "residuals"),
    *("upper", "loss_axis", "selected", "equal_units", "titles", "keep_levels", "level_labels"),
    *("loss_from", "loss_to"),
)
_PICTURES = "contour", "surface", "fit"
_PLOTS = "loss", "accuracy", "rate", "gradient_norm"


def check_assignable(lesson: Lesson) -> None:
    if lesson.assignment:
        raise InputError(_("This is already a students' copy. Assign the teacher's lesson."))
    if not task_scenes(lesson):
        raise InputError(_("This lesson has no task. Give a scene one, and then assign it."))


def students_copy(lesson: Lesson) -> Lesson:
    """It remembers none of the lines that the teacher typed, so it is saved without their comments."""
    check_assignable(lesson)
    telling = giveaways(lesson)
    scenes = [_scene(scene, tells=number in telling) for number, scene in enumerate(lesson.scene, start=1)]
    return Lesson.of(**_kept(lesson, _LESSON_KEYS), assignment=identity(lesson), scene=scenes)


def _kept(part: Part, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(part, key) for key in keys}


def _sealed(task: Task | None) -> Task | None:
    return task and Task.of(**_kept(task, _TASK_KEYS), **task.targets, sealed=True)


def _scene(scene: Scene, *, tells: bool) -> Scene:
    """With `tells`, its race is one that a task asks about, and no number can be read off it."""
    task = _sealed(scene.task)
    if scene.is_slide:
        return Slide.of(**_kept(scene, (*_WORD_KEYS, *PICTURE_KEYS)), task=task)
    keys = _kept(scene, _SCENE_KEYS)
    if scene.epochs:
        del keys["steps"]
    runs = [_run(scene, index) for index in range(len(scene.run))]
    view = _view(scene, task, runs)
    if tells:
        view = view.but(omit=sorted({*view.omit, "loss", "equation", "hover"}), layers=())
    return Scene.of(**keys, task=task, run=runs, view=view)


def _run(scene: Scene, index: int) -> Run:
    run = scene.run[index]
    task = scene.task
    if run.hidden and not _is_spoken_of(scene, index):
        # It may be the teacher's own solution. A blank keeps its place in the count, and its pace on the clock.
        return Run.of(rate=1, batch=run.batch, hidden=True)
    keys = _kept(run, _RUN_KEYS)
    keys["changes"] = [Change.of(**dict(change)) for change in run.changes]
    if task and task.kind in ("number", "point") and index == task.run_index:
        keys["ghost"] = False  # a ghost is drawn to its end
    return Run.of(**keys)


def _is_spoken_of(scene: Scene, index: int) -> bool:
    task = scene.task
    if task and task.kind != "choice" and task.run_index == index:
        return True
    names = [*scene.vary, *quoted_names(scene.but(answer="", speaker_notes="")), *(task.free if task else ())]
    lead = lead_run(scene)
    return any(name.startswith(f"run.{index + 1}.") or (name == "rates" and index == lead) for name in names)


def _view(scene: Scene, task: Task | None, runs: list[Run]) -> View:
    """Without the panes that work something out. A race that is not played has nothing to plot, but for a ghost."""
    view = scene.view
    is_held = task is not None and task.holds_the_race
    has_plots = not is_held or any(run.ghost and not run.hidden for run in runs)
    offered = (*_PICTURES, *_PLOTS) if has_plots else _PICTURES
    main = view.main if view.main in _PICTURES else "contour"
    panes = [name for name in view.panes if name in offered]
    if not panes and not has_plots:
        panes = [main, "fit"]
    return View.of(
        **_kept(view, _VIEW_KEYS),
        main=main,
        lower=view.lower if view.lower in _PLOTS else "rate",
        panes=panes,
        omit=sorted({*view.omit, "loss", "verdict"}) if is_held else view.omit,
        # An arrow points at where the run goes, and is labelled with the numbers that take it there.
        layers=() if task and task.kind in ("number", "point") else view.layers,
        mark=[mark for mark in view.mark if mark.early],
    )
