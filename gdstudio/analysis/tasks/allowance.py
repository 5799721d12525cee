"""How much computing a response to a goal may ask of whoever marks it."""

from collections.abc import Mapping

from gdstudio.analysis.tasks.checking import task_of, unfree_change
from gdstudio.analysis.tasks.expected import run_seconds
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.methods.optimizers import TYPED
from gdstudio.lesson.free_settings import free_settings, with_settings
from gdstudio.lesson.model import Scene

# By the cost model, so that a response earns the same on every machine.
_LEAST_S = 3.0
_TIMES_THE_TASKS_OWN = 8
_MOST_SETTINGS = 200


def allowed_seconds(scene: Scene) -> float:
    return max(_LEAST_S, _TIMES_THE_TASKS_OWN * run_seconds(scene, task_of(scene)))


def too_costly() -> InputError:
    return InputError(_("These settings would take too long to mark. Choose a larger batch or a cheaper method."))


def check_allowance(scene: Scene, settings: Mapping[str, object]) -> Scene:
    """The scene with these settings. Raises `InputError` if they are not to be run."""
    task = task_of(scene)
    if len(settings) > _MOST_SETTINGS:
        raise InputError(_("A response can have at most {limit} settings.").format(limit=_MOST_SETTINGS))
    for name, value in settings.items():
        if name.endswith(".optimizer"):
            _check_rule(scene, name, value)
    if (label := unfree_change(scene, settings)) is not None:
        raise InputError(_("It changes “{setting}”, which is not free in this task.").format(setting=label))
    tried = with_settings(scene, {name: value for name, value in settings.items() if task.frees(name)})
    if run_seconds(tried, task) > allowed_seconds(scene):
        raise too_costly()
    return tried


def _check_rule(scene: Scene, name: str, value: object) -> None:
    """A typed rule can cost any time, and `theta = 0` would reach many a goal. Only the lesson's own is run."""
    if not isinstance(value, dict) or value.get("kind") != TYPED:
        return
    setting = free_settings(scene).get(name)
    own = setting.value if setting and isinstance(setting.value, dict) else {}
    if any(value.get(key) != own.get(key) for key in ("equations", "state", "gradient_at")):
        raise InputError(_("An optimizer must be one of those that the task offers, not a typed rule."))
