"""Carrying a scene over to an edited problem, with as little change as will do."""

import numpy as np

from gdstudio.analysis.landscape.framing import shows
from gdstudio.analysis.landscape.survey import sketch_of
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.numerals import rounded
from gdstudio.common.types import Span
from gdstudio.engine.problems.loss_function import Order
from gdstudio.lesson.model import Run, Scene
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.run_checks import defined_at
from gdstudio.lesson.settings import without_lost_settings
from gdstudio.lesson.view import View

Point = tuple[float, ...]

_LOSS_KEYS = ("formula", "model", "loss", "report", "parameters")
_DRAWN_STARTS = 8
_SIZES = (1, 0.5, 2, 5, 0.1, 10, 20, 50, 0.01, 100, 1e-3, 1e3, 1e4, 1e-6, 1e6, 0)


def carried(scene: Scene, problem: Problem) -> Scene:
    """Whatever still makes sense stays as it is."""
    old = scene.problem
    other_loss = any(getattr(old, key) != getattr(problem, key) for key in _LOSS_KEYS)
    is_reshaped = not (old.has_surface and problem.has_surface) and _names(old) != _names(problem)
    if is_reshaped:
        view = _unplaced(scene.view)
    else:
        view = _carried_view(scene.view, old, problem) if other_loss else scene.view
    start = _carried_start(scene.start, old, problem)
    if start and not defined_at(problem, start):
        start, view = _nearby_start(scene, problem, start, view)
    keeps_batch = problem.rows and scene.batch and scene.batch < old.rows
    moved = scene.but(
        problem=problem,
        start=start,
        batch=scene.batch if keeps_batch else None,
        target=None if other_loss or is_reshaped else scene.target,
        record_every=None if is_reshaped else scene.record_every,
        view=view,
        run=[_carried_run(run, old, problem) for run in scene.run],
    )
    return without_lost_settings(moved)


def _names(problem: Problem) -> tuple[str, ...]:
    return problem.architecture.names if problem.network else problem.parameters


def _carried_start(start: Point, old: Problem, problem: Problem) -> Point:
    """A network with other weights draws them anew. Among many parameters, each name keeps its value."""
    if problem.network:
        return start if _names(old) == _names(problem) else ()
    if old.has_surface and problem.has_surface:
        return (*start, start[0])[: problem.size]
    known = dict(zip(old.parameters, start, strict=False))
    # No two are alike, or a symmetric formula could never tell them apart.
    fresh = np.random.RandomState(0).permutation(np.arange(50, 150))[: problem.size] / 100
    return tuple(known.get(name, value) for name, value in zip(problem.parameters, fresh.tolist(), strict=True))


def _nearby_start(scene: Scene, problem: Problem, start: Point, view: View) -> tuple[Point, View]:
    if not (problem.has_surface and scene.problem.has_surface):
        return _defined_at_any_scale(problem), view.but(range=None, zoom=None)
    spans = view.range or sketch_of(scene).ranges[:1] * 2
    start = defined_near(problem, start, spans)
    return start, view if shows(spans, start) else view.but(range=None, zoom=None)


def _defined_at_any_scale(problem: Problem) -> Point:
    shares = np.random.RandomState(0).uniform(0.5, 1.5, (_DRAWN_STARTS, problem.size))
    sizes = np.outer(_SIZES, [1, -1]).ravel()
    for point in np.multiply.outer(sizes, shares).reshape(-1, problem.size):
        nearby = tuple(rounded(value, 2) for value in point.tolist())
        if defined_at(problem, nearby):
            return nearby
    raise InputError(_("The loss is not a finite number at any start that was tried."))


def _without_losses(view: View) -> View:
    """Without the numbers that were chosen for the old loss."""
    return view.but(levels=None, loss_from=None, loss_to=None)


def _unplaced(view: View) -> View:
    """Without all that refers to the old parameters."""
    view = _without_losses(view)
    return view.but(plane=None, parameter=1, range=None, zoom=None, map=view.map.but(range=None))


def _carried_view(view: View, old: Problem, problem: Problem) -> View:
    """A curve's second range is that of the loss, which says nothing about another loss or a second parameter."""
    count = min(2, problem.size)
    view = _without_losses(view)
    if problem.size != old.size:
        return view.but(range=view.range and view.range[:1] * count, zoom=None)
    return view.but(range=view.range and view.range[:count], zoom=view.zoom and view.zoom[:count])


def _carried_run(run: Run, old: Problem, problem: Problem) -> Run:
    start = run.start and (_carried_start(run.start, old, problem) or None)
    if start and not defined_at(problem, start):
        start = None
    batch = run.batch if problem.rows else None
    # A batch that held every row is full-batch descent, and a line search depends on its staying so.
    if batch and problem.rows > batch >= old.rows:
        batch = problem.rows
    if start == run.start and batch == run.batch:
        return run
    return run.but(start=start, batch=batch)


def defined_near(problem: Problem, start: Point, spans: tuple[Span, ...]) -> Point:
    """The nearest point with a finite loss and gradient: in the view if it has one, and else at any scale."""
    count = len(start)
    field = problem.objective.surface.descent.summary(128)
    in_view = [np.linspace(*span, 17)[1:-1] for span in spans[:count]]
    at_any_scale = [np.outer([1, -1], _SIZES).ravel()] * count
    unused_axes = [[0.0]] * (2 - count)
    for axes in (in_view, at_any_scale):
        grid = np.reshape(np.meshgrid(*axes, *unused_axes), (2, -1))
        finite = np.isfinite(field.sample(Order.SLOPE, *grid)).all(axis=0)
        points = grid[:count, finite].T
        distances = np.abs(points - start).sum(axis=1)
        for point in points[np.argsort(distances)][:8].tolist():
            if defined_at(problem, point):
                return tuple(point)
    raise InputError(_("The loss is not a finite number at any start that was tried."))


def restarted(scene: Scene, start: Point, view: View) -> Scene:
    """Every run starts at `start`."""
    runs = [run.but(start=None) if run.start else run for run in scene.run]
    return scene.but(start=start, view=view, target=None, run=runs)
