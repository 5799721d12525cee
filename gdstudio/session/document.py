"""The open lesson, with its undo history, and the experiment that is being made on it."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.edits import spliced
from gdstudio.lesson.library import LESSONS, is_built_in
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.view import View

# The oldest edits are forgotten past either of these.
MAX_UNDO_STEPS = 10_000
MAX_UNDO_BYTES = 128 * 2**20
# A smaller table is not worth the work of shrinking.
_LARGE_ROWS = 1000


@dataclass(frozen=True)
class _State:
    lesson: Lesson
    # The scene whose edit led here.
    index: int
    # Shared by states that differ only in how they are looked at.
    content: object
    # Each scene's view before anyone turned its camera or moved its map.
    homes: tuple[View, ...]


@dataclass(frozen=True)
class _SetAside:
    """The lesson's own history, while an experiment has one of its own."""

    states: list[_State]
    at: int
    index: int


def _homes(before: _State, lesson: Lesson, *, looking: bool) -> tuple[View, ...]:
    """A scene keeps its home when it moves, or when an edit leaves its camera and its map alone."""
    old = before.lesson.scene
    homes = {id(scene): home for scene, home in zip(old, before.homes, strict=True)}
    if len(old) == len(lesson.scene):
        for was, now, home in zip(old, lesson.scene, before.homes, strict=True):
            unmoved = was.view.orbit == now.view.orbit and was.view.map == now.view.map
            if looking or unmoved:
                homes.setdefault(id(now), home)
    return tuple(homes.get(id(scene), scene.view) for scene in lesson.scene)


def _keeping_comments(before: Lesson, lesson: Lesson, index: int) -> Lesson:
    """A scene that takes another's place, as when a problem is picked, is saved among that one's comments."""
    if len(lesson.scene) != len(before.scene):
        return lesson
    scene = lesson.scene[index]
    source = before.scene[index].source
    if scene.source is source or any(scene is old for old in before.scene):
        return lesson
    heir = scene.but()
    heir.take_source(source)
    return lesson.but(scene=spliced(lesson.scene, index, index + 1, heir))


def _place_before(state: _State, earlier: Lesson) -> int:
    """Where the scene that led to a state was before: elsewhere only if it was moved."""
    scene = state.lesson.scene[state.index]
    if len(earlier.scene) != len(state.lesson.scene) or earlier.scene[state.index] is scene:
        return state.index
    return next((place for place, each in enumerate(earlier.scene) if each is scene), state.index)


def _put_away(left: Lesson, shown: Lesson) -> None:
    """Shrink the large tables that only the history now holds, to their differences from those that are shown."""
    problems = {id(scene.problem) for scene in shown.scene}
    for scene in left.scene:
        if scene.problem.rows > _LARGE_ROWS and id(scene.problem) not in problems:
            scene.problem.release()
    columns = shown.columns
    for old, new in zip(left.scene, shown.scene, strict=False):
        for column, successor in zip(old.problem.data.values(), new.problem.data.values(), strict=False):
            if len(column) > _LARGE_ROWS and column not in columns:
                column.shelve(successor)


def _stamp(path: Path | None) -> tuple[int, ...] | None:
    if path is None or not path.is_file():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


class Document:
    """A lesson's states, the scene that is open, and the file that it is saved in."""

    def __init__(self, lesson: Lesson, path: Path | None = None, *, saved: bool = True) -> None:
        # A built-in lesson has no path, so that saving asks for one.
        self.path = None if path is None or is_built_in(path) else path.absolute()
        self.built_in_name = path.stem if path and path.resolve().parent == LESSONS.resolve() else None
        self.index = 0
        self._states = [_State(lesson, 0, object(), tuple(scene.view for scene in lesson.scene))]
        self._at = 0
        self._saved = self._states[0].content if saved else None
        self.stamp = _stamp(self.path) if saved else None
        self._gesture: Hashable = None
        self._aside: _SetAside | None = None

    @property
    def lesson(self) -> Lesson:
        return self._states[self._at].lesson

    @property
    def scene(self) -> Scene:
        return self.lesson.scene[self.index]

    @property
    def _kept(self) -> _State:
        return self._aside.states[self._aside.at] if self._aside else self._states[self._at]

    @property
    def kept_lesson(self) -> Lesson:
        """Without the experiment: what saving writes."""
        return self._kept.lesson

    @property
    def kept_scene(self) -> Scene:
        """The open scene as its author left it."""
        return self.kept_lesson.scene[self._aside.index if self._aside else self.index]

    @property
    def experimenting(self) -> bool:
        """Whether an experiment has changed more than how the scene is looked at."""
        return self._states[self._at].content is not self._kept.content and self.lesson != self.kept_lesson

    @property
    def home(self) -> View:
        return self._states[self._at].homes[self.index]

    @property
    def modified(self) -> bool:
        """Zooming, or choosing a tab or a run, is saved and can be undone, but is not work to ask about."""
        return self._kept.content is not self._saved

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
        lesson = _keeping_comments(current.lesson, lesson, index)
        state = _State(
            lesson, index, current.content if looking else object(), _homes(current, lesson, looking=looking)
        )
        if gesture is None or gesture != self._gesture:
            self._at += 1
        self._states[self._at :] = [state]
        self.index = index
        self._gesture = gesture
        _put_away(current.lesson, lesson)
        if len(self._states) > MAX_UNDO_STEPS + 1:
            self._forget_before(1)
        if lesson.columns != current.lesson.columns:
            self._forget_before(self._oldest_affordable())

    def _oldest_affordable(self) -> int:
        """The last edit can always be undone, whatever it takes."""
        counted = set(self.lesson.columns)
        size = 0
        for at in reversed(range(self._at)):
            columns = self._states[at].lesson.columns - counted
            counted |= columns
            size += sum(column.bytes_held for column in columns)
            if size > MAX_UNDO_BYTES:
                return min(at + 1, self._at - 1)
        return 0

    def _forget_before(self, at: int) -> None:
        del self._states[:at]
        self._at -= at

    def begin_experiment(self) -> None:
        """Drop any earlier one. From now on, changes and their undoing leave the lesson itself alone."""
        self.end_experiment()
        self._aside = _SetAside(self._states, self._at, self.index)
        self._states = [replace(self._states[self._at], index=self.index)]
        self._at = 0

    def end_experiment(self) -> None:
        """Back to the lesson as it was, at the scene where the experiment began."""
        if aside := self._aside:
            _put_away(self.lesson, self.kept_lesson)
            self._states = aside.states
            self._at = aside.at
            self.index = aside.index
            self._aside = None
        self._gesture = None

    def keep_experiment(self) -> None:
        """It becomes one edit of the lesson, and the next experiment starts from there."""
        if self.experimenting:
            lesson = self.lesson
            index = self.index
            self.end_experiment()
            self.change(lesson, index)
            self.begin_experiment()

    def turn_to(self, index: int) -> None:
        """Leaving a scene ends its experiment, which may have added scenes of its own."""
        wanted = self.lesson.scene[index]
        count = len(self.lesson.scene)
        self.end_experiment()
        scenes = self.lesson.scene
        if len(scenes) == count:
            self.index = index
        else:
            self.index = next((place for place, scene in enumerate(scenes) if scene is wanted), self.index)

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        if self.can_undo:
            undone = self._states[self._at]
            self._go(self._at - 1, _place_before(undone, self._states[self._at - 1].lesson))

    def redo(self) -> None:
        if self.can_redo:
            self._go(self._at + 1, self._states[self._at + 1].index)

    def _go(self, at: int, index: int) -> None:
        _put_away(self.lesson, self._states[at].lesson)
        self._at = at
        self._gesture = None
        self.index = min(index, len(self.lesson.scene) - 1)

    def changed_on_disk(self) -> bool:
        """Whether saving would overwrite something that this document has not seen."""
        return _stamp(self.path) not in (None, self.stamp)

    def save(self, path: Path, write: Callable[[Lesson], object]) -> bool:
        """`write` tells whether it wrote the file. Edits that arrive meanwhile stay unsaved."""
        if is_built_in(path):
            raise InputError(_("A built-in lesson is never overwritten. Save it in another folder."))
        state = self._kept
        if not write(state.lesson):
            return False
        self.path = path.absolute()
        self.stamp = _stamp(path)
        self._saved = state.content
        self._gesture = None
        return True
