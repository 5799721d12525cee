from pytest import approx

from gdstudio import api
from tests.course.played import Played
from tests.course.seeds import above, below, last, reruns


def unchecked():
    """The first scene, which the others improve on."""
    return Played(api.load("overfitting").scene[0])


def scene_1(p):
    p.right_choice_is("Only at first")
    p.shows("overfitting")
    (runs,) = reruns(p)
    for run in runs:
        assert run.losses[-1] < run.losses[run.validation_losses.argmin()]
    data = p.objective.predictor.dataset
    training = len(data.training_rows)
    held_out = len(data.validation_rows)
    return [p.scene.problem.size, training, held_out, above(last(runs, "validation_losses"), 5)]


def scene_2(p):
    p.right_choice_is("No")
    p.shows("descending")
    whole = unchecked().runs[0]
    assert p.scene.steps == approx(whole.steps[whole.validation_losses.argmin()], rel=0.1)
    assert p.finals[0] > whole.losses[-1]
    late = last(reruns(unchecked())[0], "validation_losses")
    early = last(reruns(p)[0], "validation_losses")
    return [p.scene.steps, above(late / early, 10)]


def scene_3(p):
    p.right_choice_is("No")
    p.shows("converged")
    assert p.scene.steps == unchecked().scene.steps
    assert p.with_problem(l2=1).runs[0].validation_losses[-1] > 0.3
    return [p.scene.problem.l2, below(last(reruns(p)[0], "validation_losses"), 0.2)]


def scene_4(p):
    p.right_choice_is("Only $v$")
    p.shows("near_minimum")
    u, v = p.ends[0]
    assert v == approx(0, abs=0.005)
    return [*p.with_problem(l1=0).ends[0], p.scene.problem.l1, u]


def scene_5(p):
    p.shows("converged")
    p.right_choice_is("A smaller penalty")
    stiff = p.runs[0]
    freer = p.with_problem(l2=0.01).runs[0]
    assert freer.losses[-1] < stiff.losses[-1] / 2
    assert freer.validation_losses[-1] < 0.7 * stiff.validation_losses.min()
    return [p.scene.problem.l2]
