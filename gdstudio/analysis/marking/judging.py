"""One response, judged on the student's own variant of the teacher's scene, at a bounded cost."""

from gdstudio.analysis.marking.marks import Mark
from gdstudio.analysis.tasks.allowance import allowed_seconds, check_allowance, too_costly
from gdstudio.analysis.tasks.checking import Response, Result, check, fits_task, task_of
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.homework.assignment import scene_variant
from gdstudio.lesson.model import Scene
from gdstudio.work.time_limit import time_limit

# The cost model knows a usual update, and a line search can be led to take many times as long.
_SLACK = 5
_LONGEST_REASON = 300


def printable(text: str, longest: int) -> str:
    """A stranger's text on one line, without control codes or marks that turn the writing round."""
    line = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return line if len(line) <= longest else f"{line[: longest // 2]}…{line[-longest // 2 :]}"


def judge(scene: Scene, student: str, response: Response) -> Mark:
    try:
        result = _result(scene_variant(scene, student), response)
    except InputError as error:
        return Mark(response, reason=printable(str(error), _LONGEST_REASON), sound=False)
    except Exception as error:  # whatever else a stranger's values set off must not cost the class its marks
        reason = _("It could not be marked, by a fault in the studio: {cause}").format(cause=type(error).__name__)
        return Mark(response, reason=reason, sound=False)
    return Mark(response, result.right, task_of(scene).marks if result.right else 0.0, result.reason)


def _result(scene: Scene, response: Response) -> Result:
    if not fits_task(scene, response):
        raise InputError(_("This response does not fit the task."))
    if task_of(scene).kind != "goal":
        return check(scene, response)
    try:
        with time_limit(_SLACK * allowed_seconds(scene)):
            check_allowance(scene, settings_in(response))
            return check(scene, response)
    except TimeoutError:
        raise too_costly() from None


def settings_in(response: Response) -> dict[str, object]:
    """Of a response that fits a goal."""
    settings = response["settings"]
    assert isinstance(settings, dict)
    return settings


def tried_scene(own: Scene, mark: Mark | None) -> Scene:
    """A student's variant, with the settings that a sound response to its goal gives."""
    if mark and mark.sound and task_of(own).kind == "goal":
        return check_allowance(own, settings_in(mark.response))
    return own
