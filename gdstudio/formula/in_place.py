"""A program's arithmetic on a few reused arrays: the same operations and results, with no allocation at each call."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache, partial
from typing import Any

import numpy as np

from gdstudio.formula.functions import OPERATIONS, Array, Numbers
from gdstudio.formula.tree import Node, walk

_CACHE_LINE = 64  # bytes


class _Kind(Enum):
    NUMBER = auto()
    ARRAY = auto()
    EXPENDABLE = auto()


class InPlace:
    """A function of numbers and of flat arrays of one length, for one thread, under `np.errstate(all="ignore")`.

    The next call overwrites a result. It may be an argument of that call; other arguments are left as they are.
    """

    def __init__(self, inputs: Sequence[str], outputs: Sequence[Node], settings: Mapping[str, Numbers]) -> None:
        self._names, self._outputs = (*settings, *inputs), tuple(outputs)
        # numpy takes an array without axes quicker than a float.
        self._settings = [np.asarray(value) for value in settings.values()]
        self._buffers: list[Array] = []
        self._places: dict[int, int] = {}  # of the buffers, by their `id`
        self._calls: dict[object, Callable[..., tuple[Numbers, ...]]] = {}

    def __call__(self, *values: Numbers) -> tuple[Numbers, ...]:
        """Python's share of a call holds the other threads up, so one like an earlier call is not prepared again."""
        call = (*map(type, values), *map(self._places.get, map(id, values)))
        if call not in self._calls:
            self._calls[call] = self._prepared((*self._settings, *values))
        return self._calls[call](*values)

    def _prepared(self, values: Sequence[Numbers]) -> Callable[..., tuple[Numbers, ...]]:
        ids = list(map(id, values))
        kinds = tuple(
            _Kind.EXPENDABLE
            if key in self._places and ids.count(key) == 1
            else (_Kind.ARRAY if np.ndim(value) else _Kind.NUMBER)
            for key, value in zip(ids, values, strict=True)
        )
        run, needed = _compiled(self._names, kinds, self._outputs)
        spare = [buffer for buffer in self._buffers if id(buffer) not in ids]
        while len(spare) < needed:
            spare.append(_aligned(max(map(np.size, values))))
            self._places[id(spare[-1])] = len(self._buffers)
            self._buffers.append(spare[-1])
        return partial(run, spare, *self._settings)


@lru_cache(maxsize=16)
def _compiled(names: Sequence[str], kinds: Sequence[_Kind], outputs: Sequence[Node]) -> tuple[Callable[..., Any], int]:
    """A function of spare arrays and the named values, and how many spare ones it needs."""
    spelling = {name: f"a{index}" for index, name in enumerate(names)}
    kind_of = dict(zip(names, kinds, strict=True))
    writable = {spelling[name] for name in names if kind_of[name] is _Kind.EXPENDABLE}
    uses = Counter([*outputs, *(arg for node in walk(outputs) for arg in node.args)])
    namespace: dict[str, Any] = {}
    texts: dict[Node, str] = {}
    arrays: set[Node] = set()
    free: list[str] = []
    lines, needed = [], 0
    for index, node in enumerate(walk(outputs)):
        texts[node] = spelling[node.name] if node.op == "name" else f"v{index}"
        if arrays.intersection(node.args) or (node.op == "name" and kind_of[node.name] is not _Kind.NUMBER):
            arrays.add(node)
        if node.op == "number":
            namespace[texts[node]] = np.asarray(node.value)
        if not node.args:
            continue
        function = namespace[f"f{index}"] = OPERATIONS[node.op].arrays
        arguments = ", ".join(texts[arg] for arg in node.args)
        for arg in reversed(node.args):
            uses[arg] -= 1
            if not uses[arg] and texts[arg] in writable:
                free.append(texts[arg])
        if node in arrays and isinstance(function, np.ufunc):
            # The one freed last is an argument, or at least still in the cache.
            texts[node], needed = (free.pop(), needed) if free else (f"spare[{needed}]", needed + 1)
            writable.add(texts[node])
            lines.append(f"f{index}({arguments}, out={texts[node]})")
        else:
            lines.append(f"{texts[node]} = f{index}({arguments})")
    lines.append("return " + "".join(f"{texts[node]}, " for node in outputs))
    exec(f"def run(spare, {', '.join(spelling.values())}): {'; '.join(lines)}", namespace)
    return namespace["run"], needed


def _aligned(length: int) -> Array:
    """Wide loads and stores are slower when they straddle two lines of the cache."""
    block = np.empty(length + _CACHE_LINE // 8)
    return block[-block.ctypes.data % _CACHE_LINE // 8 :][:length]
