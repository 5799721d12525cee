"""One open lesson in use. An edit enters here, and leaves as a new snapshot."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer, Signal

from gdstudio.analysis.landscape.section import Section
from gdstudio.analysis.landscape.survey import Minimum
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.notation import rate_symbol, set_rate_symbol
from gdstudio.engine.run.cost import is_costly
from gdstudio.engine.run.race import Race, Unstarted
from gdstudio.lesson.editing.budget import with_whole_schedules
from gdstudio.lesson.edits import spliced, with_view
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.settings import without_lost_settings
from gdstudio.lesson.task_checks import with_fitting_task
from gdstudio.lesson.varying import with_fitting_vary
from gdstudio.session.background_race import BackgroundRace, Unprepared
from gdstudio.session.document import Document
from gdstudio.session.held_plane import HeldPlane
from gdstudio.session.jobs import Jobs
from gdstudio.session.playback import Playback
from gdstudio.session.snapshot import Hover, Snapshot
from gdstudio.work.right_of_way import DRAWING

# What is not computed by then goes on in slices between frames.
_AT_ONCE_S = 0.01
# A race that is this far by then gets as long again, which spares the user a picture that is nearly whole.
_WORTH_FINISHING = 0.45
# How long the window waits for a costly race's first result, if it has no picture to keep meanwhile.
_PATIENCE_S = 0.035
# How long the last picture is kept, before the panes make way for the race's progress.
_KEPT_MS = 500
# While it plays, the panes are not drawn anew for more of a race until they have less than this left.
_RESERVE_S = 1.0


def _is_displaced(before: Sequence[Scene], after: Sequence[Scene], index: int) -> bool:
    """Whether the scenes were put in another order, which brought another one to that place."""
    return before[index] is not after[index] and sorted(map(id, before)) == sorted(map(id, after))


class Session(QObject):
    """Joins the document, its race and the playback, for every widget to follow."""

    # There is a new snapshot, or the document was saved.
    changed = Signal()
    # The race has been computed further, though the snapshot may have stayed.
    progressed = Signal()
    hovered = Signal()
    # Another lesson has been opened.
    opened = Signal()
    # Another scene is about to be opened.
    leaving = Signal()
    # A scene has been opened, or reset.
    entered = Signal()
    # The open scene was edited, or an edit was undone or redone.
    edited = Signal()
    # The lesson's symbol for the rate has changed, and with it words all over the window.
    renotated = Signal()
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
        # The study view is shown, or waits behind the presentation.
        self.studying = False
        self.revealed = False
        self.dragging = False
        # The scene as it was when it was opened, or last given words.
        self.described = self.scene
        # The user stopped the computing. Playing, or an edit of the race, starts it again.
        self.race_cancelled = False
        self._race: Race = Unstarted(self.scene.problem.objective, self.scene.steps)
        self._raced: object = None
        self._plane = HeldPlane()
        self._keeping = QTimer(self, singleShot=True, interval=_KEPT_MS)
        self._keeping.timeout.connect(self._publish)
        self._turn_end = QTimer(self, singleShot=True, interval=1)
        self._turn_end.timeout.connect(DRAWING.release)
        self.snapshot: Snapshot = Unprepared(self.scene, self._race, 0)
        self._background = BackgroundRace(self.jobs, self)
        self._background.advanced.connect(self._take_over)
        self._background.failed.connect(self._give_up)
        self.playback = Playback(self._race, self)
        self.playback.toggled.connect(self._resume_if_playing)
        self.playback.toggled.connect(self._catch_up)
        self.playback.computed.connect(self._publish)
        self.playback.moved.connect(self._follow_position)
        self._enter(document.index)

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def place(self) -> tuple[Document, int]:
        """It changes when another scene or lesson is opened, and never with an edit."""
        return self.document, self.document.index

    @property
    def race(self) -> Race:
        """As far as it is computed. Figures get it only through the snapshot, which hides what a question asks."""
        return self._race

    @property
    def authored(self) -> Scene:
        """The scene as it is written, without the experiment."""
        return self.document.kept_scene

    @property
    def sealed(self) -> bool:
        """Whether the lesson is a students' copy, in which nothing is revealed and only free settings change."""
        return bool(self.document.lesson.assignment)

    @property
    def exploring(self) -> bool:
        """Whether a change is an experiment, and not an edit."""
        return self.studying or self.presenting or self.sealed

    @property
    def experimenting(self) -> bool:
        return self.document.experimenting

    @property
    def words_outdated(self) -> bool:
        """Whether the scene's words describe something other than what is shown. Those of a goal invite its changes."""
        if not self.experimenting:
            return False
        from gdstudio.analysis.tasks.checking import only_free_changed

        return not only_free_changed(self.authored, self.scene)

    @property
    def concealed(self) -> bool:
        return self.sealed or (self.scene.asks and not self.revealed)

    @property
    def position(self) -> float:
        """Where the panes are: the playback's position, unless the race has not got there yet."""
        return min(self.playback.position, self.snapshot.reached)

    @property
    def ready(self) -> bool:
        """Whether the snapshot can be drawn. A costly scene cannot at first: it has no runs and no landscape yet."""
        return not isinstance(self.snapshot, Unprepared)

    def open(self, document: Document) -> None:
        self.leaving.emit()
        self.document = document
        self._enter(document.index)
        self.opened.emit()

    def go_to(self, index: int) -> None:
        if 0 <= index < len(self.document.lesson.scene):
            self.leaving.emit()
            self._enter(index)

    def _enter(self, index: int) -> None:
        self.document.turn_to(index)
        self._renew_experiment()
        with self._following_symbol():
            self._open_scene()

    @contextmanager
    def _following_symbol(self) -> Iterator[None]:
        earlier = rate_symbol()
        set_rate_symbol(self.document.lesson.rate_symbol)
        yield
        if rate_symbol() != earlier:
            self.renotated.emit()

    def _open_scene(self) -> None:
        """A scene opens drawn, unless that would answer its question or pre-empt a presentation."""
        self.revealed = False
        self.described = self.scene
        self.document.end_gesture()
        self.dragging = False
        self._plane = HeldPlane()
        self._keeping.stop()
        self.playback.held = bool(self.scene.task and self.scene.task.holds_the_race)
        self._recompute(0 if self.concealed or self.presenting else self.scene.steps)
        self.playback.pause()  # last, as those who hear of it read both the document and the snapshot
        self.entered.emit()

    def edit(self, scene: Scene, gesture: Hashable = None, *, looking: bool = False) -> None:
        """Replace the current scene."""
        if not scene.is_slide:
            self.scene.require_race()
        if not self.sealed:
            scene = with_whole_schedules(self.scene, without_lost_settings(scene))
            scene = self._with_fitting_vary(self._with_fitting_task(scene))
        elif not self._may_become(scene):
            return
        lesson = self.document.lesson
        index = self.document.index
        if scene != self.scene:
            if scene.words != self.scene.words:
                self.described = scene
            lesson = lesson.but(scene=spliced(lesson.scene, index, index + 1, scene))
            self.document.change(lesson, index, gesture, looking=looking)
            self._recompute_edited()
            self.edited.emit()

    def _may_become(self, scene: Scene) -> bool:
        from gdstudio.session.sealing import refusal

        if cause := refusal(self.authored, scene):
            self.notified.emit(cause)
        return not cause

    def _with_fitting_vary(self, scene: Scene) -> Scene:
        fitted = with_fitting_vary(scene)
        if fitted is not scene and not self.exploring:
            self.notified.emit(_("A varied setting no longer fits, so it is the same for all. Undo brings it back."))
        return fitted

    def _with_fitting_task(self, scene: Scene) -> Scene:
        fitted = with_fitting_task(scene)
        went_with_its_run = self.scene.task and len(scene.run) < len(self.scene.run)
        if (scene.task or went_with_its_run) and not fitted.task:
            self.notified.emit(_("The task no longer fits this scene, so it was removed. Undo brings it back."))
        return fitted

    def look(self, **view_changes: object) -> None:
        """Change only how the scene is looked at."""
        if not self.scene.is_slide:
            self.edit(with_view(self.scene, **view_changes), ("look", *view_changes), looking=True)

    def edit_lesson(self, lesson: Lesson, index: int, gesture: Hashable = None) -> None:
        """The scene at `index` may be new. Like any edited one, it lets go of what would keep it from being saved."""
        scene = lesson.scene[index]
        if not any(scene is known for known in self.document.lesson.scene):
            fitted = self._with_fitting_vary(with_fitting_task(without_lost_settings(scene)))
            lesson = lesson.but(scene=spliced(lesson.scene, index, index + 1, fitted))
        self._change_lesson(lambda: self.document.change(lesson, index, gesture))

    def undo(self) -> None:
        self._change_lesson(self.document.undo)
        self.edited.emit()

    def redo(self) -> None:
        self._change_lesson(self.document.redo)
        self.edited.emit()

    def _change_lesson(self, change: Callable[[], None]) -> None:
        """A change that lands on another scene opens it afresh."""
        index = self.document.index
        before = self.document.lesson.scene
        change()
        after = self.document.lesson.scene
        same_place = self.document.index == index and len(after) == len(before)
        with self._following_symbol():
            if same_place and not _is_displaced(before, after, index):
                self._recompute_edited()
            else:
                self._open_scene()

    def reset(self) -> None:
        """Drop the experiment."""
        self._change_lesson(self._renew_experiment)
        self.entered.emit()

    def keep_experiment(self) -> None:
        self._change_lesson(self.document.keep_experiment)

    def _renew_experiment(self) -> None:
        self.document.end_experiment()
        if self.exploring:
            self.document.begin_experiment()

    def begin_drag(self) -> None:
        self.document.end_gesture()
        self.dragging = True

    def end_drag(self) -> None:
        self.document.end_gesture()
        self.dragging = False
        if self.snapshot.previewing or isinstance(self._race, Unstarted):
            self._publish()
        else:
            self._catch_up()

    def reveal(self, revealed: bool = True) -> None:
        self.revealed = revealed and not self.sealed
        self._publish()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.reset()
        if presenting:
            self._open_scene()

    def set_studying(self, studying: bool) -> None:
        self.studying = studying
        self.reset()

    def set_hover(self, hover: Hover | None) -> None:
        if hover != self.hover and not self.snapshot.withholds_readings:
            self.hover = hover
            self.hovered.emit()

    def cancel_race(self) -> None:
        """Stop computing. What is known stays on screen."""
        self.race_cancelled = True
        self._keeping.stop()
        self._background.cancel()
        self.playback.computes = False
        self.playback.pause()
        self._publish()

    def resume_race(self) -> None:
        self._start_race(same=True)
        self._publish()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input inside the block becomes a message in the window."""
        try:
            yield
        except InputError as error:
            self.notified.emit(str(error))

    def report(self, error: Exception | None) -> None:
        """Likewise for the error that ended a job, if one did."""
        if error:
            with self.reporting():
                raise error

    def take_right_of_way(self) -> None:
        """Background work stands still for the rest of this turn of the event loop, in which panes are drawn anew."""
        DRAWING.take()
        self._turn_end.start()

    def close(self) -> None:
        self._keeping.stop()
        self.playback.stop()
        self.jobs.stop()

    @property
    def _picture_may_stand_in(self) -> bool:
        """The last picture can, for a moment, if it has the same runs and parameters."""
        shown = self.snapshot.scene
        same_parameters = shown.problem.objective.parameters == self.scene.problem.objective.parameters
        same_kind = len(shown.run) == len(self.scene.run) and bool(shown.problem.rows) == bool(self.scene.problem.rows)
        same_secrets = shown.question == self.scene.question
        return self.ready and same_parameters and same_kind and same_secrets

    def _recompute_edited(self) -> None:
        if not self._picture_may_stand_in:
            self._keeping.stop()
        elif not self._keeping.isActive():
            self._keeping.start()
        self._recompute()

    def _recompute(self, position: float | None = None) -> None:
        if position is None and self.playback.finished and not self.playback.playing:
            position = self.scene.steps
        scene = self.scene
        raced: tuple[object, ...] = scene.problem.objective, scene.plans, scene.timeline
        if is_costly(scene.problem.objective) and scene.problem.has_surface:
            raced += (scene.start, scene.view.range)  # the landscape, too, is worked out in the background
        if raced != self._raced:
            self._raced = raced
            self._start_race(same=False)
        self.hover = None
        self._publish(position)

    def _start_race(self, *, same: bool) -> None:
        """With `same`, the race on screen is the scene's, and goes on."""
        scene = self.scene
        objective = scene.problem.objective
        self.race_cancelled = False
        self.playback.computes = not is_costly(objective)
        DRAWING.release()  # the window may be about to wait for the race
        if self.playback.computes:
            self._background.cancel()
            self._race = scene.shown_race(self._race)
            self._race.advance(_AT_ONCE_S)
            if self._race.done >= _WORTH_FINISHING:
                self._race.advance(_AT_ONCE_S / _WORTH_FINISHING - _AT_ONCE_S)
        elif race := self._background.start(scene, 0 if self._keeps_picture else _PATIENCE_S):
            self._race = race
        elif not same:
            self._race = Unstarted(objective, scene.steps)

    @property
    def _keeps_picture(self) -> bool:
        """Until an edit's first result. In a drag, the pane under the pointer must stay however long that takes."""
        return self._keeping.isActive() or (self.dragging and self._picture_may_stand_in)

    def _take_over(self, race: Race) -> None:
        is_first = isinstance(self._race, Unstarted)
        self._race = race
        reserve = (self.snapshot.reached - self.playback.position) / self.scene.steps_per_second
        if is_first or race.complete or not self.playback.playing or reserve < _RESERVE_S:
            self._publish()
        self.progressed.emit()

    def _give_up(self, error: Exception) -> None:
        self.cancel_race()
        self.report(error)

    def _resume_if_playing(self) -> None:
        if self.race_cancelled and self.playback.playing:
            self.resume_race()

    def _follow_position(self) -> None:
        if not self.snapshot.serves(self.playback.position):
            self._publish()

    def _section(self) -> Section | None:
        playhead = self.playback.position if self.playback.playing else None
        return self._plane.section(self.scene, self._race, playhead, concealed=self.concealed, dragging=self.dragging)

    def _held_wells(self) -> tuple[Minimum, ...] | None:
        """The automatic view keeps its width during a drag, while the race plays, and until the race is known."""
        same_problem = self.snapshot.scene.problem.objective is self.scene.problem.objective
        under_way = self.playback.playing or not self._race.complete
        return self.snapshot.far_wells if self.dragging or (same_problem and under_way) else None

    def _catch_up(self) -> None:
        """What was held back during a drag, or while the race played, is shown once that is over."""
        snapshot = self.snapshot
        if self.playback.playing or isinstance(self._race, Unstarted) or snapshot.scene is not self.scene:
            return
        is_released = snapshot.held_wells is not None and self._held_wells() is None
        if is_released or snapshot.reached != self._race.reached or self._section() is not snapshot.section:
            self._publish()

    def _publish(self, position: float | None = None) -> None:
        scene = self.scene
        race = self._race
        unstarted = isinstance(race, Unstarted)
        if unstarted and self._keeps_picture:
            if position is not None:
                self.playback.follow(race, scene.steps_per_second, position)
            self.changed.emit()
            return
        self._keeping.stop()
        self.playback.follow(race, scene.steps_per_second, self.playback.position if position is None else position)
        kind = Unprepared if unstarted else Snapshot
        self.snapshot = kind(
            scene,
            race,
            race.reached,
            concealed=self.concealed,
            presenting=self.presenting,
            previewing=self.dragging and not self.playback.finished,
            at_start=not self.playback.position,
            held=self._section(),
            held_wells=self._held_wells(),
            outdated=self.words_outdated,
        )
        self.take_right_of_way()
        self.changed.emit()
