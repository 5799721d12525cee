import numpy as np
import pytest

from gdstudio import api
from gdstudio.export.request import Handout
from gdstudio.lesson.files.saving import lesson_pieces
from gdstudio.lesson.model import Lesson
from tests.driver import pixels
from tests.export.exported import pdf_text, written
from tests.scenes import scene

SECRET = "Ask the back row first."


def test_private_notes_are_typed_saved_and_undone(studio, tmp_path):
    path = tmp_path / "talk.gdlesson"
    path.write_text("".join(lesson_pieces(Lesson.of(scene=[scene()]))), encoding="utf-8")
    app = studio(path, study=False)
    app.tab("Scenes")
    app.enter("speaker_notes", SECRET, finish=False)
    app.key("Ctrl+S")
    app.until(lambda: not app.session.document.modified)
    assert str(api.load(path).scene[0].speaker_notes) == SECRET
    app.command("Undo")
    assert not app.scene.speaker_notes


@pytest.mark.parametrize("key", ["F4", "F5"])
def test_private_notes_change_no_pixel_of_the_study_view_or_the_presentation(studio, key):
    pictures = []
    for private in ("", SECRET):
        app = studio(scene(notes="A bowl.", speaker_notes=private), study=False)
        app.key(key)
        app.settle()
        pictures.append(pixels(app.window.view.grab().toImage()))
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("answers", [False, True])
def test_no_handout_has_the_private_notes(qapp, tmp_path, answers):
    lesson = Lesson.of(scene=[scene(notes="A bowl.", question="Why?", answer="Because.", speaker_notes=SECRET)])
    text = pdf_text(written(Handout(lesson, answers), tmp_path / "handout.pdf"))
    assert "A bowl." in text
    assert "back row" not in text


def test_a_presentation_does_not_end_on_the_open_notes(studio):
    app = studio(scene(speaker_notes=SECRET), study=False)
    app.tab("Scenes")
    assert app.find("speaker_notes") is None
    app.press("write speaker_notes")
    assert app.find("speaker_notes").toPlainText() == SECRET
    app.key("F5", "Esc")
    assert app.find("speaker_notes") is None
