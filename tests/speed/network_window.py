"""Races of networks in the real window: playing while they are computed, editing them, and the memory that takes.

Times are given by the clock, and in brackets by the processor time of the window's thread, which other programs do not
disturb. Each workload runs in a process of its own. Words on the command line pick workloads.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import gc
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from gdstudio.lesson.edits import spliced
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.ui.controls.pacing import pacer
from tests.driver import Driver
from tests.scenes import scene
from tests.speed.display import application_on_display, memory_mb
from tests.speed.turns import ANSWER_MS, Span, at_rest, longest_wait, now

FRAMES_A_SECOND = 57
FIRST_RESULT_MS = 100
MEMORY_MB = 350
PLAYED_MS = 4000
RUNS = [{"rate": rate, "optimizer": "adam"} for rate in np.geomspace(0.001, 0.03, 8).tolist()]
WORKLOADS = {
    "spirals": ({"dataset": {"kind": "spirals", "rows": 200}, "network": {"hidden": [16, 16]}}, {"record_every": 20}),
    "digits": (
        {"dataset": {"kind": "digits"}, "network": {"hidden": [32], "activation": "relu"}, "validation": 0.2},
        {"record_every": 45, "batch": 32},
    ),
}


def workload(name):
    problem, keys = WORKLOADS[name]
    problem = problem | {"loss": "cross_entropy", "standardize": True}
    return Scene.of(problem=problem, run=RUNS, steps=2000, speed=60, **keys)


def play_from_the_start(user):
    """The race's scene is opened, and played at once."""
    frames = []
    user.playback.moved.connect(lambda: frames.append(None))

    def begin():
        user.session.go_to(1)
        user.playback.seek(0)
        user.playback.play()

    opening = longest_wait(begin, lambda: user.session.ready and not pacer().busy)
    frames.clear()
    began = now()
    wait = longest_wait(lambda: None, lambda: (now() - began)[0] > PLAYED_MS)
    played = Span(*now() - began)
    rate = 1000 * len(frames) / played.clock
    print(f"  {'open':16} longest wait {opening}")
    print(f"  {'play':16} longest wait {wait}, {rate:.0f} frames a second", end="")
    print(f" ({played.processor / len(frames):.1f} ms each)", flush=True)
    user.playback.stop_at(user.scene.steps)
    longest_wait(lambda: None, lambda: at_rest(user))
    return rate >= FRAMES_A_SECOND and max(opening.clock, wait.clock) <= ANSWER_MS


def edits(user):
    def with_first_rate(rate):
        return user.scene.but(run=spliced(user.scene.run, 0, 1, user.scene.run[0].but(rate=rate)))

    edit = user.session.edit
    yield "one rate", lambda: edit(with_first_rate(0.002))
    yield "every rate", lambda: edit(user.scene.but(run=[run.but(rate=run.rate / 2) for run in user.scene.run]))
    yield "add a run", lambda: edit(user.scene.but(run=[*user.scene.run, RUNS[3]]))
    yield "penalty", lambda: edit(user.scene.but(problem=user.scene.problem.but(l2=0.001)))
    yield "move the start", lambda: user.pane("contour").drag(0, 3.0, 2.0)
    yield "undo", user.session.undo


def time_edit(user, title, action):
    """The first result is the first painting of the window with the edited scene's losses."""
    pane = user.pane("loss")
    drawn = []
    shown = []

    def note():
        if pane.figure.scene is user.scene:
            drawn.append(True)

    def done():
        if drawn and not pacer().busy:
            shown.append(now())
        return shown and at_rest(user)

    pane.drawn.connect(note)
    began = now()
    wait = longest_wait(action, done)
    pane.drawn.disconnect(note)
    first = Span(*shown[0] - began)
    print(f"  {title:16} longest wait {wait}, first result {first}", flush=True)
    return first.clock <= FIRST_RESULT_MS and wait.clock <= ANSWER_MS


def measure(name, folder):
    print(name, flush=True)
    user = Driver(Lesson.of(scene=[scene(), workload(name)]), folder, size=(1440, 900))
    user.settle()
    gc.freeze()  # as the program does once it has started
    met = [play_from_the_start(user)]
    met += [time_edit(user, title, action) for title, action in edits(user)]
    memory = memory_mb(os.getpid())
    print(f"  {memory:.0f} MB at most", flush=True)
    user.close()
    return all(met) and memory < MEMORY_MB


def main(names):
    if len(names) > 1:
        command = [sys.executable, "-m", "tests.speed.network_window"]
        failures = [subprocess.run([*command, name]).returncode for name in names]
        return not any(failures)
    with application_on_display(), tempfile.TemporaryDirectory() as state:
        return measure(names[0], Path(state))


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:] or list(WORKLOADS)) else "A goal was missed.")
