"""Whether the loss is lower elsewhere than where a run ended. The answer must not depend on what the view shows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gdstudio.analysis.landscape.convex import bottom_of
from gdstudio.analysis.landscape.framing import shows
from gdstudio.analysis.landscape.minima import find_minima
from gdstudio.analysis.landscape.survey import Landscape, Minimum
from gdstudio.analysis.verdicts.ground import Ground
from gdstudio.common.types import Span
from gdstudio.engine.problems.fields import in_plane
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.problems.surface import Surface
from gdstudio.engine.run.race import Race
from gdstudio.engine.run.track import Track
from gdstudio.work.remembering import remembered

_WIDER = 4  # a search reaches this many times as far as the run went, or as it is from the origin
_LEVEL_ONE_WAY = 1e-6  # of the drop to lower ground, within 1% of the view


class Lower(NamedTuple):
    """A point that is lower, and whether it is known to be a minimum."""

    point: Minimum
    is_minimum: bool


def known_lowest(objective: Objective, landscape: Landscape | None) -> float | None:
    """The loss at the lowest minimum that was found."""
    if landscape:
        return landscape.lowest
    bottom = bottom_of(objective)
    return bottom.loss if bottom else None


def lowest_reached(race: Race) -> float:
    return min(point.loss for point in map(_lowest_point, race.tracks, race.lengths))


def record_low(race: Race, landscape: Landscape | None) -> Minimum | None:
    """The lowest point that any run reached, if it is below all of the landscape's minima."""
    points = map(_lowest_point, race.tracks, race.lengths)
    record = min((point for point in points if math.isfinite(point.loss)), key=lambda point: point.loss, default=None)
    lowest = known_lowest(race.objective, landscape)
    if record and lowest is not None and record.loss >= lowest - 1e-9 * abs(lowest):
        return None
    return record


def _lowest_point(track: Track, steps: int) -> Minimum:
    def work_out() -> Minimum:
        history = track.history(steps)
        record = history.losses.argmin()
        return Minimum(*in_plane(history.points[record].tolist()), float(history.losses[record]))

    return track.remembered("lowest", steps, work_out)


def lower_than(ground: Ground, bottom: Minimum | None) -> Lower | None:
    """A point that is clearly lower than `bottom`, the minimum that the run is at, or else than the run's end."""
    if not ground.comparable or _is_one_bowl(ground):
        return None
    loss = bottom.loss if bottom else ground.loss
    # A run that is not at a known minimum may still have a little way to go.
    share = 1e-9 if bottom else 1e-4
    for lower in _candidates(ground):
        slack = 1e-9 * abs(lower.point.loss) + share * abs(ground.first_loss - lower.point.loss)
        if lower.point.loss < loss - slack and not (lower.is_minimum and lower.point == bottom):
            return lower
    return None


def _is_one_bowl(ground: Ground) -> bool:
    return ground.surface.descent.quadratic and bool(ground.curvature and ground.curvature.values[0] >= 0)


def _candidates(ground: Ground) -> Iterator[Lower]:
    """What is easiest to see comes first, and what is costly to find comes last."""
    for minimum in ground.landscape.minima:
        if shows(ground.landscape.spans, minimum):
            yield Lower(minimum, is_minimum=True)
    for minimum in ground.landscape.minima:
        yield Lower(minimum, is_minimum=True)
    for ranges in _neighbourhoods(ground):
        for minimum in _minima_in(ground.surface, ranges)[:1]:
            yield Lower(minimum, is_minimum=True)
    if record := record_low(ground.race, ground.landscape):
        yield Lower(record, is_minimum=False)
    for point in _points_on_rays(ground):
        yield Lower(point, is_minimum=False)


def _neighbourhoods(ground: Ground) -> list[tuple[Span, Span]]:
    """Round sizes and centres let the runs of a race, and the frames of a drag, share their searches."""
    x_size, y_size = (_power_of_two(max(abs(value), 1)) for value in (ground.x, ground.y))
    if ground.surface.fit:
        return [(_around(0, _WIDER * x_size), _around(0, _WIDER * y_size))]
    size = max(x_size, y_size)
    halves = [_WIDER * _power_of_two(max(ground.travelled, 1 / _WIDER)), _WIDER * size, _WIDER**2 * size]
    return [(_around(ground.x, half), _around(ground.y, half)) for half in halves]


def _power_of_two(size: float) -> float:
    return 2.0 ** math.ceil(math.log2(min(size, 1e100)))


def _around(value: float, half: float) -> Span:
    half = max(half, 1e-9 * abs(value))
    centre = round(2 * value / half) * half / 2
    return centre - half, centre + half


@remembered(keep=128)
def _minima_in(surface: Surface, ranges: tuple[Span, Span]) -> tuple[Minimum, ...]:
    return find_minima(surface.shown, surface.dimensions, ranges)


def _points_on_rays(ground: Ground) -> list[Minimum]:
    """The lowest at each distance, nearest first: a slope with no bottom has no minimum for a search to find."""
    if ground.surface.fit:
        return []
    # No ray is a diagonal: far along a level valley, rounding alone makes the loss fall.
    angles = np.arange(20) * 2 * np.pi / 20
    radii = max(abs(ground.x), abs(ground.y), 1) * np.geomspace(0.1, 1000, 25)[:, None]
    x = ground.x + radii * np.cos(angles).round(12)
    y = ground.y + radii * np.sin(angles).round(12) * (ground.surface.dimensions - 1)
    losses = ground.surface.shown.values(x, y)
    losses = np.where(np.isfinite(losses), losses, np.inf)
    lowest = enumerate(losses.argmin(axis=1))
    return [Minimum(float(x[place]), float(y[place]), float(losses[place])) for place in lowest]


def is_on_a_shelf(ground: Ground, lower: Minimum) -> bool:
    """The run lies in a trough whose floor is level, as where a model has stopped responding to one parameter."""
    if not ground.curvature or ground.surface.descent.quadratic:
        return False
    allowed = _LEVEL_ONE_WAY * (ground.loss - lower.loss)
    if not ground.slope * ground.slope <= allowed * ground.curvature.values[-1]:
        return False
    along_x, along_y = ground.curvature.axes[int(np.abs(ground.curvature.values).argmin())]
    reach = 0.01 / math.hypot(along_x / ground.width, along_y / ground.height)
    sides = np.array([-reach, reach])
    # A narrow view makes any well look level, so the floor must also hold over a good part of the run's own scale.
    further = sides * max(1, 0.1 * abs(ground.x * along_x + ground.y * along_y) / reach, 0.1 * ground.travelled / reach)
    level = np.abs(ground.rises(sides * along_x, sides * along_y)) <= allowed
    level_further = np.abs(ground.rises(further * along_x, further * along_y)) <= allowed
    return bool((level & level_further).any())
