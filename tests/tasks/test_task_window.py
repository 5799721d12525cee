"""Doing and writing tasks in the real window."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QLineEdit

from gdstudio.session.attempt import Attempt
from tests.tasks.student import message, respond
from tests.tasks.test_task_checking import CHOICE, GOAL, lesson_with

NUMBER = 'kind = "number"\nvalue = "a"\nstep = 2\nhint = "Two steps."'
POINT = 'kind = "point"\nstep = 1'


@pytest.fixture(params=["study", "present"])
def doing(studio, request):
    return lambda task: studio(lesson_with(task), **{request.param: True})


def in_studio(studio, task):
    window = studio(lesson_with(task))
    window.press("editors")
    return window


def tab_to(window, name):
    for __ in range(80):
        window.key("Tab")
        if QApplication.focusWidget().objectName() == name:
            return
    raise AssertionError(f"Tab never reaches {name}")


def test_a_choice_from_the_keyboard(doing):
    window = doing(CHOICE)
    assert [window.find(f"choice {n}").right for n in (1, 2)] == [None, None]
    tab_to(window, "choice 1")
    window.key("Space")
    assert message(window) == "Not yet. No"
    assert window.find("choice 2").right is None
    window.key("Tab", "Return")
    assert message(window) == "Right. Yes"
    assert not window.session.revealed
    window.key("Return")
    assert window.session.revealed


def test_a_number_gets_a_reason_and_the_hint(doing):
    window = doing(NUMBER)
    assert "Two steps" not in message(window)
    window.enter("response", "many")
    assert "is not a number" in message(window)
    window.enter("response", "-0,72")
    assert message(window) == "Not yet. Check the sign. Hint: Two steps."
    window.enter("response", "0,72")
    assert message(window) == "Right."


def test_a_try_after_the_reveal_earns_nothing(doing):
    window = doing(NUMBER)
    window.session.reveal()
    window.until(lambda: message(window) == "The answer is 0.72.")
    respond(window, {"number": 0.72})
    assert not Attempt.of(window.session).solved


def test_a_click_is_a_response_and_not_a_new_start(doing):
    window = doing(POINT)
    assert "of the view away" in respond(window, {"point": [-3, -1]})
    assert respond(window, {"point": [1.2, 0.8]}) == "Right."
    assert window.scene.start == (2, 1)


def test_no_ring_marks_the_minimum_while_a_point_is_asked_for(doing):
    window = doing(POINT)
    assert not window.pane("contour").figure.ringed_minima
    window.session.reveal()
    assert window.pane("contour").figure.ringed_minima


def test_what_was_typed_stays_text_in_a_message(doing):
    window = doing(NUMBER)
    window.enter("response", "*$a$*<b>[1](x)&amp;")
    assert "“*$a$*<b>[1](x)&amp;” is not a number" in message(window)


def test_a_point_from_the_keyboard(doing):
    window = doing(POINT)
    if window.session.presenting:  # there the arrows are the clicker's, so the numbers are typed
        for name, number in (("point 1", "1.2"), ("point 2", "0.8")):
            tab_to(window, name)
            window.key(*number, "Return")
    else:
        tab_to(window, "point 1 slider")
        window.key(*["Left"] * 8)
        tab_to(window, "point 2 slider")
        window.key(*["Left"] * 5)
    assert Attempt.of(window.session).point == pytest.approx([1.2, 0.8])
    tab_to(window, "check")
    window.key("Return")
    assert message(window) == "Right."


def test_a_goal_from_the_keyboard(doing):
    window = doing(GOAL)
    tab_to(window, "free run.2.rate slider")
    window.key(*["Right"] * 37)
    assert window.playback.position == 10
    tab_to(window, "check")
    window.key("Space")
    assert message(window).startswith("Right.")
    assert not window.session.document.modified


def test_another_setting_earns_nothing(doing):
    window = doing(GOAL)
    window.click("contour", window.at("contour", 0.1, 0.1))
    assert "would earn nothing" in message(window)
    assert "“Starting a” is not free" in respond(window, {"settings": {"run.2.rate": 0.3}})


@pytest.mark.parametrize("task", [CHOICE, NUMBER, POINT, GOAL.replace('"]', '", "run.2.schedule", "start"]')])
def test_every_control_has_a_name(doing, task):
    panel = doing(task).find("task")
    kinds = QAbstractButton, QAbstractSlider, QLineEdit, QComboBox
    controls = [control for kind in kinds for control in panel.findChildren(kind) if control.isVisible()]
    assert controls
    assert all(control.accessibleName() or control.text() for control in controls)


def test_the_studio_asks_too_but_a_goal_there_edits_nothing(studio):
    assert respond(in_studio(studio, CHOICE), {"choice": 2}) == "Right. Yes"
    window = in_studio(studio, GOAL)
    assert "loss ≤ 0.0001" in message(window)
    assert not window.find("free run.2.rate")


def writing(studio, task):
    window = in_studio(studio, task)
    window.tab("Scenes")
    assert not window.find("task kind")
    window.press("write task")
    return window


def test_a_teacher_writes_a_choice_and_undoes_it(studio):
    window = writing(studio, POINT)
    before = window.scene
    window.choose("task kind", "choice")
    window.press("add choice")
    window.enter("task choices 3", "Both")
    window.enter("task feedback 1", "Look again.")
    window.choose("task correct", "3")
    window.press("remove choice")
    assert "right choice" in window.fault()
    task = window.scene.task
    assert (str(task.choices[2]), str(task.feedback[0]), task.correct) == ("Both", "Look again.", 3)
    for __ in range(5):
        window.command("Undo")
    assert window.scene == before


def test_a_faulty_formula_is_refused_beside_its_field(studio):
    window = writing(studio, NUMBER)
    window.enter("task value", "q")
    assert "q" in window.fault()
    assert window.scene.task.value == "a"


def test_a_teacher_is_told_whether_a_goal_can_be_reached(studio):
    window = writing(studio, GOAL)
    window.until(lambda: "It can be reached" in window.find("task proof").text())
    window.enter("task loss", "100")
    window.until(lambda: "met before anything" in window.find("task objection").text())
    window.enter("task loss", "-1")
    window.until(lambda: "No values" in window.find("task objection").text())


def test_an_edit_that_the_task_cannot_survive_says_so(studio):
    window = in_studio(studio, NUMBER)
    problem = window.scene.problem.but(formula="u^2 + b^2", parameters=["u", "b"], constants={})
    window.session.edit(window.scene.but(problem=problem))
    assert window.scene.task is None
    assert "no longer fits" in window.messages[0]
    window.command("Undo")
    assert window.scene.task.value == "a"
