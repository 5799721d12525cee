"""Typeset lines, shrunk where needed to fit the width."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdstudio.figures.look import Look
from gdstudio.figures.quick_math import LONGEST, Box, lay_out

_SIZE, _SMALLEST, _GAP = 17, 7, 7


class FormulaView(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.lines: Sequence[str] = ()
        self.formulas: list[Box] = []

    def show_lines(self, lines: Sequence[str]) -> None:
        if lines != self.lines:
            self.lines, self.formulas = lines, [lay_out(line) for line in lines if len(line) <= LONGEST]
            self._fit()
            self.update()

    def _sized(self) -> list[tuple[Box, float]]:
        largest = self._look.px(_SIZE if len(self.lines) < 3 else _SIZE - 2)
        return [(box, max(_SMALLEST, min(largest, self.width() / box.width))) for box in self.formulas]

    def _fit(self) -> None:
        self.setFixedHeight(round(sum((box.ascent + box.descent) * size + _GAP for box, size in self._sized())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        top = _GAP / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, size in self._sized():
                left = max(0, self.width() - box.width * size) / 2 if len(self.lines) == 1 else 0
                box.paint(painter, left, top + box.ascent * size, size, self._look.theme.ink)
                top += (box.ascent + box.descent) * size + _GAP
