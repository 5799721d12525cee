"""All that decides a run's path, and what follows from it before any step is taken."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.rate_rules import warm_up
from gdstudio.engine.methods.schedule_timing import planned_momenta, planned_rates
from gdstudio.engine.methods.schedules import SCHEDULES, WARMUP, counts_epochs, cycles_momentum


@dataclass(frozen=True)
class Phase:
    """The rate and schedule in force from update `at` on."""

    at: int
    rate: Numbers
    schedule: Choice


def searches(phases: tuple[Phase, ...]) -> bool:
    """Whether a phase tries several losses at each update."""
    return any(SCHEDULES[phase.schedule.kind].search for phase in phases)


@dataclass(frozen=True)
class Plan:
    """One run. For the cells of a map, any number in it but the batch and the seed may be an array."""

    # A value for each parameter.
    start: tuple[Numbers, ...]
    optimizer: Choice
    phases: tuple[Phase, ...]
    horizon: int
    noise: Numbers = 0.0
    batch: int | None = None
    shuffle: bool = True
    seed: int = 0
    # The gradient's greatest norm.
    clip: Numbers | None = None
    updates_per_epoch: int = 1
    # It changes no step, only which of them are kept.
    record_every: int = 1
    # For cells: the seed of each one's noise, in place of `seed`.
    cell_seeds: NDArray[np.int64] | None = None

    @property
    def perturbed(self) -> bool:
        """Whether noise or batches, shuffled or not, keep it from following the exact gradient."""
        return bool(np.any(self.noise) or self.batch)

    @property
    def looks_at_loss(self) -> bool:
        """Whether its rates are known only as it goes."""
        return searches(self.phases) or any(SCHEDULES[phase.schedule.kind].feedback for phase in self.phases)

    @property
    def cycles_momentum(self) -> bool:
        return any(cycles_momentum(phase.schedule) for phase in self.phases)

    def is_partner_of(self, other: "Plan") -> bool:
        """Whether the two differ in nothing but their start and their planned rates."""
        if self.looks_at_loss or other.looks_at_loss or self.cycles_momentum != other.cycles_momentum:
            return False
        return replace(self, start=other.start, phases=other.phases, horizon=other.horizon) == other

    def phase_at(self, t: int) -> Phase:
        return next(phase for phase in reversed(self.phases) if phase.at <= t)

    def end_of_phase(self, t: int, last: int) -> int:
        """The first update after `t` that another phase takes, or else `last`."""
        return min([last, *(phase.at for phase in self.phases if phase.at > t)])

    def updates_per_tick(self, phase: Phase) -> int:
        """How many updates pass for each step of the schedule."""
        return self.updates_per_epoch if counts_epochs(phase.schedule) else 1

    def clock(self, phase: Phase, t: Numbers) -> tuple[Numbers, int]:
        """t and T as the schedule counts them: in updates, or in epochs."""
        updates = self.updates_per_tick(phase)
        return t // updates, -(-self.horizon // updates)

    def rates(self, phase: Phase, t: Array) -> Array:
        """At updates `t`, before any look at the loss and before warm-up."""
        return planned_rates(phase.schedule, phase.rate, *self.clock(phase, t))

    def ramps(self, phase: Phase, t: Array) -> Array:
        """The warm-up's factors."""
        return np.asarray(warm_up(self.clock(phase, t)[0], phase.schedule.values[WARMUP.name]))

    def momenta(self, phase: Phase, t: Array) -> Array:
        """For a plan that cycles the momentum. In its other phases, the optimizer's own holds."""
        if cycles_momentum(phase.schedule):
            return planned_momenta(phase.schedule, *self.clock(phase, t))
        key = optimizer_of(self.optimizer).momentum_key
        return np.asarray(self.optimizer.values[str(key)] * np.ones_like(t))
