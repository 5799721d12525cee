"""What the card at the pointer says of a run's step."""

import math
from collections.abc import Sequence

from gdstudio.analysis.landscape.section import varied_parameters
from gdstudio.common.i18n import _
from gdstudio.common.notation import rate_symbol
from gdstudio.common.numerals import reading_text
from gdstudio.lesson.model import Scene
from gdstudio.plotting.text import name_text
from gdstudio.session.snapshot import Hover, Snapshot

_FEW_PARAMETERS = 4


def _named_parameters(scene: Scene) -> Sequence[int]:
    """All of a few, or else the two that the plane is made of."""
    size = scene.problem.size
    return range(size) if size <= _FEW_PARAMETERS else varied_parameters(scene) or ()


def hover_lines(snapshot: Snapshot, hover: Hover) -> list[str]:
    scene = snapshot.scene
    point, loss, rate = snapshot.reading(*hover)
    names = scene.problem.objective.parameters
    lines = [f"{name_text(names[index])} = {reading_text(point[index])}" for index in _named_parameters(scene)]
    lines.append(f"{scene.problem.loss_title} = {reading_text(loss)}")
    if not math.isnan(rate):
        lines.append(f"{rate_symbol()} = {reading_text(rate)}")
    step = scene.timeline.step(*hover)
    heading = _("{name}, step {step}").format(name=scene.run[hover.run].label, step=step)
    return [heading, *lines]
