"""Two panes, or a pane and a command, say the same of one race."""

import numpy as np
import pytest

from gdstudio import api
from gdstudio.cli import main
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.model import Lesson
from gdstudio.session.snapshot import Snapshot
from tests.journeys.test_reached_wells import needle_scene
from tests.scenes import FIVE_POINTS, scene, write_lesson

NETWORK = {"dataset": {"kind": "moons", "rows": 20}, "network": {"hidden": [2]}, "loss": "log_loss"}
SPEED_MAP = {"over": ["rate"], "measure": "speed"}


def network_scene():
    return scene().but(problem=NETWORK, start=())


def test_the_step_names_the_rows_that_the_fit_marks(studio):
    user = studio(scene({"batch": 2}, problem=FIVE_POINTS | {"validation": 0.4}, view={"detail": "step"}))
    held_out = np.random.RandomState([0, 2]).permutation(5)[:2]
    user.settle()
    notes = [user.pane("step").figure.stages(step)[0].note for step in (0, 1)]
    named = [int(row) - 1 for note in notes for row in note.split(maxsplit=2)[2].split(",")]
    assert sorted([*named, *held_out]) == list(range(5))


@pytest.mark.parametrize("make_scene", [needle_scene, network_scene])
def test_a_map_counts_steps_to_the_scoreboards_target(studio, tmp_path, make_scene):
    mapped = with_view(make_scene(), main="map", map=SPEED_MAP)
    target = Snapshot.finished(mapped).scoreboard(mapped.steps).target
    user = studio(mapped)
    user.settle()
    assert user.pane("map").figure.outcomes.request.target == target
    write_lesson(Lesson.of(scene=[mapped]), tmp_path / "a.gdlesson")
    main(["map", str(tmp_path / "a.gdlesson"), str(tmp_path / "map.npz"), "--over", "rate", "--cells", "4"])
    with np.load(tmp_path / "map.npz") as arrays:
        assert arrays["target"] == target


def test_a_map_knows_the_well_that_only_a_run_found(studio):
    user = studio(with_view(needle_scene(), main="map", map=SPEED_MAP))
    user.settle()
    assert user.pane("map").figure.outcomes.request.minima[0][:2] == pytest.approx((1.03, 1.03), abs=1e-4)


def test_written_steps_show_each_schedule_to_its_end(studio):
    cosine = {"rate": 0.01, "schedule": "cosine"}
    written = scene(cosine | {"batch": 1}, cosine, problem=FIVE_POINTS)
    user = studio(written)
    user.settle()
    for run, history in enumerate(api.run(written)):
        assert user.session.snapshot.reading(run, 20).loss == history.losses[-1]
    user.press("clock epochs")
    assert [plan.horizon for plan in user.scene.plans] == user.session.race.lengths == [20, 4]
