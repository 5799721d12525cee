"""Numbers of a scene that a slider can move or a map can sweep, each under a name.

A run's are `rate`, `noise`, `schedule.KEY` and `optimizer.KEY`. A scene's are `rates` (all together), `noise`,
`constants.NAME`, `l1`, `l2`, `dataset.KEY`, and `run.N.` followed by one of run N's.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from gdstudio.common.i18n import _
from gdstudio.engine.methods.declaration import Choice, Key, Method
from gdstudio.engine.methods.optimizers import WEIGHT_DECAY, optimizer_of
from gdstudio.engine.methods.schedules import MOMENTUM_KEYS, SCHEDULES, cycles_momentum
from gdstudio.lesson.edits import scale_rates, with_run
from gdstudio.lesson.faults import KeyFault, unknown
from gdstudio.lesson.key_titles import constant_label, key_label
from gdstudio.lesson.model import Run, Scene
from gdstudio.lesson.problem_settings import ProblemSetting, problem_settings


@dataclass(frozen=True)
class Setting:
    """A number of a scene, and the edit that changes it."""

    label: str
    # Its bounds and usual span.
    key: Key
    value: float
    apply: Callable[[float], Scene]
    # Shown before the number, such as the × of a factor.
    prefix: str = ""


def _around(name: str, symbol: str, value: float) -> Key:
    decade = 10.0 ** round(math.log10(value))
    return Key(name, symbol, value, usual=(decade / 100, decade * 100), excludes=(0,), logarithmic=True)


def _noise_key(value: float) -> Key:
    return Key("noise", "σ", 0.0, usual=(0, max(5.0, 3 * value)))


def _applies(key: Key, run: Run) -> bool:
    if key in MOMENTUM_KEYS:
        return cycles_momentum(run.schedule)
    return key != WEIGHT_DECAY or not run.searches


def run_settings(scene: Scene, index: int) -> dict[str, Setting]:
    run, noise = scene.run[index], scene.plans[index].noise

    def set_key(part: str, choice: Choice, key: Key, value: float) -> Scene:
        return with_run(
            scene, index, **{part: choice.but(**{key.name: round(value) if key.form == "whole" else value})}
        )

    settings = {
        "rate": Setting(
            _("Rate μ₀"), _around("rate", "μ₀", run.rate), run.rate, lambda v: with_run(scene, index, rate=v)
        )
    }
    methods: dict[str, Method] = {"optimizer": optimizer_of(run.optimizer), "schedule": SCHEDULES[run.schedule.kind]}
    for part, method in methods.items():
        choice = getattr(run, part)
        for key in method.keys:
            if key.numeric and _applies(key, run):
                span = replace(key, usual=(0, run.rate)) if key.name == "min_rate" else key
                apply = partial(set_key, part, choice, key)
                settings[f"{part}.{key.name}"] = Setting(key_label(key), span, choice.values[key.name], apply)
    if run.clip:
        key = _around("clip", "c", run.clip)
        settings["clip"] = Setting(_("Clip to c"), key, run.clip, lambda v: with_run(scene, index, clip=v))
    if not run.searches:
        settings["noise"] = Setting(_("Noise σ"), _noise_key(noise), noise, lambda v: with_run(scene, index, noise=v))
    return settings


def scene_settings(scene: Scene) -> dict[str, Setting]:
    """Those that belong to no single run."""
    problem = scene.problem
    lead = scene.run[lead_run(scene)].rate

    def set_noise(value: float) -> Scene:
        return scene.but(noise=value, run=[run.but(noise=0) if run.searches and value else run for run in scene.run])

    def set_in_problem(setting: ProblemSetting, value: float) -> Scene:
        return scene.but(problem=setting.apply(value))

    def set_constant(name: str, value: float) -> Scene:
        return scene.but(problem=problem.but(constants=problem.constants | {name: value}))

    settings = {
        "rates": Setting(_("All rates"), _around("rates", "μ₀", lead), lead, partial(scale_rates, scene, lead)),
        "noise": Setting(_("Noise σ"), _noise_key(scene.noise), scene.noise, set_noise),
    }
    for name, value in problem.constants.items():
        reach = 3 * abs(value) or 1
        low, high = problem.ranges.get(name, (0 if value > 0 else -reach, reach))
        key = Key(name, name, value, low=-math.inf, usual=(low, high), logarithmic=0 < low <= high / 50)
        settings[f"constants.{name}"] = Setting(constant_label(name), key, value, partial(set_constant, name))
    for name, own in problem_settings(problem).items():
        settings[name] = Setting(own.label, own.key, own.value, partial(set_in_problem, own))
    return settings


def all_settings(scene: Scene) -> dict[str, Setting]:
    settings = scene_settings(scene)
    for index, run in enumerate(scene.run):
        for name, setting in run_settings(scene, index).items():
            settings[f"run.{index + 1}.{name}"] = replace(setting, label=_owned_label(run, setting.label))
    return settings


def _owned_label(run: Run, label: str) -> str:
    """A run that is named after the setting is not named twice."""
    is_namesake = label.casefold().startswith(f"{run.label.casefold()} ")
    return label if is_namesake else f"{run.label}: {label}"


def _offered(scene: Scene) -> tuple[tuple[tuple[str, ...], dict[str, Setting]], ...]:
    view = scene.view
    return (
        (view.sliders, all_settings(scene) if view.sliders else {}),
        (view.map.over, run_settings(scene, scene.selected) if view.map.over else {}),
    )


def check_setting_names(scene: Scene) -> None:
    for place, (names, settings) in zip((("sliders",), ("map", "over")), _offered(scene), strict=True):
        for name in names:
            if name not in settings:
                raise KeyFault(("view", *place), unknown(name, settings))


def without_lost_settings(scene: Scene) -> Scene:
    """An edit can remove what a slider, the map or the plane refers to; they then let go of it."""
    view = scene.view
    sliders, over = (tuple(name for name in names if name in settings) for names, settings in _offered(scene))
    if over != view.map.over:
        view = view.but(map=view.map.but(over=over, range=None))
    if sliders != view.sliders:
        view = view.but(sliders=sliders)
    if view.directions and {len(direction) for direction in view.directions} != {scene.problem.size}:
        view = view.but(directions=None, range=None, zoom=None)
    return scene if view is scene.view else scene.but(view=view)


def lead_run(scene: Scene) -> int:
    """The index of the run whose rate `rates` is."""
    return next((index for index, run in enumerate(scene.run) if not run.ghost), 0)
