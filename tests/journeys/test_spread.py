"""The loss over many seeds."""

import numpy as np
import pytest

from gdstudio import api
from tests.scenes import scene


def test_a_noisy_run_gets_the_percentiles_of_its_seeds_within_the_axis(studio):
    user = studio(scene({"noise": 0}, {}, noise=1, seed=5))
    plain = user.picture("loss")
    user.session.look(seeds=11)
    user.settle()
    figure = user.pane("loss").figure
    assert list(figure.bands) == [1]
    losses = [api.run(user.scene.but(seed=seed))[1].losses for seed in range(5, 16)]
    assert np.array(figure.bands[1][1:]) == pytest.approx(np.percentile(losses, [10, 50, 90], axis=0))
    bottom, top = figure.frame.y.span
    assert 10**bottom <= figure.bands[1].low.min() < figure.bands[1].high.max() <= 10**top
    assert figure.caption == "median and 10–90% of 11 seeds"
    assert (user.picture("loss") != plain).any(axis=2).mean() > 0.02


def test_an_edit_takes_the_old_bands_away_at_once(studio):
    user = studio(scene(noise=1, view={"seeds": 5}))
    user.settle()
    user.session.look(loss_axis="linear")
    assert user.pane("loss").figure.bands
    user.session.edit(user.scene.but(noise=2))
    assert not user.pane("loss").figure.bands


@pytest.mark.parametrize("axis", ["log", "linear", "excess"])
def test_seeds_that_overflow_stay_inside_the_plot(studio, axis):
    user = studio(scene({"rate": 50, "color": "#ff0000"}, noise=1, steps=200, view={"seeds": 5, "loss_axis": axis}))
    user.settle()
    figure = user.pane("loss").figure
    assert np.isnan(figure.bands[0].high[-1])
    blue, __, red = user.picture("loss")[: figure.frame.top - 12].T
    assert (red <= blue).all()


def test_a_question_conceals_the_spread(studio):
    user = studio(scene(noise=1, question="How much does luck matter?", view={"seeds": 5}))
    user.settle()
    assert not user.pane("loss").figure.bands
    user.session.reveal()
    user.settle()
    assert user.pane("loss").figure.bands
