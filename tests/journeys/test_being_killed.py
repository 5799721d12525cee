"""The program is started by its own command, killed in the middle of work, and started again."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

from gdstudio import cli
from gdstudio.lesson.files.reading import parse_lesson, read_lesson
from gdstudio.lesson.homework.students_copy import students_copy
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.ui.window import application
from gdstudio.ui.window.preferences import state_folder
from tests.driver import Driver
from tests.homework.classroom import answer, sign_in
from tests.homework.lessons import WEEK
from tests.scenes import scene, write_lesson

RESPONSES = {3: {"choice": 2}, 5: {"settings": {"run.1.rate": 0.25}}}
LONG_RACES = {
    "between frames": lambda: scene(*({"rate": 1e-7 * number} for number in range(1, 65)), steps=200_000),
    "on a thread": lambda: Scene.of(
        problem={"dataset": {"kind": "moons", "rows": 5000}, "network": {"hidden": [16, 16]}, "loss": "log_loss"},
        run=[{"rate": 0.1}],
        steps=200_000,
    ),
}


class _Visitor(Driver):
    """Uses a window that the program has opened itself."""

    def __init__(self, window):
        self.window, self.session = window, window.session
        self.activate()


def do_homework(user):
    """After the last keystroke the program stands still, so no timer can save the work."""
    sign_in(user, "ana")
    for number, response in RESPONSES.items():
        answer(user, number, response)
    user.press("task 2")
    user.enter("response", "-1.875", finish=False)
    print("typed", flush=True)
    sys.stdin.readline()


def edit_during_the_race(user):
    def kept_names():
        return [read_lesson(path).scene[0].run[0].label for path in state_folder().glob("recovery/unsaved-*.gdlesson")]

    user.key("Space")
    for name in ("first edit", "second edit"):
        user.enter("name", name)
        user.until(lambda name=name: kept_names() == [name])
    print("finished" if user.session.race.complete else "racing", flush=True)


@contextmanager
def killed_afterwards(work, lesson, folder):
    command = [sys.executable, "-m", "tests.journeys.test_being_killed", work.__name__, lesson]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"GDSTUDIO_STATE": str(folder)}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], env=environment, **pipes) as process:
        try:
            yield process
            assert process.poll() is None
        finally:
            process.kill()


def test_homework_is_all_there_up_to_the_last_keystroke(studio, tmp_path):
    write_lesson(students_copy(parse_lesson(WEEK)), copy := tmp_path / "week.gdlesson")
    with killed_afterwards(do_homework, copy, tmp_path / "state") as process:
        assert process.stdout.readline() == "typed\n"
    user = studio(copy)
    sign_in(user, "ana")
    assert user.window.desk.homework.responses == RESPONSES | {2: {"number": -1.875}}
    user.press("task 2")
    assert user.find("response").text() == "-1.875"
    user.press("task 5")
    assert user.scene.run[0].rate == 0.25
    assert user.messages == []


@pytest.mark.parametrize("race", LONG_RACES)
def test_edits_are_kept_while_a_long_race_is_computed(studio, tmp_path, race):
    lesson = Lesson.of(scene=[LONG_RACES[race]()])
    write_lesson(lesson, path := tmp_path / "race.gdlesson")
    with killed_afterwards(edit_during_the_race, path, tmp_path / "state") as process:
        assert process.stdout.readline() == "racing\n"
    assert read_lesson(path) == lesson
    user = studio()
    user.press("Recover")
    first, *others = lesson.scene[0].run
    assert user.scene == lesson.scene[0].but(run=[first.but(name="second edit"), *others])
    assert user.session.document.path == path


def _start_the_program(work, lesson):
    open_window = application.open_window

    def visit(window):
        try:
            work(_Visitor(window))
        except Exception as error:  # or the test would wait for ever
            print(repr(error), flush=True)

    def open_and_visit(*arguments):
        window = open_window(*arguments)
        QTimer.singleShot(0, lambda: visit(window))
        return window

    application.open_window = open_and_visit
    cli.main([lesson])


if __name__ == "__main__":
    _start_the_program(globals()[sys.argv[1]], sys.argv[2])
