"""Editing a lesson's words. What came with the program gives way, and what a user wrote stays."""

import re
from collections.abc import Iterable
from functools import cache

import rtoml

from gdstudio.common.paths import RESOURCES
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.mentions import without_mentions
from gdstudio.lesson.model import Run, Scene
from gdstudio.lesson.values import Text

Versions = tuple[tuple[str, str], ...]

_COPY_NUMBER = re.compile(r" \d+$")
_ROOM_FOR_NUMBER = 4


@cache
def _built_in_texts() -> set[Versions]:
    found: set[Versions] = set()
    pending: list[object] = [rtoml.load(path) for path in RESOURCES.glob("*/*.gdlesson")]
    while pending:
        value = pending.pop()
        if isinstance(value, dict) and "en" in value:
            found.add(_unnumbered(sorted(value.items())))
        elif isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return found


def _unnumbered(versions: Iterable[tuple[str, str]]) -> Versions:
    return tuple((code, _COPY_NUMBER.sub("", words)) for code, words in versions)


def _is_built_in(text: Text) -> bool:
    return len(text.versions) > 1 and _unnumbered(text.versions) in _built_in_texts()


def reworded(text: Text, words: str) -> Text | str | dict[str, str]:
    """The text with new words. An author's translations are kept; ours would now say something else, so they go."""
    if words == str(text):
        return text
    return words if _is_built_in(text) else text.edited(words)


def own_words(scene: Scene) -> dict[str, Text]:
    """Those of the scene's words that a user wrote."""
    return {key: text for key, text in scene.words.items() if text and not _is_built_in(text)}


def words_for_other_runs(scene: Scene) -> dict[str, Text]:
    """A user's words, for a scene whose runs are all replaced: they no longer point at any."""
    return {
        key: Text(tuple((code, without_mentions(words)) for code, words in text.versions))
        for key, text in own_words(scene).items()
    }


def without_built_in_words(scene: Scene) -> Scene:
    """For a scene that has got another formula or other data, of which our words would be untrue."""
    words = dict.fromkeys(scene.words, Text()) | own_words(scene)
    marks = tuple(mark for mark in scene.view.mark if not _is_built_in(mark.label))
    if words == scene.words and marks == scene.view.mark:
        return scene
    task = scene.task if words["question"] == scene.question else None
    return scene.but(view=scene.view.but(mark=marks), task=task, **words)


def has_chosen_name(run: Run) -> bool:
    """Whether a user named the run, as opposed to the program."""
    return not _is_built_in(run.name) and _COPY_NUMBER.sub("", run.label) != run.method_title


def distinct(run: Run, others: Iterable[Run]) -> Run:
    """The run, with a number after its name if one of the others has that name."""
    taken = {other.label for other in others}
    versions = run.name.versions if run.name else (("", run.label),)
    number = 1
    while run.label in taken:
        number += 1
        numbered = ((code, f"{words[: MAX_NAME - _ROOM_FOR_NUMBER]} {number}") for code, words in versions)
        run = run.but(name=Text(tuple(numbered)))
    return run
