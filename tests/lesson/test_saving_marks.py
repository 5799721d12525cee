"""Marks that were typed under headers of their own are saved whole."""

import pytest

from gdstudio.lesson.annotation import Annotation
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.files.reading import parse_lesson
from gdstudio.lesson.files.saving import lesson_pieces

LESSON = """format = 2

[[scene]]
steps = 5
problem.preset = "parabola"

[[scene.view.mark]]
label = "here"
step = 3

# To do in class.
[scene.task]
kind = "point"

[[scene.run]]
rate = 0.1
"""


def test_a_table_of_the_scene_may_follow_them():
    lesson = parse_lesson(LESSON)
    assert lesson.scene[0].task.kind == "point"
    edited = lesson.but(scene=[lesson.scene[0].but(steps=6)])
    assert "".join(lesson_pieces(edited)) == LESSON.replace("steps = 5", "steps = 6")


MARKS = [
    {"step": 2, "run": 1},
    {"step": 3, "early": True},
    {"loss": 0.5},
    {"rate": 0.2},
    {"point": [1.0]},
    {"step": 3, "label": {"en": "here", "es": "aquí"}},
]


@pytest.mark.parametrize("typed", ["", "run = 1\n", "early = true\n"])
@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("keys", MARKS, ids=str)
def test_each_key_of_a_changed_or_added_mark_is_saved(typed, count, keys):
    lesson = parse_lesson(LESSON.replace("step = 3\n", f"step = 3\n{typed}"))
    mark = Annotation.of(**{"label": "here"} | keys)
    edited = lesson.but(scene=[with_view(lesson.scene[0], mark=[mark] * count)])
    assert parse_lesson("".join(lesson_pieces(edited))) == edited
