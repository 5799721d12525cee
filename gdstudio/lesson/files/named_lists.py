"""The table `lists`: data that is written once, and that problems name in place of `x` or `y`."""

import re
from collections import Counter
from itertools import count

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.column import Column
from gdstudio.lesson.data_values import checked_column
from gdstudio.lesson.faults import KeyFault, unknown
from gdstudio.lesson.files.long_lists import LONG
from gdstudio.lesson.files.spelling import Table, value_at
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.problem_keys import DATA_KEYS

# A list of up to this many entries is easier to read in its scene, even if another scene has it too.
_SHORT = 20


def checked_lists(typed: object) -> dict[str, Column]:
    if not isinstance(typed, dict):
        raise KeyFault(("lists",), _("It must be a table of keys."))
    lists = {}
    for name, entries in typed.items():
        try:
            lists[name] = checked_column(entries)
        except KeyFault as fault:
            raise KeyFault(("lists", name, *fault.place), fault.cause) from None
        except InputError as error:
            raise KeyFault(("lists", name), str(error)) from None
    return lists


def with_lists(typed: Table, lists: dict[str, Column]) -> Table:
    """A problem's table with each list in place of its name."""
    problem = dict(typed)
    for key in DATA_KEYS:
        if lists and isinstance(name := typed.get(key), str):
            if name not in lists:
                raise KeyFault((key,), unknown(name, lists))
            problem[key] = lists[name]
    return problem


def unused_lists(typed: Table) -> dict[str, Column]:
    """Those of a checked lesson's lists that no scene names."""
    given = [value_at(scene, ("problem", key)) for scene in typed["scene"] for key in DATA_KEYS]
    used = {name for name in given if isinstance(name, str)}
    return checked_lists({name: entries for name, entries in typed.get("lists", {}).items() if name not in used})


class ListNames:
    """Which of a lesson's columns are saved under `lists`, and by which names."""

    def __init__(self, lesson: Lesson, unused: dict[str, Column]) -> None:
        self.lists = dict(unused)
        self._uses = Counter(column for scene in lesson.scene for column in scene.problem.data.values())
        # A scene whose data is as it was read has the first claim to a name.
        for scene in lesson.scene:
            for key, column in scene.problem.data.items():
                name = _typed_name(scene, key)
                if name is not None and scene.source and scene.source.meant["problem"][key] == column.fingerprint:
                    self.lists.setdefault(name, column)

    def name(self, scene: Scene, key: str) -> str | None:
        """None for a column that is written in its scene."""
        column = scene.problem.data[key]
        typed = _typed_name(scene, key)
        if typed is not None and self.lists.get(typed) == column:
            return typed
        is_shared = self._uses[column] > 1 and len(column) > _SHORT
        if typed is None and not is_shared and column.cells <= LONG:
            return None
        for name, listed in self.lists.items():
            if listed == column:
                return name
        heading = _heading(scene.problem, key)
        name = self._free(typed or re.sub(r"\W+", "_", heading).strip("_") or key)
        self.lists[name] = column
        return name

    def _free(self, name: str) -> str:
        if name not in self.lists:
            return name
        return next(numbered for number in count(2) if (numbered := f"{name}_{number}") not in self.lists)


def _heading(problem: Problem, key: str) -> str:
    """Rows of several inputs have no one heading."""
    if problem.columns is None or problem.data[key].width > 1:
        return key
    return problem.columns[0] if key == "x" else problem.columns[-1]


def _typed_name(scene: Scene, key: str) -> str | None:
    typed = value_at(scene.source.typed, ("problem", key)) if scene.source else None
    return typed if isinstance(typed, str) else None
