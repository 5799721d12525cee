import numpy as np

from tests.course.played import shared
from tests.course.seeds import above, below, last, reruns


def percents(histories):
    return 100 * last(histories, "validation_accuracies")


def scene_1(p):
    p.right_choice_is("Cosine")
    # The constant rate's run is chaotic, so its verdict depends on the processor.
    assert p.verdicts[1:] == ["cooled", "stalled"]
    constant, cosine, early = map(percents, reruns(p))
    assert p.runs[1].validation_accuracies[-1] > p.runs[0].validation_accuracies[-1]
    assert np.median(cosine) > np.median(constant) + 1
    pixels = p.objective.predictor.dataset.inputs
    return [pixels, p.scene.batch, shared(p.rates), above(cosine, 94), below(early, 80), p.scene.problem.size]


def scene_2(p):
    p.right_choice_is("No")
    p.shows("descending", "cooled")
    constant, cosine = map(percents, reruns(p, 8))
    assert (constant > cosine).any()
    assert (constant < cosine).any()
    return [*p.rates, above([constant, cosine], 94)]


def scene_3(p):
    p.shows("stalled")
    p.solved_by({"run.1.schedule": {"kind": "cosine"}})
    p.solved_by({"run.1.schedule.gamma": 0.995})
    assert p.runs[0].rates[50] < p.rates[0] / 100
    gamma = p.schedule(0, "gamma")
    return [gamma, 100 * p.task.validation_accuracy, 0.995, gamma, 50, p.scene.steps]
