"""`gdstudio mark`"""

import argparse
import json
import sys
from pathlib import Path

from gdstudio.analysis.marking.marking import marking
from gdstudio.analysis.marking.marks import Marks
from gdstudio.commands.arguments import add_format
from gdstudio.commands.drawing import start_drawing
from gdstudio.commands.progress import with_progress
from gdstudio.commands.terminal import warn
from gdstudio.common.i18n import _
from gdstudio.common.notation import set_rate_symbol
from gdstudio.export.marks.gradebook import write_marks
from gdstudio.export.marks.words import passed_over_text
from gdstudio.lesson.files.reading import read_lesson
from gdstudio.lesson.library import locate

_WIDEST_ID = 30
_MOST_NAMED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help=_("the teacher's lesson, with its answers"))
    parser.add_argument("hand_ins", metavar="HANDIN", type=Path, nargs="+", help=_("a hand-in, a folder or a zip"))
    add_format(parser)
    parser.add_argument("--feedback", metavar="FOLDER", type=Path, help=_("write a PDF for each student there"))


def execute(arguments: argparse.Namespace) -> None:
    path = locate(arguments.lesson)
    lesson = read_lesson(path)
    set_rate_symbol(lesson.rate_symbol)
    marks = with_progress(marking(lesson, arguments.hand_ins, path))
    if arguments.format == "csv":
        write_marks(sys.stdout, marks)
    elif arguments.format == "json":
        print(json.dumps(marks.table(), ensure_ascii=False))
    else:
        _print_table(marks)
    if marks.passed_over:
        warn(passed_over_text(marks, _MOST_NAMED))
    if arguments.feedback:
        _write_feedback(marks, arguments.feedback)


def _print_table(marks: Marks) -> None:
    table = marks.table()
    lines = [list(table[0]), *([str(cell) for cell in row.values()] for row in table)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for student, *numbers, remarks in lines:
        cells = [student.ljust(min(widths[0], _WIDEST_ID)), *map(str.rjust, numbers, widths[1:]), remarks]
        print("  ".join(cells).rstrip())


def _write_feedback(marks: Marks, folder: Path) -> None:

    start_drawing()
    from gdstudio.export.marks.feedback import writing_feedback

    with_progress(writing_feedback(marks, folder))
