"""Each gesture in the real window at 1920 × 1080: milliseconds from the input to the new picture.

`stall` is the longest that the window then went without answering while its background work finished.
Words on the command line pick scenes; `--scale 2` runs at 200%.
"""

import gc
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtTest import QTest

from gdstudio.lesson.edits import with_run
from gdstudio.lesson.library import problem_scene
from gdstudio.session.interpreter import favour_gui_thread
from tests.driver import LEFT, Driver, pump
from tests.speed.display import application_on_display
from tests.speed.maps import SCENE as MAPPED
from tests.speed.peers import BlittedRace
from tests.speed.turns import ANSWER_MS
from tests.speed.workloads import fit, noisy_valley, zigzag

DRAG_GOAL, REPEATS = 1.0, 12
SCENES = {
    "first lesson": lambda: "schedules",
    "rastrigin": lambda: problem_scene("rastrigin"),
    "8 × 1,000": lambda: noisy_valley(8, 1000),
    "zigzag 4 × 2,000": lambda: zigzag(2000),
    "32 × 1,000": lambda: noisy_valley(32, 1000),
    "4 × 100,000": lambda: noisy_valley(4, 100_000),
    "32 × 100,000": lambda: noisy_valley(32, 100_000),
    "line, 1,000,000 rows": lambda: fit(1_000_000, "a + b*x"),
    "decay, 100,000 rows": lambda: fit(100_000, "a*exp(-b*x)"),
}


def milliseconds(action):
    began = time.perf_counter()
    action()
    pump()
    return 1000 * (time.perf_counter() - began)


def longest_stall(user, seconds=1.5):
    worst, end = 0.0, time.perf_counter() + seconds
    while time.perf_counter() < end and not (user.session.race.complete and all(p.settled for p in user.panes())):
        worst = max(worst, milliseconds(lambda: time.sleep(0.001)) - 1)
    return worst


def dragging(widget, origin, stride):
    QTest.mousePress(widget, LEFT, pos=origin)
    for count in range(1, REPEATS + 1):
        yield partial(QTest.mouseMove, widget, origin + stride * count)
    QTest.mouseRelease(widget, LEFT, pos=origin + stride * REPEATS)


def drag_start(user):
    return dragging(user.pane("contour").viewport(), user.at("contour", *user.scene.start), QPoint(4, 3))


def drag_rate(user):
    return dragging(user.find("rates slider"), QPoint(40, 8), QPoint(-1, 0))


def scrub_back(user):
    timeline = user.find("timeline")
    return dragging(timeline, QPoint(timeline.width() - 20, 8), QPoint(-timeline.width() // 16, 0))


def play(user):
    """Frames from the middle of the race."""
    user.playback.seek(user.scene.steps // 2)
    pump()
    user.playback.play()
    for __ in range(REPEATS):
        time.sleep(0.017)
        yield lambda: None
    user.playback.pause()


def zoom(user):
    for notches in [1] * (REPEATS // 2) + [-1] * (REPEATS // 2):
        yield partial(user.wheel, "contour", user.pane("contour").rect().center(), notches)


def hover(user):
    for count in range(REPEATS):
        yield partial(user.hover, "loss", QPoint(60 + user.pane("loss").width() * count // 20, 50))


def resize(user):
    width, height = user.window.size().toTuple()
    for count in reversed(range(REPEATS // 2)):
        yield partial(user.window.resize, width - 8 * count, height - 5 * count)


def type_formula(user):
    user.tab("Problem")
    field = user.find("formula")
    field.setFocus()
    field.end(False)
    for character in "+0.125*2":
        yield partial(QTest.keyClick, field, character)
    user.tab("Runs")


def layers(user):
    for layer in ("gradient", "flow", "curvature", "step"):
        yield partial(user.session.look, layers=[layer])


def tabs(user):
    for title in ("Table", "Step", "Scores", "3D", "Map", "Contours"):
        yield partial(user.tab, title)


def orbit(user):
    user.tab("3D")
    yield from dragging(user.pane("surface").viewport(), QPoint(200, 200), QPoint(5, 1))


def pick_method(user):
    for name, kind in (("schedule", "cosine"), ("optimizer", "adam"), ("schedule", "step"), ("optimizer", "momentum")):
        yield partial(user.choose, name, kind)


def switch_scene(user):
    for index in range(1, len(user.session.document.lesson.scene)):
        yield partial(user.session.go_to, index)
    yield partial(user.session.go_to, 0)


def switch_problem(user):
    for name in ("beale", "sine", "double-well", "ackley"):
        yield lambda name=name: user.session.edit(problem_scene(name))


def present(user):
    yield partial(user.command, "Present")
    yield partial(user.command, "Leave the presentation")


GESTURES = (play, drag_start, drag_rate, scrub_back, zoom, hover, resize, type_formula, layers, tabs, orbit)
GESTURES += (pick_method, switch_scene, switch_problem, present)


def time_scene(name, folder, size):
    user, medians = Driver(SCENES[name](), folder, size=size), {}
    original = user.session.scene
    gc.freeze()
    print(f"\n{name:24}{'median':>8}{'worst':>8}{'stall':>8}")
    for gesture in GESTURES:
        user.session.edit(original)
        user.until(lambda: user.session.snapshot.reached == user.scene.steps)
        user.playback.seek(user.scene.steps)
        longest_stall(user, 0.5)
        times = [milliseconds(action) for action in gesture(user)]
        stall, medians[gesture] = longest_stall(user), median(times)
        flag = "  over" * (max(*times, stall) > ANSWER_MS)
        print(
            f"  {gesture.__name__.replace('_', ' '):22}{median(times):8.1f}{max(times):8.1f}{stall:8.1f}{flag}",
            flush=True,
        )
    user.close()
    return medians


def time_map(folder):
    """How soon a coarse map shows, and whether a race keeps its frames while the map sharpens."""
    user, waits, frames = Driver(MAPPED.but(speed=60), folder, size=(1920, 1080)), [], []
    for count in range(REPEATS // 2):
        began = time.perf_counter()
        user.session.edit(with_run(user.scene, 0, rate=0.1 + count / 100)) if count else user.tab("Map")
        user.until(lambda: user.pane("map").figure.supplied)
        waits.append(1000 * (time.perf_counter() - began))
    user.playback.moved.connect(lambda: frames.append(time.perf_counter()))
    user.session.edit(with_run(user.scene, 0, rate=0.3).but(steps=1000, speed=200))
    user.playback.seek(0)
    user.playback.play()
    loop = QEventLoop()
    QTimer.singleShot(1500, loop.quit)
    loop.exec()
    print(f"\nCoarse map: {waits[0]:.0f} ms when the tab opens, {median(waits[1:]):.0f} ms after an edit")
    print(f"Meanwhile: {len(frames) / 1.5:.0f} frames a second, longest gap {1000 * max(np.diff(frames)):.0f} ms")
    user.close()


def main(words):
    scale = int(words.pop(words.index("--scale") + 1)) if "--scale" in words else 1
    words = [word for word in words if word != "--scale"]
    met = True
    with application_on_display(QT_SCALE_FACTOR=str(scale)), tempfile.TemporaryDirectory() as folder:
        favour_gui_thread()
        for name in (name for name in SCENES if not words or any(word in name for word in words)):
            medians = time_scene(name, Path(folder), (1920 // scale, 1080 // scale))
            if name == "8 × 1,000" and scale == 1:
                peer = BlittedRace(SCENES[name]())
                drawing = median(milliseconds(partial(peer.draw, 1000)) for __ in range(30))
                peer.canvas.close()
                ratio = max(medians[drag_start], medians[drag_rate]) / drawing
                print(
                    f"  A drag takes {ratio:.2f}× the {drawing:.1f} ms of matplotlib only drawing (goal {DRAG_GOAL}×)"
                )
                met = ratio <= DRAG_GOAL
        if not words or "map" in words:
            time_map(Path(folder))
    return met


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
