"""Sets the update loop up for one run on floats, a map's cells on arrays, or networks side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.schedules import SCHEDULES, WARMUP, own_keys
from gdstudio.engine.methods.update_rule import compiled, update_rule
from gdstudio.engine.problems.loss_function import LossFunction, Order
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.run.lanes import Lanes
from gdstudio.engine.run.loop import Inputs, Stages, Tools, loop_for
from gdstudio.engine.run.plan import Phase, Plan
from gdstudio.engine.run.position import Position, Update
from gdstudio.engine.run.randomness import batch_rows, noise_as_floats, noise_by_update, noise_rows
from gdstudio.formula.program import Evaluator


class Descent:
    """Steps a run. With `cells`, it steps that many variants at once.

    `partners` are stepped beside a network's run, as further rows of its lane. With either, it reuses its arrays, so
    a result is good only until the next step.
    """

    def __init__(self, objective: Objective, plan: Plan, *, cells: int = 0, partners: Sequence[Plan] = ()) -> None:
        self._objective = objective
        self._plan = plan
        self.lanes = objective.lanes
        self._plans = (plan, *partners)
        self._cells = cells
        self._on_arrays = bool(cells) or objective.vector
        self._optimizer = optimizer_of(plan.optimizer)
        self._rule = update_rule(plan.optimizer, cycling=plan.cycles_momentum)
        self._noisy = bool(np.any(plan.noise))
        # The gradient that comes with the recorded loss is of no use to a run that takes another.
        self._resamples = bool(plan.batch) or self._optimizer.gradient_at != "theta"
        self._source = objective.batch_loss if plan.batch else objective.loss
        # Otherwise a run on batches reads all rows only for a record.
        self.knows_loss = plan.record_every == 1 or not self._resamples
        self._evaluators: dict[tuple[LossFunction, Order], Evaluator] = {}
        self._update = self._compiled_update()
        self._measure = self._measurement()
        self.latest: Update | None = None

    def _evaluator(self, loss: LossFunction, order: Order) -> Evaluator:
        if (loss, order) not in self._evaluators:
            self._evaluators[loss, order] = loss.on_arrays(order) if self._on_arrays else loss.on_floats(order)
        return self._evaluators[loss, order]

    @property
    def _reuses_arrays(self) -> bool:
        return bool(self._cells) or len(self._plans) > 1

    def _compiled_update(self) -> Evaluator:
        program = compiled(self._rule, self._objective.lanes, self._objective.vector).update
        settings = {name: self._by_run(self._plan.optimizer.values[name]) for name in self._rule.settings}
        if self._reuses_arrays:
            return program.in_place(settings)
        return program.on_arrays(settings) if self._on_arrays else program.on_floats(settings)

    def _measurement(self) -> Evaluator:
        """What is evaluated on all rows after each update."""
        loss = self._objective.loss
        if not self.knows_loss:
            return lambda *point: (0.0,)
        order = Order.VALUE if self._resamples else Order.SLOPE
        if self._reuses_arrays and not self._plan.looks_at_loss:  # a schedule may remember a loss
            return loss.in_place(order)
        return self._evaluator(loss, order)

    def _by_run(self, value: Numbers) -> Numbers:
        """A network's lane has a row for each run, so what varies by run needs an axis for the parameters.

        Its plain numbers become numpy's, which divide by zero without raising.
        """
        if not self._objective.vector or value is None:
            return value
        return value[..., None] if np.ndim(value) else np.float64(value)

    @np.errstate(all="ignore")
    def first_position(self) -> Position:
        point = self._plan.start
        if self._objective.vector:
            point = (self._first_lane(),)
        elif self._cells:
            point = tuple(np.full(self._cells, value, dtype=float) for value in point)
        found = self._measure(*point)
        state = self._rule.first_state(point)
        if self._objective.vector:
            state = tuple(map(np.asarray, state))
        return Position(0, state, found[0], found[1:])

    def _first_lane(self) -> Array:
        if not self._cells:
            return np.array([self._plan.start], float)
        return np.column_stack([np.full(self._cells, value, dtype=float) for value in self._plan.start])

    def steps(self, position: Position, count: int) -> Iterator[tuple[Numbers, ...]]:
        """Take `count` updates, yielding (*point, loss, rate) after each. Once consumed, `position` holds the end.

        Numbers that are not finite are carried along; on arrays, consume this under `np.errstate(all="ignore")`.
        """
        self.position = position
        return chain.from_iterable(self._phases(position.t + count))

    def _phases(self, last: int) -> Iterator[Iterator[tuple[Numbers, ...]]]:
        while (t := self.position.t) < last:
            if t and self._plan.phase_at(t).schedule.kind != self._plan.phase_at(t - 1).schedule.kind:
                self.position = self.position._replace(memory=None)
            yield self._through(min(plan.end_of_phase(t, last) for plan in self._plans))

    def _through(self, last: int) -> Iterator[Lanes]:
        """The updates up to `last`, all in one phase."""
        first = self.position.t
        phase = self._plan.phase_at(first)
        stages = self._stages(phase)
        return loop_for(stages)(self.position, self._inputs(first, last), self._tools(phase, stages))

    def _stages(self, phase: Phase) -> Stages:
        schedule = SCHEDULES[phase.schedule.kind]
        search_order = Order.SLOPE if schedule.searches_by_slope else Order.VALUE
        return Stages(
            lanes=self._objective.lanes,
            carried=len(self._rule.carried),
            probe=self._rule.carried.index(self._optimizer.gradient_at),
            vector=self._objective.vector,
            size=self._objective.size,
            knows_loss=self.knows_loss,
            knows_gradient=not self._resamples,
            feedback=bool(schedule.feedback),
            batches=bool(self._plan.batch),
            noisy=self._noisy,
            clips=self._plan.clip is not None,
            direction=self._optimizer.direction,
            reads_curvature="H" in self._rule.names,
            search=search_order if schedule.search else None,
            keys=tuple(own_keys(phase.schedule)) if schedule.feedback or schedule.search else (),
        )

    def _tools(self, phase: Phase, stages: Stages) -> Tools:
        plan = self._plan
        objective = self._objective
        source = self._source
        schedule = SCHEDULES[phase.schedule.kind]
        is_newton = stages.direction == "newton"
        return Tools(
            update=self._update,
            measure=self._measure,
            slope=source.gradient_in_place() if stages.vector else self._evaluator(source, Order.SLOPE),
            value=self._evaluator(objective.loss, Order.VALUE) if stages.feedback else None,
            hessian=self._evaluator(source, Order.CURVATURE) if is_newton else None,
            diagonal=self._evaluator(source, Order.DIAGONAL) if stages.reads_curvature else None,
            on_line=None if stages.search is None else self._evaluator(source, stages.search),
            rows_of=lambda t: batch_rows(t, objective.rows, plan.batch or objective.rows, plan.shuffle, plan.seed),
            schedule=schedule.feedback or schedule.search,
            keys=tuple(self._by_run(phase.schedule.values[key]) for key in stages.keys),
            period=plan.updates_per_tick(phase),
            clip=self._by_run(plan.clip),
            damping=self._by_run(plan.optimizer.values["damping"]) if is_newton else None,
            finish=self._finish,
        )

    def _finish(self, position: Position, latest: Update) -> None:
        self.position = position
        self.latest = latest

    def _inputs(self, first: int, last: int) -> Inputs:
        t = np.arange(first, last, dtype=float)[:, None]

        def planned(series: Callable[[Plan, Phase, Array], Array]) -> Iterable[Numbers]:
            columns = [series(plan, plan.phase_at(first), t) for plan in self._plans]
            return self._each_step(np.hstack(columns) if len(columns) > 1 else columns[0])

        momenta = planned(Plan.momenta) if self._plan.cycles_momentum else repeat(0.0)
        has_ramp = self._on_arrays or self._plan.phase_at(first).schedule.values[WARMUP.name]
        ramps = planned(Plan.ramps) if has_ramp else repeat(1.0)
        noise = self._noise(first, last) if self._noisy else []
        numbers: Iterable[Numbers] = t[:, 0] + 1 if self._objective.vector else range(first + 1, last + 1)
        return zip(numbers, planned(Plan.rates), ramps, momenta, *noise, strict=False)

    def _each_step(self, values: Array) -> Iterable[Numbers]:
        """The rows of [step, run]; as plain numbers, which are quicker, when all runs share them."""
        if self._objective.vector:
            return values[:, 0] if values.shape[1] == 1 else values[:, :, None]
        return values[:, 0].tolist() if values.shape[1] == 1 else values

    def _noise(self, first: int, last: int) -> list[Iterable[Numbers]]:
        """For each lane, its noise at each update."""
        plan = self._plan
        size = self._objective.size
        if plan.cell_seeds is not None:
            return self._noise_by_cell(plan.cell_seeds, first, last)
        if self._objective.vector:
            strength = self._by_run(plan.noise)
            return [(row * strength for row in noise_by_update(plan.seed, first, last, size))]
        if not self._cells:
            return list(noise_as_floats(plan.seed, first, last, size, plan.noise))
        unit = noise_rows(plan.seed, first, last, size)
        return [self._each_step(column[:, None] * plan.noise) for column in unit.T]

    def _noise_by_cell(self, cell_seeds: NDArray[np.int64], first: int, last: int) -> list[Iterable[Numbers]]:
        seeds, seed_of_cell = np.unique(cell_seeds, return_inverse=True)
        size = self._objective.size
        strength = self._by_run(self._plan.noise)
        if self._objective.vector:
            streams = [noise_by_update(seed, first, last, size) for seed in seeds.tolist()]
            return [(np.array(rows)[seed_of_cell] * strength for rows in zip(*streams, strict=True))]
        # [parameter, update, seed]
        units = np.stack([noise_rows(seed, first, last, size).T for seed in seeds.tolist()], axis=-1)
        return [(by_seed[seed_of_cell] for by_seed in lane) for lane in units * strength]
