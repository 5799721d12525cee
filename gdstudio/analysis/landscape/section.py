"""The plane on which a problem of more than two parameters is shown."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gdstudio.analysis.landscape.directions import downhill_directions, orthonormal_pair, principal_directions
from gdstudio.analysis.landscape.framing import span_around
from gdstudio.analysis.landscape.survey import Landscape
from gdstudio.common.i18n import _
from gdstudio.common.types import Array, Span
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.problems.slices import Plane, sliced
from gdstudio.engine.problems.surface import Surface
from gdstudio.engine.run.history import History
from gdstudio.engine.run.plan import Plan
from gdstudio.engine.run.race import Race
from gdstudio.engine.run.timeline import Timeline
from gdstudio.lesson.model import Scene
from gdstudio.work.remembering import remember

# Half a view's width, over the width of the trails in it.
_HALF_VIEW = 0.68
# No side of a view is narrower than this share of the other.
_NARROWEST = 0.4
_UNFRAMED = (0.0, 1.0), (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Section:
    """A plane through parameter space, and the part of it to show. Nothing on it is a minimum of the problem."""

    objective: Objective
    plane: Plane
    ranges: tuple[Span, Span]
    # The two parameters that vary, by their indices. None for directions that mix them all.
    varied: tuple[int, int] | None
    # What it follows from: the scene's own directions, the start alone, the runs as far as they were computed, or the
    # whole race.
    basis: Literal["given", "start", "beginning", "race"]
    # The last step that was consulted.
    steps: int = 0

    @cached_property
    def surface(self) -> Surface:
        return sliced(self.objective, self.plane, self.axes)

    @property
    def axes(self) -> tuple[str, str]:
        if not self.varied:
            return _("Direction 1"), _("Direction 2")
        first, second = self.varied
        return self.objective.parameters[first], self.objective.parameters[second]

    def landscape(self, scene: Scene) -> Landscape:
        given = scene.view.range
        return Landscape(self.surface, (given[0], given[1]) if given else self.ranges, minima=(), lowest=None)

    @np.errstate(all="ignore")
    def places(self, points: Array) -> Array:
        """[..., 2]: where [..., parameter] fall on the plane."""
        if self.varied:
            return points[..., list(self.varied)]
        return np.asarray(points @ self.plane.directions.T)

    def of(self, objective: Objective) -> "Section":
        """The same plane through another loss of the same parameters."""
        return self if objective is self.objective else replace(self, objective=objective)


class _Request(NamedTuple):
    """All that a section depends on, besides the objective."""

    start: tuple[float, ...]
    varied: tuple[int, int] | None
    plans: tuple[Plan, ...]
    reached: int
    complete: bool
    timeline: Timeline


def varied_parameters(scene: Scene) -> tuple[int, int] | None:
    """The scene's choice of plane. A choice of parameters that the problem no longer has counts as none."""
    choice = scene.view.plane
    names = scene.problem.objective.parameters
    if choice == "principal":
        return None
    if choice and all(name in names for name in choice):
        return names.index(choice[0]), names.index(choice[1])
    return None if scene.problem.network else (0, 1)


def given_directions(scene: Scene) -> Array | None:
    """[2, parameter], if the scene fixes them."""
    given = scene.view.directions
    size = scene.problem.size
    if not given or varied_parameters(scene) or {len(direction) for direction in given} != {size}:
        return None
    return orthonormal_pair(list(np.array(given, float)), size)


def _consulted_runs(scene: Scene, *, concealed: bool) -> list[int]:
    """While a question is open, only the ghosts may shape the picture."""
    return [index for index, run in enumerate(scene.run) if not run.hidden and (run.ghost or not concealed)]


def section_of(scene: Scene, race: Race, *, concealed: bool = False) -> Section:
    """The one that suits the race as far as it is computed."""
    runs = _consulted_runs(scene, concealed=concealed)
    plans = tuple(scene.plans[run] for run in runs)
    reached = race.reached if runs else 0
    request = _Request(
        scene.start_point, varied_parameters(scene), plans, reached, reached == race.steps, race.timeline
    )

    def fit() -> Section:
        histories = sound_histories(race, runs)
        if (directions := given_directions(scene)) is None:
            return _fitted(race.objective, request, histories)
        start = np.array(request.start)
        paths = [start, *(history.points for history in histories)]
        return _framed(Section(race.objective, _through(start, directions), _UNFRAMED, None, "given"), paths)

    return remember(race.objective, "section", (request, scene.view.directions), fit, keep=4)


def sound_histories(race: Race, runs: list[int]) -> list[History]:
    """A run that blows up would take the whole plane for itself. If all do, they count until they depart."""
    sound = [run for run in runs if not race.outcome(run).failed]
    if sound:
        return [race.history(run).until(race.timeline.step(run, race.reached)) for run in sound]
    return [race.history(run).until(max(race.outcome(run).step - 1, 0)) for run in runs]


def _fitted(objective: Objective, request: _Request, histories: list[History]) -> Section:
    start = np.array(request.start)
    paths = [history.points for history in histories]
    if not any((path != start).any() for path in paths):
        return _around_start(objective, start, request.varied)
    if request.varied:
        best = min(histories, key=lambda history: history.losses[-1])
        plane = Plane.of_parameters(best.points[-1], *request.varied)
    else:
        plane = _through(start, orthonormal_pair(principal_directions(paths, start), len(start)))
    basis: Literal["beginning", "race"] = "race" if request.complete else "beginning"
    return _framed(Section(objective, plane, _UNFRAMED, request.varied, basis, request.reached), [start, *paths])


def _through(point: Array, directions: Array) -> Plane:
    """Places on it do not depend on which of its points is given, so they last when the start is moved."""
    return Plane(point - (directions @ point) @ directions, directions)


def _around_start(objective: Objective, start: Array, varied: tuple[int, int] | None) -> Section:
    if varied:
        plane = Plane.of_parameters(start, *varied)
    else:
        plane = _through(start, orthonormal_pair(downhill_directions(objective, start), len(start)))
    return _framed(Section(objective, plane, _UNFRAMED, varied, "start"), [start])


@np.errstate(all="ignore")
def _framed(section: Section, paths: list[Array]) -> Section:
    """Its ranges show the paths, of which the first is the start. If nothing moves, the start's size is the guide."""
    places = np.vstack([section.places(path) for path in paths])
    centres = (places.min(axis=0) + places.max(axis=0)) / 2
    halves = _HALF_VIEW * np.ptp(places, axis=0)
    if not halves.any():
        size = np.linalg.norm(places[0] if section.varied else paths[0])
        halves = np.full(2, 2 * max(float(size), 1.0))
    # A typed model's parameters each have their own scale.
    if section.objective.vector or not section.varied:
        halves = np.maximum(halves, _NARROWEST * halves.max())
    across, up = map(span_around, centres.tolist(), halves.tolist())
    return replace(section, ranges=(across, up))
