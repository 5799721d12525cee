import numpy as np
from pytest import approx

from gdstudio import api
from tests.course.played import shared
from tests.course.seeds import last, reruns


def edge(p):
    """The threshold, once the sharpness is seen to climb to it and hover there, with the loss still falling."""
    threshold = 2 / p.rates[0]
    for run in reruns(p, 3, sharpness=True)[0]:
        late = run.steps >= p.scene.steps / 2
        assert run.sharpness[0] < threshold / 3
        assert np.median(run.sharpness[late]) == approx(threshold, rel=0.1)
        earlier, later = np.array_split(run.losses[late], 2)
        assert np.median(later) < np.median(earlier)
    return threshold


def scene_1(p):
    p.right_choice_is("It hovers there")
    p.shows("descending")
    threshold = edge(p)
    return [threshold, threshold]


def scene_2(p):
    p.right_choice_is("Only with warm-up")
    threshold = 2 / shared(p.rates)
    warmed = api.run(p.scene, sharpness=True)[1]
    assert warmed.sharpness[0] > 5 * threshold
    assert warmed.sharpness[-1] < threshold
    assert p.finals[0] > 0.3
    assert p.finals[1] < 0.01
    assert p.verdicts[1] == "descending"
    sudden, gradual = map(last, reruns(p, 12))
    assert (gradual < sudden).mean() > 0.7
    return [shared(p.rates), p.schedule(1, "warmup"), threshold]


def scene_3(p):
    p.shows("descending")
    first_scene = api.load("edge-of-stability").scene[0]
    assert p.scene.problem == first_scene.problem
    assert p.rates[0] == 2 * first_scene.run[0].rate
    assert p.right_number == approx(edge(p))
    return [p.rates[0], p.right_number]
