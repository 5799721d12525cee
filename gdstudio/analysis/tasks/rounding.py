"""Whether a right response would be right on another computer too."""

from collections.abc import Iterator
from contextlib import suppress

from gdstudio.analysis.tasks.checking import Response, check, task_of
from gdstudio.common.errors import InputError
from gdstudio.lesson.edits import with_run
from gdstudio.lesson.free_settings import with_settings
from gdstudio.lesson.model import Scene

# Relative. Two computers' libraries differ by less, but at every step.
_NUDGE = 1e-13


def hangs_on_rounding(scene: Scene, right: Response) -> bool:
    if isinstance(settings := right.get("settings"), dict):  # set first, or they would undo the nudge
        scene = with_settings(scene, {name: value for name, value in settings.items() if task_of(scene).frees(name)})
        right = {"settings": {}}
    return not all(check(other, right).right for other in nudged(scene))


def nudged(scene: Scene) -> Iterator[Scene]:
    """The scene as another computer's rounding might leave it."""
    index = task_of(scene).run_index
    start = scene.plans[index].start
    for factor in (1 - _NUDGE, 1 + _NUDGE):
        yield with_run(scene, index, rate=scene.run[index].rate * factor)
        moved = [value * factor for value in start]
        with suppress(InputError):  # a start on the edge of the loss's domain
            yield with_run(scene, index, start=moved) if scene.run[index].start else scene.but(start=moved)
