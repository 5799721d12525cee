"""What a teacher should know of a lesson before assigning it, though every student could do it."""

from gdstudio.common.i18n import _
from gdstudio.lesson.homework.assignment import task_scenes
from gdstudio.lesson.homework.giveaways import giveaways
from gdstudio.lesson.model import Lesson, Scene


def cautions(lesson: Lesson) -> list[tuple[int, str]]:
    """Each with its scene's number."""
    watched = _("Students can watch here the run that these tasks ask about: {scenes}. Give it another start.")
    found = [(number, watched.format(scenes=", ".join(map(str, tasks)))) for number, tasks in giveaways(lesson).items()]
    unasked = _("Its task has no question, so students cannot tell what is asked.")
    found += [(number, unasked) for number, scene in task_scenes(lesson).items() if _asks_nothing(scene)]
    return sorted(found)


def _asks_nothing(scene: Scene) -> bool:
    """A goal states itself."""
    return scene.task is not None and scene.task.kind != "goal" and not (scene.question or scene.notes)
