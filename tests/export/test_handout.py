import pytest

from gdstudio.export.request import Handout
from gdstudio.lesson.model import Lesson
from tests.export.exported import count, output, pdf_text, rendered, written
from tests.scenes import scene

pytestmark = pytest.mark.usefixtures("qapp")
RED = "#ff0000"


def handout(folder, *scenes, answers=True):
    return written(Handout(Lesson.of(title="<b>Bowls</b>", scene=scenes), answers), folder / f"{answers}.pdf")


def test_without_answers_nothing_tells_how_the_race_goes(tmp_path):
    runs = {"name": "wild", "rate": 0.4}, {"name": "calm", "color": RED}
    asked = scene(*runs, title="Two rates", notes="A bowl, $x^2$.", question="Which wins?", answer="Calmness does.")
    full, blank = (handout(tmp_path, asked, answers=answers) for answers in (True, False))
    for words in ("<b>Bowls</b>", "Two rates", "A bowl", "Which wins?", "wild", "calm"):
        assert words in pdf_text(full)
        assert words in pdf_text(blank)
    for words in ("Calmness does.", "diverge", "limit"):
        assert words in pdf_text(full)
        assert words not in pdf_text(blank)
    assert count(rendered(full), RED) > 2 * count(rendered(blank), RED)


def test_a_scene_without_a_question_is_drawn_in_both(tmp_path):
    path = handout(tmp_path, scene({"rate": 0.4}, answer="An aside."), answers=False)
    assert "diverge" in pdf_text(path)
    assert "An aside." not in pdf_text(path)


def test_long_notes_flow_over_pages_and_lose_nothing(tmp_path):
    words = [f"w{number}w" for number in range(2500)]
    path = handout(tmp_path, scene(notes=" ".join(words)), scene(title="The second"))
    text = pdf_text(path)
    assert set(words) <= set(text.split())
    assert text.index(words[-1]) < text.index("The second")
    assert output("pdftotext", path, "-").count(b"\f") > 2


def test_links_lead_nowhere(tmp_path):
    path = handout(tmp_path, scene(notes="See [this](https://example.org/a) and **<https://example.org/b>**."))
    assert "See this and" in pdf_text(path)
    assert b"/URI" not in path.read_bytes()
