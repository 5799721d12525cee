"""`gdstudio print`"""

import argparse
from pathlib import Path

from gdstudio.analysis.marking.marking import check_markable
from gdstudio.api import load
from gdstudio.commands.drawing import start_drawing
from gdstudio.commands.progress import with_progress
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.notation import set_rate_symbol
from gdstudio.export.writing import check_suffix
from gdstudio.lesson.homework.class_list import listed_ids, numbered_ids


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON", help=_("the teacher's lesson, with its answers"))
    parser.add_argument("out", metavar="OUT", type=Path, help=_("the PDF of the variants"))
    parser.add_argument("key", metavar="KEY", type=Path, help=_("the PDF of their answer key"))
    whose = parser.add_mutually_exclusive_group(required=True)
    whose.add_argument("--count", type=int, metavar="N", help=_("print the variants of the ids 1 to N"))
    whose.add_argument("--students", type=Path, metavar="FILE", help=_("a text file with an id on each line"))


def execute(arguments: argparse.Namespace) -> None:
    check_suffix(arguments.out, (".pdf",))
    check_suffix(arguments.key, (".pdf",))
    if arguments.out.resolve() == arguments.key.resolve():
        raise InputError(_("The answer key needs a file of its own."))
    lesson = load(arguments.lesson)
    check_markable(lesson)
    set_rate_symbol(lesson.rate_symbol)
    students = _listed(arguments.students) if arguments.students else numbered_ids(arguments.count)
    start_drawing()
    from gdstudio.export.marks.variants import writing_key, writing_variants

    with_progress(writing_variants(lesson, students, arguments.out))
    with_progress(writing_key(lesson, students, arguments.key))


def _listed(path: Path) -> list[str]:
    try:
        return listed_ids(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        cause = _("The file cannot be read: {cause}").format(cause=error.strerror)
    except UnicodeDecodeError:
        cause = _("Save the list as UTF-8 text.")
    except InputError as error:
        cause = str(error)
    raise InputError(f"{path.name}: {cause}")
