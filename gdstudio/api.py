"""The Python API: load a lesson, run a scene, get numpy histories. It loads no Qt."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.types import Array
from gdstudio.engine.problems.objective import ACCURACIES, VALIDATION_ACCURACIES, VALIDATION_LOSSES
from gdstudio.engine.problems.sharpness import sharpness as sharpness_at
from gdstudio.engine.run.race import Race
from gdstudio.engine.run.status import Status
from gdstudio.lesson.files.reading import read_lesson
from gdstudio.lesson.library import locate
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.work.progress import finish

__all__ = ["History", "InputError", "Lesson", "Scene", "assign", "load", "mark", "predict", "run", "variant"]

_MEASURES = (VALIDATION_LOSSES, ACCURACIES, VALIDATION_ACCURACIES, "sharpness")


@dataclass(frozen=True)
class History:
    """One run. `rates` has an entry for each update, and the other arrays one for each recorded step."""

    name: str
    status: Status
    # [record, parameter]
    points: Array
    losses: Array
    rates: Array
    # The recorded steps.
    steps: NDArray[np.int64]
    # Each of these is None where it does not apply.
    validation_losses: Array | None = None
    accuracies: Array | None = None
    validation_accuracies: Array | None = None
    sharpness: Array | None = None

    @property
    def measures(self) -> dict[str, Array]:
        """The series besides the loss that it has, by their names."""
        return {name: series for name in _MEASURES if (series := getattr(self, name)) is not None}


def load(lesson: str | Path) -> Lesson:
    """Read a lesson file, or the built-in lesson of that name. Raises `InputError` for bad input."""
    return read_lesson(locate(lesson))


def variant(lesson: Lesson, student: str) -> Lesson:
    """The lesson with that student's own numbers."""
    from gdstudio.lesson.homework import assignment

    return assignment.variant(lesson, student)


def assign(lesson: Lesson, path: str | Path, *, anyway: bool = False) -> list[str]:
    """Write the students' copy. Faulty variants raise `InputError`, unless `anyway`. Returns them and any cautions."""
    from gdstudio.analysis.tasks.variant_trials import trying_variants
    from gdstudio.lesson.homework.copy_file import check_copy_path, writing_copy

    check_copy_path(Path(path))
    findings = finish(trying_variants(lesson))
    faults = [objection.words for objection in findings.objections]
    if faults and not anyway:
        raise InputError("\n".join(faults))
    finish(writing_copy(lesson, Path(path)))
    return faults + [caution.words for caution in findings.cautions]


def run(scene: Scene, *, sharpness: bool = False) -> list[History]:
    """Step every run of the scene to its end. `sharpness` adds the Hessian's largest eigenvalue at each record.

    A slide (`scene.is_slide`) has nothing to run, and raises `InputError`.
    """
    if scene.task and (scene.task.holds_the_race or (scene.task.sealed and sharpness)):
        raise InputError(_("This is off in homework, as it would give an answer away."))
    race = scene.race()
    race.advance()
    histories = [history_of(scene, race, index) for index in range(len(scene.run))]
    if not sharpness:
        return histories
    return [replace(each, sharpness=finish(sharpness_at(race.objective, each.points))) for each in histories]


def predict(scene: Scene, point: ArrayLike, x: ArrayLike) -> NDArray[np.generic]:
    """What the model at `point` gives for each row of `x`, in the data's own units: a number, or a class's label."""
    scene.require_race()
    predictor = scene.problem.objective.predictor
    if predictor is None:
        raise InputError(_("Only a model or a network can predict."))
    parameters = np.asarray(point, float)
    rows = np.asarray(x, float)
    inputs = predictor.dataset.inputs
    is_one_column = inputs == 1 and rows.ndim < 2
    if parameters.shape != (scene.problem.size,) or not (is_one_column or rows.shape[-1:] == (inputs,)):
        message = _("Give a point of {size} parameters, and rows of {inputs} inputs.")
        raise InputError(message.format(size=scene.problem.size, inputs=inputs))
    if classes := predictor.dataset.classes:
        return np.asarray(np.array(classes)[predictor.classes(parameters, rows)[0]])
    return np.array(predictor.values(parameters, rows)[0])


def mark(lesson: Lesson, *hand_ins: str | Path) -> list[dict[str, str | float]]:
    """The rows of `gdstudio mark`, with the teacher's lesson. Each of `hand_ins` is a file, a folder or a zip."""
    from gdstudio.analysis.marking.marking import marking

    return finish(marking(lesson, list(map(Path, hand_ins)))).table()


def history_of(scene: Scene, race: Race, index: int) -> History:
    history = race.history(index)
    return History(
        name=scene.run[index].label,
        status=race.outcome(index).status,
        points=history.points.copy(),
        losses=history.losses.copy(),
        rates=history.rates.copy(),
        steps=history.steps.copy(),
        **{name: series.copy() for name, series in history.metrics.items()},
    )
