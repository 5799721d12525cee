"""Each run's marker, name, current loss and verdict."""

import math
from collections.abc import Hashable
from functools import cached_property, partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.common.i18n import _
from gdstudio.common.numerals import loss_text, number_text, percent_text
from gdstudio.engine.problems.objective import ACCURACIES, VALIDATION_ACCURACIES, VALIDATION_LOSSES
from gdstudio.figures.axis_titles import loss_title
from gdstudio.figures.figure import Figure
from gdstudio.figures.run_style import run_color, run_marker
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.marks import Mark
from gdstudio.plotting.text import draw_text, elided, text_width
from gdstudio.session.snapshot import Snapshot

_ENTRY_HEIGHT = 38
_NARROWEST = 150
_WIDEST = 320
_MOST_ROWS = 3


class _Grid(NamedTuple):
    columns: int
    rows: int


class _Fit(NamedTuple):
    """A way to write an entry's second line."""

    indent: int
    type_size: int
    with_loss: bool
    with_measure: bool = False
    with_title: bool = False


# From roomy to tight. At last the loss goes: the verdict matters more, and the table has the loss too.
_FITS = (
    _Fit(30, 12, with_loss=True, with_title=True),
    _Fit(30, 12, with_loss=True, with_measure=True),
    _Fit(2, 11, with_loss=True, with_measure=True),
    _Fit(30, 12, with_loss=True),
    _Fit(2, 12, with_loss=True),
    _Fit(2, 11, with_loss=True),
    _Fit(30, 12, with_loss=False),
    _Fit(2, 11, with_loss=False),
)


def _grid(snapshot: Snapshot, look: Look, width: int) -> _Grid:
    count = max(1, len(snapshot.visible))
    most_columns = max(1, width // look.px(_NARROWEST))
    rows = min(_MOST_ROWS, math.ceil(count / most_columns))
    columns = min(most_columns, math.ceil(count / rows))
    return _Grid(columns, rows)


def legend_height(snapshot: Snapshot, look: Look, width: int) -> int:
    return _grid(snapshot, look, width).rows * look.px(_ENTRY_HEIGHT) + look.px(6)


class LegendFigure(Figure):
    """An entry for each visible run, in a grid."""

    animated = False

    @cached_property
    def _cells(self) -> list[QRectF]:
        look = self.look
        columns, rows = _grid(self.snapshot, look, self.size[0])
        width = min(look.px(_WIDEST), (self.size[0] - look.px(8)) / columns)
        height = look.px(_ENTRY_HEIGHT)
        return [
            QRectF(look.px(6) + column * width, look.px(3) + row * height, width, height)
            for row in range(rows)
            for column in range(columns)
        ]

    @cached_property
    def entries(self) -> dict[int, QRectF]:
        """Where runs do not all fit, the selected one and those that diverge come first."""
        runs = self.snapshot.visible
        if len(runs) > len(self._cells):
            diverging = set(self.snapshot.diverging)
            by_importance = sorted(runs, key=lambda run: (run != self.scene.selected, run not in diverging))
            # The last cell counts the rest.
            runs = sorted(by_importance[: len(self._cells) - 1])
        return dict(zip(runs, self._cells, strict=False))

    def run_at(self, point: QPointF) -> int | None:
        return next((run for run, cell in self.entries.items() if cell.contains(point)), None)

    def backdrop_key(self) -> Hashable:
        runs = [(run, self.scene.run[run]) for run in self.entries]
        return tuple((index, run.label, run.color, run.ghost) for index, run in runs), len(self.snapshot.visible)

    def paint_backdrop(self, painter: QPainter) -> None:
        look = self.look
        font = look.font(13, bold=True)
        for run, cell in self.entries.items():
            y = cell.top() + look.px(11)
            opacity = 0.5 if self.scene.run[run].ghost else 1
            painter.setPen(pen(run_color(look, self.scene, run), look.trail_width, opacity))
            painter.drawLine(QLineF(cell.left() + look.px(3), y, cell.left() + look.px(23), y))
            run_marker(look, self.scene, run).paint(painter, [(cell.left() + look.px(13), y)])
            name = elided(self.scene.run[run].label, font, cell.width() - look.px(36))
            draw_text(painter, cell.left() + look.px(30), y, name, font, look.theme.ink)
        if more := len(self.snapshot.visible) - len(self.entries):
            cell = self._cells[-1]
            text = _("and {count} more").format(count=more)
            draw_text(painter, cell.left() + look.px(4), cell.top() + look.px(11), text, look.font(), look.theme.muted)

    def reading(self, run: int, step: int) -> tuple[str, str]:
        """The loss, and the verdict once there is one."""
        step = self.snapshot.shown_step(run, step)
        omitted = self.scene.view.omit
        verdict = None if "verdict" in omitted else self.snapshot.verdict(run, step)
        loss = loss_text(self.snapshot.reading(run, step).loss, self.snapshot.reading(run, 0).loss)
        return "" if "loss" in omitted else loss, verdict.summary if verdict else ""

    def measure(self, run: int, step: int) -> str:
        """What says most about a model besides its loss: how it does on the held-out rows, or else its accuracy."""
        history = self.snapshot.history(run)
        record = history.record_at(self.snapshot.last_shown_step(run, step))
        values = {name: float(series[record]) for name, series in history.metrics.items()}
        if VALIDATION_ACCURACIES in values:
            return _("val. {value}").format(value=percent_text(values[VALIDATION_ACCURACIES]))
        if VALIDATION_LOSSES in values:
            return _("val. {value}").format(value=number_text(values[VALIDATION_LOSSES], 3))
        if ACCURACIES in values:
            return _("{share} right").format(share=percent_text(values[ACCURACIES]))
        return ""

    def marks(self, position: float) -> list[Mark]:
        return [
            Mark(cell.adjusted(0, self.look.px(20), 0, 0), partial(self._paint_reading, run, int(position)))
            for run, cell in self.entries.items()
        ]

    def _fits(self, run: int, measure: str) -> list[_Fit]:
        """Only the widest entries say what their number is, so that a crowded legend stays even."""
        is_roomy = not measure and self.entries[run].width() >= self.look.px(_WIDEST)
        return [fit for fit in _FITS if (is_roomy if fit.with_title else measure or not fit.with_measure)]

    def _paint_reading(self, run: int, step: int, painter: QPainter) -> None:
        look = self.look
        cell = self.entries[run]
        loss, summary = self.reading(run, step)
        measure = self.measure(run, step)
        right = cell.right() - look.px(4)
        y = cell.top() + look.px(29)
        for fit in self._fits(run, measure):
            font = look.font(fit.type_size)
            number = loss if fit.with_loss else ""
            if fit.with_title and number:
                number = f"{loss_title(self.scene)} {number}"
            if fit.with_measure and measure:
                number = f"{number} · {measure}" if number else measure
            left = cell.left() + look.px(fit.indent)
            after = left + (text_width(number, font) + look.px(7) if number else 0)
            if after + text_width(summary, font) <= right:
                break
        draw_text(painter, left, y, number, font, look.theme.ink)
        failed = self.snapshot.has_failed(run, self.snapshot.shown_step(run, step))
        color = look.theme.danger if failed else look.theme.muted
        draw_text(painter, after, y, elided(summary, font, right - after + 1), font, color)
