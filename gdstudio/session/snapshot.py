"""All that a pane may show of a scene, at any step.

This is the one place that knows what answers a question. Until the reveal, a snapshot lacks it: a figure is given
None, or a history that has not begun, and has no need to ask why.

Its steps are the ticks of the scene's `Timeline`, which on epochs are not every run's own.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from gdstudio.analysis.landscape.section import Section, section_of
from gdstudio.analysis.landscape.survey import Landscape, Minimum, whole_landscape
from gdstudio.analysis.reached_wells import far_wells, widened_to, with_reached_wells
from gdstudio.analysis.verdicts import Verdict, in_words, judge, record_low
from gdstudio.analysis.verdicts.lower_ground import known_lowest
from gdstudio.analysis.verdicts.run_limit import run_limit
from gdstudio.common.i18n import N_, _
from gdstudio.common.types import Array, Span
from gdstudio.engine.problems.predictor import Predictor
from gdstudio.engine.problems.surface import Surface
from gdstudio.engine.run.cost import is_costly
from gdstudio.engine.run.history import History
from gdstudio.engine.run.position import Update
from gdstudio.engine.run.race import Race
from gdstudio.lesson.model import Scene
from gdstudio.work.progress import Work

if TYPE_CHECKING:
    from gdstudio.analysis.maps.outcomes import MapRequest, OutcomeMap
    from gdstudio.analysis.searched_line import SearchedLine
    from gdstudio.analysis.spread import Band
    from gdstudio.analysis.verdicts.scores import Scoreboard
    from gdstudio.analysis.worked_step import Stage

T = TypeVar("T")

_LIMIT_WORDING = {
    "everywhere": N_("stability limit: {rate}"),
    "minimum": N_("local limit at the minimum: {rate}"),
    "start": N_("local limit at the start: {rate}"),
}
# The first updates often have round numbers, and so short lines: a later one is sampled too.
_SAMPLED_UPDATES = 1, 15


class Hover(NamedTuple):
    """The step of a run that is under the pointer."""

    run: int
    step: int


class Reading(NamedTuple):
    """A run's numbers at one step."""

    parameters: list[float]
    loss: float
    # NaN where no update follows.
    rate: float


class StabilityLimit(NamedTuple):
    """The largest stable rate, and what to call it."""

    rate: float
    # With a place for {rate}.
    wording: str


class AxisLosses(NamedTuple):
    """The losses of a run that an axis has to hold."""

    losses: Array
    # The run goes on upwards from there.
    diverges: bool


class SeedSpread(NamedTuple):
    """The slow work that gives each random run its band. Equal keys mean equal bands."""

    key: Hashable
    work: Callable[[], Work[dict[int, "Band"]]]


class Snapshot:
    """A scene and its race, less whatever would answer a question that is still open."""

    def __init__(
        self,
        scene: Scene,
        race: Race,
        reached: int,
        concealed: bool = False,
        presenting: bool = False,
        previewing: bool = False,
        at_start: bool = False,
        held: Section | None = None,
        held_wells: tuple[Minimum, ...] | None = None,
        outdated: bool = False,
    ) -> None:
        """`concealed`: a question awaits its reveal. `at_start`: the race has not been played past step 0.

        `held`: a plane to keep, in place of the one that suits this race. `held_wells`: likewise for `far_wells`.
        """
        self.scene = scene
        # Every run was known up to this step when the snapshot was taken.
        self.reached = reached
        self.presenting = presenting
        # An experiment has changed the scene, so its author's marks no longer describe it.
        self.outdated = outdated
        # A control is being dragged: show the rest of each path faintly.
        self.previewing = previewing and not concealed
        self._race = race
        self._timeline = race.timeline
        self._held = held
        self.held_wells = held_wells
        self._histories: dict[int, History] = {}
        self._concealed = concealed
        # The class is still predicting: even an axis that fitted the race would tell how it ends.
        self._predicting = concealed and at_start

    @classmethod
    def finished(cls, scene: Scene) -> "Snapshot":
        race = scene.shown_race()
        race.advance()
        return cls(scene, race, scene.steps)

    def serves(self, position: float) -> bool:
        """False when playback has left or regained the start, and so more or less may be shown."""
        return not self._concealed or self._predicting == (position == 0)

    @cached_property
    def subject(self) -> tuple[object, ...]:
        """Equal for two snapshots that differ only in their words, speed, tabs or camera."""
        scene = self.scene
        view = scene.view
        ignored = "zoom", "orbit", "map", "main", "upper", "lower", "detail", "layers"
        shown = [value for key, value in view if key not in ignored]
        if view.detail == "scores":
            shown.append(view.zoom)  # a verdict says whether a lower minimum is in view
        states = (
            self.reached,
            self.outdated,
            self._concealed,
            self._predicting,
            self.presenting,
            self.previewing,
            self._held,
        )
        return self._race, states, self.held_wells, scene.run, scene.problem, scene.start, scene.target, shown

    # The ground.

    @cached_property
    def section(self) -> Section | None:
        """The plane that is drawn, for a problem that has no true surface."""
        if self._race.objective.true_surface:
            return None
        return self._held or section_of(self.scene, self._race, concealed=self._concealed)

    @cached_property
    def surface(self) -> Surface:
        """What is drawn: the true surface, or else the section's."""
        return self.section.surface if self.section else self._race.objective.surface

    @cached_property
    def landscape(self) -> Landscape:
        """What is drawn. A section's has no minima."""
        if self.section:
            return self.section.landscape(self.scene)
        assert self.whole_landscape
        return self.whole_landscape

    @property
    def zoom(self) -> tuple[Span, ...] | None:
        """One that was fitted to the runs waits for the reveal."""
        view = self.scene.view
        return None if view.zoom_waits and self._concealed else view.zoom

    @property
    def wanted_ranges(self) -> tuple[Span, Span]:
        """The part of the landscape to show."""
        zoom = self.zoom
        home = self.landscape.ranges
        return (zoom[0], zoom[1] if len(zoom) > 1 else home[1]) if zoom else home

    @cached_property
    def whole_landscape(self) -> Landscape | None:
        """What runs are judged by. None without a true surface."""
        surveyed = whole_landscape(self.scene)
        if surveyed is None:
            return None
        landscape = widened_to(surveyed, self.far_wells)
        return with_reached_wells(landscape, self._race) if self._is_whole and not self._predicting else landscape

    @cached_property
    def far_wells(self) -> tuple[Minimum, ...]:
        """Where runs end outside the automatic view, which widens to show them."""
        if self._concealed or self.scene.view.range:
            return ()
        if self.held_wells is not None:
            return self.held_wells
        surveyed = whole_landscape(self.scene) if self._is_whole else None
        return far_wells(self._race, self.visible, surveyed) if surveyed else ()

    @property
    def _is_whole(self) -> bool:
        return self.reached == self.scene.steps and self._race.complete

    @cached_property
    def lowest_loss(self) -> float | None:
        """At the lowest minimum that was found."""
        return known_lowest(self._race.objective, self.whole_landscape)

    @property
    def predictor(self) -> Predictor | None:
        """The model and its data, if there is a table."""
        return self._race.objective.predictor

    def on_surface(self, points: Array) -> tuple[Array, Array]:
        """Where `points[record, parameter]` are drawn on the surface. A curve lies along y = 0."""
        if self.section:
            points = self.section.places(points)
        if self.surface.dimensions == 1:
            return points[:, 0], np.zeros(len(points))
        return points[:, 0], points[:, 1]

    # The runs.

    @cached_property
    def visible(self) -> list[int]:
        return [index for index, run in enumerate(self.scene.run) if not run.hidden]

    @cached_property
    def racing(self) -> list[int]:
        return [index for index in self.visible if not self.scene.run[index].ghost]

    @cached_property
    def ghosts(self) -> list[int]:
        return [index for index in self.visible if self.scene.run[index].ghost]

    def _waits_at_start(self, run: int) -> bool:
        return self._predicting and not self.scene.run[run].ghost

    def history(self, run: int) -> History:
        """While the class predicts, only the start and the first rate."""
        if run in self._histories:
            return self._histories[run]
        history = self._race.history(run)
        if self._waits_at_start(run):
            history = replace(history.until(0), rates=history.rates[:1])
        else:
            history = self._timeline.on_ticks(run, history)
        if self.reached == self.scene.steps:  # or it may still grow
            self._histories[run] = history
        return history

    def shown_step(self, run: int, step: int) -> int:
        """A ghost is always shown at its end."""
        return self.scene.steps if self.scene.run[run].ghost else step

    def last_step(self, run: int, step: int) -> int:
        """`step`, or the run's last if it ended sooner."""
        if self._waits_at_start(run):
            return 0
        track = self._race.tracks[run]
        last = self._timeline.tick(run, track.last) if track.ending else self.scene.steps
        return min(step, self.reached, last)

    def last_shown_step(self, run: int, step: int) -> int:
        return self.last_step(run, self.shown_step(run, step))

    @property
    def withholds_readings(self) -> bool:
        """In homework, even the loss at the start or under the pointer may be what is asked for."""
        task = self.scene.task
        return "hover" in self.scene.view.omit or (task is not None and task.holds_the_race)

    def reading(self, run: int, step: int) -> Reading:
        """At the latest record up to `last_step`."""
        history = self.history(run)
        step = self.last_step(run, step)
        record = history.record_at(step)
        if self.withholds_readings and self._waits_at_start(run):
            return Reading(history.points[record].tolist(), math.nan, math.nan)
        rate = float(history.rates[step]) if step < len(history.rates) else math.nan
        return Reading(history.points[record].tolist(), float(history.losses[record]), rate)

    def place(self, run: int, step: int) -> tuple[float, float]:
        """Where that reading lies on the surface."""
        history = self.history(run)
        record = history.record_at(self.last_step(run, step))
        x, y = self.on_surface(history.points[record : record + 1])
        return float(x[0]), float(y[0])

    def epoch(self, run: int, step: int) -> float | None:
        """Passes over the data by that step, for a run that takes batches."""
        plan = self.scene.plans[run]
        return self.scene.timeline.step(run, step) / plan.updates_per_epoch if plan.batch else None

    def remembered(self, run: int, topic: Hashable, given: object, work_out: Callable[[], T]) -> T:
        """Keep what was worked out from a run's history, across snapshots, for as long as the run is unchanged."""
        given = given, self._waits_at_start(run), self._timeline.ticks_per_step(run)
        return self._race.tracks[run].remembered(topic, given, work_out)

    # What axes have to hold.

    def axis_losses(self, run: int) -> AxisLosses:
        """A diverged run counts until it departs."""
        history = self.history(run)
        if history.last_step > self.reached:
            history = history.until(self.reached)
        outcome = self._race.outcome(run)
        if self._waits_at_start(run) or outcome.status != "diverged":
            return AxisLosses(history.losses, diverges=False)
        departure = self._timeline.tick(run, outcome.step)
        return AxisLosses(history.until(max(departure - 1, 0)).losses, diverges=True)

    def rate_range(self, run: int) -> tuple[float, float] | None:
        """The lowest and the highest rate of a run that has made an update."""
        rates = self._race.history(run).rates
        return (float(rates.min()), float(rates.max())) if len(rates) else None

    # Single updates.

    def update_at(self, position: float) -> int:
        """The update that leaves a position. Until the reveal, the latest that has begun, which may be -1."""
        return math.ceil(position) - 1 if self._concealed else int(position)

    def update(self, run: int, t: int) -> Update | None:
        """The update that is under way from step `t` to the next."""
        return None if self._waits_at_start(run) else self._race.tracks[run].update(self._timeline.step(run, t))

    # Worked updates, which count a run's own steps.

    def own_update_at(self, run: int, step: int) -> int:
        """The update that leaves the run's point, or its last. Until the reveal, the one that led there, or -1."""
        return min(self.update_at(self._timeline.step(run, step)), self.last_workable_update(run))

    def last_workable_update(self, run: int) -> int:
        """Working out an update that the race has not made yet means making it, which a costly loss does not allow."""
        track = self._race.tracks[run]
        steps = self._race.lengths[run]
        waits = is_costly(track.objective) and not track.reached(steps)
        return min(steps - 1, track.last - 1 if waits else track.last)

    def replay_towards(self, run: int, t: int, seconds: float) -> int:
        """Update `t`, or an earlier one if a costly run cannot be replayed that far in time."""
        track = self._race.tracks[run]
        return track.replay_towards(t, seconds) if t > 0 and is_costly(track.objective) else t

    def searched_line(self, run: int, t: int) -> "SearchedLine | None":
        from gdstudio.analysis.searched_line import searched_line

        return None if t < 0 or self._predicting else searched_line(self._race.tracks[run], t)

    def worked_update(self, run: int, t: int, digits: int) -> list["Stage"]:
        """An update's rules with its numbers put in. Before the first update, the rules alone."""
        if t < 0 or self._predicting:
            stages = self._worked(run, 0, digits)
            return [stage._replace(lines=[], note="") for stage in stages if stage.rule]
        return self._worked(run, t, digits)

    def sample_updates(self, run: int, digits: int) -> list[list["Stage"]]:
        """An early worked update and a later one, by which to choose the size of the type."""
        last = self.last_workable_update(run)
        if is_costly(self._race.objective):
            last = min(last, 1)
        return [self._worked(run, min(t, last), digits) for t in _SAMPLED_UPDATES]

    def _worked(self, run: int, t: int, digits: int) -> list["Stage"]:
        from gdstudio.analysis.worked_step import worked_step

        return worked_step(self._race.tracks[run], t, digits, self.scene.followed)

    # Answers.

    def answer(self, work_out: Callable[[], T]) -> T | None:
        """Anything that has to wait for the reveal."""
        return None if self._concealed else work_out()

    def verdict(self, run: int, step: int) -> Verdict | None:
        """The run's verdict, once the class has seen as much by `step`."""
        if self.reached < self.scene.steps or not self._may_judge(run, step):
            return None
        landscape = self.whole_landscape
        given = self._race.lengths[run], landscape, self._record_low
        finding = self._race.tracks[run].remembered("finding", given, lambda: judge(self._race, run, landscape))
        if landscape is None:
            return in_words(finding, ())
        view = self.zoom or landscape.ranges
        return in_words(finding, view[: self.surface.dimensions])

    def _may_judge(self, run: int, step: int) -> bool:
        outcome = self._race.outcome(run)
        # Someone who studies alone is told of a divergence that has been played.
        if self._concealed and (self.presenting or self._waits_at_start(run) or outcome.status != "diverged"):
            return False
        made = self._timeline.step(run, step)
        return made >= self._race.lengths[run] or (outcome.status != "unfinished" and made >= outcome.step)

    @cached_property
    def _record_low(self) -> Minimum | None:
        """All that a run's verdict takes from the other runs."""
        return record_low(self._race, self.whole_landscape)

    def has_failed(self, run: int, step: int) -> bool:
        """Whether there is a verdict by `step`, and it is a failure."""
        return self._race.outcome(run).failed and self.verdict(run, step) is not None

    @cached_property
    def diverging(self) -> list[int]:
        """The visible runs that diverge, sooner or later."""
        if self._concealed:
            return []
        return [run for run in self.visible if self._race.outcome(run).status == "diverged"]

    @cached_property
    def limit(self) -> StabilityLimit | None:
        """The selected run's stability limit."""
        return self.limit_of(self.scene.selected)

    def limit_of(self, run: int) -> StabilityLimit | None:
        limit = None if self._concealed else run_limit(self._race, run, self.whole_landscape)
        return StabilityLimit(limit.rate, _(_LIMIT_WORDING[limit.place])) if limit else None

    def scoreboard(self, step: int) -> "Scoreboard | None":
        from gdstudio.analysis.verdicts.scores import scoreboard

        return None if self._concealed else scoreboard(self.scene, self._race, self.whole_landscape, step)

    @property
    def seed_spread(self) -> SeedSpread | None:
        scene = self.scene
        if self._concealed or scene.view.seeds == 1:
            return None
        from gdstudio.analysis.spread import random_runs, spread

        plans = tuple((run, scene.plans[run]) for run in random_runs(scene))
        key = self._race.objective, scene.timeline, scene.view.seeds, plans
        return SeedSpread(key, partial(spread, scene, scene.view.seeds)) if plans else None

    @property
    def outcome_map(self) -> "Callable[[MapRequest], Work[OutcomeMap]] | None":
        """What computes a map."""
        from gdstudio.analysis.maps.outcomes import outcome_map

        return None if self._concealed else outcome_map
