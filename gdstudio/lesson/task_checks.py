"""Whether a task fits its scene, and what becomes of it when the scene is edited."""

from gdstudio.common.i18n import _
from gdstudio.engine.problems.objective import VALIDATION_ACCURACIES, VALIDATION_LOSSES
from gdstudio.formula.parser import parse
from gdstudio.formula.tokens import FormulaError
from gdstudio.formula.tree import Node
from gdstudio.lesson.faults import KeyFault, unknown
from gdstudio.lesson.free_settings import free_settings
from gdstudio.lesson.model import Scene
from gdstudio.lesson.task import Task

# What a number's formula may use besides the parameters and the constants.
READINGS = "loss", "rate", "limit"
# The series of a history behind each target but the loss.
METRICS = {"validation_loss": VALIDATION_LOSSES, "validation_accuracy": VALIDATION_ACCURACIES}


def value_names(scene: Scene) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*scene.problem.parameters, *scene.problem.constants, *READINGS)))


def value_formula(scene: Scene, task: Task) -> Node:
    return parse(task.value or "", value_names(scene))


def offered_targets(scene: Scene) -> tuple[str, ...]:
    metrics = scene.problem.objective.metrics
    return ("loss", *(target for target, series in METRICS.items() if series in metrics))


def asked_step(scene: Scene, task: Task) -> int:
    return scene.timeline.length(task.run_index) if task.step is None else task.step


def check_task(scene: Scene) -> None:
    task = scene.task
    if task is None:
        return
    too_high = _("It must be at most {le}.")
    if task.run > len(scene.run):
        raise KeyFault(("task", "run"), too_high.format(le=len(scene.run)))
    last = scene.timeline.length(task.run_index)
    if asked_step(scene, task) > last:
        raise KeyFault(("task", "step"), too_high.format(le=last))
    if task.kind == "number" and not task.sealed:
        try:
            value_formula(scene, task)
        except FormulaError as error:
            raise KeyFault(("task", "value"), error) from None
    if task.kind == "point" and not scene.problem.has_surface:
        raise KeyFault(("task", "kind"), _("A point can be asked for only with one or two parameters."))
    if task.kind == "goal":
        _check_goal(scene, task)


def _check_goal(scene: Scene, task: Task) -> None:
    offered = free_settings(scene)
    for name in task.free:
        if name not in offered:
            raise KeyFault(("task", "free"), unknown(name, offered))
    for target in task.targets:
        if target not in offered_targets(scene):
            cause = _("This problem has no such number. It needs validation rows, and for an accuracy, classes.")
            raise KeyFault(("task", target), cause)


def with_fitting_task(scene: Scene) -> Scene:
    """After an edit, the task lets go of a step or a setting that is gone. If that is not enough, it goes itself."""
    task = scene.task
    if task is None:
        return scene
    try:
        if task.run <= len(scene.run) and asked_step(scene, task) > scene.timeline.length(task.run_index):
            task = task.but(step=None)
        if task.free:
            offered = free_settings(scene)
            task = task.but(free=[name for name in task.free if name in offered])
        mended = scene if task == scene.task else scene.but(task=task)
        check_task(mended)
    except KeyFault:
        return scene.but(task=None)
    return mended
