"""What a revealed task shows, and what becomes of a task whose scene changes under it."""

import pytest

from gdstudio import api
from gdstudio.analysis.tasks.checking import check, settings_response
from gdstudio.figures.task_words import printed_solution
from gdstudio.lesson.files.reading import lesson_text, writing
from gdstudio.lesson.settings import all_settings
from gdstudio.work.progress import finish
from tests.tasks.student import message, pixel_of, respond


def at_goal(studio, name):
    window = studio(name, study=True)
    scenes = window.session.document.lesson.scene
    window.session.go_to(next(index for index, scene in enumerate(scenes) if scene.task and scene.task.kind == "goal"))
    return window


def test_a_revealed_choice_no_longer_asks_to_be_picked(studio):
    window = studio("loss", study=True)
    assert message(window) == "Pick one."
    window.press("onward")
    assert "Pick one." not in window.window.findChild(object, "task message").accessibleName()


def test_a_skipped_goal_plays_a_solution_as_an_experiment(studio):
    window = at_goal(studio, "learning-rate")
    session = window.session
    window.press("onward")
    window.until(lambda: session.experimenting)
    assert check(session.authored, settings_response(session.authored, session.scene)).right
    assert "one way to reach it" in message(window)
    assert not session.words_outdated
    assert not session.document.modified


def test_a_reached_goal_keeps_the_students_own_settings(studio):
    window = at_goal(studio, "loss")
    assert respond(window, {"settings": {"start.1": 1.5, "start.2": 1.2}}).startswith("Right.")
    window.press("onward")
    window.until(lambda: not window.session.jobs.busy)
    assert window.session.scene.start_point == (1.5, 1.2)


def test_a_click_stays_at_the_start_that_a_goal_judges(studio):
    window = at_goal(studio, "contours")
    window.click("contour", pixel_of(window, [3.0]))
    assert window.session.scene.start_point[0] == pytest.approx(3, abs=0.1)
    assert not window.session.playback.playing
    assert window.session.playback.position == 0


def test_removing_a_tasks_run_says_that_the_task_went(studio):
    window = studio("slope")
    told = []
    window.session.notified.connect(told.append)
    window.press("duplicate")
    window.session.look(selected=1)
    window.press("remove")
    assert window.session.scene.task is None
    assert told == ["The task no longer fits this scene, so it was removed. Undo brings it back."]


def test_a_task_that_does_not_fit_is_not_saved_over_a_good_file(tmp_path):
    lesson = api.load("slope")
    path = tmp_path / "mine.gdlesson"
    finish(writing(lesson, path))
    scene = lesson.scene[0]
    unfit = lesson.but(scene=[scene.but(task=scene.task.but(run=2))])
    with pytest.raises(api.InputError, match="task"):
        finish(writing(unfit, path))
    with pytest.raises(api.InputError, match="task"):
        lesson_text(unfit)
    assert api.load(path) == lesson


def test_sliders_are_named_once_and_in_words():
    assert all_settings(api.load("momentum").scene[0])["run.2.optimizer.momentum"].label == "Momentum β"
    assert all_settings(api.load("needle").scene[0])["constants.width"].label == "Width"


def test_an_answer_that_counts_as_zero_is_shown_as_zero():
    first, *_, recap = api.load("slope").scene
    assert printed_solution(recap) == "The answer is **0**."
    assert printed_solution(first) == "The answer is **6**."
