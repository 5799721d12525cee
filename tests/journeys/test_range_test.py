"""The rate range test, from the menu and from the command line."""

import json

import numpy as np
import pytest

from gdstudio import api, cli
from gdstudio.analysis.range_test.curve import moving_average, range_curve, suggested_rate
from gdstudio.analysis.range_test.scenes import sweep_scene
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.model import Scene

BUTTON = "use the suggested rate"


def scene_on(formula, start, *runs, **keys):
    problem = {"formula": formula, "parameters": ["x", "y"][: len(start)]}
    return Scene.of(problem=problem, start=start, steps=50, run=runs or [{"rate": 1e-4}], **keys)


def swept(scene):
    test = sweep_scene(scene, 0)
    race = test.race()
    race.advance()
    curve = range_curve(race.history(0), test.plans[0])
    return curve, suggested_rate(curve, race.objective, test.plans[0])


def run_the_test(user):
    user.key("Ctrl+L")
    assert user.playback.playing
    assert not user.find(BUTTON)
    user.key("End")
    user.settle()


@pytest.mark.parametrize("curvature", [1e-5, 0.7, 300, 4e6])
def test_on_a_parabola_the_lowest_point_is_the_last_rate_below_the_limit(curvature):
    curve, suggested = swept(scene_on(f"{curvature}*x^2/2", [3]))
    assert curve.rates[curve.lowest] <= 2 / curvature < curve.rates[curve.lowest + 1]
    assert suggested == pytest.approx(0.2 / curvature, rel=0.15)
    expected = curvature * 4.5 * np.cumprod((1 - curve.rates * curvature) ** 2)
    assert curve.losses == pytest.approx(expected, rel=1e-6)
    assert curve.steepest == np.diff(expected[: curve.lowest]).argmin() + 1
    assert curve.losses[-2] < 1.3 * curvature * 4.5 < curve.losses[-1]


def test_in_a_narrow_valley_the_suggestion_stays_below_the_limit():
    curve, suggested = swept(scene_on("(x^2 + 1000*y^2)/2", [10, 1e-30]))
    assert curve.rates[curve.lowest] > 10 * 0.002
    assert suggested < 0.002


@pytest.mark.parametrize("optimizer", [kind for kind in OPTIMIZERS if kind != "formula"])
def test_a_rate_that_is_suggested_lowers_the_loss_with_any_optimizer(optimizer):
    scene = scene_on("(x^2 + 10*y^2)/2", [3, 1], {"rate": 1, "optimizer": optimizer})
    curve, suggested = swept(scene)
    assert bool(suggested) != bool(curve.shortcoming)
    if suggested:
        losses = api.run(scene.but(run=[scene.run[0].but(rate=suggested)]))[0].losses
        assert losses[-1] < losses[0]


@pytest.mark.parametrize(("formula", "start"), [("x^2", [0]), ("x + y", [0, 0])])
def test_without_a_fall_and_a_rise_nothing_is_suggested(formula, start):
    curve, suggested = swept(scene_on(formula, start))
    assert suggested is None
    assert curve.shortcoming


def test_smoothing_has_no_bias_at_the_start():
    assert moving_average(np.array([4.0, 2.0])) == pytest.approx([4, (0.9 * 4 + 2) / 1.9])


def test_the_command_adds_a_scene_and_a_click_takes_its_rate(studio):
    runs = {"rate": 0.01}, {"rate": 1e-4, "schedule": "cosine"}
    scene = scene_on("5*x^2", [3], *runs, view={"selected": 2}, notes="Mine")
    user = studio(scene)
    run_the_test(user)
    assert user.session.document.lesson.scene[0] == scene
    user.press(BUTTON)
    assert user.session.document.index == 0
    assert user.scene.run[1].rate == pytest.approx(0.02, rel=0.15)
    assert user.scene.but(run=[user.scene.run[0], user.scene.run[1].but(rate=1e-4)]) == scene
    user.key("Ctrl+Z", "Ctrl+Z")
    assert user.session.document.lesson.scene == (scene,)


def test_a_test_without_its_scene_tries_the_rate_in_a_new_one(studio):
    user = studio(sweep_scene(scene_on("5*x^2", [3]), 0))
    user.settle()
    user.press(BUTTON)
    assert len(user.session.document.lesson.scene) == 2
    assert user.scene.run[0].schedule.kind == "constant"
    assert user.scene.run[0].rate == pytest.approx(0.02, rel=0.15)


def test_it_is_saved_like_any_scene(studio, tmp_path):
    path = tmp_path / "mine.gdlesson"
    path.write_text(
        "format = 2\n[[scene]]\nstart = [3]\nsteps = 9\nrun = [{ rate = 0.01 }]\n"
        'problem = { formula = "x^2", parameters = ["x"] }\n'
    )
    user = studio(path)
    run_the_test(user)
    user.key("Ctrl+S")
    assert api.load(path).scene[1] == user.scene


def test_a_question_keeps_the_findings_back(studio):
    user = studio(sweep_scene(scene_on("5*x^2", [3]), 0).but(question="Where does it blow up?"))
    assert user.pane("range_test").figure.frame.x.span[1] > 2
    user.key("End")
    user.settle()
    assert not user.find(BUTTON)
    user.key("R")
    user.settle()
    assert user.find(BUTTON)


def test_a_network_on_batches_is_smoothed_and_gets_a_rate_that_works(studio):
    problem = {"dataset": {"kind": "moons"}, "network": {"hidden": [8]}, "loss": "cross_entropy"}
    user = studio(Scene.of(problem=problem, epochs=20, batch=16, run=[{"rate": 1e-6, "optimizer": "adam"}]))
    user.settle()
    run_the_test(user)
    curve = user.pane("range_test").figure.curves[0]
    assert curve.smoothed == pytest.approx(moving_average(curve.losses))
    user.press(BUTTON)
    losses = api.run(user.scene)[0].losses
    assert losses[-1] < losses[0] / 2


def test_from_the_command_line(qtbot, tmp_path, capsys):
    picture = tmp_path / "range.svg"
    assert cli.main(["range", "schedules", "--format", "json", "--out", str(picture)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["suggested"] == swept(api.load("schedules").scene[0])[1]
    assert picture.stat().st_size > 1000
    assert cli.main(["range", "schedules", "--run", "99"]) == 2
    assert "--run" in capsys.readouterr().err


@pytest.mark.parametrize(
    "keys",
    [
        {"vary": {"run.2.rate": [0.01, 0.1]}},
        {"view": {"map": {"over": ["rate", "schedule.step_size"]}}},
    ],
)
def test_a_lesson_can_be_saved_after_a_test_of_a_scene_that_names_other_settings(studio, keys):
    user = studio(scene_on("x^2 + y^2", [1, 2], {"rate": 0.1, "schedule": "step"}, {"rate": 0.05}, **keys))
    user.key("Ctrl+L")
    lesson = user.session.document.lesson
    assert len(lesson.scene) == 2
    assert parse_lesson(lesson_text(lesson)) == lesson
    assert user.messages == []
