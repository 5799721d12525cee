"""A program's arithmetic on a few reused arrays: the same operations and results, with no allocation at each call."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache, partial
from typing import NamedTuple, cast

import numpy as np

from gdstudio.common.types import Array, Numbers
from gdstudio.formula.functions import OPERATIONS
from gdstudio.formula.tree import Node, use_counts, walk

Evaluator = Callable[..., tuple[Numbers, ...]]

_CACHE_LINE_BYTES = 64
_FLOAT_BYTES = 8


class _Argument(Enum):
    """What is passed for an input."""

    # A number, or an array that is smaller than the buffers and spreads over them.
    SMALL = auto()
    # The caller's, which must be left as it is.
    ARRAY = auto()
    # One of our own buffers, which may be overwritten after its last use.
    BUFFER = auto()


class InPlace:
    """A function of numbers and of arrays of one shape, for one thread, under `np.errstate(all="ignore")`.

    The next call overwrites a result. It may be an argument of that call; other arguments are left as they are.
    """

    def __init__(self, inputs: Sequence[str], outputs: Sequence[Node], settings: Mapping[str, Numbers]) -> None:
        self._names = (*settings, *inputs)
        self._outputs = tuple(outputs)
        # numpy takes an array without axes quicker than a float.
        self._settings = [np.asarray(value) for value in settings.values()]
        self._buffers: list[Array] = []
        self._buffer_index_by_id: dict[int, int] = {}
        self._evaluators: dict[Hashable, Evaluator] = {}

    def __call__(self, *values: Numbers) -> tuple[Numbers, ...]:
        """Python's share of a call holds the other threads up, so one like an earlier call is not prepared again."""
        types = map(type, values)
        buffers_passed = map(self._buffer_index_by_id.get, map(id, values))
        signature = (*types, *buffers_passed)
        if signature not in self._evaluators:
            self._evaluators[signature] = self._evaluator_for((*self._settings, *values))
        return self._evaluators[signature](*values)

    def _evaluator_for(self, values: Sequence[Numbers]) -> Evaluator:
        passed_ids = [id(value) for value in values]
        shape = np.broadcast_shapes(*map(np.shape, values))
        arguments = tuple(self._classify(value, shape, passed_ids) for value in values)
        kernel = _compile(self._names, arguments, self._outputs)
        spare = [buffer for buffer in self._buffers if id(buffer) not in passed_ids]
        while len(spare) < kernel.spare_buffers:
            spare.append(self._new_buffer(shape))
        return partial(kernel.run, spare, *self._settings)

    def _classify(self, value: Numbers, shape: tuple[int, ...], passed_ids: list[int]) -> _Argument:
        is_ours = id(value) in self._buffer_index_by_id
        # A buffer that is passed twice would be overwritten under one name while the other still needs it.
        if is_ours and passed_ids.count(id(value)) == 1:
            return _Argument.BUFFER
        return _Argument.ARRAY if np.shape(value) == shape else _Argument.SMALL

    def _new_buffer(self, shape: tuple[int, ...]) -> Array:
        buffer = _aligned_array(math.prod(shape)).reshape(shape)
        self._buffer_index_by_id[id(buffer)] = len(self._buffers)
        self._buffers.append(buffer)
        return buffer


class _Kernel(NamedTuple):
    """`run` takes a list of that many spare buffers, and then the named values."""

    run: Evaluator
    spare_buffers: int


@lru_cache(maxsize=16)
def _compile(names: Sequence[str], arguments: Sequence[_Argument], outputs: Sequence[Node]) -> _Kernel:
    return _KernelWriter(dict(zip(names, arguments, strict=True)), outputs).kernel()


class _KernelWriter:
    """Writes one numpy call for each operation, and allocates buffers to them as a compiler allocates registers."""

    def __init__(self, arguments: Mapping[str, _Argument], outputs: Sequence[Node]) -> None:
        self._arguments = arguments
        self._outputs = outputs
        self._parameters = {name: f"a{index}" for index, name in enumerate(arguments)}
        self._uses_left = use_counts(outputs)
        # The variable that holds each node's value.
        self._variables: dict[Node, str] = {}
        self._array_nodes: set[Node] = set()
        self._writable = {self._parameters[name] for name in arguments if arguments[name] is _Argument.BUFFER}
        self._free: list[str] = []
        self._spare_buffers = 0
        self._statements: list[str] = []
        self._namespace: dict[str, object] = {}

    def kernel(self) -> _Kernel:
        for index, node in enumerate(walk(self._outputs)):
            if node.op == "name":
                self._add_input(node)
            elif node.op == "number":
                self._add_constant(node, index)
            else:
                self._add_operation(node, index)
        results = "".join(f"{self._result(node)}, " for node in self._outputs)
        body = "; ".join([*self._statements, f"return {results}"])
        parameters = ", ".join(self._parameters.values())
        exec(f"def run(spare, {parameters}): {body}", self._namespace)
        return _Kernel(cast(Evaluator, self._namespace["run"]), self._spare_buffers)

    def _result(self, node: Node) -> str:
        """A line such as `previous = g` must keep a copy, since the caller may write the next g over its array."""
        variable = self._variables[node]
        if node.op != "name" or self._arguments[node.name] is not _Argument.ARRAY:
            return variable
        buffer = self._take_buffer()
        self._statements.append(f"{buffer}[...] = {variable}")
        return buffer

    def _add_input(self, node: Node) -> None:
        self._variables[node] = self._parameters[node.name]
        if self._arguments[node.name] is not _Argument.SMALL:
            self._array_nodes.add(node)

    def _add_constant(self, node: Node, index: int) -> None:
        variable = f"v{index}"
        self._variables[node] = variable
        self._namespace[variable] = np.asarray(node.value)

    def _add_operation(self, node: Node, index: int) -> None:
        function = OPERATIONS[node.op].arrays
        self._namespace[f"f{index}"] = function
        operands = ", ".join(self._variables[arg] for arg in node.args)
        self._release_operands(node)
        gives_array = any(arg in self._array_nodes for arg in node.args)
        if gives_array:
            self._array_nodes.add(node)
        # Only a ufunc can be told where to write.
        if gives_array and isinstance(function, np.ufunc):
            variable = self._take_buffer()
            self._statements.append(f"f{index}({operands}, out={variable})")
        else:
            variable = f"v{index}"
            self._statements.append(f"{variable} = f{index}({operands})")
        self._variables[node] = variable

    def _release_operands(self, node: Node) -> None:
        for arg in reversed(node.args):
            self._uses_left[arg] -= 1
            variable = self._variables[arg]
            if self._uses_left[arg] == 0 and variable in self._writable:
                self._free.append(variable)

    def _take_buffer(self) -> str:
        if self._free:
            # The one freed last is an operand, or at least still in the cache.
            return self._free.pop()
        variable = f"spare[{self._spare_buffers}]"
        self._spare_buffers += 1
        self._writable.add(variable)
        return variable


def _aligned_array(length: int) -> Array:
    """Wide loads and stores are slower when they straddle two lines of the cache."""
    block = np.empty(length + _CACHE_LINE_BYTES // _FLOAT_BYTES)
    bytes_to_next_line = -block.ctypes.data % _CACHE_LINE_BYTES
    first = bytes_to_next_line // _FLOAT_BYTES
    return block[first : first + length]
