"""The way in: a request and a path become a file, whole or not at all. Only a drawing loads Qt."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gdstudio.common.errors import InputError
from gdstudio.common.files import replacing
from gdstudio.common.i18n import _
from gdstudio.export.request import ANIMATIONS, LARGEST_FRAME, PICTURES, TEXTS, Handout, Shot, default_size
from gdstudio.work.progress import Progress, Work, stage
from gdstudio.work.second_process import in_second_process


def check_suffix(path: Path, allowed: tuple[str, ...] = PICTURES + ANIMATIONS + TEXTS) -> str:
    if path.suffix.lower() not in allowed:
        raise InputError(_("The file's name must end in one of: {extensions}.").format(extensions=", ".join(allowed)))
    return path.suffix.lower()


def exporting(request: Shot | Handout, path: Path) -> Work[Path]:
    """It makes its own race. Closing it early leaves `path` as it was."""
    write = _writer(request, path)
    with replacing(path) as scratch:
        yield from stage(write(scratch), 0, 1)
    yield Progress(1.0, path)


def exporting_in_second_process(request: Shot | Handout, path: Path) -> Work[Path]:
    """For the window, which Qt's PDF writer and long texts would stall for up to a second."""
    return in_second_process(_exporting_alone, request, path)


def _exporting_alone(request: Shot | Handout, path: Path) -> Work[Path]:
    if path.suffix.lower() not in TEXTS:
        from gdstudio.export.headless import ensure_application

        ensure_application()
    return exporting(request, path)


def _writer(request: Shot | Handout, path: Path) -> Callable[[Path], Work[None]]:
    if isinstance(request, Handout):
        from gdstudio.export.handout.lesson import write_handout

        check_suffix(path, (".pdf",))
        return partial(write_handout, request)
    suffix = check_suffix(path)
    if suffix in TEXTS:
        return partial(_write_text, request)
    size = request.size or default_size(suffix)
    if suffix in PICTURES:
        from gdstudio.export.pictures.formats import write_picture

        return partial(write_picture, request, size)
    if max(size) > LARGEST_FRAME:
        raise InputError(_("An animation can have at most {limit} pixels on a side.").format(limit=LARGEST_FRAME))
    from gdstudio.export.film.gif import write_gif
    from gdstudio.export.film.video import write_video

    return partial(write_gif if suffix == ".gif" else write_video, request, size)


def _write_text(shot: Shot, path: Path) -> Work[None]:
    from gdstudio.export.history import write_csv_file
    from gdstudio.export.script.notebook import notebook_text
    from gdstudio.export.script.program import script_text

    if (suffix := path.suffix.lower()) == ".csv":
        yield from write_csv_file(shot.scene, path)
    else:
        text_of = script_text if suffix == ".py" else notebook_text
        path.write_text(text_of(shot.scene, shot.library), encoding="utf-8", newline="\n")
