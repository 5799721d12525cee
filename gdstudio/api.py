"""The Python API: load a lesson, run a scene, get numpy histories. It loads no Qt."""

from dataclasses import dataclass
from pathlib import Path

from gdstudio.engine.race import Race
from gdstudio.engine.status import Status
from gdstudio.engine.track import LOSS, RATE
from gdstudio.errors import InputError
from gdstudio.formula.functions import Array
from gdstudio.lesson.file import read_lesson
from gdstudio.lesson.library import locate
from gdstudio.lesson.model import Lesson, Scene

__all__ = ["History", "InputError", "Lesson", "Scene", "load", "run"]


@dataclass(frozen=True)
class History:
    """One run. `points` is (n + 1) × parameters, `losses` has n + 1 entries, and `rates` has n."""

    name: str
    status: Status
    points: Array
    losses: Array
    rates: Array


def load(lesson: str | Path) -> Lesson:
    """Read a lesson file, or the built-in lesson of that name. Raises `InputError` for bad input."""
    return read_lesson(locate(lesson))


def run(scene: Scene) -> list[History]:
    """Step every run of the scene to its end."""
    race = scene.race()
    race.advance()
    return [history_of(scene, race, index) for index in range(len(scene.run))]


def history_of(scene: Scene, race: Race, index: int) -> History:
    table = race.table(index).copy()
    points = table[: race.objective.dimensions].T
    return History(scene.run[index].label, race.outcome(index).status, points, table[LOSS], table[RATE, :-1])
