"""`gdstudio [LESSON]`: the window."""

import argparse
import gc
import os

from gdstudio.commands.arguments import add_lesson, add_step_and_size, check_range
from gdstudio.i18n import _
from gdstudio.window.system_libraries import prepare_platform, require_display_libraries


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser, optional=True)
    add_step_and_size(parser)
    parser.add_argument("--play", action="store_true", help=_("start playing at once"))
    parser.add_argument("--present", action="store_true", help=_("open as a full-screen presentation"))


def execute(arguments: argparse.Namespace) -> None:
    gc.disable()  # loading makes no garbage, and the window collects on its own terms
    from gdstudio.lesson.file import read_lesson
    from gdstudio.lesson.library import FIRST_LESSON, locate
    from gdstudio.session.document import Document

    path = locate(arguments.lesson or FIRST_LESSON)
    document = Document(read_lesson(path), path)
    document.index = check_range("--scene", arguments.scene, 1, len(document.lesson.scene)) - 1
    if arguments.step is not None:
        check_range("--step", arguments.step, 0, document.scene.steps)
    require_display_libraries()
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    from gdstudio.window.application import Opening, run

    prepare_platform()
    run(document, Opening(arguments.step, arguments.play, arguments.present, arguments.size, arguments.lang))
