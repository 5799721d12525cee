"""Reading and writing lesson files."""

import re
from contextlib import suppress
from itertools import chain
from pathlib import Path

from gdstudio import tables
from gdstudio.common.errors import InputError
from gdstudio.common.files import replacing
from gdstudio.common.i18n import _
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.files.data_files import with_data
from gdstudio.lesson.files.layout import layout_of
from gdstudio.lesson.files.migration import migrated
from gdstudio.lesson.files.named_lists import checked_lists, with_lists
from gdstudio.lesson.files.presets import with_preset
from gdstudio.lesson.files.saving import lesson_pieces, remember_typing
from gdstudio.lesson.files.spelling import Table
from gdstudio.lesson.files.syntax import parse_abridged
from gdstudio.lesson.limits import MAX_FILE_BYTES, MAX_SCENES
from gdstudio.lesson.model import FORMAT, Lesson
from gdstudio.lesson.settings import check_setting_names
from gdstudio.lesson.slide import slide_or_table
from gdstudio.lesson.task_checks import check_task
from gdstudio.lesson.varying import check_vary
from gdstudio.work.progress import Progress, Work, at_once, stage
from gdstudio.work.second_process import in_second_process

SUFFIX = ".gdlesson"
# The first line of a recovery copy, which is no part of the lesson.
_RECOVERY_HEADING = re.compile(r'\A# \{"path": .*\}\r?\n')

# The TOML library holds the interpreter's lock. Past these sizes that is longer than a frame, so it works apart.
_LARGE_BYTES = 600_000
_LARGE_ROWS = 30_000


def read_lesson(path: Path) -> Lesson:
    try:
        return parse_lesson(_read_text(path), path.parent)
    except InputError as error:
        cause = str(error)
        if _is_named_as_table(path):
            cause = _("This is a table, not a lesson. To fit it, drop it on the studio's window.")
        raise InputError(f"{path.name}: {cause}") from None


def _is_named_as_table(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in tables.SUFFIXES or suffix == ".txt":  # which Notepad adds to a lesson's name
        return False
    with suppress(OSError):  # reading has named the cause
        return path.is_file()
    return False


def reading(path: Path) -> Work[Lesson]:
    with suppress(OSError, ValueError):  # reading names the cause
        if path.stat().st_size > _LARGE_BYTES:
            return in_second_process(at_once, read_lesson, path)
    return at_once(read_lesson, path)


def writing(lesson: Lesson, path: Path, heading: str = "") -> Work[Path]:
    """Closing it early leaves `path` as it was."""
    with replacing(path) as scratch:
        call = _write, lesson, scratch, heading
        yield from stage(in_second_process(at_once, *call) if lesson.rows > _LARGE_ROWS else at_once(*call), 0, 0.9)
    yield Progress(1.0, path)


def _write(lesson: Lesson, path: Path, heading: str) -> None:
    _check_scenes(lesson)  # or it could not be opened again
    with path.open("wb") as file:
        for piece in chain([heading], lesson_pieces(lesson)):
            file.write(piece.encode())
            _check_size(file.tell())  # or it could not be opened again


def lesson_text(lesson: Lesson) -> str:
    """What saving writes. It holds the data, so it needs no other file."""
    _check_scenes(lesson)
    return "".join(lesson_pieces(lesson))


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(_("A lesson file can have at most {limit} MB.").format(limit=MAX_FILE_BYTES >> 20))


def parse_lesson(text: str, folder: Path = Path()) -> Lesson:
    """`folder` is where the lesson's data files are looked for."""
    if not text or text.isspace():
        raise InputError(_("The file is empty."))
    typed, abridged = parse_abridged(text)
    if isinstance(typed.get("format"), int) and typed["format"] > FORMAT:
        message = _("This lesson has format {found}, but this program knows only up to {known}. Please update it.")
        raise InputError(message.format(found=typed["format"], known=FORMAT))
    if "student" in typed and "scene" not in typed:  # as after a double-click on one
        message = _("This is a hand-in. To mark it or to continue from it, open its lesson and drop this file there.")
        raise InputError(message)
    table = _expanded(migrated(typed), folder)
    lesson = Lesson.from_table(table)
    _check_scenes(lesson, table)
    remember_typing(lesson, typed, layout_of(_RECOVERY_HEADING.sub("", abridged)))
    return lesson


def _check_scenes(lesson: Lesson, table: Table | None = None) -> None:
    """Whether each scene's sliders, task and `vary` fit the rest of it."""
    for index, scene in enumerate(lesson.scene):
        try:
            check_setting_names(scene)
            check_task(scene)
            check_vary(scene)
        except KeyFault as fault:
            raise KeyFault(("scene", index, *fault.place), fault.cause, table) from None


def _expanded(typed: Table, folder: Path) -> Table:
    """A copy with the slides, named lists, data files and presets in their places."""
    table = dict(typed)
    lists = checked_lists(table.pop("lists", {}))
    if not isinstance(table.get("scene"), list):
        return table
    scenes = table["scene"] = list(table["scene"])
    if len(scenes) > MAX_SCENES:
        raise KeyFault(("scene",), _("It can have at most {limit} entries.").format(limit=MAX_SCENES))
    tables_read: dict[object, Table] = {}
    for index, scene in enumerate(scenes):
        if not isinstance(scene, dict):
            continue
        try:
            scenes[index] = slide_or_table(scene)
        except KeyFault as fault:
            raise KeyFault(("scene", index, *fault.place), fault.cause, table) from None
        if isinstance(scene.get("problem"), dict):
            try:
                problem = with_data(with_lists(scene["problem"], lists), folder, tables_read)
                scenes[index] = with_preset(scene | {"problem": problem})
            except KeyFault as fault:
                raise KeyFault(("scene", index, "problem", *fault.place), fault.cause, table) from None
    return table


def _read_text(path: Path) -> str:
    try:
        _check_size(path.stat().st_size)
        if not path.is_file():
            raise InputError(_("This is not a file."))
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(_("The file cannot be read: {cause}").format(cause=error.strerror)) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(_("Line {line} is not UTF-8 text. Save the file as UTF-8.").format(line=line)) from None
    except ValueError as error:  # ours, or a name that no file can have
        raise error if isinstance(error, InputError) else InputError(_("This is not a file.")) from None
