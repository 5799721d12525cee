"""Trees as LaTeX, either with names or with numbers put in for them."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from gdstudio.common.numerals import decimal_mark, listed, numeral
from gdstudio.formula.names import GREEK, clashes_with_rate, stem_and_index
from gdstudio.formula.tree import Node, reduce

# How tightly a piece holds together, from the loosest.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_TYPED_DIGITS = 12
_WRAPPERS = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor",
    "ceil": r"\left\lceil %s\right\rceil",
}
_FUNCTION_NAMES = {
    "log2": r"\mathrm{log}_{2}",
    "log10": r"\mathrm{log}_{10}",
    "asin": r"\mathrm{arcsin}",
    "acos": r"\mathrm{arccos}",
    "atan": r"\mathrm{arctan}",
}


class _Piece(NamedTuple):
    """A part of a formula as LaTeX, with what decides whether it needs brackets."""

    text: str
    binding: int
    # A minus sign and a product, which can lead a longer product without brackets.
    negated: bool = False
    # It ends in a Σ's term, which would seem to take in a further factor.
    open_ended: bool = False

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else rf"\left({self.text}\right)"


def number_latex(value: float, digits: int = 6) -> str:
    if math.isnan(value):
        return r"\text{NaN}"
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    mantissa, exponent = numeral(value, digits)
    if decimal_mark() == ",":
        mantissa = mantissa.replace(".", "{,}")
    if exponent is None:
        return mantissa
    power_of_ten = f"10^{{{exponent}}}"
    return power_of_ten if mantissa == "1" else rf"{mantissa} \cdot {power_of_ten}"


def name_latex(name: str) -> str:
    stem, index = stem_and_index(name)
    subscripted = re.fullmatch(r"([^_]+)_([^_]+)", stem)  # as in v_max
    if not index and subscripted and _is_letter(subscripted[1]):
        stem = subscripted[1]
        index = _word_latex(subscripted[2])
    prime = "'" if clashes_with_rate(stem) else ""
    base = "{" + _word_latex(stem) + prime + "}"
    return f"{base}_{{{index}}}" if index else base


def _is_letter(word: str) -> bool:
    return word in GREEK or (len(word) == 1 and word != "_")


def _word_latex(word: str) -> str:
    if word in GREEK:
        return "\\" + word
    return word if _is_letter(word) else rf"\text{{{word}}}"


def _number(value: float, digits: int) -> _Piece:
    text = number_latex(value, digits)
    if value < 0:
        return _Piece(text, _SUM)
    return _Piece(text, _PRODUCT if "^" in text else _ATOM)


def to_latex(root: Node, spellings: Mapping[str, str | float] = {}, digits: int = 6) -> str:
    """`spellings` gives a name its own LaTeX, or a number to stand in its place."""

    def typeset(node: Node, args: list[_Piece]) -> _Piece:
        if node.op == "name":
            spelling = spellings.get(node.name, name_latex(node.name))
            return _Piece(spelling, _ATOM) if isinstance(spelling, str) else _number(spelling, digits)
        if node.op == "number" and node.name:
            return _Piece("{e}" if node.name == "e" else r"{\pi}", _ATOM)
        if node.op == "number":
            return _number(node.value, _TYPED_DIGITS)
        return _operation(node.op, args)

    return reduce(root, typeset).text


def _product(first: _Piece, second: _Piece) -> _Piece:
    negated = first.negated and not first.open_ended
    if first.open_ended:
        left = first.within(_ATOM)
    elif negated:
        left = first.text
    else:
        left = first.within(_PRODUCT)
    right = second.within(_PRODUCT)
    # Side by side, digits would read as one number, a fraction as a mixed number, and words as one word.
    needs_dot = re.match(r"\{?\d|\\frac|\\text", right)
    text = rf"{left} \cdot {right}" if needs_dot else rf"{left}\,{right}"
    return _Piece(text, _SUM if negated else _PRODUCT, negated, second.open_ended)


def _operation(op: str, args: list[_Piece]) -> _Piece:
    first = args[0]
    last = args[-1]
    if op in ("+", "-"):
        return _Piece(f"{first.text} {op} {last.within(_PRODUCT)}", _SUM)
    if op == "negate":
        return _Piece("-" + first.within(_PRODUCT), _SUM, negated=True, open_ended=first.open_ended)
    if op == "*":
        return _product(first, last)
    if op == "/":
        return _Piece(rf"\frac{{{first.text}}}{{{last.text}}}", _PRODUCT)
    if op == "floor_divide":
        return _Piece(_WRAPPERS["floor"] % _operation("/", args).text, _ATOM)
    if op == "mod":
        return _Piece(rf"\left({first.within(_POWER)}\;\mathrm{{mod}}\;{last.within(_POWER)}\right)", _ATOM)
    if op == "^":
        return _Piece(f"{{{first.within(_ATOM)}}}^{{{last.text}}}", _POWER)
    if op == "positive":
        return _Piece(rf"\begin{{cases}}{args[1].text} & {first.text} > 0 \\ {last.text} & \end{{cases}}", _SUM)
    if op == "sum":
        return _Piece(rf"\sum {first.within(_PRODUCT)}", _PRODUCT, open_ended=True)
    if op in _WRAPPERS:
        return _Piece(_WRAPPERS[op] % first.text, _ATOM)
    name = _FUNCTION_NAMES.get(op, rf"\mathrm{{{op}}}")
    return _Piece(rf"{name}\left({listed(arg.text for arg in args)}\right)", _ATOM)
