"""A lesson as homework: each student's variant of it, and what the assignment is known by."""

import hashlib
import json
from collections.abc import Mapping

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.quoting import quoted, with_all_numbers_asked
from gdstudio.lesson.varying import student_key, student_numbers, with_numbers

# What students work on. Words, marks, tolerances, answers and a goal's targets are not among it, and can be mended.
SCENE_KEYS = {"start", "steps", "epochs", "horizon", "noise", "seed", "batch", "shuffle", "vary"}
RUN_KEYS = {"rate", "start", "batch", "noise", "clip", "optimizer", "schedule", "changes"}
_PROBLEM_KEYS = {
    *("formula", "model", "network", "parameters", "inputs", "degree", "loss", "report", "classes", "standardize"),
    *("validation", "split_seed", "l1", "l2", "penalized", "dataset", "constants"),
}
_IDENTITY_LENGTH = 16


def task_scenes(lesson: Lesson) -> dict[int, Scene]:
    """The scenes that have a task, by their numbers, from 1."""
    return {number: scene for number, scene in enumerate(lesson.scene, start=1) if scene.task}


def identity(lesson: Lesson) -> str:
    """The same for the teacher's lesson and the students' copy. Take it before making a variant."""
    if lesson.assignment:
        return lesson.assignment
    work = {number: _work_in(scene) for number, scene in task_scenes(lesson).items()}
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()[:_IDENTITY_LENGTH]


def _work_in(scene: Scene) -> dict[str, object]:
    """Defaults are left out, so that a release with more keys gives the same."""
    assert scene.task is not None
    task = [scene.task.kind, len(scene.task.choices)]
    if scene.is_slide:
        return {"task": task}
    return {
        "scene": scene.model_dump(mode="json", include=SCENE_KEYS, exclude_defaults=True),
        **problem_work(scene.problem),
        "runs": [run.model_dump(mode="json", include=RUN_KEYS, exclude_defaults=True) for run in scene.run],
        "task": task,
    }


def problem_work(problem: Problem) -> dict[str, object]:
    """All of it that bears on a run."""
    return {
        "problem": problem.model_dump(mode="json", include=_PROBLEM_KEYS, exclude_defaults=True),
        "data": [column.fingerprint.hex() for column in problem.data.values()],
    }


def scene_with(scene: Scene, numbers: Mapping[str, float]) -> Scene:
    """The scene with those values of its `vary`, which its words quote. Nothing in it varies any more."""
    if not scene.vary:
        return quoted(scene)
    return quoted(with_all_numbers_asked(with_numbers(scene, numbers))).but(vary={})


def scene_variant(scene: Scene, student: str) -> Scene:
    return scene_with(scene, student_numbers(scene, student) if scene.vary else {})


def variant(lesson: Lesson, student: str) -> Lesson:
    """That student's lesson, from the teacher's or from the students' copy. Its words are for the current language."""
    student_key(student)
    scenes = []
    for index, scene in enumerate(lesson.scene):
        try:
            scenes.append(scene_variant(scene, student))
        except InputError as error:
            cause = _("The numbers of “{student}” do not work. {cause}").format(student=student.strip(), cause=error)
            raise KeyFault(("scene", index, "vary"), cause) from None
    return lesson.but(scene=scenes)
