"""A task in words, for the window and for handouts. All that is returned is Markdown."""

import math
import re
from contextlib import suppress

from gdstudio.analysis.tasks.expected import expected_number, expected_point
from gdstudio.analysis.tasks.goals import target_words
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.numerals import ALL_DIGITS, FEW_DIGITS, number_text
from gdstudio.formula.names import name_text
from gdstudio.lesson.free_settings import free_settings
from gdstudio.lesson.model import Scene
from gdstudio.lesson.task import Task
from gdstudio.lesson.task_checks import asked_step


def literal(text: str) -> str:
    """Plain text, whose stars and dollar signs are not to be read as markup."""
    return re.sub(r"([*$])", r"\\\1", text)


def choice_letter(index: int) -> str:
    return chr(ord("A") + index)


def goal_words(scene: Scene, task: Task) -> str:
    step = asked_step(scene, task)
    targets = f"**{target_words(task)}**"
    if len(scene.run) > 1:
        targets += f" ({literal(scene.run[task.run_index].label)})"
    if not step:
        return _("Goal: {targets} before the first step.").format(targets=targets)
    if scene.timeline.counts_epochs:
        epoch = number_text(step / scene.plans[task.run_index].updates_per_epoch, 6)
        return _("Goal: {targets} at epoch {epoch}.").format(targets=targets, epoch=epoch)
    return _("Goal: {targets} at step {step}.").format(targets=targets, step=step)


def precision_words(task: Task) -> str:
    if not task.allowed_error:
        return _("Give a number.")
    return _("Give a number, to within {percent}%.").format(percent=number_text(100 * task.allowed_error))


def _needed_digits(task: Task | None) -> int:
    """So that the answer, as it is printed, is itself within the tolerance."""
    allowed = max(task.allowed_error if task else 1, 10.0**-ALL_DIGITS)
    return max(FEW_DIGITS, 1 + math.ceil(-math.log10(allowed)))


def expected_words(scene: Scene, expected: float | list[float]) -> str:
    if isinstance(expected, list):
        pairs = zip(scene.problem.parameters, expected, strict=True)
        answer = "; ".join(f"{name_text(name)} = {number_text(value)}" for name, value in pairs)
    elif scene.task and abs(expected) <= scene.task.absolute:
        answer = number_text(0.0)  # the task cannot tell it from zero
    else:
        answer = number_text(expected, _needed_digits(scene.task))
    return _("The answer is {answer}.").format(answer=f"**{literal(answer)}**")


def printed_task(scene: Scene) -> str:
    """What a sheet of paper needs under the question."""
    task = scene.task
    if task is None:
        return ""
    match task.kind:
        case "choice":
            return "\n\n".join(f"**{choice_letter(index)}.** {choice}" for index, choice in enumerate(task.choices))
        case "number":
            return precision_words(task)
        case "point":
            return _("Mark the place on the picture.")
        case "goal":
            offered = free_settings(scene)
            labels = "; ".join(literal(offered[name].label) for name in task.free)
            return goal_words(scene, task) + " " + _("You may change: {settings}.").format(settings=labels)


def printed_solution(scene: Scene) -> str:
    """Nothing for a goal, which has many, or for a task that has none."""
    task = scene.task
    if task and task.correct:
        return _("The answer is {answer}.").format(answer=f"**{choice_letter(task.correct - 1)}**")
    with suppress(InputError):
        if task and task.kind == "number":
            return expected_words(scene, expected_number(scene, task))
        if task and task.kind == "point":
            return expected_words(scene, expected_point(scene, task))
    return ""
