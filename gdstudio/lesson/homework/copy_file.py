"""Writing a students' copy, never in the place of anything else."""

from contextlib import suppress
from pathlib import Path

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.files.reading import SUFFIX, read_lesson, writing
from gdstudio.lesson.homework.students_copy import students_copy
from gdstudio.lesson.library import is_built_in
from gdstudio.lesson.model import Lesson
from gdstudio.work.progress import Work


def check_copy_path(path: Path) -> None:
    """Only an earlier copy may be replaced: a teacher's lesson is the one file with the answers."""
    if path.suffix.lower() != SUFFIX:
        raise InputError(_("End the name with {suffix}, so that a double click opens it.").format(suffix=SUFFIX))
    if is_built_in(path):
        raise InputError(_("A built-in lesson is never overwritten. Save it in another folder."))
    if _holds_something(path) and not _is_students_copy(path):
        cause = _("{name} is not a students' copy, so it is not replaced. Choose another name.")
        raise InputError(cause.format(name=path.name))


def _holds_something(path: Path) -> bool:
    with suppress(OSError):  # writing names the cause
        return path.is_file() and path.stat().st_size > 0
    return False


def _is_students_copy(path: Path) -> bool:
    with suppress(InputError):
        return bool(read_lesson(path).assignment)
    return False


def writing_copy(lesson: Lesson, path: Path) -> Work[Path]:
    check_copy_path(path)
    yield from writing(students_copy(lesson), path)
