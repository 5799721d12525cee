"""Reading and writing lesson files."""

from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import rtoml

from gdstudio import tables
from gdstudio.apart import apart
from gdstudio.errors import InputError
from gdstudio.files import replacing
from gdstudio.i18n import _
from gdstudio.lesson.faults import KeyFault, unknown
from gdstudio.lesson.limits import MAX_FILE_BYTES, MAX_NAME, MAX_SCENES
from gdstudio.lesson.model import FORMAT, Lesson
from gdstudio.lesson.settings import check_setting_names
from gdstudio.lesson.syntax import parse_toml
from gdstudio.paths import RESOURCES
from gdstudio.progress import Progress, Work, at_once, stage

SUFFIX = ".gdlesson"
PROBLEMS = RESOURCES / "problems"

# The TOML library holds the interpreter's lock. Past these sizes that is longer than a frame, so it works apart.
_LARGE_BYTES, _LARGE_ROWS = 600_000, 30_000


def read_lesson(path: Path) -> Lesson:
    try:
        return parse_lesson(_read_text(path), path.parent)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def reading(path: Path) -> Work[Lesson]:
    with suppress(OSError, ValueError):  # reading names the cause
        if path.stat().st_size > _LARGE_BYTES:
            return apart(at_once, read_lesson, path)
    return at_once(read_lesson, path)


def writing(lesson: Lesson, path: Path, heading: str = "") -> Work[Path]:
    """Closing it early leaves `path` as it was."""
    with replacing(path) as scratch:
        call = _write, lesson, scratch, heading
        yield from stage(apart(at_once, *call) if lesson.rows > _LARGE_ROWS else at_once(*call), 0, 0.9)
    yield Progress(1.0, path)


def _write(lesson: Lesson, path: Path, heading: str) -> None:
    path.write_text(lesson_text(lesson, heading), encoding="utf-8", newline="\n")


def lesson_text(lesson: Lesson, heading: str = "") -> str:
    """Data and presets are written out in full, so the text needs no other file and holds no path."""
    pieces = [heading + rtoml.dumps({"format": FORMAT} | lesson.model_dump(exclude_defaults=True, exclude={"scene"}))]
    size = len(pieces[0].encode())
    # Each scene repeats its data, so a small lesson can grow into a file that could not be opened again.
    for scene in lesson.scene:
        pieces.append("\n" + rtoml.dumps({"scene": [scene.model_dump(exclude_defaults=True)]}))
        size += len(pieces[-1].encode())
        _check_size(size)
    return "".join(pieces)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(_("A lesson file can have at most {limit} MB.").format(limit=MAX_FILE_BYTES >> 20))


def parse_lesson(text: str, folder: Path = Path()) -> Lesson:
    """`folder` is where the lesson's data files are looked for."""
    table = parse_toml(text)
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        message = _("This lesson has format {found}, but this program knows only up to {known}. Please update it.")
        raise InputError(message.format(found=table["format"], known=FORMAT))
    scenes = table.get("scene")
    index, tables_read = 0, dict[object, tables.Points]()
    try:
        for index, scene in enumerate(scenes[:MAX_SCENES] if isinstance(scenes, list) else ()):  # noqa: B007
            if isinstance(scene, dict) and isinstance(scene.get("problem"), dict):
                _expand_data(scene["problem"], folder, tables_read)
                _expand_preset(scene)
    except KeyFault as fault:
        raise KeyFault(("scene", index, "problem", *fault.place), fault.cause, table) from None
    lesson = Lesson.from_table(table)
    for index, checked in enumerate(lesson.scene):
        try:
            check_setting_names(checked)
        except KeyFault as fault:
            raise KeyFault(("scene", index, *fault.place), fault.cause, table) from None
    return lesson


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


def preset_names() -> list[str]:
    return sorted(path.stem for path in PROBLEMS.glob(f"*{SUFFIX}"))


def _expand_preset(scene: dict[str, Any]) -> None:
    given = scene["problem"]
    if (name := given.pop("preset", None)) is None:
        return
    if name not in preset_names():
        raise KeyFault(("preset",), unknown(name, preset_names()))
    stored = parse_toml(_read_text(PROBLEMS / f"{name}{SUFFIX}"))["scene"][0]
    scene["problem"] = {"title": stored["title"]} | stored["problem"] | given
    if isinstance(given.get("constants"), dict):
        scene["problem"]["constants"] = stored["problem"].get("constants", {}) | given["constants"]
    if isinstance(scene.setdefault("view", {}), dict):
        scene["view"] = stored.get("view", {}) | scene["view"]
    scene.setdefault("start", stored["start"])


def _expand_data(problem: dict[str, Any], folder: Path, read: dict[object, tables.Points]) -> None:
    if (name := problem.pop("data", None)) is None:
        return
    if not isinstance(name, str) or "\0" in name:
        raise KeyFault(("data",), _("It must be text in quotes."))
    # Windows' rules cover both kinds of slash, drives and network shares.
    if PureWindowsPath(name).anchor or "://" in name:
        raise KeyFault(("data",), _("The path must be relative to the lesson, not absolute or on a network."))
    if "x" in problem or "y" in problem:
        raise KeyFault(("data",), _("Give either “data” or “x” and “y”."))
    columns = problem.get("columns")
    if columns is not None and not (isinstance(columns, list) and [type(c) for c in columns] == [str, str]):
        raise KeyFault(("columns",), _("It must be a list of two column names."))
    key = (name, columns and tuple(columns))
    try:
        if key not in read:
            read[key] = tables.read_table(folder.joinpath(*PureWindowsPath(name).parts)).points(columns)
    except InputError as error:
        raise KeyFault(("data",), str(error)) from None
    problem |= data_keys(read[key])


def data_keys(points: tables.Points) -> dict[str, Any]:
    """The keys of a problem that hold a table's two columns."""
    return {"x": points.x, "y": points.y, "columns": [n[:MAX_NAME] for n in points.names], "left_out": points.notice}
