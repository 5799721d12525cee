"""What a map covers, and where its cells, its limit and its run lie."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gdstudio.analysis.landscape.stability import stability_limit
from gdstudio.common.types import Array, Numbers, Span
from gdstudio.engine.problems.fields import in_plane
from gdstudio.figures.figure import Computation, PlotFigure
from gdstudio.figures.landscape.contour import ContourFigure
from gdstudio.figures.map.scale import Measured, measured
from gdstudio.lesson.settings import run_settings
from gdstudio.plotting.colour_bar import BAR_MARGIN
from gdstudio.plotting.frame import Axis, Frame, Plot, padded
from gdstudio.plotting.look import Look
from gdstudio.plotting.text import name_text
from gdstudio.session.snapshot import Snapshot
from gdstudio.work.progress import Work, at_once, finish, in_turn
from gdstudio.work.remembering import remembered
from gdstudio.work.threads import throttled

if TYPE_CHECKING:
    from gdstudio.analysis.maps.outcomes import MapRequest, OutcomeMap

_LOG_ABOVE = 1.1  # the ratio of an axis's ends; a narrower one is even enough, and its ticks can take an offset


def coordinate(axis: Axis, values: Numbers) -> Numbers:
    return np.log10(np.maximum(values, 1e-300)) if axis.logarithmic else values


@remembered()
def _limit_line(request: "MapRequest") -> tuple[Array, Array] | None:
    """The exact stability limit on the rate's axis, for values along the other axis, which it may depend on."""
    if "rate" not in [axis.name for axis in request.axes] or not request.objective.loss.quadratic:
        return None
    other = next((axis for axis in request.axes if axis.name != "rate"), None)
    along = np.linspace(*other.span, 48 if other.name == "optimizer.momentum" else 2) if other else np.arange(2.0)
    plans = [request.variable_plan.but({other.name: value} if other else {}).plan for value in along.tolist()]
    searches = [at_once(stability_limit, request.objective, plan, plan.start) for plan in plans]
    limits = finish(throttled(in_turn(searches)))
    rates = np.array([limit.rate if limit and limit.exact else np.nan for limit in limits])
    return (rates, along) if np.isfinite(rates).any() else None


class MapPlane(PlotFigure):
    """The geometry of an outcome map, which `MapFigure` paints."""

    animated = False
    supplied: "OutcomeMap | None"

    def __init__(
        self,
        snapshot: Snapshot,
        look: Look,
        size: tuple[int, int],
        *,
        cells: int | None = None,
        reserved: int = 0,
        earlier: "OutcomeMap | None" = None,
    ) -> None:
        super().__init__(snapshot, look, size)
        # Exactly this many cells on a side, whatever they cost.
        self.cells = cells
        # Pixels at the bottom that are left to the pane's controls.
        self.reserved = reserved
        # The pane's last map. If it differs only in the ground that it covers, it stands in until the new one comes.
        self.earlier = earlier

    @cached_property
    def is_sweep(self) -> bool:
        return (len(set(self.scene.view.map.over)) or self.scene.problem.size) == 1

    @property
    def lacks_settings(self) -> bool:
        """Start points cannot be mapped, and nothing has been chosen in their place."""
        return not (self.scene.problem.has_surface or self.scene.view.map.over)

    @cached_property
    def plot_size(self) -> tuple[int, int]:
        """Without the key, which needs a second row in a narrow pane."""
        key = self.look.px(20 if self.size[0] > self.look.px(700) else 36)
        return self.size[0], self.size[1] - self.reserved - key

    @property
    def _right(self) -> int:
        """The margin, which holds the colour bar if there is one."""
        return 14 if self.is_sweep or self.scene.view.map.measure == "minimum" else BAR_MARGIN

    @cached_property
    def _ground(self) -> Frame | None:
        """A map of starts shows the same ground as the contour view."""
        if self.is_sweep or self.scene.view.map.over:
            return None
        width, height = self.plot_size
        return ContourFigure(self.snapshot, self.look, (width + self.look.px(BAR_MARGIN - self._right), height)).frame

    @cached_property
    def request(self) -> "MapRequest":
        from gdstudio.analysis.maps.request import CELLS, map_request

        ranges = self._ground.ranges if self._ground else None
        return map_request(
            self.scene,
            self.scene.selected,
            ranges,
            self.cells or CELLS,
            exact=bool(self.cells),
            landscape=self.snapshot.whole_landscape,
            target=self._scoreboard_target(),
        )

    def _scoreboard_target(self) -> float | None:
        """It may move with every run, so a map that does not show it is spared being made again."""
        if self.scene.view.map.measure != "speed" or self.snapshot.reached < self.scene.steps:
            return None
        board = self.snapshot.scoreboard(self.scene.steps)
        return board.target if board else None

    def computation(self) -> Computation["OutcomeMap"] | None:
        compute = self.snapshot.outcome_map
        if compute is None or self.lacks_settings:
            return None
        request = self.request

        def mapping() -> Work["OutcomeMap"]:
            _limit_line(request)  # along the momentum, it takes several frames
            yield from compute(request)

        return Computation(request, mapping, delay_ms=0)

    @property
    def has_map(self) -> bool:
        """There is a map to show, or one on its way."""
        return self.snapshot.outcome_map is not None and not self.lacks_settings

    @cached_property
    def frame(self) -> Frame:
        """For gestures. A sweep's heights depend on its results, so here they run from 0 to 1."""
        if self.lacks_settings:
            return Frame.within(self.plot_size, self.look, Axis((0, 1)), Axis((0, 1)))
        if self._ground:
            return self._ground
        axes = []
        wanted = self.scene.view.map.range or ()
        for index, axis in enumerate(self.request.axes):
            low, high = axis.span
            # Whole numbers are mapped out to the next one, and a view that followed would grow with every drag.
            if axis.whole and index < len(wanted) and max(low, wanted[index][0]) < min(high, wanted[index][1]):
                low = max(low, wanted[index][0])
                high = min(high, wanted[index][1])
            shown = Axis((low, high), name_text(axis.label), axis.logarithmic and high > _LOG_ABOVE * low, axis.whole)
            axes.append(replace(shown, span=(float(coordinate(shown, low)), float(coordinate(shown, high)))))
        x, y = (*axes, Axis((0, 1), ticked=False))[:2]
        return Frame.within(self.plot_size, self.look, x, y, right=self._right)

    def plots(self) -> list[Plot]:
        if not self.has_map:
            return []
        if self.is_sweep and self.measured:
            return [Plot(self.sweep_frame(self.measured), "faint")]
        return [Plot(self.frame, "none")]

    def values_at(self, x: float, y: float) -> tuple[float, float]:
        """The frame's coordinates in the units of what is mapped."""
        across, up = (
            10.0 ** min(max(place, -300), 300) if axis.logarithmic else place
            for axis, place in ((self.frame.x, x), (self.frame.y, y))
        )
        return across, up

    def pixels_of(self, x: Numbers, y: Numbers = 0.5) -> tuple[Numbers, Numbers]:
        return self.frame.to_pixels(coordinate(self.frame.x, x), coordinate(self.frame.y, y))

    @cached_property
    def outcomes(self) -> "OutcomeMap | None":
        if self.supplied or not self.has_map or not self.earlier:
            return self.supplied
        request = self.earlier.request
        same_axes = [axis.name for axis in request.axes] == [axis.name for axis in self.request.axes]
        return self.earlier if same_axes and replace(request, axes=self.request.axes) == self.request else None

    @cached_property
    def measured(self) -> Measured | None:
        measure = self.scene.view.map.measure
        title = self.scene.problem.loss_title
        return measured(self.outcomes, measure, title) if self.outcomes else None

    def sweep_frame(self, cells: Measured) -> Frame:
        return replace(self.frame, y=replace(cells.axis, span=padded(*cells.axis.span, 0.05)))

    @property
    def limit(self) -> tuple[Array, Array] | None:
        """That of the map that is shown, which has worked it out beforehand."""
        return _limit_line(self.outcomes.request) if self.outcomes else None

    @cached_property
    def current(self) -> Span:
        """Where the run itself lies on the map."""
        if self.request.over_starts:
            return in_plane(self.scene.plans[self.scene.selected].start)
        settings = run_settings(self.scene, self.scene.selected)
        return settings[self.request.axes[0].name].value, settings[self.request.axes[-1].name].value

    def pixel_of(self, x: float, y: float) -> tuple[float, float]:
        """On a sweep, it lies on the curve, or at the top where that has a gap."""
        across, down = self.pixels_of(x, y)
        if self.is_sweep:
            down = self.frame.top
            if self.outcomes and self.measured:
                height = self.measured.heights[0, self.outcomes.axes[0].index(x)]
                down = np.fmax(self.sweep_frame(self.measured).to_pixels(0.0, height)[1], down)
        return float(across), float(down)
