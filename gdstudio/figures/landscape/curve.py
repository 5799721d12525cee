"""A one-parameter loss as a curve, with the tangent at each run."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from gdstudio.common.i18n import _
from gdstudio.common.numerals import reading_text
from gdstudio.engine.problems.fields import in_plane
from gdstudio.engine.problems.likeness import EXACT_ROWS
from gdstudio.engine.problems.loss_function import Order
from gdstudio.figures.annotations import Annotator
from gdstudio.figures.figure import Stroke
from gdstudio.figures.landscape.plane import PlaneFigure
from gdstudio.figures.landscape.probe import Sounding
from gdstudio.figures.run_style import run_color
from gdstudio.figures.trail_points import Trail
from gdstudio.lesson.annotation import Annotation
from gdstudio.plotting.frame import Axis, Frame, Plot
from gdstudio.plotting.look import pen
from gdstudio.plotting.marks import Mark, label_mark, line_marks
from gdstudio.plotting.segments import clipped, holds, joined

_TANGENT_REACH = 110  # pixels to each side
_SLOPE_GAP = 18
_SLOPE_DECIMALS = 2  # where the plot's diagonal has a slope of about 1


class CurveFigure(PlaneFigure):
    """The loss against its one parameter."""

    @cached_property
    def frame(self) -> Frame:
        across, up = map(Axis, self.snapshot.wanted_ranges, self.axis_names)
        return Frame.within(self.size, self.look, across, up)

    def plots(self) -> list[Plot]:
        return [Plot(self.frame, "faint")]

    def trail(self, run: int) -> Trail:
        return super().trail(run)._replace(y=self.snapshot.history(run).losses)

    def pixel_at(self, x: float, y: float, loss: float) -> tuple[float, float]:
        return super().pixel_at(x, loss, loss)

    def cells(self, pixels: float) -> tuple[int, int]:
        return int(2 * self.frame.width / pixels) + 8, 1

    @np.errstate(all="ignore")
    def _loss_and_slope(self, x: float) -> tuple[float, float]:
        """Where all rows are too many for each frame, they are read off the curve."""
        field = self.snapshot.surface.shown
        if field.work <= EXACT_ROWS:
            loss, slope, __ = field.on_floats(Order.SLOPE)(x, 0.0)
            return loss, slope
        places = self.relief.x
        losses = self.relief.z[0]
        slopes = np.gradient(losses, places)
        return float(np.interp(x, places, losses)), float(np.interp(x, places, slopes, np.nan, np.nan))

    def pixel_of_point(self, point: tuple[float, ...]) -> tuple[float, float]:
        x, y = in_plane(point)
        return self.pixel_at(x, y, self._loss_and_slope(x)[0])

    def annotate(self, annotator: Annotator, annotation: Annotation) -> None:
        super().annotate(annotator, annotation)
        if annotation.loss is not None:
            annotator.level(annotation.words, float(self.frame.to_pixels(0.0, annotation.loss)[1]))

    def paint_backdrop(self, painter: QPainter) -> None:
        theme = self.look.theme
        rect = self.frame.rect
        x = self.frame.to_pixels(self.relief.x, 0.0)[0]
        y = self.frame.to_pixels(0.0, self.relief.z[0])[1]
        ground = np.clip(np.nan_to_num(y, nan=rect.bottom()), rect.top(), rect.bottom())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ground[1]))
        painter.drawPolygon(
            QPolygonF([rect.bottomLeft(), *map(QPointF, x.tolist(), ground.tolist()), rect.bottomRight()])
        )
        Stroke(pen(theme.muted, 2.5 * self.look.scale), clipped(joined(x, y), rect)).paint(painter)
        self.paint_minima(painter)

    def probe_marks(self, place: tuple[float, ...], pointer: QPointF | None) -> list[Mark]:
        return [] if pointer is None else Sounding(self, place).marks((pointer.x(), pointer.y()))

    def _slope(self, run: int, step: int) -> float:
        return self._loss_and_slope(self.snapshot.place(run, step)[0])[1]

    def _angle(self, run: int, step: int) -> float:
        """Of the tangent, on the screen."""
        (x0, x1), (y0, y1) = self.frame.ranges
        stretch = self.frame.height / (y1 - y0) * (x1 - x0) / self.frame.width
        return math.atan(self._slope(run, step) * stretch)

    def marks(self, position: float) -> list[Mark]:
        if "slope" in self.scene.view.omit:
            return super().marks(position)
        tangents = []
        for run in self.snapshot.racing:
            x, y = self.pixel_of(run, int(position))
            angle = self._angle(run, int(position))
            across = self.look.px(_TANGENT_REACH) * np.cos(angle)
            down = -self.look.px(_TANGENT_REACH) * np.sin(angle)
            tangent = [(x - across, y - down, x + across, y + down)]
            # The rim sets it off from the curve, along which it lies.
            tangents += line_marks(tangent, pen(self.look.theme.paper, 4.2 * self.look.scale), self.bounds)
            line = pen(run_color(self.look, self.scene, run), 2.6 * self.look.scale, style=Qt.PenStyle.DashLine)
            tangents += line_marks(tangent, line, self.bounds)
        return tangents + super().marks(position) + self._slope_label(int(position))

    def slope_words(self, step: int) -> str | None:
        """Of a lone run's tangent. It waits for a question's reveal, as it may be the answer."""
        if len(self.snapshot.racing) != 1 or "slope" in self.scene.view.omit:
            return None
        slope = self.snapshot.answer(lambda: self._slope(self.snapshot.racing[0], step))
        if slope is None or not math.isfinite(slope):
            return None
        (x0, x1), (y0, y1) = self.frame.ranges
        decimals = _SLOPE_DECIMALS - math.floor(math.log10(y1 - y0) - math.log10(x1 - x0))
        return _("slope = {slopes}").format(slopes=reading_text(round(float(slope), decimals) + 0.0))

    def _slope_label(self, step: int) -> list[Mark]:
        """Above the tangent, and clear of it. It gives way to the scene's own labels."""
        words = self.slope_words(step)
        if not words:
            return []
        run = self.snapshot.racing[0]
        x, y = self.pixel_of(run, step)
        if not holds(self.bounds, x, y):
            return []
        card = label_mark(self.look, [words], x, y, self.frame.rect).rect
        angle = self._angle(run, step)
        clearance = (card.width() * abs(math.sin(angle)) + card.height() * math.cos(angle)) / 2
        away = clearance + self.look.px(_SLOPE_GAP)
        card.moveCenter(QPointF(x - away * math.sin(angle), y - away * math.cos(angle)))
        left = max(card.left(), self.frame.left)
        top = max(card.top(), self.frame.top)
        label = label_mark(self.look, [words], left, top, self.frame.rect, gap=0)
        return [] if self.annotator.labels_meet(label.rect) else [label]
