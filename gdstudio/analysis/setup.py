"""Carrying a scene over to another problem."""

from itertools import product
from typing import Any

import numpy as np

from gdstudio.analysis.best_fit import best_fit
from gdstudio.analysis.framing import bowl_widths, span_around
from gdstudio.analysis.landscape import landscape_of
from gdstudio.analysis.minima import SAMPLE_ROWS
from gdstudio.analysis.rescaling import rescaled, scale_of
from gdstudio.analysis.search import Minimum
from gdstudio.analysis.stability import curvature_at
from gdstudio.engine.fields import Field, Order
from gdstudio.engine.objective import Objective
from gdstudio.errors import InputError
from gdstudio.formula.functions import Array
from gdstudio.i18n import _
from gdstudio.lesson.model import Scene, defined_at
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.settings import without_lost_settings
from gdstudio.lesson.view import Span, View

# Where a start may lie, as a share of the way from the best fit to the edge of its bowl.
_REACHES = (-0.7, 0.7, -0.4, 0.4, -0.2, 0.2, -0.07, 0.07)
# In a valley narrower than this, descent only crosses to the floor. From the origin, that is still a sensible line.
_RAW_CONDITION = 1000
# A model this many times more or less curved than the last one needs other rates.
_OTHER_SCALE = 10


def with_problem(scene: Scene, problem: Problem) -> Scene:
    """The scene with an edited problem. Whatever still makes sense stays as it is."""
    old, count = scene.problem, len(problem.parameters)
    view: dict[str, Any] = {}
    changes: dict[str, Any] = {}
    if count != len(old.parameters):
        # A curve's second range is that of the loss, which says nothing about a second parameter.
        view |= {"range": scene.view.range and (scene.view.range[0],) * count, "zoom": None}
    if any(getattr(old, key) != getattr(problem, key) for key in ("formula", "model", "loss", "report", "parameters")):
        view["levels"], changes["target"] = None, None
        if count == len(old.parameters) == 1:
            view |= {key: spans and spans[:1] for key in ("range", "zoom") for spans in [getattr(scene.view, key)]}

    def carried(start: tuple[float, ...] | None) -> tuple[float, ...] | None:
        start = start and (*start, start[0])[:count]
        return start if start and defined_at(problem, start) else None

    start = carried(scene.start)
    if not start:
        spans = view.get("range", scene.view.range) or landscape_of(scene).ranges[:1] * 2
        start = _defined_near(problem, (*scene.start, scene.start[0])[:count], spans)
        if not all(low <= value <= high for value, (low, high) in zip(start, spans, strict=False)):
            view |= {"range": None, "zoom": None}
    runs = []
    for run in scene.run:
        own = {"start": carried(run.start), "batch": run.batch if problem.rows else None}
        # A batch that held every row is full-batch descent, and a line search depends on its staying so.
        if run.batch and problem.rows > run.batch >= old.rows:
            own["batch"] = problem.rows
        runs.append(run if own == {"start": run.start, "batch": run.batch} else run.but(**own))
    batch = scene.batch if problem.rows and scene.batch and scene.batch < old.rows else None
    changes |= {"start": start, "batch": batch, "run": runs, "view": scene.view.but(**view) if view else scene.view}
    return without_lost_settings(scene.but(problem=problem, **changes))


def _defined_near(problem: Problem, start: tuple[float, ...], spans: tuple[Span, ...]) -> tuple[float, ...]:
    """The nearest point with a finite loss and gradient: in the view if it has one, and else at any scale."""
    count = len(start)
    sizes = np.outer([1, -1], [1, 0.5, 2, 5, 0.1, 10, 20, 50, 0.01, 100, 1e-3, 1e3, 1e4, 1e-6, 1e6, 0]).ravel()
    inside = [np.linspace(*span, 17)[1:-1] for span in spans[:count]]
    for axes in (inside, [sizes] * count):
        points = np.reshape(np.meshgrid(*axes, *[[0.0]] * (2 - count)), (2, -1))
        slopes = problem.objective.descent.thinned(64).sample(Order.SLOPE, *points)
        points = points[:count, np.isfinite(slopes).all(axis=0)].T
        for point in points[np.argsort(np.abs(points - start).sum(axis=1))][:8].tolist():
            if defined_at(problem, point):
                return tuple(point)
    raise InputError(_("The loss is not a finite number at any start that was tried."))


def remodelled(before: Scene, scene: Scene) -> Scene:
    """`scene`, refitted if its model has no use for the view, the start or the rates that suited `before`."""
    objective = scene.problem.objective
    if not objective.fit:
        return scene
    bottom, spans = best_fit(objective, objective.fit), landscape_of(scene).ranges[: objective.dimensions]
    in_view = bottom is None or all(low <= value <= high for value, (low, high) in zip(bottom, spans, strict=False))
    if in_view and 1 / _OTHER_SCALE < scale_of(scene).curvature / scale_of(before).curvature < _OTHER_SCALE:
        return scene
    return refitted(scene, scene.problem, rates_of=before)


def with_problem_of(scene: Scene, other: Scene) -> Scene:
    """The scene's runs, with rates in proportion, on the problem, start and view of `other`."""
    moved = with_problem(scene, other.problem)
    view = moved.view.but(
        **{key: getattr(other.view, key) for key in ("range", "zoom", "levels", "detail")},
        map=moved.view.map.but(range=None),
    )
    return rescaled(scene, _started(moved, other.start, view))


def _started(scene: Scene, start: tuple[float, ...], view: View) -> Scene:
    runs = [run.but(start=None) if run.start else run for run in scene.run]
    return scene.but(start=start, view=view, target=None, run=runs)


def refitted(scene: Scene, problem: Problem, rates_of: Scene | None = None) -> Scene:
    """The scene with new data: a view of the best fit, a start on its slope, and rates in proportion."""
    objective, count = problem.objective, len(problem.parameters)
    moved = with_problem(scene, problem)
    start, spans = moved.start, None
    if objective.fit:
        start, spans = _framed(objective, best_fit(objective, objective.fit))
        start, spans = start[:count], spans[:count]
        if not defined_at(problem, start):
            start, spans = _defined_near(problem, start, spans), None
    view = moved.view.but(range=spans, zoom=None, levels=None, map=moved.view.map.but(range=None))
    return rescaled(rates_of or scene, _started(moved, start, view))


@np.errstate(all="ignore")
def _framed(objective: Objective, bottom: Minimum | None) -> tuple[tuple[float, ...], tuple[Span, ...]]:
    field = objective.descent.thinned(SAMPLE_ROWS)
    if bottom is None:
        # Each axis reaches as far as it takes for the curvature at the origin to change the loss many times over.
        loss, (h00, __, h11) = field.values(0.0, 0.0), field.sample(Order.CURVATURE, 0.0, 0.0)
        return (0.0, 0.0), tuple(span_around(0.0, float(8 * np.sqrt(loss / abs(h)))) for h in (h00, h11))
    centre = np.array(bottom[:2])
    widths = bowl_widths(objective, bottom, (0.0, 0.0)) or bowl_widths(objective, bottom, (1.0, 1.0))
    halves = np.array(widths or [abs(value) or 1.0 for value in centre])
    offset = _start_offset(field, bottom, halves * (1, objective.dimensions - 1))
    curvature = curvature_at(objective, *centre)
    if objective.descent.quadratic and curvature and curvature.condition > _RAW_CONDITION and centre.all():
        offset = -centre
    spans = tuple(map(span_around, centre.tolist(), np.maximum(halves / 2, np.abs(offset) / 0.7).tolist()))
    digits = (3 - np.floor(np.log10([high - low for low, high in spans]))).astype(int).tolist()
    start = np.clip(centre + offset, *np.transpose(spans))
    return tuple(map(round, start.tolist(), digits)), spans


def _start_offset(field: Field, bottom: Minimum, halves: Array) -> Array:
    """From the best fit to a far start with a downhill way back, high enough on the valley's side to fall at once."""
    centre, shares = np.array(bottom[:2]), np.linspace(0, 1, 17)[:, None]
    ceiling = 12 * max(float(field.values(0.0, 0.0)), bottom.loss)
    steep = np.arange(2) == np.where(halves > 0, halves, np.inf).argmin()
    fallback = None
    for reach in sorted(product(_REACHES, repeat=2), key=lambda pair: -abs(pair[0] * pair[1])):
        offset = halves * reach
        losses = field.values(*(centre + shares * offset).T) - bottom.loss
        if not (np.diff(losses) > 0).all() or losses[-1] > ceiling:
            continue
        across = field.values(*(centre + offset - 2 * shares * offset * steep).T) - bottom.loss
        # Crossing the valley removes most of the loss, and the first of it is no shelf.
        if across.min() < across[0] / 3 and across[1] < 0.9 * across[0]:
            return np.asarray(offset)
        fallback = offset if fallback is None else fallback
    return np.zeros(2) if fallback is None else fallback
