"""Compiling trees to straight-line Python, which runs on floats or on numpy arrays.

The generated source holds only names of our own making and `repr`s of floats, never a user's text.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from gdstudio.formula.calculus import constant_value
from gdstudio.formula.functions import OPERATIONS, Numbers
from gdstudio.formula.in_place import InPlace
from gdstudio.formula.tree import ONE, Node, number, walk

Evaluator = Callable[..., tuple[Numbers, ...]]

_INFIX = {"+": "({} + {})", "-": "({} - {})", "*": "({} * {})", "/": "({} / {})", "negate": "(-{})"}
_MAX_INLINE = 300  # characters; keeps Python's own parser shallow
_MAX_UNROLLED_POWER = 16


def _callee(op: str) -> str:
    return "power" if op == "^" else op


_ON_FLOATS = {_callee(op): function.floats for op, function in OPERATIONS.items()}
_ON_ARRAYS = {_callee(op): function.arrays for op, function in OPERATIONS.items()}


class Program:
    """A function from `inputs` to the tuple of `outputs`. `settings` are further inputs, given once."""

    def __init__(self, inputs: Sequence[str], outputs: Sequence[Node], settings: Sequence[str] = ()) -> None:
        self._settings = {name: f"s{index}" for index, name in enumerate(settings)}
        arguments = {name: f"a{index}" for index, name in enumerate(inputs)}
        self._inputs, self._outputs = inputs, _merged(outputs)
        body = "; ".join(_statements(self._outputs, arguments | self._settings))
        signature = ", ".join(arguments.values())
        self._code = compile(
            f"def bare({signature}): {body}\n"
            f"def guarded({signature}):\n try: {body}\n except (ArithmeticError, ValueError): return redo({signature})",
            "<formula>",
            "exec",
        )

    def _load(self, functions: Mapping[str, Any], settings: Mapping[str, Numbers]) -> dict[str, Any]:
        namespace = {**functions, **{own: settings[name] for name, own in self._settings.items()}}
        namespace |= {"inf": math.inf, "nan": math.nan}
        exec(self._code, namespace)
        return namespace

    def on_arrays(self, settings: Mapping[str, Numbers] = {}) -> Evaluator:
        """An output that does not depend on the inputs comes back as a plain number."""
        return np.errstate(all="ignore")(self._load(_ON_ARRAYS, settings)["bare"])  # type: ignore[no-any-return]

    def in_place(self, settings: Mapping[str, Numbers] = {}) -> Evaluator:
        return InPlace(self._inputs, self._outputs, {name: settings[name] for name in self._settings})

    def on_floats(self, settings: Mapping[str, float] = {}) -> Evaluator:
        """Where Python's floats raise, the call is redone in numpy, so both forms give the same inf or NaN."""

        def redo(*inputs: float) -> tuple[float, ...]:
            return tuple(map(float, self.on_arrays(settings)(*map(np.float64, inputs))))

        return self._load(_ON_FLOATS | {"redo": redo}, settings)["guarded"]  # type: ignore[no-any-return]

    def overflows(self, *inputs: Numbers) -> bool:
        """Whether a number grows past the largest float, as opposed to leaving a function's domain."""
        try:
            with np.errstate(all="ignore", over="raise"):
                self._load(_ON_ARRAYS, {})["bare"](*map(np.asarray, inputs))
        except FloatingPointError:
            return True
        return False


def _statements(outputs: Sequence[Node], variables: Mapping[str, str]) -> list[str]:
    """Shared parts are computed once; the others stay inline, so that numpy frees their arrays at once."""
    uses = Counter([*outputs, *(arg for node in walk(outputs) for arg in node.args)])
    texts: dict[Node, str] = {}
    lines: list[str] = []
    for node in walk(outputs):
        args = [texts[arg] for arg in node.args]
        if not args:
            texts[node] = variables[node.name] if node.op == "name" else f"({node.value!r})"
            continue
        text = _INFIX[node.op].format(*args) if node.op in _INFIX else f"{_callee(node.op)}({', '.join(args)})"
        if uses[node] > 1 or len(text) > _MAX_INLINE:
            lines.append(f"v{len(lines)} = {text}")
            text = f"v{len(lines) - 1}"
        texts[node] = text
    return [*lines, "return " + "".join(texts[node] + ", " for node in outputs)]


def _merged(outputs: Sequence[Node]) -> list[Node]:
    """The same trees with equal parts shared, constants folded and small whole powers multiplied out."""
    known: dict[object, Node] = {}

    def leaf(node: Node) -> Node:
        return known.setdefault((node.op, node.name, node.value), node)

    def apply(op: str, *args: Node) -> Node:
        if all(arg.op == "number" for arg in args):
            return leaf(number(constant_value(op, list(args))))
        if op == "^" and (power := args[1].value).is_integer() and 0 < abs(power) <= _MAX_UNROLLED_POWER:
            if power < 0:
                return apply("/", leaf(ONE), apply("^", args[0], number(-power)))
            if power == 1:
                return args[0]
            return apply("*", *(apply("^", args[0], number(part)) for part in (power // 2, power - power // 2)))
        return known.setdefault((op, *args), Node(op, args))

    merged: dict[Node, Node] = {}
    for node in walk(outputs):
        merged[node] = apply(node.op, *(merged[arg] for arg in node.args)) if node.args else leaf(node)
    return [merged[node] for node in outputs]
