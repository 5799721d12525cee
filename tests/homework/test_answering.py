import base64
import io
import math

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication, QMessageBox

from gdstudio import api
from gdstudio.analysis.tasks.checking import check
from gdstudio.analysis.tasks.rounding import hangs_on_rounding
from gdstudio.figures.spoken import spoken
from gdstudio.lesson.files.reading import parse_lesson
from gdstudio.lesson.homework.copy_file import writing_copy
from gdstudio.lesson.homework.hand_in import HandIn, read_hand_in, write_hand_in
from gdstudio.lesson.homework.students_copy import students_copy
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.session.probe import Probe
from gdstudio.work.progress import finish
from tests.homework.classroom import answer, hand_in, replying, saving_as, sign_in
from tests.homework.lessons import WEEK
from tests.scenes import FIVE_POINTS, scene

Button = QMessageBox.StandardButton
RATE = {"settings": {"run.1.rate": 0.25}}


@pytest.fixture
def copy(tmp_path):
    return finish(writing_copy(parse_lesson(WEEK), tmp_path / "week.gdlesson"))


@pytest.fixture
def student(studio, copy):
    window = studio(copy)
    sign_in(window, "s0417")
    return window


def responses(window):
    return window.window.desk.homework.responses


def said(window):
    return window.find("task message").accessibleName()


def test_nothing_is_shown_before_an_id_is_given(studio, copy):
    window = studio(copy)
    assert not window.panes()
    assert QApplication.focusWidget() is window.find("student")
    window.enter("student", "  ")
    assert window.find("kept work").text() == "The student's id is empty."
    sign_in(window, "S0417")
    window.press("task 2")
    assert "from −1.24" in window.find("asked").toPlainText()


def test_four_kinds_of_task_make_one_small_hand_in_that_is_right(student, tmp_path):
    assert student.find("standing").text().startswith("Still open: 2, 3, 4, 5.")
    own = api.variant(parse_lesson(WEEK), "s0417").scene
    answer(student, 2, {"number": -1.24 * 0.93})
    answer(student, 3, {"choice": 1})
    assert "noted" in said(student)
    answer(student, 3, {"choice": 2})
    answer(student, 4, {"point": [own[3].start[0] / 2, -1]})
    answer(student, 5, {"settings": {"run.1.rate": 0.02}})
    assert student.find("standing").text().startswith("Still open: 5.")
    answer(student, 5, RATE)
    assert said(student).startswith("The goal is reached.")
    path = tmp_path / "mine.gdanswers"
    hand_in(student, path)
    assert student.find("standing").text() == "Every task has an answer. Your hand-in is saved."
    handed = read_hand_in(path).responses
    assert [check(own[number - 1], given).right for number, given in handed.items()] == [True] * 4
    assert path.stat().st_size < 500
    answer(student, 3, {"choice": 1})
    assert "save the hand-in again" in student.find("standing").text()


def test_open_tasks_are_named_before_the_hand_in_is_saved(student, tmp_path):
    answer(student, 3, {"choice": 1})
    with saving_as(tmp_path / "mine.gdanswers"), replying(Button.No) as question:
        student.key("Ctrl+S")
    assert "Tasks still open: 2, 4, 5." in question.call_args.args[2]
    assert not (tmp_path / "mine.gdanswers").exists()


def test_work_is_there_for_the_next_sitting_though_the_window_was_never_closed(studio, student, copy):
    answer(student, 3, {"choice": 2})
    answer(student, 4, {"point": [1, -1]})
    answer(student, 5, RATE)
    student.press("task 2")
    student.enter("response", "-1,15", finish=False)
    later = studio(copy)
    later.enter("student", " S0417", finish=False)
    assert "4 of 4" in later.find("kept work").text()
    later.key("Return")
    for number in (5, 5, 4, 3, 2, 5):
        later.press(f"task {number}")
    assert later.scene.run[0].rate == 0.25
    later.press("task 4")
    assert float(later.find("point 2").text()) == pytest.approx(-1, abs=0.03)
    later.press("task 3")
    assert later.find("choice 2").isChecked()
    later.press("task 2")
    assert later.find("response").text() == "-1.15"
    assert responses(later) == responses(student)


def test_two_windows_keep_each_others_work(studio, student, copy):
    other = studio(copy, student="s0417")
    answer(other, 3, {"choice": 2})
    student.activate()
    answer(student, 2, {"number": 1})
    assert list(responses(studio(copy, student="s0417"))) == [2, 3]


def test_two_students_share_a_computer(student):
    answer(student, 3, {"choice": 2})
    sign_in(student, "Иванова")
    assert not responses(student)
    assert not student.find("choice 2").isChecked()
    answer(student, 3, {"choice": 1})
    sign_in(student, "s0417")
    assert responses(student) == {3: {"choice": 2}}


def test_a_mistyped_id_keeps_the_answers_that_do_not_depend_on_it(student):
    answer(student, 2, {"number": 1})
    answer(student, 3, {"choice": 2})
    student.press("change id")
    student.enter("student", "s0471", finish=False)
    assert "a similar one: s0417" in student.find("kept work").text()
    student.find("mistyped").click()
    student.press("continue")
    assert responses(student) == {3: {"choice": 2}}
    sign_in(student, "s0417")
    assert list(responses(student)) == [2, 3]


def test_work_goes_on_from_a_hand_in_of_another_computer(student, copy, tmp_path):
    answer(student, 2, {"number": 1})
    path = tmp_path / "lab.gdanswers"
    lab = HandIn.of(student="S0417", assignment=api.load(copy).assignment)
    write_hand_in(lab.with_response(2, {"number": 2.0}).with_response(5, RATE), path)
    with replying(Button.No):
        student.window.desk.continue_from(path)
    assert responses(student) == {2: {"number": 1}, 5: RATE}
    write_hand_in(lab.but(assignment="another"), path)
    student.window.desk.continue_from(path)
    assert student.messages == ["lab.gdanswers is a hand-in for another assignment."]


def test_what_is_no_number_is_no_answer(student):
    student.press("task 2")
    student.enter("response", "a third")
    assert "is not a number" in said(student)
    assert not responses(student)


def test_a_damaged_draft_is_set_aside(studio, student, copy, tmp_path):
    answer(student, 3, {"choice": 2})
    (draft,) = (tmp_path / "state").rglob("*.gdanswers")
    draft.write_bytes(b"\0\0")
    later = studio(copy, student="s0417")
    assert "damaged" in later.messages[0]
    assert len(list(draft.parent.glob("*.damaged"))) == 1


def test_a_computer_that_cannot_keep_work_says_so_and_asks_before_closing(studio, copy, tmp_path):
    (tmp_path / "state").mkdir()
    (tmp_path / "state" / "homework").touch()
    window = studio(copy, student="s0417")
    answer(window, 3, {"choice": 2})
    assert window.find("unkept")
    window.window.set_language("es")
    with replying(Button.Cancel):
        assert not window.window.close()
    assert responses(window) == {3: {"choice": 2}}


@pytest.mark.parametrize("number", [2, 3, 4])
def test_the_race_is_not_played_or_read_where_that_would_answer(student, number):
    student.press(f"task {number}")
    student.key("Space", "End", "Right", "R")
    student.settle()
    student.hover("contour", student.pane("contour").viewport().rect().center())
    assert (student.playback.position, student.playback.playing, student.session.revealed) == (0, False, False)
    assert student.session.snapshot.history(0).last_step == 0
    assert math.isnan(student.session.snapshot.reading(0, 0).loss)
    assert Probe.of(student.session).place is None
    assert {pane.name for pane in student.panes()} == {"contour", "legend"}
    assert not student.find("transport")


def test_a_fit_does_not_tell_the_loss_that_is_asked_for(studio):
    asked = scene(problem=FIVE_POINTS, task={"kind": "number", "value": "loss", "step": 0})
    loss = "8.4"  # the residuals are 0, 1, 1, 2 and 6
    teacher = studio(asked, study=False)
    teacher.settle()
    assert loss in " ".join(teacher.pane("fit").figure.caption(0, 0))
    window = studio(students_copy(Lesson.of(scene=[asked])), student="a")
    window.settle()
    assert loss not in " ".join(window.pane("fit").figure.caption(0, 0))
    assert not [name for name in ("contour", "fit", "legend") if loss in spoken(name, window.session.snapshot, 0)]


def test_a_choice_on_a_slide_is_answered_like_any_other(studio, tmp_path):
    red = io.BytesIO()
    Image.new("RGB", (30, 20), "red").save(red, "PNG")
    picture = f"data:image/png;base64,{base64.b64encode(red.getvalue()).decode()}"
    text = f'[[scene]]\npicture = "{picture}"\ntask = {{ kind = "choice", choices = ["Red", "Blue"], correct = 1 }}'
    api.assign(parse_lesson(text), tmp_path / "copy.gdlesson")
    window = studio(tmp_path / "copy.gdlesson", student="a")
    answer(window, 1, {"choice": 2})
    assert window.scene.picture
    assert responses(window) == {1: {"choice": 2}}


def test_a_student_is_told_the_problem_the_start_and_the_methods(student):
    student.press("task 2")
    given = student.find("given").accessibleName()
    assert all(words in given for words in ("k = 7", "x = −1.24", "Gradient descent", "μ₀ = 0.01"))
    student.press("show given")
    assert not student.find("given")
    answer(student, 5, RATE)
    assert "μ₀ = 0.25" in student.find("given").accessibleName()
    student.press("task 4")
    assert "within 5% of the view" in said(student)


def test_the_first_tab_goes_to_the_task(student):
    student.press("task 3")
    student.key("Tab")
    assert QApplication.focusWidget() is student.find("choice 1")


def test_a_goal_that_is_reached_by_a_fluke_stays_open(studio):
    # At a rate of 1 this is the logistic map at 3.9, which is chaotic.
    chaos = Scene.of(
        start=[0.3],
        steps=200,
        problem={"formula": "1.3*x^3 - 1.45*x^2", "parameters": ["x"]},
        run=[{"rate": 0.001}],
        task={"kind": "goal", "free": ["run.1.rate"], "loss": -0.2},
    )
    tries = [{"settings": {"run.1.rate": round(1 - index / 1000, 3)}} for index in range(20)]
    fluke = next(tried for tried in tries if check(chaos, tried).right and hangs_on_rounding(chaos, tried))
    window = studio(students_copy(Lesson.of(scene=[chaos])), student="a")
    answer(window, 1, fluke)
    assert "fluke of rounding" in said(window)
    assert window.find("standing").text().startswith("Still open: 1.")
    answer(window, 1, {"settings": {"run.1.rate": 0.3}})
    assert said(window).startswith("The goal is reached.")


def test_only_free_settings_change(student):
    student.press("task 5")
    student.settle()
    before = student.scene
    student.click("contour", student.at("contour", -1, -1))
    assert student.messages == ["Only the settings under the question can be changed."]
    student.key("Ctrl+T", "Ctrl+L", "Ctrl+R", "Ctrl+E", "Ctrl+Shift+K", "E", "F4", "F5")
    assert student.scene == before
    assert student.find("hand in")
    assert not QApplication.activeModalWidget()
    assert student.session.snapshot.outcome_map is None
    assert student.session.snapshot.limit is None


def test_undo_takes_a_goals_settings_back_and_zooming_leaves_them(student):
    answer(student, 5, RATE)
    answer(student, 5, {"settings": {"run.1.rate": 0.9}})
    student.command("Undo")
    student.command("Zoom in")
    assert responses(student) == {5: RATE}
    assert not student.messages


def test_the_keyboard_is_enough(studio, copy):
    window = studio(copy)

    def tab_to(name, presses=5):
        for __ in range(presses):
            window.key("Tab")
            if QApplication.focusWidget().objectName() == name:
                return
        raise LookupError(name)

    window.key("A", "Return", "PgDown")
    window.key("1", "PgDown")
    tab_to("choice 2")
    window.key("Space", "PgDown")
    tab_to("point 1")
    window.key("2", "Return", "PgDown")
    tab_to("free run.1.rate")
    window.key("0", ".", "2", "5", "Return")
    tab_to("hand in", 8)
    assert responses(window) == {2: {"number": 1}, 3: {"choice": 2}, 4: {"point": [2, 2]}, 5: RATE}


def test_a_new_language_keeps_the_work_and_rewrites_the_numbers(student):
    answer(student, 5, RATE)
    student.window.set_language("es")
    assert student.scene.run[0].rate == 0.25
    student.press("task 2")
    assert "desde −1,24" in student.find("asked").toPlainText()


def test_the_window_goes_from_a_presentation_to_homework_and_back_to_a_lesson(studio, copy):
    window = studio(present=True)
    window.window.files.open(copy)
    assert not window.session.presenting
    sign_in(window, "a")
    answer(window, 3, {"choice": 1})
    window.window.files.open("schedules")
    window.key("Space")
    assert window.playback.playing
    assert not window.find("hand in")
    window.command("Present")
    assert window.session.presenting


def test_a_half_typed_number_stays_with_its_own_task(student):
    student.press("task 4")
    student.enter("point 1", "0.5", finish=False)
    student.press("task 5")
    student.settle()
    assert responses(student) == {4: {"point": [0.5, 2]}}


def test_looking_at_a_goal_leaves_its_response_as_it_was(studio, tmp_path):
    two_free = WEEK.replace('free = ["run.1.rate"]', 'free = ["run.1.rate", "run.1.noise"]')
    window = studio(finish(writing_copy(parse_lesson(two_free), tmp_path / "two.gdlesson")))
    window.window.desk.homework.sign_in("a", {5: RATE})
    window.press("task 5")
    assert window.scene.run[0].rate == 0.25
    assert responses(window) == {5: RATE}
