"""The numbers that the legend and the fit pane write."""

import pytest

from gdstudio.figures.data import fit, panels
from gdstudio.figures.tables import legend
from tests.driver import pump
from tests.scenes import FIVE_POINTS, scene

TWO_INPUTS = FIVE_POINTS | {"model": "w*p + b*q", "inputs": ["p", "q"], "x": [[0, 1], [1, 0], [2, 2], [3, 1], [4, 3]]}


@pytest.fixture
def written(monkeypatch):
    """By module: the texts that it has drawn."""
    texts = {module: [] for module in (fit, panels, legend)}
    for module, drawn in texts.items():
        monkeypatch.setattr(module, "draw_text", lambda *given, drawn=drawn, **more: drawn.append(given[3]))
    return texts


def first_number(texts):
    return next(float(word) for text in texts for word in text.split() if word.replace(".", "").isdigit())


@pytest.mark.parametrize(("problem", "module"), [(FIVE_POINTS, fit), (TWO_INPUTS, panels)], ids=["line", "panels"])
def test_the_legend_and_the_fit_agree_in_every_frame(studio, written, problem, module):
    user = studio(scene({"rate": 0.002}, problem=problem, start=[-3, -3], steps=60, speed=100))
    user.settle()
    user.playback.play()
    panes = user.pane("legend"), user.pane("fit")
    losses = set()
    while user.playback.playing:
        pump()
        for texts in written.values():
            texts.clear()
        for pane in panes:
            pane.viewport().grab()
        losses.add(first_number(written[legend]))
        # A panel's heading has three digits.
        assert first_number(written[module]) == pytest.approx(first_number(written[legend]), rel=0.006)
    assert len(losses) > 2


def test_a_scene_can_leave_out_the_loss_and_the_verdict(studio):
    user = studio(scene({"rate": 0.05}, problem=FIVE_POINTS, view={"omit": ["loss", "verdict"]}))
    user.settle()
    assert user.pane("legend").figure.reading(0, 20) == ("", "")
    assert user.pane("fit").figure.caption(0, 0) == ["y = 1·x + 2"]
