"""Splitting a formula into tokens, in the spellings that people type and paste."""

import math
import re
import unicodedata
from typing import NamedTuple

from gdstudio.errors import InputError
from gdstudio.i18n import _

MAX_LENGTH = 1000

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_NAME = rf"[^\W\d{_RAISED}¼½¾][^\W{_RAISED}]*"
_TOKEN = re.compile(
    r"(?P<space>[\s\u200b\u2061\ufeff]+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<fraction>[¼½¾])|(?P<raised>⁻?[{_RAISED[:-1]}]+)|(?P<name>{_NAME})|(?P<sign>\*\*|[-+*/^(),|√])"
)
# One character for one, so that places in the text stay right.
_PLAIN = str.maketrans("−–—‐·⋅∙×∗\u2062÷⁄∕[]{};", "----******///()(),")


class FormulaError(InputError):
    """A fault at character `at` of a formula, counted from 0."""

    def __init__(self, cause: str, at: int) -> None:
        super().__init__(_("{cause} (character {place})").format(cause=cause.removesuffix("."), place=at + 1))
        self.at = at


class Token(NamedTuple):
    kind: str  # "number", "name", "raised", "end", or the sign itself
    text: str
    at: int
    spaced: bool = False
    value: float = 0.0


def is_name(text: str) -> bool:
    return re.fullmatch(_NAME, text) is not None


def plain_name(name: str) -> str:
    """w₀ and w0, or an italic 𝑥 and x, are one name."""
    return unicodedata.normalize("NFKC", name)


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise FormulaError(_("A formula can have at most {limit} characters.").format(limit=MAX_LENGTH), MAX_LENGTH)
    if "=" in text:
        raise FormulaError(_("Write only the part after “=”."), text.index("="))
    text, tokens, at, spaced = text.translate(_PLAIN), [], 0, False
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match is None:
            raise FormulaError(_meaningless(text, at), at)
        if match.lastgroup != "space":
            tokens.append(_token(str(match.lastgroup), match[0], at)._replace(spaced=spaced))
        at, spaced = match.end(), match.lastgroup == "space"
    return [*tokens, Token("end", "", len(text))]


def _meaningless(text: str, at: int) -> str:
    if text[at] in "\\$":
        return _("Write plain mathematics instead of LaTeX: sin(x), (a + b)/2.")
    if text[at] == "." and text[:at].endswith(("np", "numpy", "math", "torch")):
        return _("Write a function without its library: sin(x).")
    return _("“{text}” has no meaning in a formula.").format(text=text[at])


def _token(kind: str, text: str, at: int) -> Token:
    if kind == "sign":
        return Token("^" if text == "**" else text, text, at)
    if kind == "name":
        return Token(kind, text, at)
    if kind == "fraction":
        return Token("number", text, at, value=unicodedata.numeric(text))
    value = float(plain_name(text).translate(_PLAIN))
    if not math.isfinite(value):
        raise FormulaError(_("This number is too large."), at)
    return Token(kind, text, at, value=value)
