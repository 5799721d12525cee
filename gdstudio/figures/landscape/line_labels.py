"""Each contour's level, written in a gap of its own line."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QPainter

from gdstudio.common.numerals import number_text
from gdstudio.common.types import Array
from gdstudio.figures.landscape.relief import Relief
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.look import Look
from gdstudio.plotting.text import draw_text, text_width

_TYPE = 11
_DIGITS = 10
_LARGE = 1e6
_CANDIDATES = 48  # places on a line
_MOST_LINES = 6  # of one level
# How far the line may bend under a label: the chord over the arc.
_STRAIGHTNESS = 0.9
# A neighbouring line must be this far away, in heights of the type, or the label could be read as that one's.
_CLEARANCE = 0.55


class LineLabel(NamedTuple):
    """A text, the pixel of its middle, and its slope in radians."""

    text: str
    x: float
    y: float
    angle: float
    half_width: float
    half_height: float

    def covers(self, points: Array) -> NDArray[np.bool_]:
        across, down = (points - (self.x, self.y)).T
        along = across * math.cos(self.angle) + down * math.sin(self.angle)
        aside = down * math.cos(self.angle) - across * math.sin(self.angle)
        return np.asarray((np.abs(along) < self.half_width) & (np.abs(aside) < self.half_height))


class LineLabels:
    """Places labels where lines are straight, level and far apart. A line that has no such place goes without."""

    def __init__(self, frame: Frame, look: Look, relief: Relief, levels: Sequence[float]) -> None:
        self._frame = frame
        self._look = look
        self._font = look.font(_TYPE)
        self._levels = levels
        self.placed: list[LineLabel] = []
        rows, columns = relief.z.shape
        with np.errstate(all="ignore"):
            down, across = np.gradient(relief.z, frame.height / (rows - 1), frame.width / (columns - 1))
            # The loss's rise over a pixel.
            self._steepness = np.hypot(down, across)

    def add(self, level: float, points: Array, offsets: NDArray[np.uint32]) -> list[LineLabel]:
        """The labels for one level, whose lines begin at `offsets` of its points."""
        lines = sorted((points[first:end] for first, end in pairwise(offsets.tolist())), key=len, reverse=True)
        before = len(self.placed)
        for line in lines[:_MOST_LINES]:
            if label := self._best(level, line):
                self.placed.append(label)
        return self.placed[before:]

    def _best(self, level: float, line: Array) -> LineLabel | None:
        text = _level_text(level)
        height = self._font.pixelSize()
        half_width = text_width(text, self._font) / 2 + 0.2 * height
        arc = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
        if arc[-1] < 5 * half_width:
            return None
        middles = np.linspace(half_width, arc[-1] - half_width, _CANDIDATES)
        x, y = _at(line, arc, middles)
        across, down = _at(line, arc, middles + half_width) - _at(line, arc, middles - half_width)
        # From left to right, so that no label stands on its head.
        angles = np.arctan2(np.where(across < 0, -down, down), np.abs(across))
        room = self._room(level, x, y) / height
        suits = (np.hypot(across, down) > _STRAIGHTNESS * 2 * half_width) & (room > _CLEARANCE)
        suits &= self._are_free(x, y, half_width)
        if not suits.any():
            return None
        merit = np.minimum(room, 1.2) + 0.6 * np.cos(angles)
        best = int(np.argmax(np.where(suits, merit, -np.inf)))
        return LineLabel(text, float(x[best]), float(y[best]), float(angles[best]), half_width, 0.5 * height)

    @np.errstate(all="ignore")
    def _room(self, level: float, x: Array, y: Array) -> Array:
        """Pixels to the nearest line of another level."""
        frame = self._frame
        rows, columns = self._steepness.shape
        row = np.rint((frame.top + frame.height - y) / frame.height * (rows - 1)).astype(int)
        column = np.rint((x - frame.left) / frame.width * (columns - 1)).astype(int)
        gap = min((abs(other - level) for other in self._levels if other != level), default=math.inf)
        return np.asarray(gap / self._steepness[row.clip(0, rows - 1), column.clip(0, columns - 1)])

    def _are_free(self, x: Array, y: Array, half_width: float) -> NDArray[np.bool_]:
        """Inside the plot, and clear of the labels so far."""
        inside = self._frame.rect.adjusted(half_width, half_width, -half_width, -half_width)
        free = (inside.left() < x) & (x < inside.right()) & (inside.top() < y) & (y < inside.bottom())
        for label in self.placed:
            free &= np.hypot(x - label.x, y - label.y) > half_width + label.half_width
        return free

    def paint(self, painter: QPainter) -> None:
        for label in self.placed:
            painter.save()
            painter.translate(label.x, label.y)
            painter.rotate(math.degrees(label.angle))
            draw_text(painter, 0, 0, label.text, self._font, self._look.theme.ink, anchor=0.5)
            painter.restore()


def _level_text(level: float) -> str:
    """With all its digits, but without a long row of zeros."""
    plain = number_text(level, _DIGITS)
    scientific = number_text(level, _DIGITS, scientific=True)
    return min(plain, scientific, key=len) if abs(level) >= _LARGE else plain


def _at(line: Array, arc: Array, lengths: Array) -> Array:
    """[x or y, place]: the points that lie so far along a line."""
    return np.array([np.interp(lengths, arc, line[:, 0]), np.interp(lengths, arc, line[:, 1])])
