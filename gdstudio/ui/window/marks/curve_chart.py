"""One of a goal's scores against time, with a line for each attempt."""

import math
import time
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gdstudio.analysis.marking.attempts import Curve, Curves
from gdstudio.analysis.tasks.checking import task_of
from gdstudio.common.i18n import _
from gdstudio.common.types import Array
from gdstudio.figures.figure import Stroke
from gdstudio.lesson.model import Scene
from gdstudio.plotting import segments
from gdstudio.plotting.frame import Axis, Frame, Plot, padded
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import label_mark
from gdstudio.plotting.painting import clear_image, reports_errors
from gdstudio.plotting.plot_item import paint_axes
from gdstudio.plotting.text import draw_text, text_width

# How far a log axis goes below the goal, and above the highest start. Lines that go further leave the plot.
_DECADES_BELOW = 5
_DECADES_ABOVE = 1
_FEW_CURVES = 30
_INK_S = 0.012  # for each frame


def _value_axis(scene: Scene, curves: Curves, target: str) -> Axis:
    goal = task_of(scene).targets[target]
    titles = {"validation_loss": _("Validation loss"), "validation_accuracy": _("Validation accuracy")}
    title = titles.get(target, scene.problem.loss_title)
    values = np.concatenate([[goal], *(curve.scores[target] for curve in curves.curves)])
    values = values[np.isfinite(values)]
    first = float(np.nanmax([goal, *(curve.scores[target][0] for curve in curves.curves)]))
    low = float(values.min())
    high = float(values.max())
    if target == "validation_accuracy":
        return Axis(padded(low, high), title)
    if low < 0 or goal <= 0:
        reach = first - goal or abs(goal) or 1
        return Axis(padded(max(low, goal - reach), min(high, first + reach / 2)), title)
    bottom = math.log10(max(low, goal / 10**_DECADES_BELOW))
    top = math.log10(min(high, first * 10**_DECADES_ABOVE))
    return Axis(padded(bottom, top), title, logarithmic=True)


class CurveChart(QWidget):
    """Time runs to the right, so the lines are inked once, and playing only uncovers them."""

    def __init__(self, scene: Scene, curves: Curves, target: str, look: Look) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._curves = curves
        self._target = target
        self._goal = task_of(scene).targets[target]
        self._look = look
        self._time = Axis((0, curves.end or 1), _("epoch") if curves.counts_epochs else _("step"), whole=True)
        self._values = _value_axis(scene, curves, target)
        self._share = 0.0
        right = sum(curve.right for curve in curves.curves)
        self._key = {
            True: _("reached the goal: {count}").format(count=right),
            False: _("missed it: {count}").format(count=len(curves.curves) - right),
        }
        self.setAccessibleName(f"{self._values.title}. {self._key[True]}; {self._key[False]}")
        self._frame: Frame | None = None
        self.inked = False

    @property
    def frame(self) -> Frame:
        return Frame.within((self.width(), self.height()), self._look, self._time, self._values)

    def show_share(self, share: float) -> None:
        self._share = share
        self.update()

    def _heights(self, values: Array) -> Array:
        if self._values.logarithmic:
            return np.log10(np.clip(values, 1e-300, 1e300))
        return np.clip(values, -1e145, 1e145)

    def _pixels(self, frame: Frame, curve: Curve) -> Array:
        """[x or y, point], thinned so that spikes are kept."""
        heights = self._heights(curve.scores[self._target])
        kept = segments.extremes(heights[None], frame.width)
        return np.array(frame.to_pixels(self._curves.times(curve)[kept], heights[kept]))

    def _marker(self, right: bool) -> Marker:
        theme = self._look.theme
        return Marker(int(not right), 4 * self._look.scale, theme.accent if right else theme.danger, theme.paper, 1)

    def _blank(self) -> QImage:
        return clear_image(self.width(), self.height(), self.devicePixelRatioF())

    def _begin(self, frame: Frame) -> None:
        self._frame = frame
        self._ground = self._blank()
        with QPainter(self._ground) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(self._look.theme.paper))
            paint_axes(painter, [Plot(frame)], self._look, QRectF(self.rect()))
            self._paint_key(painter, frame)
        self._ink = self._blank()
        self._lines: list[tuple[bool, Array]] = []
        self._inking = self._inked_lines(frame)
        self.inked = False

    def _paint_key(self, painter: QPainter, frame: Frame) -> None:
        look = self._look
        font = look.font(12)
        y = frame.top - look.px(13)
        right = frame.rect.right()
        for is_right in (False, True):
            draw_text(painter, right, y, self._key[is_right], font, look.theme.ink, anchor=1)
            right -= text_width(self._key[is_right], font) + look.px(9)
            self._marker(is_right).paint(painter, [(right, y)])
            right -= look.px(18)

    def _inked_lines(self, frame: Frame) -> Iterator[None]:
        is_few = len(self._curves.curves) <= _FEW_CURVES
        width = self._look.scale * (1.8 if is_few else 1.1)
        for curve in self._curves.curves:
            pixels = self._pixels(frame, curve)
            self._lines.append((curve.right, pixels))
            line = pen(self._marker(curve.right).fill, width, 0.8 if is_few else 0.45)
            with QPainter(self._ink) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                Stroke(line, segments.clipped(segments.joined(*pixels), frame.rect)).paint(painter)
            yield

    def _ink_more(self) -> None:
        """A large class takes several frames."""
        deadline = time.perf_counter() + _INK_S
        for __ in self._inking:
            if time.perf_counter() > deadline:
                self.update()
                return
        self.inked = True

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.frame
        if frame != self._frame or self._ink.devicePixelRatio() != self.devicePixelRatioF():
            self._begin(frame)
        self._ink_more()
        now = float(frame.to_pixels(self._share * self._curves.end, 0.0)[0])
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._ground)
            painter.setClipRect(QRectF(0, 0, now + 1, self.height()))
            painter.drawImage(0, 0, self._ink)
            painter.setClipping(False)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_goal(painter, frame)
            self._paint_heads(painter, frame, now)

    def _paint_goal(self, painter: QPainter, frame: Frame) -> None:
        y = float(frame.to_pixels(0.0, float(self._heights(np.array(self._goal))))[1])
        painter.setPen(pen(self._look.theme.ink, 1.4 * self._look.scale, style=Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(frame.left, y, frame.rect.right(), y))
        label_mark(self._look, [_("goal")], frame.left, y, frame.rect, gap=4).paint(painter)

    def _paint_heads(self, painter: QPainter, frame: Frame, now: float) -> None:
        heads: dict[bool, set[tuple[float, float]]] = {False: set(), True: set()}
        for right, (x, y) in self._lines:
            height = float(np.interp(now, x, y))
            if now <= x[-1] + 0.5 and frame.top <= height <= frame.rect.bottom():
                heads[right].add((now, round(height)))
        for right, points in heads.items():
            self._marker(right).paint(painter, sorted(points))
