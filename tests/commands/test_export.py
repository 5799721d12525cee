import csv
import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from gdstudio.cli import main
from tests.export.exported import pdf_text, rendered
from tests.scenes import LESSON


@pytest.fixture
def lesson(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    text = LESSON.replace('"slow"', '"=медленно"').replace("steps = 3", 'steps = 3\nquestion = "Why?"\nanswer = "So."')
    (tmp_path / "bowl.gdlesson").write_text(text, encoding="utf-8")
    return "bowl.gdlesson"


def test_a_picture_needs_no_display(lesson):
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key} | {"QT_QPA_PLATFORM": "xcb"}
    words = ["export", "--size", "640x480", "--pane", "loss", "--theme", "dark", lesson, "--", "-100%.PNG"]
    done = subprocess.run([sys.executable, "-m", "gdstudio", *words], env=bare, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    with Image.open("-100%.PNG") as picture:
        assert picture.size == (640, 480)
        assert max(picture.getpixel((0, 0))) < 60


def test_tables_and_code_load_no_qt(lesson, tmp_path):
    code = f"""
import sys
from gdstudio.cli import main
assert not any(main(["export", {lesson!r}, name]) for name in ("out.csv", "out.py", "out.ipynb"))
assert "PySide6" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    table = (tmp_path / "out.csv").read_text(encoding="utf-8")
    rows = list(csv.reader(table.splitlines()))
    assert rows[0] == ["\ufeffrun", "step", "x", "y", "loss", "rate"]
    assert rows[-1] == ["'=медленно", "3", "0.125", "0.25", "0.078125", ""]
    assert json.loads((tmp_path / "out.ipynb").read_bytes())["nbformat"] == 4
    compile((tmp_path / "out.py").read_bytes(), "out.py", "exec")


@pytest.mark.parametrize(("flag", "answered"), [("--handout", True), ("--no-answers", False)])
def test_handouts(lesson, tmp_path, flag, answered):
    assert main(["export", lesson, "out.pdf", flag]) == 0
    assert "Why?" in pdf_text(tmp_path / "out.pdf")
    assert ("So." in pdf_text(tmp_path / "out.pdf")) == answered


def test_a_maps_picture_follows_the_run_and_the_cells(tmp_path, qapp):
    def picture(*flags):
        assert main(["map", "momentum", str(tmp_path / "map.png"), *flags]) == 0
        return rendered(tmp_path / "map.png")

    first = picture("--cells", "4")
    assert (first != picture("--cells", "9")).mean() > 0.05
    assert (first != picture("--cells", "4", "--run", "2")).any()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["out.bmp"], ".webm"),
        (["out.png", "--handout"], ".pdf"),
        (["out.png", "--step", "4"], "--step"),
        (["out.png", "--scene", "2"], "--scene"),
        (["out.png", "--pane", "fit"], "“fit”"),
        (["out.gif", "--size", "5000x500"], "4096"),
        (["out.mp4"], "ffmpeg"),
        (["missing/out.svg"], "Cannot write"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(lesson, tmp_path, capsys, monkeypatch, words, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["export", lesson, *words]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == [lesson]
