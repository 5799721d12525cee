"""`gdstudio assign`"""

import argparse
from pathlib import Path

from gdstudio.analysis.tasks.variant_trials import ready_words, trying_variants
from gdstudio.api import load
from gdstudio.commands.progress import with_progress
from gdstudio.commands.terminal import printable, warn
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.homework.copy_file import check_copy_path, writing_copy
from gdstudio.lesson.homework.students_copy import check_assignable
from gdstudio.lesson.library import assignment_names


def configure(parser: argparse.ArgumentParser) -> None:
    meaning = _("the teacher's lesson, or a ready assignment: {names}").format(names=", ".join(assignment_names()))
    parser.add_argument("lesson", metavar="LESSON", help=meaning)
    parser.add_argument("out", metavar="OUT", type=Path, help=_("the students' copy to write"))
    parser.add_argument("--anyway", action="store_true", help=_("write it even if some variants are faulty"))


def execute(arguments: argparse.Namespace) -> None:
    lesson = load(arguments.lesson)
    check_assignable(lesson)
    check_copy_path(arguments.out)
    findings = with_progress(trying_variants(lesson))
    for objection in (*findings.objections, *findings.cautions):
        warn(objection.words)
    if findings.objections and not arguments.anyway:
        raise InputError(_("Nothing was written. Mend the lesson, or add --anyway."))
    with_progress(writing_copy(lesson, arguments.out))
    print(printable(ready_words(lesson, arguments.out.name, findings.tried)))
