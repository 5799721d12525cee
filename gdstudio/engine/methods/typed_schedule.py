"""A schedule that a user has typed as a formula."""

from functools import lru_cache

import numpy as np

from gdstudio.common.notation import RATE_SYMBOLS
from gdstudio.common.types import Numbers
from gdstudio.formula.calculus import bind
from gdstudio.formula.names import plain_name
from gdstudio.formula.parser import parse
from gdstudio.formula.program import Evaluator, Program
from gdstudio.formula.tree import Node, substitute, symbol

FORMULA_NAMES = ("t", "T", "rate")


def formula_tree(text: str) -> Node:
    """Any symbol for the rate, bare or as in η₀, is another name for `rate`."""
    used = [letter for letter, word in RATE_SYMBOLS.items() if letter in plain_name(text) or word in text]
    aliases = [letter + index for letter in used for index in ("", "0")]
    tree = parse(text, (*FORMULA_NAMES, *aliases))
    return substitute(tree, dict.fromkeys(aliases, symbol("rate")))


def rate_formula(text: str) -> Node:
    return bind(formula_tree(text), {})


@lru_cache(maxsize=64)
def _compiled(text: str) -> Evaluator:
    return Program(FORMULA_NAMES, [rate_formula(text)]).on_arrays()


def typed_rates(t: Numbers, rate: Numbers, horizon: Numbers, formula: str) -> Numbers:
    return _compiled(formula)(t, np.float64(horizon), np.asarray(rate))[0] * np.ones_like(t)
