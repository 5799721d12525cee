"""Each run's scheduler: PyTorch's own class where its declaration names one, or else one made from its rule."""

from collections.abc import Iterator

from gdstudio.engine.methods import schedule_timing, schedules
from gdstudio.engine.methods.rate_rules import warm_up
from gdstudio.engine.methods.schedules import COMMON_KEYS, SCHEDULES, WARMUP
from gdstudio.engine.run.plan import Plan
from gdstudio.export.script.python_code import call_text, function_text, indented
from gdstudio.export.script.rates import Rates, own_horizon, rate_lines

_PHASES_OPENING = '''\
class Phases(lr_scheduler.LRScheduler):
    """A schedule that PyTorch lacks: it changes at given updates, or sets more than the rate, or looks at the loss."""

    def __init__(self, optimizer, model, phases):
        self.model = model
        self.phases = phases
        self.memory = None
        self.settings = optimizer.defaults.get("settings")
        super().__init__(optimizer)
'''


def native_lines(plan: Plan, steps: int) -> list[str] | None:
    """They make `scheduler` of PyTorch's own classes. None if those would give other rates."""
    if len(plan.phases) > 1:
        return None
    (phase,) = plan.phases
    choice = phase.schedule
    schedule = SCHEDULES[choice.kind]
    warmup = choice.values[WARMUP.name]
    ramp = f"lr_scheduler.LinearLR(optimizer, start_factor=1 / {warmup}, total_iters={warmup - 1})"
    if schedules.is_constant(choice.but(warmup=0)):
        return [f"scheduler = {ramp if warmup else None}"]
    last, horizon = plan.clock(phase, steps - 1)
    # Past T, we keep the last rate, and PyTorch does not.
    if schedule.pytorch is None or (schedule.needs_horizon and last >= horizon):
        return None
    common = [key.name for key in COMMON_KEYS]
    keys = {name: value for name, value in choice.values.items() if name not in common}
    arguments = schedule.pytorch.arguments(rate=phase.rate, horizon=own_horizon(plan, phase), **keys)
    if arguments is None:
        return None
    made = call_text(f"lr_scheduler.{schedule.pytorch.name}", "optimizer", **arguments)
    if not warmup:
        return [f"scheduler = {made}"]
    if schedule_timing.delay(choice):
        joined = f"SequentialLR(optimizer, [ramp, schedule], milestones=[{warmup}])"
    elif schedule.pytorch.chains:
        joined = "ChainedScheduler([ramp, schedule])"
    else:
        return None
    # The schedule is made first, since it may set the rate that the warm-up climbs to.
    return [f"schedule = {made}", f"ramp = {ramp}", f"scheduler = lr_scheduler.{joined}"]


def needs_phases(plan: Plan) -> bool:
    """Whether its schedule is more than one function of t."""
    return len(plan.phases) > 1 or plan.looks_at_loss or plan.cycles_momentum


class Schedulers:
    """Writes the schedulers that PyTorch lacks, and gathers the functions that they call."""

    def __init__(self) -> None:
        self._rates = Rates()

    def lambda_lines(self, plan: Plan) -> list[str]:
        (phase,) = plan.phases
        rate = self._rates.planned(plan, phase, "np.int64(t)")
        if warmup := phase.schedule.values[WARMUP.name]:
            rate += f" * {self._rates.library.name_of(warm_up)}(t, {warmup})"
        return [f"scheduler = lr_scheduler.LambdaLR(optimizer, lambda t: float({rate}) / {phase.rate!r})"]

    def phases_lines(self, plan: Plan) -> list[str]:
        return [f"phases = {self._rates.phases(plan)}", "scheduler = Phases(optimizer, model, phases)"]

    def blocks(self) -> list[str]:
        blocks = list(self._rates.library.sources.values())
        if self._rates.features:
            get_lr = function_text("get_lr(self)", self._get_lr_lines())
            blocks.append("\n".join([_PHASES_OPENING, *indented([get_lr])]))
        return blocks

    def _get_lr_lines(self) -> Iterator[str]:
        features = self._rates.features
        ramp = "ramp" if "warmup" in features else "1"
        yield "t = np.int64(self.last_epoch)"
        yield from rate_lines(features, "training_loss(self.model).item()", owner="self.")
        if "momentum" in features:
            yield "if self.settings:"
            yield '    self.optimizer.param_groups[0]["settings"] = self.settings | extras'
        if "search" in features:
            yield f'self.optimizer.param_groups[0].update(search=phase.get("search"), ramp=float({ramp}))'
            yield 'if "search" in phase:'
            yield "    return [float(rate)]  # the first to try"
        yield "return [float(rate * ramp)]" if "warmup" in features else "return [float(rate)]"
