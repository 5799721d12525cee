"""Plots of a series that is measured on the training rows and on those held out."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gdstudio.common.i18n import _
from gdstudio.engine.problems.objective import VALIDATION_LOSSES
from gdstudio.figures.curves.key import Entry, ring
from gdstudio.figures.curves.series import SeriesFigure
from gdstudio.figures.figure import Stroke
from gdstudio.figures.run_style import run_color
from gdstudio.figures.trail_points import Trail
from gdstudio.plotting import segments
from gdstudio.plotting.look import pen
from gdstudio.session.snapshot import Hover


class ValidatedFigure(SeriesFigure):
    """Training is solid and validation dashed. A ring marks the step of each run's lowest validation loss."""

    def metric(self, run: int, name: str) -> Trail | None:
        history = self.snapshot.history(run)
        return Trail(history.steps, history.steps, history.metrics[name]) if name in history.metrics else None

    @property
    def validates(self) -> bool:
        return VALIDATION_LOSSES in self.scene.problem.objective.metrics

    @cached_property
    def best_steps(self) -> dict[int, int]:
        """By run. They are known when the whole race is, and answer a question."""
        if not self.validates or self.snapshot.reached < self.scene.steps:
            return {}
        return self.snapshot.answer(lambda: {run: self._best_step(run) for run in self.snapshot.racing}) or {}

    def _best_step(self, run: int) -> int:
        history = self.snapshot.history(run)
        return int(history.steps[np.fmin(history.metrics[VALIDATION_LOSSES], np.inf).argmin()])

    def key(self) -> list[Entry]:
        if not self.validates:
            return []
        entries = [Entry(_("training"), "solid"), Entry(_("validation"), "dashed")]
        return [*entries, Entry(_("best step"), "ring")] if self.best_steps else entries

    def strokes(self, first: int, last: int, *, draft: bool = False) -> Iterator[Stroke]:
        yield from super().strokes(first, last, draft=draft)
        for run, step in self.best_steps.items():
            if first < max(step, 1) <= last and (series := self.dashed_trail(run)):
                x, y = self.place(*series.between(step, step).values)
                places = np.column_stack([x, y])[segments.inside(x, y, self.bounds)]
                color = run_color(self.look, self.scene, run)
                yield Stroke(pen(color, 1), np.empty((0, 4)), ring(self.look, color, 4.5), places)

    def card_lines(self, hover: Hover) -> list[str]:
        lines = super().card_lines(hover)
        is_best = self.best_steps.get(hover.run) == hover.step
        return [*lines, _("best step")] if is_best else lines
