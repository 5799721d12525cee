"""A handout: each scene's notes, statement, picture and question, and its answer or lines to write on."""

from functools import partial
from pathlib import Path

from gdstudio.common.i18n import _
from gdstudio.export.handout.layout import Booklet, write_booklets
from gdstudio.export.handout.pages import Piece
from gdstudio.export.handout.statement import statement
from gdstudio.export.handout.typesetter import Typesetter
from gdstudio.export.request import Handout, Shot
from gdstudio.figures.catalogue import presented_panes
from gdstudio.figures.task_words import printed_solution, printed_task
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.quoting import quoted
from gdstudio.lesson.slide import Slide
from gdstudio.lesson.values import one_line
from gdstudio.work.progress import Work

_ALL_ANSWER = ("map", "scores")  # panes that are empty before the reveal


def printed_title(lesson: Lesson) -> str:
    return one_line(str(lesson.title)) or _("Lesson")


def write_handout(handout: Handout, path: Path) -> Work[None]:
    typesetter = Typesetter(handout.theme)
    booklet = partial(lesson_booklet, typesetter, handout)
    return write_booklets(typesetter, [booklet], printed_title(handout.lesson), path)


def lesson_booklet(typesetter: Typesetter, handout: Handout) -> Booklet:
    title = printed_title(handout.lesson)
    variant = _("Variant: {student}").format(student=handout.student) if handout.student else ""
    scenes = enumerate(handout.lesson.scene, 1)
    sections = [_section(typesetter, handout, number, quoted(scene)) for number, scene in scenes]
    opening = typesetter.opening(title, variant, asks_name=True)
    return Booklet(f"{variant} · {title}" if variant else title, opening, sections)


def _section(typesetter: Typesetter, handout: Handout, number: int, scene: Scene) -> list[Piece]:
    answers = handout.answers and not handout.lesson.assignment
    hidden = scene.asks and not answers
    explanation = f"{printed_solution(scene)}\n\n{scene.answer}" if answers else ""
    theme = typesetter.theme
    return [
        typesetter.scene_heading(number, scene),
        *typesetter.prose(str(scene.notes), scene),
        Piece(6),
        *_shown(typesetter, handout, scene, hidden=hidden),
        Piece(6),
        *typesetter.prose(str(scene.question), scene, bar=theme.accent, bold=True),
        *typesetter.prose(printed_task(scene), scene, bar=theme.accent),
        *typesetter.prose(explanation, scene, bar=theme.border),
        *([typesetter.ruling()] if hidden else []),
    ]


def _shown(typesetter: Typesetter, handout: Handout, scene: Scene, *, hidden: bool) -> list[Piece]:
    """A race's statement and panes, or a slide's picture."""
    theme = handout.theme
    if isinstance(scene, Slide):
        return [typesetter.figure(Shot(scene.but(title="", notes=""), theme=theme))] if scene.picture else []
    panes = tuple(name for name in presented_panes(scene) if not (hidden and name in _ALL_ANSWER))
    step = 0 if hidden else None
    concealed = hidden or bool(handout.lesson.assignment)
    shot = Shot(scene, panes or ("contour",), step, theme=theme, concealed=concealed, presenting=True)
    stated = [piece for paragraph in statement(scene) for piece in typesetter.small_print(paragraph, scene)]
    return [*stated, Piece(6), typesetter.figure(shot)]
