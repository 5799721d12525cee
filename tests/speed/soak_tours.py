"""What a lap of the soak does beside lecturing. Each tour leaves the window with nothing of its own open."""

from unittest.mock import patch

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog

from gdstudio import api
from gdstudio.lesson.files.reading import SUFFIX, parse_lesson
from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.session.document import Document
from gdstudio.ui.window.hall.mirror import Mirror
from gdstudio.ui.window.marks.marks_window import MarksWindow
from gdstudio.ui.window.marks.race_window import RaceWindow
from gdstudio.ui.window.marks.replay_window import ReplayWindow
from tests.driver import LEFT, pump
from tests.hall import USUAL, plug, shown
from tests.homework import classroom
from tests.homework.lessons import WEEK

_LAPTOP = {"": (0, 0, 1280, 800)}
_HALL = _LAPTOP | {"projector": (1280, 0, 1024, 768)}
_RESPONSES = {2: {"number": 1.5}, 3: {"choice": 2}, 4: {"point": [0.5, -1]}, 5: {"settings": {"run.1.rate": 0.25}}}


def _open(user, lesson, *, studying=False):
    user.session.open(Document(lesson))
    user.window.views.set_studying(studying)
    user.settle()


def _rest(user):
    user.until(lambda: not user.session.jobs.busy)


def _close_dialogs(user):
    _rest(user)
    for dialog in user.window.findChildren(QDialog):
        dialog.close()
    pump()


def train(user, folder):
    problem = {"dataset": {"kind": "moons", "rows": 60}, "network": {"hidden": [4]}, "loss": "log_loss"}
    _open(user, Lesson.of(scene=[Scene.of(problem=problem, run=[{"rate": 0.1, "optimizer": "momentum"}], steps=60)]))
    user.tab("Problem")
    for units in ("3", "8", "5"):
        user.enter("units", units)
        user.settle()
    user.tab("Runs")
    user.press("edit rule")
    for detail in ("step", "table", "scores", "fit"):
        user.session.look(detail=detail)
        user.enter("rule", f"theta -= mu*g/{len(detail)}", finish=False)
        user.settle()


def write(user, folder):
    _open(user, parse_lesson(WEEK))
    user.tab("Scenes")
    user.command("Next scene")
    user.press("write task")
    for kind in ("choice", "point", "goal"):
        user.choose("task kind", kind)
    user.press("write marks")
    user.press("add mark")
    user.command("Axes and contours…")
    _close_dialogs(user)
    user.command("Add a slide")
    user.enter("notes", "$x^2$", finish=False)
    user.command("Move the scene down")
    user.command("Insert scenes from a lesson…")
    _rest(user)
    user.press("insert scenes")
    _close_dialogs(user)


def study(user, folder):
    _open(user, parse_lesson(WEEK), studying=True)
    user.command("Course")
    _rest(user)
    user.key("Esc")
    for _scene in range(4):
        user.command("Next scene")
        user.press("check" if user.find("check") else "choice 1")
        user.command("Add a run")
        user.command("Reveal")
        _rest(user)
        user.command("Reset the scene")


def present(user, folder):
    _open(user, parse_lesson(WEEK))
    plug(_HALL)
    user.command("Present")
    for screens in (_LAPTOP, _HALL):
        view = user.window.view
        plug(screens)
        user.until(lambda view=view: user.window.view is not view)
    for _scene in range(3):
        user.command("Pen")
        mirror = user.window.findChild(Mirror)
        QTest.mousePress(mirror, LEFT)
        QTest.mouseMove(mirror, QPoint(100, 100))
        QTest.mouseRelease(mirror, LEFT)
        for title in ("Pen", "Reveal", "Swap the screens", "Next scene"):
            user.command(title)
        _rest(user)
    user.command("Leave the presentation")
    plug(USUAL)
    user.window.resize(1024, 768)


def do_homework(user, folder):
    _open(user, parse_lesson(WEEK))
    classroom.assign(user, copy := folder / f"week{SUFFIX}")
    user.session.open(Document(api.load(copy), copy))
    for student in ("ana", "boris"):
        classroom.sign_in(user, student)
        for number, response in _RESPONSES.items():
            classroom.answer(user, number, response)
        classroom.hand_in(user, folder / f"{student}{HAND_IN_SUFFIX}")


def mark(user, folder):
    """The hand-ins of `do_homework`."""
    _open(user, parse_lesson(WEEK))
    names = [str(path) for path in folder.glob(f"*{HAND_IN_SUFFIX}")]
    with patch.object(QFileDialog, "getOpenFileNames", return_value=(names, "")):
        user.command("Mark a zip or files…")
    user.until(lambda: user.window.findChild(MarksWindow))
    for button, kind in (("replay", ReplayWindow), ("race 5", RaceWindow)):
        shown(user.window, button).click()
        user.until(lambda kind=kind: user.window.findChild(kind))
        _rest(user)
    user.window.findChild(MarksWindow).close()


TOURS = train, write, study, present, do_homework, mark
