"""The runs of a race, ranked."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from gdstudio.analysis.landscape import Landscape
from gdstudio.engine.fields import Order, in_plane
from gdstudio.engine.race import Race
from gdstudio.engine.track import LOSS
from gdstudio.lesson.model import Scene

# The default target leaves this share of the way from the start's loss down to the lowest.
TARGET_SHARE = 1e-3


class Score(NamedTuple):
    run: int
    # At the last finite point.
    final_loss: float
    # The first step at or below the target; None if there is none, or if the run failed.
    steps_to_target: int | None
    # From 1; equal results share a rank.
    rank_by_loss: int
    rank_by_steps: int | None


@dataclass(frozen=True)
class Scoreboard:
    target: float
    rows: tuple[Score, ...]


def target_loss(scene: Scene, lowest: float) -> float:
    if scene.target is not None:
        return scene.target
    first = float(scene.problem.objective.shown.on_floats(Order.VALUE)(*in_plane(scene.start))[0])
    return lowest + TARGET_SHARE * max(first - lowest, 0.0)


def scoreboard(scene: Scene, race: Race, landscape: Landscape, step: int | None = None) -> Scoreboard:
    """The final standings, or those at `step`. The target is the same for both, and a ghost has always finished."""
    losses = {index: race.table(index)[LOSS] for index, run in enumerate(scene.run) if not run.hidden}
    failed = {run: race.outcome(run).failed for run in losses}
    lowest = landscape.lowest
    if lowest is None:
        lowest = min((float(losses[run].min()) for run in losses if not failed[run]), default=0.0)
    target = target_loss(scene, lowest)
    for run in losses:
        if step is not None and not scene.run[run].ghost:
            losses[run] = losses[run][: step + 1]
            failed[run] &= race.outcome(run).step <= step
    reached = {run: losses[run] <= target for run in losses if not failed[run]}
    steps = {run: int(below.argmax()) for run, below in reached.items() if below.any()}
    # Losses that differ by rounding alone are a tie.
    order = {run: math.inf if failed[run] else float(f"{losses[run][-1]:.12g}") for run in losses}
    rows = (
        Score(
            run,
            float(losses[run][-1]),
            steps.get(run),
            1 + sum(other < order[run] for other in order.values()),
            1 + sum(other < steps[run] for other in steps.values()) if run in steps else None,
        )
        for run in sorted(losses, key=order.__getitem__)
    )
    return Scoreboard(target, tuple(rows))
