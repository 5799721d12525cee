"""A table is held once and saved once, however many scenes and undo steps use it."""

import pickle
import tracemalloc

import numpy as np
import pytest

from gdstudio import api
from gdstudio.analysis.landscape.survey import landscape_of
from gdstudio.common.errors import InputError
from gdstudio.lesson.files.reading import lesson_text, parse_lesson, read_lesson
from gdstudio.lesson.model import Lesson
from gdstudio.session import document as documents
from gdstudio.session.document import Document
from gdstudio.tables import parse_table, read_table
from tests.scenes import FIVE_POINTS, scene

ROWS = 20_000
X = np.random.RandomState(0).rand(ROWS)
Y = 2 * X + np.sin(40 * X)
TABLE_BYTES = X.nbytes + Y.nbytes


def scene_text(data, model="w*x + b"):
    problem = f'model = "{model}"\nparameters = ["w", "b"]\nloss = "mse"\nstandardize = true\n{data}'
    return f"[[scene]]\nstart = [0, 0]\nsteps = 2\nrun = [{{ rate = 0.1 }}]\n[scene.problem]\n{problem}\n"


def fit(x, y):
    return scene(problem=FIVE_POINTS | {"x": x, "y": y})


@pytest.fixture
def array_bytes():
    """Tells how much numpy holds."""
    only_arrays = [tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)]
    tracemalloc.start()
    yield lambda: sum(trace.size for trace in tracemalloc.take_snapshot().filter_traces(only_arrays).traces)
    tracemalloc.stop()


@pytest.mark.parametrize("data", ['data = "rows.csv"', f"x = {X.tolist()}\ny = {Y.tolist()}"], ids=["file", "repeated"])
def test_scenes_hold_and_save_a_table_once(data, tmp_path, array_bytes):
    np.savetxt(tmp_path / "rows.csv", np.transpose([X, Y]), "%.17g", ",")
    (tmp_path / "a").write_text("".join(scene_text(data, f"w*x + b + {number}") for number in range(12)))
    lesson = pickle.loads(pickle.dumps(read_lesson(tmp_path / "a")))
    for each in lesson.scene:
        api.run(each)
    assert array_bytes() < 2.5 * TABLE_BYTES
    assert lesson.rows == ROWS
    text = lesson_text(lesson)
    assert text.count(repr(float(Y[-1]))) == 1
    assert parse_lesson(text) == lesson
    assert (lesson.scene[-1].problem.y.values == Y).all()


def test_a_long_list_keeps_every_digit_of_any_number():
    numbers = np.tile([5e-324, -1e100, 1e22, 0.1 + 0.2, -0.0, 3.0], 1000)
    lesson = Lesson.of(scene=[fit(X[: len(numbers)], numbers)])
    assert parse_lesson(lesson_text(lesson)) == lesson


def test_scenes_with_one_model_share_its_closed_form():
    assert fit(X, Y).problem.objective.surface.descent is fit(X.copy(), Y.copy()).problem.objective.surface.descent


NAMED = (
    "format = 2\n\n"
    + scene_text('x = "hours"\ny = "score"  # out of 100') * 2
    + "\n[lists]\nhours = [1, 2, 3]  # a week\nscore = [4, 6, 9]\nspare = [0]\n"
)


def test_named_lists_are_read_and_saved_as_typed():
    lesson = parse_lesson(NAMED)
    assert lesson.scene[1].problem.y.values.tolist() == [4, 6, 9]
    assert lesson_text(lesson) == NAMED


def test_editing_one_scenes_data_leaves_the_others_alone():
    lesson = parse_lesson(NAMED)
    first, second = lesson.scene
    first = first.but(problem=first.problem.but(y=[4, 6, 7]))
    wanted = NAMED.replace('"score"', '"score_2"', 1) + "score_2 = [4.0, 6.0, 7.0]\n"
    assert lesson_text(lesson.but(scene=[first, second])) == wanted
    assert lesson_text(lesson.but(scene=[first])).endswith("score = [4, 6, 7.0]\nspare = [0]\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('y = "score"', 'y = "scores"', r"scene 1, problem\.y: .*Did you mean “score”"),
        ("[4, 6, 9]", '[4, "6", 9]', r"lists\.score\[2\]: It must be a number"),
        ("[4, 6, 9]", "4", r"lists\.score: It must be a list"),
        ("[4, 6, 9]", "[" + "1, " * 9000 + "1..2]", "Line 28,"),
        ("[4, 6, 9]\nspare = [0]", "[" + "1,\n" * 9000 + "]\nspare = [0", "Line 9029,"),
    ],
    ids=["name", "entry", "no list", "in a long list", "after a long list"],
)
def test_faults_in_lists_are_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        parse_lesson(NAMED.replace(old, new))


def edit(document, x, y):
    shown = document.scene
    document.change(document.lesson.but(scene=[shown.but(problem=shown.problem.but(x=x, y=y))]), 0)


def clicked(x, y, click):
    """A point is added, deleted or moved."""
    row = click * 600
    if click % 3 == 0:
        return np.append(x, click), np.append(y, 1)
    if click % 3 == 1:
        return np.delete(x, row), np.delete(y, row)
    return x, np.where(np.arange(len(y)) == row, 5, y)


def test_clicks_on_a_large_table_take_little_memory_and_can_all_be_undone(array_bytes):
    document = Document(Lesson.of(scene=[fit(X, Y)]))
    sums = []
    for click in range(30):
        problem = document.scene.problem
        sums.append((problem.x.values @ np.arange(problem.rows), problem.y.values @ np.arange(problem.rows)))
        edit(document, *clicked(problem.x.values, problem.y.values, click))
        landscape_of(document.scene)
    last = document.scene.problem.y.values.tolist()
    assert array_bytes() < 2 * TABLE_BYTES
    while sums:
        document.undo()
        data = document.scene.problem.objective.surface.fit
        assert (data.x @ np.arange(len(data.x)), data.y @ np.arange(len(data.x))) == sums.pop()
    assert array_bytes() < 2 * TABLE_BYTES
    while document.can_redo:
        document.redo()
    assert document.scene.problem.y.values.tolist() == last


def undo_steps(document):
    count = 0
    while document.can_undo:
        document.undo()
        count += 1
    return count


@pytest.mark.parametrize(
    ("limit", "value", "steps"),
    [("MAX_UNDO_BYTES", 3 * TABLE_BYTES, 3), ("MAX_UNDO_BYTES", 1, 1), ("MAX_UNDO_STEPS", 5, 5)],
)
def test_the_oldest_tables_are_forgotten_but_never_the_last(monkeypatch, limit, value, steps):
    monkeypatch.setattr(documents, limit, value)
    document = Document(Lesson.of(scene=[fit(X, Y)]))
    for shift in range(1, 9):
        edit(document, X + shift, Y + shift)
    assert undo_steps(document) == steps
    assert (document.scene.problem.x.values == X + (8 - steps)).all()
    assert document.modified


@pytest.mark.parametrize("encoding", ["utf_8", "cp1251"])
def test_a_large_file_is_not_copied_to_find_its_encoding(tmp_path, encoding):
    path = tmp_path / "rows.csv"
    row = ",".join(["1234567890.123456789"] * 10) + "\n"
    path.write_text("Площадь квартиры,Стоимость,в,г,д,е,ж,з,и,к\n" + row * 60_000, encoding=encoding)
    tracemalloc.start()
    names = read_table(path).names
    __, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert names[:2] == ("Площадь квартиры", "Стоимость")
    assert peak < 2.5 * path.stat().st_size


def test_a_table_with_too_many_inputs_is_refused_by_their_number(tmp_path):
    np.savetxt(tmp_path / "wide.csv", np.random.RandomState(0).rand(3, 1002), "%.4f", ",")
    text = '[[scene]]\nsteps = 1\nrun = [{ rate = 1 }]\nproblem = { network = {}, loss = "mse", data = "wide.csv" }'
    with pytest.raises(InputError, match="1001 inputs, and the limit is 1000"):
        parse_lesson(text, tmp_path)


def test_a_thousand_rows_may_lie_above_the_data():
    assert parse_table("A remark\n" * 999 + "x,y\n" + "1,2\n3,5\n" * 2000).points().names == ("x", "y")
