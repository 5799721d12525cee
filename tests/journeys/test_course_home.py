"""The study view, the course home, and the progress that they keep."""

import json
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QAbstractButton

from gdstudio import api
from gdstudio.lesson import library
from gdstudio.lesson.library import lesson_names, outline
from gdstudio.lesson.model import Lesson
from gdstudio.session.attempt import Attempt
from gdstudio.ui.window.preferences import PreferenceFile
from gdstudio.ui.window.study import progress
from gdstudio.ui.window.study.lesson_card import LessonCard
from tests.driver import pump
from tests.scenes import scene, write_lesson

CHOICE = {"kind": "choice", "choices": ["Left", "Right"], "correct": 1}
# Starts the program as its command does, says what the window shows, and turns to the next scene.
PROGRAM = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gdstudio.cli import main
from gdstudio.ui.window import application

open_window = application.open_window

def opened(*arguments):
    window = open_window(*arguments)
    document = window.session.document
    print(document.built_in_name, document.index + 1, type(window.view).__name__)
    window.session.go_to(document.index + 1)
    QTimer.singleShot(0, QApplication.exit)
    return window

application.open_window = opened
sys.exit(main())
"""


def where(user):
    user.activate()  # a slow opening shows a dialog, after which only a window manager would give the keys back
    return user.session.document.built_in_name, user.session.document.index


def test_one_button_plays_explains_and_goes_on_with_the_setup_in_sight(studio):
    first = scene(notes="Look", question="Why?", answer="Because", view={"panes": ["loss", "table"]})
    user = studio(Lesson.of(scene=[first, scene(notes="Second")]), study=True)
    assert {pane.name for pane in user.panes()} == {"loss", "table", "legend"}
    assert not user.find("sidebar")
    user.press("onward")
    assert (user.playback.playing, user.find("explanation"), user.find("onward").text()) == (True, None, "Explain")
    user.key("PgDown")
    assert [user.find(name).toPlainText() for name in ("words", "asked", "explanation")] == ["Look", "Why?", "Because"]
    user.find("onward").setFocus()
    user.key("Return")
    assert (user.find("words").toPlainText(), user.find("explanation")) == ("Second", None)
    user.press("editors")
    assert user.find("sidebar")
    user.press("study")
    assert user.find("onward")


def test_the_invitation_leads_to_the_first_lesson_and_each_lesson_to_the_next(studio):
    names = lesson_names()
    user = studio(study=True)
    user.key("Ctrl+PgDown")
    assert user.find("course").text() == "New here? Take the course"
    user.press("course")
    assert user.find("continue").text().startswith("Begin: 1. ")
    user.key("Return")
    assert (where(user), user.find("course").text()) == ((names[0], 0), "Course")
    user.key(*["Ctrl+PgDown"] * 12)
    user.session.reveal()
    assert user.find("onward").text() == "Next lesson"
    user.press("onward")
    assert where(user) == (names[1], 0)


def test_the_last_lesson_leads_home(studio):
    last = outline(lesson_names()[-1])
    user = studio(last.name, scene=len(last.scenes), study=True)
    user.session.reveal()
    user.press("onward")
    assert user.find("course home")


def test_the_home_is_whole_before_its_pictures_and_works_from_the_keyboard(studio):
    user = studio()
    user.window.views.show_home()
    cards = user.window.findChildren(LessonCard)
    assert [card.objectName() for card in cards] == [f"lesson {name}" for name in lesson_names()]
    assert all(card.accessibleName().startswith(f"{number}. ") for number, card in enumerate(cards, 1))
    user.until(lambda: all(card.picture for card in cards))
    user.key("PgDown", "R", "E", "End")
    assert (user.find("course home") is not None, where(user)) == (True, ("schedules", 0))
    assert not user.session.document.modified
    user.key("Esc")
    assert user.find("sidebar")
    user.key("Ctrl+K", "Tab", "Tab", "Tab", "Return")
    assert where(user) == (lesson_names()[1], 0)
    assert user.find("onward")


@pytest.mark.parametrize("language", ["en", "es", "ru"])
def test_the_study_view_and_the_home_fit_a_projector_and_name_their_controls(studio, language):
    user = studio(study=True)
    for __ in range(2):
        user.window.set_language(language)
        pump()
        buttons = [button for button in user.window.findChildren(QAbstractButton) if button.isVisible()]
        assert len(buttons) > 10
        assert all(button.accessibleName() or button.text() for button in buttons)
        assert all(button.mapTo(user.window, button.rect().topRight()).x() < 1024 for button in buttons)
        assert user.window.width() == 1024
        user.key("Ctrl+K")


def test_progress_outlasts_a_restart_and_a_new_order_of_scenes(studio, tmp_path, monkeypatch):
    user = studio()
    user.key("Ctrl+K")
    user.press("lesson momentum")
    assert where(user) == ("momentum", 0)
    user.key("Ctrl+PgDown")
    again = studio(language="ru")
    again.key("Ctrl+K")
    assert "2 / " in again.find("lesson momentum").accessibleName()
    again.press("continue")
    assert where(again) == ("momentum", 1)
    turned = outline("momentum")._replace(scenes=outline("momentum").scenes[::-1])
    monkeypatch.setattr(progress, "outline", lambda name: turned)
    kept = progress.ProgressFile(tmp_path / "state").current
    assert kept.place == ("momentum", len(turned.scenes) - 2)
    assert [kept.is_seen(turned, each) for each in turned.scenes][-3:] == [False, True, True]


def test_two_windows_keep_each_others_progress(studio, tmp_path):
    users = [studio(name, study=True) for name in ("momentum", "needle")]
    users[0].session.go_to(1)
    seen = progress.ProgressFile(tmp_path / "state").current.seen
    assert {name: len(keys) for name, keys in seen.items()} == {"momentum": 2, "needle": 1}


@pytest.mark.parametrize("text", ["", "{", '{"seen": 3}', '{"begun": true, "lesson": "gone", "scene": "x"}'])
def test_damaged_or_outdated_progress_leads_to_the_first_lesson(studio, tmp_path, text):
    (tmp_path / "state").mkdir()
    (tmp_path / "state" / "progress.json").write_text(text)
    user = studio()
    user.key("Ctrl+K", "Return")
    assert where(user) == (lesson_names()[0], 0)


def test_the_first_releases_preferences_still_load(tmp_path):
    saved = {"language": "es", "theme": "dark", "recent": ["a.gdlesson"], "layout": [["body", "00ff"]]}
    (tmp_path / "preferences.json").write_text(json.dumps(saved))
    assert PreferenceFile(tmp_path).current.model_dump(mode="json", include=set(saved)) == saved


def test_a_teachers_lesson_opens_for_study_only_if_it_has_tasks(studio, tmp_path):
    for name, keys in (("tasks", {"task": CHOICE}), ("plain", {})):
        write_lesson(Lesson.of(scene=[scene(question="Which way?", **keys)]), tmp_path / f"{name}.gdlesson")
    user = studio(tmp_path / "tasks.gdlesson")
    assert user.find("onward")
    user.window.files.open(tmp_path / "plain.gdlesson")
    assert user.find("sidebar")
    user.window.files.open(tmp_path / "tasks.gdlesson")
    assert user.find("onward")
    user.command("New lesson")
    assert user.find("sidebar")


@pytest.mark.parametrize("name", lesson_names())
def test_a_built_in_lessons_scenes_have_keys_of_their_own(name):
    keys = [each.key for each in library.outline(name).scenes]
    assert len(set(keys)) == len(keys)


def test_a_bare_start_resumes_and_a_named_lesson_does_not():
    def start(*arguments):
        command = [sys.executable, "-c", PROGRAM, *arguments]
        return subprocess.run(command, capture_output=True, check=True, text=True, timeout=60).stdout.strip()

    assert start() == "schedules 1 StudyView"
    assert start("loss", "--present") == "loss 1 PresenterView"
    assert start("--present") == "schedules 1 PresenterView"
    assert start() == "schedules 2 StudyView"
    assert start("schedules") == "schedules 1 StudyView"


def test_only_a_right_answer_before_the_reveal_counts_as_progress(studio):
    name, index = next(
        (name, index)
        for name in lesson_names()
        for index, each in enumerate(api.load(library.locate(name)).scene)
        if each.task and each.task.kind == "choice"
    )
    user = studio(name, scene=index + 1, study=True)
    attempt = Attempt.of(user.session)
    correct = user.scene.task.correct

    def solved_after(choice):
        attempt.submit({"choice": choice})
        user.until(lambda: not attempt.checking)
        return user.window.course.progress.is_solved(outline(name), outline(name).scenes[index])

    assert not solved_after(correct % 2 + 1)
    assert user.find("onward").text() == "Skip the task and see the answer"
    user.press("onward")
    assert not solved_after(correct)
    user.session.go_to(index - 1 if index else 1)
    user.session.go_to(index)
    assert solved_after(correct)
    assert user.find("onward").text() == "Explain"
    user.press("course")
    assert "tasks 1 / " in user.find(f"lesson {name}").accessibleName()
