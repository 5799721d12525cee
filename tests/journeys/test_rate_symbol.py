"""A lesson's own symbol for the rate, in the window and in exports."""

import re
import unicodedata
from typing import get_args

import numpy as np
import pytest
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QPlainTextEdit, QTextEdit, QWidget

from gdstudio import api, cli
from gdstudio.common.errors import InputError
from gdstudio.common.notation import RATE_SYMBOLS, noted, set_rate_symbol
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.rule_latex import RuleLatex
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.export.request import Handout, Shot
from gdstudio.export.script.program import script_text
from gdstudio.export.writing import exporting, exporting_in_second_process
from gdstudio.figures.catalogue import suits
from gdstudio.lesson.edits import with_run, with_view
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.glossary import glossary, terms_of
from gdstudio.lesson.library import lesson_names
from gdstudio.lesson.rate_spelling import shown_lines, stored_lines
from gdstudio.lesson.typed_rule import can_be_typed, typed_copy
from gdstudio.lesson.view import PaneName
from gdstudio.plotting.typesetting import prose, quick_math
from gdstudio.work.progress import finish

MU = re.compile(r"μ|(?<![a-z])mu(?![a-z])")
LESSON = """format = 2
{top}
[[scene]]
start = [2.0, 1.0]
steps = 12
problem = {{ formula = "{a}^2 + 5*y^2", parameters = ["{a}", "y"] }}
view = {{ layers = ["step"], map = {{ over = ["rate"] }}, sliders = ["run.1.rate"] }}
[[scene.run]]
rate = 0.05
{run}
"""


@pytest.fixture(autouse=True)
def _usual_symbol_afterwards():
    yield
    set_rate_symbol("μ")


def lesson(symbol="", run="", a="x"):
    return parse_lesson(LESSON.format(top=f'rate_symbol = "{symbol}"' if symbol else "", run=run, a=a))


def with_mu(texts):
    return {text for text in texts if MU.search(unicodedata.normalize("NFKC", text))}


@pytest.fixture
def written(monkeypatch):
    """Every text that is painted or typeset from now on."""
    texts = set()

    def record(owner, name):
        original = getattr(owner, name)

        def recording(*arguments, **keys):
            texts.update(each for each in arguments if isinstance(each, str))
            return original(*arguments, **keys)

        monkeypatch.setattr(owner, name, recording)

    record(QPainter, "drawText")
    record(quick_math, "text_box")
    record(prose, "read_markup")
    quick_math.lay_out.cache_clear()
    return texts


def widget_texts(window):
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
        if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
            yield widget.text()
        if isinstance(widget, QTextEdit | QPlainTextEdit):
            yield widget.toPlainText()
        if isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
    yield from (action.text() for action in window.findChildren(QAction) if not action.isCheckable())


def walk(driver, written):
    """Every pane, tab, method and view."""

    def read():
        driver.settle()
        driver.window.grab()
        written.update(widget_texts(driver.window))
        written.update(
            axis.title
            for pane in driver.panes()
            for plot in pane.figure.plots()
            for axis in (plot.frame.x, plot.frame.y)
        )

    session = driver.session
    first = driver.scene
    driver.press("more")
    session.look(detail="step")
    for part, kinds in (("schedule", SCHEDULES), ("optimizer", OPTIMIZERS)):
        for kind in kinds:
            driver.choose(part, kind)
            read()
        session.edit(with_view(first, detail="step"))
    for view in ({"main": "map", "lower": "sharpness", "detail": "table"}, {"main": "surface", "detail": "scores"}):
        session.look(**view)
        read()
    session.edit(first)
    driver.settle()
    driver.command("Rate range test")
    read()
    session.go_to(0)
    for tab in ("Problem", "Scenes"):
        driver.tab(tab)
        read()
    for command in ("Study view or editors", "Present", "Present", "Glossary"):
        driver.command(command)
        read()


def test_the_walk_finds_the_usual_symbol(studio, written):
    walk(studio(lesson()), written)
    assert {"Rate μ", "Rate μ₀", "μ", "𝜇", "L(θ − μd)", "theta = theta - mu*g"} <= with_mu(written)


def test_no_mu_is_left_in_the_window(studio, written):
    driver = studio(lesson())
    driver.submenu("Symbol for the rate", "η  eta")
    driver.settle()
    written.clear()
    walk(driver, written)
    assert not with_mu(written)
    assert {"Rate η", "Rate η₀", "𝜂", "L(θ − ηd)", "theta = theta - eta*g"} <= written


def test_the_symbol_is_undone_saved_and_left_behind_with_its_lesson(studio):
    driver = studio(lesson())

    def title():
        driver.settle()
        return driver.pane("rate").figure.frame.y.title

    driver.submenu("Symbol for the rate", "α  alpha")
    assert title() == "Rate α"
    assert driver.session.document.modified
    assert 'rate_symbol = "α"' in lesson_text(driver.session.document.lesson)
    driver.key("Ctrl+Z")
    assert title() == "Rate μ"
    other = studio(lesson("eta"), language="ru")
    other.settle()
    assert other.pane("rate").figure.frame.y.title.endswith(" η")
    other.window.files.open("schedules")
    assert noted("μ") == "μ"


def test_no_mu_is_left_in_exports(qapp, written, tmp_path):
    own = lesson("η", 'schedule = "cosine"\noptimizer = "lion"')
    own = own.but(scene=[*own.scene, *api.load("schedules").scene[:2]])
    source = tmp_path / "own.gdlesson"
    source.write_text(lesson_text(own), encoding="utf-8")
    for pane in get_args(PaneName):
        if suits(pane, own.scene[0]):
            assert not cli.main(["export", str(source), str(tmp_path / f"{pane}.svg"), "--pane", pane])
    for name, options in (("a.py", []), ("b.py", ["--library", "torch"]), ("a.ipynb", []), ("a.csv", [])):
        assert not cli.main(["export", str(source), str(tmp_path / name), *options])
    finish(exporting(Handout(own), tmp_path / "handout.pdf"))
    finish(exporting_in_second_process(Shot(own.scene[0], ("rate",)), tmp_path / "apart.svg"))
    texts = [path for path in tmp_path.iterdir() if path.suffix in (".svg", ".py", ".ipynb", ".csv")]
    assert not with_mu(line for path in texts for line in path.read_text(encoding="utf-8").splitlines())
    assert not with_mu(written)
    assert any("η₀\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}0.03" in text for text in written)
    assert "η" in (tmp_path / "apart.svg").read_text(encoding="utf-8")


def test_built_in_words_follow_the_symbol_and_a_users_do_not():
    set_rate_symbol("η")
    scenes = [scene for name in lesson_names() for scene in api.load(name).scene]
    assert not with_mu(str(text) for scene in scenes for text in scene.words.values())
    assert not with_mu(term.meaning for term in glossary())
    assert [term.name for term in terms_of("η")] == [term.name for term in terms_of("learning rate")]
    own = scenes[0].but(notes={"en": "The mean μ", "es": "La media μ"})
    assert str(own.notes) == "The mean μ"


def test_another_quantity_with_the_rates_letter_gets_a_prime(studio):
    driver = studio(lesson(run='optimizer = "rmsprop"\nschedule = "optimal"', a="alpha"))
    driver.submenu("Symbol for the rate", "α  alpha")
    driver.settle()
    assert driver.messages == ["Scene 1 has its own “alpha”. To tell it from the rate, it is shown as α′."]
    assert driver.pane("contour").figure.frame.x.title == "α′"
    run = driver.scene.run[0]
    assert schedule_latex(run.schedule).endswith(r"\frac{1}{\alpha'\,\alpha_0}")
    smoothing, move = RuleLatex(run.optimizer).lines()
    assert "α'" in smoothing
    assert r"\alpha_t" in move


def test_a_parameter_called_mu_keeps_its_name(studio):
    driver = studio(lesson("η", a="mu"))
    driver.settle()
    assert driver.pane("contour").figure.frame.x.title == "μ"


@pytest.mark.parametrize("symbol", RATE_SYMBOLS)
def test_every_rule_survives_being_shown_and_typed_again(symbol):
    scene = lesson().scene[0]
    for kind in OPTIMIZERS:
        built_in = with_run(scene, 0, optimizer=kind).run[0].optimizer
        if can_be_typed(built_in):
            rule = typed_copy(built_in)
            constants = {name: value for name, value in rule.values.items() if isinstance(value, float)}
            shown = shown_lines(rule.values["equations"], symbol)
            assert symbol == "μ" or not with_mu(shown)
            lines = stored_lines(shown, symbol, constants)
            table = {"kind": "formula", "equations": lines, "state": rule.values["state"], "constants": constants}
            again = with_run(scene, 0, optimizer=table | {"gradient_at": rule.values["gradient_at"]})
            assert np.array_equal(api.run(again)[0].points, api.run(with_run(scene, 0, optimizer=rule))[0].points)


def test_a_rule_is_typed_with_the_symbol(studio):
    driver = studio(lesson("γ", 'optimizer = "formula"'))
    field = driver.find("rule")
    field.setPlainText("v = 0.5*v + γg\nθ = θ - v")
    assert driver.scene.run[0].optimizer.values["equations"] == ("v = 0.5*v + μg", "θ = θ - v")
    field.setPlainText("theta = theta - gamma*g*wrong")
    assert field.extraSelections()[1].cursor.selectionStart() == field.toPlainText().index("wrong")


@pytest.mark.parametrize("symbol", RATE_SYMBOLS)
def test_a_files_rule_and_schedule_take_the_symbol_and_outlast_it(symbol):
    def typed(rate, first):
        rule = f'{{ kind = "formula", equations = ["v = v/2 + {rate}*g", "theta = theta - v"], state = {{ v = 0 }} }}'
        return f'optimizer = {rule}\nschedule = {{ kind = "formula", formula = "{first}/(1 + t)" }}'

    expected = api.run(lesson(run=typed("mu", "rate")).scene[0])[0].points
    word = RATE_SYMBOLS[symbol]
    for rate, first in ((symbol, f"{symbol}₀"), (word, f"{word}_0"), (word, word)):
        saved = lesson_text(lesson(symbol, typed(rate, first)).but(rate_symbol="μ"))
        assert np.array_equal(api.run(parse_lesson(saved).scene[0])[0].points, expected)


def test_a_script_keeps_the_rate_apart_from_a_setting_of_its_name(capsys):
    scene = lesson(run='optimizer = "rmsprop"').scene[0]
    printed = []
    for symbol in "μα":
        set_rate_symbol(symbol)
        exec(script_text(scene).rpartition("# %%")[0], {})
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] != ""


def test_an_unknown_symbol_is_refused():
    with pytest.raises(InputError, match=r"rate_symbol: “x” is not known\. Choose from: μ, η, α, γ, ε"):
        lesson("x")
