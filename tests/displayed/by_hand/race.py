"""A scene's runs, a step at a time.

Rounding differs between two programs, and chaos magnifies it. So each run is made again with every number shaken a
little, and what it shows is doubted by as much as the copies differ.
"""

from functools import cache, partial
from math import ceil
from typing import NamedTuple

import numpy as np

from tests.displayed.by_hand.losses import Loss
from tests.displayed.by_hand.rates import is_timed, planned_rate, schedule_keys, searched_rate
from tests.displayed.by_hand.rules import Stepper

_SHAKE = 1e-13
# Hessians and line searches are found numerically.
_ROUGH_SHAKE = 1e-8
_COPIES = 3
_MARGIN = 30
_LOST = 1e-4
_HUGE = 1e60


@cache
def _order(seed, epoch, rows):
    return np.random.RandomState([seed, 1, epoch]).permutation(rows)


class Estimate(NamedTuple):
    value: float
    doubt: float


class Path:
    """One run. It stops early where its numbers grow huge or cease to exist."""

    def __init__(self, race, run, copy):
        self._loss = race.loss
        self._race = race
        self._run = run
        self._shaking = np.random.RandomState(copy) if copy else None
        self._waiting = None
        self.points = [race.start(run)]
        self.losses = [self._loss.value(self.points[0])]
        self.rates = []
        self.gradients = []
        self._stepper = Stepper(run.get("optimizer", "gd"), self.points[0])
        self._noise = run.get("noise", race.scene.get("noise", 0))
        shape = race.length(run), max(2, len(self.points[0]))
        self._draws = np.random.RandomState([race.seed, 0]).standard_normal(shape)
        for t in range(race.length(run)):
            point = self._shaken(self._update(t))
            loss = self._shaken(self._loss.value(point))
            if not (abs(loss) < _HUGE and (abs(point) < _HUGE).all()):
                break
            self.points.append(point)
            self.losses.append(loss)

    def _shaken(self, values, share=_SHAKE, floor=0):
        if not self._shaking:
            return values
        return values + share * (abs(values) + floor) * self._shaking.standard_normal(np.shape(values))

    def _gradient(self, point, t):
        exact = self._loss.gradient(point, self._race.rows(self._run, t))
        return self._shaken(exact, floor=0.01) + self._noise * self._draws[t, : len(point)]

    def _hessian(self, point, t):
        hessian = self._loss.hessian(point, self._race.rows(self._run, t))
        return self._shaken(hessian, _ROUGH_SHAKE, floor=0.01 * abs(hessian).max() + 1e-4 * abs(self.losses[-1]))

    def _clipped(self, gradient):
        return gradient * min(1, self._run.get("clip", np.inf) / (np.linalg.norm(gradient) + 1e-6))

    def _update(self, t):
        point = self.points[-1]
        stepper = self._stepper
        self.gradients.append(self._gradient(stepper.probe(point), t))
        direction = self._clipped(self.gradients[-1])
        if stepper.kind == "newton":
            damped = self._hessian(point, t) + stepper.keys.damping * np.eye(len(point))
            is_regular = np.isfinite(damped).all() and np.linalg.cond(damped) < 1e7
            direction = np.linalg.solve(damped, direction) if is_regular else direction * np.nan
        rate = self._rate(t, point, direction)
        self.rates.append(rate)
        if stepper.kind != "alternating":
            return stepper.step(point, direction, rate, partial(self._hessian, point, t))
        point = point.copy()
        for index in range(len(point)):
            point[index] -= rate * self._clipped(self._gradient(point, t)[index])
        return point

    def _rate(self, t, point, direction):
        rate, keys = phase_at(self._run, t)
        updates = self._race.updates_per_epoch(self._run) if keys["per"] == "epoch" else 1
        rate = planned_rate(keys, rate, t // updates, ceil(self._race.horizon(self._run) / updates))
        ramp = min(1, (t // updates + 1) / max(keys["warmup"], 1))
        if keys["kind"] == "adaptive":
            return rate * ramp * self._adapted(keys, looks=t % updates == 0)
        self._waiting = None
        if keys["kind"] in ("backtracking", "exact"):
            is_rounding = abs(rate * direction @ self.gradients[-1]) < 1e-11 * abs(self.losses[-1]) + 1e-25
            found = np.nan if is_rounding else searched_rate(keys, rate, self._loss, point, direction)
            return ramp * self._shaken(found, _ROUGH_SHAKE)
        return rate * ramp

    def _adapted(self, keys, *, looks):
        loss = self.losses[-1]
        if self._waiting is None:
            self._waiting = 0
            self._best = loss
            self._scale = 1
        elif looks:
            self._waiting = 0 if loss < self._best - keys["tol"] else self._waiting + 1
            self._best = min(self._best, loss)
            if self._waiting >= keys["patience"]:
                self._scale /= keys["divisor"]
                self._waiting = 0
        return self._scale


def phase_at(run, t):
    """μ₀ and the schedule's keys at an update."""
    rate = run["rate"]
    schedule = run.get("schedule", "constant")
    for change in sorted(run.get("changes", []), key=lambda change: change["at"]):
        if change["at"] <= t:
            rate = change.get("rate", rate)
            schedule = change.get("schedule", schedule)
    return rate, schedule_keys(schedule)


class Run:
    """A path and its shaken copies. Up to step `known`, they stay together."""

    def __init__(self, race, run):
        with np.errstate(all="ignore"):
            self._paths = [Path(race, run, copy) for copy in range(1 + _COPIES)]
        self.path = self._paths[0]
        self.length = race.length(run)
        shortest = min(len(path.points) for path in self._paths)
        points = np.array([path.points[:shortest] for path in self._paths])
        apart = np.ptp(points, axis=0).max(axis=1) > _LOST * (1e-3 + abs(points[0]).max(axis=1))
        self.known = (apart.argmax() if apart.any() else shortest) - 1
        self.is_known = self.known == self.length

    def estimate(self, read):
        """Of whatever `read` takes from a path."""
        with np.errstate(all="ignore"):
            values = np.array([read(path) for path in self._paths], float)
        return Estimate(values[0], _MARGIN * np.ptp(values, axis=0) + 1e-11 * abs(values[0]) + 1e-15)

    def loss(self, step):
        return self.estimate(lambda path: path.losses[step])

    def rate(self, step):
        return self.estimate(lambda path: path.rates[step])

    def at_point(self, step, measure):
        return self.estimate(lambda path: measure(path.points[step]))


class Race:
    """A scene as a lesson file writes it. A tick is a step of the playback."""

    def __init__(self, scene, meanings):
        self.scene = scene
        self.runs = scene["run"]
        self.loss = Loss(scene["problem"], meanings)
        self.seed = scene.get("seed", 0)
        paces = [self.updates_per_epoch(run) for run in self.runs]
        self.ticks_per_epoch = max(paces)
        self.ticks = scene.get("steps") or scene["epochs"] * self.ticks_per_epoch
        usual = "epochs" if "epochs" in scene or (len(set(paces)) > 1 and not self._would_cut()) else "steps"
        self.counts_epochs = scene.get("clock", usual) == "epochs" and bool(self.loss.kind)
        self.run = cache(lambda index: Run(self, self.runs[index]))

    def _would_cut(self):
        slower = [run for run in self.runs if self.updates_per_epoch(run) < self.ticks_per_epoch]
        phases = [phase for run in slower for phase in (run, *run.get("changes", []))]
        return any(is_timed(schedule_keys(phase.get("schedule", "constant"))) for phase in phases)

    def start(self, run):
        given = run.get("start") or self.scene.get("start")
        return np.array(given, float) if given else self.loss.seeded_start(self.seed)

    def batch(self, run):
        rows = len(self.loss.training)
        return min(run.get("batch", self.scene.get("batch", rows)), rows)

    def updates_per_epoch(self, run):
        return ceil(len(self.loss.training) / self.batch(run)) if self.loss.kind else 1

    def is_perturbed(self, run):
        return self.updates_per_epoch(run) > 1 or bool(run.get("noise", self.scene.get("noise")))

    def rows(self, run, t):
        rows = self.loss.training
        if self.updates_per_epoch(run) == 1:
            return rows
        epoch, place = divmod(t, self.updates_per_epoch(run))
        if self.scene.get("shuffle", True):
            rows = rows[_order(self.seed, epoch, len(rows))]
        return rows[place * self.batch(run) :][: self.batch(run)]

    def horizon(self, run):
        if "epochs" in self.scene:
            return self.scene.get("horizon", self.scene["epochs"]) * self.updates_per_epoch(run)
        return self.scene.get("horizon", self.ticks)

    def step(self, run, tick):
        return tick * self.updates_per_epoch(run) // self.ticks_per_epoch if self.counts_epochs else tick

    def length(self, run):
        return max(1, self.step(run, self.ticks))

    def interval(self, run):
        """Between recorded steps."""
        every = self.scene.get("record_every", 1)
        if self.loss.network is not None and "record_every" not in self.scene:
            every = next(each for each in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if 200 * each >= self.ticks)
        return ceil(every * self.updates_per_epoch(run) / self.ticks_per_epoch) if self.counts_epochs else every

    def records(self, index):
        run = self.runs[index]
        return [*range(0, self.length(run), self.interval(run)), self.length(run)]

    def shown_step(self, index, tick):
        """The latest recorded step. A ghost has always finished."""
        run = self.runs[index]
        made = self.step(run, self.ticks if run.get("ghost") else tick)
        return max(step for step in self.records(index) if step <= made)
