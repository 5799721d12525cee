from pytest import approx

from tests.course.played import first, turns


def scene_1(p):
    p.right_choice_is("About 60")
    p.shows("descending")
    low, high = p.curvature().values
    assert p.rates[0] == approx(2 / (low + high), rel=1e-3)

    def needed(k):
        best = p.with_problem(constants={"k": k}).but(steps=300, run=[{"rate": 2 / (1 + k)}])
        return first(best.distances(0) <= best.distances(0)[0] / 100)

    assert needed(1) == 1
    assert needed(4 * high) == approx(4 * needed(high), rel=0.02)
    assert p.scene.view.mark[0].step == needed(high)
    x = p.runs[0].points[:, 0]
    return [p.curvature().condition, 99, first(p.distances(0) <= p.distances(0)[0] / 100), 100 * (1 - x[1] / x[0])]


def scene_2(p):
    p.right_choice_is("No")
    p.shows("descending")
    areas, run = p.scene.problem.x.values, p.runs[0]
    assert 0.8 < p.rates[0] / p.limit() < 1
    assert run.losses[15] == approx(run.losses[-1], rel=0.01)
    assert run.losses[-1] > 3 * p.lowest
    rounded = round(p.best[1], -4), round(p.curvature().condition, -4)
    return [round(areas.min(), -1), round(areas.max(), -1), p.rates[0], p.ends[0][1], *rounded]


def scene_3(p):
    assert p.right_number == first(p.distances(1) < 1e-6 * p.distances(1)[0])
    p.shows("descending", "converged")
    assert p.scene.view.layers == ("antigradient",)
    assert p.runs[1].points[1] == approx(p.best)
    assert p.lowest == approx(p.with_problem(standardize=False).but(view={}).lowest)
    return [*p.rates, p.curvature().condition]


def scene_4(p):
    p.right_choice_is("Not at all")
    p.shows("descending", "converged")
    assert p.runs[1].points[1] == approx(p.best, abs=1e-9)
    return [p.curvature().condition, p.finals[0], p.scene.steps]


def scene_5(p):
    p.shows("descending")
    along, across = p.curvature().values
    assert p.right_number == approx(2 / across)
    assert 0.9 < p.rates[0] / p.right_number < 1
    assert p.but(steps=400).statuses == ["converged"]
    assert turns(p.runs[0]) > p.scene.steps / 2
    return [along, across, p.right_number]
