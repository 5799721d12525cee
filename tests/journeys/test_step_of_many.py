"""The Step pane, the table and the legend with line searches, networks and many parameters."""

import numpy as np
import pytest

from gdstudio import api
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.figures.landscape.pushes import pushes
from gdstudio.lesson.model import Scene
from gdstudio.plotting.typesetting.quick_math import lay_out
from gdstudio.session.snapshot import Snapshot
from tests.journeys.test_step import assert_adds_up, by_hand
from tests.scenes import curve, scene

MOONS = {"dataset": {"kind": "moons"}, "network": {"hidden": [3]}, "loss": "cross_entropy", "validation": 0.25}
NAMES = list("abcdfghk")
EIGHT = {"formula": " + ".join(f"{k}*{name}^2" for k, name in enumerate(NAMES, 1)), "parameters": NAMES}


def network(run, **keys):
    return Scene.from_table({"problem": MOONS, "steps": 12, "run": [{"rate": 0.02} | run]} | keys)


# Undamped, a network's Hessian on a small batch is singular.
@pytest.mark.parametrize("optimizer", [*sorted(OPTIMIZERS.keys() - {"newton"}), {"kind": "newton", "damping": 1}])
def test_a_networks_equations_add_up_and_lead_to_its_next_weight(qapp, optimizer):
    race = network({"optimizer": optimizer, "clip": 0.1}, batch=8, noise=0.01, view={"parameter": 5})
    stages = Snapshot.finished(race).worked_update(0, 7, 15)
    for line in (line for stage in stages if not stage.note for line in stage.lines):
        assert_adds_up(line)
    (moved,) = [by_hand(line.result[2:]) for stage in stages if stage.moves for line in stage.lines]
    assert moved == pytest.approx(api.run(race)[0].points[8, 4], rel=1e-12)
    assert all(lay_out(piece).width for stage in stages for line in stage.lines for piece in line.pieces)


def test_backtracking_shows_the_loss_along_its_line_with_the_bound_and_the_rejected_rates():
    race = scene({"rate": 4, "schedule": {"kind": "backtracking", "c": 0.3}}, problem=curve("x^2"))
    line = Snapshot.finished(race).searched_line(0, 0)
    assert line.losses == pytest.approx((1 - 2 * line.rates) ** 2)
    assert line.rejected == [(4, 49), (2, 9), (1, 1)]
    assert line.found == (0.5, 0)
    assert line.bound_slope == pytest.approx(-0.3 * 4)


def test_an_exact_search_shows_its_minimum_and_other_schedules_no_line():
    snapshot = Snapshot.finished(scene({"schedule": "exact"}, {}))
    line = snapshot.searched_line(0, 0)
    # The gradient is (4, 13), and the Hessian has the rows (2, 1) and (1, 6).
    assert line.found.rate == pytest.approx(185 / 1150)
    assert line.found.loss == line.losses.min()
    assert not line.rejected
    assert snapshot.searched_line(1, 0) is None


@pytest.mark.parametrize("rows, is_sketched", [(100, True), (50_000, False)])
def test_a_loss_too_costly_to_sketch_keeps_its_worked_numbers(rows, is_sketched):
    x = np.linspace(0, 3, rows)
    model = "+".join(f"sin({k}*a*x+b)" for k in range(1, 70))
    problem = {"model": model, "parameters": ["a", "b"], "loss": "mse", "x": x.tolist(), "y": np.sin(x).tolist()}
    race = Scene.of(start=[1, 1], steps=1, problem=problem, run=[{"rate": 1e-6, "schedule": "backtracking"}])
    snapshot = Snapshot.finished(race)
    assert (snapshot.searched_line(0, 0) is not None) == is_sketched
    assert any(stage.moves and stage.lines for stage in snapshot.worked_update(0, 0, 4))


def test_the_line_waits_for_the_first_step_while_the_class_predicts(studio):
    user = studio("textbook", scene=2)
    assert user.session.snapshot.searched_line(0, 0) is None
    user.tab("Step")
    user.key("Right")
    assert user.pane("step").figure.line(1).rejections == 3


def test_the_picker_chooses_the_weight_and_a_long_replay_arrives(studio, monkeypatch):
    monkeypatch.setattr("gdstudio.ui.panes.step._REPLAY_S", 1e-4)
    monkeypatch.setattr("gdstudio.engine.run.track._NETWORK_CHECKPOINT_NUMBERS", 1)
    race = network({}, steps=3000, record_every=1, view={"detail": "step"})
    user = studio(race)
    user.settle()
    picker = user.find("step parameter")
    picker.activated.emit(picker.findText("b1[2]"))
    user.playback.seek(1490)
    user.settle()
    figure = user.pane("step").figure
    assert figure.heading(1490) == "step 1490 → 1491"
    (line,) = next(stage.lines for stage in figure.stages(1490) if stage.moves)
    assert by_hand(line.result[2:]) == pytest.approx(api.run(race)[0].points[1491, 7], rel=1e-4)


def test_the_table_and_the_legend_give_the_recorded_steps_and_the_validation(studio):
    race = network({}, record_every=5, view={"detail": "table"})
    (history,) = api.run(race)
    user = studio(race)
    user.settle()
    table = user.pane("table").figure
    rows = [dict(zip(table.headings, table.cells(row), strict=True)) for row in table.rows(12)][::-1]
    assert [row["step"] for row in rows] == ["0", "5", "10", "12"]
    assert [float(row["val. loss"]) for row in rows] == pytest.approx(history.validation_losses, rel=1e-3)
    assert user.pane("legend").figure.measure(0, 7) == f"val. {100 * history.validation_accuracies[1]:.3g}%"


def test_one_pair_of_rows_sets_the_start_of_any_of_many_parameters(studio):
    user = studio(scene({"rate": 0.01}, problem=EIGHT, start=[1] * 8))
    user.tab("Problem")
    user.choose("start parameter", "3")
    user.enter("start", "-2")
    assert np.array_equal(user.scene.start, [1, 1, -2, 1, 1, 1, 1, 1])


def test_a_network_can_return_to_its_seeded_start(studio):
    user = studio(network({}, start=[0.5] * 17))
    user.tab("Problem")
    user.press("seeded start")
    assert user.scene.start_point == network({}).start_point


def test_clipping_is_not_drawn_as_momentum():
    race = scene({"optimizer": "momentum", "clip": 1})
    update = Snapshot.finished(race).update(0, 0)
    parts = pushes(update, race.plans[0])
    assert parts["momentum"].vector == pytest.approx([0, 0], abs=1e-12)
    assert np.linalg.norm(parts["gradient"].vector) == pytest.approx(0.1)
