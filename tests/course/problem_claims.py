"""The point that each built-in problem's note makes."""

import numpy as np
from pytest import approx

from gdstudio import api
from tests.course.played import falling, first, strides, turns


def bowl(p):
    k = p.scene.problem.constants["k"]
    assert (p.curvature().condition, p.limit()) == approx((k, 2 / k))
    assert all(abs(x) > abs(y) for x, y in p.ends)


def ravine(p):
    assert p.verdicts == ["descending", "converged"]
    assert p.distances(0)[-1] > 0.5


def kink(p):
    assert np.linalg.norm(p.gradient([1e-9, 1e-9])) == approx(np.linalg.norm(p.gradient()))
    constant, decaying = p.runs
    assert strides(constant)[-1] == approx(strides(constant)[0])
    assert max(strides(decaying)[-1], p.distances(1)[-1]) < 0.01


def ring(p):
    for run in p.runs:
        assert np.linalg.norm(run.points[20:], axis=1) == approx(1, abs=0.15)
    assert p.best @ p.scene.start < 0
    assert p.distances(1)[-1] < 0.05 < 1 < p.distances(0)[-1]


def rosenbrock(p):
    x, y = p.runs[0].points[20]
    assert y == approx(x * x, abs=0.05)
    assert p.distances(1)[-1] < 0.2 < 1 < p.distances(0)[-1]


def beale(p):
    assert p.alone(0, rate=5 * p.rates[0]).status == "diverged"
    assert p.verdicts[0] == "descending"
    assert strides(p.runs[0])[-1] < strides(p.runs[0])[0] / 100


def needle(p):
    assert p.runs[0].losses[-20:].max() > 0.9
    assert p.statuses[1] == "converged"
    assert p.ends[1] == approx(p.best, abs=1e-6)


def saddle(p):
    assert not p.gradient([0, 0]).any()
    assert p.curvature([0, 0]).values == approx((-1, 1))
    escapes = [first(run.losses < 0.1) for run in p.runs]
    assert escapes[0] > 1.5 * max(escapes[1:])


def plateau(p):
    assert strides(p.runs[0]).sum() < 0.25
    assert strides(p.runs[1])[:20].min() > 0.9 * p.rates[1]
    assert p.finals[1] < 0.01


def cliff(p):
    assert strides(p.runs[0])[0] > 2
    assert strides(p.runs[1]).max() < 0.2


def himmelblau(p):
    assert [minimum.loss for minimum in p.minima] == approx([0] * 4, abs=1e-9)
    assert p.verdicts == ["converged"] * 4
    assert len({tuple(np.sign(end)) for end in p.ends}) == 4


def camel(p):
    depths = sorted({round(minimum.loss, 4) for minimum in p.minima})
    assert (len(p.minima), len(depths)) == (6, 3)
    assert p.finals == approx(depths, abs=1e-3)


def sharp_and_flat(p):
    assert p.statuses == ["converged"] * 2
    assert p.limit(point=p.ends[0]) < p.rates[1] < p.limit(point=p.ends[1])


def rastrigin(p):
    for run in p.runs:
        assert run.points[-1] == approx(run.points[0].round(), abs=0.02)
    assert np.array(p.with_problem(constants={"A": 0}).but(steps=5000).ends) == approx(0, abs=1e-3)


def ackley(p):
    assert p.verdicts[0] == "local_minimum"
    assert p.ends[0] == approx([-2, 2], abs=0.05)
    assert p.finals[1] < 0.6 * p.finals[0]


def parabola(p):
    assert [turns(run) for run in p.runs] == [0, p.scene.steps - 1]


def flat_bottom(p):
    plain, newton = (run.points[-1, 0] / run.points[-2, 0] for run in p.runs)
    assert plain > 0.97
    assert newton == approx(2 / 3)


def double_well(p):
    assert p.verdicts == ["local_minimum", "converged"]


def ripples(p):
    assert p.verdicts[0] == "local_minimum"
    assert p.distances(1)[-1] < 0.05


def slope(p):
    assert p.objective.surface.descent.quadratic
    assert p.ends[1] == approx(p.best, abs=1e-6)


def five_points(p):
    assert p.scene.problem.rows == 5
    assert p.best == approx([2.3, 1.4])


def line(p):
    assert 0.9 < p.rates[1] / p.limit() < 1
    assert turns(p.runs[1]) > 20
    return [p.scene.problem.rows]


def noisy_line(p):
    assert p.verdicts == ["converged", "noise_floor"]


def line_outlier(p):
    x, y = p.scene.problem.x.values, p.scene.problem.y.values
    honest = np.polyfit(x[:-1], y[:-1], 1)
    assert abs(p.ends[1][0] - honest[0]) > 0.9
    assert p.with_problem(loss="mae").best == approx(honest, abs=0.1)


def house_prices(p):
    assert max(end[1] for end in p.ends) < p.best[1] / 1000
    assert p.with_problem(standardize=True).curvature().condition == approx(1)


def sine(p):
    assert p.ends[0] == approx([1.5, 2], abs=0.05)
    assert min(p.finals[1:]) > 20 * p.finals[0]


def exponential_decay(p):
    a, k = p.best
    assert not p.objective.surface.descent.quadratic
    assert abs(p.gradient([a, k - 0.7])[1]) > 10 * abs(p.gradient([a, k + 0.7])[1])


def logistic(p):
    assert len(p.minima) == 1
    assert p.rates[1] > 1
    assert falling(p.runs[1].losses[:30])
    assert p.verdicts[1] == "converged"


def neuron(p):
    assert np.linalg.norm(p.gradient()) < 0.01
    assert p.finals[0] > 0.99 * p.runs[0].losses[0] > 20 * p.finals[1]


def two_layers(p):
    assert [a * b for a, b in p.ends] == approx([np.prod(p.ends[0])] * 3, rel=1e-3)
    assert {np.sign(a) for a, b in p.ends} == {-1, 1}
    assert p.curvature([0, 0]).values[0] < 0 < p.curvature([0, 0]).values[1]
    assert not p.gradient([0, 0]).any()


def over_seeds(p, count=6):
    """The race from other initial weights, and with other batches."""
    return [p.but(seed=seed) for seed in range(count)]


def blobs(p):
    for each in over_seeds(p):
        small, large = each.runs
        assert falling(large.losses)
        assert large.losses[10] < small.losses[-1]
        assert large.accuracies[-1] > 0.95


def moons(p):
    line = p.with_problem(network={"hidden": []}).runs[1]
    for each in over_seeds(p):
        plain, momentum = each.runs
        assert plain.losses[len(plain.losses) // 2 :] == approx(line.losses[-1], abs=0.03)
        assert momentum.accuracies[-1] > 0.95 > 0.9 > plain.accuracies[-1]


def circles(p):
    for each in over_seeds(p):
        assert min(run.accuracies[-1] for run in each.runs) > 0.98
        assert max(run.accuracies[-1] for run in each.with_problem(degree=1).runs) < 0.75


def xor(p):
    for each in over_seeds(p):
        small, large = each.runs
        assert small.losses[50] > 0.9 * np.log(2)
        assert small.losses[-1] > 5 * large.losses[-1]
        assert large.accuracies[-1] > 0.98
        assert each.with_problem(network={"hidden": []}).finals[1] > 0.95 * np.log(2)


def spirals(p):
    # These runs are chaotic: another processor's rounding gives each seed other runs.
    jumping = 0
    solved = 0
    for each in over_seeds(p, 8):
        constant, early, *settled = each.runs
        assert [run.rates.max() for run in each.runs] == approx([p.rates[0]] * 4, rel=1e-3)
        assert np.ptp(early.losses[-40:]) < 0.01 < 0.2 < early.losses[-1]
        solved += min(run.validation_accuracies[-1] for run in settled) >= 0.97
        jumping += np.ptp(constant.losses[-40:]) > 5 * max(np.ptp(run.losses[-40:]) for run in settled)
    assert jumping >= 5
    assert solved >= 6


def wave(p):
    x = np.linspace(-1, 1, 200)
    for each in over_seeds(p):
        free, decayed = each.runs
        assert free.losses[-1] < p.scene.problem.dataset.noise**2 / 2
        assert free.validation_losses[-1] > 1.3 * free.validation_losses.min()
        assert decayed.validation_losses[-1] < free.validation_losses[-1]
        rough, smooth = (np.abs(np.diff(api.predict(p.scene, end, x), 2)).sum() for end in each.ends)
        assert smooth < 0.75 * rough


def edge_of_stability(p):
    for seed in range(3):
        for run in api.run(p.scene.but(seed=seed, record_every=100), sharpness=True):
            share = run.sharpness * run.rates[0] / 2
            assert share[0] < 0.4
            assert np.median(share[-8:]) == approx(1, abs=0.1)
            assert run.losses[-4:].mean() < run.losses[-8:-4].mean()


def iris(p):
    assert np.corrcoef(p.scene.problem.table.x.values.T)[2, 3] > 0.9
    for each in over_seeds(p):
        assert each.finals[1] < each.finals[0] / 2
        assert each.runs[1].validation_accuracies[-1] > 0.9


def cars(p):
    names = p.scene.problem.table.names
    engine, weight = names.index("displacement"), names.index("weight")
    assert np.corrcoef(p.scene.problem.table.x.values.T)[engine, weight] > 0.9
    for each in over_seeds(p):
        large = each.runs[1]
        late_move = large.points[-1] - large.points[30]
        assert large.losses[30] < 1.1 * large.losses[-1]
        assert late_move[engine] > 0.3 > -0.3 > late_move[weight]


def digits(p):
    for each in over_seeds(p, 4):
        plain, adam = each.runs
        assert adam.losses[-1] < plain.losses[-1] / 4
        assert adam.validation_accuracies[-1] < plain.validation_accuracies[-1] + 0.03
        assert plain.validation_accuracies[-1] > 0.95
