"""Runs the event loop as the program does, and times its turns."""

import time
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from gdstudio.ui.controls.pacing import pacer

# The longest that the window may go without answering.
ANSWER_MS = 50


class Span(NamedTuple):
    """Milliseconds by the clock, and by the window's thread's processor time, which other programs do not disturb."""

    clock: float
    processor: float

    def __str__(self):
        return f"{self.clock:4.0f} ms ({self.processor:3.0f})"


def now():
    return 1000 * np.array([time.perf_counter(), time.thread_time()])


def longest_wait(action, done):
    """Runs the event loop from `action` until `done`. Returns the longest gap between two beats of a quick timer."""
    loop = QEventLoop()
    beats = [now()]
    acted = []

    def beat():
        beats.append(now())
        if acted and done():
            loop.quit()

    def act():
        try:
            action()
        finally:
            acted.append(True)

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start()
    QTimer.singleShot(0, act)
    loop.exec()
    timer.stop()
    return Span(*np.diff(beats, axis=0).max(axis=0))


def at_rest(user):
    return not pacer().busy and user.session.race.complete and all(pane.settled for pane in user.panes())
