"""Things drawn over the ink that change from frame to frame. Each knows the rectangle that it covers."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from gdstudio.common.types import Array
from gdstudio.plotting.look import Look, pen, shade
from gdstudio.plotting.markers import Marker, paint_markers
from gdstudio.plotting.segments import bounds, clipped, draw_segments
from gdstudio.plotting.text import draw_text, elided, text_width

_SMALL_PIXELS = 60_000


class Mark(NamedTuple):
    """Something drawn afresh at each frame, and the rectangle that it stays within."""

    rect: QRectF
    paint: Callable[[QPainter], None]


def is_small(rect: QRectF) -> bool:
    """Copying it whole costs less than keeping many rectangles within it apart."""
    return rect.width() * rect.height() < _SMALL_PIXELS


def paint_border(painter: QPainter, look: Look, rect: QRectF) -> None:
    """A thin line just outside the rectangle."""
    painter.setPen(pen(look.theme.border, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5))


def marker_mark(marker: Marker, x: float, y: float) -> Mark:
    return Mark(marker.rect(x, y), lambda painter: marker.paint(painter, [(x, y)]))


def marker_marks(placed: Sequence[tuple[Marker, float, float]]) -> list[Mark]:
    """Markers that lie close together share one mark, which is far quicker than one each."""
    if not placed:
        return []
    markers, xs, ys = zip(*placed, strict=True)
    reach = max(marker.reach for marker in markers) + 1
    rect = QRectF(QPointF(min(xs) - reach, min(ys) - reach), QPointF(max(xs) + reach, max(ys) + reach))
    if not is_small(rect):
        return [marker_mark(marker, x, y) for marker, x, y in placed]
    groups = [(marker, [(x, y)]) for marker, x, y in placed]
    return [Mark(rect, lambda painter: paint_markers(painter, groups))]


def ring_mark(x: float, y: float, radius: float, outline: QPen) -> Mark:
    def paint(painter: QPainter) -> None:
        painter.setPen(outline)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(x, y), radius, radius)

    reach = radius + outline.widthF() + 1
    return Mark(QRectF(x - reach, y - reach, 2 * reach, 2 * reach), paint)


def line_marks(segments: Array | Sequence[Sequence[float]], line: QPen, within: QRectF) -> list[Mark]:
    """One mark for the segments, or none if they miss the rectangle."""
    shown = clipped(np.asarray(segments, float), within)

    def paint(painter: QPainter) -> None:
        painter.setPen(line)
        draw_segments(painter, shown)

    return [Mark(bounds(shown, line.widthF() + 1), paint)] if len(shown) else []


def farthest(places: Iterable[tuple[float, float]], busy: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The place for a card that keeps furthest from all the busy pixels."""
    return max(places, key=lambda place: min(math.dist(place, pixel) for pixel in busy))


def label_mark(look: Look, lines: Sequence[str], x: float, y: float, within: QRectF, gap: float = 14) -> Mark:
    """A card beside (x, y), on whichever side has room. The first of several lines is bold."""
    fonts = [look.font(12, bold=len(lines) > 1 and not index) for index in range(len(lines))]
    pad = look.px(7)
    leading = look.px(16)
    gap = look.px(gap)
    lines = [elided(line, font, within.width() - 2 * pad - 2) for line, font in zip(lines, fonts, strict=True)]
    width = max(map(text_width, lines, fonts)) + 2 * pad
    height = leading * len(lines) + pad
    left = x + gap if x + gap + width < within.right() else max(within.left() + 1, x - gap - width)
    top = y + gap if y + gap + height < within.bottom() else max(within.top() + 1, y - gap - height)
    card = QRectF(round(left) + 0.5, round(top) + 0.5, round(width), height)

    def paint(painter: QPainter) -> None:
        painter.setPen(pen(look.theme.border, 1))
        painter.setBrush(shade(look.theme.paper, 0.92))
        painter.drawRoundedRect(card, look.px(5), look.px(5))
        for index, (line, font) in enumerate(zip(lines, fonts, strict=True)):
            middle = card.top() + pad / 2 + leading * (index + 0.5)
            draw_text(painter, card.left() + pad, middle, line, font, look.theme.ink)

    return Mark(card.adjusted(-1, -1, 1, 1), paint)
