"""One scene's race must not quietly answer another's task."""

import pytest

from gdstudio import api
from gdstudio.cli import main
from gdstudio.export.handout.statement import statement
from gdstudio.lesson.files.reading import lesson_text
from gdstudio.lesson.homework.giveaways import giveaways
from gdstudio.lesson.homework.students_copy import students_copy
from gdstudio.lesson.library import assignment_names
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.session.probe import Probe
from tests.homework.classroom import assign

RACE = Scene.of(
    start=[2, 1],
    steps=20,
    problem={"formula": "x^2 + k*y^2", "parameters": ["x", "y"], "constants": {"k": 3}},
    vary={"constants.k": [2, 4]},
    run=[{"name": "slow", "rate": 0.02}, {"name": "fast", "rate": 0.2}],
)
ASKED = RACE.but(question="What is y after a step?", task={"kind": "number", "value": "y", "step": 1})
GOAL = RACE.but(task={"kind": "goal", "free": ["run.1.rate"], "loss": 0.001})


@pytest.mark.parametrize(
    ("other", "tells"),
    [
        (RACE, True),
        (RACE.but(steps=50, seed=4, run=RACE.run[::-1]), True),
        (GOAL, True),
        (GOAL.but(run=[{"rate": 0.001}]), True),  # the asked rate can be typed in
        (ASKED.but(run=[{"rate": 0.1}, {"rate": 0.02, "ghost": True}]), True),
        (ASKED, False),
        (RACE.but(run=[{"rate": 0.001}]), False),
        (RACE.but(run=[{"rate": 0.02, "hidden": True}, {"rate": 0.1}]), False),
        (RACE.but(vary={}), False),
        (GOAL.but(start=[1, 2]), False),
    ],
)
def test_a_scene_that_shows_the_asked_run_is_found(other, tells):
    assert giveaways(Lesson.of(scene=[ASKED, other])) == ({2: [1]} if tells else {})


@pytest.mark.parametrize("name", assignment_names())
def test_the_ready_assignments_have_none(name):
    assert giveaways(api.load(name)) == {}


@pytest.mark.parametrize(("start", "is_read"), [([2, 1], False), ([1, 2], True)])
def test_no_number_can_be_read_off_such_a_race(studio, start, is_read):
    window = studio(students_copy(Lesson.of(scene=[ASKED, GOAL.but(start=start)])), student="a")
    window.press("task 2")
    window.key("End")
    window.settle()
    window.hover("contour", window.at("contour", *window.session.snapshot.place(0, 1)))
    assert window.playback.position == 20
    assert bool(window.session.hover or Probe.of(window.session).place) == is_read
    assert bool(window.pane("legend").figure.reading(0, 1)[0]) == is_read


def test_the_teacher_is_told_in_the_window(studio, tmp_path):
    window = studio(Lesson.of(scene=[ASKED.but(question=""), GOAL]))
    assign(window, tmp_path / "copy.gdlesson")
    first, second = window.find("objections").text().split("\n\n")
    assert first.startswith("Scene 1: Its task has no question")
    assert second.startswith("Scene 2: Students can watch here the run that these tasks ask about: 1.")
    assert not (tmp_path / "copy.gdlesson").exists()


def test_the_command_tells_and_writes_the_copy(tmp_path, capsys):
    path = tmp_path / "week.gdlesson"
    path.write_text(lesson_text(Lesson.of(scene=[ASKED.but(vary={}), GOAL.but(vary={})])), encoding="utf-8")
    assert main(["assign", str(path), str(tmp_path / "copy.gdlesson")]) == 0
    told = capsys.readouterr()
    assert "Scene 2: Students can watch" in told.err
    assert "No number varies" in told.out


def test_a_goal_does_not_state_the_settings_of_a_run_that_reaches_it():
    (sealed,) = students_copy(Lesson.of(scene=[GOAL])).scene
    assert "0.2" in " ".join(statement(GOAL))
    assert "0.2" not in " ".join(statement(sealed))


def test_all_rates_are_not_said_to_be_the_same():
    (own,) = api.variant(Lesson.of(scene=[ASKED.but(vary={"rates": [0.01, 0.03]})]), "a").scene
    assert str(own.question).endswith(f"slow: Rate μ₀ = {own.run[0].rate}")
