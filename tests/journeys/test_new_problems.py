"""The user's own formula, table or start, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from gdstudio import api
from gdstudio.ui.editors.all_rates import all_rates_limit
from tests.analysis.scenes import surface
from tests.analysis.test_new_problems import BEALE, inside
from tests.driver import LEFT
from tests.scenes import scene

HOURS = np.arange(1.0, 9)
SCORES = np.array([45.0, 52, 55, 66, 68, 72, 80, 85])


def paste(user, heading, x, y):
    QApplication.clipboard().setText("\n".join([heading, *(f"{a:g}\t{b:g}" for a, b in zip(x, y, strict=True))]))
    user.key("Ctrl+V")
    accept = user.window.findChild(QDialogButtonBox).buttons()[0]
    user.until(accept.isEnabled)
    QTest.mouseClick(accept, LEFT)
    user.until(lambda: user.scene.problem.rows == len(x))
    user.activate()


def shown(user):
    return user.pane("contour").figure.frame.ranges


def test_beales_function_typed_over_a_bowl_is_descended(studio):
    user = studio("gradient-descent")
    user.tab("Problem")
    user.enter("formula", BEALE)
    histories = api.run(user.scene)
    assert histories[0].points[-1] == pytest.approx((3, 0.5), abs=0.15)
    for history in histories:
        assert history.losses[-1] < history.losses[0] / 20
        assert all(inside(point, shown(user)) for point in history.points)


def test_the_room_sees_the_fit_to_a_pasted_table(studio):
    def presented():
        user.key("F5")
        names = [card.pane_name for card in user.window.view.board.cards]
        user.key("Esc")
        return names

    user = studio()
    paste(user, "hours\tscore", HOURS, SCORES)
    assert presented() == ["contour", "fit", "loss", "rate"]  # the schedules differ
    user = studio(scene())
    paste(user, "hours\tscore", HOURS, SCORES)
    assert presented() == ["contour", "fit", "loss"]
    user.tab("3D")
    assert presented() == ["surface", "fit", "loss"]


def test_the_small_rate_for_raw_data_fits_its_field(studio):
    user = studio(scene({"rate": 2.49e-5}))
    field = user.find("rate")
    for rate in ("2.49e-05", "0.000249"):
        user.enter("rate", rate)
        assert field.cursorPositionAt(QPoint(field.width() - 4, 5)) == len(rate)
        assert field.cursorPositionAt(QPoint(4, 5)) == 0


def test_pasted_scores_are_fitted_and_one_click_ends_the_crawl(studio):
    user = studio()
    paste(user, "hours\tscore", HOURS, SCORES)
    raw = user.scene
    best = np.polyval(np.polyfit(HOURS, SCORES, 1), HOURS)
    intercept, slope = api.run(raw)[0].points[-1]
    assert intercept + slope * HOURS == pytest.approx(best, abs=1)
    user.until(lambda: user.find("Standardize x"))
    assert "raw values of hours" in user.messages[-1]
    user.press("Standardize x")
    assert user.scene.steps <= 50
    assert user.messages == []
    intercept, slope = api.run(user.scene)[0].points[-1]
    assert intercept + slope * (HOURS - HOURS.mean()) / HOURS.std() == pytest.approx(best, abs=1)
    user.key("Ctrl+Z")
    assert user.scene == raw


def test_advice_leaves_with_the_race_that_it_describes(studio):
    user = studio()
    paste(user, "size\tprice", 1000 + 170 * HOURS, 3000 * SCORES)
    user.until(lambda: user.find("Standardize x"))
    user.key("+")
    assert user.find("Standardize x")
    user.key("Ctrl+Z", "Ctrl+Z")
    assert (user.scene.problem.rows, user.find("Standardize x")) == (25, None)


def test_a_typed_formula_that_crawls_says_why(studio):
    user = studio("gradient-descent")
    user.tab("Problem")
    user.enter("formula", "(1 - x)^2 + 100*(y - x^2)^2")
    user.until(lambda: user.messages, seconds=10)
    assert "narrow valley" in user.messages[0]
    user.press("Add Newton’s method")
    assert api.run(user.scene)[-1].points[-1] == pytest.approx((1, 1), abs=0.1)


@pytest.mark.parametrize("lesson", ["schedules", "learning-rate"])
def test_the_view_follows_a_typed_start_and_reset_shows_it(studio, lesson):
    user = studio(lesson)
    home = shown(user)
    first = user.scene.start[0]

    def start_is_shown():
        figure = user.pane("contour").figure
        return figure.frame.rect.contains(*figure.start_pixel)

    user.tab("Problem")
    user.enter("start 0", "40")
    assert start_is_shown()
    user.wheel("contour", QPoint(100, 100), 10)
    assert not start_is_shown()
    user.command("Reset the view")
    assert start_is_shown()
    user.enter("start 0", str(first))
    assert shown(user) == home


def test_the_view_and_the_rates_follow_a_change_to_the_log_loss(studio):
    passed = [0, 0, 1, 0, 1, 0, 1, 1]
    user = studio()
    paste(user, "hours\tpassed", HOURS, passed)
    user.tab("Problem")
    user.choose("loss", "log_loss")
    inputs = np.column_stack([np.ones(8), HOURS])
    best = np.zeros(2)
    for _step in range(20):
        p = 1 / (1 + np.exp(-inputs @ best))
        best -= np.linalg.solve(inputs.T * (p * (1 - p)) @ inputs, inputs.T @ (p - passed))
    assert inside(best, shown(user))
    assert api.run(user.scene)[0].points[-1] == pytest.approx(best, rel=0.15)


def test_the_automatic_view_holds_still_while_a_rate_is_dragged_to_divergence(studio):
    user = studio(surface("x^4 - 3*x^2 + x", {"rate": 0.02}, {"rate": 0.1}, start=[2], steps=60))
    before = shown(user)
    assert before[0][0] < -1.31
    user.drag("rates slider", QPoint(30, 8), QPoint(500, 8))
    assert {history.status for history in api.run(user.scene)} == {"diverged"}
    assert shown(user) == before


def test_all_rates_is_a_factor_when_they_differ_and_its_limit_holds_for_every_run(studio):
    user = studio("learning-rate")
    assert user.find("rates").text() == "×1"
    assert all_rates_limit(user.session) is None  # it would answer the question
    user.session.reveal()
    # On w², the limit is 1, and the highest rate is 1.05.
    assert all_rates_limit(user.session) == pytest.approx(1 / 1.05)
    user.enter("rates", "x0.9")
    assert user.find("rates").text() == "×0.9"
    assert [run.rate for run in user.scene.run] == pytest.approx([0.045, 0.36, 0.945])
    assert all_rates_limit(user.session) == pytest.approx(1 / 1.05)
    user.enter("rates", "2")
    assert user.scene.run[0].rate == pytest.approx(0.1)
    user.key("Ctrl+Z")
    assert user.find("rates").text() == "×0.9"
    user.enter("rate", "0.2")
    assert user.find("rates").text() == "×1"


def test_all_rates_is_the_rate_when_the_runs_share_one(studio):
    user = studio(scene({"rate": 0.1}, {"rate": 0.1, "optimizer": "momentum"}))
    assert user.find("rates").text() == "0.1"
    assert all_rates_limit(user.session) == pytest.approx(2 / np.linalg.eigvalsh([[2, 1], [1, 6]])[-1])
