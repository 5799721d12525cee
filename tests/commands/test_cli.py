import subprocess
import sys
from pathlib import Path

import pytest

from gdstudio import __version__, api
from gdstudio.cli import main
from tests.scenes import LESSON


def status(*words):
    try:
        return main(words)
    except SystemExit as stop:
        return stop.code


def test_version(capsys):
    assert status("--version") == 0
    assert capsys.readouterr().out == f"gdstudio {__version__}\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "shedules"], "Did you mean “schedules”"),
        (["run", "absent.gdlesson"], "absent.gdlesson: The file cannot be read"),
        (["run", "a" * 5000], "no such file" if sys.platform == "win32" else "cannot be read"),
        (["run", "schedules", "--scene", "0"], "--scene must be from 1"),
        (["run", "schedules", "--format", "xml"], "--format"),
        (["run", "schedules", "--lang", "xx"], "--lang"),
        (["run"], "LESSON"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gives_status_two_and_a_message(words, cause, capsys):
    assert status(*words) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out


@pytest.mark.parametrize("words", [["lessons", "--lang", "ru"], ["--lang=ru", "lessons"]])
def test_lang_goes_anywhere(words, capsys):
    assert status(*words) == 0
    assert api.load("schedules").title.written()["ru"] in capsys.readouterr().out


@pytest.mark.parametrize("command", ["run", "tune"])
def test_text_commands_load_no_qt(command, tmp_path):
    (tmp_path / "a.gdlesson").write_text(LESSON)
    code = "import sys; sys.modules['PySide6'] = None; from gdstudio.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, command, tmp_path / "a.gdlesson"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"slow" in done.stdout


def test_a_reader_that_stops_early_causes_no_traceback(tmp_path):
    (tmp_path / "a.gdlesson").write_text(LESSON.replace("steps = 3", "steps = 20000"))
    command = [sys.executable, "-m", "gdstudio", "run", tmp_path / "a.gdlesson"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_the_output_is_named():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "gdstudio", "run", "schedules"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "gdstudio: Cannot write stdout: No space left on device\n")
