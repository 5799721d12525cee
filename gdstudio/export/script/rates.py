"""Schedules as Python: the engine's own rules, each run's phases, and the lines that read those at an update."""

from collections.abc import Collection, Iterator

from gdstudio.engine.methods import schedule_timing, schedules
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.rate_rules import one_cycle_momentum, warm_up
from gdstudio.engine.methods.schedules import SCHEDULES, WARMUP, own_keys
from gdstudio.engine.methods.typed_schedule import FORMULA_NAMES, rate_formula
from gdstudio.engine.run.plan import Phase, Plan
from gdstudio.export.script.python_code import Library, call_text, expressions, function_text


class Rates:
    """Writes schedules, and gathers the functions that they call."""

    def __init__(self) -> None:
        self.library = Library()
        # What the lines that read the phases have to know of.
        self.features: set[str] = set()
        self._formulas: dict[str, str] = {}

    def phases(self, plan: Plan) -> str:
        """A dictionary, by the update at which each phase begins."""
        phases = {phase.at: phase for phase in plan.phases}
        listed = "".join(f"    {at}: {self._phase(plan, phase)},\n" for at, phase in phases.items())
        return f"{{\n{listed}}}"

    def planned(self, plan: Plan, phase: Phase, t: str) -> str:
        """The rate at `t` of the schedule's clock, before any look at the loss and before warm-up."""
        choice = phase.schedule
        schedule = SCHEDULES[choice.kind]
        t = _own_time(plan, phase, t)
        horizon = own_horizon(plan, phase)
        if "formula" in choice.values:
            return call_text(self._formula(choice), t, repr(float(horizon)), repr(phase.rate))
        keys = {} if schedule.feedback or schedule.search else own_keys(choice)
        if schedule.needs_horizon:
            keys["horizon"] = horizon
        return call_text(self.library.name_of(schedule.rule), t, rate=phase.rate, **keys)

    def _phase(self, plan: Plan, phase: Phase) -> str:
        choice = phase.schedule
        schedule = SCHEDULES[choice.kind]
        parts = {"rate": f"lambda t: {self.planned(plan, phase, 't')}"}
        for part, function in (("feedback", schedule.feedback), ("search", schedule.search)):
            if function:
                parts[part] = call_text("partial", self.library.name_of(function), **own_keys(choice))
        if schedule.feedback and phase.at and plan.phase_at(phase.at - 1).schedule.kind != choice.kind:
            parts["forget"] = "True"
        if choice.values[WARMUP.name]:
            self.library.name_of(warm_up)
            parts["warmup"] = repr(choice.values[WARMUP.name])
        if plan.updates_per_tick(phase) > 1:
            parts["epoch"] = repr(plan.updates_per_epoch)
        if schedules.cycles_momentum(choice):
            rule = self.library.name_of(one_cycle_momentum)
            keys = schedule_timing.momentum_keys(choice)
            momentum = call_text(rule, _own_time(plan, phase, "t"), horizon=own_horizon(plan, phase), **keys)
            parts["momentum"] = f"lambda t: {{{optimizer_of(plan.optimizer).momentum_key!r}: {momentum}}}"
        self.features |= parts.keys()
        return call_text("dict", *(f"{key}={value}" for key, value in parts.items()))

    def _formula(self, choice: Choice) -> str:
        text = choice.values["formula"]
        name = self._formulas.setdefault(text, f"typed_rate_{len(self._formulas) + 1}")
        lines, (result,) = expressions([rate_formula(text)], self.library)
        # Unlike Python's own numbers, numpy's give inf and NaN instead of raising.
        opening = f"{', '.join(FORMULA_NAMES)} = np.array([{', '.join(FORMULA_NAMES)}], dtype=float)"
        heading = call_text(name, *FORMULA_NAMES)
        self.library.sources[name] = function_text(heading, [opening, *lines, f"return {result}"])
        return name


def own_horizon(plan: Plan, phase: Phase) -> int:
    """T as the schedule sees it."""
    __, horizon = plan.clock(phase, 0)
    return int(schedule_timing.own_horizon(phase.schedule, horizon))


def _own_time(plan: Plan, phase: Phase, t: str) -> str:
    __, horizon = plan.clock(phase, 0)
    if schedules.uses_horizon(phase.schedule):
        t = f"np.minimum({t}, {horizon - 1})"
    if delay := schedule_timing.delay(phase.schedule):
        t = f"np.maximum({t} - {delay}, 0)"
    return t


def rate_lines(features: Collection[str], loss: str, owner: str = "") -> Iterator[str]:
    """At update t they set `phase` and `rate`, and as needed `ramp` and `extras`.

    `loss` gives the latest loss, and `owner` goes before the names that outlast an update.
    """
    memory = f"{owner}memory"
    yield f"phase = {owner}phases[max(at for at in {owner}phases if at <= t)]"
    if "forget" in features:
        yield f'if t in {owner}phases and "forget" in phase:'
        yield f"    {memory} = None"
    tick = "t"
    looks = "True"
    if "epoch" in features:
        yield 'tick, within = divmod(t, phase.get("epoch", 1))  # a schedule may count epochs'
        tick = "tick"
        looks = "within == 0"
    yield f'rate = phase["rate"]({tick})'
    if "feedback" in features:
        yield 'if "feedback" in phase:'
        yield f'    rate, {memory} = phase["feedback"](rate, {memory}, {loss}, {looks})'
    if "warmup" in features:
        yield f'ramp = warm_up({tick}, phase.get("warmup", 0))'
    if "momentum" in features:
        yield f'extras = phase["momentum"]({tick}) if "momentum" in phase else {{}}'
