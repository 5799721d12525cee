"""One update of a run, worked out line by line as LaTeX, from the engine's own values."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gdstudio.engine.fields import Order
from gdstudio.engine.randomness import batch_rows, unit_noise
from gdstudio.engine.schedules import SCHEDULES, WARMUP, schedule_latex, uses_horizon
from gdstudio.engine.track import LOSS, Track
from gdstudio.engine.update_rule import NEWTON_DIRECTION, update_rule
from gdstudio.formula.latex import name_latex, number_latex, to_latex
from gdstudio.formula.program import Program
from gdstudio.formula.tree import Node, names_in
from gdstudio.i18n import _, ngettext

_ROWS_NAMED_UP_TO = 6
_LONGEST_RULE = 500  # characters; a typed schedule beyond this is too small to read, and may nest too deeply to set


class Line(NamedTuple):
    # A narrow pane may break the line between these.
    pieces: tuple[str, ...]
    result: str


class Stage(NamedTuple):
    # In symbols. The lines say the same in numbers.
    rule: str
    lines: list[Line]
    note: str = ""
    # It moves the parameters.
    moves: bool = False


def working(track: Track, t: int, digits: int) -> list[Stage]:
    """Of the update from point `t` to the next."""
    return _Working(track, t, digits).stages()


def _taken(expression: Node, known: Mapping[str, float]) -> Node:
    """Of a rule with two cases, the one that applies."""
    if expression.op != "positive":
        return expression
    condition, first, second = expression.args
    names = sorted(names_in(condition))
    return first if Program(names, [condition]).on_floats()(*(known[name] for name in names))[0] > 0 else second


class _Working:
    def __init__(self, track: Track, t: int, digits: int) -> None:
        self.track, self.t, self.digits = track, t, digits
        self.plan, self.objective, self.update = track.plan, track.objective, track.update(t)
        self.rule = update_rule(self.plan.optimizer)
        self.names = [name_latex(name) for name in self.objective.parameters]
        self.point = self.update.before[:2]
        rows = self.objective.rows if self.plan.batch else None
        self.field = rows or self.objective.descent
        self.batch = (
            (batch_rows(t, rows.cost, self.plan.batch or 0, self.plan.shuffle, self.plan.seed),) if rows else ()
        )
        self.loss = "L_B" if self.batch else "L"

    def stages(self) -> list[Stage]:
        senses, equations = self.rule.optimizer.senses, self._equations()
        if senses == "fresh":
            stages = [self._rate()]
            for axis, (name, line) in enumerate(zip(self.names, equations[0].lines, strict=True)):
                rule = rf"{name} \leftarrow {name} - \mu_t\,g_{{{name}}}"
                stages += [self._partial(axis), Stage(rule, [line], moves=True)]
        else:
            stages = [self._gradient(), *([self._newton()] if senses == "newton" else []), self._rate(), *equations]
        return stages + self._loss()

    def _number(self, value: float) -> str:
        return number_latex(float(value), self.digits)

    def _list(self, values: Iterable[float]) -> str:
        return ", ".join(map(self._number, list(values)[: len(self.names)]))

    def _vector(self, values: Iterable[float]) -> str:
        return f"({self._list(values)})" if len(self.names) == 2 else self._list(values)

    def _sensed(self, name: str, operator: str, point: tuple[float, ...], axes: slice, note: str) -> Stage:
        """The gradient, or one of its parts, with any noise that was added to it."""
        show = self._vector if axes.stop is None else self._list
        rule, pieces = rf"{name} = {operator}(\theta)", [f"{name} = {operator}({self._list(point)})"]
        if self.plan.noise:
            clean = self.field.on_floats(Order.SLOPE)(*point, *self.batch)[1:]
            draw = unit_noise(self.plan.seed, self.t, self.t + 1)[0]
            noise = rf"{{}} + {self._number(self.plan.noise)} \cdot ({self._list(draw[axes])})"
            rule, pieces = rule + r" + \sigma\,\xi", [f"{name} = {show(clean[axes])}", noise]
        if self.batch:
            rows = sorted(self.batch[0] + 1) if len(self.batch[0]) <= _ROWS_NAMED_UP_TO else ()
            count = len(self.batch[0])
            words = ngettext("batch of {count} row", "batch of {count} rows", count)
            if rows:
                words = ngettext("batch: row {rows}", "batch: rows {rows}", count)
            note = words.format(count=count, rows=", ".join(map(str, rows)))
        return Stage(rule, [Line(tuple(pieces), "= " + show(self.update.gradient[axes]))], note)

    def _gradient(self) -> Stage:
        note = _("gradient with noise") if self.plan.noise else _("gradient")
        return self._sensed("g", rf"\nabla {self.loss}", self.point, slice(None), note)

    def _partial(self, axis: int) -> Stage:
        name, point = self.names[axis], (self.update.after[0], self.point[1]) if axis else self.point
        note = _("gradient at the new point") if axis else _("gradient")
        return self._sensed(f"g_{{{name}}}", rf"\partial_{{{name}}} {self.loss}", point, slice(axis, axis + 1), note)

    def _newton(self) -> Stage:
        h00, h01, h11 = map(self._number, self.field.on_floats(Order.CURVATURE)(*self.point, *self.batch))
        hessian = rf"\begin{{pmatrix}}{h00} & {h01} \\ {h01} & {h11}\end{{pmatrix}}" if len(self.names) == 2 else h00
        damping = self._number(self.plan.optimizer.values["damping"])
        direction = rf"d = (H + {damping}\,I)^{{-1}}\,({self._list(self.update.gradient)})"
        lines = [
            Line((rf"H = \nabla^2 {self.loss}",), f"= {hessian}"),
            Line((direction,), "= " + self._vector(self.update.sensed)),
        ]
        return Stage(NEWTON_DIRECTION, lines, _("Newton's direction"))

    def _rate(self) -> Stage:
        phase, result = self.plan.phase_at(self.t), "= " + self._number(self.update.rate)
        schedule, values = SCHEDULES[phase.schedule.kind], phase.schedule.values
        if schedule.kind == "constant" and not values[WARMUP.name]:
            return Stage("", [Line((r"\mu_t",), result)], _("constant rate"))
        given = {"t": self.t, r"\mu_0": phase.rate} | ({"T": self.plan.horizon} if uses_horizon(phase.schedule) else {})
        for key in schedule.keys:
            if key.numeric and (key is not WARMUP or values[key.name]):
                given[r"\mu_{\min}" if key.name == "min_rate" else name_latex(key.symbol)] = values[key.name]
        pieces = [
            f"{name} = {value if isinstance(value, int) else self._number(value)}," for name, value in given.items()
        ]
        pieces[-1] = pieces[-1].removesuffix(",")
        rule = schedule_latex(phase.schedule)
        return Stage(
            rule * (len(rule) <= _LONGEST_RULE), [Line(tuple(pieces), rf"\Rightarrow \mu_t {result}")], _("rate")
        )

    def _equations(self) -> list[Stage]:
        rule, update, settings = self.rule, self.update, self.plan.optimizer.values
        results = rule.working.on_floats(settings)(*update.sensed, update.rate, self.t + 1, *update.before)
        before = rule.textbook.on_floats(settings)(*update.before)
        known = [
            {**settings, "g": update.sensed[axis], "mu": update.rate, "n": self.t + 1}
            | dict(zip(rule.carried, before[axis::2], strict=True))
            for axis in range(len(self.names))
        ]
        # What does not derive from these is the same for both parameters, and is worked out once.
        apart, stages, in_symbols = {"g", "theta"}, [], rule.latex()
        for index, equation in enumerate(rule.equations):
            target, lines = equation.target, []
            if names_in(equation.expression) & apart:
                apart.add(target)
            for axis, name in enumerate(self.names):
                left = rule.target_latex(equation) + f"_{{{name}}}" * (target in apart and len(self.names) == 2)
                arrow = r"\leftarrow" if target in rule.carried else "="
                filled = to_latex(_taken(equation.expression, known[axis]), known[axis], self.digits)
                known[axis][target] = result = results[axis * len(rule.equations) + index]
                lines.append(
                    Line((f"{name if target == 'theta' else left} {arrow} {filled}",), "= " + self._number(result))
                )
            symbols = in_symbols[index - len(rule.equations)]
            stages.append(Stage(symbols, lines if target in apart else lines[:1], moves=target == "theta"))
        return stages

    def _loss(self) -> list[Stage]:
        losses = self.track.table(self.t + 1)[LOSS, self.t :]
        if len(losses) < 2:
            return []
        before, after = map(self._number, losses)
        return [Stage("", [Line((rf"L \;:\; {before}",), rf"\to {after}")], _("loss"))]
