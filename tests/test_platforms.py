"""Where Windows, macOS and the builds of ffmpeg differ from the usual Linux."""

import errno
import json
import os
import shutil
import subprocess
import sys

import pytest

from gdstudio import cli
from gdstudio.common import programs
from gdstudio.common.errors import InputError
from gdstudio.export.request import Shot
from gdstudio.lesson.homework.hand_in import HandIn, write_hand_in
from gdstudio.lesson.library import locate
from gdstudio.ui.window.preferences import state_folder
from gdstudio.work.turns import take_short_turns
from tests.export.exported import output, written
from tests.scenes import scene

pytestmark = pytest.mark.usefixtures("qapp")
shell_script = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


def short_film():
    return Shot(scene(steps=2), ("rate",), size=(160, 120))


def install_ffmpeg(folder, monkeypatch, script):
    (folder / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@shell_script
def test_macos_finds_homebrews_program_without_the_path(tmp_path, monkeypatch):
    install_ffmpeg(tmp_path, monkeypatch, "")
    monkeypatch.setenv("PATH", str(tmp_path / "elsewhere"))
    monkeypatch.setattr(programs, "MACOS_FOLDERS", (str(tmp_path),))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert programs.find_program("ffmpeg") == str(tmp_path / "ffmpeg")
    monkeypatch.setattr(sys, "platform", "linux")
    assert programs.find_program("ffmpeg") is None


def test_an_mp4_is_h264(tmp_path):
    output("ffmpeg", "-version")
    facts = json.loads(output("ffprobe", "-of", "json", "-show_streams", written(short_film(), tmp_path / "a.mp4")))
    assert facts["streams"][0]["codec_name"] == "h264"


@shell_script
def test_an_ffmpeg_without_x264_uses_its_other_h264_encoder(tmp_path, monkeypatch):
    listing = 'echo " V....D mpeg4 MPEG-4 part 2"; echo " V....D libopenh264 OpenH264"'
    record = f'echo "$@" > "{tmp_path}/asked"; {shutil.which("cat")} > /dev/null'
    install_ffmpeg(tmp_path, monkeypatch, f'case "$*" in *-encoders) {listing};; *) {record};; esac')
    written(short_film(), tmp_path / "a.mp4")
    assert "-c:v libopenh264" in (tmp_path / "asked").read_text()


@shell_script
def test_an_ffmpeg_without_h264_is_refused(tmp_path, monkeypatch):
    install_ffmpeg(tmp_path, monkeypatch, 'echo " V....D mpeg4 MPEG-4 part 2"')
    with pytest.raises(InputError, match=r"no H\.264 encoder"):
        written(short_film(), tmp_path / "a.mp4")
    assert not list(tmp_path.glob("*.mp4"))


def test_on_windows_a_bad_file_name_is_not_taken_for_a_closed_pipe(monkeypatch):
    def fail(arguments):
        raise OSError(errno.EINVAL, "Invalid argument", "a?.csv")

    monkeypatch.setattr("gdstudio.commands.lessons.execute", fail)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(OSError, match="Invalid argument"):
        cli.main(["lessons"])


def test_a_wait_for_the_interpreter_is_short_and_never_rounds_to_nothing():
    take_short_turns()
    smallest_wait = 0.001 if sys.platform == "win32" else 0.000001
    assert smallest_wait <= sys.getswitchinterval() <= 0.001


def test_a_command_draws_with_the_systems_fonts():
    code = """
from PySide6.QtGui import QFontDatabase
from gdstudio.commands.drawing import start_drawing
start_drawing()
print(len(QFontDatabase.families()))
"""
    variables = {name: value for name, value in os.environ.items() if name != "QT_QPA_FONTDIR"}
    assert int(subprocess.check_output([sys.executable, "-c", code], env=variables)) > 0


def test_a_double_clicked_hand_in_says_what_to_do_with_it(tmp_path):
    write_hand_in(HandIn.of(student="ann").with_response(1, {"choice": 2}), tmp_path / "ann.gdanswers")
    code = "import sys; from gdstudio.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "ann.gdanswers"], capture_output=True, timeout=60)
    assert done.returncode == 2
    assert b"ann.gdanswers: This is a hand-in. To mark it" in done.stderr


def test_a_file_that_macos_sends_before_there_is_a_window_is_opened():
    code = """
import os, sys
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from gdstudio.cli import main
from gdstudio.ui.window import application

windows = []

def open_late(*arguments, open_window=application.open_window):
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1]))
    windows.append(open_window(*arguments))
    return windows[0]

def report(running):
    print(windows[0].session.document.built_in_name, flush=True)
    os._exit(0)

application.open_window = open_late
QApplication.exec = report
main([])
"""
    opened = subprocess.check_output([sys.executable, "-c", code, locate("momentum")], timeout=60)
    assert opened.strip() == b"momentum"


def test_the_settings_can_be_kept_in_a_folder_of_ones_choice(tmp_path, monkeypatch):
    monkeypatch.setenv("GDSTUDIO_STATE", str(tmp_path))
    assert state_folder() == tmp_path
    monkeypatch.delenv("GDSTUDIO_STATE")
    assert state_folder().name == "gdstudio"
