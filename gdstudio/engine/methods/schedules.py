"""The catalogue of learning-rate schedules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gdstudio.common.i18n import N_
from gdstudio.common.types import Numbers
from gdstudio.engine.methods import counterparts, feedback, line_search, rate_rules
from gdstudio.engine.methods.declaration import Choice, Counterpart, Key, Method
from gdstudio.engine.methods.typed_schedule import rate_formula, typed_rates
from gdstudio.formula.tree import names_in

WARMUP = Key("warmup", "W", 0, high=10**9, usual=(0, 50), form="whole")
WARMUP_OVERLAPS = Key("warmup_overlaps", "", False, form="flag")
PER = Key("per", "", "step", form="option", options=("step", "epoch"))
# Every schedule takes these, after its own.
COMMON_KEYS = (WARMUP, WARMUP_OVERLAPS, PER)
MOMENTUM_KEYS = (
    Key("cycle_momentum", "", False, form="flag"),
    Key("base_momentum", "β₋", 0.85, high=1, usual=(0, 0.999), excludes=(1,), advanced=True),
    Key("max_momentum", "β₊", 0.95, high=1, usual=(0, 0.999), excludes=(1,), advanced=True),
)


@dataclass(frozen=True, kw_only=True)
class Schedule(Method):
    """A rule for the rate, with all that the rest of the program needs to know of it."""

    latex: str
    rule: Callable[..., Numbers] = rate_rules.constant
    needs_horizon: bool = False
    # It starts when the warm-up ends. One that has the user's own step numbers, or looks at the loss, does not wait.
    waits: bool = True
    # A schedule with feedback, or with a line search, gives its keys to that, and plans a constant rate.
    feedback: Callable[..., Any] | None = None
    search: Callable[..., Numbers] | None = None
    searches_by_slope: bool = False
    # Of the loss, for a usual update.
    evaluations: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "keys", (*self.keys, *COMMON_KEYS))


def _count(name: str, symbol: str, default: int, most: int = 50) -> Key:
    return Key(name, symbol, default, low=1, high=10**9, usual=(1, most), form="whole")


_CLASSIC = N_("Classic")
_DECAY = N_("Decay")
_CYCLES = N_("Cycles and long steps")
_SEARCH = N_("Line search")
_OWN = N_("Your own")
_HALVING = Key("gamma", "γ", 0.5)
_MIN_RATE = Key("min_rate", "μₘᵢₙ", 0.0, usual=(0, 0.1))
_COSINE = r"\mu_{\min} + \frac{\mu_0 - \mu_{\min}}{2}\left(1 + \cos\frac{\pi %s}{%s}\right)"

_ALL = (
    Schedule(
        kind="constant",
        title=N_("Constant"),
        group=_CLASSIC,
        summary=N_("The same rate at every step."),
        latex=r"\mu_0",
        waits=False,
    ),
    Schedule(
        kind="inverse_scaling",
        title=N_("Inverse scaling"),
        group=_CLASSIC,
        summary=N_("Divides the rate by a power of the step number."),
        latex=r"\frac{\mu_0}{(t + 1)^{n}}",
        rule=rate_rules.inverse_scaling,
        keys=(Key("power", "n", 0.5, usual=(0, 2)),),
    ),
    Schedule(
        kind="adaptive",
        title=N_("Adaptive"),
        group=_CLASSIC,
        summary=N_("Divides the rate by k after p steps in a row that fail to beat the best loss by δ."),
        latex=r"\frac{\mu_0}{k^{\,j}}, \quad j = \#\{p \times (L \geq L_{\min} - \delta)\}",
        feedback=feedback.adaptive,
        waits=False,
        keys=(
            Key("divisor", "k", 2.0, low=1, usual=(1, 10)),
            _count("patience", "p", 5, most=20),
            Key("tol", "δ", 0.0),
        ),
        pytorch=Counterpart("ReduceLROnPlateau", counterparts.adaptive),
    ),
    Schedule(
        kind="optimal",
        title=N_("Optimal"),
        group=_CLASSIC,
        summary=N_("Starts at μ₀ and falls like 1/t in the long run."),
        latex=r"\frac{1}{\alpha\,(t + t_0)}, \quad t_0 = \frac{1}{\alpha\,\mu_0}",
        rule=rate_rules.optimal,
        keys=(Key("alpha", "α", 0.5, usual=(0.01, 100), excludes=(0,), logarithmic=True),),
    ),
    Schedule(
        kind="step",
        title=N_("Step decay"),
        group=_DECAY,
        summary=N_("Multiplies the rate by γ every s steps."),
        latex=r"\mu_0\,\gamma^{\lfloor t / s \rfloor}",
        rule=rate_rules.step,
        keys=(_count("step_size", "s", 10), _HALVING),
        pytorch=Counterpart("StepLR", counterparts.own_keys, chains=True),
    ),
    Schedule(
        kind="multistep",
        title=N_("Milestones"),
        group=_DECAY,
        summary=N_("Multiplies the rate by γ at each of the steps that you list."),
        latex=r"\mu_0\,\gamma^{\,\#\{m \leq t\}}",
        rule=rate_rules.multistep,
        waits=False,
        keys=(Key("milestones", "m", (5, 15), form="steps", required=True), _HALVING),
        pytorch=Counterpart("MultiStepLR", counterparts.own_keys, chains=True),
    ),
    Schedule(
        kind="exponential",
        title=N_("Exponential"),
        group=_DECAY,
        summary=N_("Multiplies the rate by γ at every step."),
        latex=r"\mu_0\,\gamma^{t}",
        rule=rate_rules.exponential,
        keys=(Key("gamma", "γ", 0.95, usual=(0.5, 1)),),
        pytorch=Counterpart("ExponentialLR", counterparts.own_keys, chains=True),
    ),
    Schedule(
        kind="linear",
        title=N_("Linear"),
        group=_DECAY,
        summary=N_("Follows a straight line from μ₀ to f times μ₀."),
        latex=r"\mu_0\left(1 + (f - 1)\,\frac{t}{T}\right)",
        rule=rate_rules.linear,
        needs_horizon=True,
        keys=(Key("end_factor", "f", 0.0),),
        pytorch=Counterpart("LinearLR", counterparts.linear),
    ),
    Schedule(
        kind="polynomial",
        title=N_("Polynomial"),
        group=_DECAY,
        summary=N_("Falls to zero as a power of the time that is left."),
        latex=r"\mu_0\left(1 - \frac{t}{T}\right)^{n}",
        rule=rate_rules.polynomial,
        needs_horizon=True,
        keys=(Key("power", "n", 2.0, usual=(0, 5)),),
        pytorch=Counterpart("PolynomialLR", counterparts.polynomial),
    ),
    Schedule(
        kind="cosine",
        title=N_("Cosine"),
        group=_DECAY,
        summary=N_("Falls along half a cosine wave: slowly, then fast, then slowly."),
        latex=_COSINE % ("t", "T"),
        rule=rate_rules.cosine,
        needs_horizon=True,
        keys=(_MIN_RATE,),
        pytorch=Counterpart("CosineAnnealingLR", counterparts.cosine),
    ),
    Schedule(
        kind="wsd",
        title=N_("Stable, then decay"),
        group=_DECAY,
        summary=N_("Holds the rate, then lowers it in a straight line over the last share f of the steps."),
        latex=r"\mu_0 \min\left(1, \frac{T - t}{f\,T}\right)",
        rule=rate_rules.wsd,
        needs_horizon=True,
        keys=(Key("decay_fraction", "f", 0.2, high=1, usual=(0.01, 1), excludes=(0,)),),
    ),
    Schedule(
        kind="cosine_restarts",
        title=N_("Cosine restarts"),
        group=_CYCLES,
        summary=N_("Falls along a cosine, then jumps back to μ₀; each cycle is m times as long as the last."),
        latex=_COSINE % ("t_i", "P m^i"),
        rule=rate_rules.cosine_restarts,
        keys=(_count("period", "P", 10), _count("mult", "m", 1, most=4), _MIN_RATE),
        pytorch=Counterpart("CosineAnnealingWarmRestarts", counterparts.cosine_restarts),
    ),
    Schedule(
        kind="cyclic",
        title=N_("Cyclic"),
        group=_CYCLES,
        summary=N_("Rises to μ₀ and falls back in straight lines, h steps each way."),
        latex=r"\mu_0 - (\mu_0 - \mu_{\min})\left|\frac{t \;\mathrm{mod}\; 2h}{h} - 1\right|",
        rule=rate_rules.cyclic,
        keys=(_count("half_period", "h", 10), _MIN_RATE),
        pytorch=Counterpart("CyclicLR", counterparts.cyclic),
    ),
    Schedule(
        kind="one_cycle",
        title=N_("One cycle"),
        group=_CYCLES,
        summary=N_("Rises to μ₀ over the first share p of the steps, then falls far below where it began."),
        latex=r"\frac{\mu_0}{d} \;\nearrow\; \mu_0 \;\searrow\; \frac{\mu_0}{d\,D}",
        rule=rate_rules.one_cycle,
        needs_horizon=True,
        keys=(
            Key("pct_start", "p", 0.3, high=1, usual=(0.05, 0.95), excludes=(1,)),
            Key("div_factor", "d", 25.0, usual=(1, 1000), excludes=(0,), logarithmic=True),
            Key("final_div_factor", "D", 1e4, usual=(1, 1e6), excludes=(0,), logarithmic=True),
            *MOMENTUM_KEYS,
        ),
        pytorch=Counterpart("OneCycleLR", counterparts.one_cycle),
    ),
    Schedule(
        kind="silver",
        title=N_("Silver steps"),
        group=_CYCLES,
        summary=N_("Mixes short steps with rare, very long ones; v is how often 2 divides t + 1."),
        latex=r"\mu_0\left(1 + (1 + \sqrt{2})^{v - 1}\right)",
        rule=rate_rules.silver,
    ),
    Schedule(
        kind="backtracking",
        title=N_("Backtracking"),
        group=_SEARCH,
        summary=N_("Tries μ₀ at every step, and shrinks it until the loss falls by enough."),
        latex=r"\mu_0\,s^{j}: \; \Delta L \leq -c\,\mu_t\,g \cdot d",
        search=line_search.backtracking,
        evaluations=8,
        waits=False,
        keys=(
            Key("shrink", "s", 0.5, high=1, usual=(0.1, 0.9), excludes=(0, 1)),
            Key("c", "c", 1e-4, high=1, usual=(1e-5, 0.9), excludes=(1,), logarithmic=True),
        ),
    ),
    Schedule(
        kind="exact",
        title=N_("Exact line search"),
        group=_SEARCH,
        summary=N_("Goes along each step's direction to the first minimum. μ₀ is only the first length tried."),
        latex=r"\mathrm{argmin}_{\mu}\; L(\theta - \mu\,d)",
        search=line_search.exact,
        searches_by_slope=True,
        evaluations=24,
        waits=False,
    ),
    Schedule(
        kind="formula",
        title=N_("Typed formula"),
        group=_OWN,
        summary=N_("Any formula in the step t, the number of steps T, and rate, which stands for μ₀."),
        latex="",
        rule=typed_rates,
        waits=False,
        needs_horizon=True,
        keys=(Key("formula", "μ", "rate / (1 + t/10)", form="formula", required=True),),
    ),
    Schedule(
        kind="points",
        title=N_("Drawn by hand"),
        group=_OWN,
        summary=N_("Drag the points in the rate pane. A click adds one, and a right click removes one."),
        latex=r"\mu_0\,f(t)",
        rule=rate_rules.points,
        waits=False,
        keys=(Key("points", "f", ((0.0, 1.0), (10.0, 0.7), (19.0, 0.2)), form="points", required=True),),
    ),
)
SCHEDULES = {schedule.kind: schedule for schedule in _ALL}


def uses_horizon(choice: Choice) -> bool:
    if "formula" in choice.values:
        return "T" in names_in(rate_formula(choice.values["formula"]))
    return SCHEDULES[choice.kind].needs_horizon


def own_keys(choice: Choice) -> dict[str, Any]:
    """The arguments of the schedule's rule."""
    common = [key.name for key in (*COMMON_KEYS, *MOMENTUM_KEYS)]
    return {name: value for name, value in choice.values.items() if name not in common}


def is_constant(choice: Choice) -> bool:
    schedule = SCHEDULES[choice.kind]
    varies = schedule.feedback or schedule.search or choice.values[WARMUP.name]
    return schedule.rule is rate_rules.constant and not varies


def counts_epochs(choice: Choice) -> bool:
    return bool(choice.values[PER.name] == "epoch")


def cycles_momentum(choice: Choice) -> bool:
    return bool(choice.values.get("cycle_momentum"))
