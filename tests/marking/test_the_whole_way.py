"""Homework from the first word to the gradebook, through the real window."""

import csv

from gdstudio.lesson.model import Lesson, Scene
from gdstudio.ui.window.marks.marks_window import MarksWindow
from tests.homework.classroom import answer, assign, hand_in, saving_as, sign_in
from tests.journeys.test_files import drop

BOWL = Scene.of(
    start=[2],
    steps=10,
    problem={"formula": "k*x^2", "parameters": ["x"], "constants": {"k": 3}},
    run=[{"rate": 0.01}],
)


def write(teacher):
    """A number to work out, and a goal to reach. Each student has a k of their own."""
    teacher.tab("Scenes")
    teacher.press("write task")
    teacher.choose("task kind", "number")
    teacher.enter("task value", "x")
    teacher.enter("task step", "1")
    teacher.enter("task tolerance", "0.01")
    teacher.choose("vary 1", "constants.k")
    teacher.enter("vary 1 to", "9")
    teacher.press("next")
    if not teacher.find("task kind"):
        teacher.press("write task")
    teacher.choose("task kind", "goal")
    teacher.enter("task loss", "0.0001")
    teacher.enter("task marks", "2")
    teacher.choose("vary 1", "constants.k")


def sit_down(studio, copy, student):
    """The window, and the k that the student reads in the first question."""
    window = studio(copy)
    sign_in(window, student)
    return window, float(window.find("asked").toPlainText().rpartition("k = ")[2])


def test_homework_is_written_assigned_answered_and_marked(studio, tmp_path):
    scenes = [BOWL.but(question="What is x after a step?"), BOWL.but(title="A goal")]
    teacher = studio(Lesson.of(title="Week 1", scene=scenes), study=False)
    write(teacher)
    with saving_as(tmp_path / "week.gdlesson"):
        teacher.command("Save")
    copy = tmp_path / "week-students.gdlesson"
    assign(teacher, copy)
    handed_in = tmp_path / "handed in"
    handed_in.mkdir()

    ann, anns_k = sit_down(studio, copy, "007")
    anns_number = {"number": 2 * (1 - 0.02 * anns_k)}
    answer(ann, 1, anns_number)
    ann.press("task 2")
    answer(ann, 2, {"settings": {"run.1.rate": round(0.5 / ann.scene.problem.constants["k"], 3)}})
    hand_in(ann, handed_in / "ann.gdanswers")
    assert ann.window.close()

    # Bob copies Ann's number, and finds a rate of his own.
    bob, bobs_k = sit_down(studio, copy, "Bob")
    assert bobs_k != anns_k
    answer(bob, 1, anns_number)
    bob.press("task 2")
    answer(bob, 2, {"settings": {"run.1.rate": round(0.45 / bob.scene.problem.constants["k"], 3)}})
    hand_in(bob, handed_in / "bob.gdanswers")
    assert bob.window.close()

    teacher.activate()
    drop(teacher, handed_in)
    teacher.until(lambda: teacher.window.findChild(MarksWindow))
    assert teacher.find("summary").text() == "2 hand-ins were marked. The mean is 2.5 of 3."
    with saving_as(tmp_path / "marks.csv"):
        teacher.press("gradebook")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["student", "total", "out_of", "scene_1", "scene_2", "remarks"],
            ["007", "3", "3", "1", "2", ""],
            ["Bob", "2", "3", "0", "2", ""],
        ]
    assert not teacher.session.document.modified
