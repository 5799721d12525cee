"""What an outcome map is a map of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gdstudio.analysis.ensembles.variants import START, VariablePlan
from gdstudio.analysis.landscape.survey import Landscape, Minimum, whole_landscape
from gdstudio.analysis.verdicts.escape import escape_level
from gdstudio.analysis.verdicts.lower_ground import known_lowest
from gdstudio.analysis.verdicts.scores import TARGET_SHARE, target_loss
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import N_, _
from gdstudio.common.types import Array, Span
from gdstudio.engine.problems.likeness import likeness
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.run.cost import step_cost
from gdstudio.lesson.edits import with_run, with_view
from gdstudio.lesson.limits import MAX_MAGNITUDE
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting, run_settings
from gdstudio.lesson.view import FINEST_SHARE, FINEST_SPAN

NO_MAP_OF_STARTS = N_("A map of start points needs a typed problem with one or two parameters.")

CELLS = 512
# Cells × steps × rows: some tens of seconds at the most.
AFFORDABLE_WORK = 600_000_000
_FEWEST_CELLS = 4
# On a side. Each of a network's cells has matrix products of its own, however few its rows.
_NETWORK_CELLS = 64


@dataclass(frozen=True)
class MapAxis:
    """What varies along one side of a map, and the values that it takes."""

    # One of the run's settings, or of `START`.
    name: str
    label: str = field(compare=False)
    span: Span
    count: int
    logarithmic: bool = False
    whole: bool = False

    @property
    def values(self) -> Array:
        """The cells' centres, from one end of the span to the other."""
        values = np.geomspace(*self.span, self.count) if self.logarithmic else np.linspace(*self.span, self.count)
        return np.asarray(np.round(values) if self.whole else np.clip(values, *self.span))

    def index(self, value: float) -> int:
        """The cell that holds the value, or the nearest one."""
        values = self.values
        value = min(max(value, self.span[0]), self.span[1])
        return int(np.abs(np.log(values / value) if self.logarithmic else values - value).argmin())


@dataclass(frozen=True)
class MapRequest:
    """Equal requests give equal maps, and an edit that cannot change the map leaves the request equal."""

    objective: Objective
    variable_plan: VariablePlan
    steps: int
    # One for a sweep, or for the starts on a curve; else the horizontal, then the vertical.
    axes: tuple[MapAxis, ...]
    target: float
    minima: tuple[Minimum, ...]
    # The landscape's width and height, which nearness to a minimum is measured in. Empty if there is none.
    scale: tuple[float, ...]
    # A run that ends below this loss, and not in a well, has escaped.
    escape_level: float
    # The landscape's ranges, if there is one.
    view: tuple[Span, Span] | None = field(compare=False)

    @property
    def over_starts(self) -> bool:
        return self.axes[0].name in START

    def cell_at(self, x: float, y: float) -> dict[str, float]:
        """What each axis sets in the cell at (x, y), which are in the axes' own units."""
        return {axis.name: float(axis.values[axis.index(at)]) for axis, at in zip(self.axes, (x, y), strict=False)}

    @property
    def work(self) -> int:
        cells = math.prod(axis.count for axis in self.axes)
        return cells * self.steps * step_cost(self.objective, self.variable_plan.plan)


def map_request(
    scene: Scene,
    run: int,
    ranges: Sequence[Span] | None = None,
    cells: int = CELLS,
    *,
    exact: bool = False,
    landscape: Landscape | None = None,
    target: float | None = None,
) -> MapRequest:
    """The map that `scene.view.map` asks for. Unless `exact`, a costly one gets fewer than `cells` on a side.

    A finished race knows more than a survey does: its `landscape` has the wells that the runs found, and its `target`
    is the scoreboard's.
    """
    objective = scene.problem.objective
    landscape = landscape or whole_landscape(scene)
    variable_plan = VariablePlan.of(scene, run)
    steps = scene.timeline.length(run)
    settings = run_settings(scene, run)
    names = [name for name in dict.fromkeys(scene.view.map.over) if name in settings]
    if not exact:
        affordable = AFFORDABLE_WORK / (steps * step_cost(objective, variable_plan.plan))
        sides = len(names) or objective.size
        cells = min(cells, max(_FEWEST_CELLS, int(affordable ** (1 / sides))))
        if objective.vector:
            cells = min(cells, _NETWORK_CELLS)
    if names:
        spans: Sequence[Span | None] = (*(ranges or scene.view.map.range or ()), None, None)
        axes = [_setting_axis(name, settings[name], span, cells) for name, span in zip(names, spans, strict=False)]
    elif landscape is None:
        raise InputError(_(NO_MAP_OF_STARTS))
    else:
        given = zip(START, objective.parameters, ranges or scene.view.zoom or landscape.ranges, strict=False)
        axes = [MapAxis(name, label, (float(low), float(high)), cells) for name, label, (low, high) in given]
    variable_plan = variable_plan.but({axis.name: 0.0 for axis in axes})
    minima = landscape.minima if landscape else ()
    scale = landscape.size if landscape else ()
    if target is None or not names:
        target = _target(scene, landscape, over_starts=not names)
    # With no minimum to miss, nearly every run escapes, and the map shows how quickly.
    level = escape_level(landscape, scene.plans[run].start) if minima else -math.inf
    view = landscape.ranges if landscape else None
    return MapRequest(objective, variable_plan, steps, tuple(axes), target, minima, scale, level, view)


def _target(scene: Scene, landscape: Landscape | None, *, over_starts: bool) -> float:
    """The scoreboard's, except that a map of starts measures from the view's median loss in place of one start's."""
    if landscape is None:
        return target_loss(scene, known_lowest(scene.problem.objective, None) or 0.0)
    if scene.target is not None or (landscape.lowest is not None and not over_starts):
        return target_loss(scene, landscape.lowest or 0.0)
    xs, ys = (np.linspace(*span, 15) for span in landscape.ranges)
    losses = likeness(landscape.surface.shown, landscape.ranges, 128).values(xs, ys[:, None])
    ordered: list[float] = np.sort(losses[np.isfinite(losses)]).tolist() or [0.0]
    lowest = ordered[0] if landscape.lowest is None else landscape.lowest
    return lowest + TARGET_SHARE * max(ordered[len(ordered) // 2] - lowest, 0.0)


def _setting_axis(name: str, setting: Setting, span: Span | None, cells: int) -> MapAxis:
    key = setting.key
    least = max(key.low, 1 / MAX_MAGNITUDE) if key.logarithmic or key.low in key.excludes else key.low
    most = key.high - 1e-9 if key.high in key.excludes else min(key.high, MAX_MAGNITUDE)
    usual = key.usual
    if setting.value > 0 or not key.logarithmic:
        usual = min(usual[0], setting.value), max(usual[1], setting.value)
    # A value far below `least` has no usual span left.
    for wanted in (span or usual, usual, (least, least + 1)):
        low, high = (float(min(max(end, least), most)) for end in wanted)
        if key.form == "whole":
            low, high = float(math.floor(low)), float(math.ceil(high))
        if high - low > max(FINEST_SHARE * low, FINEST_SPAN):
            break
    count = min(cells, int(high - low) + 1) if key.form == "whole" else cells
    return MapAxis(name, setting.label, (low, high), count, key.logarithmic, key.form == "whole")


def adopt(scene: Scene, run: int, request: MapRequest, x: float, y: float) -> Scene:
    """The scene in which the run is that of the cell at (x, y), in the axes' own units. The map stays where it is."""
    values = list(request.cell_at(x, y).values())
    if request.over_starts:
        if not scene.view.range:
            scene = with_view(scene, range=request.view)
        return with_run(scene, run, start=values) if scene.run[run].start else scene.but(start=values)
    for axis, value in zip(request.axes, values, strict=True):
        scene = run_settings(scene, run)[axis.name].apply(value)
    spans = [axis.span for axis in request.axes]
    wide = all(high - low > FINEST_SPAN for low, high in spans)
    return with_view(scene, map=scene.view.map.but(range=spans)) if wide else scene
