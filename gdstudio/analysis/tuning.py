"""A fair race: each run's best rate, found with the same number of trials."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gdstudio.analysis.defaults.rescaling import scale_of, usable_rate
from gdstudio.analysis.ensembles.stepping import Ends, Goal, run_alone, run_ensemble
from gdstudio.analysis.ensembles.variants import VariablePlan, is_random, reseeded, shuffles
from gdstudio.analysis.landscape.survey import Landscape, whole_landscape
from gdstudio.analysis.reached_wells import with_reached_wells
from gdstudio.analysis.verdicts.escape import escape_level, is_bottomless, track_escapes
from gdstudio.analysis.verdicts.lower_ground import known_lowest
from gdstudio.analysis.verdicts.scores import target_loss
from gdstudio.common.i18n import N_
from gdstudio.common.types import Array
from gdstudio.engine.problems.objective import VALIDATION_LOSSES, Objective
from gdstudio.engine.run.cost import largest_ensemble, step_cost
from gdstudio.engine.run.plan import Plan
from gdstudio.engine.run.status import outcome
from gdstudio.lesson.model import Scene
from gdstudio.work.progress import Progress, Work, in_turn, stage
from gdstudio.work.threads import throttled

POINTLESS = N_("This loss falls without end and has no minimum, so no rate is best.")

SEEDS = 9
_ROUNDS = 3
# In each round.
_MOST_TRIALS = 128
_FEWEST_TRIALS = 12
_ROUND_COST = 100_000_000  # trials × steps × rows × seeds of one round
# The first round's reach, beside the problem's natural rate.
_BELOW = 1e-4
_ABOVE = 1e3
# A network's trials are dear. All its runs share a budget of about half a minute, and look nearer to the natural rate.
_NETWORK_COST = 1_200_000_000
_NETWORK_SEEDS = SEEDS, 3, 1
_NETWORK_TRIALS = range(4, 25, 2)
_NETWORK_BELOW = 3e-3
_NETWORK_ABOVE = 30


class TunedRun(NamedTuple):
    """A run's rate and its score, before and after tuning."""

    run: int
    old_rate: float
    rate: float
    # The final loss, on the validation rows if there are any, or its median over the seeds.
    # Infinite if the run fails or escapes.
    old_loss: float
    loss: float


@dataclass(frozen=True)
class Tuning:
    """What tuning found, and how hard it looked."""

    runs: tuple[TunedRun, ...]
    # Rates tried for each run, and the seeds that each was tried with if it has noise or shuffled batches.
    trials: int
    seeds: int
    # The loss falls without end and has no minimum: no rate is best, so none was tried.
    pointless: bool = False
    # The scores are validation losses.
    validated: bool = False

    def apply(self, scene: Scene) -> Scene:
        rates = {tuned.run: tuned.rate for tuned in self.runs}
        return scene.but(run=[run.but(rate=rates[i]) if i in rates else run for i, run in enumerate(scene.run)])


def tune(scene: Scene) -> Work[Tuning]:
    return throttled(_tune(scene))


def _tune(scene: Scene) -> Work[Tuning]:
    landscape = whole_landscape(scene)
    if landscape:
        # As on the scoreboard, a well that only a run has found may set the target.
        race = scene.shown_race()
        yield from stage(race.completing(), 0, 0)
        landscape = with_reached_wells(landscape, race)
    runs = [index for index, run in enumerate(scene.run) if not run.ghost]
    objective = scene.problem.objective
    trials, seeds = _network_effort(scene, runs) if objective.vector else _effort(scene, runs)
    target = target_loss(scene, known_lowest(objective, landscape) or 0.0)
    search = {run: _RateSearch(objective, landscape, scene.timeline.length(run), target, trials, seeds) for run in runs}
    if landscape and not landscape.minima and is_bottomless(landscape):
        kept = yield from stage(in_turn([search[run].keep(run, scene.plans[run]) for run in runs]), 0, 1)
        yield Progress(1.0, Tuning(tuple(kept), 0, seeds, pointless=True))
        return
    scale = scale_of(scene)
    natural = [scale.natural_rate(plan.optimizer, plan.batch) for plan in scene.plans]
    searches = [search[run].best(run, VariablePlan.of(scene, run), natural[run]) for run in runs]
    tuned = yield from stage(in_turn(searches), 0, 1)
    yield Progress(1.0, Tuning(tuple(tuned), _ROUNDS * trials, seeds, validated=VALIDATION_LOSSES in objective.metrics))


class _Effort(NamedTuple):
    # In each round.
    trials: int
    seeds: int


def _run_cost(scene: Scene, run: int) -> int:
    return scene.timeline.length(run) * step_cost(scene.problem.objective, scene.plans[run])


def _effort(scene: Scene, runs: list[int]) -> _Effort:
    """All runs get as many trials as the costliest can have."""
    seeds = SEEDS if any(is_random(scene.plans[run]) for run in runs) else 1
    trials = _MOST_TRIALS
    for run in runs:
        affordable = _ROUND_COST // (seeds * _run_cost(scene, run))
        trials = min(trials, affordable, largest_ensemble(scene.problem.objective, scene.plans[run]))
    return _Effort(max(trials, _FEWEST_TRIALS), seeds)


def _network_effort(scene: Scene, runs: list[int]) -> _Effort:
    """The most that the budget allows, with seeds before trials: a fine search on one seed only finds its luck."""
    choices = _NETWORK_SEEDS if any(is_random(scene.plans[run]) for run in runs) else (1,)
    cost = sum(_run_cost(scene, run) for run in runs)
    for seeds in choices:
        for trials in reversed(_NETWORK_TRIALS):
            # The given rate and the winner are raced at the end.
            if (_ROUNDS * trials + 2) * seeds * cost <= _NETWORK_COST:
                return _Effort(trials, seeds)
    return _Effort(_NETWORK_TRIALS[0], 1)


@dataclass(frozen=True)
class _RateSearch:
    objective: Objective
    landscape: Landscape | None
    steps: int
    target: float
    trials: int
    seeds: int

    def best(self, run: int, variable: VariablePlan, natural: float) -> Work[TunedRun]:
        given = variable.plan.phases[0].rate
        below, above = (_NETWORK_BELOW, _NETWORK_ABOVE) if self.objective.vector else (_BELOW, _ABOVE)
        low = usable_rate(min(natural * below, given))
        high = usable_rate(natural * above)
        share = 1 / (_ROUNDS + 1)
        # Rows of rates, losses and steps to the target.
        tried = np.empty((3, 0))
        for index in range(_ROUNDS):
            rates = np.unique([usable_rate(rate) for rate in np.geomspace(low, high, self.trials).tolist()])
            ends = yield from stage(self._ends(variable, rates), index * share, (index + 1) * share)
            losses = _median_over_seeds([self._scores(end) for end in ends], len(rates))
            steps = _median_over_seeds([end.steps for end in ends], len(rates))
            tried = np.hstack([tried, [rates, losses, steps]])
            rate = _winner(*tried)
            reach = (high / low) ** self._narrowing
            low = rate / reach
            high = rate * reach
        # Arrays and floats can round differently, and chaos magnifies that: the race itself has the last word.
        finals = [self._final_loss(variable.but({"rate": value}).plan) for value in (given, rate)]
        old_loss, loss = yield from stage(in_turn(finals), 1 - share, 1)
        if loss > old_loss or loss == math.inf:
            rate = given
            loss = old_loss
        yield Progress(1.0, TunedRun(run, given, rate, old_loss, loss))

    @property
    def _narrowing(self) -> float:
        """The next round's reach on either side of the best rate, as a share of this round's logarithmic span."""
        # A network has so few trials that all must be new: they fall between the best rate's neighbours.
        return 1 / (self.trials + 1) if self.objective.vector else 2 / (self.trials - 1)

    def _scores(self, ends: Ends) -> Array:
        validation = self.objective.metrics.get(VALIDATION_LOSSES)
        return np.where(np.isnan(ends.losses), np.nan, validation(ends.points)) if validation else ends.losses

    def keep(self, run: int, plan: Plan) -> Work[TunedRun]:
        rate = plan.phases[0].rate
        loss = yield from stage(self._final_loss(plan), 0, 1)
        yield Progress(1.0, TunedRun(run, rate, rate, loss, loss))

    def _ends(self, variable: VariablePlan, rates: Array) -> Work[list[Ends]]:
        """Of all the rates under the first seed, then of all under the second, and so on."""
        plans = reseeded(variable.but({"rate": rates}).plan, self.seeds)
        count = len(rates)
        if self._fit_one_ensemble(plans, count):
            seeds = np.repeat([plan.seed for plan in plans], count)
            together = variable.but({"rate": np.tile(rates, len(plans))}).plan
            plans = [replace(together, cell_seeds=seeds)]
            count = len(seeds)
        goal = Goal(self.target, escape_level(self.landscape, variable.plan.start))
        return in_turn([run_ensemble(self.objective, plan, count, self.steps, goal) for plan in plans])

    def _fit_one_ensemble(self, plans: list[Plan], count: int) -> bool:
        """Seeds can be stepped together if they only choose the noise: all of an ensemble's runs read the same rows."""
        if len(plans) == 1 or shuffles(plans[0]):
            return False
        return len(plans) * count <= largest_ensemble(self.objective, plans[0])

    def _final_loss(self, plan: Plan) -> Work[float]:
        plans = reseeded(plan, self.seeds)
        level = escape_level(self.landscape, plan.start)
        losses = []
        for index, seeded in enumerate(plans):
            racing = run_alone(self.objective, seeded, self.steps)
            track = yield from stage(racing, index / len(plans), (index + 1) / len(plans))
            lost = outcome(track, self.steps).failed or track_escapes(track, self.steps, level)
            history = track.history(self.steps)
            score = float(history.metrics.get(VALIDATION_LOSSES, history.losses)[-1])
            losses.append(math.inf if lost or math.isnan(score) else score)
        yield Progress(1.0, sorted(losses)[len(losses) // 2])


def _median_over_seeds(parts: list[Array], rates: int) -> Array:
    """For each rate. A run with no score counts as the worst."""
    by_seed = np.concatenate(parts).reshape(-1, rates)
    ordered = np.sort(np.where(np.isnan(by_seed), np.inf, by_seed), axis=0)
    return np.asarray(ordered[len(ordered) // 2])


def _winner(rates: Array, losses: Array, steps: Array) -> float:
    """The lowest loss; among losses that are equal but for rounding, the quickest to the target."""
    least = float(losses.min())
    tied = np.flatnonzero(losses <= least + 1e-14 * abs(least))
    quickest = np.sort(rates[tied[steps[tied] == steps[tied].min()]])
    return float(quickest[len(quickest) // 2 if least < math.inf else 0])
