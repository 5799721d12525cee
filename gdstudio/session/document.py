"""The open lesson, with its undo history."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.lesson.library import is_built_in
from gdstudio.lesson.model import Lesson, Scene


@dataclass(frozen=True)
class _State:
    lesson: Lesson
    # The scene whose edit led here.
    index: int
    # Shared by states that differ only in how they are looked at.
    content: object


def _stamp(path: Path | None) -> tuple[int, ...] | None:
    if path is None or not path.is_file():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


class Document:
    def __init__(self, lesson: Lesson, path: Path | None = None, *, saved: bool = True) -> None:
        # A built-in lesson has no path, so that saving asks for one.
        self.path = None if path is None or is_built_in(path) else path.absolute()
        self.index = 0
        self._states = [_State(lesson, 0, object())]
        self._at = 0
        self._saved = self._states[0].content if saved else None
        self.stamp = _stamp(self.path) if saved else None
        self._gesture: Hashable = None

    @property
    def lesson(self) -> Lesson:
        return self._states[self._at].lesson

    @property
    def scene(self) -> Scene:
        return self.lesson.scene[self.index]

    @property
    def modified(self) -> bool:
        """Zooming, or choosing a tab or a run, is saved and can be undone, but is not work to ask about."""
        return self._states[self._at].content is not self._saved

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._states) - 1

    def earlier_scenes(self) -> Iterator[Scene]:
        """The scenes that undoing would show, latest first."""
        return (state.lesson.scene[state.index] for state in reversed(self._states[: self._at]))

    def change(self, lesson: Lesson, index: int, gesture: Hashable = None, *, looking: bool = False) -> None:
        """Changes that share a `gesture`, until `end_gesture`, are undone as one."""
        current = self._states[self._at]
        state = replace(current, lesson=lesson, index=index) if looking else _State(lesson, index, object())
        if gesture is None or gesture != self._gesture:
            self._at += 1
        self._states[self._at :] = [state]
        self.index, self._gesture = index, gesture

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        if self.can_undo:
            self._go(self._at - 1, self._states[self._at].index)

    def redo(self) -> None:
        if self.can_redo:
            self._go(self._at + 1, self._states[self._at + 1].index)

    def _go(self, at: int, index: int) -> None:
        self._at, self._gesture = at, None
        self.index = min(index, len(self.lesson.scene) - 1)

    def changed_on_disk(self) -> bool:
        """Whether saving would overwrite something that this document has not seen."""
        return _stamp(self.path) not in (None, self.stamp)

    def save(self, path: Path, write: Callable[[Lesson], object]) -> bool:
        """`write` tells whether it wrote the file. Edits that arrive meanwhile stay unsaved."""
        if is_built_in(path):
            raise InputError(_("A built-in lesson is never overwritten. Save it in another folder."))
        state = self._states[self._at]
        if not write(state.lesson):
            return False
        self.path, self.stamp = path.absolute(), _stamp(path)
        self._saved, self._gesture = state.content, None
        return True
