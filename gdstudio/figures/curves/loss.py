"""The loss against time."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QPainter

from gdstudio.common.i18n import _, ngettext
from gdstudio.common.types import Array, Numbers
from gdstudio.engine.problems.objective import VALIDATION_LOSSES
from gdstudio.figures.axis_titles import loss_title
from gdstudio.figures.curves.bands import paint_band, paint_median
from gdstudio.figures.curves.key import Entry
from gdstudio.figures.curves.validated import ValidatedFigure
from gdstudio.figures.figure import Computation, Stroke
from gdstudio.figures.run_style import run_color
from gdstudio.figures.trail_points import Trail
from gdstudio.lesson.annotation import Annotation
from gdstudio.lesson.view import is_clear_span
from gdstudio.plotting.frame import Axis, padded
from gdstudio.plotting.look import pen
from gdstudio.session.snapshot import Hover

if TYPE_CHECKING:
    from gdstudio.analysis.spread import Band

_MOST_DECADES = 18
_LEAST_LOSS = 1e-300
_BAND_REACH = 10  # times a run's own range of losses; a band that goes higher leaves the axis


class LossFigure(ValidatedFigure):
    """Each run's loss, with a band for the spread over seeds."""

    supplied: dict[int, "Band"] | None

    def trail(self, run: int) -> Trail:
        history = self.snapshot.history(run)
        return Trail(history.steps, history.steps, history.losses)

    def dashed_trail(self, run: int) -> Trail | None:
        return self.metric(run, VALIDATION_LOSSES) if self.validates else None

    @property
    def validates(self) -> bool:
        """The training loss's minimum is no floor for the validation loss, which may well lie below it."""
        return super().validates and self.scene.view.loss_axis != "excess"

    def threshold(self, annotation: Annotation) -> float | None:
        return annotation.loss

    def readings(self, hover: Hover) -> dict[str, Trail | None]:
        return {_("Validation loss"): self.metric(hover.run, VALIDATION_LOSSES)}

    def computation(self) -> Computation[dict[int, "Band"]] | None:
        spread = self.snapshot.seed_spread
        return Computation(spread.key, spread.work) if spread else None

    @property
    def bands(self) -> dict[int, "Band"]:
        return self.supplied or {}

    @cached_property
    def _histories(self) -> tuple[list[Array], bool]:
        """The losses that set the axis, and whether a run leaves it. A diverged run counts until it departs."""
        histories = []
        escapes = False
        for run in self.snapshot.visible or [0]:
            own, diverges = self.snapshot.axis_losses(run)
            histories.append(own)
            escapes |= diverges
            if validation := self.dashed_trail(run):
                held_out = validation.y[: len(own)]
                histories.append(np.where(np.isfinite(held_out), held_out, own))
            if band := self.bands.get(run):
                ceiling = own.max() + _BAND_REACH * (own.max() - own.min())
                histories += [np.fmin(edge, ceiling) for edge in (band.low, band.high)]
        return histories, escapes

    @cached_property
    def _floor(self) -> float:
        """What is subtracted from every loss."""
        if self.scene.view.loss_axis != "excess":
            return 0.0
        lowest = self.snapshot.lowest_loss
        seen = min(float(losses.min()) for losses in self._histories[0])
        return seen if lowest is None else min(lowest, seen)

    @cached_property
    def _extent(self) -> tuple[float, float]:
        histories = self._histories[0]
        marked = [loss for loss in self.thresholds if loss > self._floor]
        low = min(float(losses.min()) for losses in histories)
        high = max(float(losses.max()) for losses in histories)
        return min([low, *marked]), max([high, *marked])

    def suits_log(self, floor: float = 0) -> bool:
        low, high = self._extent
        ends = [end for end in (self.scene.view.loss_from, self.scene.view.loss_to) if end is not None]
        return min(ends, default=1) > 0 and low >= floor and 1e-200 < high - floor < 1e250

    def value_axis(self) -> Axis:
        """With the ends that the scene gives. An automatic end makes way for a given one."""
        axis = self._fitting_axis()
        low, high = axis.span
        length = high - low
        scaled = math.log10 if axis.logarithmic else float
        view = self.scene.view
        if view.loss_from is not None:
            low = scaled(view.loss_from)
            high = high if is_clear_span(low, high) else low + max(length, abs(low))
        if view.loss_to is not None:
            high = scaled(view.loss_to)
            low = low if is_clear_span(low, high) else high - max(length, abs(high))
        return replace(axis, span=(low, high))

    def _fitting_axis(self) -> Axis:
        histories, escapes = self._histories
        mode = self.scene.view.loss_axis
        title = loss_title(self.scene)
        low, high = (end - self._floor for end in self._extent)
        start = max(float(losses[0]) for losses in histories) - self._floor
        # Such an axis has no fall to fit, and would be stretched over the last digits of the starts.
        only_starts = all(len(losses) == 1 for losses in histories)
        if mode == "excess":
            is_found = self.snapshot.lowest_loss is not None
            wording = _("{loss} − minimum") if is_found else _("{loss} − lowest reached")
            title = wording.format(loss=title)
        if mode == "linear" or not self.suits_log(self._floor):
            drop = start - low or abs(start)
            high = max(min(high, start + 20 * drop), start + drop * escapes)
            return Axis(padded(0 if low >= 0 and (only_starts or low < high / 4) else low, high), title)
        least = low or min(
            float(np.min(losses - self._floor, where=losses > self._floor, initial=high)) for losses in histories
        )
        # Below this, a distance above the minimum is rounding error.
        bottom = math.log10(max(least, 1e-15 * abs(self._floor), min(start or high, high) * 10.0**-_MOST_DECADES))
        top = math.log10(high)
        top += max(1.0, 0.3 * (top - bottom)) * escapes
        is_flat = top - bottom <= (0.4 if only_starts else 1e-4)
        bottom, top = (top - 0.5, top + 0.5) if is_flat else padded(min(bottom, top), top)
        if top - bottom > 1.5:  # in quarter decades, so that a drag seldom moves the axis
            bottom = math.floor(4 * bottom) / 4
            top = math.ceil(4 * top) / 4
        return Axis((bottom, top), title, logarithmic=True)

    def heights(self, values: Numbers) -> Numbers:
        """A loss below a given end leaves the plot. On its floor, it would seem to have stopped falling."""
        if self.frame.y.logarithmic and self.scene.view.loss_from is not None:
            return np.log10(np.maximum(values - self._floor, _LEAST_LOSS))
        return super().heights(values - self._floor)

    def strokes(self, first: int, last: int, *, draft: bool = False) -> Iterator[Stroke]:
        """Beside its median, a run's own path is one sample among many, and is drawn fine."""
        banded = {run_color(self.look, self.scene, run).lower() for run in self.bands}

        def fine(stroke: Stroke) -> Stroke:
            color = stroke.pen.color().name()
            return replace(stroke, pen=pen(color, self.look.scale, 0.4)) if color in banded else stroke

        strokes = super().strokes(first, last, draft=draft)
        return map(fine, strokes) if banded else strokes

    def backdrop_key(self) -> Hashable:
        return super().backdrop_key(), tuple(run_color(self.look, self.scene, run) for run in self.bands)

    def paint_backdrop(self, painter: QPainter) -> None:
        super().paint_backdrop(painter)
        look = self.look
        frame = self.frame
        placed = []
        for run, band in self.bands.items():
            # Apart, as a height that is NaN would take its step's place with it.
            x = np.asarray(frame.to_pixels(band.steps, 0.0)[0])
            y = np.asarray(frame.to_pixels(band.steps, self.heights(np.array(band[1:])))[1])
            placed.append((run_color(look, self.scene, run), x, y))
        for color, x, y in placed:
            paint_band(painter, look, color, frame.rect, x, y[::2])
        for color, x, y in placed:
            paint_median(painter, look, color, frame.rect, x, y[1])

    def key(self) -> list[Entry]:
        return [*super().key(), Entry(self.caption)] if self.bands else super().key()

    @property
    def caption(self) -> str:
        seeds = self.scene.view.seeds
        words = ngettext("median and 10–90% of {count} seed", "median and 10–90% of {count} seeds", seeds)
        return words.format(count=seeds)
