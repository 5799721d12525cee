"""Scenes of a homework whose race shows what another task asks for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from gdstudio.common.errors import InputError
from gdstudio.engine.run.plan import Plan
from gdstudio.lesson.free_settings import free_settings, with_settings
from gdstudio.lesson.homework.assignment import problem_work
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.varying import student_numbers, with_numbers

# Scenes with the same spans have the same numbers, so one student stands for all.
_ANY_STUDENT = "1"


def giveaways(lesson: Lesson) -> dict[int, list[int]]:
    """For each scene that has any, the tasks whose runs a student can watch in it. All count from 1."""
    races = {number: _variant(scene) for number, scene in enumerate(lesson.scene, start=1) if not scene.is_slide}
    asking = {number: scene for number, scene in races.items() if _is_held(scene)}
    found = {
        number: [task for task, asked in asking.items() if _shows(scene, asked)] for number, scene in races.items()
    }
    return {number: tasks for number, tasks in found.items() if tasks}


def _variant(scene: Scene) -> Scene:
    with suppress(InputError):  # trying the variants names that fault
        return with_numbers(scene, student_numbers(scene, _ANY_STUDENT)) if scene.vary else scene
    return scene


def _is_held(scene: Scene) -> bool:
    return scene.task is not None and scene.task.kind != "goal"


def _shows(scene: Scene, asked: Scene) -> bool:
    if scene.problem.text != asked.problem.text or (scene is asked and _asks_of_all_runs(asked)):
        return False
    wanted = _asked_runs(asked)
    for tried in _within_reach(scene, asked, wanted):
        shown = [_course(tried.plans[run]) for run in _watched_runs(tried)]
        is_same_race = bool(wanted) and all(_course(asked.plans[run]) in shown for run in wanted)
        if is_same_race and problem_work(tried.problem) == problem_work(asked.problem):
            return True
    return False


def _asks_of_all_runs(scene: Scene) -> bool:
    return scene.task is not None and scene.task.kind == "choice"


def _asked_runs(scene: Scene) -> list[int]:
    assert scene.task is not None
    if _asks_of_all_runs(scene):
        return [index for index, run in enumerate(scene.run) if not (run.hidden or run.ghost)]
    return [scene.task.run_index]


def _watched_runs(scene: Scene) -> list[int]:
    """Where the race is held at its start, only the ghosts are drawn."""
    visible = [index for index, run in enumerate(scene.run) if not run.hidden]
    if _is_held(scene):
        return [index for index in visible if scene.run[index].ghost and index not in _asked_runs(scene)]
    return visible


def _within_reach(scene: Scene, asked: Scene, wanted: list[int]) -> Iterator[Scene]:
    """The scene, and then a goal's with the asked run's values typed into its free settings."""
    yield scene
    task = scene.task
    if task and task.kind == "goal" and len(wanted) == 1:
        theirs = free_settings(asked)
        names = {name: name.replace(f"run.{task.run}.", f"run.{wanted[0] + 1}.") for name in task.free}
        with suppress(InputError):
            yield with_settings(scene, {own: theirs[name].value for own, name in names.items() if name in theirs})


def _course(plan: Plan) -> Plan:
    """Without what changes no step."""
    plan = replace(plan, record_every=1)
    return plan if plan.perturbed else replace(plan, seed=0, shuffle=True)
