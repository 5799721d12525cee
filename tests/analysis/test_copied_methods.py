"""A method is whole in its declaration: under another name, or typed out, it behaves the same everywhere."""

from dataclasses import replace

import numpy as np
import pytest

from gdstudio.analysis.defaults.rescaling import scale_of, scaled_run
from gdstudio.analysis.landscape.stability import best_constant_rate
from gdstudio.analysis.landscape.survey import landscape_of
from gdstudio.analysis.maps.outcomes import map_request, outcome_map
from gdstudio.analysis.tuning import tune
from gdstudio.analysis.verdicts import verdict
from gdstudio.analysis.verdicts.run_limit import run_limit
from gdstudio.analysis.worked_step import worked_step
from gdstudio.engine.methods.optimizers import OPTIMIZERS, TYPED
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.export.script.program import script_text
from gdstudio.figures.landscape.pushes import pushes
from gdstudio.lesson.choices import fresh
from gdstudio.lesson.typed_rule import can_be_typed, typed_copy
from gdstudio.work.progress import finish
from tests.analysis.scenes import BOWL, raced, surface

BUILT_IN = [kind for kind in OPTIMIZERS if kind != TYPED]


def scripted(scene):
    names = {"__name__": "script"}
    exec(script_text(scene).split("# %% A picture")[0], names)
    return names["histories"]


def behaviour(**run):
    scene = surface(BOWL, {"rate": 0.05, "name": "Run"} | run, steps=12)
    race = raced(scene)
    plan = scene.plans[0]
    landscape = landscape_of(scene)
    cells = finish(outcome_map(map_request(scene, 0, cells=4), previews=False))
    arrows = pushes(race.tracks[0].update(3), plan)
    return {
        "history": vars(race.history(0)),
        "limit": run_limit(race, 0, landscape),
        "best rate": best_constant_rate(race.objective, plan),
        "natural rate": scale_of(scene).natural_rate(plan.optimizer, None),
        "rescaled rates": raced(scene.but(run=[scaled_run(scene.run[0], 0.5)])).history(0).rates,
        "verdict": verdict(race, 0, landscape),
        "tuning": finish(tune(scene)),
        "map": [cells.loss, cells.steps, cells.minimum],
        "arrows": {kind: tuple(push) for kind, push in arrows.items()},
        "worked step": worked_step(race.tracks[0], 3, 4),
        "schedule's rule": schedule_latex(scene.run[0].schedule),
        "script": scripted(scene),
    }


@pytest.mark.parametrize("kind", BUILT_IN)
def test_an_optimizer_under_a_new_name(kind, monkeypatch):
    name = f"copy_of_{kind}"
    monkeypatch.setitem(OPTIMIZERS, name, replace(OPTIMIZERS[kind], kind=name))
    np.testing.assert_equal(behaviour(optimizer=name), behaviour(optimizer=kind))


@pytest.mark.parametrize("kind", [kind for kind in BUILT_IN if can_be_typed(fresh(OPTIMIZERS[kind]))])
def test_an_optimizer_typed_out(kind):
    typed = typed_copy(fresh(OPTIMIZERS[kind]))
    np.testing.assert_equal(behaviour(optimizer=typed), behaviour(optimizer=kind))


@pytest.mark.parametrize("kind", list(SCHEDULES))
def test_a_schedule_under_a_new_name(kind, monkeypatch):
    schedule = SCHEDULES[kind]
    own_keys = tuple(key for key in schedule.keys if key not in SCHEDULES["constant"].keys)
    name = f"copy_of_{kind}"
    monkeypatch.setitem(SCHEDULES, name, replace(schedule, kind=name, keys=own_keys))
    np.testing.assert_equal(behaviour(schedule=fresh(SCHEDULES[name])), behaviour(schedule=fresh(schedule)))
