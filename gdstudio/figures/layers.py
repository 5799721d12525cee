"""The layers that a scene asks for on its contour view."""

import math

import numpy as np
from PySide6.QtGui import QPainter

from gdstudio.analysis.stability import curvature_at
from gdstudio.figures.layers_curvature import curvature_caption, curvature_marks
from gdstudio.figures.layers_field import paint_field, paint_flow
from gdstudio.figures.layers_step import pushes, step_marks
from gdstudio.figures.marks import Mark, label_mark
from gdstudio.figures.plane import PlaneFigure


def paint_layers(painter: QPainter, figure: PlaneFigure) -> None:
    layers, field = figure.scene.view.layers, figure.snapshot.objective.descent
    if "flow" in layers:
        paint_flow(painter, figure.look, field, figure.frame)
    for layer, sign in (("gradient", 1), ("antigradient", -1)):
        if layer in layers:
            paint_field(painter, figure.look, field, figure.frame, sign)


def _free_corner(figure: PlaneFigure) -> tuple[float, float]:
    """The upper corner that is further from the start and from the lowest point."""
    rect = figure.frame.rect
    busy = [figure.start_pixel, *(figure.pixel_at(*lowest) for lowest in figure.snapshot.landscape.minima[:1])]
    corners = (rect.right(), rect.top()), (rect.left(), rect.top())
    return max(corners, key=lambda corner: min(math.dist(corner, place) for place in busy))


def layer_marks(figure: PlaneFigure, position: float) -> list[Mark]:
    """What follows the selected run."""
    snapshot, layers, run = figure.snapshot, figure.scene.view.layers, figure.scene.selected
    if run not in snapshot.visible:
        return []
    step, marks = int(position), []
    if "curvature" in layers:
        here, ahead = (np.array(snapshot.point(run, at)[:2]) for at in (step, step + 1))
        x, y = (1 - position % 1) * here + position % 1 * ahead
        centre = np.array(figure.frame.to_pixels(x, y))
        curvature = curvature_at(snapshot.objective, x, y)
        marks += curvature_marks(figure.look, figure.frame, curvature, centre)
        marks.append(label_mark(figure.look, curvature_caption(curvature), *_free_corner(figure), figure.frame.rect, 8))
    # The step ahead, or at the end the last one. Until the race starts, it would answer an open question.
    t = snapshot.last_step(run, step + 1) - 1
    if "step" in layers and t >= 0 and (position or not snapshot.concealed):
        parts = pushes(snapshot.race.tracks[run], t)
        marks += step_marks(figure.look, figure.frame, np.array(figure.pixel_of(run, t)), parts)
    return marks
