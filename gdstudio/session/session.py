"""One open lesson in use. An edit enters here, and leaves as a new snapshot."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QObject, Signal

from gdstudio.engine.race import Race
from gdstudio.errors import InputError
from gdstudio.lesson.edits import spliced, with_view
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.settings import without_lost_settings
from gdstudio.session.document import Document
from gdstudio.session.jobs import Jobs
from gdstudio.session.playback import Playback
from gdstudio.session.snapshot import Hover, Snapshot

# What is not computed by then goes on in slices between frames.
_AT_ONCE_S = 0.01
# A race that is this far by then gets as long again, which spares the user a picture that is nearly whole.
_WORTH_FINISHING = 0.45


class Session(QObject):
    # There is a new snapshot, or the document was saved.
    changed = Signal()
    hovered = Signal()
    # Something that the user should be told, as plain text.
    notified = Signal(str)
    # The same, with something to be done about it: a button's title and its action.
    offered = Signal(str, str, object)

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.jobs = Jobs(self)
        self.hover: Hover | None = None
        self.presenting = False
        self.revealed = False
        self._dragging = False
        # The scene as it was when it was opened, or last given words.
        self.described = self.scene
        self.snapshot = Snapshot(self.scene, self.scene.race(), 0)
        self.playback = Playback(self.snapshot.race, self)
        self.playback.computed.connect(self._publish)
        self.playback.moved.connect(self._follow_position)
        self.go_to(document.index)

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def position(self) -> float:
        """Where the panes are: the playback's position, unless the race has not got there yet."""
        return min(self.playback.position, self.snapshot.reached)

    def open(self, document: Document) -> None:
        self.document = document
        self.go_to(document.index)

    def go_to(self, index: int) -> None:
        """A scene opens drawn, unless that would answer its question or pre-empt a presentation."""
        if 0 <= index < len(self.document.lesson.scene):
            self.document.index, self.revealed = index, False
            self.described = self.scene
            self.document.end_gesture()
            self._recompute(0 if self.scene.question or self.presenting else self.scene.steps)
            self.playback.pause()  # last, as those who hear of it read both the document and the snapshot

    def edit(self, scene: Scene, gesture: Hashable = None, *, looking: bool = False) -> None:
        """Replace the current scene."""
        scene, lesson, index = without_lost_settings(scene), self.document.lesson, self.document.index
        if scene != self.scene:
            if scene.words != self.scene.words:
                self.described = scene
            lesson = lesson.but(scene=spliced(lesson.scene, index, index + 1, scene))
            self.document.change(lesson, index, gesture, looking=looking)
            self._recompute()

    def look(self, **view_changes: Any) -> None:
        """Change only how the scene is looked at."""
        self.edit(with_view(self.scene, **view_changes), ("look", *view_changes), looking=True)

    def edit_lesson(self, lesson: Lesson, index: int, gesture: Hashable = None) -> None:
        self._travel(lambda: self.document.change(lesson, index, gesture))

    def undo(self) -> None:
        self._travel(self.document.undo)

    def redo(self) -> None:
        self._travel(self.document.redo)

    def _travel(self, move: Callable[[], None]) -> None:
        before = self.document.index, len(self.document.lesson.scene)
        move()
        if before == (self.document.index, len(self.document.lesson.scene)):
            self._recompute()
        else:
            self.go_to(self.document.index)

    def begin_drag(self) -> None:
        self.document.end_gesture()
        self._dragging = True

    def end_drag(self) -> None:
        self.document.end_gesture()
        self._dragging = False
        if self.snapshot.previewing:
            self._publish()

    def reveal(self, revealed: bool = True) -> None:
        self.revealed = revealed
        self._publish()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.go_to(self.document.index) if presenting else self._publish()

    def set_hover(self, hover: Hover | None) -> None:
        if hover != self.hover:
            self.hover = hover
            self.hovered.emit()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input inside the block becomes a message in the window."""
        try:
            yield
        except InputError as error:
            self.notified.emit(str(error))

    def close(self) -> None:
        self.playback.stop()
        self.jobs.stop()

    def _recompute(self, position: float | None = None) -> None:
        if position is None and self.playback.finished and not self.playback.playing:
            position = self.scene.steps
        race, old = self.snapshot.race, self.snapshot.scene
        if self.scene.problem is not old.problem or (self.scene.plans, self.scene.steps) != (old.plans, old.steps):
            race = self.scene.race(race)
        race.advance(_AT_ONCE_S)
        if race.reached >= _WORTH_FINISHING * race.steps:
            race.advance(_AT_ONCE_S / _WORTH_FINISHING - _AT_ONCE_S)
        self.hover = None
        self._publish(position, race)

    def _follow_position(self) -> None:
        if self.snapshot.concealed and self.snapshot.predicting != (not self.playback.position):
            self._publish()

    def _publish(self, position: float | None = None, race: Race | None = None) -> None:
        scene, race = self.scene, race or self.snapshot.race
        concealed = bool(scene.question) and not self.revealed
        self.playback.follow(race, scene.steps_per_second, self.playback.position if position is None else position)
        previewing = self._dragging and not concealed and not self.playback.finished
        predicting = concealed and not self.playback.position
        self.snapshot = Snapshot(scene, race, race.reached, concealed, self.presenting, previewing, predicting)
        self.changed.emit()
