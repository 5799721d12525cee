"""View > Axes and contours."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from gdstudio import api, cli
from gdstudio.figures.landscape.line_labels import LineLabels
from gdstudio.figures.landscape.probe import Sounding
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.plotting.typesetting.plain_math import plain_math
from gdstudio.ui.controls.number_field import read_numbers


def lesson(words="", problem='formula = "x^2 + 4*y^2", parameters = ["x", "y"]', start="[1.0, 0.5]", rate=0.05):
    view = "range = [[-10, 10], [-10, 10]]"
    return parse_lesson(f"""format = 2
[[scene]]
{words}
start = {start}
steps = 30
problem = {{ {problem} }}
view = {{ {view} }}
[[scene.run]]
rate = {rate}
""")


@pytest.fixture
def editing(studio):
    def open_dialog(*arguments, **keys):
        driver = studio(lesson(*arguments, **keys))
        driver.settle()
        driver.command("Axes and contours…")
        return driver

    return open_dialog


def frame(driver, pane="contour"):
    driver.settle()
    return driver.pane(pane).figure.frame


def test_ranges_are_shown_exactly_and_undone(editing):
    driver = editing()
    before = frame(driver).ranges
    for name, text in (("axis 1 from", "-2"), ("axis 1 to", "3,5"), ("axis 2 from", "-1"), ("axis 2 to", "1")):
        driver.enter(name, text)
    assert frame(driver).ranges == ((-2, 3.5), (-1, 1))
    assert driver.session.document.modified
    driver.enter("axis 2 to", "-5")
    assert driver.fault() == "Give the lower end, then a clearly higher one."
    assert frame(driver).ranges == ((-2, 3.5), (-1, 1))
    for __ in range(4):
        driver.command("Undo")
    assert frame(driver).ranges == before
    assert driver.find("axis 1 from").text() == "-10"


def test_equal_units_are_offered_only_where_they_would_be_given(editing):
    driver = editing()
    assert driver.find("equal_units").isChecked()
    driver.enter("axis 1 from", "-500", finish=False)
    QTest.keyClick(driver.find("axis 1 from"), Qt.Key.Key_Tab)
    driver.settle()
    assert driver.find("equal_units") is None
    assert driver.find("axis 1 to").window().focusWidget() is driver.find("axis 1 to")
    driver.command("Undo")
    driver.settle()
    assert driver.find("equal_units").isChecked()


def test_titles_stay_text_and_are_saved_and_exported(editing, tmp_path):
    driver = editing()
    titles = {"axis 1": "<b>Slope</b>", "axis 2": "$5 & $10", "loss": "Cost", "time": "Iteration"}
    for name, title in titles.items():
        driver.enter(f"{name} title", title)
    assert [frame(driver).x.title, frame(driver).y.title] == ["<b>Slope</b>", "$5 & $10"]
    assert [frame(driver, "loss").y.title, frame(driver, "rate").x.title] == ["Cost", "Iteration"]
    path = tmp_path / "own.gdlesson"
    path.write_text(lesson_text(driver.session.document.lesson), encoding="utf-8")
    assert api.load(path).scene[0] == driver.scene
    for pane in ("contour", "surface"):
        assert not cli.main(["export", str(path), str(tmp_path / "a.svg"), "--pane", pane])
        drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
        assert all(title in drawing for title in ("&lt;b&gt;Slope&lt;/b&gt;", "$5 &amp; $10", ">Cost<"))
    driver.enter("axis 1 title", "")
    assert frame(driver).x.title == "x"


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        (r"Slope $\beta_1$", "Slope β₁"),
        (r"$J(\theta_0, \theta_1)$", "J(θ₀, θ₁)"),
        (r"$w_{12}^2 + x_t$, in $10^{-3}$ m", "w₁₂² + xₜ, in 10⁻³ m"),
        (r"$\log_{10} L$", "log₁₀ L"),
        (r"$\hat y - \theta^*$", "y\u0302 − θ*"),
        (r"$x^{0.5} + w_b$", "x^0.5 + w_b"),
        ("a_1 ($) per $5", "a_1 ($) per $5"),
    ],
)
def test_mathematics_in_a_title(typed, drawn):
    assert plain_math(typed) == drawn


def test_the_axes_and_the_read_out_have_the_titles_mathematics(editing):
    driver = editing()
    driver.enter("axis 1 title", r"$\theta_0$")
    driver.enter("loss title", r"$J(\theta)$")
    assert [frame(driver).x.title, frame(driver, "loss").y.title] == ["θ₀", "J(θ)"]
    assert driver.find("axis 1 title").text() == r"$\theta_0$"
    figure = driver.pane("contour").figure
    place, loss, __ = Sounding(figure, (2.0, 1.0)).read()
    assert (place[:6], loss) == ("θ₀ = 2", "J(θ) = 8")


def test_a_large_level_is_written_without_a_row_of_zeros(editing, monkeypatch):
    driver = editing(problem='formula = "1e8*(x^2 + 4*y^2)", parameters = ["x", "y"]', rate=1e-10)
    labels = []
    monkeypatch.setattr(LineLabels, "paint", lambda self, painter: labels.append(self.placed))
    driver.enter("levels", "6e9 1.2e10")
    driver.press("level_labels")
    driver.settle()
    assert {label.text for label in labels[-1]} == {"6·10⁹", "1.2·10¹⁰"}


def test_each_label_lies_on_the_contour_of_its_level(editing, monkeypatch):
    driver = editing()
    labels = []
    monkeypatch.setattr(LineLabels, "paint", lambda self, painter: labels.append(self.placed))
    driver.enter("levels", "50, 10 100; 12,5")
    driver.enter("levels", "50, 10 100")
    assert not labels
    driver.press("level_labels")
    plot = frame(driver)
    assert {label.text for label in labels[-1]} == {"10", "50", "100"}
    for label in labels[-1]:
        x, y = plot.to_data(QPointF(label.x, label.y))
        assert x**2 + 4 * y**2 == pytest.approx(float(label.text), rel=0.01)
        assert abs(label.angle) <= np.pi / 2


def test_typed_levels_outlast_a_zoom_until_they_are_erased(editing):
    driver = editing()
    driver.enter("levels", "0.5 90")
    driver.press("fit to runs")
    driver.settle()
    assert driver.pane("contour").figure.levels == [0.5, 90]
    driver.enter("levels", "")
    driver.settle()
    assert len(driver.pane("contour").figure.levels) > 5


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1 2;3", [1, 2, 3]),
        ("1, 2, 5", [1, 2, 5]),
        ("[1,2,5]", [1, 2, 5]),
        ("0,5; 1,5", [0.5, 1.5]),
        ("0.5,1", [0.5, 1]),
    ],
)
def test_lists_of_levels_as_people_type_them(text, numbers):
    assert read_numbers(text) == numbers


@pytest.mark.parametrize(
    "keys",
    [{}, {"problem": 'formula = "x^2", parameters = ["x"]', "start": "[1.0]"}],
    ids=["contours", "curve"],
)
def test_fitting_fills_the_view_with_the_runs(editing, keys):
    driver = editing(**keys)
    driver.press("fit to runs")
    plot = frame(driver)
    history = api.run(driver.scene)[0]
    x, y = plot.to_pixels(history.points[:, 0], history.losses if keys else history.points[:, 1])
    assert all(plot.rect.contains(*place) for place in zip(x, y, strict=True))
    assert max(np.ptp(x) / plot.width, np.ptp(y) / plot.height) > 0.75


def test_fitting_a_diverging_run_keeps_to_its_beginning(editing):
    driver = editing(rate=5)
    driver.press("fit to runs")
    assert max(np.abs(frame(driver).ranges).ravel()) < 1e4


def test_a_fitted_view_waits_for_the_reveal_even_after_saving(editing, studio):
    driver = editing('question = "Where does it end?"')
    home = frame(driver).ranges
    driver.press("fit to runs")
    assert frame(driver).ranges == home
    assert "at the reveal" in driver.find("fit waits").text()
    assert driver.find("axis 1 to").text() == "10"
    driver.session.reveal()
    assert frame(driver).x.span[1] < 2
    student = studio(parse_lesson(lesson_text(driver.session.document.lesson)))
    assert frame(student).ranges == home
    student.command("Zoom in")
    assert 2 < frame(student).x.span[1] < home[0][1]


def test_the_loss_pane_takes_one_end_or_both(editing):
    driver = editing()
    top = frame(driver, "loss").y.span[1]
    driver.enter("loss from", "0.1")
    assert frame(driver, "loss").y.span == (-1, top)
    assert driver.pane("loss").figure.heights(0.001) == pytest.approx(-3)
    driver.enter("loss from", "0")
    driver.enter("loss to", "5")
    axis = frame(driver, "loss").y
    assert (axis.span, axis.logarithmic) == ((0, 5), False)
    driver.enter("loss to", "-1")
    assert driver.fault() == "Give the lower end, then a clearly higher one."
    driver.enter("loss to", "")
    driver.enter("loss from", "1e30")
    low, high = frame(driver, "loss").y.span
    assert low == 30 < high


def test_a_sections_axes_are_titled_and_fitted(editing):
    driver = editing(problem='formula = "a^2 + b^2 + c^2", parameters = ["a", "b", "c"]', start="[1.0, 1.0, 1.0]")
    driver.enter("axis 2 title", "Bias")
    driver.press("fit to runs")
    assert frame(driver).y.title == "Bias"
    assert frame(driver).x.span[1] < 2


def test_the_dialog_follows_scenes_and_keeps_out_of_a_presentation(editing):
    driver = editing()
    driver.command("Add a slide")
    assert not driver.find("fit to runs")
    driver.command("Previous scene")
    assert driver.find("fit to runs")
    driver.command("Present")
    assert not driver.find("fit to runs")
