"""Lessons and tables as editors and spreadsheets save them."""

import pytest

from gdstudio import api
from gdstudio.common.errors import InputError
from gdstudio.lesson.files.reading import lesson_text, read_lesson
from tests.scenes import LESSON

SCENE = """
[[scene]]
start = [0]
steps = 1
problem = {{ model = "w*x", parameters = ["w"], loss = "mse", data = "table.csv", columns = ["a", "{column}"] }}
run = [{{ rate = 0.01 }}]
"""


def problems(folder, table, *columns):
    (folder / "table.csv").write_text(table)
    path = folder / "lesson.gdlesson"
    path.write_text("".join(SCENE.format(column=column) for column in columns))
    return [scene.problem for scene in api.load(path).scene]


def test_a_byte_order_mark_changes_nothing(tmp_path):
    for name, encoding in (("plain", "utf-8"), ("marked", "utf-8-sig")):
        (tmp_path / name).write_text("# Week 1\n" + LESSON, encoding=encoding)
    assert lesson_text(api.load(tmp_path / "marked")) == lesson_text(api.load(tmp_path / "plain"))


def test_two_scenes_take_their_own_columns_of_one_table(tmp_path):
    first, second = problems(tmp_path, "a,b,c\n1,5,70\n2,3,90\n4,8,20\n", "b", "c")
    assert first.y.values.tolist() == [5, 3, 8]
    assert second.y.values.tolist() == [70, 90, 20]


def test_an_accountants_minus_after_the_number_counts(tmp_path):
    (problem,) = problems(tmp_path, "a,b\n1,5\n2,3-\n4,8\n", "b")
    assert problem.y.values.tolist() == [5, -3, 8]


@pytest.mark.parametrize("cell", ["--3", "-3-", "(-3)"])
def test_a_number_with_two_signs_is_left_out_and_named(tmp_path, cell):
    (problem,) = problems(tmp_path, f"a,b\n1,5\n2,{cell}\n4,8\n7,2\n", "b")
    assert problem.y.values.tolist() == [5, 8, 2]
    assert "3" in problem.left_out


def test_a_closing_row_of_standard_errors_is_no_point(tmp_path):
    table = "who,a,b\nA,2,52\nB,4,61\nC,5,70\nD,7,78\nE,9,91\nFehler,1.208,6.742\n"
    (problem,) = problems(tmp_path, table, "b")
    assert problem.y.values.tolist() == [52, 61, 70, 78, 91]


@pytest.mark.parametrize(("name", "cause"), [("flats.CSV", "a table, not a lesson"), ("week.gdlesson.txt", "Line 1")])
def test_a_table_opened_as_a_lesson_is_told_apart(tmp_path, name, cause):
    (tmp_path / name).write_text("Area,Price\n30,110\n", encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_lesson(tmp_path / name)
