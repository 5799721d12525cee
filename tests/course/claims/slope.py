from itertools import chain

from pytest import approx

from tests.course.played import falling, rising, strides


def scene_1(p):
    p.shows("descending")
    (w,) = p.scene.start
    nudge = 0.01
    change = p.loss([w + nudge]) - p.loss([w])
    assert p.right_number == approx(change / nudge, rel=p.scene.task.tolerance)
    return [w, w + nudge, p.loss([w]), p.loss([w + nudge]), change, nudge, *p.gradient()]


def scene_2(p):
    p.shows("descending")
    known = [(mark.point[0], p.gradient(mark.point)[0]) for mark in p.scene.view.mark]
    assert [str(mark.label) for mark in p.scene.view.mark] == [f"slope {slope:g}" for __, slope in known]
    assert p.right_number == approx(p.gradient()[0])
    return [*chain(*known), *p.scene.start, p.right_number]


def scene_3(p):
    p.shows("descending")
    p.right_choice_is("Grow: move right")
    assert rising(p.runs[0].points[:, 0])
    assert falling(p.runs[0].losses)
    assert falling(strides(p.runs[0]))
    return [*p.gradient()]


def scene_4(p):
    p.shows("converged")
    assert p.right_number == approx(0, abs=1e-4)
    assert p.gradient(p.ends[0]) == approx(0, abs=1e-4)
    return [*p.ends[0], p.finals[0]]
