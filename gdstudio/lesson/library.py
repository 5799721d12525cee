"""The built-in lessons and problems."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rtoml

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.paths import RESOURCES
from gdstudio.lesson.faults import unknown
from gdstudio.lesson.files.presets import PROBLEMS
from gdstudio.lesson.files.reading import SUFFIX, read_lesson
from gdstudio.lesson.model import Scene
from gdstudio.lesson.values import Part, Text, Title

LESSONS = RESOURCES / "lessons"
ASSIGNMENTS = RESOURCES / "homework"
FIRST_LESSON = "schedules"


class Group(Part):
    """Built-in lessons or problems under one heading of a menu."""

    title: Title
    members: tuple[str, ...]


class SceneOutline(NamedTuple):
    """What the course home knows of a scene."""

    key: str
    has_task: bool


class Outline(NamedTuple):
    """What the course home knows of a built-in lesson. It is read without building any problem."""

    name: str
    title: Text
    summary: Text
    scenes: tuple[SceneOutline, ...]


class _Heading(Part):
    title: Title
    summary: Title = Text()


@cache
def _groups(folder: Path) -> list[Group]:
    return [Group.from_table(group) for group in rtoml.load(folder / "index.toml")["group"]]


def lesson_groups() -> list[Group]:
    return _groups(LESSONS)


def problem_groups() -> list[Group]:
    return _groups(PROBLEMS)


def lesson_names() -> list[str]:
    return [name for group in lesson_groups() for name in group.members]


def assignment_names() -> list[str]:
    """The ready assignments. They are no part of the course."""
    return [name for group in _groups(ASSIGNMENTS) for name in group.members]


def built_in_path(name: str) -> Path:
    folder = ASSIGNMENTS if name in assignment_names() else LESSONS
    return folder / f"{name}{SUFFIX}"


def scene_key(title: Text) -> str:
    """What a built-in scene is known by, in any language and at any place in its lesson."""
    return dict(title.versions).get("en", str(title))


@cache
def outline(name: str) -> Outline:
    table = rtoml.load(built_in_path(name))
    heading = _Heading.of(title=table["title"], summary=table.get("summary", ""))
    scenes = tuple(
        SceneOutline(scene_key(_Heading.of(title=scene["title"]).title), "task" in scene) for scene in table["scene"]
    )
    return Outline(name, heading.title, heading.summary, scenes)


def lesson_title(name: str) -> str:
    return str(outline(name).title)


def locate(name: str | Path) -> Path:
    """The file for a path or a built-in lesson's name. A file of that name wins."""
    path = Path(name)
    names = lesson_names() + assignment_names()
    if str(name) in names and not path.is_file():
        return built_in_path(str(name))
    with suppress(OSError):  # such as a name that is too long; reading names the cause
        is_bare_name = not path.suffix and len(path.parts) == 1
        if is_bare_name and not path.exists():
            raise InputError(_("There is no such file or built-in lesson.") + " " + unknown(name, names))
    return path


def is_built_in(path: Path) -> bool:
    return path.resolve().is_relative_to(RESOURCES.resolve())


@cache
def problem_scene(name: str) -> Scene:
    """A built-in problem, with the start, view and runs that make its point."""
    scene = read_lesson(PROBLEMS / f"{name}{SUFFIX}").scene[0]
    return scene.but(problem=scene.problem.but(title=scene.title))
