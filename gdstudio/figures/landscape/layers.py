"""The layers that a scene asks for on its contour view."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from gdstudio.analysis.landscape.stability import curvature_at
from gdstudio.common.types import Array
from gdstudio.engine.problems.fields import Field
from gdstudio.engine.problems.likeness import faithful, likeness
from gdstudio.engine.problems.loss_function import Order
from gdstudio.figures.figure import Computation
from gdstudio.figures.landscape.curvature import curvature_caption, curvature_marks
from gdstudio.figures.landscape.gradient_field import Slopes, paint_field, paint_flow, slopes_of
from gdstudio.figures.landscape.plane import PlaneFigure
from gdstudio.figures.landscape.pushes import pushes, step_marks
from gdstudio.figures.landscape.relief import QUICK_ROWS, Survey
from gdstudio.lesson.limits import MAX_SUMMED_ROWS
from gdstudio.plotting.marks import Mark, farthest, label_mark
from gdstudio.work.progress import Progress, Work, stage

_RECENT_STEPS = 8
_SIGNS = {"gradient": 1, "antigradient": -1}


class LayerMarks(NamedTuple):
    """Shapes lie under the runs' heads, and labels over them."""

    shapes: list[Mark]
    labels: list[Mark]


def _is_slow(field: Field) -> bool:
    return field.cost > field.rows_within(QUICK_ROWS)


def with_slopes(computation: Computation[Survey], figure: PlaneFigure) -> Computation[Survey]:
    """On a large table, arrows and flow lines are part of the slow work that completes the figure."""
    field = figure.snapshot.surface.descent
    frame = figure.frame
    flow = "flow" in figure.scene.view.layers
    arrows = any(layer in _SIGNS for layer in figure.scene.view.layers)
    if not (_is_slow(field) and (flow or arrows)):
        return computation

    def work() -> Work[Survey]:
        for report in computation.work():
            survey = report.result
            yield Progress(report.done / 2, survey)
        assert survey is not None
        stand_in = yield from stage(faithful(field, frame.ranges, Order.SLOPE), 0.5, 0.5)
        slopes = yield from stage(Slopes(stand_in, frame, figure.look).preparing(arrows=arrows, flow=flow), 0.5, 1)
        yield Progress(1.0, replace(survey, slopes=slopes))

    return Computation((computation.key, field, frame, flow, arrows), work)


def paint_layers(painter: QPainter, figure: PlaneFigure, *, draft: bool) -> Iterator[None]:
    """With a pause after each few milliseconds. On data, flow lines wait until they can be those of all rows."""
    layers = figure.scene.view.layers
    field = figure.snapshot.surface.descent
    slopes = figure.supplied.slopes if figure.supplied else None
    rough = slopes is None and (_is_slow(field) or (draft and field.cost > 1))
    slopes = slopes or slopes_of(likeness(field, figure.frame.ranges, QUICK_ROWS), figure.frame, figure.look)
    if "flow" in layers and not rough:
        yield from paint_flow(painter, figure.look, slopes)
    for layer, sign in _SIGNS.items():
        if layer in layers:
            yield
            paint_field(painter, figure.look, slopes, sign)


def _free_corner(figure: PlaneFigure) -> tuple[float, float]:
    """The upper corner that is further from the start and from the lowest point."""
    rect = figure.frame.rect
    busy = [figure.start_pixel, *(figure.pixel_at(*lowest) for lowest in figure.snapshot.landscape.minima[:1])]
    corners = (rect.right(), rect.top()), (rect.left(), rect.top())
    return farthest(corners, busy)


def _busy_pixels(figure: PlaneFigure, step: int) -> Array:
    """Points along the runs' latest steps, which labels had better not cover."""
    first = max(0, step - _RECENT_STEPS)
    points = np.stack(figure.place(*figure.racing_between(first, step)), axis=-1)
    middles = points[:, 1:] / 2 + points[:, :-1] / 2
    return np.concatenate([points, middles], axis=1).reshape(-1, 2)


def _curvature_layer(figure: PlaneFigure, position: float, *, passing: bool) -> LayerMarks:
    snapshot = figure.snapshot
    frame = figure.frame
    step = int(position)
    share = position - step
    here = np.array(snapshot.place(figure.scene.selected, step))
    ahead = np.array(snapshot.place(figure.scene.selected, step + 1))
    x, y = (1 - share) * here + share * ahead
    too_slow = snapshot.surface.descent.work > MAX_SUMMED_ROWS
    curvature = curvature_at(snapshot.surface, x, y, moving=passing or too_slow)
    shapes = curvature_marks(figure.look, frame, curvature, np.array(frame.to_pixels(x, y)))
    caption = label_mark(figure.look, curvature_caption(curvature), *_free_corner(figure), frame.rect, gap=8)
    return LayerMarks(shapes, [caption])


def _step_layer(figure: PlaneFigure, position: float) -> LayerMarks:
    """The step ahead, or at the end the last one."""
    snapshot = figure.snapshot
    run = figure.scene.selected
    t = snapshot.last_step(run, snapshot.update_at(position) + 1) - 1
    update = snapshot.update(run, t) if t >= 0 else None
    if not update:
        return LayerMarks([], [])
    parts = pushes(update, figure.scene.plans[run])
    origin = np.array(figure.pixel_of(run, t))
    return LayerMarks(*step_marks(figure.look, figure.frame, origin, parts, _busy_pixels(figure, t)))


def layer_marks(figure: PlaneFigure, position: float, *, passing: bool = False) -> LayerMarks:
    """Of the layers that follow the selected run."""
    wanted = figure.scene.view.layers if figure.scene.selected in figure.snapshot.visible else ()
    layers = []
    if "curvature" in wanted:
        layers.append(_curvature_layer(figure, position, passing=passing))
    if "step" in wanted:
        layers.append(_step_layer(figure, position))
    shapes = [mark for layer in layers for mark in layer.shapes]
    labels = [mark for layer in layers for mark in layer.labels]
    return LayerMarks(shapes, labels)
