"""Edits of a lesson's list of scenes. Each returns the new lesson and the index of the scene to show."""

from collections.abc import Sequence

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.edits import spliced
from gdstudio.lesson.limits import MAX_SCENES
from gdstudio.lesson.model import WORD_KEYS, Lesson, Scene
from gdstudio.lesson.slide import Slide


def insert_scene(lesson: Lesson, index: int, scene: Scene) -> tuple[Lesson, int]:
    if len(lesson.scene) == MAX_SCENES:
        raise InputError(_("A lesson can have at most {limit} scenes.").format(limit=MAX_SCENES))
    place = index + 1
    return lesson.but(scene=spliced(lesson.scene, place, place, scene)), place


def add_scene(lesson: Lesson, index: int) -> tuple[Lesson, int]:
    """The current state as the next scene, with words of its own."""
    return insert_scene(lesson, index, with_only_title(lesson.scene[index], _("New scene")))


def with_only_title(scene: Scene, title: str) -> Scene:
    """Without its other words and its task."""
    words = dict.fromkeys(WORD_KEYS, "") | {"title": title}
    return scene.but(task=None, **words)


def add_slide(lesson: Lesson, index: int) -> tuple[Lesson, int]:
    return insert_scene(lesson, index, Slide.of(title=_("New slide")))


def insert_from(lesson: Lesson, index: int, source: Lesson, chosen: Sequence[int]) -> tuple[Lesson, int]:
    """Those scenes of another lesson, after scene `index`. One without a title goes by its lesson's, and keeps that."""
    place = index
    for scene in (source.scene[each] for each in chosen):
        if scene.task and (source.assignment or lesson.assignment):
            raise InputError(_("A task cannot be taken into or out of a students' copy. Use the teacher's lesson."))
        is_untitled = not scene.title and not scene.is_slide
        lesson, place = insert_scene(lesson, place, scene.but(title=source.title if is_untitled else scene.title))
    return lesson, index + 1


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
    if place == index:
        return lesson, index
    scenes = list(lesson.scene)
    scenes.insert(place, scenes.pop(index))
    return lesson.but(scene=scenes), place
