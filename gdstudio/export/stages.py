"""Pieces of long work that every export shares."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from gdstudio.engine.race import Race
from gdstudio.progress import Progress, Work

_SLICE_S = 0.05


def stage(work: Work[Any], start: float, end: float, take: Callable[[Any], object] | None = None) -> Work[Any]:
    """`work` as the part of a longer job from `start` to `end`. Its results go to `take`."""
    with closing(work):
        for report in work:
            if take and report.result is not None:
                take(report.result)
            yield Progress(start + (end - start) * report.done)


def completing(race: Race) -> Work[None]:
    while not race.complete:
        race.advance(_SLICE_S)
        yield Progress(race.reached / race.steps)
