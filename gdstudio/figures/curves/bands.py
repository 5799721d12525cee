"""A run's median loss over many seeds, and the band that holds most of them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from gdstudio.common.types import Array
from gdstudio.figures.figure import Stroke
from gdstudio.plotting.look import Look, pen, shade
from gdstudio.plotting.segments import clipped, joined


def paint_band(painter: QPainter, look: Look, color: str, plot: QRectF, x: Array, edges: Array) -> None:
    """In pixels. A seed whose run has ended counts as the worst, so an edge that is NaN lies at the top."""
    low, high = np.clip(np.nan_to_num(edges, nan=plot.top()), plot.top(), plot.bottom())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(shade(color, 0.3 if look.theme.dark else 0.22))
    outline_x = np.concatenate([x, x[::-1]]).tolist()
    outline_y = np.concatenate([low, high[::-1]]).tolist()
    painter.drawPolygon(QPolygonF(list(map(QPointF, outline_x, outline_y))))


def paint_median(painter: QPainter, look: Look, color: str, plot: QRectF, x: Array, y: Array) -> None:
    Stroke(pen(color, 0.8 * look.trail_width), clipped(joined(x, y), plot)).paint(painter)
