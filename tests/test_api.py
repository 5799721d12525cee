import re
from pathlib import Path

import pytest

from gdstudio import api
from tests.scenes import LESSON, curve, history

PAGE = (Path(__file__).parents[1] / "docs" / "python-api.md").read_text(encoding="utf-8")


def test_the_documented_example_prints_what_the_page_says(capsys):
    code, output = re.search(r"(?s)```python\n(.*?)```.*?```text\n(.*?)```", PAGE).groups()
    exec(code, {})
    assert capsys.readouterr().out == output


def test_shapes_for_two_parameters_and_for_one():
    two, one = history(steps=5), history(problem=curve("x^2"), steps=5)
    assert (two.points.shape, one.points.shape, one.losses.shape, one.rates.shape) == ((6, 2), (6, 1), (6,), (5,))


def test_a_file_wins_over_a_built_in_lesson_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("schedules").write_text(LESSON)
    Path("gradient-descent").mkdir()
    assert str(api.load("schedules").title) == "A lesson"
    assert api.load("gradient-descent").scene


def test_a_changed_copy_is_checked():
    with pytest.raises(api.InputError, match="steps"):
        api.load("schedules").scene[0].but(steps=0)
