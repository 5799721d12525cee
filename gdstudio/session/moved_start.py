"""The edit that a click or a drag on the landscape makes."""

import math

import numpy as np

from gdstudio.analysis.landscape.section import Section, given_directions
from gdstudio.common.types import Array
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.model import Scene
from gdstudio.lesson.run_checks import defined_at
from gdstudio.session.snapshot import Snapshot

# Few digits keep a lesson small, and with these nothing moves by a pixel.
_START_DECIMALS = 4
_LARGEST_COMPONENT = 999


def started_at(snapshot: Snapshot, scene: Scene, x: float, y: float) -> Scene | None:
    """None where the loss is not defined. The view is pinned, so that the ground stays under the pointer."""
    section = snapshot.section
    if section:
        start = _start_on(section, scene, np.array([x, y]), min(snapshot.landscape.size))
    else:
        start = (x, y)[: len(scene.start)]
    if not defined_at(scene.problem, start):
        return None
    if section and not section.varied and given_directions(scene) is None:
        scene = with_view(scene, directions=[_whole_numbers(direction) for direction in section.plane.directions])
    scene = with_view(scene, range=scene.view.range or snapshot.landscape.ranges)
    return scene.but(start=start)


def _start_on(section: Section, scene: Scene, place: Array, width: float) -> tuple[float, ...]:
    if section.varied:
        start = np.array(scene.start) if scene.start else _shortened(np.array(scene.start_point), width)
        start[list(section.varied)] = place
    else:
        start = _shortened(section.plane.points(place), width)
    return tuple(start.tolist())


def _shortened(point: Array, width: float) -> Array:
    scale = min(float(np.abs(point).max()) or width, width)
    return point.round(_START_DECIMALS - math.floor(math.log10(scale)))


def _whole_numbers(direction: Array) -> list[int]:
    scaled = direction * _LARGEST_COMPONENT / np.abs(direction).max()
    return [round(component) for component in scaled.tolist()]
