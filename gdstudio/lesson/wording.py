"""Editing a lesson's words. What came with the program gives way, and what a user wrote stays."""

from collections.abc import Iterable

from gdstudio.lesson.built_in_words import COPY_NUMBER, are_built_in
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.mentions import without_mentions
from gdstudio.lesson.model import Run, Scene
from gdstudio.lesson.values import Text

_ROOM_FOR_NUMBER = 4


def reworded(text: Text, words: str) -> Text | str | dict[str, str]:
    """The text with new words. An author's translations are kept; ours would now say something else, so they go."""
    if words == str(text):
        return text
    return words if are_built_in(text.versions) else text.edited(words)


def own_words(scene: Scene) -> dict[str, Text]:
    """Those of the scene's words that a user wrote."""
    return {key: text for key, text in scene.words.items() if text and not are_built_in(text.versions)}


def words_for_other_runs(scene: Scene) -> dict[str, Text]:
    """A user's words, for a scene whose runs are all replaced: they no longer point at any."""
    return {
        key: Text(tuple((code, without_mentions(words)) for code, words in text.versions))
        for key, text in own_words(scene).items()
    }


def without_built_in_words(scene: Scene) -> Scene:
    """For a scene that has got another formula or other data, of which our words would be untrue."""
    words = dict.fromkeys(scene.words, Text()) | own_words(scene)
    marks = tuple(mark for mark in scene.view.mark if not are_built_in(mark.label.versions))
    if words == scene.words and marks == scene.view.mark:
        return scene
    task = scene.task if words["question"] == scene.question else None
    return scene.but(view=scene.view.but(mark=marks), task=task, **words)


def has_chosen_name(run: Run) -> bool:
    """Whether a user named the run, as opposed to the program."""
    return not are_built_in(run.name.versions) and COPY_NUMBER.sub("", run.label) != run.method_title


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
