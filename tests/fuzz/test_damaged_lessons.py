"""The built-in lessons, damaged by hand: each is refused clearly, or opens, runs, takes edits, and reopens equal."""

import re
from functools import cache

from gdstudio.lesson import edits
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.library import lesson_names, locate
from gdstudio.session.snapshot import Snapshot
from tests.fuzz.damage import mistyped, no_refusal, search

_LONGEST_LINE = 160
_VALUES = (
    *("0", "1", "-1", "2", "3", "0.5", "1e100", "1e-300", "inf", "nan", "200001", "true", "1979-05-27", "0x10", "1_0"),
    *('""', '"x"', '"rate"', '"@{k}"', "'''\n[[scene]]\n'''", '"\\u0000"', "[]", "[1]", "[[0, 1]]", "[{}]", "{}"),
)
_EDITS = (
    edits.new_run,
    lambda scene: edits.remove_run(scene, 0) if len(scene.run) > 1 else scene,
    lambda scene: edits.branch_run(scene, 0, 1),
    lambda scene: edits.with_run(scene, 0, rate=0.0123, schedule={"kind": "step", "gamma": 0.25}),
    lambda scene: edits.with_run(scene, 0, name='a "b" #c\\', optimizer="adam", schedule="constant"),
    lambda scene: edits.with_view(scene, loss_axis="linear", map={"over": ["rate"]}),
    lambda scene: scene.but(title={"en": "One", "es": "Uno"}, notes="'''\n\"\"\"\r", seed=5),
)


@cache
def scenes():
    """Each built-in scene as a file of its own."""
    texts = []
    for name in lesson_names():
        text, __, lists = locate(name).read_text(encoding="utf-8").partition("\n[lists]\n")
        ending = f"\n[lists]\n{lists}" if lists else ""
        texts += [f"format = 2\n\n[[scene]]\n{each}{ending}" for each in text.split("\n[[scene]]\n")[1:]]
    return texts


@cache
def statements():
    lines = {line for text in scenes() for line in text.split("\n") if re.match(r"\[|[\w.]+ = ", line)}
    return sorted(line for line in lines if len(line) < _LONGEST_LINE)


def damaged(dice):
    lines = dice.choice(scenes()).split("\n")
    for _slip in range(dice.choice((1, 1, 2, 3))):
        known = set(statements())
        place = dice.choice([place for place, line in enumerate(lines) if line in known] or [0])
        line = lines[place]
        key, sign, value = line.partition(" = ")
        number = dice.choice(re.findall(r"[\d.]+|\"\w+\"", value) or [value])
        lines[place] = dice.choice(
            (
                "",
                f"# {line}",
                f"  {line}  # [[scene]] = '",
                f"{line}\n{dice.choice(statements())}",
                f"{line}\n\n# [[scene.run]]\n# rate = 1\n",
                f"'{key}'\t={value}" if sign else line.replace(".", " . "),
                key + sign + value.replace(number, dice.choice(_VALUES), 1),
                key + sign + dice.choice(statements()).partition(" = ")[2],
                line.replace(", ", ", # and\n"),
                mistyped(dice, line, statements()),
            )
        )
    return dice.choice(("\n", "\n", "\r\n")).join(lines)


def attempt(dice):
    lesson = parse_lesson(damaged(dice))
    scene = lesson.scene[0]
    with no_refusal():
        assert parse_lesson(lesson_text(lesson)) == lesson
    if scene.is_slide:
        return
    if not scene.problem.network and scene.steps <= 1000:
        with no_refusal():
            assert Snapshot.finished(scene).scoreboard(scene.steps)
    edited = lesson.but(scene=[dice.choice(_EDITS)(scene), scene])
    text = lesson_text(edited)
    with no_refusal():
        assert parse_lesson(text) == edited


def test_damaged_lessons():
    assert search(attempt) > 0.2
