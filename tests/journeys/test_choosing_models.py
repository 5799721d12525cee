"""Choosing networks, regressions and wide tables in the real window."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QPlainTextEdit, QPushButton

from gdstudio import api
from gdstudio.lesson.families import FAMILIES, family_of
from gdstudio.lesson.library import problem_scene
from gdstudio.ui.dialogs.about import AboutBox
from gdstudio.ui.dialogs.input_list import InputList
from gdstudio.ui.dialogs.table_preview import TablePreview

STREAM = np.random.RandomState(1)
AREA = STREAM.uniform(40, 300, 60).round()
ROOMS = (AREA / 50 + STREAM.uniform(0, 2, 60)).round()
PRICE = (30_000 + 900 * AREA - 4000 * ROOMS + 9000 * STREAM.standard_normal(60)).round()
SOLD = np.where(PRICE + 60_000 * STREAM.standard_normal(60) < PRICE.mean(), "Yes", "No")
SIZE = np.array(["small", "medium", "large"])[np.digitize(AREA + 20 * STREAM.standard_normal(60), [120, 220])]


def table(**columns):
    return "\n".join(["\t".join(columns), *("\t".join(map(str, row)) for row in zip(*columns.values(), strict=True))])


def opened(studio, source="schedules"):
    user = studio(source)
    user.tab("Problem")
    return user


def preview_of(user, text):
    QApplication.clipboard().setText(text)
    user.find("paste data").click()
    preview = next(each for each in user.window.findChildren(TablePreview) if each.isVisible())
    message_of(user, preview)
    return preview


def message_of(user, preview):
    box = preview.findChild(QPlainTextEdit)
    user.until(lambda: not box.toPlainText().startswith("Reading"))
    return box.toPlainText()


def use(user, preview):
    message_of(user, preview)
    next(button for button in preview.findChildren(QPushButton) if button.isDefault()).click()
    user.activate()


def follow(user, remedy):
    user.until(lambda: user.find(remedy))
    user.press(remedy)


def fitted_numbers(user):
    user.settle()
    user.playback.stop_at(user.scene.steps)
    equation = user.find("fitted").text().split("=")[1].replace("−", "-").replace("\N{NO-BREAK SPACE}", "")
    return [float(number) for number in re.findall(r"[-+]?[\d.]+", equation)]


def test_a_wide_table_is_fitted_and_read_in_its_own_units(studio):
    user = opened(studio)
    use(user, preview_of(user, table(area=AREA, rooms=ROOMS, price=PRICE)))
    assert user.scene.problem.model == "w0 + w1*x1 + w2*x2"
    follow(user, "Standardize the inputs")
    best = np.linalg.lstsq(np.column_stack([np.ones(60), AREA, ROOMS]), PRICE, rcond=None)[0]
    assert fitted_numbers(user) == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize(
    ("model", "inputs"),
    [
        ("b + v*rooms + w*area", ("area", "rooms")),
        ("b + v*Rooms + w*Area", ("Area", "Rooms")),
        ("t0 + t2*x2 + t1*x1", ("x1", "x2")),
        ("b + w*x2", ("x1", "x2")),
        ("b + w*rooms", ("x1", "rooms")),
        ("b + w0*x0 + w1*x1", ("x0", "x1")),
        ("b + w1*size + w2*beds", ("size", "beds")),
    ],
)
def test_each_input_finds_its_column(studio, model, inputs):
    user = opened(studio)
    use(user, preview_of(user, table(area=AREA, rooms=ROOMS, price=PRICE)))
    user.enter("formula", model)
    assert (user.fault(), user.scene.problem.model, user.scene.problem.inputs) == ("", model, inputs)


@pytest.mark.parametrize(("target", "loss"), [(SOLD, "log_loss"), (SIZE, "cross_entropy")])
def test_a_target_of_text_gets_a_classifier(studio, target, loss):
    user = opened(studio)
    preview = preview_of(user, table(label=target, area=AREA, rooms=ROOMS, price=PRICE))
    box = next(each for each in preview.findChildren(QComboBox) if each.accessibleName() == "Column for y")
    box.setCurrentIndex(box.findText("label"))
    box.activated.emit(box.currentIndex())
    message_of(user, preview)
    preview.findChild(InputList).item(2).setCheckState(Qt.CheckState.Unchecked)
    assert "“label” will be predicted from “area”." in message_of(user, preview)
    use(user, preview)
    assert (user.scene.problem.loss, user.scene.problem.class_labels) == (loss, tuple(sorted(set(target))))


def test_the_preview_names_a_lone_class_and_ragged_rows(studio):
    user = opened(studio)
    preview = preview_of(user, table(label=["Yes"] * 60, area=AREA, rooms=ROOMS, price=PRICE) + "\nYes\t70")
    assert "line 62" in message_of(user, preview)
    box = next(each for each in preview.findChildren(QComboBox) if each.accessibleName() == "Column for y")
    box.setCurrentIndex(box.findText("label"))
    box.activated.emit(box.currentIndex())
    assert "A classifier needs at least two" in message_of(user, preview)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_ready_made_model_learns_and_one_undo_takes_it_back(studio, family):
    user = opened(studio, problem_scene("bowl"))
    before = user.scene
    user.choose("kind", family)
    assert family_of(user.scene.problem) == family
    assert all(run.losses[-1] < 0.6 * run.losses[0] for run in api.run(user.scene))
    user.settle()
    user.session.undo()
    assert user.scene == before


@pytest.mark.parametrize("kind", ["formula", "model"])
def test_a_network_goes_back_to_two_parameters(studio, kind):
    user = opened(studio, problem_scene("spirals"))
    user.choose("kind", kind)
    user.settle()
    assert user.scene.problem.has_surface
    assert user.scene.steps <= 100
    assert all(run.losses[-1] < run.losses[0] for run in api.run(user.scene))
    assert user.find("l2") is None


def test_a_network_is_reshaped_and_given_other_data(studio):
    user = opened(studio, problem_scene("moons"))
    user.choose("depth", "2")
    user.enter("units", "6 4")
    user.press("activation relu")
    user.enter("degree", "2")
    user.enter("l2", "0.001")
    user.enter("validation", "0.3")
    user.enter("dataset.rows", "100")
    problem = user.scene.problem
    assert (problem.architecture.widths, problem.network.activation) == ((5, 6, 4, 1), "relu")
    assert (problem.l2, problem.rows) == (0.001, 70)
    assert max(run.accuracies[-1] for run in api.run(user.scene)) > 0.9
    user.choose("dataset", "cars")
    assert (user.scene.problem.loss, user.scene.problem.network) == ("mse", problem.network)


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("units", "4 4 4 4 4 4 4", "at most 6 hidden layers"),
        ("units", "2000", "from 1 to 1024"),
        ("units", "8, many", "from 1 to 1024"),
        ("units", "1000, 1000", "the limit is 100000"),
        ("degree", "21", "20"),
        ("validation", "0.001", "holds out none"),
        ("validation", "0.999", "none for training"),
        ("validation", "0.995", "No training row is left"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(studio, field, text, cause):
    user = opened(studio, problem_scene("moons"))
    before = user.scene
    user.enter(field, text)
    assert cause in user.fault()
    assert user.scene == before


def test_a_refusal_and_its_text_stay_while_the_race_is_computed(studio):
    user = opened(studio, problem_scene("moons").but(steps=20_000))
    user.enter("units", "8, many")
    assert not user.session.race.complete
    user.settle()
    assert "from 1 to 1024" in user.fault()
    assert user.find("units").text() == "8, many"
    user.session.edit(user.scene.but(steps=10))
    assert not user.fault()


def test_a_users_table_is_never_swapped_for_another(studio):
    user = opened(studio)
    use(user, preview_of(user, table(area=AREA, rooms=ROOMS, price=PRICE)))
    before = user.scene
    user.choose("kind", "logistic")
    assert "not classes" in user.fault()
    assert user.scene == before
    user.choose("kind", "linear")
    user.choose("kind", "model")
    assert user.scene.problem.data == before.problem.data


def test_two_parameters_keep_their_penalties_folded(studio):
    user = opened(studio)
    assert [user.find(name) for name in ("l1", "validation", "degree", "dataset", "fitted")] == [None] * 5
    user.press("penalties")
    user.enter("l1", "0.5")
    first, second = user.scene.problem.parameters
    user.find(f"penalize {first}").click()
    assert (user.scene.problem.l1, user.scene.problem.penalized) == (0.5, (second,))
    user.enter("formula", f"{first} + k*x")
    assert user.scene.problem.penalized == ("k",)


def test_a_surface_takes_a_third_parameter_and_gives_it_up(studio):
    user = opened(studio, problem_scene("bowl"))
    user.enter("formula", "(x - 1)^2 + 2(y + 2)^2 + 3(z - 3)^2")
    assert min(np.abs(run.points[-1] - [1, -2, 3]).max() for run in api.run(user.scene)) < 1e-3
    user.settle()
    user.press("role z constant")
    user.settle()
    assert user.scene.problem.parameters == ("x", "y")


def test_a_chosen_network_is_recovered_whole(studio, tmp_path):
    user = opened(studio)
    use(user, preview_of(user, table(area=AREA, rooms=ROOMS, size=SIZE)))
    user.choose("kind", "network")
    user.enter("l1", "0.002")
    chosen = user.scene

    def copies():
        return list((tmp_path / "state" / "recovery").glob("unsaved-*.gdlesson"))

    user.until(lambda: copies() and api.load(copies()[0]).scene[0] == chosen, seconds=30)
    (tmp_path / "state" / "recovery" / "unsaved-1.gdlesson").write_bytes(copies()[0].read_bytes())
    second = studio()
    second.press("Recover")
    second.until(lambda: second.scene.problem.network)
    assert second.scene == chosen


def test_about_credits_the_data(qtbot):
    box = AboutBox()
    qtbot.addWidget(box)
    assert "CC BY 4.0" in box.notices.toPlainText()
