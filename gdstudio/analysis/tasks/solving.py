"""A right response to any task, and whether a task can be set at all."""

from gdstudio.analysis.landscape.framing import shows
from gdstudio.analysis.tasks.checking import Response, check, point_spans, task_of
from gdstudio.analysis.tasks.expected import expected_number, expected_point
from gdstudio.analysis.tasks.goal_search import search_goal
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.model import Scene
from gdstudio.work.progress import Progress, Work, stage


def solving(scene: Scene) -> Work[Response]:
    """Raises `InputError` with a plain message for a task that cannot be done, or that needs nothing done."""
    task = task_of(scene)
    match task.kind:
        case "choice":
            yield Progress(1.0, {"choice": task.correct})
        case "number":
            yield Progress(1.0, {"number": expected_number(scene, task)})
        case "point":
            point = expected_point(scene, task)
            if not shows(point_spans(scene), point):
                raise InputError(_("The run lands outside the view, where nobody can click."))
            yield Progress(1.0, {"point": point})
        case "goal":
            unchanged = check(scene, {"settings": {}})
            if unchanged.right:
                raise InputError(_("The goal is met before anything is changed.") + " " + unchanged.reason)
            settings = yield from stage(search_goal(scene, task), 0, 1)
            if settings is None:
                raise InputError(_("No values of the free settings were found that reach the goal."))
            yield Progress(1.0, {"settings": settings})
