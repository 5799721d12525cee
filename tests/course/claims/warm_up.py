import numpy as np
from pytest import approx

from gdstudio.session.snapshot import Snapshot
from tests.course.played import shared


def scene_1(p):
    p.right_choice_is("No")
    assert p.verdicts == ["diverged", "descending", "descending"]
    # The rate pane draws the wall's limit, and a mark adds the minimum's.
    assert Snapshot.finished(p.scene).limit.rate == approx(p.limit())
    assert p.scene.view.mark[0].rate == approx(p.limit(point=p.best), abs=0.0005)
    climb = p.runs[2].rates[-1], p.schedule(2, "warmup")
    return [*p.rates[:2], *climb, p.limit(), p.limit(point=p.best), p.finals[2], p.finals[1]]


def scene_2(p):
    p.right_choice_is("Yes, without warm-up")
    p.shows("worse", "descending")
    step = np.abs(p.runs[0].points[1] - p.scene.start)
    assert step == approx(p.rates[0])
    assert p.ends[0] == approx([p.minima[1].x, p.minima[1].y], abs=0.1)
    assert p.distances(1).max() < 0.2
    assert p.finals[1] < p.finals[0]
    return [shared(p.rates), p.schedule(1, "warmup"), step[0]]


def scene_3(p):
    p.right_choice_is("No")
    assert p.verdicts == ["diverged"] * 2
    assert p.runs[1].losses.min() < 2 * p.lowest
    assert p.curvature().values == approx(p.curvature(p.best).values)
    return [p.limit(), shared(p.rates), p.schedule(1, "warmup")]


def scene_4(p):
    p.shows("diverged")
    for length in range(20, 61, 5):
        p.solved_by({"run.1.schedule.warmup": length})
    return [p.schedule(0, "warmup"), p.task.loss, 20, 60]
