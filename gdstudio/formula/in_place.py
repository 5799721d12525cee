"""A program's arithmetic on a few reused arrays: the same operations and results, with no allocation at each call."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from gdstudio.formula.functions import OPERATIONS, Array, Numbers
from gdstudio.formula.tree import Node, walk

_CACHE_LINE = 64  # bytes


class InPlace:
    """A function of numbers and of flat arrays of one length, for one thread, under `np.errstate(all="ignore")`.

    The next call overwrites a result. It may be an argument of that call; other arguments are left as they are.
    """

    def __init__(self, inputs: Sequence[str], outputs: Sequence[Node], settings: Mapping[str, Numbers]) -> None:
        self._inputs, self._outputs, self._settings = inputs, outputs, settings
        self._buffers: dict[int, Array] = {}
        self._versions: dict[object, tuple[Callable[..., tuple[Numbers, ...]], int]] = {}

    def __call__(self, *values: Numbers) -> tuple[Numbers, ...]:
        ids = list(map(id, values))
        expendable = [key in self._buffers and ids.count(key) == 1 for key in ids]
        version = (*map(type, values), *expendable)
        if version not in self._versions:
            self._versions[version] = self._compiled(values, expendable)
        run, needed = self._versions[version]
        spare = [buffer for key, buffer in self._buffers.items() if key not in ids]
        while len(spare) < needed:
            spare.append(_aligned(max(map(np.size, (*values, *self._settings.values())))))
            self._buffers[id(spare[-1])] = spare[-1]
        return run(spare, *values)

    def _compiled(self, values: Sequence[Numbers], expendable: Sequence[bool]) -> tuple[Callable[..., Any], int]:
        """A function of spare arrays and the values, and how many spare ones it needs."""
        given = dict(zip(self._inputs, values, strict=True)) | dict(self._settings)
        spelling = {name: f"a{index}" for index, name in enumerate(given)}
        # numpy takes an array without axes quicker than a float.
        namespace: dict[str, Any] = {spelling[name]: np.asarray(value) for name, value in self._settings.items()}
        uses = Counter([*self._outputs, *(arg for node in walk(self._outputs) for arg in node.args)])
        writable = {f"a{index}" for index, flag in enumerate(expendable) if flag}
        texts: dict[Node, str] = {}
        arrays: set[Node] = set()
        free: list[str] = []
        lines, needed = [], 0
        for index, node in enumerate(walk(self._outputs)):
            texts[node] = spelling[node.name] if node.op == "name" else f"v{index}"
            if arrays.intersection(node.args) or (node.op == "name" and np.ndim(given[node.name])):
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
        lines.append("return " + "".join(f"{texts[node]}, " for node in self._outputs))
        exec(f"def run(spare, {', '.join(spelling[name] for name in self._inputs)}): {'; '.join(lines)}", namespace)
        return namespace["run"], needed


def _aligned(length: int) -> Array:
    """Wide loads and stores are slower when they straddle two lines of the cache."""
    block = np.empty(length + _CACHE_LINE // 8)
    return block[-block.ctypes.data % _CACHE_LINE // 8 :][:length]
