"""A costly scene is computed off the window's thread, can be cancelled, and gives the numbers of a plain run."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from gdstudio.engine.run.race import Race
from gdstudio.lesson.model import Lesson
from gdstudio.work.progress import stop_if_cancelled
from tests.scenes import scene

X = np.linspace(0, 3, 30_000)
WAVE = {"model": "sin(a*x + b) + a*x", "parameters": ["a", "b"], "loss": "mse", "x": X.tolist(), "y": X.tolist()}


@pytest.fixture
def gate(monkeypatch):
    """While it is clear, a race takes for ever on any thread but the window's."""
    gate = threading.Event()
    advance = Race.advance

    def held(*arguments):
        while threading.current_thread() is not threading.main_thread() and not gate.wait(0.005):
            stop_if_cancelled()
        return advance(*arguments)

    monkeypatch.setattr(Race, "advance", held)
    yield gate
    gate.set()


def assert_exact(user):
    user.settle()
    fresh = user.scene.race()
    fresh.advance()
    for run in range(len(user.scene.run)):
        shown = user.session.snapshot.history(run)
        np.testing.assert_array_equal(shown.points, fresh.history(run).points)
        np.testing.assert_array_equal(shown.losses, fresh.history(run).losses)
    assert user.pane("contour")
    assert not user.find("cancel race")


@pytest.mark.parametrize("present", [False, True])
def test_the_window_comes_first_and_cancel_stops_the_work(studio, gate, present):
    user = studio(scene({}, {"rate": 0.02}, problem=WAVE), present=present)
    assert user.find("race progress")
    assert not user.pane("contour")
    user.press("cancel race")
    user.until(lambda: not user.session.jobs.busy)
    gate.set()
    user.press("resume race")
    assert_exact(user)


def test_playing_goes_on_with_a_cancelled_race(studio, gate):
    user = studio(scene(problem=WAVE))
    user.press("cancel race")
    gate.set()
    user.key("Space")
    assert_exact(user)


def test_edits_and_other_scenes_do_not_wait_for_the_race(studio, gate):
    user = studio(Lesson.of(scene=[scene(problem=WAVE), scene()]))
    user.enter("rate", "0.03")
    user.press("next")
    assert_exact(user)
    user.press("previous")
    assert not user.pane("contour")
    gate.set()
    assert_exact(user)
    assert user.scene.run[0].rate == 0.03


def test_a_drag_keeps_its_pane(studio, gate):
    gate.set()
    user = studio(scene(problem=WAVE))
    user.settle()
    gate.clear()
    start = user.at("contour", 1, 2)
    user.drag("contour", start, start + QPoint(-15, 15), start + QPoint(-30, 30), release=False)
    assert user.pane("contour")
    assert user.scene.start != (1, 2)
    gate.set()
    user.drag("contour", start + QPoint(-30, 30))
    assert_exact(user)


def test_a_run_that_is_added_during_a_drag_does_not_meet_the_old_picture(studio, gate):
    gate.set()
    user = studio(scene(problem=WAVE))
    user.settle()
    gate.clear()
    start = user.at("contour", 1, 2)
    user.drag("contour", start, start + QPoint(-30, 30), release=False)
    user.key("Ctrl+R")
    assert len(user.session.snapshot.scene.run) == 2
    gate.set()
    user.until(lambda: user.pane("contour"))
    user.drag("contour", start + QPoint(-30, 30))
    assert_exact(user)


def test_a_long_race_of_cheap_steps_can_be_cancelled_too(studio):
    runs = [{"rate": 1e-7 * (index + 1)} for index in range(64)]
    user = studio(scene(*runs, steps=200_000))
    user.until(lambda: user.find("cancel race"))
    user.press("cancel race")
    reached = user.session.race.reached
    user.until(lambda: all(pane.settled for pane in user.panes()))
    assert user.session.race.reached == reached < 200_000


def test_the_step_pane_waits_for_the_first_step(studio, monkeypatch):
    monkeypatch.setattr("gdstudio.session.background_race._FIRST_SLICE_S", 0)
    monkeypatch.setattr("gdstudio.session.background_race._SLICE_S", 0)
    monkeypatch.setattr("gdstudio.engine.run.race.Race.advance", lambda race, seconds: stop_if_cancelled())
    user = studio(scene(problem=WAVE, view={"detail": "step"}))
    user.until(lambda: user.pane("step"))
    user.picture("step")
    assert user.pane("step").figure.stages(0) == []
    monkeypatch.undo()
    user.settle()
    assert user.pane("step").figure.stages(0)


def test_a_cell_of_a_map_is_previewed_in_the_background(studio):
    user = studio(scene(problem=WAVE, steps=3, view={"main": "map"}))
    user.until(lambda: user.pane("map"))
    pane = user.pane("map")
    user.hover("map", pane.figure.frame.rect.center().toPoint())
    user.until(lambda: pane.previewed and pane.previewed.last == 3)
    assert pane.extra_marks()


def test_a_start_at_which_one_row_of_many_has_no_loss_is_named(studio):
    x = np.linspace(1, 3, 250_000)
    x[1234] = -5
    model = "sqrt(a + x) + " + " + ".join(f"sin({k}*b*x)" for k in range(2, 9))
    user = studio(scene(problem=WAVE | {"model": model, "x": x.tolist(), "y": x.tolist()}))
    user.until(lambda: user.session.race_cancelled)
    assert "The loss is not a finite number at this start." in user.messages
    user.session.edit(user.scene.but(start=[6, 2], steps=1))
    user.until(lambda: user.pane("contour"))
