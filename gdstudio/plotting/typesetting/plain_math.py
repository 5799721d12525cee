"""A title's mathematics in ordinary letters, for places that draw one line of text."""

import re
from functools import lru_cache

from gdstudio.plotting.typesetting.markup import with_formulas
from gdstudio.plotting.typesetting.spoken_math import spoken_math

_SMALL = {
    "_": dict(zip("0123456789+−aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
    "^": dict(zip("0123456789+−inT*∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᵀ**′", strict=True)),
}
_SCRIPT = re.compile(r"([_^])(?:\(([^()]*)\)|((?:[^\W_]|[.*∗′])+))(?: (?=[,;)\]^‖]))?")


@lru_cache(maxsize=64)
def plain_math(text: str) -> str:
    r"""Slope $\beta_1$ as Slope β₁. All outside the dollar signs stays as typed."""
    return with_formulas(text, lambda latex: _SCRIPT.sub(_in_small_letters, spoken_math(latex)))


def _in_small_letters(script: re.Match[str]) -> str:
    """Unicode has only some of them."""
    small = _SMALL[script[1]]
    signs = (script[2] or script[3] or "").replace(" ", "")
    return "".join(small[sign] for sign in signs) if signs and small.keys() >= set(signs) else script[0]
