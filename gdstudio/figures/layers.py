"""The layers that a scene asks for on its contour view."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtGui import QPainter

from gdstudio.analysis.stability import curvature_at
from gdstudio.figures.layers_curvature import curvature_caption, curvature_marks
from gdstudio.figures.layers_field import paint_field, paint_flow
from gdstudio.figures.layers_step import pushes, step_marks
from gdstudio.figures.marks import Mark, label_mark
from gdstudio.figures.plane import PlaneFigure
from gdstudio.formula.functions import Array

_RECENT_STEPS = 8
_DRAFT_ROWS = 400


def paint_layers(painter: QPainter, figure: PlaneFigure, *, draft: bool) -> Iterator[None]:
    """With a pause after each few milliseconds. A draft reads few rows of data, and has no flow lines on data."""
    layers, field = figure.scene.view.layers, figure.snapshot.objective.descent
    if "flow" in layers and not (draft and field.cost > 1):
        yield from paint_flow(painter, figure.look, field, figure.frame)
    for layer, sign in (("gradient", 1), ("antigradient", -1)):
        if layer in layers:
            yield
            paint_field(painter, figure.look, field.thinned(_DRAFT_ROWS) if draft else field, figure.frame, sign)


def _free_corner(figure: PlaneFigure) -> tuple[float, float]:
    """The upper corner that is further from the start and from the lowest point."""
    rect = figure.frame.rect
    busy = [figure.start_pixel, *(figure.pixel_at(*lowest) for lowest in figure.snapshot.landscape.minima[:1])]
    corners = (rect.right(), rect.top()), (rect.left(), rect.top())
    return max(corners, key=lambda corner: min(math.dist(corner, place) for place in busy))


def _busy_pixels(figure: PlaneFigure, step: int) -> Array:
    """Points along the runs' latest steps, which labels had better not cover."""
    first = max(0, step - _RECENT_STEPS)
    history = figure.snapshot.race.window(figure.snapshot.racing, first, step)
    points = np.stack(figure.place(history, np.arange(first, step + 1)), axis=-1)
    return np.concatenate([points, points[:, 1:] / 2 + points[:, :-1] / 2], axis=1).reshape(-1, 2)


def layer_marks(figure: PlaneFigure, position: float) -> tuple[list[Mark], list[Mark]]:
    """What follows the selected run: the shapes, which lie under the runs' heads, and the labels, which lie over."""
    snapshot, layers, run = figure.snapshot, figure.scene.view.layers, figure.scene.selected
    look, frame, step = figure.look, figure.frame, int(position)
    shapes: list[Mark] = []
    labels: list[Mark] = []
    if run not in snapshot.visible:
        return shapes, labels
    if "curvature" in layers:
        here, ahead = (np.array(snapshot.point(run, at)[:2]) for at in (step, step + 1))
        x, y = (1 - position % 1) * here + position % 1 * ahead
        curvature = curvature_at(snapshot.objective, x, y)
        shapes += curvature_marks(look, frame, curvature, np.array(frame.to_pixels(x, y)))
        labels.append(label_mark(look, curvature_caption(curvature), *_free_corner(figure), frame.rect, gap=8))
    # The step ahead, or at the end the last one. While a question is open, only a step that has begun.
    t = snapshot.last_step(run, math.ceil(position) if snapshot.concealed else step + 1) - 1
    if "step" in layers and t >= 0:
        parts, origin = pushes(snapshot.race.tracks[run], t), np.array(figure.pixel_of(run, t))
        arrows, names = step_marks(look, frame, origin, parts, _busy_pixels(figure, t))
        shapes, labels = shapes + arrows, labels + names
    return shapes, labels
