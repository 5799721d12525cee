import numpy as np
from pytest import approx

from tests.course.played import rising, shared


def scene_1(p):
    assert p.right_point == approx([p.minima[1].x], abs=1e-3)
    assert p.verdicts == ["converged", "local_minimum"]
    assert p.rates[0] == p.rates[1]
    assert p.alone(0, optimizer={"kind": "momentum", "momentum": 0.7}).points[-1] == approx(p.ends[1], abs=1e-3)
    return [p.momentum(0), p.finals[1], p.finals[0], 0.7]


def scene_2(p):
    p.right_choice_is("Four")
    assert p.verdicts == ["converged"] * len(p.minima)
    assert len({tuple(np.sign(end)) for end in p.ends}) == 4
    hilltop = [-0.270845, -0.923039]
    assert p.gradient(hilltop) == approx(0, abs=1e-3)
    assert p.curvature(hilltop).values[-1] < 0
    assert all(np.linalg.norm(run.points[0] - hilltop) < 1 for run in p.runs)


def scene_3(p):
    p.right_choice_is("Only the noisy run")
    assert p.verdicts == ["saddle", "saddle", "noise_floor"]
    assert p.ends[0] == approx(p.scene.view.mark[0].point, abs=1e-3)
    assert all(p.but(seed=seed).finals[2] < 0.01 for seed in range(10))
    assert rising(p.alone(0, start=[p.scene.start[0], 1e-9]).points[:, 1])
    return [shared(round(final, 6) for final in p.finals[:2])]


def scene_4(p):
    p.shows("local_minimum")
    (hilltop,) = p.scene.view.mark[0].point
    assert p.gradient([hilltop]) == approx(0, abs=0.005)
    for start in np.linspace(p.scene.view.range[0][0], hilltop - 0.01, 12).tolist():
        p.solved_by({"start": [start]})
    assert p.but(start=[hilltop + 0.01]).finals[0] > p.task.loss
    return [p.task.loss, hilltop]
