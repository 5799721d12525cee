"""Arguments that several commands share."""

import argparse
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from gdstudio.commands.terminal import warn
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.notation import set_rate_symbol
from gdstudio.lesson.limits import SIDES

if TYPE_CHECKING:
    from gdstudio.lesson.model import Lesson, Scene

T = TypeVar("T")


def add_lesson(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    meaning = _("a lesson file, or the name of a built-in lesson")
    parser.add_argument("lesson", metavar="LESSON", nargs="?" if optional else None, help=meaning)
    parser.add_argument("--scene", type=int, default=1, metavar="N", help=_("the scene, counted from 1"))


def add_student(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--student", metavar="ID", help=_("use that student's variant"))


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["table", "csv", "json"], default="table")


def add_step_and_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--step", type=int, metavar="N", help=_("the step to show"))
    parser.add_argument("--size", type=_size, metavar="WxH", help=_("width and height in pixels"))


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})[xX×х](\d{1,9})", text)
    if not match or not all(SIDES[0] <= int(side) <= SIDES[1] for side in match.groups()):
        message = _("write it like 1024x768, with each side from {low} to {high}")
        raise argparse.ArgumentTypeError(message.format(low=SIDES[0], high=SIDES[1]))
    return int(match[1]), int(match[2])


def check_range(flag: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        message = _("{flag} must be from {low} to {high} here, not {value}.")
        raise InputError(message.format(flag=flag, low=low, high=high, value=value))
    return value


def numbered(items: Sequence[T], number: int, flag: str) -> T:
    return items[check_range(flag, number, 1, len(items)) - 1]


def chosen_scene(
    arguments: argparse.Namespace, *, any_kind: bool = False, in_homework: bool = False
) -> tuple["Lesson", "Scene"]:
    """Without `any_kind`, a slide is refused, and without `in_homework`, a students' copy."""
    from gdstudio.api import load, variant

    lesson = load(arguments.lesson)
    set_rate_symbol(lesson.rate_symbol)
    if lesson.assignment and not in_homework:
        raise InputError(_("This is off in homework, as it would give an answer away."))
    if (student := getattr(arguments, "student", None)) is not None:
        lesson = variant(lesson, student)
    scene = numbered(lesson.scene, arguments.scene, "--scene")
    if scene.is_slide and not any_kind:
        raise InputError(_slide_refusal(lesson, arguments.scene))
    if scene.problem.notice:
        warn(scene.problem.notice)
    return lesson, scene


def _slide_refusal(lesson: "Lesson", number: int) -> str:
    text = _("Scene {number} is a slide, so it has nothing to run.").format(number=number)
    races = [each for each, scene in enumerate(lesson.scene, 1) if not scene.is_slide]
    if not races:
        return text
    following = next((each for each in races if each > number), races[0])
    return text + " " + _("Try --scene {number}.").format(number=following)
