"""Times the frames of an orbit, and of playback on the 3D surface, in a presentation at 1920 × 1080.

Run it with `python -m tests.speed.orbit`.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.driver import LEFT, Driver, pump

FRAMES = 120


def report(title, frame):
    times = []
    for index in range(FRAMES):
        began = time.perf_counter()
        frame(index)
        pump()
        times.append(1000 * (time.perf_counter() - began))
    print(f"{title}: median {np.median(times):.1f} ms, 95th percentile {np.quantile(times, 0.95):.1f} ms")


def measure(lesson, scene, folder):
    user = Driver(lesson, folder, scene=scene, size=(1920, 1080))
    user.window.toggle_presenting()
    user.window.showNormal()
    user.window.resize(1920, 1080)
    user.settle()
    surface = user.pane("surface").viewport()
    print(f"{lesson}, scene {scene}, a pane of {surface.width()} × {surface.height()}")
    report("playback", lambda index: user.playback.seek(index / FRAMES * user.scene.steps))
    QTest.mousePress(surface, LEFT, pos=QPoint(100, 300))
    report("orbit", lambda index: QTest.mouseMove(surface, QPoint(105 + 5 * index, 300)))
    QTest.mouseRelease(surface, LEFT)
    user.close()


if __name__ == "__main__":
    application = QApplication([])
    for source in (("local-minima", 3), ("gradient-descent", 3)):
        with tempfile.TemporaryDirectory() as name:
            measure(*source, Path(name))
