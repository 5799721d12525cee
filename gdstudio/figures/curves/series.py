"""What the plots against time share."""

from collections.abc import Hashable, Iterator
from functools import cached_property

import numpy as np
from PySide6.QtGui import QPainter, QPen

from gdstudio.common.numerals import reading_text
from gdstudio.common.types import Array, Numbers
from gdstudio.figures.annotated import AnnotatedFigure
from gdstudio.figures.annotations import Annotator, shown_annotations, tick_of
from gdstudio.figures.axis_titles import time_axis
from gdstudio.figures.curves.dashes import Dashes
from gdstudio.figures.curves.key import Entry, paint_key
from gdstudio.figures.figure import Stroke
from gdstudio.figures.run_style import run_color
from gdstudio.figures.trail_points import Trail
from gdstudio.lesson.annotation import Annotation
from gdstudio.plotting import segments
from gdstudio.plotting.frame import Axis, Frame, Plot
from gdstudio.plotting.look import pen
from gdstudio.plotting.tints import mixed
from gdstudio.session.snapshot import Hover

# With more runs than this, the selected run's dashes stand out from the others'.
_FEW_RUNS = 4


class SeriesFigure(AnnotatedFigure):
    """One series of each run against the step or the epoch, and perhaps a second one, dashed."""

    against_step = True

    def dashed_trail(self, run: int) -> Trail | None:
        return None

    def value_axis(self) -> Axis:
        """Fixed for the whole race, so that it holds still while playing."""
        raise NotImplementedError

    def key(self) -> list[Entry]:
        return []

    def readings(self, hover: Hover) -> dict[str, Trail | None]:
        """Series by their titles, for the pointer's card to add to the run's usual numbers."""
        return {}

    @cached_property
    def frame(self) -> Frame:
        timeline = self.scene.timeline
        span = 0, self.scene.steps
        title = time_axis(self.scene).title(self.scene)
        if timeline.counts_epochs:
            unit = timeline.ticks_per_epoch
            time = Axis(span, title, whole=self.scene.steps >= 2 * unit, unit=unit)
        else:
            time = Axis(span, title, whole=True)
        return Frame.within(self.size, self.look, time, self.value_axis())

    def plots(self) -> list[Plot]:
        return [Plot(self.frame)]

    def heights(self, values: Numbers) -> Numbers:
        """Values as the plot's vertical coordinate. On a log axis, zero and below lie on the floor."""
        axis = self.frame.y
        if axis.logarithmic:  # at a rate of 0, a threshold is infinite
            return np.log10(np.clip(values, 10.0 ** axis.span[0], np.finfo(float).max))
        return np.clip(values, -1e145, 1e145)

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        return self.frame.to_pixels(x, self.heights(y))

    @cached_property
    def _dashed_lines(self) -> dict[int, tuple[QPen, Dashes]]:
        """The selected run's comes last, and so lies on top."""
        lines = {}
        runs = self.snapshot.racing
        for run in sorted(runs, key=lambda run: run == self.scene.selected):
            series = self.dashed_trail(run)
            if series is None or len(series.steps) < 2:
                continue
            series = series.picked(segments.extremes(series.y[None], self.frame.width // 2))
            color = run_color(self.look, self.scene, run)
            width = 1.9 * self.look.scale
            if len(runs) > _FEW_RUNS and run != self.scene.selected:
                color = mixed(color, self.look.theme.paper, 0.25)
                width = 1.3 * self.look.scale
            lines[run] = pen(color, width), Dashes(series.steps, *self.place(*series.values), width, self.bounds)
        return lines

    @property
    def line_width(self) -> float:
        """Many runs with two lines each need finer ones."""
        crowded = len(self._dashed_lines) > _FEW_RUNS
        return self.look.trail_width * (0.65 if crowded else 1)

    def strokes(self, first: int, last: int, *, draft: bool = False) -> Iterator[Stroke]:
        for line, dashes in self._dashed_lines.values():
            if len(pieces := dashes.between(first, last)):
                yield Stroke(line, pieces)
        yield from super().strokes(first, last, draft=draft)

    def threshold(self, annotation: Annotation) -> float | None:
        """The value of this plot's series that it marks."""
        return None

    @property
    def thresholds(self) -> list[float]:
        """The axis has to hold them."""
        values = map(self.threshold, shown_annotations(self.snapshot))
        return [value for value in values if value is not None]

    def annotate(self, annotator: Annotator, annotation: Annotation) -> None:
        if (tick := tick_of(annotation, self.scene)) is not None:
            annotator.upright(self.step_label(annotation), float(self.frame.to_pixels(float(tick), 0.0)[0]))
        elif (value := self.threshold(annotation)) is not None and self.can_place(value):
            annotator.level(annotation.words, float(self.frame.to_pixels(0.0, self.heights(value))[1]))

    def can_place(self, value: float) -> bool:
        """Whatever is too low for a log axis would lie on its floor."""
        return bool(self.heights(value) > self.frame.y.span[0]) or not self.frame.y.logarithmic

    def backdrop_key(self) -> Hashable:
        return self.frame, tuple(self.key())

    def paint_backdrop(self, painter: QPainter) -> None:
        if entries := self.key():
            paint_key(painter, self.look, self.frame, entries)

    def card_lines(self, hover: Hover) -> list[str]:
        lines = super().card_lines(hover)
        for title, series in self.readings(hover).items():
            value = series.at(np.array([hover.step]))[1].item() if series else np.nan
            if not np.isnan(value):
                lines.append(f"{title} = {reading_text(value)}")
        return lines
