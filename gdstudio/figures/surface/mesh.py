"""The terrain as lit facets, painted from the back to the front."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPaintEngine, QPainter, QPen

from gdstudio.common.types import Array
from gdstudio.figures.surface.camera import TALL, Camera
from gdstudio.figures.surface.terrain import Terrain
from gdstudio.lesson.view import Colors
from gdstudio.plotting.look import THEMES, Look, Theme
from gdstudio.plotting.tints import mixed

_SHADES = 256
_BATCH = 500
# The lamp moves with the viewer: to the right, towards the viewer, and up.
_LAMP = np.array([-0.52, 0.3, 0.8])


def _quiet_stops(theme: Theme) -> list[str]:
    """The colours of low, middling and high ground."""
    if theme.dark:
        ground = theme.ground[-1]
        green = theme.runs[2]
        violet = theme.runs[5]
        return [mixed(ground, green, 0.16), mixed(ground, theme.accent, 0.16), mixed(ground, violet, 0.75)]
    theme = THEMES["light"]  # high contrast's own colours turn to mud in shadow
    ground = theme.ground[0]
    green = theme.runs[2]
    amber = theme.runs[4]
    return [mixed(ground, amber, 0.2), mixed(ground, green, 0.25), mixed(theme.ground[2], theme.accent, 0.45)]


@lru_cache(maxsize=8)
def palette(look: Look, colors: Colors) -> Array:
    """Red, green and blue from the lowest ground up. The quiet ground is deepened, as light needs colour to show on."""
    ramp = pg.ColorMap([0, 0.35, 1], _quiet_stops(look.theme)) if colors == "quiet" else look.ramp(colors)
    return np.asarray(ramp.map(np.linspace(0, 1, _SHADES), mode="byte")[:, :3], float)


def _lit(terrain: Terrain, camera: Camera, shades: Array) -> Array:
    """Each cell's colour as 0xRRGGBB."""
    height, along_u, along_v = map(np.nan_to_num, terrain.cells)
    right, near = camera.turned(0.5 - TALL * along_u, 0.5 - TALL * along_v)
    light = (_LAMP[0] * right + _LAMP[1] * near + _LAMP[2]) / np.sqrt(right * right + near * near + 1)
    brightness = np.where(camera.facing(along_u, along_v) >= 0, 0.73 + 0.34 * light, 0.66 - 0.12 * light)
    # Shadows turn blue, not grey.
    tinted = brightness[..., None] ** np.array([1.12, 1.0, 0.82])
    rgb = np.minimum(shades[(height * (_SHADES - 1)).astype(np.intp)] * tinted, 255).astype(np.int64)
    return np.asarray(rgb @ (1 << 16, 1 << 8, 1))


@lru_cache(maxsize=1 << 15)
def _brush(rgb: int) -> QBrush:
    return QBrush(QColor(rgb))


def _direction(towards: float) -> slice:
    return slice(None, None, 1 if towards >= 0 else -1)


def _overlaps(corners: Array, low: float, high: float) -> NDArray[np.bool_]:
    return np.asarray((corners.max(axis=0) > low) & (corners.min(axis=0) < high))


def paint_mesh(painter: QPainter, terrain: Terrain, camera: Camera, shades: Array, within: QRectF) -> Iterator[None]:
    """It pauses after each batch of facets."""
    x, y = (values.ravel() for values in camera.pixels(*terrain.grid, terrain.heights))
    index = np.arange(len(x)).reshape(terrain.heights.shape)
    # On a grid, going row by row towards the viewer is an exact order by depth.
    towards_u, towards_v = camera.towards
    order = _direction(towards_v), _direction(towards_u)
    # [corner, facet]
    corners = np.array([at[order].ravel() for at in (index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1])])
    shown = _overlaps(x[corners], within.left(), within.right())
    shown &= _overlaps(y[corners], within.top(), within.bottom())
    yield
    points = list(map(QPointF, x.tolist(), y.tolist()))
    yield
    colors = _lit(terrain, camera, shades)[order].ravel()
    brushes = map(_brush, colors[shown].tolist())
    # Smoothed edges leave seams. Pixels are filled unsmoothed; a viewer of vectors smooths, so there facets overlap.
    overlap = painter.paintEngine().type() != QPaintEngine.Type.Raster
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, overlap)
    painter.setPen(Qt.PenStyle.NoPen)
    for count, (brush, a, b, c, d) in enumerate(zip(brushes, *corners[:, shown].tolist(), strict=True)):
        if count % _BATCH == 0:
            yield
        if overlap:
            painter.setPen(QPen(brush, 1, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(brush)
        painter.drawConvexPolygon([points[a], points[b], points[c], points[d]])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
