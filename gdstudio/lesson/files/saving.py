"""What a saved lesson says: all that its author typed, but for what has been edited since."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeGuard

from gdstudio.common.errors import InputError
from gdstudio.lesson.column import Column
from gdstudio.lesson.files.layout import Block, Source
from gdstudio.lesson.files.long_lists import LONG, LongLists
from gdstudio.lesson.files.named_lists import ListNames, unused_lists
from gdstudio.lesson.files.presets import with_preset
from gdstudio.lesson.files.rewriting import Entry, rewritten
from gdstudio.lesson.files.spelling import Absent, Table
from gdstudio.lesson.model import FORMAT, Lesson, Run, Scene
from gdstudio.lesson.problem_keys import DATA_KEYS
from gdstudio.lesson.values import Part

# The key that lists the parts inside each kind of part.
_INNER: dict[type[Part], str] = {Lesson: "scene", Scene: "run", Run: "changes"}
# The keys of a problem that a data file gives.
_FROM_FILE = (*DATA_KEYS, "columns", "left_out")


def _has_race(part: Part) -> TypeGuard[Scene]:
    return isinstance(part, Scene) and not part.is_slide


def remember_typing(part: Part, table: Table, block: Block | None) -> None:
    """Give a part that has just been read, and those inside it, their sources."""
    inner = _INNER.get(type(part), "")
    typed = {key: value for key, value in table.items() if key != inner or not value}
    meant = _own_keys(part)
    if isinstance(part, Lesson):
        typed["lists"] = unused_lists(table)
    if _has_race(part):
        typed["problem"] = _typed_problem(typed["problem"], meant["problem"])
    if "picture" in meant and meant["picture"] == typed["picture"]:
        meant["picture"] = typed["picture"]  # one copy is enough
    part.take_source(Source(typed, meant, block))
    blocks = iter(block.blocks(inner) if block else ())
    for inner_part, inner_table in zip(getattr(part, inner, ()), table.get(inner, ()), strict=True):
        remember_typing(inner_part, inner_table, next(blocks, None))


def _typed_problem(typed: Table, meant: Table) -> Table:
    """Without the data, of which a source must not keep a copy."""
    if "data" in typed:
        # The saved lesson holds the rows themselves, so that it needs no other file.
        from_file = {key: meant[key] for key in _FROM_FILE if key in meant}
        return typed | from_file | {"data": Absent.COMMENTED_OUT}
    listed = [key for key in DATA_KEYS if key in typed and not isinstance(typed[key], str)]
    return typed | {key: meant[key] for key in listed}


def _own_keys(part: Part) -> Table:
    """Those that are not at their defaults, without the parts inside. A fingerprint stands for a column of data."""
    left_out: Table = {_INNER.get(type(part), ""): True, "problem": set(DATA_KEYS)}
    keys = part.model_dump(mode="json", exclude_defaults=True, exclude=left_out)
    if _has_race(part):
        keys["problem"] |= {key: column.fingerprint for key, column in part.problem.data.items()}
        keys.setdefault("view", {})
    return keys


def lesson_pieces(lesson: Lesson) -> Iterator[str]:
    """The text of a lesson's file, in pieces."""
    table = _entry(lesson)
    long_lists = LongLists()

    def written(column: Column) -> object:
        is_long = column.cells > LONG and not column.labels
        return long_lists.marker(column.values) if is_long else column.written()

    names = ListNames(lesson, table.pop("lists", {}))
    for scene, entry in zip(lesson.scene, table["scene"], strict=True):
        if scene.is_slide:
            continue
        problem = entry["problem"] = dict(entry["problem"])
        for key, column in scene.problem.data.items():
            if key in problem:  # else a preset gives it
                name = names.name(scene, key)
                problem[key] = written(column) if name is None else name
    if names.lists:
        table["lists"] = {name: written(column) for name, column in names.lists.items()}
    return long_lists.written_into(rewritten(Entry({"format": FORMAT} | table, table.block)))


def _entry(part: Part) -> Entry:
    source = part.source or Source({}, {}, None)
    keys = _scene_keys(part, source) if _has_race(part) else _merged(source.typed, source.meant, _own_keys(part))
    if isinstance(part, Lesson):
        keys["format"] = FORMAT
    inner = _INNER.get(type(part), "")
    if inner_parts := getattr(part, inner, ()):
        keys[inner] = [_entry(inner_part) for inner_part in inner_parts]
    return Entry(keys, source.block)


def _scene_keys(scene: Scene, source: Source) -> Table:
    now = _own_keys(scene)
    keys = _merged({"view": {}} | source.typed, source.meant, now)
    if "preset" in keys["problem"] and now != source.meant and not _preset_still_fits(keys, scene):
        keys.pop("start", None)
        keys |= {key: now[key] for key in ("start", "problem", "view") if key in now}
    view = keys.pop("view")
    return keys | {"view": view} if view or "view" in source.typed else keys


def _preset_still_fits(keys: Table, scene: Scene) -> bool:
    """A scene can override its preset's keys, but cannot take any away."""
    problem = {key: scene.problem.data.get(key, value) for key, value in keys["problem"].items() if key != "data"}
    with suppress(InputError):
        return Scene.from_table(with_preset(keys | {"problem": problem, "run": scene.run})) == scene
    return False


def _merged(typed: Table, meant: Table, now: Table) -> Table:
    """`typed`, with the changes that lead from `meant` to `now`."""
    keys = dict(typed)
    for key in meant | now:
        before = meant.get(key)
        after = now.get(key)
        if before == after:
            continue
        if after is None:
            keys.pop(key, None)
        elif _are_alike(typed.get(key), before or {}, after):
            keys[key] = _merged(typed[key], before or {}, after)
        elif isinstance(typed.get(key), str) and isinstance(after, dict) and list(after) == ["kind"]:
            keys[key] = after["kind"]
        else:
            keys[key] = after
    return keys


def _are_alike(typed: object, before: object, after: object) -> bool:
    """Whether all are tables with the same keys to choose from: each kind of schedule or optimizer has its own."""
    if not (isinstance(typed, dict) and isinstance(before, dict) and isinstance(after, dict)):
        return False
    return before.get("kind") == after.get("kind")
