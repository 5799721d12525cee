import hashlib

import pytest

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import set_language
from gdstudio.lesson.edits import remove_run
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.homework.assignment import identity, variant
from gdstudio.lesson.homework.hand_in import HandIn, read_hand_in, write_hand_in
from gdstudio.lesson.varying import drawn
from tests.scenes import scene as small_scene

LESSON = r"""
format = 2
title = "Week 1"

[[scene]]
question = 'With $\frac{@{k}}{2} x^{{2}}$, from @{start.1}: where is the run?'
start = [-2.0]
steps = 3
vary = { "constants.k" = [2, 20], "start.1" = [-3, -1] }
problem = { formula = "k/2*x^2", parameters = ["x"], constants = { k = 4 } }
task = { kind = "number", value = "x", step = 1, tolerance = 0.02 }

[[scene.run]]
rate = 0.01
"""


def changed(old, new):
    assert old in LESSON
    return parse_lesson(LESSON.replace(old, new))


def test_a_students_numbers_never_change():
    scene = variant(parse_lesson(LESSON), "s0417").scene[0]
    assert (scene.problem.constants["k"], scene.start) == (7.0, (-1.24,))
    assert drawn("Иванова", "run.1.rate", (0.001, 0.1), whole=False) == 0.083
    assert drawn("s0417", "seed", (1, 30), whole=True) == 2.0
    assert identity(parse_lesson(LESSON)) == "fdb18dc4d0281552"


def test_the_draw_is_a_hash_of_the_id_the_name_and_the_span():
    lot = int(hashlib.sha256(b"s0417\nconstants.k\n2.0\n20.0").hexdigest(), 16)
    assert drawn("s0417", "constants.k", (2, 20), whole=False) == (20 + lot % 181) / 10


@pytest.mark.parametrize("typed", [" S0417 ", "s0417\n", "\ufeffs0417\xa0", "ｓ０４１７"])
def test_an_id_is_the_same_however_it_is_typed(typed):
    lesson = parse_lesson(LESSON)
    assert variant(lesson, typed) == variant(lesson, "s0417")


@pytest.mark.parametrize("span", [(2, 20), (-3, -1), (0.001, 0.1), (0.123, 0.456), (1e-7, 3e-7), (100, 9000)])
def test_values_are_many_and_short_and_inside_the_span(span):
    values = {drawn(f"s{number}", "k", span, whole=False) for number in range(400)}
    assert len(values) > 45
    assert all(span[0] <= value <= span[1] and float(f"{value:.3g}") == value for value in values)


def test_the_question_quotes_the_numbers_and_leaves_braces_alone():
    lesson = parse_lesson(LESSON)
    assert (
        str(variant(lesson, "s0417").scene[0].question) == "With $\\frac{7}{2} x^{{2}}$, from −1.24: where is the run?"
    )
    set_language("es")
    assert (
        str(variant(lesson, "s0417").scene[0].question) == "With $\\frac{7}{2} x^{{2}}$, from −1,24: where is the run?"
    )


def test_numbers_that_the_question_does_not_quote_are_listed():
    scene = variant(changed("@{k}", "k"), "s0417").scene[0]
    assert str(scene.question).endswith("Your numbers: k = 7")


@pytest.mark.parametrize(
    ("old", "new"),
    [("Week 1", "Week one"), ("where is", "what is"), ("0.02", "0.05"), ('"x", step', '"2*x", marks = 3, step')],
)
def test_mending_keeps_the_identity_and_the_numbers(old, new):
    lesson = parse_lesson(LESSON)
    mended = parse_lesson(lesson_text(changed(old, new)))
    assert identity(mended) == identity(lesson)
    assert variant(mended, "a").scene[0].plans == variant(lesson, "a").scene[0].plans


@pytest.mark.parametrize(("old", "new"), [("[2, 20]", "[2, 21]"), ("k/2*", "k*"), ("rate = 0.01", "rate = 0.02")])
def test_other_work_is_another_assignment(old, new):
    assert identity(changed(old, new)) != identity(parse_lesson(LESSON))


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ('"constants.K" = [2, 20]', "Did you mean “constants.k”"),
        ('"constants.k" = [20, 2]', "lower end"),
        ('"constants.k" = 3', "must be a list"),
        ('"run.1.rate" = [-1, 1]', "greater than 0"),
        ("constants.k = [2, 20]", "name in quotes"),
        ('"seed" = [0.2, 1.5]', "whole numbers"),
    ],
)
def test_a_bad_vary_is_refused_with_its_cause(vary, cause):
    with pytest.raises(InputError, match=f"scene 1, vary.*{cause}"):
        changed('"constants.k" = [2, 20]', vary)


def test_quotations_and_spans_follow_their_run_when_another_is_removed():
    runs = {"rate": 0.1}, {"rate": 0.2}, {"rate": 0.3}
    spans = {"run.1.rate": [0.1, 0.2], "run.3.rate": [0.3, 0.4]}
    left = remove_run(small_scene(*runs, question="@{run.1.rate} or @{run.3.rate}?", vary=spans), 0)
    assert left.vary == {"run.2.rate": (0.3, 0.4)}
    assert str(left.question) == "@{run.0.rate} or @{run.2.rate}?"


def test_a_hand_in_is_read_as_it_was_written(tmp_path):
    settings = {"run.1.rate": 0.05, "run.1.schedule": {"kind": "cosine"}}
    hand_in = HandIn.of(student='Ана "A" \\', assignment="12ab").with_response(3, {"settings": settings})
    hand_in = hand_in.with_response(1, {"point": [0.5, -1e-9]}).with_response(2, {"choice": 2})
    write_hand_in(hand_in, tmp_path / "a.gdanswers")
    assert read_hand_in(tmp_path / "a.gdanswers") == hand_in
    assert list(hand_in.with_response(2, {}).responses) == [1, 3]
