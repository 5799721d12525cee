"""What the window calls the keys of schedules and optimizers. One that is only its symbol, such as β₁, has no title."""

from gdstudio.common.i18n import N_, _
from gdstudio.common.notation import noted
from gdstudio.engine.methods.declaration import Key
from gdstudio.formula.names import name_text

_TITLES = {
    "base_momentum": N_("Lowest momentum"),
    "cycle_momentum": N_("Cycle the momentum"),
    "damping": N_("Damping"),
    "decay_fraction": N_("Share of decay"),
    "div_factor": N_("First divisor"),
    "divisor": N_("Divisor"),
    "end_factor": N_("Last factor"),
    "final_div_factor": N_("Last divisor"),
    "half_period": N_("Half period"),
    "interval": N_("Interval"),
    "max_momentum": N_("Highest momentum"),
    "milestones": N_("At steps"),
    "min_rate": N_("Lowest rate"),
    "momentum": N_("Momentum"),
    "mult": N_("Growth"),
    "patience": N_("Patience"),
    "pct_start": N_("Share of rise"),
    "period": N_("Period"),
    "power": N_("Power"),
    "shrink": N_("Shrink by"),
    "step_size": N_("Interval"),
    "tol": N_("Least gain"),
    "warmup": N_("Warm-up"),
    "warmup_overlaps": N_("Decay during the warm-up"),
    "weight_decay": N_("Weight decay"),
}
# Constants of the built-in problems that are words, and not symbols.
_CONSTANTS = {"width": N_("Width")}
_PROPER_NAMES = {"amsgrad": "AMSGrad"}


def constant_label(name: str) -> str:
    return _(_CONSTANTS[name]) if name in _CONSTANTS else name_text(name)


def key_label(key: Key) -> str:
    """Its title, and the symbol that it has in the typeset rule."""
    symbol = noted(key.symbol)
    if key.name in _TITLES and key.symbol != key.name:
        return f"{_(_TITLES[key.name])} {symbol}".strip()
    return symbol or _PROPER_NAMES.get(key.name, key.name)
