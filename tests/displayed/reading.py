"""Reading numbers and marks off the window, and holding them to an estimate."""

import re
from collections import Counter
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPicture

from tests.displayed.by_hand.race import Estimate
from tests.readings import in_python_notation

NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"


class Wrong(AssertionError):
    """The window shows something that is not so."""


class Comparisons:
    """It counts them by subject, so that a test can tell that none was left out."""

    def __init__(self):
        self.counts = Counter()

    def hold(self, subject, is_true, *evidence):
        self.counts[subject] += 1
        if not is_true:
            raise Wrong(subject, *evidence)

    def number(self, subject, shown, expected, digits=4):
        """`shown` is text with that many significant digits, or a number."""
        value, doubt = expected if isinstance(expected, Estimate) else (expected, 0)
        read = numbers_in(shown)[0] if isinstance(shown, str) else shown
        if isinstance(shown, str) and "e" in in_python_notation(shown):
            digits = min(digits, 3)
        last_place = 10.0 ** (int(f"{value:e}".partition("e")[2] or 0) - digits + 1) if value else 0
        self.hold(subject, not abs(read - value) > 0.501 * last_place + doubt, shown, expected)


def numbers_in(text):
    return [float(number) for number in re.findall(NUMBER, in_python_notation(text))]


def numbers_in_latex(text):
    text = re.sub(r" \\cdot 10\^\{(-?\d+)\}", r"e\1", text)
    return numbers_in(re.sub(r"10\^\{(-?\d+)\}", r"1e\1", text))


class Dot(NamedTuple):
    color: str
    x: float
    y: float


class _Recorder(QPainter):
    def __init__(self, device):
        super().__init__(device)
        self.dots = []
        self.texts = []

    def drawEllipse(self, centre, *radii):
        self.dots.append(Dot(self.brush().color().name(), centre.x(), centre.y()))

    def drawPolygon(self, corners):
        centre = sum(corners.toList(), QPointF()) / corners.size()
        self.drawEllipse(centre)

    def drawText(self, *arguments):
        self.texts.append(arguments[-1])


def painted_marks(pane, tick):
    """The markers and the texts that the pane paints over its backdrop."""
    picture = QPicture()
    painter = _Recorder(picture)
    try:
        for mark in pane.figure.marks(tick):
            mark.paint(painter)
    finally:
        painter.end()
    return painter


class Axes:
    """Pixels as values on a pane's own axes."""

    def __init__(self, pane):
        self._box = next(item for item in pane.scene().items() if isinstance(item, pg.ViewBox) and item.isVisible())
        frame = pane.figure.plots()[0].frame
        self._logarithmic = frame.x.logarithmic, frame.y.logarithmic
        self.rect = frame.rect

    def values(self, x, y):
        place = self._box.mapSceneToView(QPointF(x, y)).toTuple()
        return [10**value if is_log else value for value, is_log in zip(place, self._logarithmic, strict=True)]

    def around(self, x, y, pixels=0.6):
        """The lowest and the highest values within that reach, on each axis."""
        return self.values(x - pixels, y + pixels), self.values(x + pixels, y - pixels)

    def holds(self, x, y):
        (left, bottom), __ = self.around(*self.rect.adjusted(2, 2, -2, -2).bottomLeft().toTuple())
        __, (right, top) = self.around(*self.rect.adjusted(2, 2, -2, -2).topRight().toTuple())
        return left < x < right and bottom < y < top
