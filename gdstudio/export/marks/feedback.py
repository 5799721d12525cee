"""A PDF for each student: each question, the response, its mark and the answer."""

from functools import partial
from pathlib import Path

from gdstudio.analysis.marking.judging import tried_scene
from gdstudio.analysis.marking.marks import Mark, Marks, Row
from gdstudio.analysis.tasks.checking import task_of
from gdstudio.common.errors import InputError
from gdstudio.common.files import make_folder, replacing
from gdstudio.common.i18n import _
from gdstudio.export.handout.layout import Booklet, write_booklets
from gdstudio.export.handout.lesson import printed_title
from gdstudio.export.handout.pages import Piece
from gdstudio.export.handout.typesetter import Typesetter
from gdstudio.export.headless import ensure_application
from gdstudio.export.marks.file_names import file_stems
from gdstudio.export.marks.words import mark_words, score_text
from gdstudio.figures.task_words import literal, printed_solution, printed_task
from gdstudio.lesson.homework.assignment import scene_variant, task_scenes
from gdstudio.lesson.model import Scene
from gdstudio.work.progress import Progress, Work, stage


def feedback_paths(marks: Marks, folder: Path) -> list[Path]:
    """For each hand-in that was marked."""
    return [folder / f"{stem}.pdf" for stem in file_stems(row.student for row in marks.marked)]


def writing_feedback(marks: Marks, folder: Path) -> Work[Path]:
    """Into the folder, which is made if need be. Each file is written whole or not at all."""
    rows = marks.marked
    if not rows:
        raise InputError(_("No hand-in was marked, so there is no feedback."))
    make_folder(folder)
    ensure_application()
    typesetter = Typesetter()
    title = printed_title(marks.lesson)
    for index, path in enumerate(feedback_paths(marks, folder)):
        booklet = partial(_booklet, typesetter, marks, rows[index])
        with replacing(path) as scratch:
            writing = write_booklets(typesetter, [booklet], title, scratch)
            yield from stage(writing, index / len(rows), (index + 1) / len(rows))
    yield Progress(1.0, folder)


def _booklet(typesetter: Typesetter, marks: Marks, row: Row) -> Booklet:
    title = printed_title(marks.lesson)
    reader = _("Feedback for {student}: {score}").format(student=row.student, score=score_text(row.total, marks.out_of))
    sections = [
        [typesetter.scene_heading(number, scene), *_judgement(typesetter, scene, row.student, row.marks.get(number))]
        for number, scene in task_scenes(marks.lesson).items()
    ]
    return Booklet(f"{row.student} · {title}", typesetter.opening(title, reader), sections)


def _judgement(typesetter: Typesetter, scene: Scene, student: str, mark: Mark | None) -> list[Piece]:
    try:
        own = scene_variant(scene, student)
    except InputError as error:
        return typesetter.prose(literal(str(error)), scene)
    theme = typesetter.theme
    is_right = mark is not None and mark.right
    asked = printed_task(own) if task_of(own).kind in ("choice", "goal") else ""
    judged = mark_words(tried_scene(own, mark), mark)
    return [
        *typesetter.prose(str(own.notes), own),
        Piece(4),
        *typesetter.prose(str(own.question), own, bold=True),
        Piece(4),
        *typesetter.prose(asked, own),
        Piece(6),
        *typesetter.prose(judged, own, bar=theme.accent if is_right else theme.danger),
        *typesetter.prose(f"{printed_solution(own)}\n\n{own.answer}", own, bar=theme.border),
    ]
