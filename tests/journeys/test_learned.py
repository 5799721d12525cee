"""The fit pane shows what each run predicts. The predictions here are worked out without the product's networks."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor

from gdstudio.common.numerals import percent_text
from gdstudio.figures.data.kinds import fit_class
from gdstudio.figures.data.mistakes import picture_side
from gdstudio.figures.data.row_style import class_color
from gdstudio.figures.data.thumbnail import fit_thumbnail
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.plotting.look import THEMES, Look
from gdstudio.session.snapshot import Snapshot
from tests.driver import RIGHT, painted, pixels

pytestmark = pytest.mark.usefixtures("qapp")

CLASSIFIER = {"network": {"hidden": [8]}, "loss": "cross_entropy"}
REGRESSION = {"network": {"hidden": [8]}, "loss": "mse"}
LINEAR = {"network": {"hidden": []}, "standardize": True}
PETS = {"x": [[0, 0], [1, 0], [0, 1], [4, 4], [3, 4]], "y": ["dog", "dog", "dog", "cat", "cat"], **CLASSIFIER}
KINDS = {
    "curve": {"dataset": "wave", "validation": 0.2, **REGRESSION},
    "chances": {"dataset": "iris", "columns": ["petal length", "species"], **CLASSIFIER},
    "regions": {"dataset": "moons", "validation": 0.2, **CLASSIFIER},
    "heights": {"dataset": "cars", "columns": ["weight", "year", "mpg"], "standardize": True, **REGRESSION},
    "agreement": {"dataset": "cars", "loss": "mse", **LINEAR},
    "confusion": {"dataset": "iris", **CLASSIFIER},
    "mistakes": {"dataset": "digits", "validation": 0.2, "standardize": True, **CLASSIFIER},
}


def scene(problem, runs=2, steps=40, rate=0.1, **keys):
    racing = [{"rate": rate / (index + 1), "optimizer": "adam"} for index in range(runs)]
    return Scene.of(problem=problem, steps=steps, run=racing, **keys)


def figure_of(shown, size=(800, 500), theme="light"):
    return fit_class(shown)(Snapshot.finished(shown), Look(THEMES[theme]), size)


def outputs(figure, run, step, x):
    """[row, output] of a tanh network."""
    problem = figure.scene.problem
    history = figure.snapshot.history(run)
    rest = history.points[history.steps <= step][-1]
    values = np.reshape(x, (len(x), -1))
    if problem.standardize:
        training = np.delete(figure.dataset.x, figure.dataset.validation_rows, axis=0)
        spread = training.std(axis=0)
        values = (values - training.mean(axis=0)) / np.where(spread, spread, 1)
    for depth, (inputs, units) in enumerate(pairwise(problem.architecture.widths)):
        weights, biases, rest = np.split(rest, [inputs * units, (inputs + 1) * units])
        values = (np.tanh(values) if depth else values) @ weights.reshape(units, inputs).T + biases
    return values


def color_of(name):
    return np.array(QColor(name).getRgb()[2::-1])


def clear_places(figure, frame):
    """Pixels of a panel that no row covers, and their coordinates."""
    spots = np.random.RandomState(0).randint(3, (frame.width - 3, frame.height - 3), (600, 2))
    spots += (frame.left, frame.top)
    rows = np.column_stack(frame.to_pixels(*figure.dataset.x.T))
    spots = spots[np.linalg.norm(spots[:, None] - rows, axis=2).min(axis=1) > 10]
    return spots, np.array([frame.to_data(QPointF(x + 0.5, y + 0.5)) for x, y in spots])


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(("dataset", "loss"), [("blobs", "cross_entropy"), ("moons", "log_loss")])
def test_each_region_has_the_colour_of_the_class_that_its_run_predicts(dataset, loss, theme):
    figure = figure_of(scene(CLASSIFIER | {"dataset": dataset, "loss": loss}), theme=theme)
    picture = painted(figure, 25)
    paper = color_of(figure.look.theme.paper)
    tints = np.array([color_of(class_color(index)) - paper for index in range(len(figure.class_names))])
    for run, frame in figure.frames.items():
        spots, x = clear_places(figure, frame)
        logits = outputs(figure, run, 25, x)
        logits = np.hstack([0 * logits, logits]) if loss == "log_loss" else logits
        sure = np.diff(np.sort(logits))[:, -1] > 1
        seen = (picture[spots[:, 1], spots[:, 0]] - paper) @ tints.T / np.linalg.norm(tints, axis=1)
        assert sure.sum() > 100
        assert np.array_equal(seen.argmax(axis=1)[sure], logits.argmax(axis=1)[sure])


def test_a_greater_prediction_has_a_lighter_colour():
    figure = figure_of(scene(KINDS["heights"], steps=150, rate=0.3))
    spots, x = clear_places(figure, figure.frames[1])
    lightness = painted(figure, 150)[spots[:, 1], spots[:, 0]] @ (0.11, 0.59, 0.3)
    assert np.corrcoef(lightness, outputs(figure, 1, 150, x)[:, 0])[0, 1] > 0.95


def test_each_row_lies_at_its_true_and_its_predicted_value():
    figure = figure_of(scene(KINDS["agreement"], steps=100, rate=1))
    frame = figure.frames[1]
    across, down = frame.to_pixels(figure.dataset.y, outputs(figure, 1, 100, figure.dataset.x)[:, 0])
    within = (frame.top + 6 < down) & (down < frame.rect.bottom() - 6)
    inked = np.abs(painted(figure, 100) - color_of(figure.look.theme.runs[1])).max(axis=2) < 60
    places = np.column_stack([down, across])[within].astype(int)
    assert within.sum() > 350
    # A dot may lie under its neighbour's rim.
    assert all(inked[row - 2 : row + 3, column - 2 : column + 3].any() for row, column in places)


def test_the_matrix_and_the_pictures_are_of_the_validation_rows():
    figure = figure_of(scene(KINDS["mistakes"], steps=10), (1200, 700))
    rows = np.sort(np.random.RandomState([0, 2]).permutation(1797)[:359])
    said = outputs(figure, 1, 10, figure.dataset.x[rows]).argmax(axis=1)
    truth = figure.dataset.y[rows].astype(int)
    counts = np.histogram2d(truth, said, bins=range(11))[0]
    prediction = figure.prediction(1, 10)
    assert np.array_equal(figure.counts(prediction), counts)
    assert np.array_equal(figure.rows[figure.mistakes(prediction)], rows[said != truth])
    assert figure.scores(1, prediction.record)[1] == f"{100 * np.mean(said == truth):.3g}%"
    picture = painted(figure, 10)
    frame = figure.frames[1]
    for true, predicted in np.ndindex(10, 10):
        corner = (figure.cell_of(true, predicted).topLeft() + frame.rect.topLeft()).toPoint() + QPoint(2, 2)
        assert (picture[corner.y(), corner.x()] < 255).any() == bool(counts[true, predicted])


def test_only_rows_that_are_pictures_are_shown_as_pictures():
    digits = scene(KINDS["mistakes"]).problem.with_own_rows()
    shuffled = digits.but(x=digits.x.values[:, np.random.RandomState(0).permutation(64)])
    assert picture_side(digits.prepared_data()) == 8
    assert picture_side(shuffled.prepared_data()) is None


def test_an_accuracy_is_not_rounded_up_to_perfect():
    assert [percent_text(share) for share in (1, 0.9999, 0.959, 0)] == ["100%", "99.9%", "95.9%", "0%"]


@pytest.mark.parametrize("runs", [1, 20])
def test_a_curve_is_true_however_many_runs_there_are(runs):
    problem = {"model": "a*sin(b*x) + c", "parameters": ["a", "b", "c"], "loss": "mse", "x": [0, 10], "y": [-1, 1]}
    figure = figure_of(scene(problem, runs=runs, steps=1, start=[1, 9, 0]))
    x = np.linspace(0.1, 9.9, 300)
    across, down = figure.frame.to_pixels(x, np.sin(9 * x))
    for marks in (figure.marks, figure.passing_marks):
        figure.marks = marks
        colors = painted(figure, 0)[down.astype(int), across.astype(int)]
        assert (colors.min(axis=1) < 200).mean() > 0.97


def test_a_linear_model_is_written_in_the_units_and_names_of_its_columns():
    x = np.random.RandomState(0).uniform((800, 1), (4000, 5), (30, 2))
    table = {"x": x, "y": 90000 + x @ (139.27, -8738.7), "columns": ["size (sq ft)", "rooms", "price"]}
    shown = Scene.of(problem=table | LINEAR | {"loss": "mse"}, steps=200, run=[{"rate": 0.3}])
    assert figure_of(shown).equations(0, 200) == [["price = 90000", "+ 139.3·size", "− 8739·rooms"]]


def test_two_outputs_are_written_as_one_logit():
    figure = figure_of(scene(PETS | LINEAR))
    (origin, across, up) = np.diff(outputs(figure, 0, 40, [[0, 0], [1, 0], [0, 1]]))[:, 0]
    expected = [f"logit(dog) = {origin:.4g}", f"− {origin - across:.4g}·x₁", f"− {origin - up:.4g}·x₂"]
    assert figure.equations(0, 40) == [expected]
    assert not figure_of(scene(PETS)).equations(0, 40)


def test_a_long_axis_title_gets_a_line_of_its_own():
    problem = {"x": [0, 1], "y": [1, 2], "loss": "mse", **LINEAR}
    titles = [f"Day (days since 01/03/{year})" for year in (2020, 2021)]
    first, second = (painted(figure_of(scene(problem | {"columns": [t, "y"]}), (290, 200)), 0) for t in titles)
    assert (first != second).any()


@pytest.mark.parametrize("kind", KINDS)
def test_the_pane_comes_to_rest_on_the_exported_picture(studio, kind):
    user = studio(scene(KINDS[kind], batch=8), step=0)
    user.settle()
    start = user.picture("fit")
    user.key("End")
    user.settle()
    end = user.picture("fit")
    assert (end != start).any()
    assert (np.abs(end - painted(user.pane("fit").figure, 40)).max(axis=2) > 40).mean() < 0.004
    user.key("Home")
    user.settle()
    assert np.array_equal(user.picture("fit"), start)


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_given_away_while_the_class_predicts(kind):
    def picture(rate):
        shown = scene(KINDS[kind], rate=rate)
        shown = shown.but(run=[run.but(name="A") for run in shown.run])
        race = shown.race()
        race.advance()
        snapshot = Snapshot(shown, race, shown.steps, concealed=True, at_start=True)
        return painted(fit_class(shown)(snapshot, Look(), (500, 400)), shown.steps)

    assert np.array_equal(picture(0.1), picture(0.001))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [(120, 80), (900, 90), (130, 700)])
def test_many_diverging_runs_are_drawn_in_any_room(kind, size):
    shown = Scene.of(problem=KINDS[kind], steps=6, run=[{"rate": 10.0**power} for power in range(0, 99, 9)])
    assert painted(figure_of(shown.but(view={"selected": 11}), size), 6).std() > 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_thumbnail_fills_its_size(kind):
    thumbnail = pixels(fit_thumbnail(Snapshot.finished(scene(KINDS[kind], steps=3)), Look(), 312, 208))
    assert thumbnail.shape == (208, 312, 3)
    assert thumbnail.std() > 5


def in_panel(user, run, x, y):
    return QPointF(*user.pane("fit").figure.frames[run].to_pixels(x, y)).toPoint()


def test_points_with_text_labels_are_added_dragged_and_deleted_in_any_panel(studio):
    user = studio(scene(PETS))
    user.settle()
    user.click("fit", in_panel(user, 1, 3, 1))
    user.click("fit", user.pane("fit").figure.key.rects[1].center().toPoint())
    user.click("fit", in_panel(user, 0, 1, 3))
    user.drag("fit", in_panel(user, 1, 1, 0), in_panel(user, 1, 1.5, 1), in_panel(user, 1, 2, 2))
    user.click("fit", in_panel(user, 0, 0, 1), RIGHT)
    problem = user.scene.problem
    assert problem.y.written() == ["dog", "dog", "cat", "cat", "cat", "dog"]
    assert problem.x.values == pytest.approx(np.array([[0, 0], [2, 2], [4, 4], [3, 4], [3, 1], [1, 3]]), abs=0.08)
    user.key(*["Ctrl+Z"] * 4)
    assert user.scene.problem == scene(PETS).problem


def test_the_last_point_of_a_class_stays(studio):
    user = studio(scene(PETS))
    user.settle()
    user.click("fit", in_panel(user, 0, 4, 4), RIGHT)
    user.settle()  # the axes now fit the points that are left
    user.click("fit", in_panel(user, 0, 3, 4), RIGHT)
    assert user.scene.problem.y.written() == ["dog", "dog", "dog", "cat"]
    assert user.messages == ["The class “cat” needs at least one point."]


def test_built_in_data_becomes_the_lessons_own_at_a_click(studio):
    user = studio(scene(KINDS["regions"]))
    user.settle()
    before = user.scene
    user.click("fit", user.pane("fit").figure.frame.rect.topLeft().toPoint() + QPoint(4, 4))
    assert np.array_equal(user.scene.problem.x.values[:-1], before.problem.table.x.values)
    assert user.scene.run == before.run
    user.key("Ctrl+Z")
    assert user.scene.problem == before.problem


def test_a_click_on_a_curve_of_probabilities_keeps_the_labels(studio):
    problem = {
        "model": "a + b*x",
        "parameters": ["a", "b"],
        "loss": "log_loss",
        "x": [0, 1, 2],
        "y": ["No", "Yes", "No"],
    }
    user = studio(scene(problem, start=[0, 0]))
    user.click("fit", user.at("fit", 1.5, 0.8))
    assert user.scene.problem.y.written() == ["No", "Yes", "No", "Yes"]


def test_a_batch_counts_along_the_training_rows():
    figure = figure_of(scene(KINDS["regions"], batch=50, shuffle=False))
    training = np.sort(np.random.RandomState([0, 2]).permutation(200)[40:])
    assert np.array_equal(figure.batch(1), training[50:100])


def test_a_click_on_a_heading_selects_its_run(studio):
    user = studio(scene(PETS))
    user.settle()
    user.click("fit", user.pane("fit").figure.cell(1).topLeft().toPoint() + QPoint(20, 6))
    assert (user.scene.selected, user.scene.problem) == (1, scene(PETS).problem)


def test_panels_get_more_room_only_in_their_own_scenes(studio):
    user = studio(Lesson.of(scene=[scene(KINDS["curve"]), scene(PETS)]))
    user.settle()
    usual = user.pane("fit").size()
    user.command("Next scene")
    user.settle()
    assert user.pane("fit").height() > 1.2 * usual.height()
    user.command("Previous scene")
    user.settle()
    assert user.pane("fit").size() == usual
