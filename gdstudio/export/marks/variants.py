"""Students' variants on paper, and their answer key, which is a file of its own."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from gdstudio.analysis.marking.marking import check_markable
from gdstudio.analysis.tasks.checking import check, task_of
from gdstudio.analysis.tasks.expected import expected_number, expected_point
from gdstudio.analysis.tasks.goal_search import search_goal
from gdstudio.common.errors import InputError
from gdstudio.common.files import replacing
from gdstudio.common.i18n import _
from gdstudio.export.handout.layout import Booklet, write_booklets
from gdstudio.export.handout.lesson import lesson_booklet, printed_title
from gdstudio.export.handout.pages import Piece
from gdstudio.export.handout.typesetter import Typesetter
from gdstudio.export.headless import ensure_application
from gdstudio.export.marks.words import response_words, settings_text
from gdstudio.export.request import Handout
from gdstudio.figures.task_words import expected_words, literal
from gdstudio.lesson.free_settings import with_settings
from gdstudio.lesson.homework.assignment import scene_variant, task_scenes, variant
from gdstudio.lesson.homework.students_copy import students_copy
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.quoting import numbers_text
from gdstudio.lesson.varying import numbers_of
from gdstudio.work.progress import Progress, Work, finish, stage

_EARLIER_SOLUTIONS = 4


def writing_variants(lesson: Lesson, students: Sequence[str], path: Path) -> Work[Path]:
    """For each id in turn, a handout of the students' copy."""
    sealed = students_copy(lesson)
    ensure_application()
    typesetter = Typesetter()

    def booklet(student: str) -> Booklet:
        return lesson_booklet(typesetter, Handout(variant(sealed, student), answers=False, student=student))

    booklets = [partial(booklet, student) for student in students]
    with replacing(path) as scratch:
        yield from stage(write_booklets(typesetter, booklets, printed_title(lesson), scratch), 0, 1)
    yield Progress(1.0, path)


def writing_key(lesson: Lesson, students: Sequence[str], path: Path) -> Work[Path]:
    check_markable(lesson)
    ensure_application()
    typesetter = Typesetter()
    solvers = {number: _Solver(scene) for number, scene in task_scenes(lesson).items()}
    sections: list[list[Piece]] = []
    for student in students:
        section = [typesetter.subheading(_("Variant: {student}").format(student=student))]
        said = ""
        for number, solver in solvers.items():
            own = scene_variant(solver.scene, student)
            # Scenes often share their numbers, which are then given once.
            numbers = _own_numbers(own, solver.scene.vary)
            remark = f"({numbers})" if numbers and numbers != said else ""
            said = numbers
            line = _("Scene {number}: {reason}").format(number=number, reason=f"{solver.entry(own)} {remark}")
            section += typesetter.small_print(line, own)
        sections.append(section)
        yield Progress(0.9 * len(sections) / len(students))
    title = _("Answer key: {title}").format(title=printed_title(lesson))
    booklet = Booklet(title, typesetter.opening(title), sections)
    with replacing(path) as scratch:
        yield from stage(write_booklets(typesetter, [lambda: booklet], title, scratch), 0.9, 1)
    yield Progress(1.0, path)


def _own_numbers(own: Scene, names: Iterable[str]) -> str:
    numbers = numbers_of(own)
    return literal(numbers_text(own, {name: numbers[name].value for name in names}))


class _Solver:
    """Answers one task for variant after variant."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        # Settings that met the goal in other variants, which spare most searches.
        self._solutions: list[dict[str, object]] = []

    def entry(self, own: Scene) -> str:
        """Markdown: a variant's answer, or why it has none."""
        try:
            return self._answer(own)
        except InputError as error:
            return literal(str(error))

    def _answer(self, own: Scene) -> str:
        task = task_of(own)
        match task.kind:
            case "choice":
                return response_words(own, {"choice": task.correct})
            case "number":
                return expected_words(own, expected_number(own, task))
            case "point":
                return expected_words(own, expected_point(own, task))
            case "goal":
                solved = with_settings(own, self._solution(own))
                return _("One way to reach the goal: {settings}.").format(settings=literal(settings_text(solved)))

    def _solution(self, own: Scene) -> dict[str, object]:
        for settings in self._solutions[-_EARLIER_SOLUTIONS:]:
            if check(own, {"settings": settings}).right:
                return settings
        found = finish(search_goal(own, task_of(own)))
        if found is None:
            raise InputError(_("No values of the free settings were found that reach the goal."))
        self._solutions.append(found)
        return found
