"""A line search as it is sketched on a blackboard: the loss against the rate, and the rates that were tried."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gdstudio.analysis.searched_line import SearchedLine, Trial
from gdstudio.common.i18n import _
from gdstudio.common.notation import noted, rate_symbol
from gdstudio.common.numerals import number_text
from gdstudio.common.types import Array
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.segments import clipped, draw_segments
from gdstudio.plotting.text import draw_text, elided, text_width

# Above the first loss, the sketch has room for at most this many times the fall below it.
_HIGHEST_RISE = 1.5
_MARGIN = 0.1
_FARTHEST_PIXEL = 1e6


class LineSketch:
    """A key on top, the plot, and the tried rates under its axis."""

    def __init__(self, line: SearchedLine, look: Look, rect: QRectF, color: str) -> None:
        self._line = line
        self._look = look
        self._rect = rect
        self._color = color
        self._font = look.font(11)
        self._first_loss = float(line.losses[0])
        left = text_width("0.0000", self._font) + look.px(8)
        self._plot = rect.adjusted(left, look.px(24), -look.px(14), -look.px(20))
        self._low, self._high = self._loss_range()

    def _loss_range(self) -> tuple[float, float]:
        first = self._first_loss
        finite = self._line.losses[np.isfinite(self._line.losses)]
        lowest = float(finite.min(initial=first))
        fall = first - lowest or abs(first) or 1.0
        highest = min(float(finite.max(initial=first)), first + _HIGHEST_RISE * fall)
        margin = _MARGIN * max(highest - lowest, fall)
        return lowest - margin, highest + margin

    @np.errstate(all="ignore")
    def _pixels(self, rates: Array, losses: Array) -> Array:
        plot = self._plot
        x = plot.left() + plot.width() * rates / self._line.rates[-1]
        y = plot.bottom() - plot.height() * (losses - self._low) / (self._high - self._low)
        return np.column_stack([x, np.clip(y, -_FARTHEST_PIXEL, _FARTHEST_PIXEL)])

    def place(self, trial: Trial) -> QPointF:
        """A loss that is too high, or is no number, is put on the top edge."""
        loss = np.fmin(trial.loss, self._high)
        ((x, y),) = self._pixels(np.array([trial.rate]), np.array([loss]))
        return QPointF(x, y)

    def paint(self, painter: QPainter) -> None:
        line = self._line
        look = self._look
        self._paint_axes(painter)
        if line.bound_slope is not None:
            ends = line.rates[[0, -1]]
            painter.setPen(pen(look.theme.accent, 1.4 * look.scale, style=Qt.PenStyle.DashLine))
            self._paint_curve(painter, ends, self._first_loss + line.bound_slope * ends)
        painter.setPen(pen(look.theme.ink, 1.8 * look.scale))
        self._paint_curve(painter, line.rates, line.losses)
        for trial in line.rejected:
            self._paint_cross(painter, self.place(trial))
        self._paint_dot(painter, self.place(line.found))
        self._paint_key(painter)

    def _paint_curve(self, painter: QPainter, rates: Array, losses: Array) -> None:
        points = self._pixels(rates, losses)
        draw_segments(painter, clipped(np.hstack([points[:-1], points[1:]]), self._plot))

    def _paint_axes(self, painter: QPainter) -> None:
        look = self._look
        plot = self._plot
        muted = look.theme.muted
        painter.setPen(pen(muted, look.scale))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        painter.drawLine(plot.bottomLeft(), plot.topLeft())
        draw_text(painter, plot.right() + look.px(4), plot.bottom(), rate_symbol(), self._font, muted)
        draw_text(painter, self._rect.left(), self._rect.top() + look.px(10), noted("L(θ − μd)"), self._font, muted)
        self._paint_rates(painter)
        self._paint_losses(painter)

    def _paint_rates(self, painter: QPainter) -> None:
        """The rate that was found comes first, and a number that would touch an earlier one is left out."""
        look = self._look
        bottom = self._plot.bottom()
        taken: list[QRectF] = []
        for trial in (self._line.found, *self._line.rejected, Trial(0, self._first_loss)):
            point = self.place(trial)
            painter.setPen(pen(look.theme.muted, look.scale, 0.6, style=Qt.PenStyle.DotLine))
            painter.drawLine(point, QPointF(point.x(), bottom))
            text = number_text(trial.rate, 3)
            width = text_width(text, self._font) + look.px(6)
            room = QRectF(point.x() - width / 2, bottom, width, 1)
            if not any(map(room.intersects, taken)):
                taken.append(room)
                draw_text(painter, point.x(), bottom + look.px(10), text, self._font, look.theme.ink, anchor=0.5)

    def _paint_losses(self, painter: QPainter) -> None:
        look = self._look
        right = self._plot.left() - look.px(5)
        start = Trial(0, self._first_loss)
        found = self._line.found
        are_apart = self.place(found).y() - self.place(start).y() > look.px(13)
        read_differently = number_text(found.loss, 3) != number_text(start.loss, 3)
        for trial in (start, found) if are_apart and read_differently else (start,):
            text = number_text(trial.loss, 3)
            draw_text(painter, right, self.place(trial).y(), text, self._font, look.theme.ink, anchor=1)

    def _paint_cross(self, painter: QPainter, point: QPointF) -> None:
        arm = self._look.px(4)
        painter.setPen(pen(self._look.theme.danger, 2 * self._look.scale))
        for down in (arm, -arm):
            painter.drawLine(point - QPointF(arm, down), point + QPointF(arm, down))

    def _paint_dot(self, painter: QPainter, point: QPointF) -> None:
        radius = self._look.px(5)
        painter.setPen(pen(self._look.theme.paper, self._look.scale))
        painter.setBrush(QColor(self._color))
        painter.drawEllipse(point, radius, radius)

    def _paint_key(self, painter: QPainter) -> None:
        """From the right."""
        look = self._look
        y = self._rect.top() + look.px(10)
        right = self._rect.right()
        if self._line.bound_slope is None:
            left = self._paint_caption(painter, _("the first minimum"), right, y)
            self._paint_dot(painter, QPointF(left - look.px(9), y))
            return
        if self._line.rejections:
            left = self._paint_caption(painter, _("rejected: {count}").format(count=self._line.rejections), right, y)
            self._paint_cross(painter, QPointF(left - look.px(9), y))
            right = left - look.px(22)
        left = self._paint_caption(painter, _("Armijo's bound"), right, y)
        painter.setPen(pen(look.theme.accent, 1.4 * look.scale, style=Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(left - look.px(20), y, left - look.px(4), y))

    def _paint_caption(self, painter: QPainter, text: str, right: float, y: float) -> float:
        """Returns its left end."""
        text = elided(text, self._font, right - self._plot.left() - self._look.px(34))
        draw_text(painter, right, y, text, self._font, self._look.theme.muted, anchor=1)
        return right - text_width(text, self._font)
