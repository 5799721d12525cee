"""`gdstudio export`"""

import argparse
from pathlib import Path
from typing import get_args

from gdstudio.commands.arguments import add_lesson, add_step_and_size, add_student, check_range, chosen_scene
from gdstudio.commands.drawing import start_drawing
from gdstudio.commands.progress import with_progress
from gdstudio.common.i18n import _
from gdstudio.export.request import TEXTS, Handout, ScriptLibrary, Shot
from gdstudio.export.writing import check_suffix, exporting
from gdstudio.lesson.view import PaneName


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser)
    parser.add_argument("out", metavar="OUT", type=Path, help=_("the file to write; its extension picks the format"))
    add_step_and_size(parser)
    add_student(parser)
    parser.add_argument("--pane", choices=get_args(PaneName), help=_("draw this pane alone"))
    parser.add_argument("--theme", choices=["light", "dark", "contrast"], default="light", help=_("the colours"))
    parser.add_argument(
        "--library",
        choices=get_args(ScriptLibrary),
        default="numpy",
        help=_("what a script or a notebook is written in"),
    )
    parser.add_argument("--handout", action="store_true", help=_("write the whole lesson as a PDF"))
    parser.add_argument("--no-answers", action="store_true", help=_("write the handout without its answers"))


def execute(arguments: argparse.Namespace) -> None:
    handout = arguments.handout or arguments.no_answers
    suffix = check_suffix(arguments.out, (".pdf",)) if handout else check_suffix(arguments.out)
    needs_race = not handout and (suffix in TEXTS or bool(arguments.pane))
    lesson, scene = chosen_scene(arguments, any_kind=not needs_race)
    if arguments.step is not None:
        check_range("--step", arguments.step, 0, scene.steps)
    if suffix not in TEXTS:
        start_drawing()
    panes = (arguments.pane,) if arguments.pane else ()
    shot = Shot(scene, panes, arguments.step, arguments.size, arguments.theme, library=arguments.library)
    student = (arguments.student or "").strip()
    request = Handout(lesson, not arguments.no_answers, arguments.theme, student) if handout else shot
    with_progress(exporting(request, arguments.out))
