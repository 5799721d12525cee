"""Finding, by trial, the rates and the number of steps at which a race gets somewhere."""

import math
from collections.abc import Sequence
from statistics import fmean

from gdstudio.analysis.defaults.rescaling import rate_unit, scale_of, with_unit_scaled
from gdstudio.analysis.defaults.trial import MOST_STEPS, Attempt, affordable_steps, trial
from gdstudio.lesson.model import Scene

STEP_COUNTS = (20, 50, 100, 200, MOST_STEPS)

_MOST_HALVINGS = 12
_MOST_DOUBLINGS = 8
# The teacher's rates give way only to ones that end this much nearer, as a logarithm.
_WORTH_CHANGING = 0.15


def shortfall(attempts: Sequence[Attempt]) -> float:
    """0 if every run has arrived, and infinite if one has blown up."""
    return fmean(math.log(max(attempt.gap, 1.0)) for attempt in attempts)


def succeeds(attempts: Sequence[Attempt]) -> bool:
    """No run blows up, and at least half arrive: a race needs its losers too."""
    arrivals = sum(attempt.arrived for attempt in attempts)
    return shortfall(attempts) < math.inf and 2 * arrivals >= len(attempts)


def paced(scene: Scene, runs: Sequence[int]) -> Scene:
    """With rates that work, and enough steps."""
    short = with_enough_steps(with_working_rates(scene, runs), runs)
    attempts = trial(short, runs)
    longest = affordable_steps(scene)
    if succeeds(attempts) or scene.steps >= longest:
        return short
    # The rates that get furthest in a few steps need not be those that get there in the end.
    long = with_working_rates(with_steps(scene, longest), runs)
    long = with_enough_steps(with_steps(long, scene.steps), runs)
    if shortfall(trial(long, runs)) < shortfall(attempts) - _WORTH_CHANGING:
        return long
    return short


def with_working_rates(scene: Scene, runs: Sequence[int]) -> Scene:
    """Rates of one unit are halved or doubled together, so that they keep their ratios. Only `runs` are judged."""
    for unit in ("gradient", "length"):
        if alike := [run for run in runs if rate_unit(scene.run[run].optimizer) == unit]:
            scene = _with_best_factor(scene, alike, unit)
    return scene


def _with_best_factor(scene: Scene, runs: Sequence[int], unit: str) -> Scene:
    attempts = trial(scene, runs)
    if succeeds(attempts):
        return scene
    best = scene
    least = shortfall(attempts)
    lower = [0.5**count for count in range(1, _MOST_HALVINGS + 1)]
    higher = [2.0**count for count in range(1, _MOST_DOUBLINGS + 1)]
    if unit == "gradient" and scene.problem.objective.loss.quadratic:
        # Just past the limit, a run takes longer than a trial to blow up.
        room = _room_below_limit(scene, runs)
        higher = [factor for factor in higher if factor < room]
    for factors in (lower, higher):
        for factor in factors:
            candidate = with_unit_scaled(scene, unit, factor)
            missed = shortfall(trial(candidate, runs))
            if missed < least - _WORTH_CHANGING:
                best = candidate
                least = missed
            elif least < math.inf and not _crawls_alike(missed, least, factor):
                break
        if best is not scene or least == math.inf:
            break
    return best


def _crawls_alike(missed: float, least: float, factor: float) -> bool:
    """Far too low a rate gains little from one doubling, so the search goes on while it loses nothing."""
    return factor > 1 and 0 < missed <= least


def _room_below_limit(scene: Scene, runs: Sequence[int]) -> float:
    scale = scale_of(scene)
    limits = {run: scale.natural_rate(scene.run[run].optimizer, scene.plans[run].batch) for run in runs}
    return 0.95 * min(limit / scene.run[run].rate for run, limit in limits.items())


def with_steps(scene: Scene, steps: int) -> Scene:
    """The race still takes a few seconds to play."""
    return scene if steps == scene.steps else scene.but(steps=steps, horizon=None, speed=None)


def with_enough_steps(scene: Scene, runs: Sequence[int]) -> Scene:
    """The race is made longer if it then arrives, or at least gets clearly nearer."""
    counts = [count for count in STEP_COUNTS if scene.steps < count <= affordable_steps(scene)]
    best = scene
    nearest = math.inf
    for steps in (scene.steps, *counts):
        candidate = with_steps(scene, steps)
        attempts = trial(candidate, runs)
        if succeeds(attempts):
            return candidate
        gap = max(1.0, min(attempt.gap for attempt in attempts))
        first_arrival = gap == 1 < nearest
        if steps == scene.steps or (shortfall(attempts) < math.inf and (gap < 0.75 * nearest or first_arrival)):
            best = candidate
            nearest = gap
    return best
