"""Whether a response is right, and if not, why. No reason gives the answer away."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from gdstudio.analysis.landscape.survey import landscape_of
from gdstudio.analysis.tasks.expected import arrival, expected_number, expected_point
from gdstudio.analysis.tasks.goals import score_words, shortfalls
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.numerals import number_text
from gdstudio.common.types import Span
from gdstudio.lesson.free_settings import differences, finite_number, free_settings, with_settings
from gdstudio.lesson.model import Scene
from gdstudio.lesson.task import Task
from gdstudio.lesson.task_checks import asked_step

# As in a hand-in: `choice`, `number`, `point` or `settings`, whichever the task's kind takes.
Response = Mapping[str, object]

# A slip of a derivative's 2, or of the decimal point.
_TELLING_FACTORS = 2, 10, 100, 1000
# So that a response on the very edge of a tolerance is inside it.
_ROUNDING = 1 + 1e-12


class Result(NamedTuple):
    """What a response earned."""

    right: bool
    # Text with mathematics, like a scene's notes. It may be empty.
    reason: str = ""


def task_of(scene: Scene) -> Task:
    if scene.task is None:
        raise InputError(_("This scene has no task."))
    return scene.task


def check(scene: Scene, response: Response) -> Result:
    """A malformed response is a wrong one. Only a task that has no answer raises `InputError`."""
    task = task_of(scene)
    if not fits_task(scene, response):
        return Result(False, _("This response does not fit the task."))
    match task.kind, response:
        case "choice", {"choice": choice}:
            return _check_choice(task, int(finite_number(choice)))
        case "point", {"point": [*point]}:
            return _check_point(scene, task, list(map(finite_number, point)))
        case "goal", {"settings": dict(settings)}:
            return _check_goal(scene, task, settings)
    return _check_number(task, finite_number(response["number"]), expected_number(scene, task))


def fits_task(scene: Scene, response: Response) -> bool:
    """Whether it has the form that the task asks for."""
    task = task_of(scene)
    match task.kind, response:
        case "choice", {"choice": choice}:
            return _is_number(choice) and choice in range(1, len(task.choices) + 1)
        case "number", {"number": number}:
            return _is_number(number)
        case "point", {"point": [*point]}:
            return scene.problem.size <= len(point) <= 2 and all(map(_is_number, point))
        case "goal", {"settings": dict()}:
            return True
    return False


def _is_number(value: object) -> bool:
    try:
        finite_number(value)
    except InputError:
        return False
    return True


def _check_choice(task: Task, choice: int) -> Result:
    return Result(choice == task.correct, str(task.feedback[choice - 1]) if task.feedback else "")


def _check_number(task: Task, number: float, expected: float) -> Result:
    allowed = max(task.allowed_error * abs(expected), task.absolute) * _ROUNDING

    def fits(value: float) -> bool:
        return abs(value - expected) <= allowed

    if fits(number):
        return Result(True)
    if fits(-number):
        return Result(False, _("Check the sign."))
    # Any small number is a multiple of one that passes for zero.
    if not fits(0):
        for factor in _TELLING_FACTORS:
            if fits(number * factor) or fits(number / factor):
                return Result(False, _("It is off by a factor of {factor}.").format(factor=factor))
    return Result(False, _("That is too high.") if number > expected else _("That is too low."))


def point_spans(scene: Scene) -> tuple[Span, ...]:
    """For each parameter, the range that counts as 1."""
    return (scene.view.range or landscape_of(scene).ranges)[: scene.problem.size]


def _check_point(scene: Scene, task: Task, point: list[float]) -> Result:
    axes = zip(point, expected_point(scene, task), point_spans(scene), strict=False)
    distance = math.hypot(*((given - true) / (high - low) for given, true, (low, high) in axes))
    if distance <= task.allowed_error * _ROUNDING:
        return Result(True)
    reason = _("That is {distance}% of the view away. Get within {allowed}%.")
    percent = number_text(100 * distance, 3)
    return Result(False, reason.format(distance=percent, allowed=number_text(100 * task.allowed_error, 3)))


def unfree_change(scene: Scene, settings: Mapping[str, object]) -> str | None:
    """The label of a setting that is changed though the goal does not leave it free."""
    for name, value in settings.items():
        if not (task_of(scene).frees(name) or _changes_nothing(scene, name, value)):
            offered = free_settings(scene)
            return offered[name].label if name in offered else name
    return None


def _check_goal(scene: Scene, task: Task, settings: dict[str, object]) -> Result:
    if (label := unfree_change(scene, settings)) is not None:
        reason = _("“{setting}” is not free in this task, so this try earns nothing. Put it back.")
        return Result(False, reason.format(setting=label))
    try:
        tried = with_settings(scene, {name: value for name, value in settings.items() if task.frees(name)})
        reached = arrival(tried, task)
    except InputError as error:
        return Result(False, str(error))
    if reached is None:
        return Result(False, _("The run fails before step {step}.").format(step=asked_step(tried, task)))
    missed = shortfalls(task, reached)
    return Result(not missed, " ".join(score_words(task, name, reached) for name in missed or task.targets))


def _changes_nothing(scene: Scene, name: str, value: object) -> bool:
    try:
        return not differences(scene, with_settings(scene, {name: value}))
    except InputError:
        return False


def only_free_changed(scene: Scene, tried: Scene) -> bool:
    """Whether an experiment is a fair try at the scene's goal."""
    task = scene.task
    return task is not None and task.kind == "goal" and all(map(task.frees, _changed_settings(scene, tried)))


def settings_response(scene: Scene, tried: Scene) -> Response:
    """The response to a goal that an experiment amounts to, with whatever else it has changed."""
    return {"settings": _changed_settings(scene, tried)}


def _changed_settings(scene: Scene, tried: Scene) -> dict[str, object]:
    offered = free_settings(tried)
    free = {name: offered[name].value for name in task_of(scene).free if name in offered}
    try:
        explained = with_settings(scene, free)
    except InputError:  # they go only with something else that was changed
        explained = scene
    return differences(explained, tried) | free
