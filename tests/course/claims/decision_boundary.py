import numpy as np

from tests.course.played import falling
from tests.course.seeds import above, below, reruns


def scene_1(p):
    p.right_choice_is("No")
    p.shows("converged")
    (runs,) = reruns(p)
    return [100, below([100 * run.accuracies.max() for run in runs], 90)]


def scene_2(p):
    p.right_choice_is("Yes")
    p.shows("descending")
    assert p.scene.problem.size == 2 + 3 + 1
    assert p.but(problem=p.scene.problem.but(degree=1), start=[0, 0, 0]).runs[0].accuracies[-1] < 0.6
    return [above(100 * p.runs[0].accuracies[-1], 98)]


def scene_3(p):
    p.right_choice_is("No")
    p.shows("descending")
    for run in reruns(p)[0]:
        late = run.steps >= p.scene.steps / 4
        assert np.ptp(run.accuracies[late]) < 0.011
        assert falling(run.losses[late])
        assert run.losses[-1] < 0.6 * run.losses[late][0]


def scene_4(p):
    p.shows("descending")
    p.right_choice_is("The product of the two")
    # The features are x₁, x₂, x₁², x₁x₂ and x₂².
    product = 3
    sizes = np.abs(p.ends[0])
    assert sizes[product] > 3 * np.delete(sizes, product).max()
    assert p.runs[0].accuracies[-1] > 0.95
