"""The Step tab: its arithmetic must hold when redone by hand."""

import re

import pytest
from PySide6.QtCore import QPoint

from gdstudio import api
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.plotting.typesetting.quick_math import lay_out
from gdstudio.session.snapshot import Snapshot
from tests.scenes import FIVE_POINTS, curve, scene

TO_PYTHON = (
    (r"\\left\||\\right\|", lambda bar: "abs(" if "left" in bar[0] else ")"),
    (r"\\left|\\right|\\mathrm\{(\w+)\}", lambda match: match[1] or ""),
    (r"\\cdot|\\,", "*"),
    (r"\\frac", ""),
    (r"\}\{", ")/("),
    (r"\\", ""),
    (r"\^", "**"),
    (r"\{", "("),
    (r"\}", ")"),
)


def by_hand(latex):
    for pattern, replacement in TO_PYTHON:
        latex = re.sub(pattern, replacement, latex)
    return eval(latex, {"sqrt": lambda v: v**0.5, "sign": lambda v: (v > 0) - (v < 0)})


def assert_adds_up(line):
    """A line that has nothing to work out gives its number once."""
    __, filled, *results = re.split(r" = | \\leftarrow ", " ".join((*line.pieces, line.result)))
    assert filled not in results
    assert all(by_hand(filled) == pytest.approx(by_hand(result), rel=1e-9) for result in results)


def stepping(studio, *runs, step=0, size=(1024, 768), **keys):
    return studio(scene(*runs, view={"detail": "step"}, **keys), step=step, size=size)


def text(user):
    stages = user.pane("step").figure.stages(user.playback.step)
    return [" ".join((*line.pieces, line.result)) for stage in stages for line in stage.lines]


def test_the_keys_step_through_the_working_and_the_end_shows_the_last_update(studio):
    user = stepping(studio)
    assert text(user)[0] == r"g = \nabla L(1, 2) = (4, 13)"
    assert text(user)[2:4] == [r"{x} \leftarrow 1 - 0.1 \cdot 4 = 0.6", r"{y} \leftarrow 2 - 0.1 \cdot 13 = 0.7"]
    before = user.picture("step")
    user.key("Right")
    assert text(user)[0] == r"g = \nabla L(0.6, 0.7) = (1.9, 4.8)"
    assert (user.picture("step") != before).any()
    assert not user.pane("step").bar.isVisible()
    user.key("End")
    assert user.pane("step").figure.heading(20) == "step 19 → 20"


@pytest.mark.parametrize("t", [0, 7])
@pytest.mark.parametrize("optimizer", [*OPTIMIZERS, {"kind": "adam", "amsgrad": True}])
def test_every_equation_adds_up_and_leads_to_the_next_point(optimizer, t):
    lesson = scene({"optimizer": optimizer, "rate": 0.02, "schedule": "cosine"}, problem=FIVE_POINTS, batch=3, noise=1)
    stages = Snapshot.finished(lesson).worked_update(0, t, 15)
    equations = [stage for stage in stages if not stage.note]
    for line in (line for stage in equations for line in stage.lines):
        assert_adds_up(line)
    moved = [by_hand(line.result[2:]) for stage in equations if stage.moves for line in stage.lines]
    assert moved == pytest.approx(list(api.run(lesson)[0].points[t + 1]), rel=1e-13)
    assert all(lay_out(piece).width for stage in stages for line in stage.lines for piece in line.pieces)


def test_newton_shows_its_hessian_and_alternating_its_second_gradient(studio):
    user = stepping(studio, {"optimizer": "newton"}, {"optimizer": "alternating"})
    assert r"2 & 1 \\ 1 & 6" in text(user)[1]
    assert text(user)[2].endswith("= (1, 2)")
    user.session.look(selected=2)
    assert text(user)[3].endswith("L(0.6, 2) = 12.6")


def test_a_batch_names_its_rows_and_noise_is_added_in_the_open(studio):
    user = stepping(studio, problem=FIVE_POINTS, batch=2, shuffle=False, noise=0.5, step=1)
    gradient = user.pane("step").figure.stages(1)[0]
    assert gradient.note == "batch: rows 3, 4"
    line = " ".join((*gradient.lines[0].pieces, gradient.lines[0].result))
    clean, draw, used = (by_hand(pair) for pair in re.findall(r"\([^()]*,[^()]*\)", line))
    assert used == pytest.approx([g + 0.5 * xi for g, xi in zip(clean, draw, strict=True)], rel=1e-3)


def test_every_schedule_and_a_broken_run_stay_within_the_pane(studio):
    runs = [{"schedule": {"kind": kind, **each.defaults, "warmup": 3}} for kind, each in SCHEDULES.items()]
    runs += [{"schedule": {"kind": "formula", "formula": "floor(|sin(t)|*9)/e^2/max(9, pi*T)"}}, {"rate": 1e30}]
    runs += [{"schedule": {"kind": "formula", "formula": "rate" + "/1" * 400}}]
    user = stepping(studio, *runs, problem=curve("x^4"), step=15)
    for number in range(1, len(runs) + 1):
        user.session.look(selected=number)
        figure = user.pane("step").figure
        ends = [each.left + each.box.width * each.size for block in figure.blocks(15) for each in block.formulas]
        assert max(ends) < figure.size[0]
        assert (user.picture("step")[30:] < 100).any()


def test_momentums_last_line_is_in_sight_beside_the_editors_on_a_laptop(studio):
    user = studio("momentum", size=(1366, 768))
    user.session.look(detail="step", selected=2)
    user.session.reveal()
    for step in (0, 30, 100):
        user.playback.stop_at(step)
        user.settle()
        figure = user.pane("step").figure
        (move,) = (block for block in figure.blocks(step) if block.stage.moves)
        assert len(move.stage.lines) == 2
        assert move.rect.bottom() <= figure.shown.height()


def test_a_long_working_scrolls_to_its_end(studio):
    user = stepping(studio, {"optimizer": "adam"}, step=3)
    pane = user.pane("step")
    assert pane.figure.shown.bottom() < pane.figure.body_height(3)
    for __ in range(20):
        user.wheel("step", QPoint(50, 80), -1)
    assert pane.figure.shown.bottom() >= pane.figure.body_height(3)


def test_a_question_conceals_the_step_that_is_not_yet_taken(studio):
    user = stepping(studio, question="Where does the first step land?")
    assert text(user) == []
    user.key("Right")
    assert text(user)[0] == r"g = \nabla L(1, 2) = (4, 13)"
