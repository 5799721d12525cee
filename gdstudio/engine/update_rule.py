"""An optimizer's equations, compiled and typeset."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from gdstudio.engine.gathering import as_sum, gathered
from gdstudio.engine.methods import Choice
from gdstudio.engine.optimizers import OPTIMIZERS, Optimizer
from gdstudio.formula.latex import name_latex, to_latex
from gdstudio.formula.parser import parse
from gdstudio.formula.program import Program
from gdstudio.formula.tree import ONE, Node, substitute, symbol

NEWTON_DIRECTION = r"d = (H + \lambda I)^{-1}\,g"


@dataclass(frozen=True)
class Equation:
    target: str
    expression: Node


class UpdateRule:
    def __init__(self, optimizer: Optimizer, lines: Sequence[str]) -> None:
        self.optimizer = optimizer
        self.settings = [key.name for key in optimizer.keys if key.numeric]
        self.equations = []
        for line in lines:
            target, text = line.split(" = ")
            names = tuple(set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", text)))
            self.equations.append(Equation(target, parse(text, names, conditional=True)))
        targets = {equation.target for equation in self.equations}
        # The state tuple holds each of these for the first coordinate, then for the second. It holds a running mean
        # as a plain sum, which saves a product at each step; `textbook` gives the values that the equations speak of.
        self.carried = ["theta", *(name for name in optimizer.state if name in targets)]

    def first_state(self) -> list[float]:
        """All of the state but the point."""
        return [float(self.optimizer.state[name]) for name in self.carried[1:] for _axis in (0, 1)]

    @cached_property
    def _sums(self) -> dict[str, tuple[Node, Node]]:
        """For each equation's target: the weight of what is stored, and its update."""
        return {
            equation.target: as_sum(equation.target, equation.expression, self.settings)
            if self.optimizer.state.get(equation.target) == 0
            else (ONE, equation.expression)
            for equation in self.equations
        }

    def _weighted(self, name: str, axis: int) -> Node:
        return self._sums[name][0] * symbol(f"{name}{axis}")

    def _unrolled(self, axis: int) -> dict[str, Node]:
        """What each equation stores, in terms of what was known before the update."""
        known = {"g": symbol(f"g{axis}")} | {name: self._weighted(name, axis) for name in self.carried}
        stored = {}
        for name, (weight, update) in self._sums.items():
            stored[name] = substitute(update, known | {name: symbol(f"{name}{axis}")})
            known[name] = weight * stored[name]
        return stored

    @cached_property
    def _inputs(self) -> list[str]:
        return ["g0", "g1", "mu", "n", *(f"{name}{axis}" for name in self.carried for axis in (0, 1))]

    @cached_property
    def program(self) -> Program:
        """(g0, g1, mu, n, *state) to the next state."""
        values = [self._unrolled(axis) for axis in (0, 1)]
        shared = {"mu", "n", *self.settings}
        outputs = [gathered(values[axis][name], shared) for name in self.carried for axis in (0, 1)]
        return Program(self._inputs, outputs, self.settings)

    @cached_property
    def working(self) -> Program:
        """The same inputs to the value of every equation, for the first coordinate and then the second."""
        values = [self._sums[name][0] * stored for axis in (0, 1) for name, stored in self._unrolled(axis).items()]
        return Program(self._inputs, values, self.settings)

    @cached_property
    def textbook(self) -> Program:
        """The state to the values that the equations speak of."""
        values = [self._weighted(name, axis) for name in self.carried for axis in (0, 1)]
        return Program(self._inputs[4:], values, self.settings)

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        keys = {key.name: name_latex(key.symbol) for key in self.optimizer.keys if key.numeric}
        sensed = "{d}" if self.optimizer.senses == "newton" else "{g}"
        return keys | {"g": sensed, "mu": r"{\mu_t}", "m_hat": r"{\hat{m}}", "v_hat": r"{\hat{v}}"}

    def target_latex(self, equation: Equation) -> str:
        return self.spellings.get(equation.target, name_latex(equation.target))

    def latex(self) -> list[str]:
        if self.optimizer.senses == "fresh":
            line = r"\theta_{0} \leftarrow \theta_{0} - \mu_t\,g_{0}(\theta_1, \theta_2)"
            return [line.format(1), line.format(2)]
        lines = [NEWTON_DIRECTION] if self.optimizer.senses == "newton" else []
        for equation in self.equations:
            arrow = r"\leftarrow" if equation.target in self.carried else "="
            lines.append(f"{self.target_latex(equation)} {arrow} {to_latex(equation.expression, self.spellings)}")
        return lines


@cache
def _rule(kind: str, variant: str | None) -> UpdateRule:
    optimizer = OPTIMIZERS[kind]
    return UpdateRule(optimizer, optimizer.variants[variant] if variant else optimizer.equations)


def update_rule(choice: Choice) -> UpdateRule:
    return _rule(choice.kind, next((flag for flag in OPTIMIZERS[choice.kind].variants if choice.values[flag]), None))
