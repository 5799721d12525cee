"""One input: how far the selected run's curve misses each point."""

import math

import numpy as np
from PySide6.QtCore import QPointF

from gdstudio.common.numerals import number_text
from gdstudio.common.types import Array
from gdstudio.figures.data.fit import FitFigure
from gdstudio.figures.figure import Stroke
from gdstudio.figures.run_style import run_color
from gdstudio.plotting.look import pen
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, label_mark, marker_mark
from gdstudio.plotting.segments import clipped, holds

_LABELLED_ROWS = 8
# In a lower plot, labels would cover the curve and the caption.
_LABELLED_HEIGHT = 220
_DECIMALS = 2  # of a label, where the heights span about 10
_GRIP = 8
_KNOB = 7  # pixels of radius
_KNOB_INSET = 18


class ResidualsFigure(FitFigure):
    """The fit, with a stick from each point to the curve. A few sticks also show their residuals."""

    def _parameters(self, position: float) -> Array:
        """The selected run's, gliding between steps as its curve does."""
        run = self.scene.selected
        step = int(position)
        here = self.point_of(run, step)
        if self.snapshot.history(run).steps[self.record_of(run, step)] != step:
            return here
        return here + (position - step) * (self.point_of(run, step + 1) - here)

    def residuals(self, position: float) -> Array:
        """Prediction minus target, for each row."""
        predictions = self.predictor.values(self._parameters(position)[None], self.dataset.x[:, 0])[0]
        return np.asarray(predictions - self.dataset.y)

    def marks(self, position: float) -> list[Mark]:
        return self._with_sticks(super().marks(position), position)

    def passing_marks(self, position: float) -> list[Mark]:
        return self._with_sticks(super().passing_marks(position), position)

    def _with_sticks(self, marks: list[Mark], position: float) -> list[Mark]:
        run = self.scene.selected
        if run not in self.snapshot.racing:
            return marks
        residuals = np.clip(self.residuals(position), -1e145, 1e145)
        x = self.dataset.x[:, 0]
        ends = np.column_stack(self.frame.to_pixels(x, self.dataset.y + residuals))
        sticks = np.hstack([self.data_pixels(), ends])
        line = pen(run_color(self.look, self.scene, run), 2 * self.look.scale, 0.75)
        stroke = Stroke(line, clipped(sticks, self.frame.rect))
        if len(self.snapshot.racing) == 1 and any(holds(self.frame.rect, *end) for end in ends.tolist()):
            marks = marks[:1]  # a lone curve needs no marker, which would pass for a data point
        return [Mark(self.rect, stroke.paint), *marks, *self._labels(residuals)]

    def _labels(self, residuals: Array) -> list[Mark]:
        """Beside each point, on the side away from the curve."""
        if len(residuals) > _LABELLED_ROWS or self.frame.height < self.look.px(_LABELLED_HEIGHT):
            return []
        low, high = self.frame.y.span
        decimals = _DECIMALS - round(math.log10((high - low) / 10))
        labels = []
        for residual, (x, y) in zip(residuals.tolist(), self.data_pixels().tolist(), strict=True):
            words = [number_text(round(residual, decimals) + 0.0, 3)]
            label = label_mark(self.look, words, x, y, self.frame.rect, gap=6)
            if residual < 0:
                y -= label.rect.height() + self.look.px(12)
                label = label_mark(self.look, words, x, y, self.frame.rect, gap=6)
            labels.append(label)
        return labels

    def _starting_line(self) -> Array:
        """The straight line that the scene starts from, as far as it is in the plot: one segment, or none."""
        if not (self._straight and self.scene.start):
            return np.empty((0, 4))
        (curve,) = self.curves(np.array([self.scene.start]))
        return clipped(curve, self.frame.rect)

    def knob_marks(self) -> list[Mark]:
        """Near the ends of the starting line, to show that it can be dragged."""
        look = self.look
        color = run_color(look, self.scene, self.scene.selected)
        knob = Marker(0, _KNOB * look.scale, look.theme.paper, color, 2.2 * look.scale)
        marks = []
        for left, right in self._starting_line().reshape(-1, 2, 2):
            inset = look.px(_KNOB_INSET)
            inwards = (right - left) * inset / max(math.dist(left, right), 2 * inset)
            marks += [marker_mark(knob, *left + inwards), marker_mark(knob, *right - inwards)]
        return marks

    def line_is_at(self, point: QPointF) -> bool:
        """Whether the pointer is on the starting line."""
        curve = self._starting_line()
        if not (len(curve) and self.frame.rect.contains(point)):
            return False
        left, left_y, right, right_y = curve[0].tolist()
        across = right - left
        down = right_y - left_y
        area = abs(across * (point.y() - left_y) - down * (point.x() - left))
        return bool(area < self.look.px(_GRIP) * math.hypot(across, down))
