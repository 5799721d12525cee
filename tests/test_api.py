import re
import sys
from pathlib import Path

import numpy as np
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


def fitted(x, steps=3):
    problem = {"model": "a*x", "parameters": ["a"], "loss": "mae", "x": x, "y": [2, 4, 6]}
    return api.Scene.of(start=[0], steps=steps, problem=problem, run=[{"rate": 0.1}])


def test_numpys_numbers_are_numbers():
    x = np.arange(1, 4)
    assert fitted(x) == fitted(list(x)) == fitted(list(x / 1), steps=x[-1]) == fitted([1, 2, 3])


@pytest.mark.parametrize(
    ("x", "fault"),
    [
        (np.ones((3, 1, 1)), "x[1][1]: It must be a number."),
        (np.ma.masked_equal([1, 2, 3], 2), "x[2]: It must be a number."),
        (np.array([1j, 2, 3]), "x[1]: It must be a number."),
        (np.array(["1", "2", "3"]), "x[1]: It must be a number."),
        (np.array(1.0), "x: It must be a list of at least one number."),
    ],
)
def test_an_array_that_is_no_column_of_numbers_is_refused(x, fault):
    with pytest.raises(api.InputError, match=re.escape(fault)):
        fitted(x)


def test_a_name_too_long_for_a_file_is_refused():
    with pytest.raises(api.InputError, match="cannot be read"):
        api.load("学" * 300 + ".gdlesson")
    # Windows says of such a name only that no file has it.
    with pytest.raises(api.InputError, match="no such file" if sys.platform == "win32" else "cannot be read"):
        api.load("学" * 300)
