"""Opening, saving, and losing nothing."""

import errno
import os
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QProgressDialog, QPushButton, QSplitter, QWidget

from gdstudio import api
from gdstudio.lesson.files import reading as file
from gdstudio.lesson.library import locate
from gdstudio.ui.window.crash import report_errors
from tests.driver import LEFT
from tests.scenes import FIVE_POINTS, LESSON, scene

Button = QMessageBox.StandardButton


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "mi lección урок.gdlesson"
    path.write_text(LESSON, encoding="utf-8")
    return path


def answer(*replies):
    """Reply to the coming dialogs in turn: a button for a question, a path for a file dialog."""

    def reply():
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QFileDialog | QMessageBox):
            answer(*replies)
            return
        if replies[1:]:
            answer(*replies[1:])
        if isinstance(dialog, QFileDialog):
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            # Once the folder has loaded, a file that is selected in its list would win over the name.
            dialog.findChild(QWidget, "listView").clearSelection()
            dialog.findChild(QWidget, "fileNameEdit").setText(str(replies[0]))
            dialog.accept()
        else:
            dialog.button(replies[0]).click()

    QTimer.singleShot(30, reply)


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))


def test_a_built_in_lesson_is_saved_elsewhere_with_its_view_and_opens_equal(studio, tmp_path):
    user, before = studio(), locate("schedules").read_bytes()
    user.enter("rate", "0.02")
    user.wheel("contour", user.at("contour", 1, 2), 2)
    user.submenu("Layers", "Flow lines")
    answer(locate("schedules"))
    user.command("Save")
    assert "never overwritten" in user.messages[0]
    answer(tmp_path / "mine")
    user.command("Save")
    assert locate("schedules").read_bytes() == before
    assert not user.window.isWindowModified()
    assert str(tmp_path) not in (tmp_path / "mine.gdlesson").read_text(encoding="utf-8")
    other = studio()
    other.submenu("Open recent", f"mine.gdlesson  ({tmp_path.name})")
    assert other.session.document.lesson == user.session.document.lesson
    assert other.scene.view.zoom
    assert other.scene.view.layers == ("flow",)


def test_open_by_dialog_or_by_drop_and_a_broken_file_changes_nothing(studio, path):
    user = studio()
    answer(path)
    user.command("Open…")
    assert str(user.scene.title) == "A bowl"
    user.enter("rate", "0.3")
    broken = path.with_name("broken.gdlesson")
    broken.write_text(LESSON.replace("rate", "rte"), encoding="utf-8")
    drop(user, broken)
    assert "broken.gdlesson" in user.messages[0]
    assert "“rate”" in user.messages[0]
    assert user.scene.run[0].rate == 0.3
    answer(Button.Discard)
    drop(user, path)
    assert user.scene.run[0].rate == 0.25


def large_scene():
    x = np.linspace(0, 1, 40_000)
    return scene(problem=FIVE_POINTS | {"x": x, "y": np.sin(x)})


def test_a_large_lesson_is_saved_and_opened_whole_while_the_race_plays(studio, path, slow_disk):
    user, frames = studio(large_scene().but(speed=0.1)), []
    user.session.document.path = path
    user.session.document.stamp = path.stat().st_mtime_ns, path.stat().st_size
    user.playback.play()
    user.playback.moved.connect(lambda: frames.append(path.read_text(encoding="utf-8") == LESSON))
    user.playback.moved.connect(slow_disk.set)
    user.command("Save")
    assert any(frames)
    other = studio()
    drop(other, path)
    assert other.session.document.lesson == user.session.document.lesson
    assert not other.scene.problem.x.values.flags.writeable
    assert (api.run(other.scene)[0].losses == api.run(user.scene)[0].losses).all()


@pytest.fixture
def slow_disk(monkeypatch):
    """Holds each write back until the event is set."""
    free, write = threading.Event(), file.lesson_pieces
    monkeypatch.setattr(file, "lesson_pieces", lambda lesson: free.wait(20) and write(lesson))
    return free


def when_waiting(action):
    dialog = QApplication.activeModalWidget()
    action(dialog) if isinstance(dialog, QProgressDialog) else QTimer.singleShot(20, lambda: when_waiting(action))


@pytest.mark.parametrize("cancel", [lambda dialog: dialog.findChild(QPushButton).click(), QProgressDialog.reject])
def test_a_cancelled_save_keeps_the_file_the_work_and_the_window(studio, path, request, cancel):
    user = studio(path)
    user.enter("rate", "0.3")
    disk = request.getfixturevalue("slow_disk")
    answer(Button.Save)
    when_waiting(cancel)
    assert not user.window.close()
    disk.set()
    user.until(lambda: not user.session.jobs.busy)
    assert path.read_text(encoding="utf-8") == LESSON
    assert {each.name for each in path.parent.iterdir()} == {path.name, "state"}
    assert user.window.isWindowModified()


def test_an_edit_that_arrives_during_a_save_stays_unsaved(studio, path, request):
    user = studio(path)
    user.enter("rate", "0.3")
    disk = request.getfixturevalue("slow_disk")
    when_waiting(lambda dialog: (user.session.edit(user.scene.but(steps=9)), disk.set()))
    user.command("Save")
    saved = api.load(path).scene[0]
    assert (saved.run[0].rate, saved.steps) == (0.3, 3)
    assert user.window.isWindowModified()


def test_comments_survive_editing_saving_and_saving_as(studio, path):
    typed = "# Week 3\n" + LESSON.replace("steps = 3", "steps = 3  # 60 at night") + "\n# [[scene.run]]\n# rate = 0.9\n"
    path.write_text(typed, encoding="utf-8")
    user = studio(path)
    user.enter("rate", "0.3")
    user.key("Ctrl+S")
    wanted = typed.replace("0.25", "0.3").replace("format = 1", "format = 2")
    assert path.read_text(encoding="utf-8") == wanted
    path.unlink()
    answer(path.with_name("other.gdlesson"))
    user.window.files.save_as()
    assert path.with_name("other.gdlesson").read_text(encoding="utf-8") == wanted


def test_a_recovery_copy_of_the_first_release_is_recovered_and_saved(studio, path, tmp_path):
    copy = Path(__file__).parents[1] / "lesson" / "first_release" / "recovery.gdlesson"
    (tmp_path / "state" / "recovery").mkdir(parents=True)
    (tmp_path / "state" / "recovery" / "unsaved-1.gdlesson").write_bytes(copy.read_bytes())
    user = studio()
    user.press("Recover")
    answer(path.with_name("recovered.gdlesson"))
    user.command("Save")
    assert api.load(path.with_name("recovered.gdlesson")) == api.load(copy)
    assert "#" not in path.with_name("recovered.gdlesson").read_text(encoding="utf-8")


def test_closing_asks_about_unsaved_work(studio, path):
    user = studio(path)
    user.enter("rate", "0.3", finish=False)
    answer(Button.Cancel)
    assert not user.window.close()
    answer(Button.Save)
    assert user.window.close()
    assert api.load(path).scene[0].run[0].rate == 0.3


def test_two_windows_on_one_file_do_not_overwrite_each_other(studio, path):
    first, second = studio(path), studio(path)
    first.enter("rate", "0.125")
    first.command("Save")
    second.enter("rate", "0.4")
    answer(Button.No, path.with_name("other.gdlesson"))
    second.command("Save")
    assert api.load(path).scene[0].run[0].rate == 0.125
    assert api.load(path.with_name("other.gdlesson")).scene[0].run[0].rate == 0.4


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_loses_nothing(studio, path, monkeypatch, code):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    user = studio(path)
    user.enter("rate", "0.3")
    user.until(lambda: user.messages)
    assert "not protected against a crash" in user.messages[0]
    answer(Button.Save)
    assert not user.window.close()
    assert os.strerror(code) in user.messages[0]
    assert path.read_text(encoding="utf-8") == LESSON
    assert {each.name for each in path.parent.iterdir()} == {path.name, "state"}
    assert user.session.document.modified


def test_work_comes_back_after_the_process_is_killed(studio, path, tmp_path):
    script = """
        import sys
        from pathlib import Path
        from PySide6.QtWidgets import QApplication
        from tests.driver import Driver
        application, folder = QApplication([]), Path(sys.argv[2])
        user = Driver(Path(sys.argv[1]), folder)
        user.enter("name", "an hour of work")
        user.until(lambda: list(folder.glob("recovery/unsaved-*.gdlesson")))
        print("editing", flush=True)
        application.exec()
    """
    command = [sys.executable, "-c", textwrap.dedent(script), path, tmp_path / "state"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as process:
        try:
            assert process.stdout.readline() == "editing\n"
            assert studio().messages == [], "a living window's work is its own"
        finally:
            process.kill()
    user = studio()
    user.press("Recover")
    assert user.scene.run[0].label == "an hour of work"
    assert user.window.isWindowModified()
    user.command("Save")
    assert api.load(path).scene[0].run[0].label == "an hour of work"
    assert list((tmp_path / "state" / "recovery").iterdir()) == []


@pytest.mark.parametrize(
    "junk", [b"", b"\0\xff" * 50, b'{"theme": "pink", "layout": 3}', b'{"layout": [["body", "zz"]]}']
)
def test_damaged_settings_and_recovery_files_do_not_stop_the_program(studio, tmp_path, junk):
    (tmp_path / "state" / "recovery").mkdir(parents=True)
    (tmp_path / "state" / "preferences.json").write_bytes(junk)
    (tmp_path / "state" / "recovery" / "unsaved-1.gdlesson").write_bytes(junk)
    user = studio()
    user.press("Recover")
    assert "could not be read" in user.messages[0]
    assert (tmp_path / "state" / "recovery" / "unsaved-1.damaged").read_bytes() == junk
    assert len(user.scene.run) == 4


def test_it_starts_where_no_settings_can_be_kept(studio, tmp_path):
    (tmp_path / "state").write_text("not a folder")
    user = studio()
    user.submenu("Theme", "Dark")
    assert user.window.look.theme.dark
    assert user.window.close()


def test_the_window_remembers_its_layout(studio):
    user = studio()
    user.find("body", QSplitter).moveSplitter(340, 1)
    assert user.window.close()
    assert studio().find("sidebar").width() == 340


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_logged_printed_and_reported(studio, tmp_path, monkeypatch, capsys):
    user = studio()
    user.enter("rate", "0.02")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors(tmp_path, user.session.notified.emit)
    with monkeypatch.context() as broken:
        broken.setattr("gdstudio.figures.curves.loss.LossFigure.paint_backdrop", lambda *arguments: 1 / 0)
        user.tab("Linear scale")
        user.until(lambda: user.messages)
    assert "ZeroDivisionError" in user.messages[0]
    assert "Traceback" in capsys.readouterr().err
    assert "Traceback" in (tmp_path / "errors.log").read_text(encoding="utf-8")
    user.tab("Log")
    user.settle()
    assert user.scene.run[0].rate == 0.02


def test_no_work_begins_in_a_window_that_was_closed(studio):
    user = studio()
    user.window.close()
    user.command("Fair race: tune every rate")
    assert not user.session.jobs.busy


@pytest.mark.parametrize("key", [Qt.Key.Key_Space, Qt.Key.Key_Return])
def test_a_stray_key_does_not_cancel_a_save(studio, path, request, key):
    user = studio(path)
    user.enter("rate", "0.3")
    disk = request.getfixturevalue("slow_disk")

    def press(dialog):
        QTest.qWaitForWindowActive(dialog)
        QTest.keyClick(dialog.windowHandle(), key)
        disk.set()

    when_waiting(press)
    user.command("Save")
    assert not user.window.isWindowModified()


def test_a_number_that_is_still_being_typed_is_asked_about_before_another_lesson_opens(studio, path):
    user = studio(path)
    user.enter("rate", "0.3", finish=False)
    answer(Button.Save)
    user.submenu("Built-in lessons", "Momentum")
    assert api.load(path).scene[0].run[0].rate == 0.3
