"""What a user does now and then in the real window, each while a race plays: files, exports, tuning, looks, lessons.

A row gives the seconds until the errand is done, the frames a second meanwhile, and the longest that the window went
without answering. Words on the command line pick scenes.
"""

import gc
import os
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from gdstudio.export.request import ANIMATIONS, PICTURES, TEXTS, Handout
from gdstudio.lesson.library import lesson_groups
from gdstudio.session.interpreter import favour_gui_thread
from gdstudio.ui.dialogs.table_preview import TablePreview
from tests.driver import Driver
from tests.speed.display import Display
from tests.speed.turns import ANSWER_MS
from tests.speed.window import SCENES
from tests.speed.workloads import noisy_rows

TIMED = ("first lesson", "8 × 1,000", "4 × 100,000", "line, 1,000,000 rows", "decay, 100,000 rows")
SHORTEST_S, LONGEST_S = 0.25, 5  # an errand that takes longer is cancelled, and that is timed too


def watch(action, done):
    """Run the event loop, as the program does. Returns the seconds until `done`, and the longest gap in ms."""
    loop, beats, ended = QEventLoop(), [time.perf_counter()], []

    def beat():
        beats.append(time.perf_counter())
        if ended and not ended[1:] and done():
            ended.append(beats[-1])
        if ended[1:] and beats[-1] - beats[0] > SHORTEST_S:
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start()
    QTimer.singleShot(0, lambda: (action(), ended.append(None)))
    loop.exec()
    timer.stop()
    return ended[1] - beats[0], 1000 * max(np.diff(beats))


def errands(user, folder):
    window, scene, lesson, table = user.window, user.scene, folder / "timed.gdlesson", folder / "table.csv"
    np.savetxt(table, np.transpose(noisy_rows(user.scene.problem.rows or 25)), "%.6f", ",")

    def use_points():
        next(b for b in window.findChild(TablePreview).findChildren(QPushButton) if b.text().startswith("Use")).click()

    yield "theme", partial(window.set_theme, "dark")
    yield "language", partial(window.set_language, "ru")
    window.set_language("en")
    user.session.document.path = lesson
    yield "save", window.files.save
    yield "open", partial(window.files.open, lesson)
    yield "export dialog", partial(user.command, "Export…")
    next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()).reject()
    yield "copy picture", partial(user.command, "Copy picture")
    shot = replace(window.exporter.screen_shot(), scene=scene, step=None)
    for suffix in PICTURES + ANIMATIONS + TEXTS:
        yield f"export {suffix[1:]}", partial(window.exporter.start, shot, folder / f"timed{suffix}")
    yield "export handout", partial(window.exporter.start, Handout(user.session.document.lesson), folder / "all.pdf")
    yield "tune", partial(user.command, "Fair race: tune every rate")
    yield "problem picker", window.data.pick_problem
    next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()).reject()
    yield "read a table", partial(window.data.preview, table)
    yield "use its points", use_points


def working(user):
    """A banner shows progress, or the table's dialog is still reading."""
    dialogs = [dialog for dialog in user.window.findChildren(TablePreview) if dialog.isVisible()]
    buttons = [button for dialog in dialogs for button in dialog.findChildren(QPushButton)]
    banners = [banner for banner in user.window.banners.shown if banner.bar.isVisible()]
    return banners or not all(button.isEnabled() for button in buttons)


def time_errands(name, folder):
    user, frames = Driver(SCENES[name](), folder, size=(1920, 1080)), []
    user.playback.moved.connect(lambda: frames.append(time.perf_counter()))
    gc.freeze()
    print(f"\n{name:24}{'seconds':>8}{'fps':>8}{'stall':>8}")
    for title, action in errands(user, folder):
        user.until(lambda: user.session.race.complete and not user.session.jobs.busy)
        user.session.edit(user.scene.but(speed=1), looking=True)
        user.playback.seek(0)
        watch(user.playback.play, lambda: True)
        frames.clear()
        began = time.perf_counter()

        def done(began=began):
            if time.perf_counter() - began > LONGEST_S:
                for banner in list(user.window.banners.shown):
                    banner.dismiss()
            return not working(user)

        seconds, stall = watch(action, done)
        rate = f"{len(frames) / (time.perf_counter() - began):8.0f}" if user.playback.playing else " " * 8
        shown = f"{seconds:8.2f}" if seconds < LONGEST_S else f"{'> ' + str(LONGEST_S):>8}"
        print(f"  {title:22}{shown}{rate}{stall:8.1f}{'  over' * bool(stall > ANSWER_MS)}", flush=True)
        user.playback.pause()
    user.close()


def time_course(folder):
    """Each built-in scene, opened for the first time and then revealed."""
    user, stalls = Driver("schedules", folder, size=(1920, 1080)), {}
    gc.freeze()

    def settled():
        return all(pane.settled for pane in user.panes())

    for name in (name for group in lesson_groups() for name in group.members):
        stalls[name, 1] = watch(partial(user.window.files.open, name), settled)[1]
        for index in range(len(user.session.document.lesson.scene)):
            if index:
                stalls[name, index + 1] = watch(partial(user.session.go_to, index), settled)[1]
            shown = watch(lambda: (user.playback.seek(user.scene.steps), user.session.reveal()), settled)[1]
            stalls[name, index + 1] = max(stalls[name, index + 1], shown)
    over = {f"{name} {number}": round(stall) for (name, number), stall in stalls.items() if stall > ANSWER_MS}
    print(
        f"\n{len(stalls)} built-in scenes: stall {median(stalls.values()):.0f} ms, at most {max(stalls.values()):.0f}"
    )
    print(f"  over: {over}" * bool(over))
    user.close()


def main(words):
    with Display() as display, tempfile.TemporaryDirectory() as folder:
        os.environ.update(display.environment)
        application = QApplication([])
        favour_gui_thread()
        if not words or "course" in words:
            time_course(Path(folder))
        for name in (name for name in TIMED if not words or any(word in name for word in words)):
            time_errands(name, Path(tempfile.mkdtemp(dir=folder)))
        application.shutdown()


if __name__ == "__main__":
    main(sys.argv[1:])
