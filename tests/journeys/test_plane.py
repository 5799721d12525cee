"""A problem of many parameters is shown on a plane, which says what it is and holds still."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication, QComboBox, QToolButton

from gdstudio import api
from gdstudio.common.errors import InputError
from gdstudio.engine.run.race import Race
from gdstudio.export.pictures.sheet import Sheet
from gdstudio.export.request import Shot
from gdstudio.figures.landscape.section_caption import caption_text
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.model import Scene
from gdstudio.plotting.colour_bar import level_labels
from gdstudio.session.moved_start import started_at
from gdstudio.session.snapshot import Snapshot
from gdstudio.work.progress import finish, stop_if_cancelled

MOONS = {"dataset": {"kind": "moons", "rows": 40}, "network": {"hidden": [5]}, "loss": "cross_entropy"}
BOWL = {"formula": "(a - 1)^2 + 2*(b + 1)^2 + 3*(c - 2)^2 + a*c", "parameters": ["a", "b", "c"]}


def network(*rates, **keys):
    runs = [{"rate": rate, "optimizer": "adam"} for rate in rates or (0.02, 0.2)]
    return Scene.of(**{"problem": MOONS, "run": runs, "steps": 100, "record_every": 10, "speed": 2} | keys)


def bowl(**keys):
    return Scene.of(problem=BOWL, start=[3, 2, -1], run=[{"rate": 0.05}, {"rate": 0.2}], steps=60, **keys)


def opened(studio, scene):
    user = studio(scene)
    user.settle()
    return user


def with_rates(scene, *rates):
    return scene.but(run=[run.but(rate=rate) for run, rate in zip(scene.run, rates, strict=True)])


def exported(scene, pane="contour"):
    sheet = Sheet(Shot(scene, panes=(pane,)), (500, 400))
    finish(sheet.preparing())
    sheet.image(scene.steps)
    return sheet.placed[0].figure


def plane_menu(user):
    menu = user.find("plane").menu()
    menu.aboutToShow.emit()
    return menu


def test_the_plane_and_its_share_are_those_of_the_singular_values():
    snapshot = Snapshot.finished(network(0.02, 0.1, 0.4))
    moves = np.vstack([snapshot.history(run).points for run in range(3)]) - snapshot.scene.start_point
    __, sizes, directions = np.linalg.svd(moves)
    np.testing.assert_allclose(np.abs(snapshot.section.plane.directions @ directions[:2].T), np.eye(2), atol=1e-8)
    assert f"holds {int(100 * (sizes[:2] ** 2).sum() / (sizes**2).sum())}% of" in caption_text(snapshot)
    assert snapshot.landscape.minima == ()


def test_levels_close_to_a_floor_have_different_labels():
    labels, __ = level_labels([0.000226, 0.000231, 0.5])
    assert len({text for __, text in labels}) == 3


def test_a_run_that_blows_up_does_not_take_the_plane():
    calm = with_view(bowl(), plane="principal")
    wild = calm.but(run=[*calm.run, {"rate": 5}])
    assert Snapshot.finished(wild).section.ranges == Snapshot.finished(calm).section.ranges


@pytest.mark.parametrize("pane", ["contour", "surface"])
def test_an_export_has_the_true_loss_on_the_plane(qapp, pane):
    figure = exported(network(), pane)
    relief = figure.relief
    places = np.stack(np.meshgrid(relief.x, relief.y), axis=-1)[::7, ::7]
    points = figure.snapshot.section.plane.points(places.reshape(-1, 2))
    losses = figure.scene.problem.objective.loss.at_points(points)
    assert figure.supplied.final
    np.testing.assert_allclose(relief.z[::7, ::7].ravel(), losses, rtol=0.01)


def test_a_click_moves_a_networks_start_and_the_plane_stays_for_good(studio, tmp_path):
    user = opened(studio, network())
    before = user.session.snapshot.section
    figure = user.pane("contour").figure
    point = figure.frame.rect.center().toPoint() + QPoint(20, -50)
    user.click("contour", point)
    user.playback.stop_at(100)
    user.settle()
    assert user.session.snapshot.section is before
    assert user.pane("contour").figure.start_pixel == pytest.approx((point.x(), point.y()), abs=1)
    assert max(len(repr(weight)) for weight in user.scene.start) <= 8

    user.session.document.path = tmp_path / "moved.gdlesson"
    user.window.files.save()
    user.until(lambda: not user.session.document.modified)
    again = exported(api.load(tmp_path / "moved.gdlesson").scene[0]).snapshot
    np.testing.assert_allclose(again.section.plane.directions, before.plane.directions, atol=1e-3)
    np.testing.assert_allclose(again.section.plane.origin, before.plane.origin, atol=0.02)
    assert again.landscape.ranges == before.ranges

    user.key("Ctrl+Z")
    assert user.scene == network()


def test_a_drag_keeps_the_start_under_the_pointer(studio):
    user = opened(studio, network())
    start = QPoint(*map(round, user.pane("contour").figure.start_pixel))
    end = start + QPoint(60, 40)
    user.drag("contour", start, start + QPoint(20, 20), end)
    user.settle()
    assert user.pane("contour").figure.start_pixel == pytest.approx((end.x(), end.y()), abs=1)
    plane_menu(user).actions()[0].trigger()
    user.settle()
    assert user.scene.view.directions is None
    assert user.session.snapshot.section.basis == "race"


def test_the_plane_holds_while_the_race_plays_and_fits_again_at_rest(studio):
    user = opened(studio, network())
    before = user.session.snapshot.section
    user.playback.play()
    user.session.edit(with_rates(user.scene, 0.5, 0.001))
    user.until(lambda: user.session.race.complete)
    assert user.session.snapshot.section is before
    user.playback.pause()
    assert user.session.snapshot.section.ranges == Snapshot.finished(user.scene).section.ranges != before.ranges


def test_an_open_question_has_the_same_picture_whatever_the_answer(studio):
    user = opened(studio, network(question="Which run ends lowest?"))
    user.session.edit(with_rates(user.scene, 0.001, 0.5))
    user.settle()
    picture = user.picture("contour")
    user.session.edit(with_rates(user.scene, 0.5, 0.001))
    user.settle()
    np.testing.assert_array_equal(user.picture("contour"), picture)
    user.playback.seek(30)
    assert user.session.snapshot.section.basis == "start"
    assert "%" not in caption_text(user.session.snapshot)
    user.session.reveal()
    assert "%" in caption_text(user.session.snapshot)


def test_a_plane_no_longer_claims_the_slope_at_a_start_that_was_moved(studio):
    user = opened(studio, network(question="Which run ends lowest?"))
    assert "slope at the start" in caption_text(user.session.snapshot)
    (left, right), (bottom, top) = user.session.snapshot.landscape.ranges
    user.session.edit(started_at(user.session.snapshot, user.scene, (2 * left + right) / 3, (bottom + top) / 2))
    user.settle()
    assert caption_text(user.session.snapshot) == "Trails are projected onto a plane."


@pytest.mark.parametrize("name", ["contour", "surface"])
def test_the_button_that_enlarges_a_presented_plane_keeps_off_its_caption(studio, name):
    user = studio(network(view={"panes": [name, "loss"]}), present=True)
    user.settle()
    pane = user.pane(name)
    card = pane.parentWidget()
    QApplication.sendEvent(card, QEnterEvent(QPointF(), QPointF(), QPointF()))
    button = card.findChild(QToolButton, "enlarge")
    assert button.isVisible()
    assert button.geometry().translated(-pane.pos()).bottom() < pane.figure.plot_size[1]


def test_two_parameters_are_chosen_on_the_pane(studio):
    user = opened(studio, bowl())
    assert user.session.snapshot.surface.axes == ("a", "b")
    picker = plane_menu(user).findChild(QComboBox, "plane up")
    picker.setCurrentText("c")
    picker.activated.emit(picker.currentIndex())
    user.settle()
    assert user.scene.view.plane == ("a", "c")
    # The best run has brought b to −1.
    assert user.session.snapshot.surface.shown.values(2.0, 1.0) == pytest.approx(1 + 3 + 2)
    user.click("contour", user.at("contour", 1, 1))
    assert user.scene.start == pytest.approx((1, 2, 1), abs=0.03)


def test_a_scene_of_two_parameters_has_no_plane_to_choose(studio):
    assert not opened(studio, "schedules").find("plane")


@pytest.mark.parametrize("plane", ["pca", ["a"], ["a", "a"], [1, 2]])
def test_a_plane_that_is_none_is_refused(plane):
    with pytest.raises(InputError, match="two different parameters"):
        bowl(view={"plane": plane})


@pytest.mark.parametrize("pane", ["contour", "loss"])
def test_heads_glide_along_the_line_between_two_records(studio, pane):
    figure = opened(studio, network()).pane(pane).figure
    first, between, second = (np.array(figure.pixel_of(1, step)) for step in (10, 13, 20))
    np.testing.assert_allclose(between, first + 0.3 * (second - first))
    assert np.linalg.norm(second - first) > 3
    ink = [stroke.segments for stroke in figure.strokes(0, 13) if len(stroke.segments)]
    np.testing.assert_allclose(ink[1][-1, 2:], between, atol=1)


def test_the_panes_stay_until_an_edits_first_result(studio, monkeypatch):
    user = opened(studio, network())
    go = threading.Event()
    advance = Race.advance

    def held(*arguments):
        while not go.wait(0.005):
            stop_if_cancelled()
        return advance(*arguments)

    monkeypatch.setattr(Race, "advance", held)
    user.session.edit(with_rates(user.scene, 0.5, 0.001))
    assert user.session.ready
    user.until(lambda: user.find("race progress"))
    go.set()
    user.settle()
    assert user.pane("contour").figure.scene is user.scene
