"""The open lesson's symbol for the rate. Like the language, it is one setting that all the program's text follows.

The program's text is written with μ, and passes through `noted` once, before any of a user's words join it.
"""

import re
from functools import lru_cache
from typing import Literal

RateSymbol = Literal["μ", "η", "α", "γ", "ε"]

USUAL_SYMBOL: RateSymbol = "μ"
# Each with its name in LaTeX, in rules and in scripts.
RATE_SYMBOLS = {"μ": "mu", "η": "eta", "α": "alpha", "γ": "gamma", "ε": "epsilon"}
PRIME = "′"

_symbol: str = USUAL_SYMBOL


def symbol_named(name: object) -> object:
    """η for "eta". Anything else stays as it is."""
    return next((letter for letter, word in RATE_SYMBOLS.items() if word == name), name)


def set_rate_symbol(symbol: str) -> None:
    global _symbol
    _symbol = symbol


def rate_symbol() -> str:
    return _symbol


def rate_word() -> str:
    """The symbol as a keyboard gives it, such as eta."""
    return RATE_SYMBOLS[_symbol]


def is_taken(letter: str) -> bool:
    """Whether the lesson has given the rate this letter, so that any other quantity of that name gets a prime."""
    return letter == _symbol != USUAL_SYMBOL


def noted(text: str) -> str:
    """The program's text or LaTeX, with the lesson's symbol for μ, and a prime on its other uses of that letter."""
    return text if _symbol == USUAL_SYMBOL else _noted(text, _symbol)


@lru_cache(maxsize=4096)
def _noted(text: str, symbol: str) -> str:
    word = RATE_SYMBOLS[symbol]
    text = text.replace(symbol, symbol + PRIME)
    text = re.sub(rf"(\\(?:var)?{word})(?![A-Za-z'])", r"\1'", text)
    text = text.replace(USUAL_SYMBOL, symbol)
    return re.sub(r"(?<![^\W\d])mu(?![^\W\d_])", word, text)
