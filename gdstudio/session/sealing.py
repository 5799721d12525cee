"""What a student may change in a students' copy."""

from gdstudio.analysis.tasks.checking import only_free_changed
from gdstudio.common.i18n import _
from gdstudio.lesson.free_settings import differences
from gdstudio.lesson.model import Scene

# Ways of looking that work nothing out.
_CAMERA = {"zoom", "orbit", "selected", "plane", "directions", "range"}


def refusal(scene: Scene, tried: Scene) -> str:
    """Why the scene of a students' copy cannot become `tried`, or nothing if it can."""
    same_view = all(key in _CAMERA or value == getattr(scene.view, key) for key, value in tried.view)
    is_fair = only_free_changed(scene, tried) or not differences(scene, tried)
    if is_fair and same_view and tried.task == scene.task and tried.clock == scene.clock:
        return ""
    if scene.task and scene.task.kind == "goal":
        return _("Only the settings under the question can be changed.")
    return _("In homework, this scene cannot be changed.")
