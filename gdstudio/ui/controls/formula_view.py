"""Typeset lines, shrunk or broken where needed to fit the width."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdstudio.plotting.look import Look
from gdstudio.plotting.painting import reports_errors
from gdstudio.plotting.typesetting.boxes import Box
from gdstudio.plotting.typesetting.quick_math import LONGEST, lay_out, wrapped

_SIZE = 17
_BROKEN_BELOW = 13
_SMALLEST = 7
_GAP = 7


class FormulaView(QWidget):
    """Shows lines of LaTeX, and takes the height that they need."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.lines: Sequence[str] = ()
        # Each with the size of its type.
        self.rows: list[tuple[Box, float]] = []

    def show_lines(self, lines: Sequence[str]) -> None:
        if lines != self.lines:
            self.lines = lines
            self._fit()
            self.update()

    def _rows_of(self, line: str) -> list[tuple[Box, float]]:
        """None for a line that cannot be read at this width: a part of it would be another formula."""
        ems = self.width() / _BROKEN_BELOW
        largest = self._look.px(_SIZE if len(self.lines) < 3 else _SIZE - 2)
        boxes = [lay_out(line)] if lay_out(line).width <= ems else wrapped(line, ems)
        size = min(largest, self.width() / max(box.width for box in boxes))
        return [(box, size) for box in boxes] if size >= _SMALLEST else []

    def _fit(self) -> None:
        self.rows = [row for line in self.lines if len(line) <= LONGEST for row in self._rows_of(line)]
        self.setFixedHeight(round(sum((box.ascent + box.descent) * size + _GAP for box, size in self.rows)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        top = _GAP / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, size in self.rows:
                left = (self.width() - box.width * size) / 2 if len(self.rows) == 1 else 0
                box.paint(painter, left, top + box.ascent * size, size, self._look.theme.ink)
                top += (box.ascent + box.descent) * size + _GAP
