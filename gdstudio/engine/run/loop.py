"""The update loop, written out for a run's lanes and with only the stages that the run has.

A loop that chooses its stages and packs its lanes at each update takes 1.3 to 2.5 times as long on floats. In the lines
below, a name in braces stands for all its lanes: `{g}` is `g0, g1,` for two parameters.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from textwrap import indent
from typing import NamedTuple, cast

import numpy as np

from gdstudio.common.types import Numbers
from gdstudio.engine.methods.line_search import pick
from gdstudio.engine.problems.loss_function import Order
from gdstudio.engine.run.lanes import Lanes, clipped, newton_direction
from gdstudio.engine.run.position import Course, Position, Update
from gdstudio.formula.program import Evaluator


@dataclass(frozen=True)
class Stages:
    """All that decides a loop's source. Runs with equal stages share it."""

    lanes: int
    # The names in the state, and which of them the gradient is taken at.
    carried: int
    probe: int
    # Whether the one lane is a network's, and how many parameters there are.
    vector: bool
    size: int
    # Whether `measure` gives the loss after each update, and whether it also gives the next update's gradient.
    knows_loss: bool
    knows_gradient: bool
    feedback: bool
    batches: bool
    noisy: bool
    clips: bool
    # As the optimizer declares it.
    direction: str
    reads_curvature: bool
    # What a line search reads along its line, if there is one.
    search: Order | None
    # The schedule's own, for its feedback or its search.
    keys: tuple[str, ...]


class Tools(NamedTuple):
    """What the loop reads by these names. One that a run's stages do not use is None."""

    update: Evaluator
    measure: Evaluator
    slope: Evaluator
    value: Evaluator | None
    hessian: Evaluator | None
    diagonal: Evaluator | None
    on_line: Evaluator | None
    rows_of: Callable[[int], object]
    # The schedule's feedback or its search, with the values of its keys.
    schedule: Callable[..., object] | None
    keys: tuple[Numbers, ...]
    # The updates from one look at the loss to the next.
    period: int
    clip: Numbers | None
    damping: Numbers | None
    # Told where the run stands at the end, and how it made its last update.
    finish: Callable[[Position, Update], None]


# For each update: its number from 1, the planned rate, the warm-up's factor, the momentum and the noise's lanes.
Inputs = Iterable[tuple[Numbers, ...]]
# Yields (*point, loss, rate) after each update.
Loop = Callable[[Position, Inputs, Tools], Iterator[Lanes]]

_LOOP = """
def loop(position, inputs, tools):
    {tools} = tools
    ({key_values}) = keys
    __, ({after}), loss, ({measured}), memory = position
    trials = []
{along}
    for n, rate, ramp, momentum, {noise} in inputs:
{update}
        yield {point} loss, rate
    course = Course(rate, ({g}), ({d}), ({h}), trials)
    finish(
        Position(int(n), ({after}), loss, ({measured}), memory),
        Update(int(n) - 1, course, momentum, ({before}), ({after})),
    )
"""
_CALLED = {
    "Course": Course,
    "Position": Position,
    "Update": Update,
    "clipped": clipped,
    "newton_direction": newton_direction,
    "pick": pick,
    "nan": np.nan,
}


@lru_cache(maxsize=128)
def loop_for(stages: Stages) -> Loop:
    namespace = dict(_CALLED)
    exec(_Writer(stages).source(), namespace)
    return cast(Loop, namespace["loop"])


class _Writer:
    """g is the gradient as it was taken, d what the equations are given as g, and h what they are given as H."""

    def __init__(self, stages: Stages) -> None:
        self._stages = stages
        self._lanes = range(stages.lanes)
        self._state = state = range(stages.carried * stages.lanes)
        self._probed = state[stages.probe * stages.lanes :][: stages.lanes]
        self._names = {name: _listed(name, self._lanes) for name in ("g", "d", "here", "fresh")} | {
            "before": _listed("before", state),
            "probe": _listed("before", self._probed),
            "after": _listed("after", state),
            "point": _listed("after", self._lanes),
            "h": _listed("h", self._lanes) if stages.reads_curvature else "",
            "measured": _listed("measured", self._lanes) if stages.knows_gradient else "",
            "noise": _listed("noise", self._lanes) if stages.noisy else "",
            "rows": "rows" if stages.batches else "",
            "keys": "".join(f"{key}=key_{key}, " for key in stages.keys),
            "key_values": _listed("key_", stages.keys),
            "tools": _listed("", Tools._fields),
        }

    def source(self) -> str:
        along = self._block(self._along(), depth=1)
        update = self._block(self._update(), depth=2)
        return _LOOP.format(along=along, update=update, **self._names)

    def _block(self, lines: Iterable[str], depth: int) -> str:
        return indent("\n".join(lines).format(**self._names), "    " * depth)

    def _each(self, line: str) -> list[str]:
        """The line for each lane, whose number replaces `#`."""
        return [line.replace("#", str(lane)) for lane in self._lanes]

    def _dot(self, first: str, second: str) -> str:
        """For each run."""
        products = " + ".join(self._each(f"{first}#*{second}#"))
        return f"({products}).sum(axis=1, keepdims=True)" if self._stages.vector else f"({products})"

    def _update(self) -> Iterator[str]:
        stages = self._stages
        yield from (f"before{index} = after{index}" for index in self._state)
        if stages.feedback:
            yield from self._feedback()
        yield from self._gradient()
        yield from self._alternation() if stages.direction == "coordinatewise" else self._direction()
        if stages.search is not None:
            yield from self._search()
        if stages.reads_curvature:
            yield "{h} = diagonal({probe} {rows})"
        yield "rate = rate*ramp"
        yield "{after} = update(rate, n, momentum, {d} {h} {before})"
        yield "loss, {measured} = measure({point})"

    def _feedback(self) -> Iterator[str]:
        yield "looks = (n - 1) % period == 0 or memory is None"
        if not self._stages.knows_loss:
            yield "if looks: loss, = value({point})"
        yield "rate, memory = schedule(rate, memory, loss, looks, {keys})"

    def _gradient(self) -> Iterator[str]:
        if self._stages.batches:
            yield "rows = rows_of(int(n) - 1)"
        if self._stages.knows_gradient:
            yield from self._each("g# = measured#")
        else:
            yield "__, {g} = slope({probe} {rows})"
        if self._stages.noisy:
            yield from self._each("g# = g# + noise#")

    def _direction(self) -> Iterator[str]:
        if self._stages.clips:
            yield "{d} = clipped(({g}), clip)"
        else:
            yield from self._each("d# = g#")
        if self._stages.direction == "newton":
            yield "{d} = newton_direction(({d}), hessian({probe} {rows}), damping)"

    def _alternation(self) -> Iterator[str]:
        """Each coordinate's slope is taken after the earlier ones moved, on one batch and with one noise."""
        stages = self._stages
        if stages.vector:  # its coordinates are columns, which are written in place
            yield from ("here0 = before0.copy()", "g0 = g0.copy()", "d0 = g0.copy()")
        else:
            yield from self._each("here# = before#")
        for index in range(stages.size):
            part = f"0[..., {index}:{index + 1}]" if stages.vector else index
            if index:
                yield "__, {fresh} = slope({here} {rows})"
                yield f"g{part} = fresh{part} + noise{part}" if stages.noisy else f"g{part} = fresh{part}"
            yield f"d{part}, = clipped((g{part},), clip)" if stages.clips else f"d{part} = g{part}"
            yield f"here{part} = before{part} - rate*ramp*d{part}"

    def _search(self) -> Iterator[str]:
        yield "trials = []"
        yield f"descent = -{self._dot('g', 'd')}"
        yield "rate = schedule(rate, loss, descent, along, {keys})"
        # A direction that leads uphill gives a rate of NaN, which ends the run.
        yield "rate = pick(descent > 0, nan, rate)"

    def _along(self) -> Iterator[str]:
        """Gives a search the loss after a step at some rate, and the slope along the line there if it reads that."""
        if self._stages.search is None:
            return
        moved = ", ".join(f"before{probed} - rate*d{lane}" for lane, probed in enumerate(self._probed))
        yield "def along(rate):"
        yield "    trials.append(rate)"
        if self._stages.search is Order.VALUE:
            yield f"    return on_line({moved})"
        else:
            yield f"    there, {{fresh}} = on_line({moved})"
            yield f"    return there, -{self._dot('fresh', 'd')}"


def _listed(prefix: str, suffixes: Iterable[object]) -> str:
    return " ".join(f"{prefix}{suffix}," for suffix in suffixes)
