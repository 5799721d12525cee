"""The catalogue of optimizers.

Each is a list of equations for one coordinate, in the formula language, which are applied in order. The same
lines are compiled to run, typeset as the rule, and filled with numbers in the Step tab. They may use `theta`,
the gradient `g`, the rate `mu`, the update's number `n` (from 1), their keys, and their `state`. Each name is
assigned at most once.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gdstudio.engine.methods import Key, Method, fraction_key
from gdstudio.i18n import N_

# Newton stops where the determinant is this small beside its two terms: it is then rounding error.
SINGULAR = 1e-14


@dataclass(frozen=True, kw_only=True)
class Optimizer(Method):
    equations: tuple[str, ...]
    # What is carried from one update to the next, with its first value.
    state: Mapping[str, float] = field(default_factory=dict)
    # The equations that hold instead when the key of this name is true.
    variants: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # What `g` is: the gradient, the gradient taken again for each coordinate, or Newton's (H + damping I)⁻¹ g.
    senses: Literal["gradient", "fresh", "newton"] = "gradient"


def _eps(default: float) -> Key:
    return Key("eps", "ε", default, usual=(1e-12, 1), excludes=(0,), logarithmic=True)


_CLASSIC, _ADAPTIVE, _OTHER = N_("Classic"), N_("Adaptive steps"), N_("Other")
_MOMENTUM = Key("momentum", "β", 0.9, usual=(0, 0.999))
_BETA1 = fraction_key("beta1", "β₁", 0.9)
_ADAM_KEYS = (_BETA1, fraction_key("beta2", "β₂", 0.999), _eps(1e-8))
_AMSGRAD = Key("amsgrad", "", False, form="flag")

_DESCEND = "theta = theta - mu*g"
_MEAN, _SQUARE = "m = beta1*m + (1 - beta1)*g", "v = beta2*v + (1 - beta2)*g^2"
_MEAN_HAT, _SQUARE_HAT = "m_hat = m/(1 - beta1^n)", "v_hat = v/(1 - beta2^n)"
_ADAM = (_MEAN, _SQUARE, _MEAN_HAT, _SQUARE_HAT)
_ADAM_AMSGRAD = (_MEAN, _SQUARE, "u = max(u, v)", _MEAN_HAT, "v_hat = u/(1 - beta2^n)")
_ADAM_STEP = "theta = theta - mu*(m_hat/(sqrt(v_hat) + eps))"
_ADAMW_STEP = "theta = (1 - mu*weight_decay)*theta - mu*(m_hat/(sqrt(v_hat) + eps))"

_ALL = (
    Optimizer(
        kind="gd",
        title=N_("Gradient descent"),
        group=_CLASSIC,
        summary=N_("Steps against the gradient, all parameters at once."),
        equations=(_DESCEND,),
    ),
    Optimizer(
        kind="alternating",
        title=N_("Alternating"),
        group=_CLASSIC,
        summary=N_("Updates the first parameter, takes the gradient again, then updates the second."),
        equations=(_DESCEND,),
        senses="fresh",
    ),
    Optimizer(
        kind="momentum",
        title=N_("Momentum"),
        group=_CLASSIC,
        summary=N_("Keeps a velocity that adds up past gradients, like a heavy ball."),
        keys=(_MOMENTUM,),
        state={"b": 0},
        equations=("b = momentum*b + g", "theta = theta - mu*b"),
    ),
    Optimizer(
        kind="nesterov",
        title=N_("Nesterov"),
        group=_CLASSIC,
        summary=N_("Momentum that looks one step ahead, and so brakes earlier."),
        keys=(_MOMENTUM,),
        state={"b": 0},
        equations=("b = momentum*b + g", "theta = theta - mu*(g + momentum*b)"),
    ),
    Optimizer(
        kind="adagrad",
        title=N_("AdaGrad"),
        group=_ADAPTIVE,
        summary=N_("Shrinks each parameter's step by all the gradient that it has seen."),
        keys=(_eps(1e-10),),
        state={"s": 0},
        equations=("s = s + g^2", "theta = theta - mu*(g/(sqrt(s) + eps))"),
    ),
    Optimizer(
        kind="rmsprop",
        title=N_("RMSProp"),
        group=_ADAPTIVE,
        summary=N_("Divides each parameter's step by the size of its recent gradients."),
        keys=(fraction_key("alpha", "α", 0.99), _eps(1e-8)),
        state={"v": 0},
        equations=("v = alpha*v + (1 - alpha)*g^2", "theta = theta - mu*(g/(sqrt(v) + eps))"),
    ),
    Optimizer(
        kind="adadelta",
        title=N_("AdaDelta"),
        group=_ADAPTIVE,
        summary=N_("Scales each step by the ratio of recent steps to recent gradients."),
        keys=(fraction_key("rho", "ρ", 0.9), _eps(1e-6)),
        state={"v": 0, "u": 0},
        equations=(
            "v = rho*v + (1 - rho)*g^2",
            "d = sqrt(u + eps)/sqrt(v + eps)*g",
            "u = rho*u + (1 - rho)*d^2",
            "theta = theta - mu*d",
        ),
    ),
    Optimizer(
        kind="adam",
        title=N_("Adam"),
        group=_ADAPTIVE,
        summary=N_("Momentum and RMSProp together, both corrected for starting at zero."),
        keys=(*_ADAM_KEYS, _AMSGRAD),
        state={"m": 0, "v": 0, "u": 0},
        equations=(*_ADAM, _ADAM_STEP),
        variants={"amsgrad": (*_ADAM_AMSGRAD, _ADAM_STEP)},
    ),
    Optimizer(
        kind="adamw",
        title=N_("AdamW"),
        group=_ADAPTIVE,
        summary=N_("Adam that also pulls the parameters towards zero at every step."),
        keys=(*_ADAM_KEYS, Key("weight_decay", "λ", 0.01), _AMSGRAD),
        state={"m": 0, "v": 0, "u": 0},
        equations=(*_ADAM, _ADAMW_STEP),
        variants={"amsgrad": (*_ADAM_AMSGRAD, _ADAMW_STEP)},
    ),
    Optimizer(
        kind="adamax",
        title=N_("AdaMax"),
        group=_ADAPTIVE,
        summary=N_("Adam that divides by the largest recent gradient."),
        keys=_ADAM_KEYS,
        state={"m": 0, "u": 0},
        equations=(_MEAN, "u = max(beta2*u, |g| + eps)", _MEAN_HAT, "theta = theta - mu*(m_hat/u)"),
    ),
    Optimizer(
        kind="nadam",
        title=N_("NAdam"),
        group=_ADAPTIVE,
        summary=N_("Adam with Nesterov's look ahead."),
        keys=_ADAM_KEYS,
        state={"m": 0, "v": 0, "p": 1},
        equations=(
            _MEAN,
            _SQUARE,
            "a = beta1*(1 - 0.5*0.96^(0.004*n))",
            "c = beta1*(1 - 0.5*0.96^(0.004*(n + 1)))",
            "p = p*a",
            "m_hat = c/(1 - p*c)*m + (1 - a)/(1 - p)*g",
            _SQUARE_HAT,
            _ADAM_STEP,
        ),
    ),
    Optimizer(
        kind="radam",
        title=N_("RAdam"),
        group=_ADAPTIVE,
        summary=N_("Uses plain momentum until it has seen enough gradients, then eases into Adam."),
        keys=_ADAM_KEYS,
        state={"m": 0, "v": 0},
        equations=(
            _MEAN,
            _SQUARE,
            _MEAN_HAT,
            "R = 2/(1 - beta2) - 1",
            "rho = R - 2*n*beta2^n/(1 - beta2^n)",
            "r = positive(rho - 5, sqrt((rho - 4)*(rho - 2)*R/((R - 4)*(R - 2)*rho)), 0)",
            "s = positive(rho - 5, r*sqrt(1 - beta2^n)/(sqrt(v) + eps), 1)",
            "theta = theta - mu*s*m_hat",
        ),
    ),
    Optimizer(
        kind="lion",
        title=N_("Lion"),
        group=_OTHER,
        summary=N_("Moves each parameter by exactly the rate, in the direction of its momentum."),
        keys=(_BETA1, fraction_key("beta2", "β₂", 0.99)),
        state={"m": 0},
        equations=("c = beta1*m + (1 - beta1)*g", "m = beta2*m + (1 - beta2)*g", "theta = theta - mu*sign(c)"),
    ),
    Optimizer(
        kind="newton",
        title=N_("Newton"),
        group=_OTHER,
        summary=N_("Uses the curvature to aim at the point where the gradient would vanish."),
        keys=(Key("damping", "λ", 0.0, usual=(0, 10)),),
        equations=(_DESCEND,),
        senses="newton",
    ),
)
OPTIMIZERS = {optimizer.kind: optimizer for optimizer in _ALL}
