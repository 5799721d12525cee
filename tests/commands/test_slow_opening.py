"""A lesson that is slow to read gets a dialog before its window."""

import subprocess
import sys

import pytest

# The reading lasts until the dialog has been answered.
PROGRAM = """
import sys, threading
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gdstudio.cli import main
from gdstudio.commands import show
from gdstudio.work.progress import stop_if_cancelled
from gdstudio.ui.window import application

choice = sys.argv.pop()
read, wait_for, open_window = show._document, application.wait_for, application.open_window
finished = threading.Event()

def slowly(*arguments):
    while not finished.wait(0.01):
        stop_if_cancelled()
    return read(*arguments)

def answer():
    if dialog := QApplication.activeModalWidget():
        print(dialog.labelText())
        dialog.reject() if choice == "cancel" else finished.set()
    else:
        QTimer.singleShot(20, answer)

def opened(*arguments):
    print("window")
    QTimer.singleShot(0, QApplication.exit)
    return open_window(*arguments)

show._document = slowly
application.wait_for = lambda *arguments: answer() or wait_for(*arguments)
application.open_window = opened
sys.exit(main())
"""


@pytest.mark.parametrize("choice", ["cancel", "wait"])
def test_the_dialog_can_cancel_or_give_way_to_the_window(choice):
    command = [sys.executable, "-c", PROGRAM, "schedules", choice]
    lines = subprocess.run(command, capture_output=True, check=True, timeout=60).stdout.splitlines()
    assert lines[0].startswith(b"Opening schedules")
    assert lines[1:] == ([b"window"] if choice == "wait" else [])
