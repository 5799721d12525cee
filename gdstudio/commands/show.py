"""`gdstudio [LESSON]`: the window."""

import argparse
import builtins
import gc
import importlib
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gdstudio.commands.arguments import add_lesson, add_step_and_size, add_student, check_range
from gdstudio.common.i18n import _
from gdstudio.common.wine import prepare_platform
from gdstudio.ui.window.system_libraries import require_display_libraries
from gdstudio.work.progress import CANCELLATION
from gdstudio.work.turns import take_short_turns

if TYPE_CHECKING:
    from gdstudio.session.document import Document

_PATIENCE_S = 1.0  # for the lesson, before anything is on screen


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser, optional=True)
    add_step_and_size(parser)
    add_student(parser)
    parser.add_argument("--play", action="store_true", help=_("start playing at once"))
    parser.add_argument("--present", action="store_true", help=_("open as a full-screen presentation"))


def _document(path: Path, scene: int, arguments: argparse.Namespace) -> "Document":
    from gdstudio.lesson.files.reading import read_lesson
    from gdstudio.session.document import Document

    document = Document(read_lesson(path), path)
    if arguments.student is not None:
        from gdstudio.lesson.assignment import variant

        own = variant(document.lesson, arguments.student)
        if not own.assignment:  # a students' copy is signed in to
            document = Document(own)  # without a path, so that saving cannot replace the teacher's file
    document.index = check_range("--scene", scene, 1, len(document.lesson.scene)) - 1
    if arguments.step is not None:
        check_range("--step", arguments.step, 0, document.scene.steps)
    return document


@contextmanager
def _reading(path: Path, scene: int, arguments: argparse.Namespace) -> Iterator["Future[Document]"]:
    """The lesson is read on a thread, which leaving the block cancels."""
    take_short_turns()  # or a slow lesson would hold up the loading of Qt at every file
    cancellation = threading.Event()
    with ThreadPoolExecutor(1, initializer=CANCELLATION.set, initargs=(cancellation,)) as reader:
        try:
            yield reader.submit(_document, path, scene, arguments)
        finally:
            cancellation.set()


def _load_qt() -> None:
    """PySide makes every later import read the module's source, for a `__feature__` that we do not use."""
    require_display_libraries()
    plain_import = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


def _resumed() -> tuple[Path, int]:
    """The lesson where the student was, and its scene, counted from 1."""
    _load_qt()  # Qt knows where the progress is kept
    from gdstudio.lesson.library import FIRST_LESSON, built_in_path
    from gdstudio.ui.window.preferences import state_folder
    from gdstudio.ui.window.progress import ProgressFile

    name, index = ProgressFile(state_folder()).current.place or (FIRST_LESSON, 0)
    return built_in_path(name), index + 1


def execute(arguments: argparse.Namespace) -> None:
    gc.disable()  # loading makes no garbage, and the window collects on its own terms
    from gdstudio.lesson.library import FIRST_LESSON, locate

    names_a_place = arguments.lesson or arguments.scene != 1 or arguments.step is not None
    resumes = not (names_a_place or arguments.present)
    path, scene = _resumed() if resumes else (locate(arguments.lesson or FIRST_LESSON), arguments.scene)
    with _reading(path, scene, arguments) as reading:
        if wait([reading], _PATIENCE_S).done:
            reading.result()  # a bad lesson is refused without a display
        _load_qt()
        os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
        from gdstudio.ui.window.application import Opening, run

        prepare_platform()
        study = True if resumes else None
        opening = Opening(
            arguments.step, arguments.play, arguments.present, arguments.size, arguments.lang, study, arguments.student
        )
        run(reading, path.name, opening)
