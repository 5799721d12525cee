"""The words of each verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdstudio.analysis.landscape.framing import shows
from gdstudio.analysis.verdicts.findings import Finding, Kind, Reason
from gdstudio.common.i18n import N_, _
from gdstudio.common.numerals import reading_text
from gdstudio.common.types import Span

SUMMARIES: dict[Kind, str] = {
    "converged": N_("converged at step {step}"),
    "local_minimum": N_("at a local minimum"),
    "saddle": N_("at a saddle"),
    "maximum": N_("at a maximum"),
    "stationary": N_("at a level point"),
    "flat": N_("on flat ground"),
    "near_minimum": N_("next to a minimum"),
    "near_local_minimum": N_("near a local minimum"),
    "held": N_("held by weight decay"),
    "overfitting": N_("overfitting after step {step}"),
    "levelled": N_("levelled off"),
    "cooled": N_("at rest as its rate ran out"),
    "descending": N_("still descending"),
    "escaping": N_("falling without end"),
    "rising": N_("going uphill"),
    "worse": N_("worse than its start"),
    "oscillating": N_("oscillating"),
    "stalled": N_("stalled"),
    "no_progress": N_("making no progress"),
    "noise_floor": N_("at the noise floor"),
    "diverged": N_("diverged at step {step}"),
    "undefined": N_("undefined after step {step}"),
    "no_rate": N_("no rate at step {step}"),
    "aims_uphill": N_("aims uphill at step {step}"),
}

REASONS: dict[Reason, str] = {
    Reason.NO_BOTTOM: N_("The loss fell to {loss} with no bottom in sight."),
    Reason.OVERFLOW: N_("The numbers grew too large to compute with."),
    Reason.GREW: N_("The loss grew from {first} to {last}."),
    Reason.ABOVE_LIMIT: N_("The rate, {rate}, was above the stability limit of {limit} from the start."),
    Reason.PASSED_LIMIT: N_("The rate, {rate}, passed the stability limit of {limit} at step {since}."),
    Reason.ABOVE_LOCAL_LIMIT: N_("At step {since} the rate, {rate}, was above the local stability limit of {limit}."),
    Reason.NEGATIVE_RATE: N_("At step {since} the schedule gives a negative rate, {rate}, which leads uphill."),
    Reason.SINGULAR: N_("The curvature here is zero in some direction, so Newton's step does not exist."),
    Reason.LEFT_DOMAIN: N_("The next step leads to where the loss or its gradient is not a number."),
    Reason.NO_RATE: N_("The schedule has no value at t = {t}."),
    Reason.NO_RATE_UNLESS_SHIFTED: N_(
        "The schedule has no value at t = {t}. Steps count from 0: try (t + {shift}) in place of t."
    ),
    Reason.DIRECTION_UPHILL: N_(
        "The loss curves down here, so Newton's direction leads uphill and the line search has no step to take. "
        "Try more damping, or a start nearer to a minimum."
    ),
    Reason.SETTLED: N_("From step {step} on it stayed where the gradient vanishes, with a final loss of {loss}."),
    Reason.SETTLED_IN_A_WELL: N_(
        "From step {step} on it stayed at a minimum, with a final loss of {loss}. A lower one may lie elsewhere."
    ),
    Reason.CURVATURE_UNDECIDED: N_(
        "The gradient vanishes here, at {loss}, but the curvature does not tell whether this is a minimum."
    ),
    Reason.VALIDATION_ROSE: N_(
        "The validation loss rose from its best, {best}, to {last} while the training loss fell. "
        "Stop at step {step}, or try a stronger penalty, a smaller model or more rows."
    ),
    Reason.VALIDATION_NEVER_FELL: N_(
        "The validation loss rose from its best, {best}, to {last} while the training loss fell. "
        "Try a stronger penalty, a smaller model or more rows."
    ),
    Reason.LEVELLED: N_(
        "Since step {since} the loss has stayed near {loss}, and the gradient is down to {slope}. "
        "It may be lower elsewhere."
    ),
    Reason.DECAYED: N_("The rate decayed from {first} to {last}, and left the run at a loss of {loss}."),
    Reason.HOPS_ACROSS_KINKS: N_(
        "The L1 penalty has a kink at zero, and parameters hop across it: at least {count} of {size}. "
        "A decaying rate lets them settle."
    ),
    Reason.SWINGS_UNRECORDED: N_(
        "It swings to and fro between the recorded steps: its last step is longer than its whole move since step "
        "{since}."
    ),
    Reason.LOWER_MINIMUM: N_("It settled at step {step} with a loss of {loss}. Another minimum is lower, at {lowest}."),
    Reason.LOWER_GROUND: N_("It settled at step {step} with a loss of {loss}. Elsewhere the loss falls to {lowest}."),
    Reason.NO_BOTTOM_ELSEWHERE: N_(
        "It settled at step {step} with a loss of {loss}. Elsewhere the loss falls without end."
    ),
    Reason.FALLS_ALL_ROUND: N_("The gradient vanishes here, but the loss falls in every direction."),
    Reason.FALLS_ONE_WAY: N_(
        "The gradient vanishes here, but the loss curves down in one direction: it is no minimum."
    ),
    Reason.FALLS_NEARBY: N_("The gradient vanishes here, but there is lower ground close by: it is no minimum."),
    Reason.LEVEL: N_("The loss is almost level here, at {loss}, so the gradient gives next to no push."),
    Reason.LEVEL_ONE_WAY: N_(
        "The loss is level in one direction here, at {loss}, so nothing pushes the run on to where it is {lowest}."
    ),
    Reason.MOST_OF_THE_WAY: N_(
        "It has covered more than {percent}% of the way to a minimum, where the loss is {loss}."
    ),
    Reason.DECAY_BALANCES: N_(
        "It rests at a loss of {loss}, where weight decay pulls towards zero as hard as descent pulls away."
    ),
    Reason.NOISE_CALMED: N_("The falling rate has calmed the noise, close to a minimum, at a loss of {loss}."),
    Reason.DECAYED_EARLY: N_("The rate decayed from {first} to {last} too early: the gradient is still {slope}."),
    Reason.DECAYED_ABOVE_START: N_(
        "The rate decayed from {first} to {last} and left the loss higher than at the start."
    ),
    Reason.WANDERS: N_("The loss wanders around {loss}: random steps now undo as much as descent gains."),
    Reason.SWINGS: N_("It swings to and fro, with the loss between {low} and {high}."),
    Reason.SWINGS_AT_LIMIT: N_("It swings to and fro: the rate, {rate}, is not below the stability limit of {limit}."),
    Reason.SWINGS_AT_LOCAL_LIMIT: N_(
        "It swings to and fro: the rate, {rate}, is not below the local stability limit of {limit}."
    ),
    Reason.SWINGS_SHRINK: N_(
        "It swings to and fro, but the swings shrink: the rate, {rate}, is below the limit of {limit}."
    ),
    Reason.MEDIAN_FELL: N_("The loss goes up and down, but its median fell from {before} to {after} late in the run."),
    Reason.FELL: N_("The loss fell by {change} since step {since}, and the run has not settled."),
    Reason.FELL_FROM_ABOVE: N_("The loss fell by {change} since step {since}, but is still higher than at the start."),
    Reason.ROSE: N_("The loss rose by {change} since step {since}."),
    Reason.UNCHANGED: N_("The loss is the same as at step {since}, although the gradient is not zero."),
}


@dataclass(frozen=True)
class Verdict:
    """How a run ended: a few words for the legend, and the sentences that explain them."""

    kind: Kind
    summary: str
    reason: str


def in_words(finding: Finding, view: Sequence[Span]) -> Verdict:
    """`view` is what the picture shows of each parameter."""
    numbers = {name: _number(value) for name, value in finding.numbers.items()}
    sentences = [REASONS[finding.reason]]
    if finding.kind == "near_local_minimum":
        sentences.append(N_("Elsewhere the loss falls to {lowest}."))
    if finding.lower:
        numbers["lowest"] = _number(finding.lower.loss)
        if not shows(view, finding.lower):
            sentences.append(N_("That place is outside the view."))
    summary = _(SUMMARIES[finding.kind]).format(**numbers)
    reason = " ".join(_(sentence).format(**numbers) for sentence in sentences)
    return Verdict(finding.kind, summary, reason)


def _number(value: float) -> str:
    """Steps are whole, and keep all their digits."""
    return str(value) if isinstance(value, int) else reading_text(value)
