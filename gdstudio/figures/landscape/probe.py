"""What the landscape tells of the place under the pointer: its height and its gradient."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gdstudio.common.i18n import _
from gdstudio.common.numerals import listed, reading_text
from gdstudio.engine.problems.likeness import EXACT_ROWS
from gdstudio.engine.problems.loss_function import Order
from gdstudio.figures.axis_titles import loss_title
from gdstudio.figures.landscape.arrows import paint_arrows, stretch
from gdstudio.figures.landscape.plane import PlaneFigure
from gdstudio.plotting.look import pen
from gdstudio.plotting.marks import Mark, label_mark, line_marks, ring_mark
from gdstudio.plotting.segments import holds

_ARROW = 38  # pixels, whatever the slope
_GAP = 18


class Sounding:
    """A place on a picture of the surface. Its numbers wait for a question's reveal, as they may be its answer."""

    def __init__(self, figure: PlaneFigure, place: tuple[float, ...]) -> None:
        self._figure = figure
        self._place = place
        self._is_curve = len(place) == 1

    @np.errstate(all="ignore")
    def _measured(self) -> tuple[float, list[float]]:
        """The loss and the gradient. A costly loss is read off the picture. A section's slope is not the gradient."""
        figure = self._figure
        field = figure.snapshot.surface.shown
        x = self._place[0]
        y = 0.0 if self._is_curve else self._place[1]
        if field.work > EXACT_ROWS or figure.snapshot.section:
            relief = figure.relief
            return float(relief.z[np.abs(relief.y - y).argmin(), np.abs(relief.x - x).argmin()]), []
        loss, *gradient = field.on_floats(Order.SLOPE)(x, y)
        return float(loss), [float(slope) for slope in gradient[: len(self._place)]]

    @cached_property
    def _shown(self) -> tuple[float, list[float]] | None:
        return self._figure.snapshot.answer(self._measured)

    def read(self) -> list[str]:
        named = zip(self._figure.axis_names, self._place, strict=False)
        lines = [listed(f"{name} = {reading_text(value)}" for name, value in named)]
        if self._shown is None:
            return lines
        loss, gradient = self._shown
        if not math.isfinite(loss):
            return [*lines, _("The loss is not defined here.")]
        title = loss_title(self._figure.scene)
        if not gradient:
            return [*lines, f"{title} ≈ {reading_text(loss)}"]
        wording = _("slope = {slopes}") if self._is_curve else _("gradient = ({slopes})")
        return [*lines, f"{title} = {reading_text(loss)}", wording.format(slopes=listed(map(reading_text, gradient)))]

    def marks(self, pointer: tuple[float, float]) -> list[Mark]:
        figure = self._figure
        shapes = self._shapes(*self._shown, pointer) if self._shown else []
        label = label_mark(figure.look, self.read(), *pointer, figure.rect, _GAP)
        # The arrow lies on top, as it may point into the card.
        return [label, *shapes]

    def _shapes(self, loss: float, gradient: list[float], pointer: tuple[float, float]) -> list[Mark]:
        if not gradient or not np.isfinite([loss, *gradient]).all():
            return []
        return self._tangent(loss, gradient[0]) if self._is_curve else self._arrow(gradient, pointer)

    def _along(self, direction: list[float]) -> tuple[float, float]:
        """An arrow's length in that direction of the data, in pixels."""
        across, down = np.array(direction) / np.abs(direction).max() * stretch(self._figure.frame)
        scale = self._figure.look.px(_ARROW) / math.hypot(across, down)
        return across * scale, down * scale

    def _tangent(self, loss: float, slope: float) -> list[Mark]:
        figure = self._figure
        look = figure.look
        x, y = figure.pixel_at(self._place[0], 0.0, loss)
        if not holds(figure.bounds, x, y):
            return []
        across, down = self._along([1, slope])
        line = pen(look.theme.ink, 1.8 * look.scale)
        tangent = line_marks([(x - across, y - down, x + across, y + down)], line, figure.bounds)
        return [*tangent, ring_mark(x, y, look.px(4), line)]

    def _arrow(self, gradient: list[float], pointer: tuple[float, float]) -> list[Mark]:
        """Uphill."""
        if not any(gradient):
            return []
        look = self._figure.look
        bounds = self._figure.bounds
        x, y = pointer
        across, down = self._along(gradient)
        arrow = np.array([[x, y, x + across, y + down]])
        reach = look.px(_ARROW + 4)
        rect = QRectF(x - reach, y - reach, 2 * reach, 2 * reach)
        width = 1.8 * look.scale
        return [Mark(rect, lambda painter: paint_arrows(painter, arrow, look.theme.ink, width, look.px(9), bounds))]
