"""Taking pictures, films and handouts away from the window."""

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from tests.driver import pixels
from tests.export.exported import count, pdf_text, rendered
from tests.scenes import scene

RED = "#ff0000"


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def export(app, path, **choices):
    """Go through the dialog; `path` is the answer to the file dialog."""
    app.window.files.ask_path = lambda title, kinds, suffix, tag: path
    app.command("Export…")
    for name, value in choices.items():
        if name in ("width", "height"):
            app.enter(f"export {name}", value, finish=False)
        else:
            app.choose(f"export {name}", value)
    app.press("export")


def finished(app, path):
    app.until(lambda: f"{path.name} is ready." in app.messages)
    return path


def test_a_pane_at_the_current_step_and_a_typed_size(studio, out):
    app = studio(scene({"color": RED}))
    export(app, out / "end.png", pane="loss", width="700", height="500")
    end = rendered(finished(app, out / "end.png"))
    app.command("Restart")
    export(app, out / "start.png", pane="loss", width="700", height="500")
    assert end.shape == (500, 700, 3)
    assert count(end, RED) > 3 * count(rendered(finished(app, out / "start.png")), RED) > 0


def test_a_picture_keeps_the_answer_back_while_the_screen_does(studio, out):
    app = studio(scene(question="Is it safe?"))
    export(app, out / "before.pdf", format=".pdf")
    assert "limit" not in pdf_text(finished(app, out / "before.pdf"))
    app.command("Reveal")
    export(app, out / "after.pdf", format=".pdf")
    assert "limit" in pdf_text(finished(app, out / "after.pdf"))


def test_a_handout_is_written_while_the_race_plays(studio, out):
    app = studio(scene(notes="Long notes on $x^2$. " * 200, question="Which?", answer="That one."))
    export(app, out / "class.pdf", kind="worksheet")
    app.playback.play()
    text = pdf_text(finished(app, out / "class.pdf"))
    assert "Which?" in text
    assert "That one." not in text


@pytest.mark.parametrize("leave", [lambda app: app.press("Cancel"), lambda app: app.session.close()])
def test_cancelling_or_quitting_leaves_no_file(studio, out, leave):
    app = studio(scene(speed=0.1))
    export(app, out / "race.gif", kind="animation")
    app.until(lambda: app.window.banners.shown[0].bar.value() > 210)
    assert list(out.iterdir())
    leave(app)
    app.until(lambda: not app.session.jobs.busy)
    assert not list(out.iterdir())


def test_closing_asks_before_it_gives_up_an_export(studio, out, monkeypatch):
    app, replies = studio(scene(speed=0.1)), [QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No]
    monkeypatch.setattr(QMessageBox, "question", lambda *given: replies.pop())
    export(app, out / "race.gif", kind="animation")
    assert not app.window.close()
    assert app.messages == ["Writing race.gif…"]
    assert app.window.close()
    assert not list(out.iterdir())


def test_refusals_say_why(studio, out, monkeypatch):
    app = studio(scene())
    export(app, out / "missing" / "a.csv", kind="numbers")
    app.until(lambda: any("Cannot write" in message for message in app.messages))
    export(app, out / "lecture 1.2")
    assert ".png" in app.find("export fault").text()
    monkeypatch.setenv("PATH", str(out))
    app.choose("export kind", "animation")
    assert app.find("export").isEnabled()
    app.choose("export format", ".mp4")
    assert "ffmpeg" in app.find("export fault").text()
    assert not app.find("export").isEnabled()
    assert not list(out.iterdir())


def test_copying_a_picture(studio):
    app = studio(scene({"color": RED}))
    app.key("Ctrl+Shift+C")
    app.until(lambda: "The picture is on the clipboard." in app.messages)
    image = QApplication.clipboard().image()
    QApplication.clipboard().clear()
    assert image.size() == app.window.view.board.size() * 2
    assert count(pixels(image)[..., ::-1], RED) > 1000


def test_each_scene_is_offered_a_file_name_of_its_own(studio, monkeypatch):
    app, offered = studio("schedules", scene=3), []
    monkeypatch.setattr(QFileDialog, "selectFile", lambda dialog, name: offered.append(name))
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 0)
    app.command("Export…")
    app.press("export")
    assert offered == ["Learning-rate schedules-3.png"]


def experiment_on_a_marked_scene(studio):
    marked = scene(view={"mark": [{"label": "Settled", "step": 2}]})
    app = studio(marked, study=True)
    app.session.edit(app.scene.but(steps=7))
    app.settle()
    assert app.session.words_outdated
    return app


def test_a_picture_of_an_experiment_lacks_the_authors_marks_as_the_screen_does(studio, out):
    app = experiment_on_a_marked_scene(studio)
    export(app, out / "tried.pdf", format=".pdf")
    assert "Settled" not in pdf_text(finished(app, out / "tried.pdf"))
    app.session.reset()
    export(app, out / "written.pdf", format=".pdf")
    assert "Settled" in pdf_text(finished(app, out / "written.pdf"))


def test_a_handout_leaves_the_experiment_out(studio, out):
    """Its notes and answers speak of the scene as it is written."""
    app = experiment_on_a_marked_scene(studio)
    export(app, out / "class.pdf", kind="handout")
    assert f"Steps: {app.session.authored.steps}." in pdf_text(finished(app, out / "class.pdf"))
