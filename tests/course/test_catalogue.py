"""The course is complete, in every language, and fits a projector."""

import re
from typing import get_args

import numpy as np
import pytest

from gdstudio import api
from gdstudio.common.i18n import LANGUAGES
from gdstudio.lesson import library
from gdstudio.lesson.files.presets import PROBLEMS, preset_names
from gdstudio.lesson.files.reading import SUFFIX
from gdstudio.lesson.mentions import without_mentions
from gdstudio.lesson.view import Layer, PaneName
from tests.course.quotes import MATHS, quoted
from tests.tasks.answers import task_fault

LESSONS = {name: api.load(name) for name in library.lesson_names()}
SCENES = {f"{name}-{n}": scene for name, lesson in LESSONS.items() for n, scene in enumerate(lesson.scene, 1)}
PROBLEM_SCENES = {name: library.problem_scene(name) for name in preset_names()}
EVERY_SCENE = SCENES | PROBLEM_SCENES

# In characters, a formula counting as three.
LONGEST = {"title": 45, "notes": 170, "question": 110, "answer": 260}
LONGEST_NAME = 20
LONGEST_SUMMARY = 90

INTRODUCED_IN = {
    "residual": "loss",
    "minimum": "contours",
    "contour": "contours",
    "derivative": "slope",
    "gradient": "slope",
    "learning rate": "one-step",
    "epoch": "gradient-descent",
    "outlier": "fitting-a-line",
    "diverge": "learning-rate",
    "curvature": "learning-rate",
    "schedule": "schedules",
    "decay": "schedules",
    "noise": "schedules",
    "batch": "noise-and-batches",
    "stochastic": "noise-and-batches",
    "SGD": "noise-and-batches",
    "condition number": "narrow-valleys",
    "momentum": "momentum",
    "saddle": "local-minima",
    "Adam": "adaptive-methods",
    "warm-up": "warm-up",
}


def each(scenes):
    return pytest.mark.parametrize("scene", scenes.values(), ids=scenes)


def as_read(words):
    return MATHS.sub("...", without_mentions(words)).replace("**", "")


def is_recap(scene):
    return dict(scene.title.versions)["en"] == "Recap"


def translations(text):
    versions = dict(text.versions)
    assert versions.keys() == LANGUAGES.keys()
    assert all(versions.values())
    return versions


@pytest.mark.parametrize(
    ("folder", "groups", "least"),
    [(library.LESSONS, library.lesson_groups(), 20), (PROBLEMS, library.problem_groups(), 25)],
    ids=["lessons", "problems"],
)
def test_the_index_lists_each_file_once(folder, groups, least):
    members = [name for group in groups for name in group.members]
    assert sorted(members) == sorted(path.stem for path in folder.glob(f"*{SUFFIX}"))
    assert len(members) >= least


def test_headings_are_translated():
    for headed in (*LESSONS.values(), *library.lesson_groups(), *library.problem_groups()):
        assert len(set(translations(headed.title).values())) == len(LANGUAGES)


@each(EVERY_SCENE)
def test_texts_are_translated_and_brief(scene):
    assert scene.title
    assert scene.notes
    for key, longest in LONGEST.items():
        if text := getattr(scene, key):
            versions = translations(text)
            if key == "notes" and is_recap(scene):
                longest = LONGEST["answer"]
            assert max(len(as_read(words)) for words in versions.values()) <= longest
            assert len({frozenset(MATHS.findall(words)) for words in versions.values()}) == 1
            assert key == "title" or len(set(versions.values())) == len(LANGUAGES)
    for language in LANGUAGES:
        names = {translations(run.name)[language] for run in scene.run}
        assert len(names) == len(scene.run)
        assert max(map(len, names)) <= LONGEST_NAME


@each({name: scene for name, scene in SCENES.items() if scene.task})
def test_a_task_can_be_done_and_reads_alike_in_every_language(scene):
    task = scene.task
    assert task_fault(scene) is None
    assert len(task.feedback) == len(task.choices)
    for text in filter(None, (*task.choices, *task.feedback, task.hint)):
        versions = translations(text)
        numbers = [[number.expected for number in quoted(words, language)] for language, words in versions.items()]
        assert numbers == [numbers[0]] * len(LANGUAGES), versions


def test_every_scene_sets_a_task_and_explains_it_except_the_first_screen():
    untasked = [name for name, scene in SCENES.items() if not (scene.question and scene.task and scene.answer)]
    assert untasked == ["schedules-1"]
    assert not LESSONS[library.FIRST_LESSON].scene[0].question


@each(SCENES)
def test_a_race_plays_in_a_few_seconds_on_a_few_panes(scene):
    assert 4 <= scene.steps / scene.speed <= 8
    assert 1 <= len(scene.view.panes) <= 3


@each(EVERY_SCENE)
def test_runs_start_in_view_and_take_the_themes_colours(scene):
    assert all(run.color is None for run in scene.run)
    for run in scene.run if scene.problem.has_surface else ():
        start = np.array(run.start or scene.start)
        low, high = np.array(scene.view.range[: len(start)]).T
        assert ((low < start) & (start < high)).all()


@each(PROBLEM_SCENES)
def test_a_problem_races_sound_runs_and_bounds_its_sliders(scene):
    assert 2 <= len(scene.run) <= 4
    assert {run.status for run in api.run(scene)} <= {"converged", "unfinished"}
    for name, value in scene.problem.constants.items():
        low, high = scene.problem.ranges[name]
        assert low <= value <= high


def test_the_course_shows_every_pane_and_layer():
    assert {pane for scene in SCENES.values() for pane in scene.view.panes} == set(get_args(PaneName))
    assert {layer for scene in SCENES.values() for layer in scene.view.layers} == set(get_args(Layer))


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lesson_has_a_summary_a_task_and_a_recap(lesson):
    assert max(map(len, translations(lesson.summary).values())) <= LONGEST_SUMMARY
    assert any(scene.task for scene in lesson.scene)
    assert is_recap(lesson.scene[-1])
    titles = [translations(scene.title)["en"] for scene in lesson.scene]
    assert len(set(titles)) == len(titles)


@pytest.mark.parametrize(("term", "lesson"), INTRODUCED_IN.items())
def test_no_term_is_used_before_its_lesson(term, lesson):
    def uses_it(scene):
        choices = (*scene.task.choices, *scene.task.feedback) if scene.task else ()
        texts = scene.title, scene.notes, scene.question, scene.answer, *choices, *(run.name for run in scene.run)
        return any(re.search(rf"\b{term}", translations(text)["en"], re.IGNORECASE) for text in texts if text)

    assert next(name for name in LESSONS if any(map(uses_it, LESSONS[name].scene))) == lesson
