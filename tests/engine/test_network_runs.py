"""Runs on networks: what must not change their numbers, how they end, and what they keep."""

import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.engine.problems.loss_function import Order
from gdstudio.engine.run.descent import Descent
from gdstudio.engine.run.race import Race
from gdstudio.engine.run.randomness import noise_by_update
from gdstudio.lesson.model import Scene
from gdstudio.work.progress import CANCELLATION, Cancelled

_STREAM = np.random.RandomState(0)
X = _STREAM.standard_normal((30, 2))
CLASSES = np.digitize(X[:, 0] * X[:, 1], [-0.2, 0.2])
_KEYS = {
    "newton": {"damping": 1.0},
    "formula": {"state": {"s": 0}, "equations": ["s = s + sum(g^2)", "theta = theta - mu*g/sqrt(s)"]},
}
_SCHEDULE_KEYS = {
    "multistep": {"milestones": [3, 7]},
    "formula": {"formula": "rate/(1 + t/T)"},
    "points": {"points": [[0, 1], [9, 0.1]]},
    "adaptive": {"patience": 1, "tol": 0.1},
}


def scene(runs, hidden=(3,), activation="tanh", loss="cross_entropy", x=X, y=CLASSES, **keys):
    network = {"hidden": list(hidden), "activation": activation}
    problem = {"network": network, "loss": loss, "x": x.tolist(), "y": y.tolist()}
    return Scene.from_table({"steps": 13, "record_every": 1, "problem": problem, "run": runs} | keys)


def raced(scene):
    race = scene.race()
    race.advance()
    return race


def one_update_at_a_time(scene, run):
    track = scene.race().tracks[run]
    while not track.reached(scene.steps):
        track.advance_with([], scene.steps, track.last + 1, 1.0)
    return track


def assert_same_at_records(history, full, rounding=0):
    np.testing.assert_array_equal(history.points, full.points[history.steps])
    np.testing.assert_allclose(history.losses, full.losses[history.steps], rtol=rounding)
    np.testing.assert_array_equal(history.rates, full.rates)
    for name, series in history.metrics.items():
        np.testing.assert_array_equal(series, full.metrics[name][history.steps])


def assert_nothing_changes_the_numbers(runs, **keys):
    together = raced(scene(runs, record_every=5, **keys))
    for run in range(len(runs)):
        alone = one_update_at_a_time(scene(runs, **keys), run).history(13)
        assert together.history(run).steps.tolist() == [0, 5, 10, 13]
        assert_same_at_records(together.history(run), alone)
        for t in (11, 0, 6):
            np.testing.assert_array_equal(together.tracks[run].update(t).after[0][0], alone.points[t + 1])


@pytest.mark.parametrize("keys", [{}, {"batch": 7, "noise": 0.1}])
@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_partners_slices_and_records_change_no_optimizers_numbers(kind, keys):
    optimizer = {"kind": kind, **_KEYS.get(kind, {})}
    runs = [
        {"rate": 0.05, "schedule": {"kind": "cosine", "warmup": 3}},
        {"rate": 0.01, "changes": [{"at": 4, "rate": 0.1}]},
    ]
    assert_nothing_changes_the_numbers([run | {"optimizer": optimizer, "clip": 0.5} for run in runs], **keys)


@pytest.mark.parametrize("kind", SCHEDULES)
def test_partners_slices_and_records_change_no_schedules_numbers(kind):
    schedule = {"kind": kind, **_SCHEDULE_KEYS.get(kind, {})}
    keys = {} if SCHEDULES[kind].search else {"batch": 7}
    assert_nothing_changes_the_numbers([{"rate": rate, "schedule": schedule} for rate in (0.1, 0.3)], **keys)


def test_a_table_that_is_read_in_blocks_gives_the_mean_of_its_parts():
    x = np.tile(X, (100, 1))
    runs = [{"rate": 0.1}, {"rate": 0.2}]
    long = raced(scene(runs, hidden=[64], x=x, y=np.tile(CLASSES, 100), steps=3))
    short = raced(scene(runs, hidden=[64], steps=3))
    np.testing.assert_allclose(long.history(1).points, short.history(1).points, atol=1e-14)
    point = short.history(1).points[-1:]
    diagonals = [race.objective.loss.on_arrays(Order.DIAGONAL)(point) for race in (long, short)]
    np.testing.assert_allclose(*diagonals, atol=1e-14)
    products = [race.objective.loss.hessian_product(point[0])(point) for race in (long, short)]
    np.testing.assert_allclose(*products, atol=1e-14)


def test_exact_line_search_stops_where_the_gradient_is_square_to_the_step():
    race = raced(scene([{"rate": 1.0, "schedule": "exact"}]))
    gradients = race.objective.loss.on_arrays(Order.SLOPE)(race.history(0).points)[1]
    directions = gradients / np.linalg.norm(gradients, axis=1, keepdims=True)
    assert np.abs(np.vecdot(directions[1:], directions[:-1])).max() < 1e-7
    assert (np.diff(race.history(0).losses) < 0).all()


@pytest.mark.parametrize("schedule", ["cosine", {"kind": "adaptive", "patience": 1, "tol": 0.1}, "backtracking"])
def test_a_maps_cells_are_the_runs_that_they_stand_for(schedule):
    rates = np.array([0.1, 0.5, 30.0])
    race = raced(scene([{"rate": rate, "schedule": schedule} for rate in rates.tolist()]))
    plan = race.tracks[0].plan
    (phase,) = plan.phases
    cells = Descent(race.objective, replace(plan, phases=(replace(phase, rate=rates),)), cells=3)
    *__, (lane, losses, __) = cells.steps(cells.first_position(), 13)
    for run in range(3):
        np.testing.assert_array_equal(lane[run], race.history(run).points[-1])
        assert losses[run, 0] == race.history(run).losses[-1]


def test_each_cell_may_have_noise_of_its_own():
    noisy = scene([{"rate": 0.1}], noise=0.3)
    (plan,) = noisy.plans
    seeds = [4, 0, 4]
    cells = Descent(noisy.problem.objective, replace(plan, cell_seeds=np.array(seeds)), cells=3)
    *__, (lane, __, __) = cells.steps(cells.first_position(), 13)
    race = Race(noisy.problem.objective, [replace(plan, seed=seed) for seed in seeds], 13)
    race.advance()
    np.testing.assert_array_equal(lane, [race.history(run).points[-1] for run in range(3)])


@pytest.mark.parametrize("every", [1, 7, 150])
@pytest.mark.parametrize("batch", [None, 5])
@pytest.mark.parametrize("hidden", [[], [4, 4]])
def test_a_diverging_network_ends_at_its_last_finite_step_and_spares_its_partner(hidden, batch, every):
    runs = [{"rate": 40.0}, {"rate": 0.01}]
    keys = {"hidden": hidden, "loss": "mse", "y": X[:, 0] * X[:, 1], "steps": 200}
    keys |= {"batch": batch} if batch else {}
    race = raced(scene(runs, record_every=every, **keys))
    alone = one_update_at_a_time(scene(runs, **keys), 0)
    assert race.outcome(0).status == "diverged"
    assert race.history(0).last_step == alone.last < 200
    assert np.isfinite(race.history(0).losses).all()
    # Without batches, the last loss is measured apart from its gradient, and some processors round that otherwise.
    assert_same_at_records(race.history(0), alone.history(200), rounding=0 if batch else 1e-14)
    assert race.history(1).last_step == 200
    assert not race.outcome(1).failed


@pytest.mark.parametrize(
    ("run", "ending"),
    [
        ({"schedule": {"kind": "formula", "formula": "sqrt(6 - t)"}}, "schedule"),
        ({"optimizer": {"kind": "formula", "equations": ["theta = theta - mu*g*(1/(n - 8))"]}}, "overflow"),
    ],
)
def test_a_run_with_no_next_point_ends_there(run, ending):
    race = raced(scene([{"rate": 0.1} | run], record_every=5, batch=7))
    assert race.tracks[0].ending == ending
    assert race.history(0).steps.tolist() == [0, 5, 7]


def test_an_edited_run_catches_up_with_those_that_are_kept():
    before = scene([{"rate": 0.1}, {"rate": 0.2}], record_every=5, steps=10**5)
    race = before.race()
    kept = race.tracks[0]
    while kept.last < 13:
        kept.advance_with([], 10**5, 13, 1.0)
    after = before.but(run=[before.run[0], before.run[1].but(rate=0.3)], steps=22)
    continued = after.race(race)
    assert continued.tracks[0] is kept
    continued.advance()
    for run in range(2):
        np.testing.assert_array_equal(continued.history(run).points, raced(after).history(run).points)


def test_memory_does_not_grow_with_the_steps_between_records():
    wide = scene([{"rate": 0.01}], hidden=[100, 100], steps=600, record_every=300, noise=0.01)
    tracemalloc.start()
    race = raced(wide)
    race.tracks[0].update(599)
    __, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 600 * race.objective.size * 8 / 4


def test_wide_noise_is_one_stream_wherever_it_is_entered():
    whole = np.random.RandomState([9, 0]).standard_normal((400, 3000))
    for first, last in [(0, 400), (123, 130), (399, 400), (7, 290)]:
        np.testing.assert_array_equal(list(noise_by_update(9, first, last, 3000)), whole[first:last])


def test_a_cancelled_race_stops_inside_a_step():
    race = scene([{"rate": 0.1}]).race()
    cancellation = threading.Event()
    cancellation.set()
    token = CANCELLATION.set(cancellation)
    with pytest.raises(Cancelled):
        race.advance()
    CANCELLATION.reset(token)
    assert race.reached == 0
