"""Notes, questions and answers show what was typed, and markup only where it was meant."""

import pytest
from PySide6.QtGui import QFont

from gdstudio.export.request import Handout, Shot
from gdstudio.lesson.model import Lesson
from gdstudio.plotting.typesetting.prose import Passage, Prose
from tests.export.exported import pdf_text, written
from tests.scenes import scene

pytestmark = pytest.mark.usefixtures("qapp")

AS_TYPED = [
    "Yes: 3 - 0.1*20*3 = -3, and 2*3*4 = 24.",
    "The loss is x**2 + 10*y**2. The gradient is (2*x, 2*10*y).",
    "a*b*c, (a+b)*(c+d)*(e), 2 * 3 * 4 and x**-1 + y**(2)",
    "x* is best, f(x*) is least, and so is w^* (*) or (*)",
    "*.csv or *.txt",
    "Prices run from $5 to $10, or $5-$10.",
    "It costs 5$, or 10$.",
    "a_b_c, x_1 + y_1, __init__ and _x + y_2",
    "rate<0.1 and x>2, <b>so</b> &lt; &#65; <https://example.org>",
    "# of steps: #1 or C#",
    "> 0 means uphill",
    "- 3 is the slope",
    r"C:\data\_new\(1), \\server, a\b and \{x\}",
    "x[0](1), ![a](b.png) and [x]",
    "[1]: Nocedal",
    "~5 steps or 3~4~5, |x| + |y|, it`s",
]


def prose(*passages):
    font = QFont()
    font.setPixelSize(14)
    return Prose([Passage(each) if isinstance(each, str) else each for each in passages], font, "#000000", 1)


def blocks(document):
    return [document.findBlockByNumber(number) for number in range(document.blockCount())]


def styled(document, has_style):
    parts = [(block.text(), part) for block in blocks(document) for part in block.textFormats()]
    return "".join(text[part.start : part.start + part.length] for text, part in parts if has_style(part.format))


def bold(document):
    return styled(document, lambda style: style.fontWeight() > QFont.Weight.Normal)


def items(document):
    return [(block.textList().itemText(block), block.text()) for block in blocks(document) if block.textList()]


@pytest.mark.parametrize("text", AS_TYPED)
def test_signs_stay_as_typed(text):
    assert prose(text).toPlainText() == text
    assert prose("Above.", Passage(text, bold=True), text).toPlainText() == f"Above.\n{text}\n{text}"


@pytest.mark.parametrize(
    ("text", "shown", "italic", "heavy"),
    [
        ("An *easy* and **bold** step", "An easy and bold step", "easy", "bold"),
        ("**0.1*20*3**, (*x**2*)", "0.1*20*3, (x**2)", "x**2", "0.1*20*3"),
        ("**a *b* c** and ***d***", "a b c and d", "bd", "a b cd"),
        ("**a *b***", "a b", "b", "a b"),
        ("¿*Por qué*? «**Да**» _so_", "¿Por qué? «Да» so", "Por quéso", "Да"),
        ("*over\ntwo* lines", "over two lines", "over two", ""),
        ("`a*b*c $x$` and \\*d\\* \\$", "a*b*c $x$ and *d* $", "", ""),
        ("# Title\nwords", "Title\nwords", "", "Title"),
        ("    2*3*4\n\n```\nx**2\n```", "2*3*4\nx**2", "", ""),
        ("$a*b*c$ for $5 ($x$)", "\ufffc for $5 (\ufffc)", "", ""),
        ("Which?\na) one\nb) two", "Which?\na) one\nb) two", "", ""),
    ],
)
def test_markup_that_was_meant_works(text, shown, italic, heavy):
    document = prose(text)
    assert document.toPlainText().strip() == shown
    assert styled(document, lambda style: style.fontItalic()) == italic
    assert bold(document) == heavy


def test_a_table_keeps_its_cells():
    document = prose("| rate | step |\n|---|---|\n| 0.1 | 2*3*4 |", Passage("Why?", bold=True))
    assert document.toPlainText().split() == ["rate", "step", "0.1", "2*3*4", "Why?"]


@pytest.mark.parametrize("present", [False, True])
def test_a_question_and_its_answer_are_lists_of_their_own(studio, present):
    user = studio(scene(question="Say:\n1. 2*3*4\n2. *why*\n3. how", answer="1. 24\n2. so"), present=present)
    user.press("reveal")
    document = user.find("words").document()
    assert items(document) == [("1.", "2*3*4"), ("2.", "why"), ("3.", "how"), ("1.", "24"), ("2.", "so")]
    assert bold(document) == "Say:2*3*4whyhow"


def test_a_pdf_gives_its_text_back(tmp_path):
    title = "A-B (X=1+2) 3x2 -> 4*5: [OK]"
    asked = scene({"name": "SGD (B=2+3) A-1"}, title=title, notes="\n\n".join(AS_TYPED), question=AS_TYPED[0])
    handout = pdf_text(written(Handout(Lesson.of(scene=[asked]), True), tmp_path / "handout.pdf"))
    for text in (title, "SGD (B=2+3) A-1", *AS_TYPED):
        assert text in handout
    assert "SGD (B=2+3) A-1" in pdf_text(written(Shot(asked, ("contour", "loss")), tmp_path / "picture.pdf"))


def test_formulas_that_take_long_are_set_in_the_background(studio, monkeypatch):
    monkeypatch.setattr("gdstudio.ui.window.words.words_view._PATIENCE_S", -1)
    user = studio(scene(notes="A"))
    words = user.find("words")
    user.session.edit(user.scene.but(notes="So $x^3$ grows."))
    assert words.toPlainText() == "So $x^3$ grows."
    user.until(lambda: words.toPlainText() == "So \ufffc grows.")
