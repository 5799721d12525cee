"""Searching a goal's free settings, within the reach of their sliders, for values that meet it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gdstudio.analysis.tasks.expected import arrival, run_seconds
from gdstudio.analysis.tasks.goals import shortfalls
from gdstudio.common.errors import InputError
from gdstudio.common.numerals import rounded
from gdstudio.engine.methods.declaration import Key
from gdstudio.lesson.free_settings import free_settings, offered_kinds, own_numbers, with_settings
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting
from gdstudio.lesson.task import Task
from gdstudio.work.progress import Progress, Work

# By the cost model, so that the search finds the same on every machine.
_BUDGET_S = 20
_FEWEST_TRIALS = 24
_MOST_TRIALS = 600
# After these, every other trial is made near the best so far.
_FIRST_TRIALS = 8
_DIGITS = 3
# How often a method's own key keeps its default, which is usually a good one.
_DEFAULT_SHARE = 0.4
# A trial is a share from 0 to 1 for each number that it sets.
_SHARES = 64


def search_goal(scene: Scene, task: Task) -> Work[dict[str, object]]:
    """The last report has the settings that meet the goal, if any were found."""
    trials = min(max(int(_BUDGET_S / run_seconds(scene, task)), _FEWEST_TRIALS), _MOST_TRIALS)
    random = np.random.default_rng(0)
    best = np.full(_SHARES, 0.5)
    least = math.inf
    explored = 0
    for trial in range(trials):
        if trial < _FIRST_TRIALS or trial % 2 or least == math.inf:
            explored += 1
            shares = random.random(_SHARES)
            shares[0] = _evenly_spread(explored)
        else:
            reach = 10 ** random.uniform(-2.7, -0.7)
            shares = np.clip(best + reach * random.standard_normal(_SHARES), 0, 1)
        settings, shortfall = _tried(scene, task, shares.tolist())
        if not shortfall:
            yield Progress(1.0, settings)
            return
        if shortfall < least:
            least = shortfall
            best = shares
        yield Progress((trial + 1) / trials)


def _evenly_spread(number: int) -> float:
    """1/2, 1/4, 3/4, 1/8 and so on: the number's binary digits, mirrored about the point."""
    digits = f"{number:b}"
    return int(digits[::-1], 2) / (1 << len(digits))


def _tried(scene: Scene, task: Task, shares: Sequence[float]) -> tuple[dict[str, object], float]:
    try:
        settings = _settings(scene, task, iter(shares))
        reached = arrival(with_settings(scene, settings), task)
    except InputError:
        return {}, math.inf
    return settings, sum(shortfalls(task, reached).values()) if reached else math.inf


def _settings(scene: Scene, task: Task, shares: Iterator[float]) -> dict[str, object]:
    settings: dict[str, object] = {}
    offered = free_settings(scene)
    for name in task.free:
        setting = offered[name]
        if isinstance(setting, Setting):
            settings[name] = _value_at(setting.key, next(shares, 0.5))
            continue
        kinds = list(offered_kinds(name))
        if kinds:
            settings[name] = kinds[min(int(next(shares, 0.5) * len(kinds)), len(kinds) - 1)]
        kept = _DEFAULT_SHARE if kinds else 0
        for key, number in own_numbers(with_settings(scene, settings), name).items():
            share = next(shares, 0.5)
            if share >= kept:
                settings[key] = _value_at(number.key, (share - kept) / (1 - kept))
    return settings


def _value_at(key: Key, share: float) -> float:
    low, high = key.usual
    value = low * (high / low) ** share if key.logarithmic and low > 0 else low + share * (high - low)
    return round(value) if key.form == "whole" else rounded(value, _DIGITS)
