"""How the selected run would end from every start, or under every value of one or two of its settings."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from gdstudio.analysis.stability import stability_limit
from gdstudio.figures.colour_bar import BAR_MARGIN, paint_colour_bar
from gdstudio.figures.contour import ContourFigure
from gdstudio.figures.figure import Figure, Need, Stroke
from gdstudio.figures.frame import Axis, Frame, padded
from gdstudio.figures.look import pen, shade
from gdstudio.figures.map_key import KeyEntry, limit_pen, line_sample, paint_failure, paint_key, swatch
from gdstudio.figures.map_scale import Measured, basin_color, cell_colors, measured, missed_color, ramp
from gdstudio.figures.markers import Marker, run_marker
from gdstudio.figures.marks import Mark, line_marks, marker_mark
from gdstudio.figures.placeholder import paint_placeholder
from gdstudio.figures.segments import clipped, joined
from gdstudio.figures.text import draw_text, elided, name_text, number_text
from gdstudio.formula.functions import Array, Numbers
from gdstudio.i18n import _
from gdstudio.lesson.settings import run_settings
from gdstudio.lesson.view import Span

if TYPE_CHECKING:
    from gdstudio.analysis.maps import MapRequest, OutcomeMap

_LOG_ABOVE = 1.1  # the ratio of an axis's ends; a narrower one is even enough, and its ticks can take an offset
_NUMBERED_MINIMA = 12


def _coordinate(axis: Axis, values: Numbers) -> Numbers:
    return np.log10(np.maximum(values, 1e-300)) if axis.logarithmic else values


def _stretches(flags: NDArray[np.bool_]) -> list[list[int]]:
    """The first index of each unbroken stretch, and the one after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()  # type: ignore[no-any-return]


class MapFigure(Figure):
    animated = False
    # Exactly this many cells on a side, whatever they cost.
    cells: int | None = None
    # Pixels at the bottom that are left to the pane's controls.
    reserved = 0
    # The pane's last map. If it differs only in the ground that it covers, it stands in until the new one comes.
    earlier: "OutcomeMap | None" = None

    @cached_property
    def is_sweep(self) -> bool:
        return (len(set(self.scene.view.map.over)) or self.snapshot.objective.dimensions) == 1

    @cached_property
    def _plot_size(self) -> tuple[int, int]:
        """Without the key, which needs a second row in a narrow pane."""
        key = self.look.px(20 if self.size[0] > self.look.px(700) else 36)
        return self.size[0], self.size[1] - self.reserved - key

    @cached_property
    def _ground(self) -> Frame | None:
        """A map of starts shows the same ground as the contour view."""
        if self.is_sweep or self.scene.view.map.over:
            return None
        return ContourFigure(self.snapshot, self.look, self._plot_size).frame

    @cached_property
    def request(self) -> "MapRequest":
        from gdstudio.analysis.map_request import CELLS, map_request

        ranges = self._ground.ranges if self._ground else None
        return map_request(self.scene, self.scene.selected, ranges, self.cells or CELLS, exact=bool(self.cells))

    def need(self) -> Need | None:
        from gdstudio.analysis.maps import outcome_map

        return None if self.snapshot.concealed else Need(self.request, partial(outcome_map, self.request), delay_ms=0)

    @cached_property
    def frame(self) -> Frame:
        """For gestures. A sweep's heights depend on its results, so here they run from 0 to 1."""
        if self._ground:
            return self._ground
        axes, wanted = [], self.scene.view.map.range or ()
        for index, axis in enumerate(self.request.axes):
            low, high = axis.span
            # Whole numbers are mapped out to the next one, and a view that followed would grow with every drag.
            if axis.whole and index < len(wanted) and max(low, wanted[index][0]) < min(high, wanted[index][1]):
                low, high = max(low, wanted[index][0]), min(high, wanted[index][1])
            shown = Axis((low, high), name_text(axis.label), axis.logarithmic and high > _LOG_ABOVE * low, axis.whole)
            axes.append(replace(shown, span=(float(_coordinate(shown, low)), float(_coordinate(shown, high)))))
        x, y = (*axes, Axis((0, 1)))[:2]
        return Frame.within(self._plot_size, self.look, x, y, right=14 if self.is_sweep else BAR_MARGIN)

    def values_at(self, x: float, y: float) -> tuple[float, float]:
        """The frame's coordinates in the units of what is mapped."""
        across, up = (
            10.0 ** min(max(place, -300), 300) if axis.logarithmic else place
            for axis, place in ((self.frame.x, x), (self.frame.y, y))
        )
        return across, up

    def pixels_of(self, x: Numbers, y: Numbers = 0.5) -> tuple[Numbers, Numbers]:
        return self.frame.to_pixels(_coordinate(self.frame.x, x), _coordinate(self.frame.y, y))

    @cached_property
    def outcomes(self) -> "OutcomeMap | None":
        if self.supplied or self.snapshot.concealed or not self.earlier:
            return self.supplied  # type: ignore[no-any-return]
        request = self.earlier.request
        same_axes = [axis.name for axis in request.axes] == [axis.name for axis in self.request.axes]
        return self.earlier if same_axes and replace(request, axes=self.request.axes) == self.request else None

    @cached_property
    def measured(self) -> Measured | None:
        return self.outcomes and measured(self.outcomes, self.scene.view.map.measure, self.scene.problem.loss_title)

    @cached_property
    def _run_color(self) -> str:
        return self.look.run_color(self.scene, self.scene.selected)

    def backdrop_key(self) -> Hashable:
        run, measure = self.scene.run[self.scene.selected], self.scene.view.map.measure
        return self.request, self.frame, self.snapshot.concealed, measure, run.label, self._run_color, self.outcomes

    def paint_backdrop(self, painter: QPainter) -> None:
        look, rect = self.look, self.frame.rect
        if self.snapshot.concealed:
            paint_placeholder(painter, look, self.rect, _("The map appears with the answer."))
            return
        if not (self.outcomes and self.measured):
            painter.fillRect(rect, QColor(look.theme.panel))
            if not self.is_sweep:
                self.frame.paint_axes(painter, look, grid_alpha=0)
            return
        (self._paint_sweep if self.is_sweep else self._paint_cells)(painter, self.outcomes, self.measured)
        limit = self._paint_limit(painter)
        top = self._plot_size[1] - look.px(3)
        key = QRectF(look.px(10), top, self.size[0] - look.px(16), self.size[1] - self.reserved - top)
        paint_key(painter, look, key, self._key(self.measured, limit))

    def _paint_cells(self, painter: QPainter, outcomes: "OutcomeMap", cells: Measured) -> None:
        look, frame, measure = self.look, self.frame, self.scene.view.map.measure
        (columns, left, right), (rows, bottom, top) = (
            self._lookup(axis.values, shown, pixels)
            for axis, shown, pixels in zip(outcomes.axes, (frame.x, frame.y), (frame.width, frame.height), strict=True)
        )
        colors = cell_colors(cells, measure, look.theme)[rows[::-1]].take(columns, axis=1)
        if colors.size:
            place = QRectF(QPointF(*frame.to_pixels(left, top)), QPointF(*frame.to_pixels(right, bottom)))
            if cells.failed.any():
                paint_failure(painter, look, place)
            image = QImage(colors.data, len(columns), len(rows), QImage.Format.Format_ARGB32_Premultiplied)
            painter.drawImage(place, image.copy())  # a vector device may read it after the array is gone
        frame.paint_axes(painter, look, grid_alpha=0)
        if measure == "minimum":
            bold = look.font(13, bold=True)
            title = elided(cells.axis.title, bold, frame.width * 0.7)
            draw_text(painter, frame.rect.right(), look.px(14), title, bold, look.theme.ink, anchor=1)
        else:
            (ticks, title), (low, high) = cells.axis.ticks(max(3, frame.height / look.px(50))), cells.axis.span
            labels = [((place - low) / (high - low), text) for place, text in ticks]
            paint_colour_bar(painter, look, frame.rect, ramp(), labels, title)
        if self.request.over_starts:
            self._paint_minima(painter)

    def _lookup(self, values: Array, shown: Axis, pixels: int) -> tuple[NDArray[np.intp], float, float]:
        """The cell for each pixel along an axis, over the part of it that the cells cover, and that part's ends."""
        places = _coordinate(shown, values)
        low, high = max(shown.span[0], places[0]), min(shown.span[1], places[-1])
        count = max(0, round(max(pixels, len(values)) * (high - low) / (shown.span[1] - shown.span[0])))
        centres = low + (np.arange(count) + 0.5) / max(count, 1) * (high - low)
        return np.searchsorted((places[1:] + places[:-1]) / 2, centres), low, high

    def _paint_minima(self, painter: QPainter) -> None:
        look, minima = self.look, self.request.minima
        numbered = self.scene.view.map.measure == "minimum" and len(minima) <= _NUMBERED_MINIMA
        ring = Marker(0, (9 if numbered else 3.5) * look.scale, look.theme.paper, look.theme.ink, 1.4 * look.scale)
        for number, minimum in enumerate(minima, 1):
            if self.frame.rect.contains(*(place := self.pixels_of(minimum.x, minimum.y))):
                ring.paint(painter, [place])
                if numbered:
                    draw_text(painter, *place, str(number), look.font(11, bold=True), look.theme.ink, anchor=0.5)

    def _sweep_frame(self, cells: Measured) -> Frame:
        return replace(self.frame, y=replace(cells.axis, span=padded(*cells.axis.span, 0.05)))

    def _paint_sweep(self, painter: QPainter, outcomes: "OutcomeMap", cells: Measured) -> None:
        look, frame, heights = self.look, self._sweep_frame(cells), cells.heights[0]
        rect, values = frame.rect, outcomes.axes[0].values
        x, y = self.pixels_of(values)[0], frame.to_pixels(0.0, heights)[1]
        edges = np.clip(np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]]), rect.left(), rect.right())

        def strips(flags: NDArray[np.bool_]) -> list[QRectF]:
            return [QRectF(edges[a], rect.top(), edges[b] - edges[a], rect.height()) for a, b in _stretches(flags)]

        for strip in strips(cells.failed[0]):
            paint_failure(painter, look, strip)
        for strip in strips(np.isnan(heights) & ~cells.failed[0]):
            painter.fillRect(strip, shade(missed_color(look.theme), 0.6))
        frame.paint_axes(painter, look, grid_alpha=0.08)
        if self.scene.view.map.measure == "minimum":
            for number in np.unique(heights[np.isfinite(heights)]):
                middle, half = frame.to_pixels(0.0, number)[1], min(look.px(9), rect.height() / frame.y.span[1] / 2)
                for strip in strips(heights == number):
                    bar = QRectF(strip.left(), middle - half, strip.width(), 2 * half)
                    painter.fillRect(bar, QColor(basin_color(int(number) - 1)))
            return
        x, y = x[:: outcomes.stride], y[:: outcomes.stride]
        Stroke(pen(self._run_color, look.trail_width), clipped(joined(x, y), rect)).paint(painter)

    @cached_property
    def limit(self) -> tuple[Array, Array] | None:
        """The exact stability limit on the rate's axis, for values along the other axis, which it may depend on."""
        request = self.request
        if "rate" not in [axis.name for axis in request.axes]:
            return None
        other = next((axis for axis in request.axes if axis.name != "rate"), None)
        along = np.linspace(*other.span, 48 if other.name == "optimizer.momentum" else 2) if other else np.arange(2.0)
        plans = [request.template.but({other.name: value} if other else {}).plan for value in along.tolist()]
        limits = [stability_limit(request.objective, plan, *plan.start) for plan in plans]
        rates = np.array([limit.rate if limit and limit.exact else np.nan for limit in limits])
        return (rates, along) if np.isfinite(rates).any() else None

    def _paint_limit(self, painter: QPainter) -> list[KeyEntry]:
        if not self.limit:
            return []
        look, rates = self.look, self.limit[0]
        x, y = self.pixels_of(*self.limit[:: 1 if self.request.axes[0].name == "rate" else -1])
        if not len(line := clipped(joined(x, y), self.frame.rect)):
            return []
        Stroke(pen(look.theme.paper, 4 * look.scale), line).paint(painter)
        # One polyline, so that the dashes run on from piece to piece.
        painter.setPen(limit_pen(look))
        ends = np.unique(line.reshape(-1, 2).round(3), axis=0)
        painter.drawPolyline([QPointF(*end) for end in ends.tolist()])
        text = _("stability limit: {rate}").format(rate=f"{rates[0]:.5g}")
        return [line_sample(text if rates[0] == rates[-1] else _("stability limit"), limit_pen(look))]

    def _key(self, cells: Measured, limit: Sequence[KeyEntry]) -> list[KeyEntry]:
        look, request, measure = self.look, self.request, self.scene.view.map.measure
        name = elided(self.scene.run[self.scene.selected].label, look.font(11.5), look.px(140))
        marker = run_marker(look, self.scene, self.scene.selected)
        entries = [
            KeyEntry(name, lambda painter, rect: marker.paint(painter, [(rect.center().x(), rect.center().y())]))
        ]
        if cells.failed.any():
            entries.append(KeyEntry(_("diverged or ended early"), lambda p, rect: paint_failure(p, look, rect)))
        if (np.isnan(cells.heights) & ~cells.failed).any():
            missed = _("never reached {loss}").format(loss=number_text(request.target))
            entries.append(swatch(missed if measure == "speed" else _("near no minimum"), missed_color(look.theme)))
        entries += limit
        for index, minimum in enumerate(request.minima[:_NUMBERED_MINIMA] if measure == "minimum" else ()):
            if (cells.heights == index + 1).any():
                place = (round(value, 9) for value in minimum[: request.objective.dimensions])
                text = f"{index + 1}: ({', '.join(number_text(value, 3) for value in place)})"
                entries.append(swatch(text, basin_color(index)))
        return entries

    @cached_property
    def current(self) -> Span:
        """Where the run itself lies on the map."""
        if self.request.over_starts:
            return self.scene.plans[self.scene.selected].start
        settings = run_settings(self.scene, self.scene.selected)
        return settings[self.request.axes[0].name].value, settings[self.request.axes[-1].name].value

    def pixel_of(self, x: float, y: float) -> tuple[float, float]:
        """On a sweep, it lies on the curve, or at the top where that has a gap."""
        across, down = self.pixels_of(x, y)
        if self.is_sweep:
            down = self.frame.top
            if self.outcomes and self.measured:
                height = self.measured.heights[0, self.outcomes.axes[0].index(x)]
                down = np.fmax(self._sweep_frame(self.measured).to_pixels(0.0, height)[1], down)
        return float(across), float(down)

    def marks(self, position: float) -> list[Mark]:
        if self.snapshot.concealed:
            return []
        look, rect, (x, y) = self.look, self.frame.rect, self.pixel_of(*self.current)
        if not rect.adjusted(-1, -1, 1, 1).contains(x, y):
            return []
        guide = [(x, y, x, rect.bottom())] if self.is_sweep else np.empty((0, 4))
        return [
            *line_marks(guide, pen(look.theme.muted, look.scale), rect),
            marker_mark(Marker(0, 10 * look.scale, look.theme.paper, look.theme.ink, 2 * look.scale), x, y),
            marker_mark(run_marker(look, self.scene, self.scene.selected), x, y),
        ]
