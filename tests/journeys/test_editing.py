"""The forms: runs, methods, problems and data."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QLocale, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QToolButton

from gdstudio import api
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.lesson.files.presets import preset_names
from gdstudio.lesson.library import problem_scene
from gdstudio.lesson.model import Lesson
from gdstudio.ui.controls.number_field import read_number
from tests.driver import LEFT, RIGHT
from tests.scenes import FIVE_POINTS, curve, scene


@pytest.mark.parametrize("locale", ["en_US", "es_ES", "ru_RU"])
def test_number_fields_read_every_spelling_under_every_locale(studio, locale):
    QLocale.setDefault(QLocale(locale))
    user = studio(scene())
    for text, value in (("0.03", 0.03), ("0,04", 0.04), ("5e-2", 0.05), (" 6,5E−2 ", 0.065)):
        user.enter("rate", text)
        assert user.scene.run[0].rate == value
    QLocale.setDefault(QLocale.c())


def test_a_count_may_have_thousands_separators():
    assert [read_number(text, whole=True) for text in ("10,000", "10.000", "10 000", "1e4")] == [10_000] * 4
    assert read_number("10,000") == 10


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("noise", "nan", "not a number"),
        ("noise", "-1", "at least 0"),
        ("steps", "1000000000", "at most 200000"),
        ("steps", "2.5", "whole number"),
        ("formula", "9^9^9^9", "finite"),
        ("formula", "x + __import__('os')", "no meaning"),
    ],
)
def test_bad_input_is_named_beside_its_field_and_changes_nothing(studio, name, text, cause):
    user = studio(scene())
    user.tab("Problem")
    user.settle()
    user.find(name).setText(text[:-1])
    before, picture = user.scene, user.picture("contour")
    user.find(name).setFocus()
    QTest.keyClicks(user.find(name), text[-1])
    user.key("Return")
    assert cause in user.fault()
    assert user.scene is before
    assert user.find(name).text() == text
    assert (user.picture("contour") == picture).all()


def test_a_number_that_was_typed_but_not_entered_counts_for_a_command(studio):
    user = studio(scene())
    user.enter("rate", "0.2", finish=False)
    user.key("Ctrl+G")
    assert [run.rate for run in user.scene.run] == [0.2, 0.2]


def test_runs_are_added_duplicated_renamed_hidden_and_removed(studio):
    user = studio(scene({"name": "first"}))
    user.press("duplicate")
    user.press("add")
    user.enter("name", "<b>lr<0.1")
    assert [run.label for run in user.scene.run] == ["first", "first 2", "<b>lr<0.1"]
    runs = user.find("runs")
    QTest.mouseClick(runs.viewport(), LEFT, pos=runs.visualItemRect(runs.item(1)).topLeft() + QPoint(9, 12))
    assert user.session.snapshot.visible == [0, 2]
    user.press("remove")
    user.press("remove")
    user.press("remove")
    assert [run.label for run in user.scene.run] == ["first"]
    assert "at least one run" in user.fault()


def test_hiding_every_run_leaves_a_picture(studio):
    user = studio(scene({"hidden": True}, problem=FIVE_POINTS), play=True)
    user.until(lambda: user.playback.step > 0)
    assert user.pane("legend").figure.entries == {}


def test_one_slider_moves_all_rates_and_keeps_their_ratio(studio):
    user = studio(scene({"rate": 0.1}, {"rate": 0.05}, {"rate": 0.2, "ghost": True}))
    user.drag("rates slider", QPoint(30, 8), QPoint(20, 8))
    first, second, ghost = (run.rate for run in user.scene.run)
    assert first < 0.05
    assert (second, ghost) == (pytest.approx(first / 2), 0.2)
    user.key("Ctrl+Z")
    assert user.scene.run[0].rate == 0.1


def test_every_method_can_be_chosen_and_shows_its_rule(studio):
    user = studio(scene())
    for name, kinds in (("schedule", SCHEDULES), ("optimizer", OPTIMIZERS)):
        for kind in kinds:
            user.choose(name, kind)
            assert getattr(user.scene.run[0], name).kind == kind
            view = user.find(f"{name} rule")
            assert len(view.rows) == len(view.lines) > 0


@pytest.mark.parametrize("name", ["ackley", "beale"])
def test_a_long_formula_is_broken_into_rows_that_can_be_read(studio, name):
    user = studio(problem_scene(name))
    user.tab("Problem")
    view = user.find("problem formula")
    assert len(view.rows) > 1
    assert all(size >= 11 and box.width * size < view.width() + 1 for box, size in view.rows)


def test_a_formula_that_cannot_fit_is_left_out_and_not_cut_short(studio):
    user = studio(scene(problem=curve("1+x(" * 30 + "1.5" + ")" * 30)))
    user.tab("Problem")
    view = user.find("problem formula")
    assert view.lines
    assert not view.rows


def test_a_refused_model_leaves_nothing_behind_for_the_next_scene(studio):
    first, second = scene(problem=FIVE_POINTS | {"model": "1000*w*x + b"}), scene({"rate": 0.01}, problem=FIVE_POINTS)
    rates = []
    for slips in (False, True):
        user = studio(Lesson.of(scene=[first, second]))
        user.tab("Problem")
        if slips:
            user.enter("formula", "(")
        user.command("Next scene")
        user.enter("formula", "1000*w*x + b")
        rates.append(user.scene.run[0].rate)
    assert rates[0] == rates[1] < 0.0001


def test_a_refused_choice_is_explained_and_put_back(studio):
    user = studio(scene({"optimizer": "adam"}))
    user.choose("schedule", "backtracking")
    assert "A line search works only" in user.fault()
    assert user.find("schedule").currentData() == "constant"


def test_a_schedule_is_typed_or_drawn(studio):
    user = studio(scene())
    user.choose("schedule", "formula")
    user.enter("schedule.formula", "rate/2^t")
    assert api.run(user.scene)[0].rates[:3].tolist() == [0.1, 0.05, 0.025]
    user.choose("schedule", "points")
    user.drag("rate", user.at("rate", 9, 0.07), user.at("rate", 8, 0.05), user.at("rate", 5, 0.04))
    user.click("rate", user.at("rate", 14, 0.1))
    user.click("rate", user.at("rate", 19, 0.02), RIGHT)
    points = user.scene.run[0].schedule.values["points"]
    assert np.array(points) == pytest.approx(np.array([(0, 1), (5, 0.4), (14, 1)]), abs=0.03)


def test_the_limit_is_marked_and_one_click_sets_the_best_rate(studio):
    user = studio()
    assert user.pane("rate").figure.caption == "stability limit: 0.03263"
    user.press("more")
    user.press("best rate")
    assert user.scene.run[0].rate == pytest.approx(0.030858, abs=5e-7)
    assert "local" in studio(problem_scene("rosenbrock")).pane("rate").figure.caption
    assert studio(scene(problem=curve("80000*x^2"))).pane("rate").figure.caption == "stability limit: 1.25·10⁻⁵"


def test_a_branch_shares_the_past_and_a_ghost_stays_behind(studio):
    user = studio(scene({"optimizer": "momentum"}), step=8)
    user.press("pin")
    user.press("branch")
    user.enter("branch rate", "0.01")
    parent, __, branch = api.run(user.scene)
    assert (branch.points[:9] == parent.points[:9]).all()
    assert branch.rates[7:9].tolist() == [0.1, 0.01]
    user.click("contour", user.at("contour", -1, 1))
    assert (api.run(user.scene)[1].points == parent.points).all()


def test_the_fair_race_tunes_every_rate_as_one_edit(studio):
    user = studio(scene({"rate": 1e-4}, {"rate": 5, "optimizer": "momentum"}))
    before = user.scene
    user.press("fair")
    user.until(lambda: user.scene is not before)
    assert all(history.losses[-1] < 1 for history in api.run(user.scene))
    user.key("Ctrl+Z")
    assert user.scene == before


def test_an_edit_cancels_a_fair_race(studio):
    user = studio(scene({"rate": 1e-4}, steps=50_000))
    user.press("fair")
    user.enter("rate", "0.001")
    user.until(lambda: not user.session.jobs.busy)
    assert (user.scene.run[0].rate, user.messages) == (0.001, [])


def test_a_surface_is_seen_as_it_is_typed(studio):
    user = studio(scene())
    user.tab("Problem")
    user.enter("formula", "2x² + |y| +", finish=False)
    assert user.scene.problem.formula == "2x² + |y| "
    assert "ends too early" in user.fault()
    user.enter("formula", "k·θ²")
    user.enter("constants.k", "0,5")
    assert (user.fault(), user.scene.problem.constants) == ("", {"k": 0.5})
    assert user.pane("contour").figure.frame.y.title == "Loss"
    user.enter("constants.k", "2")
    assert api.run(user.scene)[0].losses[0] == pytest.approx(2 * user.scene.start[0] ** 2)


def test_a_start_outside_the_domain_is_refused(studio):
    user = studio(scene(problem=curve("x - log(x)"), view={"range": [[-2, 4], [0, 5]]}))
    user.click("contour", user.at("contour", -1, 2))
    assert user.scene.start == (1,)
    assert "not defined" in user.messages[0]


def test_the_picker_shows_every_problem_and_loads_one(studio):
    user = studio()
    user.key("Ctrl+P")
    buttons = user.window.findChild(QDialog).findChildren(QToolButton)
    user.until(lambda: not any(button.icon().isNull() for button in buttons))
    assert sorted(button.objectName() for button in buttons) == preset_names()
    user.press("himmelblau")
    assert user.scene.problem == problem_scene("himmelblau").problem
    assert len(user.session.snapshot.landscape.minima) == 4


def test_data_points_are_added_dragged_and_deleted(studio):
    user = studio(scene({"rate": 0.01}, problem=FIVE_POINTS))
    before = user.session.snapshot.landscape
    user.click("fit", user.at("fit", 1.5, 10))
    user.drag("fit", user.at("fit", 4, 12), user.at("fit", 4, 8), user.at("fit", 3.5, 3))
    user.click("fit", user.at("fit", 0, 2), RIGHT)
    problem = user.scene.problem
    assert problem.x.values == pytest.approx([1, 2, 3, 3.5, 1.5], abs=0.03)
    assert problem.y.values == pytest.approx([4, 5, 7, 3, 10], abs=0.2)
    after = user.session.snapshot.landscape
    assert after.ranges == before.ranges
    assert after.minima[0][:2] == pytest.approx(np.polyfit(problem.x.values, problem.y.values, 1))


def test_pasted_house_prices_need_no_tuning_and_standardizing_rounds_the_valley(studio):
    user = studio()
    rows = [f"{size};{150 * size + 20000 + 900 * (size % 7)},5" for size in range(600, 3000, 110)]
    QApplication.clipboard().setText("\n".join(["size;price", *rows, "1200;n/a"]))
    user.key("Ctrl+V")
    accept = user.window.findChild(QDialogButtonBox).buttons()[0]
    user.until(accept.isEnabled)
    QTest.mouseClick(accept, LEFT)
    assert (user.scene.problem.rows, user.scene.problem.columns) == (22, ("size", "price"))
    assert "24" in user.messages[0]
    assert all(history.losses[-1] < history.losses[0] / 2 for history in api.run(user.scene))
    user.activate()
    user.tab("Problem")
    QTest.mouseClick(user.find("standardize"), LEFT, pos=QPoint(6, 8))
    user.enter("steps", "300")
    slope = np.polyfit(user.scene.problem.x.values, user.scene.problem.y.values, 1)[0]
    assert user.scene.problem.standardize
    assert user.pane("fit").figure.caption(0, 300)[1].startswith(f"price = {slope:.4g}·size")


def test_sample_data_follows_its_noise_and_seed(studio):
    user = studio(scene({"rate": 0.01}, problem=FIVE_POINTS))
    user.tab("Problem")
    user.press("sample data")
    noisy = user.scene.problem
    user.enter("sample noise", "0")
    assert user.scene.problem.y.values == pytest.approx(2.3 * noisy.x.values + 1.4)
    user.enter("sample noise", "0.2")
    assert user.scene.problem == noisy


def test_batches_show_epochs_and_mark_their_rows(studio):
    user = studio(scene({"rate": 0.01, "color": "#ff0000"}, problem=FIVE_POINTS, batch=2, shuffle=False), step=4)
    assert user.find("step count").text() == "step 4 / 20 · epoch 1.3"
    picture = user.picture("fit")
    points = [user.at("fit", *point) for point in zip(FIVE_POINTS["x"], FIVE_POINTS["y"], strict=True)]
    assert [tuple(picture[p.y(), p.x()]) == (0, 0, 255) for p in points] == [False, False, True, True, False]


def test_a_large_nonlinear_fit_is_refined_in_the_background(studio):
    x = np.linspace(0, 3, 2000)
    user = studio(
        scene(problem={"model": "a*exp(-b*x)", "parameters": ["a", "b"], "loss": "mse", "x": x, "y": 1 / (1 + x)}),
        size=(800, 560),
    )
    assert user.pane("contour").figure.supplied is None
    user.settle()
    relief = user.pane("contour").figure.relief
    assert relief.z[3, 5] == pytest.approx(np.mean((relief.x[5] * np.exp(-relief.y[3] * x) - 1 / (1 + x)) ** 2))


def test_the_start_can_be_typed_and_space_still_plays(studio):
    user = studio()
    user.tab("Problem")
    user.enter("start 1", "1,25")
    QTest.keyClick(user.find("start 1"), Qt.Key.Key_Space)
    assert (user.scene.start, user.playback.playing) == ((0.5, 1.25), True)


def test_a_fault_still_shows_after_the_form_was_rebuilt_under_an_earlier_one(studio):
    user = studio(scene({}, {"optimizer": "adam"}))
    user.enter("rate", "x")
    user.session.look(selected=2)
    assert user.fault() == ""
    user.enter("rate", "y")
    assert "“y” is not a number" in user.fault()


def test_sliders_work_around_the_smallest_number(studio):
    user = studio(scene({"schedule": "cosine"}))
    user.enter("rate", "5e-324")
    assert user.scene.run[0].rate == 5e-324
    for name in ("schedule.min_rate slider", "rate slider"):
        user.drag(name, QPoint(30, 8), QPoint(500, 8))
    assert user.scene.run[0].schedule.values["min_rate"] > 0
    assert user.scene.run[0].rate == 1e-299


def test_the_keyboard_does_what_the_mouse_does(studio):
    user = studio(scene({"rate": 0.01}, problem=FIVE_POINTS), step=20)
    (x0, x1), __ = user.pane("contour").figure.frame.ranges
    user.key("Shift+Right")
    assert user.pane("contour").figure.frame.x.span[0] == pytest.approx(x0 - (x1 - x0) / 10)
    user.choose("schedule", "points")
    user.enter("schedule.points", "0 1; 10, 0,5")
    assert user.scene.run[0].schedule.values["points"] == ((0, 1), (10, 0.5))
    user.key("Ctrl+B")
    assert user.scene.run[1].changes[0].at == 10
    user.tab("Problem")
    assert user.find("points").text() == "0 2; 1 4; 2 5; 3 7; 4 12"
    user.enter("points", "0 1; 2 5; 7")
    assert "pairs of numbers" in user.fault()
    user.enter("points", "0 1; 2 5")
    assert user.session.snapshot.landscape.minima[0][:2] == pytest.approx((2, 1))


def test_a_formula_names_its_own_parameters_and_constants(studio):
    user = studio(scene())
    user.tab("Problem")
    user.enter("formula", "θ^4 - θ^2", finish=False)
    assert user.fault() == "Press Enter to make these the parameters: θ."
    user.key("Return")
    assert (user.scene.problem.parameters, user.fault()) == (("θ",), "")
    user.enter("formula", "k*x^2 + y^2")
    assert (user.scene.problem.parameters, user.scene.problem.constants) == (("x", "y"), {"k": 1})
    assert user.find("constants.k slider")
    user.enter("formula", "x2 + y^2")
    assert "x^2 or x*2" in user.fault()
    user.enter("formula", "x1^2 + x2^2")
    assert (user.scene.problem.parameters, user.scene.problem.constants) == (("x1", "x2"), {})


def test_a_typed_model_gets_its_own_view_and_rates_only_when_it_needs_them(studio):
    x = np.linspace(0, 15, 30)
    data = {"model": "w0 + w1*x", "parameters": ["w0", "w1"], "loss": "mse", "x": x, "y": 70 * np.exp(-0.15 * x)}
    user = studio(scene({"rate": 0.005}, problem=data, start=[12, -9], view={"range": [[0, 120], [-12, 4]]}))
    user.tab("Problem")
    user.enter("formula", "w0 + w1*(x - 1)")
    assert (user.scene.start, user.scene.run[0].rate) == ((12, -9), 0.005)
    user.enter("formula", "a*exp(-b*x)")
    assert user.session.snapshot.landscape.minima[0][:2] == pytest.approx((70, 0.15))
    losses = api.run(user.scene)[0].losses
    assert losses[-1] < losses[0] < 1e5
    assert r"\left(-{b}\,{x}\right)" in user.find("problem formula").lines[0]


def test_a_fit_becomes_a_surface_and_comes_back_with_its_data(studio):
    user = studio(scene({"rate": 0.01}, {"rate": 0.005}, problem=FIVE_POINTS, batch=2))
    fit = user.scene
    user.tab("Problem")
    user.choose("kind", "formula")
    user.enter("formula", "x^2 + 3y^2")
    assert user.session.snapshot.landscape.minima[0][:2] == pytest.approx((0, 0), abs=1e-9)
    assert all(history.losses[-1] < history.losses[0] for history in api.run(user.scene))
    user.choose("kind", "model")
    assert (user.scene.problem, user.scene.start, len(user.scene.run)) == (fit.problem, fit.start, 2)


def test_standardizing_survives_data_whose_curvature_overflows(studio):
    problem = FIVE_POINTS | {"model": "w*exp(b*x)", "x": [-1e90, 1e90], "y": [1e90, 0]}
    view = {"range": [[0, 7.4e46], [-1.57e-88, -4.3e-89]]}
    user = studio(scene({"rate": 1e-100}, problem=problem, start=[6.324e46, -6e-89], view=view))
    user.tab("Problem")
    user.find("standardize").click()
    assert user.scene.problem.standardize
    assert 1e-100 <= user.scene.run[0].rate <= 1e100


def test_enter_takes_the_problem_in_focus(studio):
    user = studio()
    user.key("Ctrl+P")
    user.find("saddle").setFocus()
    QTest.keyClick(user.find("saddle"), Qt.Key.Key_Return)
    assert user.scene.problem == problem_scene("saddle").problem


def test_a_handle_does_not_jump_when_grabbed_and_shift_moves_it_finely(studio):
    user = studio()
    slider = user.find("rate slider")
    grip = QPoint(round(slider.value() / slider.maximum() * (slider.width() - 16)) + 2, 8)
    user.drag("rate slider", grip, grip + QPoint(0, 1), release=False)
    assert user.scene.run[0].rate == 0.03
    place = QPointF(grip + QPoint(8, 1))
    keys = Qt.MouseButton.NoButton, LEFT, Qt.KeyboardModifier.ShiftModifier
    QApplication.sendEvent(slider, QMouseEvent(QEvent.Type.MouseMove, place, place, *keys))
    QTest.mouseRelease(slider, LEFT)
    assert 0.032 < user.scene.run[0].rate < 0.035
