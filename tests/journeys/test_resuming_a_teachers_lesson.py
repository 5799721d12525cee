"""A student comes back to a teacher's lesson file at the scene where they were."""

import subprocess
import sys

from gdstudio.lesson.model import Lesson
from tests.journeys.test_course_home import CHOICE, PROGRAM
from tests.scenes import scene, write_lesson


def written(path, *titles):
    write_lesson(Lesson.of(scene=[scene(title=title, task=CHOICE) for title in titles]), path)
    return path


def reopened(user, path):
    user.window.files.open("loss")
    user.window.files.open(path)
    return user.session.document.index


def test_the_place_follows_its_scene_when_the_lesson_is_rewritten(studio, tmp_path):
    path = written(tmp_path / "week 1.gdlesson", "A", "B", "B", "C")
    studio(path).session.go_to(2)
    user = studio(study=True)
    assert reopened(user, path) == 2
    assert reopened(user, written(tmp_path / "week 2.gdlesson", "A", "B", "B", "C")) == 0
    assert reopened(user, written(path, "B", "A", "C", "D")) == 0
    user.session.go_to(3)
    assert reopened(user, written(path, "X", "Y")) == 1


def test_editing_a_lesson_leaves_no_place(studio, tmp_path):
    path = written(tmp_path / "mine.gdlesson", "A", "B")
    user = studio(path, study=False)
    user.session.go_to(1)
    assert reopened(user, path) == 0


def test_the_program_starts_there_unless_told_otherwise_or_the_file_is_damaged(tmp_path):
    def start(*arguments):
        """Each start also turns to the next scene."""
        command = [sys.executable, "-c", PROGRAM, *arguments]
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=60).stdout.strip()

    path = written(tmp_path / "week.gdlesson", "A", "B", "C", "D")
    assert start(path) == "None 1 StudyView"
    assert start(path) == "None 2 StudyView"
    assert start() == "None 3 StudyView"
    assert start(path, "--scene", "1") == "None 1 StudyView"
    path.write_text("not a lesson", encoding="utf-8")
    assert start() == "schedules 1 StudyView"
