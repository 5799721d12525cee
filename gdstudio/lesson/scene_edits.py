"""Edits of a lesson's list of scenes. Each returns the new lesson and the index of the scene to show."""

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.edits import spliced
from gdstudio.lesson.limits import MAX_SCENES
from gdstudio.lesson.model import Lesson, Scene


def insert_scene(lesson: Lesson, index: int, scene: Scene) -> tuple[Lesson, int]:
    if len(lesson.scene) == MAX_SCENES:
        raise InputError(_("A lesson can have at most {limit} scenes.").format(limit=MAX_SCENES))
    place = index + 1
    return lesson.but(scene=spliced(lesson.scene, place, place, scene)), place


def add_scene(lesson: Lesson, index: int) -> tuple[Lesson, int]:
    """The current state as the next scene, with words of its own."""
    scene = lesson.scene[index].but(title=_("New scene"), notes="", question="", answer="", speaker_notes="", task=None)
    return insert_scene(lesson, index, scene)


def restore_scene(lesson: Lesson, index: int, changed: Scene, earlier: Scene) -> tuple[Lesson, int]:
    return lesson.but(scene=[earlier if scene is changed else scene for scene in lesson.scene]), index


def duplicate_scene(lesson: Lesson, index: int) -> tuple[Lesson, int]:
    return insert_scene(lesson, index, lesson.scene[index])


def remove_scene(lesson: Lesson, index: int) -> tuple[Lesson, int]:
    if len(lesson.scene) == 1:
        raise InputError(_("A lesson needs at least one scene."))
    scenes = spliced(lesson.scene, index, index + 1)
    return lesson.but(scene=scenes), min(index, len(scenes) - 1)


def move_scene(lesson: Lesson, index: int, by: int) -> tuple[Lesson, int]:
    place = min(max(index + by, 0), len(lesson.scene) - 1)
    scenes = list(lesson.scene)
    scenes.insert(place, scenes.pop(index))
    return lesson.but(scene=scenes), place
