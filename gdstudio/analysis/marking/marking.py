"""From files to marks. Every mark is computed afresh with the teacher's lesson."""

import os
import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gdstudio.analysis.marking.gathering import Found, gather
from gdstudio.analysis.marking.judging import judge, printable
from gdstudio.analysis.marking.marks import Mark, Marks, Row
from gdstudio.analysis.tasks.checking import Response
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.files.reading import SUFFIX
from gdstudio.lesson.homework.assignment import identity, task_scenes
from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX, MAX_HAND_IN_BYTES, HandIn, lesson_instead, parse_hand_in
from gdstudio.lesson.model import Lesson
from gdstudio.lesson.varying import MAX_ID, student_key
from gdstudio.work.progress import Progress, Work, stage

_LONGEST_NAME = 160
_LONGEST_FAULT = 300
_READING_SHARE = 0.05
# Of the processor, for all the hand-ins in one student's zip.
_BUNDLE_S = 20
_SIGN_OF_A_HAND_IN = re.compile(rb"^[ \t]*\[\[response\]\]", re.MULTILINE)


class _Read(NamedTuple):
    """A hand-in for this assignment, and where it came from."""

    hand_in: HandIn
    file: str
    bundle: str


def check_markable(lesson: Lesson) -> None:
    if lesson.assignment:
        raise InputError(_("This is the students' copy, which has no answers. Mark with your own lesson."))
    if not task_scenes(lesson):
        raise InputError(_("This lesson has no tasks. Open the lesson that the homework was assigned from."))


def marking(lesson: Lesson, paths: Sequence[Path], own_file: Path | None = None) -> Work[Marks]:
    """Each path is a hand-in, a folder or a zip. The lesson's `own_file` may lie among them."""
    check_markable(lesson)
    known_as = identity(lesson)
    readable: list[_Read] = []
    rows: list[Row] = []
    passed_over: list[str] = []
    for found in gather(paths, MAX_HAND_IN_BYTES, own_file):
        match _read(found, known_as):
            case _Read() as read:
                readable.append(read)
            case Row() as row:
                rows.append(row)
            case None:
                passed_over.append(printable(found.name, _LONGEST_NAME))
        yield Progress(0.0)
    if not (readable or rows):
        raise InputError(_("No hand-ins were found. Their names end in {suffix}.").format(suffix=HAND_IN_SUFFIX))
    if not any(map(os.path.lexists, paths)):
        raise InputError(rows[0].all_remarks)
    rows += yield from stage(_Marker(lesson).marking(readable), _READING_SHARE, 1)
    yield Progress(1.0, Marks(lesson, tuple(sorted(_with_repeats_remarked(rows), key=_place)), tuple(passed_over)))


def _read(found: Found, known_as: str) -> _Read | Row | None:
    """A row for a file that cannot be marked, and None for one that was never meant to be."""
    file = printable(found.name, _LONGEST_NAME)
    last_name = found.name.rpartition("/")[2].lower()
    fault = found.fault
    if not fault:
        try:
            hand_in = parse_hand_in(found.data)
        except InputError as error:
            fault = str(error)
        else:
            if hand_in.assignment in ("", known_as):
                return _Read(hand_in, file, found.bundle)
            return Row(_shown_id(hand_in), file, refusal=_another_assignment(hand_in))
    if last_name.endswith(SUFFIX):
        return Row("", file, refusal=str(lesson_instead()))
    if found.is_wanted or HAND_IN_SUFFIX in last_name or _SIGN_OF_A_HAND_IN.search(found.data):
        return Row("", file, refusal=printable(fault, _LONGEST_FAULT))
    return None


def _shown_id(hand_in: HandIn) -> str:
    return printable(hand_in.student, 2 * MAX_ID)


def _another_assignment(hand_in: HandIn) -> str:
    words = _("It is for another assignment, or for this one before its problems or runs were changed.")
    return f"{words} ({printable(hand_in.title, _LONGEST_NAME)})" if hand_in.title else words


class _Marker:
    """Marks hand-ins one by one. A response that comes again is not judged again."""

    def __init__(self, lesson: Lesson) -> None:
        self._scenes = task_scenes(lesson)
        self._known: dict[tuple[int, str, str], Mark] = {}

    def marking(self, readable: Sequence[_Read]) -> Work[list[Row]]:
        rows = []
        spent: dict[str, float] = defaultdict(float)
        # A zip that holds all the hand-ins is the class's.
        is_one_bundle = len({read.bundle for read in readable}) == 1
        for read in readable:
            if read.bundle and not is_one_bundle and spent[read.bundle] > _BUNDLE_S:
                refusal = _("Its zip takes too long among the other hand-ins. Mark that zip by itself.")
                rows.append(Row(_shown_id(read.hand_in), read.file, refusal=refusal))
                continue
            began = time.thread_time()
            rows.append(self._row(read))
            spent[read.bundle] += time.thread_time() - began
            yield Progress(len(rows) / len(readable))
        yield Progress(1.0, rows)

    def _row(self, read: _Read) -> Row:
        student = read.hand_in.student
        responses = {scene: response for scene, response in read.hand_in.responses.items() if response}
        asked = sorted(responses.keys() & self._scenes.keys())
        marks = {scene: self._mark(scene, student, responses[scene]) for scene in asked}
        remarks = [
            _("Scene {number}: {reason}").format(number=scene, reason=mark.reason)
            for scene, mark in marks.items()
            if not mark.sound
        ]
        if unasked := sorted(responses.keys() - self._scenes.keys()):
            scenes = printable(", ".join(map(str, unasked)), _LONGEST_NAME)
            remarks.append(_("It answers scenes that have no task: {scenes}.").format(scenes=scenes))
        if not responses:
            remarks.append(_("It holds no responses."))
        return Row(_shown_id(read.hand_in), read.file, marks, tuple(remarks))

    def _mark(self, scene: int, student: str, response: Response) -> Mark:
        variant = student_key(student) if self._scenes[scene].vary else ""
        key = scene, variant, repr(response)
        if key not in self._known:
            self._known[key] = judge(self._scenes[scene], student, response)
        return self._known[key]


def _key(row: Row) -> str:
    with suppress(InputError):
        return student_key(row.student)
    return ""


def _with_repeats_remarked(rows: Sequence[Row]) -> list[Row]:
    counts = Counter(map(_key, rows))
    words = _("This id is on {count} hand-ins. This one is {file}.")

    def remarked(row: Row) -> Row:
        count = counts[_key(row)]
        if count == 1 or not row.student:
            return row
        return replace(row, remarks=(words.format(count=count, file=row.file), *row.remarks))

    return list(map(remarked, rows))


def _place(row: Row) -> tuple[bool, str, bool, str]:
    """A gradebook keeps the last row of an id, which must not be one that was refused."""
    return not row.student, _key(row), not row.refusal, row.file
