"""Setting a scene up for a network, or for a formula of many parameters: its start, batches, rates and steps."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from gdstudio.analysis.defaults.optimum import optimum_of
from gdstudio.analysis.defaults.rehearsal import ARRIVED, affordable, remainders
from gdstudio.analysis.defaults.rescaling import (
    rate_unit,
    scale_of,
    scaled_run,
    usable_rate,
    with_noise_in_proportion,
    with_unit_scaled,
)
from gdstudio.analysis.defaults.stretching import stretched
from gdstudio.common.numerals import rounded
from gdstudio.engine.problems.sharpness import sharpness
from gdstudio.lesson.model import Run, Scene
from gdstudio.lesson.run_checks import defined_at
from gdstudio.work.progress import finish

_STEP_COUNTS = (100, 200, 500, 1000, 2000)
_NETWORK_STEPS = 2000
_LONGEST_SEARCH = 200
_SHORTEST_SEARCH = 10
# Estimated seconds: of the race itself, and of one search among rates.
_RACE_SECONDS = 4.0
_SEARCH_SECONDS = 1.5

_BATCH = 64
# Above this many training rows, steps on batches get further in the same time. A linear model's rows cost less.
_LONG_TABLE = 1000
_LONG_LINEAR_TABLE = 20_000
_RECORDS = 200

_RUNGS = 2.0 ** np.arange(-5, 3)
_NEAR_RUNGS = 2.0 ** np.arange(-2, 1)
_MOST_LADDERS = 6
# A higher rate must end this much nearer, as a logarithm, to displace a lower and safer one.
_WORTH_RISING = 0.02
# A curved model starts at this share of each best value, which keeps its sign and its size.
_SHARE_OF_BEST = 0.7


def ready_to_train(before: Scene, scene: Scene, runs: Sequence[int], *, lengthen: bool) -> Scene:
    """`scene`, whose problem is new since `before`. Only `runs` are judged, and the others keep their ratios."""
    scene = _with_batches(_with_start(scene))
    scene = with_noise_in_proportion(before, scene)
    scene = _with_best_rates(scene, runs)
    if lengthen:
        scene = _with_enough_steps(scene, runs)
    return _with_sparse_records(_checked_at_full_length(scene, runs))


def _with_start(scene: Scene) -> Scene:
    problem = scene.problem
    if problem.model is None:
        return scene
    start = (0.0,) * problem.size
    if not problem.objective.linear_model:
        optimum = optimum_of(problem, scene.start)
        start = (
            tuple(rounded(_SHARE_OF_BEST * value, 2) for value in optimum.point.tolist()) if optimum else scene.start
        )
    if not defined_at(problem, start):
        return scene
    return scene.but(start=start, run=[run.but(start=None) for run in scene.run])


def _with_batches(scene: Scene) -> Scene:
    problem = scene.problem
    is_long = problem.objective.loss.cost > (_LONG_LINEAR_TABLE if problem.objective.linear_model else _LONG_TABLE)
    if scene.batch or not is_long or any(run.searches for run in scene.run):
        return scene
    return scene.but(batch=_BATCH)


def _with_sparse_records(scene: Scene) -> Scene:
    """A typed model would otherwise read all of a long table at each step, just to record its loss."""
    is_long = scene.problem.objective.recorded.cost > _LONG_TABLE
    if scene.problem.network or not (scene.batch and is_long):
        return scene
    return scene.but(record_every=max(1, scene.steps // _RECORDS))


def _with_enough_steps(scene: Scene, runs: Sequence[int]) -> Scene:
    """The fewest steps in which a run arrives, or else as many as compute in a few seconds."""
    most = min(_NETWORK_STEPS, affordable(scene, scene.run, _RACE_SECONDS))
    counts = [count for count in _STEP_COUNTS if count <= most] or [_STEP_COUNTS[0]]
    optimum = optimum_of(scene.problem, scene.start_point)
    if not (optimum or scene.problem.rows):  # it may fall for ever
        return stretched(scene, counts[0])
    if optimum and not any(plan.perturbed for plan in scene.plans):
        for count in counts[:-1]:
            candidate = stretched(scene, count)
            if min(remainders(candidate, [candidate.run[run] for run in runs])) <= ARRIVED:
                return candidate
    return stretched(scene, counts[-1])


def _with_best_rates(scene: Scene, runs: Sequence[int]) -> Scene:
    """Rates of one unit move together, to where a short race gets furthest."""
    for unit, alike in _by_unit(scene, runs).items():
        highest = max(scene.run[run].rate for run in alike)
        scene = with_unit_scaled(scene, unit, _first_guess(scene, unit) / highest)
        steps = affordable(scene, [scene.run[run] for run in alike], _SEARCH_SECONDS / len(_RUNGS))
        short = stretched(scene, min(max(steps, _SHORTEST_SEARCH), _LONGEST_SEARCH))
        scene = with_unit_scaled(scene, unit, _best_factor(short, alike))
    return scene


def _by_unit(scene: Scene, runs: Sequence[int]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for run in runs:
        if unit := rate_unit(scene.run[run].optimizer):
            groups.setdefault(unit, []).append(run)
    return {unit: _cheap_runs(scene, alike) or alike for unit, alike in groups.items()}


def _cheap_runs(scene: Scene, runs: list[int]) -> list[int]:
    """A run on batches whose schedule watches the loss reads the whole table at every step."""
    return [run for run in runs if not (scene.plans[run].batch and scene.plans[run].looks_at_loss)]


@np.errstate(all="ignore")
def _first_guess(scene: Scene, unit: str) -> float:
    """Somewhat below plain descent's limit at the start, or a small share of the way to go."""
    start = np.array(scene.start_point)
    if unit == "length":
        optimum = optimum_of(scene.problem, scene.start_point)
        way = optimum.point - start if optimum else start
        return usable_rate(float(np.abs(way).max()) / 10 or 0.1, 1)
    objective = scene.problem.objective
    curvature = float(finish(sharpness(objective, start[None]))[0])
    if not 0 < curvature < math.inf:
        curvature = scale_of(scene).curvature
    return usable_rate(1.4 / (curvature * objective.batch_share(scene.batch)), 2)


def _scores(scene: Scene, runs: Sequence[int], factors: Sequence[float]) -> list[float]:
    """For each factor of the rates, the mean logarithm of what the runs have left."""
    tried: list[Run] = [scaled_run(scene.run[run], factor) for factor in factors for run in runs]
    left = np.reshape(remainders(scene, tried), (len(factors), len(runs)))
    return [fmean(row) for row in np.log(left).tolist()]


def _best_rung(scores: Sequence[float]) -> int:
    """No rate counts that lies above one that blows up."""
    safe = scores[: scores.index(math.inf)] if math.inf in scores[1:] and scores[0] < math.inf else scores
    least = min(safe)
    # While every rate still crawls, the small gain of each is all there is to go by.
    margin = _WORTH_RISING * min(1.0, abs(least))
    return next(rung for rung, score in enumerate(safe) if score <= least + margin)


def _best_factor(scene: Scene, runs: Sequence[int]) -> float:
    """A ladder of rates is raced side by side, and is moved for as long as its best rung is at one end."""
    tried: dict[float, float] = {}
    factors = _RUNGS
    best = 1.0
    for __ in range(_MOST_LADDERS):
        tried |= dict(zip(factors.tolist(), _scores(scene, runs, factors.tolist()), strict=True))
        rungs = sorted(tried)
        best = rungs[_best_rung([tried[rung] for rung in rungs])]
        if best == rungs[0]:
            factors = best / 2.0 ** np.arange(1, len(_RUNGS) + 1)
        elif best == rungs[-1]:
            factors = best * 2.0 ** np.arange(1, len(_RUNGS) // 2 + 1)
        else:
            break
    return best if tried[best] < math.inf else 1.0


def _checked_at_full_length(scene: Scene, runs: Sequence[int]) -> Scene:
    """A network grows sharper as it learns, so the rate that leads a short race may be too high for a long one."""
    for unit, alike in _by_unit(scene, runs).items():
        steps = affordable(scene, [scene.run[run] for run in alike], _SEARCH_SECONDS / len(_NEAR_RUNGS))
        long = stretched(scene, min(scene.steps, max(steps, _SHORTEST_SEARCH)))
        scores = _scores(long, alike, _NEAR_RUNGS.tolist())
        factor = float(_NEAR_RUNGS[_best_rung(scores)])
        scene = with_unit_scaled(scene, unit, _best_factor(long, alike) if min(scores) == math.inf else factor)
    return scene
