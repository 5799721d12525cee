"""The landscape from above: bands, lines and a colour bar."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, cast

import contourpy
import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPaintEngine, QPainter, QPainterPath

from gdstudio.common.types import Array
from gdstudio.engine.problems.likeness import Ranges
from gdstudio.figures.axis_titles import loss_title
from gdstudio.figures.figure import Computation
from gdstudio.figures.landscape.levels import LEVEL_CELLS
from gdstudio.figures.landscape.line_labels import LineLabel, LineLabels
from gdstudio.figures.landscape.plane import PlaneFigure
from gdstudio.figures.landscape.probe import Sounding
from gdstudio.figures.landscape.relief import Grid, Survey
from gdstudio.plotting.colour_bar import BAR_MARGIN, level_labels, paint_colour_bar
from gdstudio.plotting.frame import Axis, Frame, Plot
from gdstudio.plotting.look import pen
from gdstudio.plotting.marks import Mark
from gdstudio.plotting.straightening import straightened
from gdstudio.plotting.text import title_less
from gdstudio.plotting.tints import mixed
from gdstudio.session.snapshot import Snapshot

if TYPE_CHECKING:
    from contourpy._contourpy import LineReturn_ChunkCombinedOffset

_EQUAL_UNITS_UP_TO = 3  # the ratio of the two ranges


def allows_equal_units(snapshot: Snapshot) -> bool:
    """A section is framed around its trails, which should fill it."""
    across, up = (high - low for low, high in snapshot.landscape.ranges)
    return not snapshot.section and 1 / _EQUAL_UNITS_UP_TO <= across / up <= _EQUAL_UNITS_UP_TO


def _path(
    painter: QPainter, points: Array, offsets: NDArray[np.uint32], gaps: Sequence[LineLabel] = ()
) -> QPainterPath:
    is_vector = painter.paintEngine().type() != QPaintEngine.Type.Raster
    if is_vector and not gaps:  # a gap is cut by its points
        points, offsets = straightened(points, offsets)
    connect = np.ones(len(points), np.int32)
    connect[offsets[1:] - 1] = 0
    for label in gaps:
        covered = label.covers(points)
        connect[covered | np.roll(covered, -1)] = 0
    return pg.arrayToQPath(points[:, 0], points[:, 1], connect, finiteCheck=False)  # type: ignore[no-any-return]


class ContourFigure(PlaneFigure):
    """The surface from above, as bands between contour lines."""

    # It stands in for the exact picture.
    _draft = False

    @cached_property
    def frame(self) -> Frame:
        return self._framing(self.snapshot.wanted_ranges)

    def _framing(self, ranges: Ranges) -> Frame:
        x, y = map(Axis, ranges, self.axis_names)
        frame = Frame.within(self.plot_size, self.look, x, y, right=BAR_MARGIN)
        if not (self.scene.view.equal_units and allows_equal_units(self.snapshot)):
            return frame
        # The plot keeps its size and shows more ground, so that a circle is round.
        unit = max((x.span[1] - x.span[0]) / frame.width, (y.span[1] - y.span[0]) / frame.height)
        x, y = (
            replace(axis, span=((sum(axis.span) - unit * pixels) / 2, (sum(axis.span) + unit * pixels) / 2))
            for axis, pixels in ((x, frame.width), (y, frame.height))
        )
        return replace(frame, x=x, y=y)

    def plots(self) -> list[Plot]:
        return [Plot(self.frame, "faint")]

    def cells(self, pixels: float) -> tuple[int, int]:
        pixels *= max(1, max(self.size) / 1100)
        return int(self.frame.width / pixels) + 8, int(self.frame.height / pixels) + 8

    @cached_property
    def outline_grids(self) -> tuple[Grid, Grid]:
        """The view, and the view before zooming."""
        home = self._framing(self.snapshot.landscape.ranges)
        return Grid(self.frame.ranges, LEVEL_CELLS), Grid(home.ranges, LEVEL_CELLS)

    @cached_property
    def levels(self) -> list[float]:
        return self.levels_of(*self.outline_grids)

    def computation(self) -> Computation[Survey]:
        if not self.layers:
            return super().computation()
        from gdstudio.figures.landscape.layers import with_slopes

        return with_slopes(super().computation(), self)

    def stand_in(self) -> "ContourFigure | None":
        if not (self.supplied or self.layers):
            return None
        likeness = ContourFigure(self.snapshot, self.look, self.size)
        likeness._draft = True
        return likeness

    def backdrop_slices(self, painter: QPainter) -> Iterator[None]:
        look = self.look
        levels = self.levels
        colors = list(look.ramp(self.scene.view.colors).map(np.linspace(0, 1, len(levels) + 1), mode="qcolor"))
        yield from self._paint_relief(painter, levels, colors)
        labels, offset = level_labels(levels)
        title = title_less(loss_title(self.scene), offset)
        paint_colour_bar(painter, look, self.frame.rect, colors, labels, title)
        if self.layers:
            from gdstudio.figures.landscape.layers import paint_layers

            yield from paint_layers(painter, self, draft=self._draft)
        self.paint_minima(painter)

    def probe_marks(self, place: tuple[float, ...], pointer: QPointF | None) -> list[Mark]:
        return [] if pointer is None else Sounding(self, place).marks((pointer.x(), pointer.y()))

    def marks(self, position: float) -> list[Mark]:
        return self._marks(position, passing=False)

    def passing_marks(self, position: float) -> list[Mark]:
        return self._marks(position, passing=True)

    def _marks(self, position: float, *, passing: bool) -> list[Mark]:
        if not self.layers:
            return super().marks(position)
        from gdstudio.figures.landscape.layers import layer_marks

        shapes, labels = layer_marks(self, position, passing=passing)
        return shapes + super().marks(position) + labels

    def _paint_relief(self, painter: QPainter, levels: list[float], colors: list[QColor]) -> Iterator[None]:
        relief = self.relief
        theme = self.look.theme
        undefined = np.isnan(relief.z)
        generator = contourpy.contour_generator(
            self.frame.to_pixels(relief.x, 0.0)[0],
            self.frame.to_pixels(0.0, relief.y)[1],
            np.ma.masked_array(relief.z, undefined) if undefined.any() else relief.z,
            line_type="ChunkCombinedOffset",
            fill_type="ChunkCombinedOffset",
        )
        if undefined.any():
            painter.fillRect(self.frame.rect, QBrush(QColor(theme.border), Qt.BrushStyle.BDiagPattern))
        # The lines cover the bands' edges, so the bands need no smoothing.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for color, (low, high) in zip(colors, pairwise([-np.inf, *levels, np.inf]), strict=True):
            if (band := generator.filled(low, high))[0][0] is not None:
                painter.fillPath(_path(painter, band[0][0], band[1][0]), color)  # type: ignore[arg-type]
                yield
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        labels = LineLabels(self.frame, self.look, relief, levels) if self.scene.view.level_labels else None
        # Opaque, since a PDF holds a clear line as its outline, at many times the size.
        line = pen(mixed(theme.contour, theme.ground[1], 0.1), 1)
        for level in levels:
            (points,), (offsets,) = cast("LineReturn_ChunkCombinedOffset", generator.lines(level))
            if points is not None and offsets is not None:
                gaps = labels.add(level, points, offsets) if labels else ()
                painter.strokePath(_path(painter, points, offsets, gaps), line)
                yield
        if labels:
            labels.paint(painter)
