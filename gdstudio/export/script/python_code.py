"""Formula trees, and the engine's own functions, as Python that a student can read."""

import inspect
import keyword
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gdstudio.formula.functions import OPERATIONS
from gdstudio.formula.names import plain_name
from gdstudio.formula.tree import Node, use_counts, walk

_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)
# Each operator's spelling, its own binding, and the binding that its left and right sides need.
_INFIX = {
    "+": (" + ", _SUM, _SUM, _PRODUCT),
    "-": (" - ", _SUM, _SUM, _PRODUCT),
    "*": (" * ", _PRODUCT, _PRODUCT, _SIGN),
    "/": (" / ", _PRODUCT, _PRODUCT, _SIGN),
    "floor_divide": (" // ", _PRODUCT, _PRODUCT, _SIGN),
    "mod": (" % ", _PRODUCT, _PRODUCT, _SIGN),
    "^": ("**", _POWER, _ATOM, _SIGN),
}
# A part gets a line of its own above these many characters: when it is used twice, and in any case.
_REPEATED = 24
_LONG = 80


class _Piece(NamedTuple):
    text: str
    binding: int = _ATOM
    # Its value is one of Python's own numbers, and no array or tensor.
    plain: bool = False

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class Library:
    """The functions of one section of a script, each once."""

    # The operators that are written as calls.
    called: frozenset[str] = frozenset()

    def __init__(self) -> None:
        self.sources: dict[str, str] = {}

    def name_of(self, function: Callable[..., object]) -> str:
        name = function.__name__
        if isinstance(function, np.ufunc):
            return f"np.{name}"
        unannotated = f"def {name}({', '.join(inspect.signature(function).parameters)}):"
        bare = inspect.unwrap(function)
        for callee in map(bare.__globals__.get, bare.__code__.co_names):
            if inspect.isfunction(callee):
                self.name_of(callee)
        self.sources[name] = re.sub(r"(?m)^def .*:$", unannotated, inspect.getsource(function), count=1).rstrip()
        return name

    def operation(self, op: str) -> str:
        """The name of a function of the formula language."""
        return self.name_of(OPERATIONS[op].arrays)

    def argument(self, number: str) -> str:
        """A plain number, as such a function takes it."""
        return number


def identifiers(names: Iterable[str], reserved: Iterable[str]) -> dict[str, str]:
    """A Python name for each of a user's, as close to it as is safe."""
    taken = {*reserved, *OPERATIONS, *keyword.kwlist, "np", "torch", "self", "__debug__"}
    chosen = {}
    for name in names:
        spelling = plain_name(name) if plain_name(name).isidentifier() else "value"
        while spelling in taken or re.fullmatch(r"part\d+", spelling):
            spelling += "_"
        taken.add(spelling)
        chosen[name] = spelling
    return chosen


def expressions(
    outputs: Sequence[Node],
    library: Library,
    spellings: Mapping[str, str] = {},
    named: Mapping[Node, str] = {},
) -> tuple[list[str], list[str]]:
    """The assignments that the outputs need, and an expression for each. Parts in `named` get that variable."""
    uses = use_counts(outputs)
    roots = set(outputs)
    pieces: dict[Node, _Piece] = {}
    lines: list[str] = []
    for node in walk(outputs):
        piece = _piece(node, [pieces[arg] for arg in node.args], library, spellings)
        longest = np.inf if node in roots else _LONG
        limit = _REPEATED if uses[node] > 1 else longest
        if node in named or len(piece.text) > limit:
            variable = named.get(node, f"part{len(lines) + 1}")
            lines.append(f"{variable} = {piece.text}")
            piece = _Piece(variable, plain=piece.plain)
        pieces[node] = piece
    return lines, [_operand(pieces[node], library) for node in outputs]


def _operand(piece: _Piece, library: Library) -> str:
    return library.argument(piece.text) if piece.plain else piece.text


def _piece(node: Node, args: list[_Piece], library: Library, spellings: Mapping[str, str]) -> _Piece:
    if node.op == "name":
        return _Piece(spellings.get(node.name, node.name))
    if node.op == "number":
        if node.name:
            return _Piece("np.e" if node.name == "e" else "np.pi", plain=True)
        return _Piece(repr(node.value), _SIGN if np.signbit(node.value) else _ATOM, plain=True)
    if node.op == "negate":
        return _Piece("-" + args[0].within(_POWER), _SIGN, args[0].plain)
    if node.op not in _INFIX or node.op in library.called:
        arguments = [_operand(arg, library) for arg in args]
        return _Piece(call_text(library.operation(node.op), *arguments))
    sign, binding, *needs = _INFIX[node.op]
    sides = [arg.within(need) for arg, need in zip(args, needs, strict=True)]
    # Beside a float, 2 is as good as 2.0. Two whole numbers together would follow other rules.
    if not all(arg.op == "number" for arg in node.args):
        sides = [s.removesuffix(".0") if arg.op == "number" else s for arg, s in zip(node.args, sides, strict=True)]
    return _Piece(sign.join(sides), binding, all(arg.plain for arg in args))


def function_text(heading: str, lines: Iterable[str]) -> str:
    return "\n".join([f"def {heading}:", *indented(lines)])


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for text in lines for line in text.split("\n")]


def call_text(function: str, *arguments: str, **keys: object) -> str:
    """`arguments` are code already; `keys` are values."""
    return f"{function}({', '.join([*arguments, *(f'{name}={value!r}' for name, value in keys.items())])})"
