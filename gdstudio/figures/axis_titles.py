"""What the axes are called: by the scene's `titles`, or else by what they show."""

from typing import NamedTuple

from gdstudio.common.i18n import _
from gdstudio.formula.names import name_text
from gdstudio.lesson.model import Scene
from gdstudio.lesson.values import one_line
from gdstudio.plotting.typesetting.plain_math import plain_math
from gdstudio.session.snapshot import Snapshot

LOSS = "loss"


class TitledAxis(NamedTuple):
    """An axis's key in `titles`, and what it is called without one."""

    key: str
    usual_title: str

    def title(self, scene: Scene) -> str:
        return plain_math(one_line(str(scene.view.titles.get(self.key, "")))) or self.usual_title


def loss_axis(scene: Scene) -> TitledAxis:
    return TitledAxis(LOSS, scene.problem.loss_title)


def loss_title(scene: Scene) -> str:
    return loss_axis(scene).title(scene)


def time_axis(scene: Scene) -> TitledAxis:
    return TitledAxis("epoch", _("epoch")) if scene.timeline.counts_epochs else TitledAxis("step", _("step"))


def surface_axes(snapshot: Snapshot) -> list[TitledAxis]:
    """Across and up. A curve's second is the loss."""
    section = snapshot.section
    if section and not section.varied:
        return [TitledAxis(f"direction{number}", title) for number, title in enumerate(section.axes, 1)]
    axes = [TitledAxis(name, name_text(name)) for name in snapshot.surface.axes]
    return axes if snapshot.surface.dimensions == 2 else [axes[0], loss_axis(snapshot.scene)]
