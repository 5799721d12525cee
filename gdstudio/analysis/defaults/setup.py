"""Setting a scene up for another problem: its view, start, rates and steps."""

import math
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import islice

import numpy as np

from gdstudio.analysis.defaults.best_fit import best_fit
from gdstudio.analysis.defaults.carrying import carried, defined_near, restarted
from gdstudio.analysis.defaults.openings import Opening, fit_openings, leads_down, surface_goals, surface_openings
from gdstudio.analysis.defaults.pacing import paced, shortfall, succeeds, with_working_rates
from gdstudio.analysis.defaults.rehearsal import affordable, remainders
from gdstudio.analysis.defaults.rescaling import rescaled, scale_of
from gdstudio.analysis.defaults.stretching import stretched
from gdstudio.analysis.defaults.training import ready_to_train
from gdstudio.analysis.defaults.trial import MOST_STEPS, affordable_steps, entrants, trial
from gdstudio.analysis.landscape.framing import EDGE, covering, shows
from gdstudio.analysis.landscape.search import Minimum
from gdstudio.analysis.landscape.survey import sketch_of, starts_of
from gdstudio.engine.problems.fields import in_plane
from gdstudio.lesson.edits import with_run, with_view
from gdstudio.lesson.model import Scene
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.run_checks import defined_at

# An edit is small if this share of the text stays, and the curvature changes by less than this factor.
_SIMILAR_TEXT = 0.75
_SIMILAR_SCALE = 3
# A problem this many times more or less curved than the last one needs other rates.
_OTHER_SCALE = 10
_MOST_OPENINGS = 4
# A later opening must end this much nearer, as a logarithm, to displace an earlier one.
_CLEARLY_BETTER = 0.4
# A race this short is there to be worked by hand, not to arrive.
_WORKED_STEPS = 5
# What a race comes back to from the thousands of steps that training takes.
_SURFACE_STEPS = 50
# Estimated, for a look at how the runs fared on a problem without a surface.
_LOOK_SECONDS = 0.3


def with_problem(scene: Scene, problem: Problem) -> Scene:
    """The scene with an edited problem. Only another kind of loss can change its view and rates."""
    moved = carried(scene, problem)
    if scene.problem.rows and problem.rows and problem.loss != scene.problem.loss:
        return remodelled(scene, moved)
    return moved


def with_problem_of(scene: Scene, other: Scene) -> Scene:
    """The scene's runs, with rates in proportion, on the problem, start and view of `other`."""
    if not other.problem.has_surface:
        return retrained(scene, other.problem)
    if not scene.problem.has_surface:
        scene = stretched(scene, other.steps).but(batch=other.batch and scene.batch)
    moved = carried(scene, other.problem)
    view = moved.view.but(
        **{key: getattr(other.view, key) for key in ("range", "zoom", "levels", "detail")},
        map=moved.view.map.but(range=None),
    )
    moved = rescaled(scene, restarted(moved, other.start, view))
    return with_working_rates(moved, _sound_runs(scene, moved))


def refitted(scene: Scene, problem: Problem) -> Scene:
    """The scene with new data: a view of the best fit, and a start, rates and steps that get there."""
    # Standardizing is a comparison, which is fair only over the same steps.
    lengthen = problem.standardize == scene.problem.standardize
    if not problem.has_surface:
        return retrained(scene, problem)
    scene = _briefer(scene, scene)
    moved = carried(scene, problem)
    return _best_race(scene, _opened(moved, fit_openings(problem.objective.surface)), lengthen=lengthen)


def retrained(scene: Scene, problem: Problem, *, lengthen: bool = True) -> Scene:
    """The scene with a problem that has no surface, and the start, batches, rates and steps that train it."""
    moved = carried(scene, problem)
    return ready_to_train(scene, moved, _sound_runs(scene, moved), lengthen=lengthen)


def _briefer(before: Scene, scene: Scene) -> Scene:
    if before.problem.has_surface or scene.steps <= _SURFACE_STEPS:
        return scene
    return stretched(scene, _SURFACE_STEPS)


def remodelled(before: Scene, scene: Scene) -> Scene:
    """`scene`, whose formula is new since `before`, with whatever it needs for a race worth watching."""
    if not scene.problem.has_surface:
        if _is_small_edit(before, scene):
            return _with_start_of(before, scene)
        return ready_to_train(before, scene, _sound_runs(before, scene), lengthen=scene.steps > _WORKED_STEPS)
    scene = _with_start_of(before, _briefer(before, scene))
    surface = scene.problem.objective.surface
    spans = sketch_of(scene).spans
    if surface.fit:
        bottom = best_fit(surface)
        usable = shows(spans, bottom) if bottom else _is_small_edit(before, scene)
        openings: Iterable[Opening] = fit_openings(surface)
    else:
        goals = surface_goals(surface, spans, in_plane(scene.start))
        scene = _showing(scene, goals)
        spans = sketch_of(scene).spans
        usable = not goals or _is_small_edit(before, scene) or leads_down(surface, Opening(scene.start, spans))
        openings = surface_openings(surface, goals)
    if usable and (_is_small_edit(before, scene) or _races_as_well(before, scene)):
        return scene
    candidates = [scene] if usable else []
    candidates += _opened(scene, openings)
    return _best_race(before, candidates or [scene], lengthen=scene.steps > _WORKED_STEPS)


def _with_start_of(before: Scene, scene: Scene) -> Scene:
    """A half-typed formula can have pushed the start out of its way."""
    if scene.start == before.start or len(scene.start) != len(before.start):
        return scene
    if not defined_at(scene.problem, before.start):
        return scene
    return scene.but(start=before.start, view=carried(before, scene.problem).view)


def _showing(scene: Scene, goals: Sequence[Minimum]) -> Scene:
    if not scene.view.range:
        return scene
    spans = scene.view.range[: len(scene.start)]
    if all(shows(spans, goal, EDGE) for goal in goals):
        return scene
    return with_view(scene, range=covering(spans, [*goals, scene.start]), zoom=None)


def _scale_change(before: Scene, scene: Scene) -> float:
    """The factor between the two curvatures, whichever is the greater."""
    curvatures = scale_of(before).curvature, scale_of(scene).curvature
    return max(curvatures) / min(curvatures)


def _is_small_edit(before: Scene, scene: Scene) -> bool:
    """Such an edit is made to see what it does to this very race, even if a run then diverges."""
    if before.problem.network or scene.problem.network:
        return False
    old, new = ("".join(each.problem.text.split()) for each in (before, scene))
    was_classifier = before.problem.loss == "log_loss"
    is_classifier = scene.problem.loss == "log_loss"
    if was_classifier != is_classifier or len(before.start) != len(scene.start):
        return False
    return SequenceMatcher(None, old, new).ratio() >= _SIMILAR_TEXT and _scale_change(before, scene) < _SIMILAR_SCALE


def _races_as_well(before: Scene, scene: Scene) -> bool:
    if _scale_change(before, scene) >= _OTHER_SCALE:
        return False
    runs = _sound_runs(before, scene)
    attempts = trial(scene, runs)
    return succeeds(attempts) or (scene.steps <= _WORKED_STEPS and shortfall(attempts) < math.inf)


def _sound_runs(before: Scene, scene: Scene) -> list[int]:
    """The runs that must work. One that blew up before is meant to."""
    runs = entrants(scene)
    if len(before.run) != len(scene.run):
        return runs
    return [run for run, blew_up in zip(runs, _blow_ups(before, runs), strict=True) if not blew_up] or runs


def _blow_ups(scene: Scene, runs: Sequence[int]) -> list[bool]:
    if scene.problem.has_surface:
        return [attempt.blew_up for attempt in trial(scene, runs)]
    tried = [scene.run[run] for run in runs]
    steps = min(scene.steps, max(1, affordable(scene, tried, _LOOK_SECONDS)))
    beginning = scene.but(steps=steps, horizon=max(plan.horizon for plan in scene.plans) or None)
    return [left == math.inf for left in remainders(beginning, tried)]


def _opened(scene: Scene, openings: Iterable[Opening]) -> list[Scene]:
    scenes = []
    for start, spans in islice(openings, _MOST_OPENINGS):
        view = scene.view.but(range=spans, zoom=None, levels=None, map=scene.view.map.but(range=None))
        if not defined_at(scene.problem, start):
            start = defined_near(scene.problem, start, spans)
            view = view.but(range=None)
        scenes.append(restarted(scene, start, view))
    return scenes


def _starting_apart(before: Scene, scene: Scene, candidates: Sequence[Scene], runs: Sequence[int]) -> Scene:
    """Runs that had their own starts take those of the other candidates, if they descend from there."""
    if len(before.run) != len(scene.run) or any(run.start for run in scene.run):
        return scene
    spans = sketch_of(scene).spans
    spare = [other.start for other in candidates if other.start != scene.start and shows(spans, other.start)]
    for index in runs:
        while before.run[index].start and spare:
            moved = with_run(scene, index, start=spare.pop(0))
            if not trial(moved, [index])[0].blew_up:
                scene = moved
                break
    return scene


def _best_race(before: Scene, candidates: Sequence[Scene], *, lengthen: bool) -> Scene:
    """The first candidate that arrives, once it has rates in proportion to those of `before`; or else the nearest."""
    runs = _sound_runs(before, candidates[0])
    if affordable_steps(candidates[0]) < MOST_STEPS / 5:
        candidates = candidates[:1]
    best = None
    least = math.inf
    for candidate in candidates:
        scene = rescaled(before, candidate)
        scene = paced(scene, runs) if lengthen else with_working_rates(scene, runs)
        attempts = trial(scene, runs)
        missed = shortfall(attempts)
        # On a surface, a crawl from afar shows more than a lucky start that still does not arrive.
        eligible = scene.problem.rows or succeeds(attempts) or least == math.inf
        if best is None or (eligible and missed < least - _CLEARLY_BETTER):
            best = scene
            least = missed
        if succeeds(attempts) and least < _CLEARLY_BETTER:
            break
    assert best is not None
    return _showing_paths(_starting_apart(before, best, candidates, runs), runs)


def _showing_paths(scene: Scene, runs: Sequence[int]) -> Scene:
    """The view takes in the zigzags of the runs that settle, up to twice its own width away."""
    if not scene.view.range or not (scene.problem.rows or sketch_of(scene).minima):
        return scene
    spans = scene.view.range[: len(scene.start)]
    reach = [(3 * low - 2 * high, 3 * high - 2 * low) for low, high in spans]
    corners: list[Sequence[float]] = list(starts_of(scene))
    for attempt in trial(scene, runs):
        own = [np.min(attempt.points, axis=0).tolist(), np.max(attempt.points, axis=0).tolist()]
        if not attempt.blew_up and all(shows(reach, corner) for corner in own):
            corners += own
    wider = covering(spans, corners)
    return scene if wider == spans else with_view(scene, range=wider, zoom=None)
