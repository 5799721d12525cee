from pytest import approx

from tests.course.played import falling, shared


def scene_1(p):
    p.shows("converged")
    p.solved_by({"start": [1.3]})
    return [p.task.loss, *p.best, p.lowest]


def scene_2(p):
    p.shows("descending")
    p.right_choice_is("Move closer to the dots")
    assert falling(p.runs[0].losses)
    return [*p.scene.start, p.runs[0].losses[0], p.finals[0]]


def scene_3(p):
    p.shows("descending", "descending")
    p.right_choice_is("Its loss is lower")
    loss = shared(round(run.losses[0], 9) for run in p.runs)
    assert loss in p.scene.view.levels
    tilted, low = (run.points[0] for run in p.runs)
    assert tilted[0] * p.best[0] < 0
    assert low[0] == approx(p.best[0])
    assert low[1] < p.best[1]
    w, b = (tilted + low) / 2
    assert p.scene.view.mark[0].point == approx((w, b))
    problem = p.scene.problem
    halfway = ((w * problem.x.values + b - problem.y.values) ** 2).mean()
    assert halfway < loss
    return [loss, halfway]


def scene_4(p):
    p.shows("descending")
    p.solved_by({"start": [1.9, 1.5]})
    assert p.scene.task.loss == min(p.scene.view.levels)
    return [p.scene.task.loss]
