"""An optimizer's equations, compiled for any number of lanes.

A lane is one parameter's values: a float, or an array with an entry for each cell of a map. A network has a single
lane of [run, parameter]. The state is a flat tuple: the point's lanes, and then those of each carried name.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gdstudio.common.types import Numbers
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.equations import Equation, FirstValue, read_equations
from gdstudio.engine.methods.factoring import Factored, as_sum, factored
from gdstudio.engine.methods.optimizers import WEIGHT_DECAY, Optimizer, optimizer_of
from gdstudio.formula.program import Program
from gdstudio.formula.tree import ONE, ZERO, Node, call, names_in, reduce, symbol, walk

_DECAY = "g = g + weight_decay*theta"


def lines_of(choice: Choice) -> tuple[str, ...]:
    """The equations that hold with these values of the keys."""
    optimizer = optimizer_of(choice)
    lines = next((lines for flag, lines in optimizer.variants.items() if choice.values[flag]), optimizer.equations)
    decays = WEIGHT_DECAY in optimizer.keys and np.count_nonzero(choice.values[WEIGHT_DECAY.name])
    if decays and not any(WEIGHT_DECAY.name in line for line in lines):
        return (_DECAY, *lines)
    return lines


@dataclass(frozen=True)
class UpdateRule:
    """All that decides an optimizer's compiled code. Equal rules share it."""

    lines: tuple[str, ...]
    state: tuple[tuple[str, FirstValue], ...]
    constants: tuple[str, ...]
    # The constants whose values lie in [0, 1).
    fractions: tuple[str, ...]
    # The name in the state at which the gradient is taken.
    gradient_at: str
    # The constant that the schedule sets anew for each update.
    cycled: str | None = None

    @cached_property
    def equations(self) -> list[Equation]:
        return read_equations(self.lines, dict(self.state), self.constants)

    @cached_property
    def names(self) -> set[str]:
        """Those that the equations read or write."""
        return {name for equation in self.equations for name in (equation.target, *names_in(equation.expression))}

    @cached_property
    def carried(self) -> list[str]:
        """The names in the state, in its order."""
        return ["theta", *(name for name, __ in self.state if name in self.names)]

    @cached_property
    def settings(self) -> list[str]:
        """The constants that hold for the whole run."""
        return [name for name in self.constants if name in self.names and name != self.cycled]

    @cached_property
    def has_sums(self) -> bool:
        return any(node.op == "sum" for node in walk(equation.expression for equation in self.equations))

    @cached_property
    def per_parameter(self) -> set[str]:
        """The names whose values can differ from one parameter to the next."""
        varying = {"theta", "g", "H", *(name for name, first in self.state if first == "theta")}

        def varies(node: Node, args: list[bool]) -> bool:
            return node.op != "sum" and (any(args) or (node.op == "name" and node.name in varying))

        # What is carried passes it on to earlier lines, an update later.
        for _update in self.carried:
            for equation in self.equations:
                if reduce(equation.expression, varies):
                    varying.add(equation.target)
        return varying

    def first_state(self, point: Sequence[Numbers]) -> tuple[Numbers, ...]:
        state = list(point)
        for name in self.carried[1:]:
            first = dict(self.state)[name]
            if first == "theta":
                state += point
            elif name == self.gradient_at:  # the loss needs it in the point's shape
                state += [0 * lane + first for lane in point]
            else:
                state += [float(first)] * len(point)
        return tuple(state)


@lru_cache(maxsize=256)
def _shared(rule: UpdateRule) -> UpdateRule:
    return rule


def update_rule(choice: Choice, *, cycling: bool = False) -> UpdateRule:
    """With `cycling`, the momentum is an input of each update."""
    optimizer: Optimizer = optimizer_of(choice)
    constants = tuple(key.name for key in optimizer.keys if key.numeric)
    cycled = optimizer.momentum_key if cycling else None
    fractions = tuple(name for name in constants if name != cycled and _is_fraction(choice.values[name]))
    state = tuple(optimizer.state.items())
    return _shared(UpdateRule(lines_of(choice), state, constants, fractions, optimizer.gradient_at, cycled))


def _is_fraction(value: Numbers) -> bool:
    return bool(value.min() >= 0 and value.max() < 1) if isinstance(value, np.ndarray) else 0 <= value < 1


class CompiledRule:
    """A rule's programs for some lanes. They take (mu, n, momentum, *g, *H, *state), with H only if it is used."""

    def __init__(self, rule: UpdateRule, lanes: int, *, vector: bool) -> None:
        self._rule = rule
        self._lanes = range(lanes)
        self._vector = vector
        sensed = ["g", "H"] if "H" in rule.names else ["g"]
        self._state_names = [_in_lane(name, lane) for name in rule.carried for lane in self._lanes]
        sensed_names = [_in_lane(name, lane) for name in sensed for lane in self._lanes]
        self._inputs = ["mu", "n", rule.cycled or "no momentum", *sensed_names, *self._state_names]
        self._stored: dict[str, list[Node]] = {name: self._symbols(name) for name in (*sensed, *rule.carried)}
        self._weights = dict.fromkeys(self._stored, ONE)
        # For each equation and lane, the value that it gives.
        self._results: list[list[Node]] = []
        self._unroll()

    def _symbols(self, name: str) -> list[Node]:
        return [symbol(_in_lane(name, lane)) for lane in self._lanes]

    def _unroll(self) -> None:
        """Express each name in what was known before the update.

        A running mean is stored as a sum, unless the loss reads it.
        """
        rule = self._rule
        assigned = Counter(equation.target for equation in rule.equations)
        updates = []
        for equation in rule.equations:
            name = equation.target
            summable = dict(rule.state).get(name) == 0 and assigned[name] == 1 and name != rule.gradient_at
            update = (
                as_sum(name, equation.expression, rule.settings) if summable else Factored(ONE, equation.expression)
            )
            self._weights[name] = update.shared
            updates.append(update.rest)
        for equation, stored in zip(rule.equations, updates, strict=True):
            self._stored[equation.target] = self._in_each_lane(stored, equation.target)
            self._results.append(self._values(equation.target))

    def _values(self, name: str) -> list[Node]:
        return [self._weights[name] * stored for stored in self._stored[name]]

    def _in_each_lane(self, update: Node, target: str) -> list[Node]:
        def spread(node: Node, args: list[list[Node]]) -> list[Node]:
            if node.op == "name" and node.name in self._stored:
                return self._stored[target] if node.name == target else self._values(node.name)
            if node.op == "sum":
                total = sum(args[0], ZERO)
                return [call("total", total, self._symbols("theta")[0]) if self._vector else total] * len(self._lanes)
            if not args:
                return [node] * len(self._lanes)
            return [Node(node.op, parts) for parts in zip(*args, strict=True)]

        return reduce(update, spread)

    @cached_property
    def next_state(self) -> list[Node]:
        return [stored for name in self._rule.carried for stored in self._stored[name]]

    @cached_property
    def update(self) -> Program:
        """Gives the next state."""
        rule = self._rule
        outputs = self.next_state
        if not rule.has_sums:  # with a sum, each lane's tree would hold all the others
            outputs = [factored(output, {*self._inputs[:3], *rule.settings}, rule.fractions) for output in outputs]
        places = [(name, lane) for name in rule.carried for lane in self._lanes]
        outputs = [
            self._in_full(output, lane) if name in ("theta", rule.gradient_at) else output
            for (name, lane), output in zip(places, outputs, strict=True)
        ]
        return Program(self._inputs, outputs, rule.settings)

    def _in_full(self, point: Node, lane: int) -> Node:
        """A typed line such as theta = 0 gives one number, where the loss needs one for each cell or parameter."""
        whole = {_in_lane(name, lane) for name in ("theta", "g", "H")}

        def is_whole(node: Node, args: list[bool]) -> bool:
            return node.op != "total" and (any(args) or (node.op == "name" and node.name in whole))

        if reduce(point, is_whole):
            return point
        theta = self._symbols("theta")[lane]
        return Node("+", (point, Node("-", (theta, theta))))

    @cached_property
    def each_line(self) -> Program:
        """Gives the value of each equation, lane by lane."""
        return Program(self._inputs, [value for values in self._results for value in values], self._rule.settings)

    @cached_property
    def state_as_written(self) -> Program:
        """Takes the state alone, and gives the values that the equations speak of: means in place of sums."""
        values = [self._weights[name] * stored for name in self._rule.carried for stored in self._symbols(name)]
        return Program(self._state_names, values, self._rule.settings)


def _in_lane(name: str, lane: int) -> str:
    """No rule can spell this."""
    return f"{name}@{lane}"


@lru_cache(maxsize=128)
def compiled(rule: UpdateRule, lanes: int, vector: bool = False) -> CompiledRule:
    return CompiledRule(rule, lanes, vector=vector)
