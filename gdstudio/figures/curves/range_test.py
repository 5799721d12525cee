"""The loss against the rate, for runs whose rate rises at every step."""

import math
from collections.abc import Hashable, Iterator
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gdstudio.analysis.range_test.curve import OVERSHOOT, SMOOTHING, RangeCurve, range_curve, suggested_rate
from gdstudio.analysis.range_test.scenes import is_sweep
from gdstudio.common.i18n import _
from gdstudio.common.numerals import number_text
from gdstudio.common.types import Array, Span
from gdstudio.figures.axis_titles import loss_title
from gdstudio.figures.curves.key import Entry, dot, entry_width, paint_entry, paint_key, ring
from gdstudio.figures.figure import Stroke
from gdstudio.figures.run_style import run_color
from gdstudio.figures.trail_points import Trail
from gdstudio.figures.trails import TrailFigure
from gdstudio.plotting.frame import Axis, Frame, Plot, padded
from gdstudio.plotting.look import pen
from gdstudio.plotting.marks import Mark, line_marks, marker_mark
from gdstudio.plotting.text import elided
from gdstudio.plotting.tints import mixed

# The findings stand below the plot, in rows.
_ROWS = 2
_ROW_HEIGHT = 19
_ROOM_DECADES = 0.15


class RangeTestFigure(TrailFigure):
    """Each sweep's curve. Once the selected one has been played, its findings are marked and named."""

    @cached_property
    def curves(self) -> dict[int, RangeCurve]:
        sweeps = [run for run in self.snapshot.visible if is_sweep(self.scene.run[run])]
        return {run: range_curve(self.snapshot.history(run), self.scene.plans[run]) for run in sweeps}

    def _from_start(self, run: int, losses: Array) -> Trail:
        """The start stands at the first rate."""
        curve = self.curves[run]
        steps = np.append(0, curve.steps)
        rates = np.append(curve.rates[0] if len(curve.rates) else self.scene.run[run].rate, curve.rates)
        losses = np.append(self.snapshot.history(run).losses[0], losses)
        return Trail(steps, np.log10(np.maximum(rates, 1e-300)), np.clip(losses, -1e145, 1e145))

    @cached_property
    def _trails(self) -> dict[int, Trail]:
        return {run: self._from_start(run, curve.smoothed) for run, curve in self.curves.items()}

    def trail(self, run: int) -> Trail:
        return self._trails.get(run) or Trail(np.empty(0, np.int64), np.empty(0), np.empty(0))

    def _rate_span(self) -> Span:
        """To where the curves end; until that may be shown, to where the sweeps do."""
        if not self._trails:
            return -3, 0
        low = min(trail.x[0] for trail in self._trails.values())
        if self._is_known:
            high = max(trail.x[-1] for trail in self._trails.values())
        else:
            growths = [self.scene.run[run].schedule.values["gamma"] for run in self.curves]
            high = min(low + self.scene.steps * math.log10(max(growths)), 300)
        return float(low), float(high) + _ROOM_DECADES

    def _loss_span(self) -> Span:
        starts = [trail.y[0] for trail in self._trails.values()] or [1.0]
        start = float(max(starts))
        low = float(min((trail.y.min() for trail in self._trails.values()), default=0))
        for curve in self.curves.values():
            low = float(np.fmin.reduce(curve.losses, initial=low))
        return padded(low, start + OVERSHOOT * (start - low), 0.04)

    @cached_property
    def frame(self) -> Frame:
        width, height = self.size
        rates = Axis(self._rate_span(), _("Rate μ"), logarithmic=True)
        losses = Axis(self._loss_span(), loss_title(self.scene))
        return Frame.within((width, height - self._foot), self.look, rates, losses)

    @property
    def _foot(self) -> int:
        return self.look.px(_ROWS * _ROW_HEIGHT + 4)

    def plots(self) -> list[Plot]:
        return [Plot(self.frame)]

    @cached_property
    def _smoothed_runs(self) -> list[int]:
        return [run for run in self.curves if self.scene.plans[run].perturbed]

    def backdrop_key(self) -> Hashable:
        return self.frame, bool(self._smoothed_runs)

    def paint_backdrop(self, painter: QPainter) -> None:
        if self._smoothed_runs:
            words = _("smoothed: moving average, β = {weight}").format(weight=number_text(SMOOTHING))
            paint_key(painter, self.look, self.frame, [Entry(words)])

    def strokes(self, first: int, last: int, *, draft: bool = False) -> Iterator[Stroke]:
        """The losses themselves lie faintly beneath a smoothed curve."""
        for run in self._smoothed_runs:
            raw = self._from_start(run, self.curves[run].losses).between(first, last)
            tint = mixed(run_color(self.look, self.scene, run), self.look.theme.paper, 0.6)
            if len(raw.steps) > 1:
                yield from self.lines(pen(tint, 1.2 * self.look.scale), raw, (first, last), rough=False)
        yield from super().strokes(first, last, draft=draft)

    # The findings.

    @cached_property
    def _is_known(self) -> bool:
        return bool(self.snapshot.answer(lambda: self.snapshot.reached == self.scene.steps))

    @cached_property
    def _tested(self) -> RangeCurve | None:
        return self.curves.get(self.scene.selected) if self._is_known else None

    def _is_played(self, position: float) -> bool:
        return self._tested is not None and position >= self.trail(self.scene.selected).steps[-1]

    @cached_property
    def _suggestion(self) -> float | None:
        plan = self.scene.plans[self.scene.selected]
        return suggested_rate(self._tested, self.scene.problem.objective, plan) if self._tested else None

    def suggestion_at(self, position: float) -> float | None:
        return self._suggestion if self._is_played(position) else None

    def marks(self, position: float) -> list[Mark]:
        return super().marks(position) + (self._findings if self._is_played(position) else [])

    @cached_property
    def _findings(self) -> list[Mark]:
        curve = self._tested
        look = self.look
        ink = look.theme.ink
        if curve and curve.shortcoming:
            return [self._named([Entry(_(curve.shortcoming))])]
        if curve is None or curve.lowest is None or curve.steepest is None or self._suggestion is None:
            return []

        def worded(words: str, rate: float) -> str:
            return words.format(rate=number_text(rate, 3))

        entries = [
            Entry(worded(_("steepest fall: {rate}"), curve.rates[curve.steepest]), "dot", ink),
            Entry(worded(_("lowest point: {rate}"), curve.rates[curve.lowest]), "ring", ink),
            Entry(worded(_("suggested: {rate}"), self._suggestion), "solid", ink),
        ]
        marks = self._upright(self._suggestion, ink, Qt.PenStyle.SolidLine)
        if limit := self.snapshot.limit:
            entries.append(Entry(worded(limit.wording, limit.rate), "dashed", look.theme.danger))
            marks += self._upright(limit.rate, look.theme.danger, Qt.PenStyle.DashLine)
        for marker, record in (ring(look, ink, 7), curve.lowest), (dot(look, ink), curve.steepest):
            marks.append(marker_mark(marker, *self.pixel_of(self.scene.selected, int(curve.steps[record]))))
        return [*marks, self._named(entries)]

    def _upright(self, rate: float, color: str, style: Qt.PenStyle) -> list[Mark]:
        x = float(self.frame.to_pixels(math.log10(rate), 0.0)[0])
        rect = self.frame.rect
        line = pen(color, 1.5 * self.look.scale, style=style)
        return line_marks([(x, rect.top(), x, rect.bottom())], line, self.bounds)

    def _named(self, entries: list[Entry]) -> Mark:
        """In columns below the plot."""
        look = self.look
        margin = look.px(12)
        foot = QRectF(margin, self.size[1] - self._foot, self.size[0] - margin, self._foot)
        columns = [entries[first : first + _ROWS] for first in range(0, len(entries), _ROWS)]
        needed = sum(max(entry_width(look, entry) for entry in column) for column in columns)
        size = max(10, min(13, 12 * foot.width() / needed - 1))

        def paint(painter: QPainter) -> None:
            x = foot.left()
            for column in columns:
                for row, entry in enumerate(column):
                    room = foot.right() - x - entry_width(look, entry._replace(text=""))
                    fitted = entry._replace(text=elided(entry.text, look.font(size), room))
                    paint_entry(painter, look, fitted, x, foot.top() + look.px(_ROW_HEIGHT) * (row + 0.5), size)
                x += max(entry_width(look, entry, size) for entry in column) + look.px(6)

        return Mark(foot.adjusted(-margin, 0, 0, 0), paint)
