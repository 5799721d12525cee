"""Typeset lines, shrunk where needed to fit the width."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdstudio.figures.look import Look
from gdstudio.figures.typeset import Formula, typeset

_SIZE, _SMALLEST, _GAP = 17, 7, 5
_SLICE_S, _PAUSE_MS = 0.005, 80


class FormulaView(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.lines: Sequence[str] = ()
        self.formulas: list[Formula] = []
        self._ready: list[Formula] = []
        self._waiting: list[str] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._typeset_some)

    def show_lines(self, lines: Sequence[str]) -> None:
        if lines != self.lines:
            self.lines, self._ready, self._waiting = lines, [], list(lines)
            # While a formula is being typed, the picture comes first.
            self._timer.start(_PAUSE_MS) if self.formulas else self._typeset_some()

    def _typeset_some(self) -> None:
        """A new line takes some 10 ms, so a long rule arrives over a few frames."""
        deadline = time.perf_counter() + _SLICE_S
        while self._waiting:
            self._ready += filter(None, [typeset(self._waiting.pop(0))])
            if self._waiting and time.perf_counter() > deadline:
                self._timer.start(1)
                break
        self.formulas = list(self._ready)
        self._fit()
        self.update()

    def _sizes(self) -> list[float]:
        largest = self._look.px(_SIZE if len(self.lines) < 3 else _SIZE - 2)
        return [max(_SMALLEST, min(largest, self.width() / formula.width)) for formula in self.formulas]

    def _fit(self) -> None:
        heights = (formula.height * size + _GAP for formula, size in zip(self.formulas, self._sizes(), strict=True))
        self.setFixedHeight(round(sum(heights)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        top = _GAP / 2
        with QPainter(self) as painter:
            for formula, size in zip(self.formulas, self._sizes(), strict=True):
                left = max(0, self.width() - formula.width * size) / 2 if len(self.lines) == 1 else 0
                formula.paint(painter, left, top, size, self._look.theme.ink)
                top += formula.height * size + _GAP
