import numpy as np
import pytest

from gdstudio import api
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.lesson.choices import fresh


def rates(kind, steps=20, horizon=None, **keys):
    problem = {"formula": "x^2", "parameters": ["x"]}
    run = {"rate": 0.1, "schedule": fresh(SCHEDULES[kind]).but(**keys)}
    return api.run(api.Scene.of(problem=problem, start=[1], steps=steps, horizon=horizon, run=[run]))[0].rates


def test_warm_up_reaches_the_rate_that_was_asked_for():
    assert rates("cosine", warmup=8).max() == pytest.approx(0.1)
    assert rates("cosine", warmup=8, warmup_overlaps=True).max() == pytest.approx(0.0727, abs=1e-4)


@pytest.mark.parametrize("kind", sorted(SCHEDULES.keys() - {"multistep", "points", "formula", "adaptive", "exact"}))
def test_the_schedule_starts_when_the_warm_up_ends(kind):
    alone = rates(kind, steps=15)
    ramp = alone[0] * np.arange(1, 6) / 5
    assert rates(kind, warmup=5) == pytest.approx([*ramp, *alone])


@pytest.mark.parametrize("kind", ["multistep", "points", "formula"])
def test_steps_that_the_user_gives_stay_where_they_are(kind):
    assert rates(kind, warmup=8) == pytest.approx(rates(kind) * np.minimum(1, np.arange(1, 21) / 8))


@pytest.mark.parametrize("kind", ["cosine", "linear", "one_cycle", "wsd"])
@pytest.mark.parametrize("warmup", [20, 30])
def test_a_run_can_be_all_warm_up(kind, warmup):
    ramp = np.minimum(1, np.arange(1, 41) / warmup)
    assert rates(kind, steps=40, horizon=20, warmup=warmup) == pytest.approx(rates(kind)[0] * ramp)


def test_the_typeset_rule_shows_the_schedules_own_clock():
    cosine = fresh(SCHEDULES["cosine"]).but(warmup=3)
    assert r"\frac{\pi \tau }{T - W}" in schedule_latex(cosine)
    assert r"\frac{\pi t}{T}" in schedule_latex(cosine.but(warmup_overlaps=True))
