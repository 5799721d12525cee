import numpy as np
from pytest import approx

from tests.course.played import falling


def scene_1(p):
    p.right_choice_is("Too early")
    p.shows("near_minimum", "near_minimum", "stalled")
    late, cosine, early = np.median(p.repeats[:, :, -1], axis=0)
    # The seed in the legend is a typical one.
    assert p.finals == approx([late, cosine, early], rel=0.25)
    decay = p.scene.steps * p.schedule(0, "decay_fraction")
    return [p.scene.steps, decay, len(p.repeats), early, late, cosine]


def scene_2(p):
    p.right_choice_is("No")
    p.shows("descending", "descending")
    silver = p.runs[1]
    assert 0 < (silver.rates > 1.5 * p.limit()).mean() < 0.25
    assert "diverged" not in p.statuses
    return [p.limit(), p.rates[0], p.finals[1], p.finals[0], silver.rates.max() / p.limit()]


def scene_3(p):
    p.right_choice_is("No")
    p.shows("descending", "descending")
    searching = p.runs[1]
    assert p.alone(0, rate=p.rates[1]).status == "diverged"
    assert falling(searching.losses)
    assert len(set(searching.rates)) > 2
    assert np.log2(p.rates[1] / searching.rates).mean() > 2
    assert p.finals[1] < 0.01
    return [p.rates[1], p.rates[0], p.rates[1], 0.01, p.finals[0]]


def scene_4(p):
    p.shows("stalled")
    p.solved_by({"run.1.schedule": {"kind": "cosine"}})
    p.solved_by({"run.1.schedule.gamma": 0.985})
    assert p.scene.view.mark[0].loss == p.task.loss
    return [p.task.loss, 0.985]
