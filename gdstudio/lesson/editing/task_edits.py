"""Edits of a scene's task. Each returns a new scene, whose task fits it."""

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.edits import spliced
from gdstudio.lesson.model import Scene
from gdstudio.lesson.task import Task
from gdstudio.lesson.task_checks import check_task
from gdstudio.lesson.values import Text
from gdstudio.lesson.wording import reworded


def _task(scene: Scene) -> Task:
    assert scene.task is not None
    return scene.task


def _checked(scene: Scene, task: Task) -> Scene:
    scene = scene.but(task=task)
    check_task(scene)
    return scene


def with_task(scene: Scene, **changes: object) -> Scene:
    return _checked(scene, _task(scene).but(**changes))


def with_task_kind(scene: Scene, kind: str) -> Scene:
    """A task of that kind to start from, or none for "". What all kinds share is kept."""
    if not kind:
        return scene.but(task=None)
    old = scene.task
    if old and old.kind == kind:
        return scene
    run = old.run if old else scene.selected + 1
    shared = {"step": old.step, "marks": old.marks, "hint": old.hint} if old else {}
    own: dict[str, dict[str, object]] = {
        "choice": {"choices": ["", ""], "correct": 1},
        "number": {"value": "loss"},
        "point": {},
        "goal": {"free": [f"run.{run}.rate"], "loss": 0.01 if scene.target is None else scene.target},
    }
    return _checked(scene, Task.of(kind=kind, run=run, **shared, **own[kind]))


def texts_of(task: Task, key: str) -> tuple[Text, ...]:
    """`choices` or `feedback`, with one text for each choice."""
    return getattr(task, key) or (Text(),) * len(task.choices)


def with_choice_text(scene: Scene, key: str, index: int, words: str) -> Scene:
    texts = texts_of(_task(scene), key)
    return with_task(scene, **{key: [*texts[:index], reworded(texts[index], words), *texts[index + 1 :]]})


def with_choice_count(scene: Scene, count: int) -> Scene:
    """Choices are added or removed at the end."""
    task = _task(scene)
    if task.correct and task.correct > count >= 2:
        raise InputError(_("That is the right choice. Make another the right one first."))

    def resized(texts: tuple[Text, ...]) -> tuple[Text, ...]:
        return texts and (*texts, *[Text()] * count)[:count]

    return with_task(scene, choices=resized(task.choices), feedback=resized(task.feedback))


def with_free_setting(scene: Scene, slot: int, name: str) -> Scene:
    """An empty name empties the slot."""
    names = list(dict.fromkeys(filter(None, spliced(_task(scene).free, slot, slot + 1, name))))
    if not names:
        raise InputError(_("A goal needs at least one free setting."))
    return with_task(scene, free=names)
