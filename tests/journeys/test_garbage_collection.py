"""A Qt object that is collected on a worker thread crashes the program, so only the window's thread may collect."""

import subprocess
import sys
import weakref

from PySide6.QtCore import QEventLoop, QTimer

# The program as it really starts, with a thread that makes garbage once the window is up.
PROGRAM = """
import gc, threading
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gdstudio.cli import main

collectors = set()

def litter():
    for __ in range(50_000):
        cycle = []
        cycle.append(cycle)

def watched_loop(application):
    gc.callbacks.append(lambda phase, info: collectors.add(threading.current_thread().name))
    worker = threading.Thread(target=litter, name="worker")
    worker.start()
    worker.join()
    poll = QTimer(interval=10)
    poll.timeout.connect(lambda: collectors and QApplication.exit())
    poll.start()
    QTimer.singleShot(10_000, QApplication.exit)
    event_loop()
    print(*sorted(collectors))

event_loop = QApplication.exec
QApplication.exec = watched_loop
main(["schedules"])
"""


def test_dead_panes_are_freed_after_the_next_short_turn(studio):
    user = studio("schedules")
    pane = weakref.ref(user.pane("contour"))
    user.window.set_theme("dark")
    user.settle()
    loop = QEventLoop()
    beat = QTimer(interval=5)
    beat.timeout.connect(lambda: pane() or loop.quit())
    beat.start()
    QTimer.singleShot(5000, loop, loop.quit)
    loop.exec()
    assert pane() is None


def test_garbage_is_collected_and_only_on_the_windows_thread():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=60)
    assert done.stdout.split() == ["MainThread"], done.stderr
