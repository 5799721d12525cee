"""Memory over a long lecture: `python -m tests.speed.soak [FRAMES]` fails unless it stays flat.

A lap plays every built-in scene in the real window, painting each frame, on a clock that does not wait. Each lesson
also gets edits, a map, the 3D surface, a presentation, another theme and another language. Then come the tours of
`soak_tours.py`: a network, authoring, study, two screens, homework and marking. The first laps fill caches, so the last
quarter of the laps is compared with the second.
"""

import ctypes
import gc
import os
import sys
import tempfile
from itertools import cycle
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from gdstudio import api
from gdstudio.common.i18n import LANGUAGES
from gdstudio.lesson.library import lesson_names, locate
from gdstudio.plotting.look import THEMES
from gdstudio.session import playback
from gdstudio.session.document import Document
from gdstudio.session.interpreter import favour_gui_thread
from tests.driver import Driver, pump
from tests.speed.soak_tours import TOURS

FRAMES, FRAMES_PER_SCENE, FRAMES_PER_RACE = 200_000, 135, 80
FEWEST_LAPS = 8  # caches fill for two laps, which must fit in the first quarter
MOST_GROWTH_MB = 8


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def qt_objects():
    """In every window, the projector's and the forgotten ones too."""
    return sum(
        1 + len(window.findChildren(QObject)) for window in QApplication.topLevelWidgets() if not window.parent()
    )


class Lecture:
    """Its generators yield wherever the event loop should have a turn."""

    def __init__(self, user, folder):
        self.user, self.folder = user, folder
        self.window, self.session = user.window, user.session
        self.frames, self.now, self.memory, self.objects = 0, 0.0, [], []
        self.themes, self.languages = cycle(THEMES), cycle(LANGUAGES)
        playback.time = SimpleNamespace(perf_counter=lambda: self.now)

    def play(self, frames):
        """Only frames that moved the race count."""
        scene, player, last = self.session.scene, self.session.playback, self.frames + frames
        while self.frames < last:
            player.play()
            before = player.position
            self.now += max(scene.steps / FRAMES_PER_RACE, 1 / 15) / scene.steps_per_second
            player._frame()
            self.frames += player.position != before
            yield

    def teach(self, name):
        session = self.session
        session.open(Document(api.load(locate(name))))
        self.window.views.toggle_presenting()
        for index in range(len(session.document.lesson.scene)):
            session.go_to(index)
            yield from self.play(FRAMES_PER_SCENE)
            session.reveal()
        self.window.views.toggle_presenting()
        yield
        self.window.set_theme(next(self.themes))
        yield
        self.window.set_language(next(self.languages))
        for seed, main in enumerate(("surface", "contour", "map")):
            session.look(main=main)
            session.edit(session.scene.but(seed=seed + 1, steps=session.scene.steps + 1))
            yield from self.play(FRAMES_PER_SCENE)
        session.undo()

    def laps(self, frames):
        while self.frames < frames or len(self.memory) < FEWEST_LAPS:
            for name in lesson_names():
                yield from self.teach(name)
            self.window.set_language("en")
            for tour in TOURS:
                tour(self.user, self.folder)
                yield
            self.window.banners.hush()
            while self.session.jobs.busy:
                yield
            pump()
            resident = resident_mb()
            # Freed memory that glibc has yet to give back varies by 30 MB from lap to lap, and would hide a leak.
            gc.collect()
            ctypes.CDLL(None).malloc_trim(0)
            self.memory.append(resident_mb())
            self.objects.append(qt_objects())
            sizes = f"{resident:7.1f} MB resident {self.memory[-1]:7.1f} MB in use"
            print(f"{self.frames:8} frames {sizes} {self.objects[-1]:6} Qt objects", flush=True)


def main(frames):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # a presentation asks nothing of the desktop
    application, errors = QApplication([]), []
    favour_gui_thread()

    def fail(kind, error, trace):
        errors.append(error)
        application.exit()

    sys.excepthook = fail
    with tempfile.TemporaryDirectory() as folder:
        user = Driver("schedules", Path(folder))
        gc.freeze()
        lecture, timer = Lecture(user, Path(folder)), QTimer(interval=0)
        turns = lecture.laps(frames)
        timer.timeout.connect(lambda: next(turns, "done") and application.exit())
        timer.start()
        application.exec()
        timer.stop()
        user.close()
    sys.excepthook = sys.__excepthook__
    if errors:
        raise errors[0]
    quarter = len(lecture.memory) // 4
    early, late = median(lecture.memory[quarter : 2 * quarter]), median(lecture.memory[-quarter:])
    print(f"From {early:.1f} MB to {late:.1f} MB (goal: at most {MOST_GROWTH_MB} MB more)")
    return late - early <= MOST_GROWTH_MB and lecture.objects[-1] <= max(lecture.objects[: 2 * quarter])


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else FRAMES))
