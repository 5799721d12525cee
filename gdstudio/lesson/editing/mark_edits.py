"""Edits of a scene's marks. Each returns a new, checked scene."""

from typing import Literal, get_args

from gdstudio.lesson.annotation import Annotation
from gdstudio.lesson.edits import spliced, with_view
from gdstudio.lesson.model import Scene

# The key of a mark that says where it is.
Place = Literal["step", "epoch", "loss", "rate", "point"]
PLACES: tuple[Place, ...] = get_args(Place)


def place_of(mark: Annotation) -> Place:
    return next(place for place in PLACES if getattr(mark, place) is not None)


def offered_places(scene: Scene) -> list[Place]:
    """Epochs need rows, and a point needs a landscape that shows all the parameters."""
    offered = {"epoch": bool(scene.problem.rows), "point": scene.problem.has_surface}
    return [place for place in PLACES if offered.get(place, True)]


def add_mark(scene: Scene, mark: Annotation) -> Scene:
    return with_view(scene, mark=(*scene.view.mark, mark))


def remove_mark(scene: Scene, index: int) -> Scene:
    return with_view(scene, mark=spliced(scene.view.mark, index, index + 1))


def with_mark(scene: Scene, index: int, **changes: object) -> Scene:
    mark = scene.view.mark[index].but(**changes)
    return with_view(scene, mark=spliced(scene.view.mark, index, index + 1, mark))


def with_mark_place(scene: Scene, index: int, place: Place, value: object) -> Scene:
    """Only a step or an epoch can be on a run."""
    run = scene.view.mark[index].run if place in ("step", "epoch") else None
    changes: dict[str, object] = {key: value if key == place else None for key in PLACES}
    return with_mark(scene, index, run=run, **changes)
