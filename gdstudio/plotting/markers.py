"""The shape that stands for a run in every pane."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF
from PySide6.QtWidgets import QWidget

from gdstudio.plotting.look import pen
from gdstudio.plotting.painting import clear_image

_PIXEL_DEVICES = (QImage, QWidget)


class _Shape(NamedTuple):
    # None at all for a circle.
    corners: int
    # Of the corners in turn, as multiples of the marker's radius.
    radii: tuple[float, ...] = ()
    # In corners, clockwise from the top.
    turn: float = 0.0


# All of about one weight. Seven shapes against eight colours tell 56 runs apart.
_SHAPES = (
    _Shape(0),  # circle
    _Shape(3, (1.35,)),  # triangle
    _Shape(4, (1.25,), turn=0.5),  # square
    _Shape(4, (1.3,)),  # diamond
    _Shape(3, (1.35,), turn=0.5),  # triangle on its tip
    _Shape(10, (1.45, 0.7)),  # star
    _Shape(8, (1.45, 0.65), turn=1.0),  # cross
)
# The same shapes in the typeface, for running text.
SIGNS = "●▲■◆▼★✗"


@dataclass(frozen=True)
class Marker:
    """A small filled shape with an outline. Sizes are in pixels."""

    shape: int
    radius: float
    fill: str
    outline: str
    outline_width: float

    @cached_property
    def reach(self) -> int:
        return math.ceil(1.45 * self.radius + self.outline_width)

    @property
    def sign(self) -> str:
        return SIGNS[self.shape % len(SIGNS)]

    def rect(self, x: float, y: float) -> QRectF:
        reach = self.reach + 1
        return QRectF(x - reach, y - reach, 2 * reach, 2 * reach)

    def paint(self, painter: QPainter, points: Iterable[Sequence[float]]) -> None:
        paint_markers(painter, [(self, points)])

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        corners, radii, turn = _SHAPES[self.shape % len(_SHAPES)]
        painter.setPen(pen(self.outline, self.outline_width))
        painter.setBrush(QColor(self.fill))
        if not corners:
            painter.drawEllipse(QPointF(x, y), self.radius, self.radius)
            return
        polygon = QPolygonF()
        for corner in range(corners):
            distance = self.radius * radii[corner % len(radii)]
            angle = math.tau * (corner + turn) / corners
            polygon.append(QPointF(x + distance * math.sin(angle), y - distance * math.cos(angle)))
        painter.drawPolygon(polygon)


def paint_markers(painter: QPainter, groups: Iterable[tuple[Marker, Iterable[Sequence[float]]]]) -> None:
    """Each marker at each of its points: as copies of a small image on pixels, and otherwise as vectors."""
    device = painter.device()
    if not isinstance(device, _PIXEL_DEVICES) or painter.worldTransform().isScaling():
        for marker, points in groups:
            for x, y in points:
                marker.draw(painter, x, y)
        return
    ratio = device.devicePixelRatioF()
    for marker, points in groups:
        sprite = _sprite(marker, ratio)
        reach = marker.reach
        for x, y in points:
            if math.isfinite(x + y):  # an image at NaN crashes Qt
                painter.drawImage(QPointF(x - reach, y - reach), sprite)


@lru_cache(maxsize=1024)
def _sprite(marker: Marker, ratio: float) -> QImage:
    image = clear_image(2 * marker.reach, 2 * marker.reach, ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.draw(painter, marker.reach, marker.reach)
    return image
