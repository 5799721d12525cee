"""Starting, playing and reading a race in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from gdstudio import api
from gdstudio.lesson.model import Lesson
from tests.driver import painted
from tests.readings import all_digits
from tests.scenes import FIVE_POINTS, curve, scene


def test_it_opens_on_the_comparison_already_drawn(studio):
    user = studio()
    assert [run.schedule.kind for run in user.scene.run] == ["constant", "inverse_scaling", "adaptive", "optimal"]
    assert (user.playback.step, user.playback.playing) == (20, False)
    assert user.pane("legend").figure.reading(0, 20) == ("0.09243", "still descending")
    assert len(user.pane("contour").extra_marks()) == 1


def test_a_click_places_the_start_and_plays_to_the_end(studio):
    user = studio(scene(speed=100))
    user.click("contour", user.at("contour", -0.5, 1.5))
    assert user.scene.start == pytest.approx((-0.5, 1.5), abs=0.02)
    assert user.playback.playing
    assert user.pane("contour").extra_marks() == []
    user.until(lambda: not user.playback.playing)
    assert user.playback.step == 20
    assert user.session.snapshot.reading(0, 20).loss == api.run(user.scene)[0].losses[-1]


def test_a_shaky_click_is_a_click_and_one_on_an_axis_is_not(studio):
    user = studio()
    user.click("contour", QPoint(10, 200))
    assert user.scene.start == (0.5, 2.9)
    point = user.at("contour", 1, 2)
    user.drag("contour", point, point + QPoint(4, 3))
    assert user.scene.start == pytest.approx((1, 2), abs=0.02)
    assert user.scene.view.zoom is None


def test_dragging_the_start_redraws_the_trails_and_is_undone_as_one(studio):
    user = studio()
    before = user.picture("loss")
    user.drag("contour", *(user.at("contour", x, 2.9) for x in (0.5, 0.8, 1.2)), release=False)
    assert user.scene.start == pytest.approx((1.2, 2.9), abs=0.02)
    assert (user.picture("loss") != before).any()
    user.key("Ctrl+Z")
    assert user.scene.start == (0.5, 2.9)


def test_the_rest_of_the_path_is_previewed_unless_a_question_is_open(studio):
    for question, previewing in (("", True), ("Where will it end?", False)):
        user = studio(scene(question=question), step=2)
        user.drag("contour", user.at("contour", 1, 2), user.at("contour", 0.5, 1.5), release=False)
        assert bool(list(user.pane("contour").figure.underlay(draft=True))) == previewing


def test_keys_drive_the_playback(studio):
    user = studio()
    for key, step in (("Home", 0), ("Right", 1), ("Right", 2), ("Left", 1), ("End", 20)):
        user.key(key)
        assert (user.playback.step, user.find("step count").text()) == (step, f"step {step} / 20")
    user.key("+", "Space")
    assert user.playback.playing
    assert user.scene.steps_per_second == 8
    user.key("Space")
    assert not user.playback.playing
    assert not user.session.document.modified


def test_markers_glide_between_steps(studio):
    user = studio(scene(speed=1), play=True)
    user.until(lambda: user.playback.position > 0.05)
    figure = user.pane("contour").figure
    middle = np.mean([figure.pixel_of(0, 0), figure.pixel_of(0, 1)], axis=0)
    assert figure.marks(0.5)[-1].rect.center().toTuple() == pytest.approx(middle)
    assert user.playback.position % 1


def test_the_timeline_scrubs(studio):
    user = studio()
    timeline = user.find("timeline")
    user.drag("timeline", QPoint(20, 8), QPoint(timeline.width() // 2, 8))
    assert user.playback.step == 10


def test_extending_keeps_the_past(studio):
    user = studio(scene({"schedule": "cosine"}))
    past = api.run(user.scene)[0].points
    user.key("E")
    assert (user.scene.steps, user.playback.playing) == (40, True)
    assert user.playback.step >= 20
    assert (api.run(user.scene)[0].points[:21] == past).all()


def test_what_was_inked_step_by_step_is_the_figure(studio):
    user = studio(scene({}, {"optimizer": "momentum"}, steps=150, noise=1, speed=300), play=True)
    user.until(lambda: not user.playback.playing)
    for name in ("loss", "rate", "table"):
        assert np.mean(np.abs(user.picture(name) - painted(user.pane(name).figure, 150)) > 90) < 0.01
    user.settle()
    for name in ("loss", "rate", "table"):
        assert (user.picture(name) == painted(user.pane(name).figure, 150)).all()


@all_digits()
def test_hovering_gives_values_and_marks_the_step_in_every_pane(studio):
    user = studio()
    before = {name: user.picture(name) for name in ("loss", "rate", "fit")}
    x, y = user.session.snapshot.place(0, 1)
    user.hover("contour", user.at("contour", x, y))
    assert user.session.hover.step == 1
    assert f"w₁ = {y:.10g}" in user.pane("contour").figure.card_lines(user.session.hover)
    assert all((user.picture(name) != picture).any() for name, picture in before.items())


def test_zoom_pan_and_reset(studio):
    user = studio()
    home = user.pane("contour").figure.frame
    point = user.at("contour", 0.73, 1.5)
    user.wheel("contour", point, 10)
    frame = user.pane("contour").figure.frame
    (x0, x1), (y0, y1) = frame.ranges
    assert x1 - x0 < 0.2
    assert (x1 - x0) / frame.width == pytest.approx((y1 - y0) / frame.height)
    assert frame.to_data(point) == pytest.approx(home.to_data(point), abs=0.01)
    user.drag("contour", point, point + QPoint(30, 0), point + QPoint(60, 0))
    assert user.pane("contour").figure.frame.x.span[0] == pytest.approx(x0 - 60 * (x1 - x0) / frame.width)
    user.key("0")
    assert user.pane("contour").figure.frame == home


@pytest.mark.parametrize("notches", [40, 400, -400])
def test_contours_follow_any_zoom(studio, notches):
    user = studio(scene())
    for __ in range(10):
        user.wheel("contour", user.at("contour", 0, 0), notches // 10)
    assert len(np.unique(user.picture("contour")[60:-60, 60:-90].reshape(-1, 3), axis=0)) > 12


@pytest.mark.parametrize("rate", [0.4, 50, 1e30])
def test_divergence_is_a_result(studio, rate):
    user = studio(scene({}, {"rate": rate, "color": "#ff0000"}, steps=1000))
    user.settle()
    assert user.pane("legend").figure.reading(1, 1000)[1] == "diverged at step 1"
    assert user.pane("loss").figure.frame.y.span[1] < 10
    red = (np.abs(user.picture("contour") - (0, 0, 255)) < 70).all(axis=2)
    assert 0 < red.mean() < 0.05
    # The gradient at (1, 2) is (4, 13): the trail leaves along that line.
    on_the_way = user.at("contour", 1 - 4 * 0.05, 2 - 13 * 0.05)
    assert red[on_the_way.y(), on_the_way.x()]


def test_a_long_race_is_computed_between_frames(studio):
    user = studio(scene())
    user.tab("Problem")
    user.enter("steps", "200000")
    assert user.session.snapshot.reached < 200_000
    user.settle()
    assert user.find("step count").text() == "step 200000 / 200000"


def test_the_table_lists_every_run_from_the_current_step_back(studio):
    user = studio("gradient-descent", scene=2, step=30, size=(1920, 1080))
    user.tab("Table")
    figure = user.pane("table").figure
    rows = [figure.cells(row)[:4] for row in figure.rows(30)]
    assert ["30", "2.419", "1.06", "1.059"] in rows[:2]
    assert rows[2][0] == "29"
    with all_digits():
        rows = [[float(cell) for cell in figure.cells(row)[:4]] for row in figure.rows(30)]
    assert pytest.approx([30, 2.419408, 1.060085, 1.058738], abs=5e-7) in rows[:2]
    assert pytest.approx([30, 2.348215, 1.262497, 1.026336], abs=5e-7) in rows[:2]


def test_undoing_into_another_scene_while_a_race_plays_shows_that_scene(studio):
    user = studio(Lesson.of(scene=[scene({}, {}, view={"selected": 2}), scene()]))
    user.enter("rate", "0.2")
    user.session.go_to(1)
    user.playback.play()
    user.playback.position = 3.5  # as between two read-outs
    user.session.undo()
    assert (user.session.document.index, user.playback.playing) == (0, False)
    assert user.find("step count").text() == "step 20 / 20"


def test_the_table_keeps_the_last_numbers_when_every_run_has_blown_up(studio):
    user = studio(scene({"rate": 1e30}, steps=200, view={"detail": "table"}))
    table = user.pane("table").figure
    top = table.rows(200)[0]
    assert 0 < top.step < 20
    assert len(table.cells(top)) == len(table.headings)


def test_the_hint_keeps_clear_of_the_start(studio):
    pane = studio(scene(start=[-2, -29], view={"range": [[-3, 3], [-30, 30]]})).pane("contour")
    assert pane.extra_marks()[0].rect.bottom() < pane.figure.start_pixel[1] - 12


def test_the_log_tab_is_off_while_losses_are_negative(studio):
    user = studio(Lesson.of(scene=[scene(problem=curve("x^2 - 5")), scene()]))
    tabs = user.find("loss_axis tabs")

    def shown():
        user.settle()
        return tabs.tabText(tabs.currentIndex()), tabs.isTabEnabled(0), user.pane("loss").figure.frame.y.logarithmic

    assert shown() == ("Linear scale", False, False)
    assert "Above minimum" in tabs.tabToolTip(0)
    assert not user.session.document.can_undo
    user.tab("Above minimum")
    assert shown() == ("Above minimum", False, True)
    user.command("Next scene")
    assert shown() == ("Log", True, True)


@pytest.mark.parametrize(("intercept", "half"), [(500, 0), (-500, 1), (1e100, 0)])
def test_a_line_that_misses_the_fit_pane_is_pointed_to(studio, intercept, half):
    user = studio(scene({"color": "#ff0000"}, problem=FIVE_POINTS, start=[0, intercept]), step=0)
    plot = user.pane("fit").figure.frame
    red = (user.picture("fit")[plot.top : plot.top + plot.height] == (0, 0, 255)).all(axis=2)
    halves = [part.sum() for part in np.array_split(red, 2)]
    assert halves[half] > 20
    assert not halves[1 - half]
