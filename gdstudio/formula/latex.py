"""Trees as LaTeX, either with names or with numbers put in for them."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from gdstudio.formula.tokens import plain_name
from gdstudio.formula.tree import Node, reduce

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_WRAPPERS = {"sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|", "floor": r"\left\lfloor %s\right\rfloor"}
GREEK = {"alpha", "beta", "gamma", "delta", "theta", "kappa", "lambda", "mu", "rho", "sigma", "tau", "phi", "omega"}


class _Piece(NamedTuple):
    text: str
    binding: int
    # A minus sign and a product, which can lead a longer product without brackets.
    negated: bool = False

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else rf"\left({self.text}\right)"


def number_latex(value: float, digits: int = 6) -> str:
    if not math.isfinite(value):
        return r"\text{NaN}" if math.isnan(value) else r"\infty" if value > 0 else r"-\infty"
    mantissa, __, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if not exponent:
        return mantissa
    return f"10^{{{int(exponent)}}}" if mantissa == "1" else rf"{mantissa} \cdot 10^{{{int(exponent)}}}"


def name_latex(name: str) -> str:
    stem, index = re.fullmatch(r"(.+?)_?(\d*)", plain_name(name)).groups()  # type: ignore[union-attr]
    text = "\\" + stem if stem in GREEK else stem if len(stem) == 1 and stem != "_" else rf"\text{{{stem}}}"
    return f"{{{text}}}_{{{index}}}" if index else f"{{{text}}}"


def _number(value: float, digits: int) -> _Piece:
    text = number_latex(value, digits)
    return _Piece(text, _SUM if value < 0 else _PRODUCT if "^" in text else _ATOM)


def to_latex(root: Node, spellings: Mapping[str, str | float] = {}, digits: int = 6) -> str:
    """`spellings` gives a name its own LaTeX, or a number to stand in its place."""

    def typeset(node: Node, args: list[_Piece]) -> _Piece:
        if node.op == "name":
            spelling = spellings.get(node.name, name_latex(node.name))
            return _Piece(spelling, _ATOM) if isinstance(spelling, str) else _number(spelling, digits)
        if node.op == "number":
            return _Piece("{e}" if node.name == "e" else r"{\pi}", _ATOM) if node.name else _number(node.value, 12)
        return _operation(node.op, args)

    return reduce(root, typeset).text


def _operation(op: str, args: list[_Piece]) -> _Piece:
    first, last = args[0], args[-1]
    if op in ("+", "-"):
        return _Piece(f"{first.text} {op} {last.within(_PRODUCT)}", _SUM)
    if op == "negate":
        return _Piece("-" + first.within(_PRODUCT), _SUM, negated=True)
    if op == "*":
        left, right = first.text if first.negated else first.within(_PRODUCT), last.within(_PRODUCT)
        dotted = re.match(r"\{?\d|\\frac|\\text", right)
        text = rf"{left} \cdot {right}" if dotted else rf"{left}\,{right}"
        return _Piece(text, _SUM if first.negated else _PRODUCT, first.negated)
    if op == "/":
        return _Piece(rf"\frac{{{first.text}}}{{{last.text}}}", _PRODUCT)
    if op == "^":
        return _Piece(f"{{{first.within(_ATOM)}}}^{{{last.text}}}", _POWER)
    if op == "positive":
        return _Piece(rf"\begin{{cases}}{args[1].text} & {first.text} > 0 \\ {last.text} & \end{{cases}}", _SUM)
    if op in _WRAPPERS:
        return _Piece(_WRAPPERS[op] % first.text, _ATOM)
    return _Piece(rf"\mathrm{{{op}}}\left({', '.join(arg.text for arg in args)}\right)", _ATOM)
