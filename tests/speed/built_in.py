"""Every gesture on every built-in scene, in the real window at 1920 × 1080.

`wait` is the longest that the window goes without answering, from the gesture until all is drawn exactly. `picture` is
the time until the window is first painted after it. Each lesson gets a new process, so that whatever is loaded on first
use is timed too. Words on the command line pick lessons and gestures.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import gc
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar, QToolButton

from gdstudio.lesson.library import FIRST_LESSON, lesson_names, problem_groups
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.dialogs.problem_picker import ProblemPicker
from gdstudio.ui.window.view_menus import toggle_layer
from tests.driver import LEFT, Driver
from tests.speed.display import application_on_display
from tests.speed.turns import ANSWER_MS, Span, at_rest, longest_wait, now

WATCHED_MS = 1500  # of a gesture whose background work goes on for longer
PLAYED_MS = 200
PROBLEMS = [name for group in problem_groups() for name in group.members]


class Timing(NamedTuple):
    wait: Span
    picture: Span
    gesture: str
    place: str


def play(user):
    yield user.playback.play
    yield lambda: (user.playback.stop_at(user.scene.steps), user.session.reveal())


def drag(user):
    pane = user.window.view.board.cards[0].pane
    if pane.name == "contour":
        place = QPoint(*map(round, pane.figure.start_pixel))
        yield partial(QTest.mousePress, pane.viewport(), LEFT, pos=place)
        for count in (1, 2):
            yield partial(QTest.mouseMove, pane.viewport(), place + QPoint(12, 9) * count)
        yield partial(QTest.mouseRelease, pane.viewport(), LEFT, pos=place + QPoint(24, 18))
        yield user.session.undo


def zoom(user):
    for factor in (1.5, 1 / 1.5):
        yield partial(user.window.view.board.cards[0].pane.zoom_by, factor)


def resize(user):
    size = user.window.size()
    yield partial(user.window.resize, size * 0.98)
    yield partial(user.window.resize, size)


def view(user):
    """It ends in the studio."""
    yield user.window.views.toggle_presenting
    yield user.window.views.toggle_presenting
    yield partial(user.window.views.set_studying, False)


def theme(user):
    yield partial(user.window.set_theme, "light" if user.window.look.theme.dark else "dark")


def language(user):
    yield partial(user.window.set_language, "es" if user.window.preferences.current.language == "ru" else "ru")


def tabs(user):
    for bar in user.window.findChildren(QTabBar):
        if bar.isVisible():
            current = bar.currentIndex()
            for index in [*range(current + 1, bar.count()), *range(current + 1)]:
                yield partial(bar.setCurrentIndex, index)


def layers(user):
    if user.scene.problem.has_surface and user.scene.problem.size == 2:
        for layer in ("gradient", "flow", "curvature", "step"):
            yield partial(toggle_layer, user.session, layer)
        yield user.session.undo


def problem(user):
    """The scenes of the course take the built-in problems in turn."""
    document = user.session.document
    turn = 4 * lesson_names().index(document.built_in_name) + document.index
    yield user.window.data.pick_problem
    yield user.window.findChild(ProblemPicker).findChild(QToolButton, PROBLEMS[turn % len(PROBLEMS)]).click
    yield user.session.undo


def scene(user):
    """In the studio, and then in the study view."""
    index = user.session.document.index
    yield partial(user.session.go_to, index + 1)
    yield partial(user.session.go_to, index)
    yield partial(user.window.views.set_studying, True)
    yield partial(user.session.go_to, index + 1)


GESTURES = play, drag, zoom, resize, view, theme, language, tabs, layers, problem, scene


def picker_timers(user):
    picker = user.window.findChild(ProblemPicker, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return picker.findChildren(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly) if picker else []


def timed(user, action):
    began = now()
    shown = []

    def done():
        elapsed = now() - began
        if not shown and not pacer().busy:
            shown.append(Span(*elapsed))
        if user.playback.playing:
            return elapsed[0] > PLAYED_MS and shown
        is_drawing = any(timer.isActive() for timer in picker_timers(user))
        return shown and not is_drawing and (at_rest(user) or elapsed[0] > WATCHED_MS)

    return longest_wait(action, done), shown[0]


def sweep(name, gestures):
    timings = []
    with application_on_display(), tempfile.TemporaryDirectory() as folder:
        user = Driver(FIRST_LESSON, Path(folder), size=(1920, 1080), study=True)
        user.settle()
        gc.freeze()  # as the program does once it has started
        timings.append(Timing(*timed(user, partial(user.window.files.open, name)), "lesson", name))
        for index in range(len(user.session.document.lesson.scene)):
            if user.session.document.index != index:
                timed(user, partial(user.session.go_to, index))
            for gesture in gestures:
                for count, action in enumerate(gesture(user), 1):
                    place = f"{name} {index + 1}, move {count}"
                    timings.append(Timing(*timed(user, action), gesture.__name__, place))
        user.close()
    return timings


def report(timings):
    by_gesture = defaultdict(list)
    for timing in timings:
        by_gesture[timing.gesture].append(timing)
    print(f"\n{'':10}{'count':>6}{'over':>6}{'median wait':>13}{'longest':>15}{'last picture':>15}   longest wait in")
    for gesture, own in by_gesture.items():
        worst = max(own)
        over = sum(timing.wait.clock > ANSWER_MS for timing in own)
        middle = median(timing.wait.clock for timing in own)
        picture = max(timing.picture for timing in own)
        print(f"{gesture:10}{len(own):6}{over:6}{middle:10.0f} ms  {worst.wait}  {picture}   {worst.place}")


def main(words):
    names = [name for name in lesson_names() if name in words] or lesson_names()
    gestures = [gesture for gesture in GESTURES if gesture.__name__ in words] or GESTURES
    timings = []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        for name in names:
            own = processes.submit(sweep, name, gestures).result()
            worst = max(own)
            print(f"{name:20} longest wait {worst.wait}: {worst.gesture} in {worst.place}", flush=True)
            timings += own
    report(timings)
    return max(timings).wait.clock <= ANSWER_MS


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else "A goal was missed.")
