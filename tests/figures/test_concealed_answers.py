"""Before the reveal, no pane may tell how a race ends."""

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from gdstudio.figures import catalogue
from gdstudio.plotting.look import Look
from gdstudio.session.snapshot import Hover, Snapshot
from gdstudio.work.progress import finish
from tests import scenes
from tests.scenes import FIVE_POINTS, curve

STEPS = 40
PROBLEMS = {"data": FIVE_POINTS, "curve": curve("3*x^2")}


def ending(problem, late_rate):
    """The rate of the first run changes halfway, within the range that the second gives the rate's axis."""
    return scenes.scene(
        {"rate": 0.05, "noise": 0.01, "changes": [{"at": 20, "rate": late_rate}]},
        {"rate": 1.0, "optimizer": "adam"},
        problem=PROBLEMS[problem],
        steps=STEPS,
        question="Does it settle?",
        view={"layers": ["step", "curvature"], "seeds": 3},
    )


def snapshot_of(scene, **state):
    race = scene.race()
    race.advance()
    return Snapshot(scene, race, scene.steps, **state)


def pixels(name, snapshot, position):
    size = 700, 420
    figure = catalogue.figure_class(name, snapshot.scene)(snapshot, Look(), size)
    if computation := figure.computation():
        figure.supply(finish(computation.work()))
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        figure.paint(painter, position)
        for mark in figure.hover_marks(Hover(0, STEPS), position, pointed=True):
            mark.paint(painter)
    return bytes(image.constBits())


PANES = [
    (problem, name) for problem in PROBLEMS for name in catalogue._FIGURES if catalogue.suits(name, ending(problem, 1))
]


@pytest.mark.parametrize(("problem", "name"), PANES)
def test_two_endings_look_alike_while_the_class_predicts(qapp, problem, name):
    settles = ending(problem, 0.04)
    diverges = ending(problem, 0.9)

    def alike(position, **state):
        first, second = (pixels(name, snapshot_of(scene, **state), position) for scene in (settles, diverges))
        return first == second

    assert alike(0, concealed=True, at_start=True)
    assert not alike(STEPS)


def test_a_snapshot_lacks_the_answers_until_the_reveal():
    scene = ending("data", 0.9)

    def answers(snapshot):
        return [
            snapshot.verdict(0, STEPS),
            snapshot.has_failed(0, STEPS),
            snapshot.diverging,
            snapshot.limit,
            snapshot.scoreboard(STEPS),
            snapshot.seed_spread,
            snapshot.outcome_map,
            snapshot.previewing,
        ]

    assert all(answers(snapshot_of(scene, presenting=True, previewing=True)))
    assert not any(answers(snapshot_of(scene, concealed=True, presenting=True, previewing=True)))


def test_a_history_has_not_begun_while_the_class_predicts():
    snapshot = snapshot_of(ending("data", 0.9), concealed=True, at_start=True)
    history = snapshot.history(0)
    assert history.steps.tolist() == [0]
    np.testing.assert_array_equal(history.points, [[1, 2]])
    assert snapshot.reading(0, STEPS) == snapshot.reading(0, 0)
    assert snapshot.update(0, 0) is None
    assert snapshot.verdict(0, STEPS) is None
    assert not any(stage.lines for stage in snapshot.worked_update(0, 30, 5))
