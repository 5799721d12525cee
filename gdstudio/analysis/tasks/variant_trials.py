"""Trying many variants of a lesson before it is assigned, to find those that would be unfair to a student."""

from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from gdstudio.analysis.tasks.cautions import cautions
from gdstudio.analysis.tasks.checking import Response, check, task_of
from gdstudio.analysis.tasks.expected import run_seconds
from gdstudio.analysis.tasks.goal_search import search_goal
from gdstudio.analysis.tasks.rounding import hangs_on_rounding, nudged
from gdstudio.analysis.tasks.solving import solving
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.faults import unknown
from gdstudio.lesson.homework.students_copy import check_assignable
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.quoting import numbers_text, quoted_names
from gdstudio.lesson.varying import grids_of, numbers_of, student_numbers, with_numbers
from gdstudio.work.progress import Progress, Work, finish, in_turn

Numbers = dict[str, float]

# For a scene, by the cost model, so that the same variants are tried on every machine.
_BUDGET_S = 10
_FEWEST_VARIANTS = 12
# At least as many as one span has values.
_MOST_VARIANTS = 500
# After these the scene needs mending anyway, and a goal that cannot be reached takes long to give up on.
_MOST_FAULTS = 3
_FURTHER_RATES = 1e4, 1e-4


class Objection(NamedTuple):
    """Why a scene, or one variant of it, should not be set."""

    # From 1.
    scene: int
    numbers: Numbers
    cause: str
    # All of this in one line of plain text.
    words: str


class Findings(NamedTuple):
    """How many variants of tasks were tried, and what was wrong with any."""

    tried: int
    objections: list[Objection]
    # These do not keep the lesson from being assigned.
    cautions: Sequence[Objection] = ()


def trying_variants(lesson: Lesson) -> Work[Findings]:
    check_assignable(lesson)
    works = [_trying_scene(number, scene) for number, scene in enumerate(lesson.scene, start=1)]
    for report in in_turn(works):
        if report.result is None:
            yield Progress(report.done)
        else:
            objections = [objection for findings in report.result for objection in findings.objections]
            noted = [_objection(number, lesson.scene[number - 1], {}, cause) for number, cause in cautions(lesson)]
            yield Progress(1.0, Findings(sum(findings.tried for findings in report.result), objections, noted))


def ready_words(lesson: Lesson, name: str, tried: int) -> str:
    """For the teacher, once the copy is written."""
    if any(scene.vary for scene in lesson.scene):
        words = _("{name} is ready for your students. Variants tried: {count}. Keep your own lesson to mark with.")
    else:
        words = _(
            "{name} is ready for your students. No number varies, so all get the same tasks. "
            "Keep your own lesson to mark with."
        )
    return words.format(name=name, count=tried)


def _trying_scene(number: int, scene: Scene) -> Work[Findings]:
    offered = numbers_of(scene)
    misquoted = [name for name in dict.fromkeys(quoted_names(scene)) if name not in offered]
    causes = [
        _("@{{{name}}} quotes nothing.").format(name=name) + " " + unknown(name, [*scene.problem.constants, *offered])
        for name in misquoted
    ]
    objections = [_objection(number, scene, {}, cause) for cause in causes]
    variants = _variants(scene) if scene.task or scene.vary else []
    solutions: list[Response] = []
    tried = 0
    for numbers in variants:
        if len(objections) >= _MOST_FAULTS:
            break
        try:
            _try(with_numbers(scene, numbers), solutions)
        except InputError as error:
            objections.append(_objection(number, scene, numbers, str(error)))
        tried += 1
        yield Progress(tried / len(variants))
    yield Progress(1.0, Findings(tried, objections))


def _objection(number: int, scene: Scene, numbers: Numbers, cause: str) -> Objection:
    wording = _("Scene {number}, with {numbers}: {cause}") if numbers else _("Scene {number}: {cause}")
    words = wording.format(number=number, numbers=numbers_text(scene, numbers), cause=cause)
    return Objection(number, numbers, cause, words)


def _variants(scene: Scene) -> list[Numbers]:
    """The spans' ends first. Then all the rest if they are few, or else those of made-up ids."""
    count = _affordable(scene)
    grids = grids_of(scene)
    values = [[grid.value(index) for index in range(len(grid.multiples))] for grid in grids.values()]
    corners = list(islice(product(*((each[0], each[-1]) for each in values)), count // 2))
    others = list(islice(product(*values), count + 1))
    if len(others) > count:
        others = [tuple(student_numbers(scene, str(student)).values()) for student in range(count - len(corners))]
    return [dict(zip(grids, each, strict=True)) for each in dict.fromkeys(corners + others)]


def _affordable(scene: Scene) -> int:
    task = scene.task
    if task is None or task.kind == "choice":
        return _MOST_VARIANTS // 10
    runs = 2 + len(list(nudged(scene)))
    return min(max(int(_BUDGET_S / (runs * run_seconds(scene, task))), _FEWEST_VARIANTS), _MOST_VARIANTS)


def _try(scene: Scene, solutions: list[Response]) -> None:
    """Raises `InputError` with the cause. `solutions` gathers the settings that have reached the scene's goal."""
    task = scene.task
    if task is None or task.kind == "choice":
        return
    right = _earlier_solution(scene, solutions) or _solution(scene)
    if task.kind == "goal":
        solutions[:] = [right, *(solution for solution in solutions if solution != right)]
    if hangs_on_rounding(scene, right):
        raise InputError(_("The answer hangs on rounding: a change in the 13th digit makes it wrong."))


def _solution(scene: Scene) -> Response:
    """A search covers a slider's reach, but a student can type a rate beyond it."""
    try:
        return finish(solving(scene))
    except InputError:
        task = task_of(scene)
        rates = [name for name in task.free if name.endswith((".rate", "rates"))]
        if not rates or check(scene, {"settings": {}}).right:
            raise
        offered = numbers_of(scene)
        for factor in _FURTHER_RATES:
            moved = with_numbers(scene, {name: offered[name].value * factor for name in rates})
            if settings := finish(search_goal(moved, task)):
                return {"settings": settings}
        raise


def _earlier_solution(scene: Scene, solutions: list[Response]) -> Response | None:
    """Much quicker than a search. There is none for a goal that is met already."""
    if not solutions or check(scene, {"settings": {}}).right:
        return None
    return next((solution for solution in solutions if check(scene, solution).right), None)
