"""A lesson, its scenes and their runs. The fields are the keys of the file."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.notation import USUAL_SYMBOL, RateSymbol, symbol_named
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.schedules import SCHEDULES, uses_horizon
from gdstudio.engine.run.plan import Phase, Plan, searches
from gdstudio.engine.run.race import Race
from gdstudio.engine.run.randomness import batches_per_epoch
from gdstudio.engine.run.timeline import Timeline
from gdstudio.lesson.choices import OptimizerChoice, ScheduleChoice, fresh
from gdstudio.lesson.column import Column
from gdstudio.lesson.faults import KeyFault, Place
from gdstudio.lesson.limits import (
    MAX_LIST,
    MAX_NAME,
    MAX_NETWORK_PARAMETERS,
    MAX_RECORDED_VALUES,
    MAX_RUNS,
    MAX_SCENES,
    MAX_STEPS,
)
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.recording import least_record_every, network_record_every
from gdstudio.lesson.run_checks import defined_at, schedule_conflict, unfit_for_network
from gdstudio.lesson.spans import Vary
from gdstudio.lesson.task import Task
from gdstudio.lesson.values import (
    Flag,
    NonNegative,
    Part,
    Point,
    Positive,
    Prose,
    Real,
    Seed,
    Text,
    Title,
    Whole,
    one_line,
)
from gdstudio.lesson.view import View

FORMAT = 2
WORD_KEYS = ("title", "notes", "question", "answer", "speaker_notes")

Steps = Annotated[Whole, Field(ge=1, le=MAX_STEPS)]
Symbol = Annotated[RateSymbol, BeforeValidator(symbol_named)]
Batch = Annotated[Whole, Field(ge=1, le=10**9)]


class Change(Part):
    """A branch: from update `at` on, a run has another rate or schedule."""

    at: Annotated[Whole, Field(ge=0, le=MAX_STEPS)]
    rate: Positive | None = None
    schedule: ScheduleChoice | None = None


class Run(Part):
    """One contestant: an optimizer with a rate and a schedule."""

    name: Title = Text()
    rate: Positive
    start: Point | None = None
    batch: Batch | None = None
    noise: NonNegative | None = None
    # The gradient's greatest norm.
    clip: Positive | None = None
    color: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")] | None = None
    hidden: Flag = False
    # A pinned trail: drawn whole and faint, and left alone by controls that move every run.
    ghost: Flag = False
    optimizer: OptimizerChoice = fresh(OPTIMIZERS["gd"])
    schedule: ScheduleChoice = fresh(SCHEDULES["constant"])
    changes: Annotated[tuple[Change, ...], Field(max_length=MAX_LIST)] = ()

    @property
    def label(self) -> str:
        """The name on one line; a run without one is called after its method."""
        return one_line(str(self.name)) or self.method_title

    @property
    def method_title(self) -> str:
        optimizer = _(OPTIMIZERS[self.optimizer.kind].title)
        schedule = _(SCHEDULES[self.schedule.kind].title)
        if self.optimizer.kind == "gd":
            return schedule
        return optimizer if self.schedule.kind == "constant" else f"{optimizer} + {schedule}"

    @property
    def searches(self) -> bool:
        """Whether it has a line search, which needs the exact gradient."""
        return searches(self.phases)

    @property
    def is_timed(self) -> bool:
        """Whether a schedule of its own has a T."""
        return any(uses_horizon(phase.schedule) for phase in self.phases)

    @cached_property
    def phases(self) -> tuple[Phase, ...]:
        phases = [Phase(0, self.rate, self.schedule)]
        for change in sorted(self.changes, key=lambda change: change.at):
            phases.append(Phase(change.at, change.rate or phases[-1].rate, change.schedule or phases[-1].schedule))
        return tuple(phases)


class Scene(Part):
    """A race of some runs on one problem, with its words and its view."""

    # True of a `Slide`, which has only words and a picture.
    is_slide: ClassVar[bool] = False

    title: Title = Text()
    notes: Prose = Text()
    question: Prose = Text()
    answer: Prose = Text()
    # For the lecturer's eyes alone.
    speaker_notes: Prose = Text()
    task: Task | None = None
    # For some settings, the span that each student's own value comes from; see `varying`.
    vary: Vary = Field(default_factory=dict)
    # Only a network may go without; see `start_point`.
    start: Annotated[tuple[Real, ...], Field(max_length=MAX_NETWORK_PARAMETERS)] = ()
    # One of these two is given. With `epochs`, `steps` is filled in: those of the run with the smallest batch.
    steps: Steps = 0
    epochs: Steps | None = None
    # What the panes and the playback count; see `timeline`.
    clock: Literal["steps", "epochs"] | None = None
    record_every: Steps | None = None
    # In epochs, if the race is given in epochs.
    horizon: Steps | None = None
    speed: Annotated[Positive, Field(ge=0.01, le=MAX_STEPS)] | None = None
    noise: NonNegative = 0.0
    seed: Seed = 0
    batch: Batch | None = None
    shuffle: Flag = True
    # The loss that the scoreboard counts steps to.
    target: Real | None = None
    problem: Problem
    view: View = View()
    run: Annotated[tuple[Run, ...], Field(min_length=1, max_length=MAX_RUNS)]

    def but(self, **changes: Any) -> Self:
        """New `steps` take the place of `epochs`, and the other way round."""
        if "steps" in changes:
            changes = {"epochs": None} | changes
        keys = self._keys() | changes
        if keys["epochs"] is not None:
            del keys["steps"]
        changed = self.from_table(keys)
        changed.take_source(self.source)
        return changed

    @model_serializer(mode="wrap")
    def _written(self, write: SerializerFunctionWrapHandler) -> dict[str, object]:
        keys: dict[str, object] = write(self)
        if self.epochs:
            keys.pop("steps", None)
        return keys

    @property
    def asks(self) -> bool:
        """Whether it has a question or a task, whose answer waits for the reveal."""
        return bool(self.question or self.task)

    def require_race(self) -> None:
        if self.is_slide:
            raise InputError(_("This scene is a slide, so it has nothing to run."))

    @property
    def words(self) -> dict[str, Text]:
        return {key: getattr(self, key) for key in WORD_KEYS}

    @property
    def steps_per_second(self) -> float:
        return self.speed or max(1.0, round(self.steps / 5))

    @property
    def selected(self) -> int:
        """The selected run's index, from 0."""
        return min(self.view.selected, len(self.run)) - 1

    @property
    def followed(self) -> int:
        """The index of the parameter that stands for the rest, from 0."""
        return min(self.view.parameter, self.problem.size) - 1

    @cached_property
    def start_point(self) -> tuple[float, ...]:
        """`start`, or else a network's seeded weights."""
        network = self.problem.network
        if self.start or network is None:
            return self.start
        return tuple(self.problem.architecture.start(self.seed, network.init_scale).tolist())

    @property
    def record_interval(self) -> int:
        """`record_every`, or else the one that is chosen."""
        if self.record_every or self.problem.network is None:
            return self.record_every or 1
        return network_record_every(self.steps, len(self.run), self.problem.size)

    @cached_property
    def timeline(self) -> Timeline:
        """Unless the scene says otherwise, runs with different batches race on epochs, if their schedules allow."""
        updates = tuple(map(self._updates_per_epoch, self.run))
        suits_epochs = len(set(updates)) > 1 and not self.epochs_would_cut_a_schedule
        usual = "epochs" if self.epochs or suits_epochs else "steps"
        counts_epochs = bool(self.problem.rows) and (self.clock or usual) == "epochs"
        return Timeline(self.steps, updates, counts_epochs)

    @property
    def epochs_would_cut_a_schedule(self) -> bool:
        """Given in steps and shown on epochs, a run with a larger batch stops before its schedule's T."""
        most = max(map(self._updates_per_epoch, self.run))
        return not self.epochs and any(run.is_timed and self._updates_per_epoch(run) < most for run in self.run)

    def _batch(self, run: Run) -> int | None:
        batch = run.batch or self.batch
        return batch if batch and batch < self.problem.rows else None

    def _updates_per_epoch(self, run: Run) -> int:
        return batches_per_epoch(self.problem.rows, self._batch(run))

    def _horizon(self, run: Run) -> int:
        if self.epochs:
            return (self.horizon or self.epochs) * self._updates_per_epoch(run)
        return self.horizon or self.steps

    def plan(self, run: Run) -> Plan:
        start = run.start or self.start_point
        # Without T in any schedule, a longer race is the same plan, and so continues what was computed.
        return Plan(
            start=start,
            optimizer=run.optimizer,
            phases=run.phases,
            horizon=self._horizon(run) if run.is_timed else 0,
            noise=self.noise if run.noise is None else run.noise,
            batch=self._batch(run),
            shuffle=self.shuffle,
            seed=self.seed,
            clip=run.clip,
            updates_per_epoch=self._updates_per_epoch(run),
            record_every=self._paced_interval(self._updates_per_epoch(run)) if self.epochs else self.record_interval,
        )

    def _paced_interval(self, updates_per_epoch: int) -> int:
        """On epochs, a run that makes fewer updates is recorded about as often as the others, and no more."""
        return -(-self.record_interval * updates_per_epoch // self.timeline.ticks_per_epoch)

    @cached_property
    def plans(self) -> tuple[Plan, ...]:
        return tuple(map(self.plan, self.run))

    def race(self, previous: Race | None = None) -> Race:
        """A race at its start, which takes over the runs that `previous` has in common with it.

        Each run has `steps` updates, or `epochs` epochs, whatever the clock counts.
        """
        reuse = previous.tracks if previous else ()
        return Race(self.problem.objective, self.plans, self.steps, reuse, on_epochs=bool(self.epochs))

    def shown_race(self, previous: Race | None = None) -> Race:
        """The same runs, as far as the timeline takes each."""
        if not self.timeline.counts_epochs:
            return self.race(previous)
        plans = [replace(plan, record_every=self._paced_interval(plan.updates_per_epoch)) for plan in self.plans]
        return Race(self.problem.objective, plans, self.steps, previous.tracks if previous else (), on_epochs=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        # pydantic asks again whenever the part is put into another.
        if self.is_slide or "plans" in self.__dict__:
            return self
        self._settle_length()
        if not self.start_point:
            raise KeyFault(("start",), _("It is missing."))
        self._check_use((), self.start_point, self.batch)
        self._check_memory()
        for key in ("range", "zoom"):
            # A curve's second range is that of the loss.
            ranges = getattr(self.view, key)
            if ranges and len(ranges) < min(2, self.problem.size):
                raise KeyFault(("view", key), _("Give one range for each parameter."))
        for index, (run, plan) in enumerate(zip(self.run, self.plans, strict=True)):
            self._check_use(("run", index), run.start, run.batch)
            if cause := schedule_conflict(plan):
                raise KeyFault(("run", index, "schedule"), cause)
            if self.problem.network and (cause := unfit_for_network(plan, self.problem.size)):
                raise KeyFault(("run", index, "optimizer"), cause)
        return self

    def _settle_length(self) -> None:
        if not self.epochs:
            if not self.steps:
                raise KeyFault(("steps",), _("It is missing."))
            return
        if self.steps:
            raise KeyFault(("epochs",), _("Give either steps or epochs, not both."))
        if self.clock == "steps":
            raise KeyFault(("clock",), _("A race that is given in epochs counts epochs."))
        steps = self.epochs * max(map(self._updates_per_epoch, self.run))
        if steps > MAX_STEPS:
            cause = _("With the smallest batch, that is {steps} steps. A race can have at most {limit}.")
            raise KeyFault(("epochs",), cause.format(steps=steps, limit=MAX_STEPS))
        self.__dict__["steps"] = steps

    def _check_memory(self) -> None:
        least = least_record_every(self.steps, len(self.run), self.problem.size)
        if self.record_interval < least:
            cause = _("The runs' histories would take more than the limit of {limit} MB. Make it at least {least}.")
            raise KeyFault(("record_every",), cause.format(limit=MAX_RECORDED_VALUES * 8 // 10**6, least=least))

    def _check_use(self, place: Place, start: tuple[float, ...] | None, batch: int | None) -> None:
        if batch and not self.problem.rows:
            raise KeyFault((*place, "batch"), _("Only a problem with a model takes this key."))
        if start and len(start) != self.problem.size:
            names = ", ".join(self.problem.parameters) or self.problem.size
            cause = _("Give one number for each parameter: {names}.").format(names=names)
            raise KeyFault((*place, "start"), cause)
        if start and not defined_at(self.problem, start):
            raise KeyFault((*place, "start"), _("The loss is not a finite number at this start."))


class Lesson(Part):
    """What a file holds: scenes, in the order of teaching."""

    format: Annotated[Whole, Field(ge=1, le=FORMAT)] = FORMAT
    title: Title = Text()
    # One line, for the course home.
    summary: Title = Text()
    rate_symbol: Symbol = USUAL_SYMBOL
    # Only in a students' copy: the identity of the assignment.
    assignment: Annotated[str, Field(max_length=MAX_NAME)] = ""
    scene: Annotated[tuple[Scene, ...], Field(min_length=1, max_length=MAX_SCENES)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for index, scene in enumerate(self.scene):
            if scene.task and scene.task.sealed != bool(self.assignment):
                cause = _("The tasks of a students' copy are sealed, and no others are.")
                raise KeyFault(("scene", index, "task", "sealed"), cause)
        return self

    @cached_property
    def columns(self) -> frozenset[Column]:
        return frozenset(column for scene in self.scene for column in scene.problem.data.values())

    @property
    def rows(self) -> int:
        """The data's size, in rows of two numbers. A table counts once, however many scenes use it."""
        return sum(column.cells for column in self.columns) // 2
