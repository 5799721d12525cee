"""A panel for each run, side by side, under its marker, name and score."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QPainter

from gdstudio.common.i18n import _
from gdstudio.common.numerals import number_text, percent_text
from gdstudio.common.types import Array
from gdstudio.engine.problems.dataset import Indices
from gdstudio.engine.problems.objective import ACCURACIES, VALIDATION_ACCURACIES, VALIDATION_LOSSES
from gdstudio.figures.data.equation import wrapped
from gdstudio.figures.data.key import Entry, Key
from gdstudio.figures.data.learned import LearnedFigure
from gdstudio.figures.data.panel_axes import axis_margins, paint_panel_axes
from gdstudio.figures.data.panel_grid import HEADING_LINE, PanelGrid, panel_grid
from gdstudio.figures.data.row_style import plain_marker
from gdstudio.figures.run_style import run_color, run_marker
from gdstudio.plotting.frame import Axis, Frame
from gdstudio.plotting.marks import Mark, paint_border
from gdstudio.plotting.text import draw_text, elided, text_width

_SLICE_MICROSECONDS = 2500
_EQUATION_LINE = 17
_MARGIN = 6
_LONGEST_NAME = 150
_NAME_INDENT = 14
_SCORE_MARKER = 11
_SCORE_GAP = 6


class Prediction(NamedTuple):
    """What a run has learned by one of its records."""

    run: int
    record: int
    # [row, output], for the figure's `probes`.
    outputs: Array
    draft: bool


class PanelFigure(LearnedFigure):
    """A subclass says which inputs to predict from, and paints one panel's predictions in that panel's own pixels."""

    # How many times wider than high a panel may be.
    stretch: ClassVar[float] = 1.5

    def axes(self, width: int, height: int) -> tuple[Axis, Axis]:
        """For a panel of that size. The titles must not depend on it."""
        raise NotImplementedError

    def key_entries(self) -> list[Entry]:
        return []

    def probes(self, *, draft: bool) -> Array:
        """[row, input]. A draft may have fewer, to be quick."""
        raise NotImplementedError

    def paint_prediction(self, painter: QPainter, prediction: Prediction) -> None:
        raise NotImplementedError

    def sample(self, most: int) -> Indices:
        """All rows, or always the same `most` of them."""
        count = len(self.dataset.y)
        if count <= most:
            return np.arange(count)
        return np.sort(np.random.default_rng(0).choice(count, most, replace=False))

    def sample_entries(self, most: int) -> list[Entry]:
        count = len(self.dataset.y)
        if count <= most:
            return []
        return [Entry(_("{shown} of {count} rows drawn").format(shown=most, count=count))]

    # The layout.

    @cached_property
    def _all_runs(self) -> list[int]:
        return self.snapshot.racing or self.snapshot.visible

    def _key_with(self, more: list[Entry]) -> Key:
        margin = self.look.px(_MARGIN)
        room = QRectF(margin, margin // 2, self.size[0] - 2 * margin, self.size[1] / 4)
        score = [] if self.class_names else [Entry(_("Score: {loss}").format(loss=self.scene.problem.loss_title))]
        return Key(self.look, self.key_entries() + score + more, room)

    def _grid_under(self, key: Key) -> PanelGrid:
        margin = self.look.px(_MARGIN)
        left, below = axis_margins(self.look, self.size, *self.axes(1, 1))
        below += self._equation_lines * self.look.px(_EQUATION_LINE)
        room = QRect(0, 0, *self.size).adjusted(left + margin, key.height + margin, -margin, -below - margin)
        heading = min(self._name_width(11), self.look.px(_LONGEST_NAME)) + self._score_width
        return panel_grid(self.look, room, len(self._all_runs), self.stretch, round(heading))

    @cached_property
    def _layout(self) -> tuple[Key, PanelGrid]:
        key = self._key_with([])
        grid = self._grid_under(key)
        if len(grid.panels) < len(self._all_runs):
            key = self._key_with([Entry(_("not all runs fit here"))])
            grid = self._grid_under(key)
        key.move_down(max(0, grid.panels[0].top() - grid.heading_height - key.height - self.look.px(_MARGIN)))
        return key, grid

    @property
    def key(self) -> Key:
        return self._layout[0]

    @property
    def grid(self) -> PanelGrid:
        return self._layout[1]

    @cached_property
    def frame(self) -> Frame:
        """The first panel."""
        rect = self.grid.panels[0]
        return Frame(rect.left(), rect.top(), rect.width(), rect.height(), *self.axes(rect.width(), rect.height()))

    @cached_property
    def panel(self) -> Frame:
        """Any panel, in its own pixels."""
        return replace(self.frame, left=0, top=0)

    @cached_property
    def frames(self) -> dict[int, Frame]:
        """By run. If not all fit, they are the page of runs that has the selected one."""
        runs = self._all_runs
        count = len(self.grid.panels)
        place = runs.index(self.scene.selected) if self.scene.selected in runs else 0
        first = max(0, min(place - place % count, len(runs) - count))
        placed = zip(runs[first:], self.grid.panels, strict=False)
        return {run: replace(self.frame, left=rect.left(), top=rect.top()) for run, rect in placed}

    def cell(self, run: int) -> QRectF:
        """The run's panel with its heading and its border."""
        return self.frames[run].rect.adjusted(-1, -self.grid.heading_height, 1, 1)

    def run_at(self, point: QPointF) -> int | None:
        return next((run for run in self.frames if self.cell(run).contains(point)), None)

    def frame_at(self, point: QPointF) -> Frame:
        run = self.run_at(point)
        return self.frame if run is None else self.frames[run]

    def paint_backdrop(self, painter: QPainter) -> None:
        self.key.paint(painter)
        if self.frames:
            paint_panel_axes(painter, self.look, self.size, list(self.frames.values()))

    # The panels.

    @cached_property
    def subject(self) -> Hashable:
        """All that the panels depend on, besides their runs' points."""
        runs = [self.scene.run[run] for run in self.frames]
        headings = tuple((run.label, run.color, run.ghost) for run in runs)
        return self.scene.problem.objective, tuple(self.frames.items()), self.grid.heading_lines, headings

    def predicting(self, run: int, record: int, *, draft: bool) -> Iterator[Prediction | None]:
        """It pauses every few milliseconds, and yields the prediction last."""
        point = self.snapshot.history(run).points[record]
        probes = self.probes(draft=draft)
        at_once = max(1, int(_SLICE_MICROSECONDS / self.predictor.row_cost))
        parts = []
        for first in range(0, len(probes), at_once):
            if first:
                yield None
            parts.append(self.predictor.outputs_at(point, probes[first : first + at_once])[0])
        yield Prediction(run, record, np.concatenate(parts), draft)

    @cached_property
    def _latest(self) -> dict[int, Prediction]:
        """By run. Most frames of a film show the same records as the one before."""
        return {}

    def prediction(self, run: int, step: int) -> Prediction:
        """The exact one."""
        record = self.record_of(run, step)
        if run not in self._latest or self._latest[run].record != record:
            (self._latest[run],) = filter(None, self.predicting(run, record, draft=False))
        return self._latest[run]

    def marks(self, position: float) -> list[Mark]:
        step = int(position)
        predictions = [self.prediction(run, step) for run in self.frames]
        panels = [Mark(self.cell(each.run), partial(self.paint_cell, prediction=each)) for each in predictions]
        return panels + self.step_marks(step)

    def step_marks(self, step: int) -> list[Mark]:
        """What lies over or beside the panels, and is quick to make."""
        step = self.step_to_read(step)
        return [self._heading_mark(run, step) for run in self.frames] + self._equation_marks(step)

    def _heading_mark(self, run: int, step: int) -> Mark:
        heading = self.cell(run)
        heading.setBottom(self.frames[run].top)
        return Mark(heading, partial(self._paint_heading, run=run, record=self.record_of(run, step)))

    def paint_cell(self, painter: QPainter, prediction: Prediction) -> None:
        rect = self.frames[prediction.run].rect
        painter.save()
        painter.translate(rect.topLeft())
        self.paint_prediction(painter, prediction)
        painter.restore()
        paint_border(painter, self.look, rect)

    def scores(self, run: int, record: int) -> list[str]:
        """The accuracy, or a regression's loss: on the training rows, and then on any validation rows."""
        history = self.snapshot.history(run)
        metrics = history.metrics
        if self.dataset.classes:
            names = [name for name in (ACCURACIES, VALIDATION_ACCURACIES) if name in metrics]
            return [percent_text(metrics[name][record]) for name in names]
        series = [history.losses, *([metrics[VALIDATION_LOSSES]] if VALIDATION_LOSSES in metrics else [])]
        if self.snapshot.withholds_readings:
            return ["–"] * len(series)
        return [number_text(losses[record], 3) for losses in series]

    def _name_width(self, size: float) -> float:
        """Of the longest name, with its marker."""
        font = self.look.font(size, bold=True)
        widths = [text_width(self.scene.run[run].label, font) for run in self._all_runs]
        return max(widths, default=0) + self.look.px(_NAME_INDENT) + 1

    @cached_property
    def _score_width(self) -> float:
        """Of a long one, so that the heading holds still while the race plays."""
        widest = text_width("88.8%" if self.class_names else "0.0888", self.look.font(12))
        return widest + self.look.px(_SCORE_GAP + _SCORE_MARKER * bool(self.dataset.validation_rows.size))

    @cached_property
    def _heading_style(self) -> tuple[float, int]:
        """The size of the names' type, and how many scores fit. The training score gives way first."""
        width = self.frame.width
        beside = self.grid.heading_lines == 1
        name_room = width - self._score_width * beside
        size = next((size for size in (13, 12, 11) if self._name_width(size) <= name_room), 10)
        score_room = width - self._name_width(size) * beside
        return size, 2 if score_room >= 2 * self._score_width else 1

    def _paint_heading(self, painter: QPainter, run: int, record: int) -> None:
        look = self.look
        cell = self.cell(run)
        bar = look.px(3)
        color = QColor(run_color(look, self.scene, run))
        painter.fillRect(QRectF(cell.left(), self.frames[run].top - bar, cell.width(), bar), color)
        line = look.px(HEADING_LINE)
        middle = cell.top() + line / 2
        size, score_count = self._heading_style
        scores = self.scores(run, record)
        name_left = cell.left() + look.px(_NAME_INDENT)
        name_right = cell.right()
        if self.grid.heading_lines == 1:
            name_right = self._paint_scores(painter, scores, score_count, cell.right(), middle)
        else:
            self._paint_scores(painter, scores, score_count, cell.right(), middle + line)
        run_marker(look, self.scene, run, 4.5).paint(painter, [(cell.left() + look.px(6), middle)])
        font = look.font(size, bold=True)
        name = elided(self.scene.run[run].label, font, name_right - name_left)
        draw_text(painter, name_left, middle, name, font, look.theme.ink)

    def _paint_scores(self, painter: QPainter, scores: list[str], count: int, right: float, middle: float) -> float:
        """The last `count` of them, from the right. Returns where they begin."""
        look = self.look
        font = look.font(12)
        for index in reversed(range(len(scores))[-count:]):
            draw_text(painter, right - 1, middle, scores[index], font, look.theme.ink, anchor=1)
            right -= text_width(scores[index], font)
            if len(scores) > 1:
                right -= look.px(_SCORE_MARKER)
                plain_marker(look, 3 * look.scale, held_out=index > 0).paint(painter, [(right + look.px(3), middle)])
            right -= look.px(_SCORE_GAP)
        return right

    # The selected run's equation.

    @property
    def _equation_width(self) -> float:
        return self.size[0] - self.look.px(2 * _MARGIN + 16)

    @cached_property
    def _equation_lines(self) -> int:
        """Room for the equations at any step, as far as the panels can spare it."""
        written = self.equations(self.scene.selected, 0)
        lines = wrapped(written, self.look.font(12), self._equation_width, spare=self.look.px(14))
        most = int(0.3 * self.size[1] / self.look.px(_EQUATION_LINE))
        # A softmax's equations mean nothing unless all are there.
        return 0 if len(written) > 1 and len(lines) > most else min(len(lines), most)

    def _equation_marks(self, step: int) -> list[Mark]:
        look = self.look
        run = self.scene.selected
        count = self._equation_lines
        if not count or run not in self.snapshot.visible:
            return []
        font = look.font(12)
        lines = wrapped(self.equations(run, step), font, self._equation_width)
        if len(lines) > count:
            lines[count - 1 :] = [elided(f"{lines[count - 1]} …", font, self._equation_width)]
        line_height = look.px(_EQUATION_LINE)
        top = self.size[1] - count * line_height - look.px(_MARGIN) / 2
        # In line with the panels, if there is room.
        longest = max(text_width(line, font) for line in lines)
        left = min(self.grid.panels[0].left(), look.px(_MARGIN) + self._equation_width - longest)

        def paint(painter: QPainter) -> None:
            run_marker(look, self.scene, run, 4.5).paint(painter, [(left + look.px(6), top + line_height / 2)])
            for index, line in enumerate(lines):
                draw_text(painter, left + look.px(16), top + (index + 0.5) * line_height, line, font, look.theme.ink)

        return [Mark(QRectF(0, top, self.size[0], count * line_height), paint)]
