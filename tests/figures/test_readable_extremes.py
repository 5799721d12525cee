"""A run that blows up leaves the others in sight, and an axis of starts alone is no magnifying glass."""

import pytest

from gdstudio.figures.catalogue import figure_class
from gdstudio.plotting.look import Look
from gdstudio.session.snapshot import Snapshot
from tests.scenes import scene

BOWL = {"formula": "(x^2 + 10*y^2)/2", "parameters": ["x", "y"]}


def figure(name, shown, **state):
    race = shown.race()
    race.advance()
    return figure_class(name, shown)(Snapshot(shown, race, shown.steps, **state), Look(), (600, 400))


def widths_of_leaps(rate, steps):
    """Of the lines that cross a view of the bowl's floor from edge to edge."""
    view = {"range": [[-3, 1], [-0.1, 0.1]]}
    contour = figure("contour", scene({"rate": rate}, problem=BOWL, start=[-2.6, 5], steps=steps, view=view))
    height = contour.frame.rect.height()
    strokes = contour.strokes(0, steps)
    return {each.pen.widthF() for each in strokes if any(abs(y1 - y0) >= height for __, y0, __, y1 in each.segments)}


@pytest.mark.parametrize("steps", [40, 200])
def test_only_a_diverging_runs_leaps_are_drawn_fine(steps):
    (fine,) = widths_of_leaps(0.22, steps)
    (usual,) = widths_of_leaps(0.19, steps)
    assert fine < usual / 2


@pytest.mark.parametrize("axis", ["linear", "log"])
def test_close_starts_do_not_stretch_the_loss_axis(axis):
    runs = {"rate": 0.1}, {"rate": 0.1, "start": [2, 1.001]}
    asking = scene(*runs, problem=BOWL, start=[2, 1], question="Which?", view={"loss_axis": axis})
    loss = figure("loss", asking, concealed=True, at_start=True)
    low, high = loss.frame.y.span
    assert high - low >= (1 if axis == "log" else 7)
