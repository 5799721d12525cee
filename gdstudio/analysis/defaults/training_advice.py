"""Why a network, or a formula of many parameters, does not get far, and a remedy that has been tried."""

import math

import numpy as np

from gdstudio.analysis.defaults.optimum import optimum_of
from gdstudio.analysis.defaults.rehearsal import affordable, remainders
from gdstudio.analysis.defaults.remedy import Advice, Remedy
from gdstudio.analysis.defaults.training import ready_to_train
from gdstudio.analysis.defaults.trial import entrants
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.run.history import History
from gdstudio.lesson.editing.row_edits import with_target_divided
from gdstudio.lesson.edits import add_run
from gdstudio.lesson.families import is_off_scale
from gdstudio.lesson.model import Run, Scene

_SECONDS = 4.0
_NEWTON_STEPS = 100
# With this share of the fall left, a run's parameters are right to about three digits.
_NEAR = 1e-8
# A network whose target is this many times larger than its weights spends the race on growing them.
_LARGE_TARGET = 1000
# Rate and damping, the plainest first. A softmax can shift all its outputs alike, so it needs some damping.
_NEWTONS = ((1.0, 0.0), (1.0, 1e-6), (0.5, 1e-6), (0.2, 1e-3))


def advice_on_training(scene: Scene) -> Advice | None:
    runs = entrants(scene)
    if advice := _on_large_target(scene, runs):
        return advice
    if affordable(scene, [scene.run[run] for run in runs], _SECONDS) < scene.steps:
        return None
    left = _nearest(scene, runs)
    if left == math.inf:
        lower = ready_to_train(scene, scene, runs, lengthen=False)
        remedy = Remedy(_("Lower the rates"), lower) if _nearest(lower, runs) < math.inf else None
        return Advice(_("The rates are too high for this loss: no run descends."), remedy)
    if left <= _NEAR:
        return None
    if remedy := _standardizing(scene, runs):
        text = _(
            "The raw inputs make the loss a long, narrow valley, and descent crawls along it. "
            "Standardizing them makes it rounder."
        )
        return Advice(text, remedy)
    problem = scene.problem
    if problem.network and problem.network.hidden:
        return None
    optimum = optimum_of(problem, scene.start_point)
    if not (optimum or problem.rows or problem.l1):
        return Advice(_("No minimum was found, so the runs may never come to rest."))
    if not optimum or any(plan.perturbed for plan in scene.plans):
        return None
    if remedy := _newton(scene, runs):
        return Advice(_("No run reaches the minimum in these steps: the valley’s floor is nearly flat."), remedy)
    return None


def _nearest(scene: Scene, runs: list[int]) -> float:
    return min(remainders(scene, [scene.run[run] for run in runs]))


def _best_end(scene: Scene, runs: list[int]) -> History:
    """The history of the run that ends lowest."""
    race = scene.but(run=[scene.run[run] for run in runs], record_every=scene.steps).race()
    race.advance()
    return min(map(race.history, range(len(runs))), key=lambda history: history.losses[-1])


def _standardizing(scene: Scene, runs: list[int]) -> Remedy | None:
    """Only where the model can still make the same fit, and the runs then end lower."""
    problem = scene.problem
    if problem.standardize or not is_off_scale(problem):
        return None
    try:
        standard = scene.but(problem=problem.but(standardize=True))
    except InputError:
        return None
    if problem.model is not None and not _fits_as_well(scene, standard):
        return None
    standard = ready_to_train(scene, standard, runs, lengthen=True)
    if _best_end(standard, runs).losses[-1] >= _best_end(scene, runs).losses[-1]:
        return None
    return Remedy(_("Standardize the inputs"), standard)


def _fits_as_well(raw: Scene, standard: Scene) -> bool:
    old = optimum_of(raw.problem, raw.start)
    new = optimum_of(standard.problem, standard.start)
    if old is None:
        return new is not None or raw.problem.objective.linear_model
    is_penalized = bool(raw.problem.penalty)
    return new is not None and (is_penalized or math.isclose(new.loss, old.loss, rel_tol=1e-3, abs_tol=1e-12))


def _on_large_target(scene: Scene, runs: list[int]) -> Advice | None:
    problem = scene.problem
    if not (problem.network and problem.network.hidden) or problem.class_labels:
        return None
    size = float(np.abs(problem.prepared_data().y).mean())
    if size < _LARGE_TARGET:
        return None
    unit = 10.0 ** math.floor(math.log10(size))
    divided = scene.but(problem=with_target_divided(problem, unit), target=None)
    remedied = ready_to_train(scene, divided, runs, lengthen=True)
    text = _("The target’s values are far larger than a network’s weights. It learns better in a larger unit.")
    return Advice(text, Remedy(_("Divide the target by {unit}").format(unit=f"{unit:g}"), remedied))


def _newton(scene: Scene, runs: list[int]) -> Remedy | None:
    """From afar, Newton's method may head for a saddle. It then takes over where the best run ends."""
    if from_start := _with_newton(scene, None):
        return Remedy(_("Add Newton’s method"), from_start)
    if from_end := _with_newton(scene, _best_end(scene, runs).points[-1].tolist()):
        return Remedy(_("Finish with Newton’s method"), from_end)
    return None


def _with_newton(scene: Scene, start: list[float] | None) -> Scene | None:
    for rate, damping in _NEWTONS:
        try:
            run = Run.of(rate=rate, optimizer={"kind": "newton", "damping": damping}, noise=0, start=start)
            candidate = add_run(scene, run)
        except InputError:
            return None
        steps = min(scene.steps, _NEWTON_STEPS)
        if remainders(candidate.but(steps=steps), [run])[0] <= _NEAR:
            return candidate
    return None
