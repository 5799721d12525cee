"""What a beginner does in the first lessons: fractions, double clicks, Play in the middle of a task, and Help."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QToolTip

from gdstudio.common.errors import InputError
from gdstudio.figures.tables import legend
from gdstudio.lesson.glossary import terms_of
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.ui.controls.number_field import read_number
from gdstudio.ui.dialogs.help import HelpWindow
from tests.driver import LEFT, painted
from tests.journeys.test_dragging_the_line import drag
from tests.tasks.student import message


def parabola(**keys):
    problem = {"formula": "w^2", "parameters": ["w"]}
    return Scene.from_table({"problem": problem, "start": [-2], "steps": 40, "run": [{"rate": 0.25}]} | keys)


def asking():
    return parabola(question="What is w after two steps?", answer="A half.", task={"kind": "number", "value": -0.5})


@pytest.fixture
def placing(studio):
    """The first lesson's task: to drag the line y = 7 − x to the points."""
    user = studio("loss", scene=3, study=True, size=(1366, 768))
    user.settle()
    return user


def play_to_the_end(user):
    user.playback.stop_at(user.scene.steps)
    user.settle()


@pytest.mark.parametrize(("text", "number"), [("-1/2", -0.5), ("0,06 / 0,01", 6), ("3 ÷ −4", -0.75)])
def test_a_fraction_is_a_number(text, number):
    assert read_number(text) == pytest.approx(number)


@pytest.mark.parametrize("text", ["1/0", "1/", "/2", "1/2/3", "1 1/2", "1e300/1e-300"])
def test_a_doubtful_fraction_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        read_number(text)


def test_a_fraction_answers_a_task(studio):
    user = studio(asking(), study=True)
    user.enter("response", "-1/2")
    assert "Right" in message(user)


def test_the_keyboard_goes_on_from_next_scene_to_the_answers_field(studio):
    user = studio(Lesson.of(scene=[parabola(), asking()]), study=True)
    user.find("onward").setFocus()
    user.key("Return")
    user.settle()
    user.key("-", ".", "5", "Return")
    assert "Right" in message(user)


def test_a_roomy_legend_says_what_its_number_is(studio, monkeypatch):
    user = studio(parabola(), study=True)
    user.settle()
    texts = []
    monkeypatch.setattr(legend, "draw_text", lambda painter, x, y, text, *style: texts.append(text))
    painted(user.pane("legend").figure, 0)
    assert "Loss 4" in texts


def test_a_double_click_on_next_scene_keeps_the_next_answer_hidden(studio):
    user = studio("loss", study=True)
    user.press("onward")
    place = user.find("onward").mapTo(user.window, QPoint(20, 10))
    QTest.mouseDClick(user.window.windowHandle(), LEFT, pos=place)
    user.until(lambda: user.session.document.index == 1)
    user.settle()
    assert not user.session.revealed


@pytest.mark.parametrize(
    "act",
    [
        lambda user: user.press("check"),
        lambda user: user.enter("free start.1", "0.5"),
        lambda user: drag(user, (3.5, 3.5), (3.5, 4), (3.5, 5)),
        lambda user: user.click("fit", user.at("fit", 1.5, 7.5)),
    ],
    ids=["check", "field", "drag", "stray click"],
)
def test_after_playing_a_try_shows_the_line_that_is_judged(placing, act):
    problem = placing.scene.problem
    play_to_the_end(placing)
    act(placing)
    assert placing.session.position == 0
    assert placing.scene.problem == problem


def test_the_line_has_knobs_until_its_task_is_over(placing):
    def knobs_are_hollow():
        picture = placing.picture("fit")
        places = [mark.rect.center().toPoint() for mark in placing.pane("fit").figure.knob_marks()]
        return [bool(np.all(picture[place.y(), place.x()] > 240)) for place in places]

    assert knobs_are_hollow() == [True, True]
    placing.press("onward")
    placing.playback.stop_at(0)
    placing.settle()
    assert knobs_are_hollow() == [False, False]


def test_the_tangent_tells_its_slope_once_the_answer_is_out(studio):
    user = studio(asking(), study=True)
    user.settle()
    assert user.pane("contour").figure.slope_words(0) is None
    user.press("onward")
    play_to_the_end(user)
    words = [user.pane("contour").figure.slope_words(step) for step in (0, 1, 40)]
    assert words == ["slope = −4", "slope = −2", "slope = 0"]


@pytest.mark.parametrize(("runs", "label"), [(1, "Rate μ"), (2, "All rates")])
def test_a_lone_run_has_a_rate_and_not_rates(studio, runs, label):
    user = studio(parabola(run=[{"rate": 0.25}] * runs, view={"sliders": ["rates"]}), study=True)
    assert label in [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()]


def test_a_term_explains_itself_when_it_is_clicked(studio):
    user = studio(parabola(notes="Model"))
    QTest.mouseClick(user.find("words").viewport(), LEFT, pos=QPoint(12, 10))
    QTest.qWait(500)  # a tip that is dismissed lingers for a moment
    assert QToolTip.isVisible()
    assert "guesses an answer" in QToolTip.text()
    QToolTip.hideText()


@pytest.mark.parametrize(("name", "term"), [("theta", "Parameter"), ("nabla", "Gradient"), ("(mu)", "Learning rate")])
def test_a_symbol_is_found_by_its_name(studio, name, term):
    user = studio(parabola())
    user.key("F1")
    window = user.window.findChild(HelpWindow)
    window.search.setText(name)
    assert window.terms.toPlainText().startswith(term)


def test_the_arrow_of_an_update_is_explained():
    assert "becomes" in terms_of(r"w \leftarrow w - 1")[0].meaning
