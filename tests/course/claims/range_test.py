import numpy as np
from pytest import approx

from gdstudio import api
from gdstudio.analysis.range_test.curve import range_curve, suggested_rate
from tests.course.seeds import above, below, last, reruns


def sweeps(scene):
    """The curve and the suggested rate for each of several seeds."""
    for seed in range(5):
        seeded = scene.but(seed=seed)
        race = seeded.race()
        race.advance()
        curve = range_curve(race.history(0), seeded.plans[0])
        yield curve, suggested_rate(curve, seeded.problem.objective, seeded.plans[0])


def scene_1(p):
    p.right_choice_is("Flat, falling, then rising")
    p.shows("worse")
    for curve, suggested in sweeps(p.scene):
        assert curve.smoothed[curve.rates < 0.01] == approx(curve.smoothed[0], rel=0.02)
        assert curve.rates[curve.lowest] == approx(2, abs=0.5)
        assert suggested == approx(0.2, abs=0.05)
    return [p.rates[0], 100 * (p.schedule(0, "gamma") - 1), 2, 0.2]


def scene_2(p):
    p.right_choice_is("No")
    # The largest rate's run is chaotic, so its verdict depends on the processor.
    assert p.verdicts[:2] == ["descending", "descending"]
    small, suggested, large = reruns(p)
    assert last(small, "validation_accuracies").max() < 0.3
    assert all(run.losses.max() > 10 * run.losses[0] for run in large)
    assert (last(large) > 3 * last(suggested)).all()
    return [*p.rates, above(100 * last(suggested, "validation_accuracies"), 93)]


def scene_3(p):
    p.shows("worse")
    p.right_choice_is("What a new test suggests")
    plain = [suggested for _curve, suggested in sweeps(api.load("range-test").scene[0])]
    adam = [suggested for _curve, suggested in sweeps(p.scene)]
    assert np.max(adam) < np.min(plain) / 3
    return [below(adam, 0.05)]
