"""The loss against the step."""

import math
from functools import cached_property

import numpy as np

from gdstudio.engine.track import LOSS
from gdstudio.figures.frame import Axis, padded
from gdstudio.figures.series import SeriesFigure
from gdstudio.formula.functions import Array, Numbers
from gdstudio.i18n import _

_MOST_DECADES = 18


class LossFigure(SeriesFigure):
    series = LOSS

    @cached_property
    def _histories(self) -> tuple[list[Array], bool]:
        """The losses that set the axis, and whether a run leaves it. A diverged run counts until it departs."""
        race, histories, escapes = self.snapshot.race, [], False
        for run in self.snapshot.visible or [0]:
            status, since = race.outcome(run)
            losses = race.tracks[run].table(self.snapshot.reached)[LOSS]
            histories.append(losses[: max(since, 1)] if status == "diverged" else losses)
            escapes |= status == "diverged"
        return histories, escapes

    @cached_property
    def _floor(self) -> float:
        """What is subtracted from every loss."""
        if self.scene.view.loss_axis != "excess":
            return 0.0
        lowest, seen = self.snapshot.landscape.lowest, min(float(losses.min()) for losses in self._histories[0])
        return seen if lowest is None else min(lowest, seen)

    def value_axis(self) -> Axis:
        (histories, escapes), mode, title = self._histories, self.scene.view.loss_axis, self.scene.problem.loss_title
        low = min(float(losses.min()) for losses in histories) - self._floor
        high = max(float(losses.max()) for losses in histories) - self._floor
        start = max(float(losses[0]) for losses in histories) - self._floor
        if mode == "excess":
            title = _("{loss} − minimum").format(loss=title)
        if mode == "linear" or low < 0 or not 1e-200 < high < 1e250:
            drop = start - low or abs(start)
            high = max(min(high, start + 20 * drop), start + drop * escapes)
            return Axis(padded(0 if 0 <= low < high / 4 else low, high), title)
        least = min(
            float(np.min(losses - self._floor, where=losses > self._floor, initial=high)) for losses in histories
        )
        # Below this, a distance above the minimum is rounding error.
        bottom = math.log10(max(least, 1e-15 * abs(self._floor), min(start or high, high) * 10.0**-_MOST_DECADES))
        top = math.log10(high)
        top += max(1.0, 0.3 * (top - bottom)) * escapes
        bottom, top = padded(min(bottom, top), top) if top - bottom > 1e-4 else (top - 0.5, top + 0.5)
        if top - bottom > 1.5:  # in quarter decades, so that a drag seldom moves the axis
            bottom, top = math.floor(4 * bottom) / 4, math.ceil(4 * top) / 4
        return Axis((bottom, top), title, logarithmic=True)

    def heights(self, values: Numbers) -> Numbers:
        return super().heights(values - self._floor)
