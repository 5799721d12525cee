"""What every picture is made of: a backdrop that holds still, ink that accumulates, and marks that move."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gdstudio.common.types import Array
from gdstudio.plotting.frame import Frame, Plot
from gdstudio.plotting.look import Look
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, is_small, paint_border
from gdstudio.plotting.plot_item import paint_axes
from gdstudio.plotting.segments import FEW, bounds, draw_segments, length
from gdstudio.session.snapshot import Hover, Snapshot
from gdstudio.work.progress import Work

# Round ends cost up to ten times as much as square ones, so only a stroke within both of these has them.
_ROUND_SEGMENTS = 120
_ROUND_PIXELS = 8000

Result_co = TypeVar("Result_co", covariant=True)


@dataclass(slots=True)
class Stroke:
    """A piece of ink, in pixels: clipped segments (n × 4), then markers at `points` (m × 2)."""

    pen: QPen
    segments: Array
    marker: Marker | None = None
    points: Array | None = None
    # Drawn from only some of the points.
    rough: bool = False

    def _too_much_for_round_ends(self) -> bool:
        count = len(self.segments)
        if count > _ROUND_SEGMENTS:
            return True
        return count > FEW and not self.pen.dashPattern() and length(self.segments) > _ROUND_PIXELS

    def paint(self, painter: QPainter, part: slice = slice(None)) -> None:
        """A part of the segments. The markers come with the last part."""
        line = self.pen
        if self._too_much_for_round_ends():
            line = QPen(line)
            line.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(line)
        draw_segments(painter, self.segments[part])
        is_last = part.stop is None or part.stop >= len(self.segments)
        if is_last and self.marker and self.points is not None:
            self.marker.paint(painter, self.points.tolist())


def covered(strokes: list[Stroke]) -> list[QRectF]:
    """Rectangles that hold the strokes: one for all their lines, where that is small."""
    rects = []
    if lines := [stroke for stroke in strokes if len(stroke.segments)]:
        margin = max(stroke.pen.widthF() for stroke in lines) + 1
        whole = bounds(np.concatenate([stroke.segments for stroke in lines]), margin)
        rects = [whole] if is_small(whole) else [bounds(stroke.segments, margin) for stroke in lines]
    for stroke in strokes:
        if stroke.marker and stroke.points is not None:
            rects += [stroke.marker.rect(x, y) for x, y in stroke.points.tolist()]
    return rects


@dataclass(frozen=True)
class Computation(Generic[Result_co]):
    """Slow work whose result makes a figure complete. Equal keys mean equal results."""

    key: Hashable
    work: Callable[[], Work[Result_co]]
    # How long edits must pause before the work starts.
    delay_ms: int = 120


class Figure:
    """One snapshot at one size, in pixel coordinates. Making one is cheap; it holds no widget."""

    # The picture changes between whole steps. Otherwise it is text, and is redrawn less often while playing.
    animated: ClassVar[bool] = True

    def __init__(self, snapshot: Snapshot, look: Look, size: tuple[int, int]) -> None:
        self.snapshot = snapshot
        self.scene = snapshot.scene
        self.look = look
        self.size = size
        self.rect = QRectF(0, 0, *size)
        # The latest result of `computation`, once there is one.
        self.supplied: object = None

    def computation(self) -> Computation[object] | None:
        return None

    def supply(self, result: object) -> None:
        """Take the result of that work. This comes before anything is painted."""
        self.supplied = result

    def plots(self) -> list[Plot]:
        """The frames that have axes. Each becomes a `PlotItem`."""
        return []

    def backdrop_key(self) -> Hashable:
        """What the backdrop depends on, besides the size, the look and `supplied`."""
        return self.snapshot

    def paint_backdrop(self, painter: QPainter) -> None:
        """Whatever does not depend on the step, except axes."""

    def stand_in(self) -> "Figure | None":
        """For a backdrop that is too slow for one frame: a quick likeness, shown while `backdrop_slices` runs."""
        return None

    def backdrop_slices(self, painter: QPainter) -> Iterator[None]:
        """In place of `paint_backdrop`, for a slow one: with a pause after each few milliseconds of painting."""
        self.paint_backdrop(painter)
        yield

    def underlay(self, *, draft: bool) -> Iterator[Stroke]:
        """Ink that is there from step 0: ghosts and previews."""
        return iter(())

    def strokes(self, first: int, last: int, *, draft: bool = False) -> Iterator[Stroke]:
        """The ink from step `first` to step `last`. A draft may skip points to be quick."""
        return iter(())

    def marks(self, position: float) -> list[Mark]:
        return []

    def passing_marks(self, position: float) -> list[Mark]:
        """In place of `marks` while the race plays on the screen, where they may leave out detail to be quick."""
        return self.marks(position)

    def hover_at(self, point: QPointF, step: int) -> Hover | None:
        return None

    def hover_marks(self, hover: Hover, step: int, *, pointed: bool) -> list[Mark]:
        """`pointed` is true in the pane under the pointer, which also gives the values."""
        return []

    def probe_at(self, point: QPointF) -> tuple[float, ...] | None:
        """For a picture of the surface: the place at that pixel."""
        return None

    def probe_marks(self, place: tuple[float, ...], pointer: QPointF | None) -> list[Mark]:
        """What goes with that place on the surface. `pointer` is given in the pane that it is over."""
        return []

    def ground_slices(self, painter: QPainter) -> Iterator[None]:
        """The paper, the backdrop and each plot's border. A `ViewBox`'s own would cut a trail along the edge."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(self.rect, QColor(self.look.theme.paper))
        yield from self.backdrop_slices(painter)
        for plot in self.plots():
            paint_border(painter, self.look, plot.frame.rect)

    def paint_ground(self, painter: QPainter) -> None:
        for __ in self.ground_slices(painter):
            pass

    def paint_axes(self, painter: QPainter) -> None:
        """For a picture outside a pane. On the main thread only."""
        if plots := self.plots():
            paint_axes(painter, plots, self.look, self.rect)

    def paint(self, painter: QPainter, position: float) -> None:
        """The whole picture, as the screen shows it at rest."""
        self.paint_ground(painter)
        for stroke in (*self.underlay(draft=False), *self.strokes(0, int(position))):
            stroke.paint(painter)
        self.paint_axes(painter)
        for mark in self.marks(position):
            mark.paint(painter)


class PlotFigure(Figure):
    """A figure with data coordinates. A `frame` that is given takes the place of the one that suits the data."""

    def __init__(self, snapshot: Snapshot, look: Look, size: tuple[int, int], *, frame: Frame | None = None) -> None:
        super().__init__(snapshot, look, size)
        if frame:
            self.frame = frame

    @cached_property
    def frame(self) -> Frame:
        raise NotImplementedError


class PagedFigure(Figure):
    """A figure that may have more rows than fit, of which `scrolled` lie above its top."""

    def __init__(self, snapshot: Snapshot, look: Look, size: tuple[int, int], *, scrolled: int = 0) -> None:
        super().__init__(snapshot, look, size)
        self.scrolled = scrolled

    @property
    def page(self) -> int:
        """How many rows fit."""
        raise NotImplementedError

    def row_count(self, step: int) -> int:
        raise NotImplementedError
