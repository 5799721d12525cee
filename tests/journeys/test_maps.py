"""Outcome maps in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from gdstudio import api
from gdstudio.figures.map.figure import MapFigure
from gdstudio.figures.map.scale import basin_color
from gdstudio.lesson.settings import run_settings
from gdstudio.work.progress import finish
from tests.driver import painted
from tests.scenes import curve, scene

TWO_WELLS = {"formula": "(x^2 - 1)^2 + y^2", "parameters": ["x", "y"]}
# The bowl's largest curvature is 4 + √5.
LIMIT = 2 / (4 + 5**0.5)


def mapped(studio, *runs, view=None, opening=None, **keys):
    user = studio(scene(*runs, view={"main": "map"} | (view or {}), **keys), **opening or {})
    user.settle()
    return user


def pixel(user, *values):
    return QPointF(*user.pane("map").figure.pixels_of(*values)).toPoint()


def point_at(user, point):
    """In two moves: one to where the pointer already is would send no event."""
    user.hover("map", point + QPoint(1, 1))
    user.hover("map", point)


def color_at(user, *values):
    point = pixel(user, *values)
    return "#{:02x}{:02x}{:02x}".format(*user.picture("map")[point.y(), point.x(), ::-1])


def test_each_start_has_the_colour_of_the_well_that_it_falls_into(studio):
    user = studio(scene({"rate": 0.05}, problem=TWO_WELLS, steps=40, view={"range": [[-1.5, 1.5], [-1.5, 1.5]]}))
    user.tab("Map")
    user.choose("map measure", "minimum")
    user.settle()
    assert user.pane("map").figure.supplied.stride == 1
    for index, minimum in enumerate(user.session.snapshot.landscape.minima):
        assert color_at(user, 0.5 * minimum.x, -1) == basin_color(index)
    assert color_at(user, -0.5, -1) != color_at(user, 0.5, -1)
    assert user.find("map up") is None


@pytest.mark.parametrize("over", [[], ["rate"], ["rate", "optimizer.momentum"], ["schedule.warmup", "noise"]])
def test_a_click_adopts_the_run_that_hovering_showed_and_the_map_holds(studio, over):
    user = mapped(studio, {"optimizer": "momentum"}, view={"map": {"over": over}})
    pane, before = user.pane("map"), user.picture("map")
    point = pane.figure.frame.rect.center().toPoint() - QPoint(60, 40)
    outcomes, frame = pane.figure.supplied, pane.figure.frame
    point_at(user, point)
    assert (user.picture("map") != before).any()
    previewed = pane.previewed.history(20)
    user.click("map", point)
    run = api.run(user.scene)[0]
    assert (run.losses == previewed.losses).all()
    cell = [axis.index(value) for axis, value in zip(outcomes.axes, pane.figure.current, strict=False)]
    assert outcomes.loss[(*cell, 0)[1], cell[0]] == pytest.approx(run.losses[-1], rel=1e-9)
    assert pane.figure.frame == frame
    assert pane.figure.marks(20)[-1].rect.center().x() == pytest.approx(point.x(), abs=4)


def test_the_pickers_choose_settings_and_the_limit_is_the_edge_of_divergence(studio):
    user = mapped(studio, {"optimizer": "momentum"}, steps=100)
    user.choose("map across", "rate")
    user.choose("map up", "optimizer.momentum")
    user.settle()
    figure = user.pane("map").figure
    rates, momenta = figure.limit
    assert rates == pytest.approx(LIMIT * (1 + momenta))
    across, up = np.meshgrid(*(axis.values for axis in figure.request.axes))
    assert figure.measured.failed[across > 1.05 * LIMIT * (1 + up)].all()
    assert not figure.measured.failed[across < 0.99 * LIMIT * (1 + up)].any()
    user.choose("map across", "")
    assert user.scene.view.map.over == ()


@pytest.mark.parametrize("keys", [{"problem": TWO_WELLS}, {"run": [{"rate": 0.1, "optimizer": "adam"}]}])
def test_a_limit_that_is_not_exact_is_not_drawn(studio, keys):
    assert mapped(studio, view={"map": {"over": ["rate"]}}, **keys).pane("map").figure.limit is None


def test_the_sweep_of_a_parabola_is_lowest_where_one_step_lands_on_the_minimum(studio):
    user = mapped(studio, problem=curve("x^2"), steps=2, view={"map": {"over": ["rate"], "range": [[0.1, 2]]}})
    figure = user.pane("map").figure
    rates = figure.request.axes[0].values
    assert max(rates, key=lambda rate: figure.pixel_of(rate, 0)[1]) == pytest.approx(0.5, rel=0.01)


def test_zooming_maps_the_new_ground_and_the_old_map_stands_in_only_until_an_edit(studio):
    user = mapped(studio, view={"map": {"over": ["rate", "noise"]}})
    pane = user.pane("map")
    old = pane.figure.supplied
    pane.zoom_by(2)
    assert (pane.figure.supplied, pane.figure.outcomes) == (None, old)
    user.settle()
    assert np.ptp(pane.figure.supplied.axes[1].span) == pytest.approx(np.ptp(old.axes[1].span) / 2)
    user.session.edit(user.scene.but(steps=21))
    assert pane.figure.outcomes is None


def test_panning_stops_at_a_bound_without_squeezing_the_view(studio):
    user = mapped(studio, view={"map": {"over": ["noise", "schedule.warmup"]}})
    frame = user.pane("map").figure.frame
    point = frame.rect.center().toPoint()
    user.drag("map", *(point + QPoint(20 * n, -20 * n) for n in range(5)))
    assert np.array(user.pane("map").figure.frame.ranges) == pytest.approx(np.array(frame.ranges))


@pytest.mark.parametrize("notches", [60, -60])
@pytest.mark.parametrize("over", [[], ["rate"], ["optimizer.beta1", "optimizer.eps"], ["schedule.warmup"]])
def test_any_zoom_leaves_a_map(studio, over, notches):
    user = mapped(studio, {"optimizer": "adam"}, steps=2, view={"map": {"over": over}})
    for __ in range(12):
        user.wheel("map", user.pane("map").figure.frame.rect.center().toPoint(), notches)
    user.settle()
    assert user.pane("map").figure.supplied.stride == 1
    assert not user.messages


@pytest.mark.parametrize("measure", ["loss", "speed", "minimum"])
@pytest.mark.parametrize("problem", [curve("log(x)"), curve("0*x"), {"formula": "x*y", "parameters": ["x", "y"]}])
def test_a_loss_without_a_minimum_can_be_mapped_and_previewed(studio, problem, measure):
    user = mapped(studio, problem=problem, steps=3, view={"map": {"measure": measure}})
    point_at(user, user.pane("map").figure.frame.rect.topLeft().toPoint() + QPoint(9, 9))
    assert user.pane("map").extra_marks()
    assert user.pane("map").figure.measured


def test_a_question_conceals_the_map_and_a_presentation_has_no_pickers(studio):
    user = mapped(studio, question="Where does it end?", opening={"present": True})
    pane, start = user.pane("map"), user.scene.start
    point = pane.figure.frame.rect.center().toPoint()
    point_at(user, point)
    user.click("map", point)
    assert (pane.figure.computation(), pane.extra_marks(), user.scene.start) == (None, [], start)
    assert (user.picture("map") == 255).mean() > 0.98
    user.session.reveal()
    user.settle()
    assert (user.picture("map") == 255).mean() < 0.6
    assert user.find("map measure") is None


def test_an_export_can_ask_for_an_exact_number_of_cells(studio):
    user = mapped(studio)
    figure = MapFigure(user.session.snapshot, user.pane("map").look, (500, 400))
    figure.cells = 4
    figure.supply(finish(figure.computation().work()))
    assert figure.supplied.loss.shape == (4, 4)
    assert len(np.unique(painted(figure, 20)[100, 60:420], axis=0)) <= 12


def test_the_pickers_offer_the_selected_runs_settings(studio):
    user = mapped(studio, {}, {"optimizer": "adam"}, steps=2)
    user.session.look(selected=2)
    user.settle()
    picker = user.find("map across")
    assert [picker.itemData(index) for index in range(1, picker.count())] == list(run_settings(user.scene, 1))


@pytest.mark.parametrize(("steps", "floored"), [(5, False), (300, True)])
def test_the_key_says_when_losses_lie_below_the_scale(studio, steps, floored):
    figure = mapped(studio, steps=steps, view={"map": {"over": ["rate"]}}).pane("map").figure
    assert any("or less" in entry.text for entry in figure._key(figure.measured, [])) == floored


def test_reset_brings_back_the_range_that_the_lesson_gave_its_map(studio):
    user = studio(scene(view={"main": "map", "map": {"over": ["rate"], "range": [[0.02, 0.24]]}}))
    given = user.scene.view.map
    user.command("Zoom in")
    assert user.scene.view.map != given
    user.key("0")
    assert user.scene.view.map == given
    user.choose("map across", "schedule.warmup")
    user.key("0")
    assert user.scene.view.map.range is None


@pytest.mark.parametrize("value", [5e-324, 1e-300, 1e-101, 1e100])
@pytest.mark.parametrize("name", ["rate", "noise", "optimizer.eps", "schedule.min_rate"])
def test_a_setting_at_its_extreme_has_a_map_and_a_slider(studio, name, value):
    rate = max(value, 0.1) if name == "schedule.min_rate" else 0.1
    plain = scene(
        {"optimizer": "adam", "schedule": "cosine", "rate": rate}, view={"main": "map", "map": {"over": [name]}}
    )
    user = studio(run_settings(plain, 0)[name].apply(value))
    user.settle()
    low, high = user.pane("map").figure.frame.x.span
    assert low < high
    assert user.pane("map").figure.supplied
