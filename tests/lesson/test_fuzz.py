"""Any input gives a result or an InputError. FUZZ_EXAMPLES sets the length of a longer search."""

import copy
import datetime
import os
from contextlib import suppress

import numpy as np
import rtoml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gdstudio import api
from gdstudio.common.errors import InputError
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.export.script.program import script_text
from gdstudio.formula.functions import FUNCTIONS
from gdstudio.formula.latex import to_latex
from gdstudio.formula.parser import parse
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.model import Lesson
from tests.scenes import BOWL, FIVE_POINTS, LESSON, scene

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "100")))

CHARACTERS = st.characters(exclude_categories=())
PIECES = st.sampled_from([*"xyeπ0129.+-*/^(),| √²⁻½\ud800", "**", "1e308", "9" * 400, *(f"{f}(" for f in FUNCTIONS)])
GRAMMATICAL = st.recursive(
    st.sampled_from(["x", "y", "0", "1", "2", "0.5", "1e300", "1e-300", "e"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds(
            lambda name, *args: f"{name}({', '.join(args[: FUNCTIONS[name].arity])})",
            st.sampled_from(list(FUNCTIONS)),
            inner,
            inner,
        )
    ),
    max_leaves=8,
)
NUMBERS = st.sampled_from([0, 1, -1, 2, 0.5, 0.999999, 5e-324, 1e-100, 10**9, 2**63 - 1, 1e100, 1e308, np.inf, np.nan])
WORDS = st.sampled_from(["", "x", "bowl", "rate", "mae", "log_loss", "en", "1/t", *SCHEDULES, *OPTIMIZERS])
VALUES = st.recursive(
    NUMBERS | WORDS | st.booleans() | st.text(max_size=4) | st.just(datetime.date(2000, 1, 1)),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


def use(shown):
    shown = shown.but(steps=min(shown.steps, 12))
    for history in api.run(shown):
        assert all(np.isfinite(values).all() for values in (history.points, history.losses, history.rates))
    compile(script_text(shown), "script", "exec")


def read(text):
    try:
        lesson = parse_lesson(text)
    except InputError:
        return
    assert parse_lesson(lesson_text(lesson)) == lesson
    if not lesson.scene[0].is_slide:
        use(lesson.scene[0])


@fuzz
@example("1e308", False)
@given(GRAMMATICAL | st.lists(PIECES | CHARACTERS, max_size=12).map("".join), st.booleans())
def test_formulas(text, as_model):
    problem = FIVE_POINTS | {"model": text, "parameters": ["y", "b"]} if as_model else BOWL | {"formula": text}
    with suppress(InputError):
        assert to_latex(parse(text, ("x", "y")))
        use(scene({}, {"optimizer": "newton"}, {"schedule": "backtracking"}, problem=problem))


@fuzz
@given(
    st.integers(0, len(LESSON)),
    st.integers(0, 9),
    st.text(st.sampled_from("[]{}=,.\"'\\\r\n-1e") | CHARACTERS, max_size=4),
)
def test_damaged_text(at, cut, inserted):
    read(LESSON[:at] + inserted + LESSON[at + cut :])


def without_nones(value):
    if isinstance(value, dict):
        return {key: without_nones(inner) for key, inner in value.items() if inner is not None}
    return list(map(without_nones, value)) if isinstance(value, list | tuple) else value


def slots(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from slots(inner)


FULL = Lesson.of(scene=[scene({"changes": [{"at": 2}]}, problem=FIVE_POINTS | {"constants": {"k": 1}})]).model_dump(
    mode="json"
)
FULL["scene"][0]["problem"] |= {"preset": None, "data": None}


@fuzz
@given(st.data())
def test_odd_values_under_every_key(data):
    table = copy.deepcopy(FULL)
    for __ in range(data.draw(st.integers(1, 2))):
        places = list(slots(table))
        owner, key = places[data.draw(st.integers(0, len(places) - 1))]
        owner[key] = data.draw(VALUES)
    read(rtoml.dumps(without_nones(table)))


def choices(catalogue):
    def keys(method):
        numeric = [key for key in method.keys if key.numeric]
        within = {key.name: NUMBERS.map(lambda n, key=key: min(max(n, key.low), key.high, 1e100)) for key in numeric}
        return st.fixed_dictionaries({}, optional=within).map(({"kind": method.kind} | method.defaults).__or__)

    return st.one_of(*map(keys, catalogue.values()))


@fuzz
@given(choices(OPTIMIZERS), choices(SCHEDULES), st.sampled_from([5e-324, 0.1, 1e100]), st.sampled_from([1, 2, 12]))
def test_extreme_settings(optimizer, schedule, rate, steps):
    with suppress(InputError):
        use(scene({"rate": rate, "optimizer": optimizer, "schedule": schedule}, steps=steps))
