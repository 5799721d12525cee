"""The settings that a goal can leave free, by the names that tasks and responses give them.

They are those of a slider, and `start`, `start.N`, `batch`, and a run's `start`, `batch`, `schedule` and `optimizer`.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.methods.declaration import Key, Method
from gdstudio.engine.methods.optimizers import OPTIMIZERS, TYPED
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.formula.names import name_text
from gdstudio.lesson.edits import spliced, with_run
from gdstudio.lesson.faults import unknown
from gdstudio.lesson.model import WORD_KEYS, Scene
from gdstudio.lesson.problem_keys import DATA_KEYS
from gdstudio.lesson.settings import Setting, all_settings

# The keys that change no run.
_UNRACED = {*WORD_KEYS, "task", "vary", "speed", "target", "view", "clock", "record_every"}
_UNRACED_IN_A_RUN = {"name", "color", "hidden"}


@dataclass(frozen=True)
class WholeSetting:
    """A setting that is more than one number, such as a schedule. Its value is as a file writes it."""

    label: str
    value: object
    apply: Callable[[object], Scene]


FreeSetting = Setting | WholeSetting


def free_settings(scene: Scene) -> dict[str, FreeSetting]:
    settings: dict[str, FreeSetting] = dict(all_settings(scene))
    settings |= _start_settings(scene, "start", "", scene.start_point, lambda start: scene.but(start=start))
    if scene.problem.rows:
        settings["batch"] = _batch_setting(scene, "", scene.batch, lambda batch: scene.but(batch=batch))
    for index in range(len(scene.run)):
        settings |= _run_settings(scene, index)
    return settings


def _run_settings(scene: Scene, index: int) -> dict[str, FreeSetting]:
    run = scene.run[index]
    name = f"run.{index + 1}"
    owner = f"{run.label}: "

    def change(key: str, value: object) -> Scene:
        return with_run(scene, index, **{key: value})

    written = run.model_dump(mode="json", include={"schedule", "optimizer"})
    settings = _start_settings(scene, f"{name}.start", owner, scene.plans[index].start, partial(change, "start"))
    for key, label in (("schedule", _("Schedule")), ("optimizer", _("Optimizer"))):
        settings[f"{name}.{key}"] = WholeSetting(owner + label, written[key], partial(change, key))
    if scene.problem.rows:
        settings[f"{name}.batch"] = _batch_setting(scene, owner, run.batch or scene.batch, partial(change, "batch"))
    return settings


def _start_settings(
    scene: Scene, name: str, owner: str, start: tuple[float, ...], apply: Callable[[object], Scene]
) -> dict[str, FreeSetting]:
    """The whole start, and each of its coordinates. A network's has too many to set by hand."""
    if scene.problem.network:
        return {}

    def move(axis: int, value: float) -> Scene:
        return apply(spliced(start, axis, axis + 1, value))

    settings: dict[str, FreeSetting] = {name: WholeSetting(owner + _("Start"), list(start), apply)}
    ranges = scene.view.range if scene.problem.has_surface else None
    for axis, parameter in enumerate(scene.problem.parameters):
        reach = 3 * max(map(abs, start)) or 3.0
        usual = ranges[axis] if ranges else (-reach, reach)
        key = Key(parameter, parameter, start[axis], low=-math.inf, usual=usual)
        label = owner + _("Starting {name}").format(name=name_text(parameter))
        settings[f"{name}.{axis + 1}"] = Setting(label, key, start[axis], partial(move, axis))
    return settings


def _batch_setting(scene: Scene, owner: str, batch: int | None, apply: Callable[[int], Scene]) -> Setting:
    rows = scene.problem.rows
    key = Key("batch", "B", rows, low=1, high=rows, usual=(1, rows), form="whole", logarithmic=True)
    return Setting(owner + _("Batch"), key, batch or rows, lambda value: apply(round(value)))


def offered_kinds(name: str) -> dict[str, Method]:
    """What a free schedule or optimizer can be chosen from: those that need nothing typed or drawn."""
    catalogues: dict[str, Mapping[str, Method]] = {"schedule": SCHEDULES, "optimizer": OPTIMIZERS}
    catalogue = catalogues.get(name.rpartition(".")[2], {})
    return {kind: method for kind, method in catalogue.items() if kind != TYPED and not _needs_typing(method)}


def _needs_typing(method: Method) -> bool:
    return any(key.form in ("formula", "steps", "points") for key in method.keys)


def own_numbers(scene: Scene, name: str) -> dict[str, Setting]:
    """The numbers inside a whole setting, but for those that a first lesson does not need."""
    inside = {key: setting for key, setting in free_settings(scene).items() if key.startswith(f"{name}.")}
    return {
        key: setting for key, setting in inside.items() if isinstance(setting, Setting) and not setting.key.advanced
    }


def with_settings(scene: Scene, values: Mapping[str, object]) -> Scene:
    """A schedule is set before its own keys."""
    for name in sorted(values, key=lambda name: name.count(".")):
        offered = free_settings(scene)
        if name not in offered:
            raise InputError(unknown(name, offered))
        setting = offered[name]
        value = values[name]
        if value == setting.value:
            continue
        scene = setting.apply(finite_number(value)) if isinstance(setting, Setting) else setting.apply(value)
    return scene


def finite_number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e308:
        raise InputError(_("It must be a finite number."))
    return float(value)


def differences(before: Scene, after: Scene) -> dict[str, object]:
    """What `after` has in place of `before`, of all that bears on the runs. Rounding errors do not count."""
    old = _raced_values(before)
    new = _raced_values(after)
    return {name: new.get(name, "") for name in new | old if not _same(old.get(name), new.get(name))}


def _same(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-8)
    return first == second


def _raced_values(scene: Scene) -> dict[str, object]:
    keys = scene.model_dump(mode="json", exclude=_UNRACED | {"problem", "run"})
    keys |= scene.problem.model_dump(mode="json", exclude=set(DATA_KEYS))
    keys |= {key: column.fingerprint for key, column in scene.problem.data.items()}
    keys["run"] = [run.model_dump(mode="json", exclude=_UNRACED_IN_A_RUN) for run in scene.run]
    return dict(_flattened("", keys))


def _flattened(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, list):
        value = dict(enumerate(value, start=1))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, inner)
    elif value is not None:
        yield name, value
