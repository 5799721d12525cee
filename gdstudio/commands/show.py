"""`gdstudio [LESSON]`: the window."""

import argparse
import builtins
import gc
import importlib
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from gdstudio.commands.arguments import add_lesson, add_step_and_size, add_student, check_range
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.wine import prepare_platform
from gdstudio.ui.window.system_libraries import require_display_libraries
from gdstudio.work.progress import CANCELLATION
from gdstudio.work.turns import take_short_turns

if TYPE_CHECKING:
    from gdstudio.session.document import Document

# A lesson, and its scene, counted from 1.
_Place: TypeAlias = tuple[Path, int]

_PATIENCE_S = 1.0  # for the lesson, before anything is on screen


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser, optional=True)
    parser.set_defaults(scene=None)  # so that `--scene 1` differs from resuming
    add_step_and_size(parser)
    add_student(parser)
    parser.add_argument("--play", action="store_true", help=_("start playing at once"))
    parser.add_argument("--present", action="store_true", help=_("open as a full-screen presentation"))


def _document(path: Path, scene: int, arguments: argparse.Namespace) -> "Document":
    from gdstudio.lesson.files.reading import read_lesson
    from gdstudio.session.document import Document

    document = Document(read_lesson(path), path)
    if arguments.student is not None:
        from gdstudio.lesson.homework.assignment import variant

        own = variant(document.lesson, arguments.student)
        if not own.assignment:  # a students' copy is signed in to
            document = Document(own)  # without a path, so that saving cannot replace the teacher's file
    document.index = check_range("--scene", scene, 1, len(document.lesson.scene)) - 1
    if arguments.step is not None:
        check_range("--step", arguments.step, 0, document.scene.steps)
    return document


def _first_readable(places: list[_Place], arguments: argparse.Namespace) -> "Document":
    for path, scene in places[:-1]:
        with suppress(InputError):
            return _document(path, scene, arguments)
    return _document(*places[-1], arguments)


@contextmanager
def _reading(places: list[_Place], arguments: argparse.Namespace) -> Iterator["Future[Document]"]:
    """The lesson is read on a thread, which leaving the block cancels."""
    take_short_turns()  # or a slow lesson would hold up the loading of Qt at every file
    cancellation = threading.Event()
    with ThreadPoolExecutor(1, initializer=CANCELLATION.set, initargs=(cancellation,)) as reader:
        try:
            yield reader.submit(_first_readable, places, arguments)
        finally:
            cancellation.set()


def _load_qt() -> None:
    """PySide makes every later import read the module's source, for a `__feature__` that we do not use."""
    require_display_libraries()
    plain_import = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


def _resumed() -> list[_Place]:
    """Where the student was. A teacher's file may be gone or damaged by now, so the course comes after it."""
    _load_qt()  # Qt knows where the progress is kept
    from gdstudio.lesson.library import FIRST_LESSON, built_in_path
    from gdstudio.ui.window.preferences import state_folder
    from gdstudio.ui.window.study.progress import ProgressFile

    progress = ProgressFile(state_folder()).current
    name, index = progress.place or (FIRST_LESSON, 0)
    in_course = built_in_path(name), index + 1
    return [(Path(progress.file), 1), in_course] if progress.file else [in_course]


def execute(arguments: argparse.Namespace) -> None:
    gc.disable()  # loading makes no garbage, and the window collects on its own terms
    from gdstudio.lesson.library import FIRST_LESSON, locate

    any_scene = arguments.scene is None and arguments.step is None and not arguments.present
    resumes = any_scene and not arguments.lesson
    scene = 1 if arguments.scene is None else arguments.scene
    places = _resumed() if resumes else [(locate(arguments.lesson or FIRST_LESSON), scene)]
    with _reading(places, arguments) as reading:
        if wait([reading], _PATIENCE_S).done:
            reading.result()  # a bad lesson is refused without a display
        _load_qt()
        os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
        from gdstudio.ui.window.application import Opening, run

        prepare_platform()
        study = True if resumes else None
        opening = Opening(
            arguments.step,
            arguments.play,
            arguments.present,
            arguments.size,
            arguments.lang,
            study,
            arguments.student,
            resume=any_scene,
        )
        run(reading, places[0][0].name, opening)
