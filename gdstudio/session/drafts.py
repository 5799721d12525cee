"""Students' work on one assignment, as this computer keeps it between sittings."""

import difflib
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gdstudio.common.errors import InputError
from gdstudio.common.files import make_folder
from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX, HandIn, read_hand_in, write_hand_in
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.model import Lesson
from gdstudio.lesson.varying import student_key

_HANDED_IN = ".handed"
_LIKENESS = 0.75


def _file_name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


class Drafts:
    """A hand-in in the making for each id, and beside it the last one that the student saved."""

    def __init__(self, folder: Path, copy: Lesson) -> None:
        self._copy = copy
        # Two weeks' assignments may set the same problems in other words, but hardly under one title.
        self._folder = folder / _file_name(repr((copy.assignment, copy.title.versions)))

    def _path(self, student: str, suffix: str = HAND_IN_SUFFIX) -> Path:
        return self._folder / (_file_name(student_key(student)) + suffix)

    def blank(self, student: str) -> HandIn:
        return HandIn.of(student=student, assignment=self._copy.assignment, title=str(self._copy.title)[:MAX_NAME])

    def draft(self, student: str) -> HandIn | None:
        """Raises `InputError` for one that cannot be read."""
        path = self._path(student)
        with suppress(OSError):  # a folder that cannot be looked into holds none
            return read_hand_in(path) if path.exists() else None
        return None

    def set_aside(self, student: str) -> None:
        """A damaged draft is not written over."""
        path = self._path(student)
        with suppress(OSError):
            path.rename(path.with_suffix(f".{os.urandom(3).hex()}.damaged"))

    def handed_in(self, student: str) -> HandIn | None:
        with suppress(InputError):
            return read_hand_in(self._path(student, _HANDED_IN))
        return None

    def keep(self, draft: HandIn) -> None:
        self._write(draft, self._path(draft.student))

    def note_handed_in(self, hand_in: HandIn) -> None:
        with suppress(InputError):  # the student is only asked to save it once more
            self._write(hand_in, self._path(hand_in.student, _HANDED_IN))

    def _write(self, hand_in: HandIn, path: Path) -> None:
        make_folder(self._folder)
        write_hand_in(hand_in, path)

    def similar_ids(self, student: str) -> list[str]:
        """Those with work here, of which this id may be a slip, or the other way round."""
        typed = {student_key(draft.student): draft.student for draft in self._all() if draft.response}
        return [typed[key] for key in difflib.get_close_matches(student_key(student), typed, cutoff=_LIKENESS)]

    def _all(self) -> Iterator[HandIn]:
        for path in self._folder.glob(f"*{HAND_IN_SUFFIX}"):
            with suppress(InputError):
                yield read_hand_in(path)
