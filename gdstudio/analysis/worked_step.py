"""One update of a run, worked out line by line as LaTeX, from the engine's own values."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gdstudio.analysis.replayed_update import ReplayedUpdate
from gdstudio.common.i18n import _, ngettext
from gdstudio.common.notation import noted
from gdstudio.common.numerals import list_separator, listed
from gdstudio.common.types import Array, Numbers
from gdstudio.engine.methods import schedules
from gdstudio.engine.methods.equations import Equation
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.rule_latex import NEWTON_DIRECTION, RuleLatex
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.engine.methods.schedules import SCHEDULES, WARMUP
from gdstudio.engine.problems.loss_function import Order
from gdstudio.engine.run.lanes import clipped
from gdstudio.engine.run.randomness import noise_rows
from gdstudio.engine.run.track import Track
from gdstudio.formula.latex import name_latex, number_latex, to_latex
from gdstudio.formula.program import Program
from gdstudio.formula.tree import Node, names_in, reduce, symbol

_ROWS_NAMED_UP_TO = 6
_PARAMETERS_SHOWN_UP_TO = 3
_LONGEST_RULE = 500  # characters; a typed schedule beyond this is too small to read, and may nest too deeply to set

# The value of each name: one for all parameters, or an array with one for each.
Known = dict[str, Numbers]


class Line(NamedTuple):
    """A calculation in numbers."""

    # A narrow pane may break the line between these.
    pieces: tuple[str, ...]
    result: str


class Stage(NamedTuple):
    """A part of an update: its rule in symbols, and lines that say the same in numbers."""

    rule: str
    lines: list[Line]
    note: str = ""
    # It moves the parameters.
    moves: bool = False


def follows_one(parameters: int) -> bool:
    """Whether there are so many that one is worked out for them all."""
    return parameters > _PARAMETERS_SHOWN_UP_TO


def worked_step(track: Track, t: int, digits: int, followed: int = 0) -> list[Stage]:
    """The update from point `t` to the next. Of many parameters, only the one with the index `followed` is shown."""
    with np.errstate(all="ignore"):
        return _WorkedStep(track, t, digits, followed).stages()


def _value(expression: Node, known: Mapping[str, Numbers]) -> Array:
    names = sorted(names_in(expression))
    (value,) = Program(names, [expression]).on_arrays()(*(np.asarray(known[name], float) for name in names))
    return np.asarray(value)


def _with_sums(expression: Node, known: Known, size: int) -> tuple[Node, Known]:
    """Each sum over the parameters becomes a name, which is added to what is known."""
    known = dict(known)

    def worked_out(node: Node, args: list[Node]) -> Node:
        if node.op == "sum":
            name = f"sum {len(known)}"
            known[name] = float(np.broadcast_to(_value(args[0], known), size).sum())
            return symbol(name)
        return Node(node.op, tuple(args)) if args else node

    return reduce(expression, worked_out), known


def _case_that_applies(expression: Node, known: Mapping[str, float]) -> Node:
    if expression.op != "positive":
        return expression
    condition, then, otherwise = expression.args
    return then if _value(condition, known) > 0 else otherwise


def _of_parameter(known: Known, index: int) -> dict[str, float]:
    return {name: float(value[index]) if np.ndim(value) else value for name, value in known.items()}


def _parameter_latex(name: str) -> str:
    """A network's W1[3,2] has its layer above and its place below."""
    if weight := re.fullmatch(r"([Wb])(\d+)\[([\d,]+)\]", name):
        letter, layer, place = weight.groups()
        return f"{{{letter}}}^{{({layer})}}_{{{place}}}"
    return name_latex(name)


class _WorkedStep:
    def __init__(self, track: Track, t: int, digits: int, followed: int) -> None:
        objective = track.objective
        plan = track.plan
        self.track = track
        self.plan = plan
        self.t = t
        self.digits = digits
        self.size = objective.size
        self.update = ReplayedUpdate(track, t)
        self.optimizer = optimizer_of(plan.optimizer)
        self.rule = self.update.rule
        self.latex = RuleLatex(plan.optimizer)
        self.alone = follows_one(self.size)
        # The indices of the parameters whose numbers are shown.
        self.shown = [followed] if self.alone else list(range(self.size))
        self.names = [_parameter_latex(objective.parameters[index]) for index in self.shown]
        self.loss_name = "L_B" if plan.batch else "L"
        self.probe_name = self.latex.name(self.optimizer.gradient_at).strip("{}")

    def stages(self) -> list[Stage]:
        if self.optimizer.direction == "coordinatewise":
            return [self._rate(), *self._in_turn(), *self._loss()]
        stages = [self._gradient()]
        if self.plan.clip:
            stages.append(self._clipping("g", self.update.gradient, self.shown))
        if self.optimizer.direction == "newton":
            stages.append(self._newton())
        if self.update.curvature is not None:
            stages.append(self._curvature(self.update.curvature))
        stages.append(self._rate())
        if self.rule.cycled:
            momentum = Line((self.latex.name(self.rule.cycled),), "= " + self._number(self.update.momentum))
            stages.append(Stage("", [momentum], _("momentum")))
        return [*stages, *self._equations(), *self._loss()]

    def _number(self, value: float) -> str:
        return number_latex(float(value), self.digits)

    def _list(self, values: Iterable[float]) -> str:
        return listed(map(self._number, values))

    def _vector(self, values: Array) -> str:
        return f"({self._list(values)})" if len(values) > 1 else self._list(values)

    def _gradient(self) -> Stage:
        note = _("gradient with noise") if self.plan.noise else _("gradient")
        return self._slope("g", rf"\nabla {self.loss_name}", self.update.probe, self.shown, note)

    def _slope(self, name: str, operator: str, point: Array, parts: list[int], note: str) -> Stage:
        """The gradient, or some of its parts, with any noise that was added to it."""
        rule = f"{name} = {operator}({self.probe_name})"
        pieces = [f"{name} = {operator}({self._list(point[self.shown])})"]
        if self.alone:
            pieces = [rf"{name} = \partial {self.loss_name} / \partial {self.names[0]}"]
        if self.plan.noise:
            clean = self.update.gradient_at(point)
            (draw,) = noise_rows(self.plan.seed, self.t, self.t + 1, self.size)
            rule += r" + \sigma\,\xi"
            pieces = [
                f"{name} = {self._vector(clean[parts])}",
                rf"{{}} + {self._number(self.plan.noise)} \cdot ({self._list(draw[parts])})",
            ]
        result = "= " + self._vector(self.update.gradient[parts])
        return Stage(rule, [Line(tuple(pieces), result)], self._batch_note() if self.update.batch else note)

    def _batch_note(self) -> str:
        rows = self.update.batch[0]
        if len(rows) > _ROWS_NAMED_UP_TO:
            return ngettext("batch of {count} row", "batch of {count} rows", len(rows)).format(count=len(rows))
        predictor = self.track.objective.predictor
        assert predictor is not None
        # A batch counts along the training rows, and the reader along the whole table.
        numbers = ", ".join(map(str, sorted(predictor.dataset.training_rows[rows] + 1)))
        return ngettext("batch: row {rows}", "batch: rows {rows}", len(rows)).format(rows=numbers)

    def _clipped(self, gradient: Array) -> Array:
        if not self.plan.clip:
            return gradient
        (lane,) = clipped((gradient[None],), self.plan.clip)
        return np.ravel(lane)

    def _clipping(self, name: str, gradient: Array, parts: list[int]) -> Stage:
        factor = r"\min\left(1, \frac{%s}{%s}\right)"
        rule = rf"{name} \leftarrow {name}\," + factor % ("c", f"|{name}|")
        numbers = factor % (self._number(self.plan.clip or 0), self._number(float(np.linalg.norm(gradient))))
        pieces = (rf"{name} \leftarrow {self._vector(gradient[parts])}", rf"{{}} \cdot {numbers}")
        return Stage(rule, [Line(pieces, "= " + self._vector(self._clipped(gradient)[parts]))], _("clipping"))

    def _in_turn(self) -> list[Stage]:
        stages = []
        update = self.update
        (moves,) = self._equations()
        for index, name, move in zip(self.shown, self.names, moves.lines, strict=True):
            point = np.concatenate([update.after[:index], update.probe[index:]])
            note = _("gradient at the new point") if index else _("gradient")
            slope = "g" if self.alone else f"g_{{{name}}}"
            stages.append(self._slope(slope, rf"\partial_{{{name}}} {self.loss_name}", point, [index], note))
            if self.plan.clip:
                stages.append(self._clipping(slope, update.gradient[[index]], [0]))
            stages.append(Stage(rf"{name} \leftarrow {name} - {self.latex.name('mu')}\,{slope}", [move], moves=True))
        return stages

    def _newton(self) -> Stage:
        damping = self._number(self.plan.optimizer.values["damping"])
        inverse = rf"(H + {damping}\,I)^{{-1}}"
        if self.alone:
            solving = rf"d = [{inverse}\,\nabla {self.loss_name}]_{{{self.shown[0] + 1}}}"
        else:
            solving = rf"d = {inverse}\,({self._list(self._clipped(self.update.gradient))})"
        lines = [Line((solving,), "= " + self._vector(self.update.direction[self.shown]))]
        if self.size <= 2:
            lines.insert(0, Line((rf"H = \nabla^2 {self.loss_name}",), "= " + self._hessian()))
        return Stage(NEWTON_DIRECTION, lines, _("Newton's direction"))

    def _hessian(self) -> str:
        values = np.ravel(self.update.derivatives(Order.CURVATURE, self.update.probe))
        entries = list(map(self._number, values))
        if len(entries) == 1:
            return entries[0]
        # A network's is the whole matrix, and a formula's only its upper triangle.
        h00, h01, *__, h11 = entries
        return rf"\begin{{pmatrix}}{h00} & {h01} \\ {h01} & {h11}\end{{pmatrix}}"

    def _curvature(self, diagonal: Array) -> Stage:
        result = "= " + self._vector(diagonal[self.shown])
        return Stage("", [Line((rf"H = \mathrm{{diag}}\,\nabla^2 {self.loss_name}",), result)], _("curvature"))

    def _rate(self) -> Stage:
        phase = self.plan.phase_at(self.t)
        choice = phase.schedule
        result = "= " + self._number(self.update.rate)
        if schedules.is_constant(choice):
            return Stage("", [Line((noted(r"\mu_t"),), result)], _("constant rate"))
        t, horizon = self.plan.clock(phase, self.t)
        given = {"t": t, noted(r"\mu_0"): phase.rate}
        if schedules.uses_horizon(choice):
            given["T"] = horizon
        for key in SCHEDULES[choice.kind].keys:
            used = key.name in schedules.own_keys(choice) or (key is WARMUP and choice.values[key.name])
            if key.numeric and used:
                name = noted(r"\mu_{\min}") if key.name == "min_rate" else name_latex(key.symbol)
                given[name] = choice.values[key.name]
        values = [value if isinstance(value, int) else self._number(value) for value in given.values()]
        pieces = [f"{name} = {value}{list_separator()}" for name, value in zip(given, values, strict=True)]
        pieces[-1] = pieces[-1].removesuffix(list_separator())
        rule = schedule_latex(choice)
        note = _("rate, with t in epochs") if self.plan.updates_per_tick(phase) > 1 else _("rate")
        line = Line(tuple(pieces), noted(r"\Rightarrow \mu_t ") + result)
        return Stage(rule if len(rule) <= _LONGEST_RULE else "", [line], note)

    def _known_before(self) -> Known:
        update = self.update
        known: Known = {name: self.plan.optimizer.values[name] for name in self.rule.settings}
        known |= {"g": update.direction, "mu": update.rate, "n": self.t + 1}
        known |= update.state
        if self.rule.cycled:
            known[self.rule.cycled] = update.momentum
        if update.curvature is not None:
            known["H"] = update.curvature
        return known

    def _equations(self) -> list[Stage]:
        known = self._known_before()
        stages = []
        for equation, results in zip(self.rule.equations, self.update.results(), strict=True):
            expression, with_sums = _with_sums(equation.expression, known, self.size)
            lines = []
            for index, name in zip(self.shown, self.names, strict=True):
                own = _of_parameter(with_sums, index)
                filled = to_latex(_case_that_applies(expression, own), own, self.digits)
                target = f"{self._target(equation, name)} {self.latex.sign(equation)}"
                result = self._number(results[index])
                is_plain = filled == result  # nothing is left to work out
                lines.append(Line((target,), result) if is_plain else Line((f"{target} {filled}",), f"= {result}"))
            known[equation.target] = results
            shown = lines if equation.target in self.rule.per_parameter else lines[:1]
            stages.append(Stage(self.latex.equation(equation), shown, moves=equation.target == "theta"))
        return stages

    def _target(self, equation: Equation, parameter: str) -> str:
        if equation.target == "theta":
            return parameter
        name = self.latex.name(equation.target)
        if equation.target in self.rule.per_parameter and len(self.names) > 1:
            return f"{{{name}}}_{{{parameter}}}" if "_" in name else f"{name}_{{{parameter}}}"
        return name

    def _loss(self) -> list[Stage]:
        """On all rows where every step is recorded. Otherwise on the update's own, which costs no more than it does."""
        update = self.update
        if self.t >= self.track.last:
            return []
        if self.plan.record_every == 1:
            name = "L"
            before, after = self.track.history(self.t + 1).losses[-2:]
        else:
            name = self.loss_name
            before = update.loss_at(update.state["theta"])
            after = update.loss_at(update.after)
        line = Line((rf"{name} \;:\; {self._number(before)}",), rf"\to {self._number(after)}")
        return [Stage("", [line], _("loss"))]
