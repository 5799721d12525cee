"""Why a race on a new problem does not arrive, and a remedy that has been tried."""

from collections.abc import Iterator

import numpy as np

from gdstudio.analysis.defaults.best_fit import best_fit
from gdstudio.analysis.defaults.pacing import (
    STEP_COUNTS,
    paced,
    succeeds,
    with_enough_steps,
    with_steps,
    with_working_rates,
)
from gdstudio.analysis.defaults.remedy import Advice, Remedy
from gdstudio.analysis.defaults.setup import refitted
from gdstudio.analysis.defaults.training_advice import advice_on_training
from gdstudio.analysis.defaults.trial import Attempt, affordable_steps, entrants, trial
from gdstudio.analysis.landscape.search import Minimum
from gdstudio.analysis.landscape.stability import curvature_at
from gdstudio.analysis.landscape.summaries import quick_objective, quick_surface, thorough
from gdstudio.analysis.landscape.survey import sketch_of
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.edits import add_run
from gdstudio.lesson.families import table_keys, weighted_sum
from gdstudio.lesson.limits import MAX_RUNS
from gdstudio.lesson.model import Run, Scene
from gdstudio.lesson.problem import Problem

# The ratio of the curvatures from which a valley is what holds a race up.
_NARROW = 30
# A race that needs more steps than this to arrive is crawling.
_BRISK_STEPS = 50
# A model misses the data if its errors are twice a straight line's, plus this share of the spread of y.
_VISIBLE_ERROR = 0.2
# In a valley this narrow, a curve can look right while its parameters are still this share away from their best.
_FLAT_FLOOR = 1e6
_LOOSE = 0.05
_NEWTON_STEPS = 100


def advice_on(scene: Scene) -> Advice | None:
    if not scene.problem.has_surface:
        return advice_on_training(scene)
    if affordable_steps(scene) < min(scene.steps, _BRISK_STEPS):
        return None
    runs = entrants(scene)
    attempts = trial(scene, runs)
    if all(attempt.blew_up for attempt in attempts):
        return _on_blowing_up(scene, runs)
    surface = scene.problem.objective.surface
    minima = sketch_of(scene).minima
    if not (surface.fit or minima):
        return Advice(_("No minimum was found, so the runs may never come to rest."))
    bottom = best_fit(surface) if surface.fit else minima[0]
    if remedy := _raw_input(scene, bottom):
        return Advice(_("This model fits the data far better with x as it was measured."), remedy)
    if bottom is None:
        return _on_no_best_fit(scene)
    if remedy := _straight_line(scene, bottom):
        return Advice(_("This model cannot follow the data: even its best fit is far from the points."), remedy)
    sound = [run for run, attempt in zip(runs, attempts, strict=True) if not attempt.blew_up]
    if succeeds(trial(with_steps(scene, min(scene.steps, _BRISK_STEPS)), sound)):
        return _on_loose_parameters(scene, bottom, attempts)
    # The absolute error has no curvature, but the squared one has a valley of the same shape.
    smooth = scene.problem.but(loss="mse").objective.surface if scene.problem.loss == "mae" else surface
    curvature = curvature_at(quick_surface(smooth), bottom.x, bottom.y)
    narrow = curvature is not None and curvature.condition > _NARROW
    if narrow and (remedy := _standardizing(scene, sound)):
        text = _(
            "The raw values of {column} make the loss a long, narrow valley, and descent crawls along it. "
            "Standardizing them makes the valley round, and the fit stays the same."
        )
        return Advice(text.format(column=(scene.problem.columns or ("x",))[0] or "x"), remedy)
    if any(attempt.near for attempt in attempts) or scene.steps > affordable_steps(scene):
        return _on_loose_parameters(scene, bottom, attempts)
    if narrow:
        text = _("The loss is a long, narrow valley: a rate that is safe across it only crawls along it.")
        return Advice(text, _newton(scene) or _other_pace(scene, sound))
    if remedy := _other_pace(scene, sound):
        return Advice(_("No run gets near a minimum with these rates and steps."), remedy)
    return None


def _on_blowing_up(scene: Scene, runs: list[int]) -> Advice:
    lower = with_working_rates(scene, runs)
    if any(attempt.blew_up for attempt in trial(lower, runs)):
        return Advice(_("No run descends from this start. Click in the picture to try another."))
    return Advice(_("The rates are too high for this loss: no run descends."), Remedy(_("Lower the rates"), lower))


def _on_loose_parameters(scene: Scene, bottom: Minimum, attempts: list[Attempt]) -> Advice | None:
    surface = scene.problem.objective.surface
    curvature = curvature_at(quick_surface(surface), bottom.x, bottom.y)
    if not (surface.fit and curvature and curvature.condition > _FLAT_FLOOR) or surface.descent.quadratic:
        return None
    best = np.array([bottom.x, bottom.y][: surface.dimensions])
    if any(np.allclose(attempt.points[-1], best, rtol=_LOOSE, atol=0) for attempt in attempts):
        return None
    for candidate in _with_newton(scene):
        if np.allclose(trial(candidate, [len(scene.run)])[0].points[-1], best, rtol=_LOOSE**3, atol=0):
            text = _("No run reaches the minimum in these steps: the valley’s floor is nearly flat.")
            return Advice(text, Remedy(_("Add Newton’s method"), candidate))
    return None


def _raw_input(scene: Scene, bottom: Minimum | None) -> Remedy | None:
    """Standardizing suits a line, but a model such as a·(1 − exp(−b·x)) needs the true zero of x."""
    if not scene.problem.standardize or scene.problem.penalty:
        return None
    raw = scene.problem.but(standardize=False)
    best = best_fit(raw.objective.surface)
    if not best or (bottom and bottom.loss <= 2 * best.loss + 1e-12 * _start_loss(scene)):
        return None
    return Remedy(_("Use the raw x"), refitted(scene, raw))


def _on_no_best_fit(scene: Scene) -> Advice:
    text = _("No best fit was found: the loss may fall for ever, as when a threshold separates two classes.")
    return Advice(text, _standardizing(scene, entrants(scene)))


def _straight_line(scene: Scene, bottom: Minimum) -> Remedy | None:
    """Where it is far nearer to the points than the scene's model can get."""
    problem = scene.problem
    fit = problem.objective.surface.fit
    if not fit or fit.logistic or problem.loss == "mae" or len(problem.inputs) > 1:
        return None
    line = Problem.of(**weighted_sum(1), **table_keys(problem), loss="mse")
    best_line = best_fit(line.objective.surface)
    error = np.sqrt(thorough(fit.field("mse")).values(bottom.x, bottom.y))
    if not best_line or not error > 2 * np.sqrt(best_line.loss) + _VISIBLE_ERROR * fit.y.std() > 0:
        return None
    return Remedy(_("Fit a straight line"), refitted(scene, line))


def _standardizing(scene: Scene, runs: list[int]) -> Remedy | None:
    """Only where the model can still make the same fit: a·exp(b·x) can, but a·x^b cannot."""
    problem = scene.problem
    if not problem.rows or problem.standardize:
        return None
    try:
        standard = refitted(scene, problem.but(standardize=True))
    except InputError:
        return None
    old = best_fit(problem.objective.surface)
    new = best_fit(standard.problem.objective.surface)
    if old and not (new and abs(new.loss - old.loss) <= 1e-3 * old.loss + 1e-12 * _start_loss(scene)):
        return None
    return _if_it_arrives(_("Standardize x"), _as_brief_as_it_can_be(standard, runs), runs)


def _as_brief_as_it_can_be(scene: Scene, runs: list[int]) -> Scene:
    """Steps that were added for the crawl would now be spent standing still, unless noise or a branch needs them."""
    if any(plan.perturbed or len(plan.phases) > 1 for plan in scene.plans):
        return with_enough_steps(scene, runs)
    shortest = with_steps(scene, min(scene.steps, STEP_COUNTS[0]))
    for candidate in (shortest, with_steps(scene, _BRISK_STEPS)):
        if all(attempt.arrived for attempt in trial(candidate, runs)):
            return candidate
    return with_enough_steps(shortest, runs)


def _start_loss(scene: Scene) -> float:
    return float(quick_objective(scene.problem.objective).slope_at(np.array(scene.plans[0].start))[0])


def _with_newton(scene: Scene) -> Iterator[Scene]:
    """With a further run, at ever more cautious rates."""
    if len(scene.run) == MAX_RUNS:
        return
    for rate in (1.0, 0.5, 0.2):
        run = Run.of(rate=rate, optimizer="newton", noise=0, batch=scene.batch and scene.problem.rows)
        longer = add_run(scene, run)
        yield longer
        if scene.steps < _NEWTON_STEPS:
            yield with_steps(longer, _NEWTON_STEPS)


def _newton(scene: Scene) -> Remedy | None:
    for candidate in _with_newton(scene):
        if remedy := _if_it_arrives(_("Add Newton’s method"), candidate, [len(scene.run)]):
            return remedy
    return None


def _other_pace(scene: Scene, runs: list[int]) -> Remedy | None:
    return _if_it_arrives(_("Adjust rates and steps"), paced(scene, runs), runs)


def _if_it_arrives(title: str, scene: Scene, runs: list[int]) -> Remedy | None:
    return Remedy(title, scene) if any(attempt.near for attempt in trial(scene, runs)) else None
