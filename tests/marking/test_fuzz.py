"""Damaged and odd hand-ins beside a sound one. `HAND_IN_SEEDS=5000` runs it for longer."""

import csv
import io
import os
import random

import pytest

from gdstudio.analysis.marking.judging import tried_scene
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.export.marks.gradebook import write_marks
from gdstudio.export.marks.words import mark_words
from gdstudio.lesson.homework.assignment import scene_variant
from tests.marking.classroom import FULL_MARKS, LESSON, hand_in, marked, totals, zipped

SEEDS = range(int(os.environ.get("HAND_IN_SEEDS", "12")))
NUMBERS = [
    "0",
    "1",
    "2",
    "-1",
    "0.1",
    "0.999999",
    "1e9",
    "1e100",
    "1e308",
    "5e-324",
    "9223372036854775807",
    "nan",
    "inf",
]
VALUES = [
    *NUMBERS,
    *(("{" + "a." * parts + "a = ") * 70 + "1" + "}" * 70 for parts in (6, 70)),
    *("true", '""', '"=1+1"', '"\\u0000"', '"\\u202e../x"', '"$x$<b>"', "[]", "[[1]]", "[1e308, -1e308]", "{}"),
    *(
        "{ kind = [] }",
        "{ a = { b = 1 } }",
        "0000-01-01",
        "1979-05-27T23:59:60Z",
        "07:32:00",
        "2024-02-29T00:00:00+23:59",
    ),
    *('"formula"', '"9^9^9^t"', '"1/(t - 3)"', "[[0, 1e100], [1, 0]]", '"' + "(" * 900 + '"', "[" * 70 + "]" * 70),
]


def damaged(data, chance):
    data = bytearray(data)
    for __ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data))
        data[at : at + chance.choice([0, 1, 1, 1, 9])] = chance.randbytes(chance.choice([0, 1, 1, 1, 4]))
    return bytes(data)


def with_odd_values(data, chance):
    lines = data.decode().splitlines()
    at = chance.choice([index for index, line in enumerate(lines) if " = " in line])
    lines[at] = f"{lines[at].partition(' = ')[0]} = {chance.choice(VALUES)}"
    return "\n".join(lines).encode()


def odd_method(chance):
    part, catalogue = chance.choice([("schedule", SCHEDULES), ("optimizer", OPTIMIZERS)])
    method = chance.choice(list(catalogue.values()))
    values = chance.choice([NUMBERS, VALUES])
    keys = [key.name for key in method.keys if key.required or chance.random() < 0.3]
    if chance.random() < 0.5:
        pairs = "".join(f", {key} = {chance.choice(values)}" for key in keys)
        settings = f'"run.1.{part}" = {{ kind = "{method.kind}"{pairs} }}'
    else:
        pairs = "".join(f', "run.1.{part}.{key}" = {chance.choice(values)}' for key in keys)
        settings = f'"run.1.{part}" = "{method.kind}"{pairs}'
    rate = f'"run.1.rate" = {chance.choice(NUMBERS)}, ' * (chance.random() < 0.4)
    return f'student = "x"\n[[response]]\nscene = 5\nsettings = {{ {rate}{settings} }}'.encode()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_in_one_hand_in_touches_another(tmp_path, seed):
    chance = random.Random(seed)
    sound = hand_in("x")
    files = {"zoe.gdanswers": hand_in("zoe")}
    for index in range(8):
        files[f"bytes {index}.gdanswers"] = damaged(sound, chance)
        files[f"values {index}.gdanswers"] = with_odd_values(sound, chance)
        files[f"method {index}.gdanswers"] = odd_method(chance)
        files[f"{index}.zip"] = damaged(zipped({"x.gdanswers": sound}), chance)
    marks = marked(tmp_path, files)
    assert totals(marks)["zoe"] == FULL_MARKS
    assert {name for name in files if not name.endswith(".zip")} <= {row.file for row in marks.rows}
    assert not any("fault in the studio" in row.all_remarks for row in marks.rows)
    stream = io.StringIO()
    write_marks(stream, marks)
    lines = stream.getvalue().splitlines()
    assert len(lines) == len(marks.rows) + 1
    assert all(line.isprintable() and len(line) < 3000 for line in lines)
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in csv.reader(lines) for cell in row)
    for row in marks.marked:
        for number, mark in row.marks.items():
            assert mark_words(tried_scene(scene_variant(LESSON.scene[number - 1], row.student), mark), mark)
