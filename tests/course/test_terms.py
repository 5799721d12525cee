"""The course explains each term where it first uses it, in its words and on its panes. An explained term is in bold."""

import re

import pytest

from gdstudio.lesson.glossary import occurrences
from gdstudio.lesson.mentions import without_mentions
from gdstudio.session.snapshot import Snapshot
from tests.course.test_catalogue import SCENES

BOLD = re.compile(r"\*\*(.+?)\*\*")
# The legend's verdicts that are not plain words, and how the course's word for each begins.
VERDICT_WORDS = {
    "converged": "converge",
    "diverged": "diverge",
    "oscillating": "oscillate",
    "stalled": "stall",
    "noise_floor": "noise floor",
    "local_minimum": "local minimum",
    "saddle": "saddle",
    "overfitting": "overfitting",
}


def texts_in_reading_order(scene):
    task = scene.task
    replies = (*task.choices, *task.feedback, task.hint) if task else ()
    return [without_mentions(str(text)) for text in (scene.notes, scene.question, *replies, scene.answer)]


def terms(text):
    return {found.term.name for found in occurrences(text)}


def in_bold(*texts):
    return " / ".join(words for text in texts for words in BOLD.findall(text))


def test_a_glossary_term_is_explained_in_the_first_text_that_uses_it():
    explained = set()
    for name, scene in SCENES.items():
        for text in texts_in_reading_order(scene):
            explained |= terms(in_bold(text))
            assert terms(text) <= explained, name


def test_the_name_of_a_loss_is_explained_before_a_pane_shows_it():
    explained = {"Loss"}
    for name, scene in SCENES.items():
        explained |= terms(in_bold(str(scene.notes)))
        if "loss" not in scene.view.omit:
            assert terms(scene.problem.loss_title) <= explained, name
        explained |= terms(in_bold(str(scene.answer)))


@pytest.mark.parametrize(("verdict", "word"), VERDICT_WORDS.items())
def test_a_verdict_is_explained_by_the_answer_that_it_first_appears_with(verdict, word):
    for name, scene in SCENES.items():
        if word in in_bold(str(scene.notes), str(scene.answer)):
            return
        if "verdict" not in scene.view.omit:
            snapshot = Snapshot.finished(scene)
            assert verdict not in [snapshot.verdict(run, scene.steps).kind for run in snapshot.visible], name
    pytest.fail("the course never explains it")
