"""What the random user came to do. Chance alone would seldom find these parts; habits go on between the errands."""

import sys
import time

from PySide6.QtCore import QModelIndex
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QWidget
from shiboken6 import isValid

from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX
from gdstudio.lesson.homework.students_copy import students_copy
from gdstudio.lesson.library import lesson_names
from gdstudio.ui.controls.lines_field import LinesField
from gdstudio.ui.editors.figure_form import FigureForm
from gdstudio.ui.editors.mark_form import MarkForm
from gdstudio.ui.editors.model_form import ModelForm
from gdstudio.ui.editors.picture_form import PictureForm
from gdstudio.ui.editors.scene_form import PresentationForm, SceneForm
from gdstudio.ui.editors.scene_list import SceneList
from gdstudio.ui.editors.task_form import TaskForm
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.banner import Banner
from gdstudio.ui.window.hall.mirror import Mirror
from tests.driver import LEFT, RIGHT, pump
from tests.hall import USUAL, plug
from tests.random_user import inputs, lessons
from tests.random_user.habits import CONTROLS, Habits

_RUNS_PAGE, _PROBLEM_PAGE, _SCENES_PAGE = range(3)
_HAS_CABLES = sys.platform == "linux"


class Role(Habits):
    def __init__(self, user, hands, dice, folder):
        super().__init__(user, hands, dice)
        self.folder = folder

    @staticmethod
    def lesson(dice):
        """A lesson, or a built-in one's name."""
        return dice.choice(lesson_names()) if dice.random() < 0.2 else lessons.lesson_of_tasks(dice)

    def errands(self):
        """Those of the role, with their weights."""
        raise NotImplementedError

    def leave(self):
        """Put back what belongs to the whole process."""

    def return_to_the_lesson(self):
        self.hands.release()
        while QApplication.activeModalWidget():
            self.hands.do("close the dialog", self.hands.front.close)
        if not self.hands.at_the_lesson:
            self.hands.turn_to(self.window)

    def switch_view(self, *, studying):
        self.return_to_the_lesson()
        self.hands.turn_to(self.window)
        while self.session.presenting:
            self.command("Leave the presentation")
        if self.session.studying != studying or self.window.views.at_home:
            self.command("Study view or editors")
        if self.session.studying != studying:
            self.command("Study view or editors")

    def open_page(self, page):
        self.switch_view(studying=False)
        self.turn_the_sidebar(page)

    def press(self, name):
        if button := self.any(QAbstractButton, name=name):
            self.hands.click(button, button.rect().center())

    def choose(self, name, value):
        if (picker := self.any(QComboBox, name=name)) and picker.findData(value) >= 0:
            self.pick(picker, picker.findData(value))

    def fill_in(self, kind, times, name=""):
        """Use some of a form's controls."""
        for _time in range(times):
            if form := self.any(kind, name=name):
                controls = [each for sort in CONTROLS for each in form.findChildren(sort) if each.isVisible()]
                self.use(self.dice.choice(controls or [None]))

    def wait(self, seconds):
        """For work in the background, though not for ever."""
        deadline = time.monotonic() + seconds

        def waiting():
            while any(banner.bar.isVisible() for banner in self.hands.visible(Banner)) and time.monotonic() < deadline:
                time.sleep(0.005)
                pump()

        self.hands.do("wait", waiting)

    def turn_the_scene(self):
        self.return_to_the_lesson()
        first = self.session.document.index == 0
        last = self.session.document.index == len(self.session.document.lesson.scene) - 1
        title = "Previous scene" if last or (not first and self.now_and_then(0.4)) else "Next scene"
        for _turn in range(self.dice.randint(1, 2)):
            self.command(title)

    def answer(self):
        self.return_to_the_lesson()
        if not self.session.scene.task:
            self.turn_the_scene()
        task = self.session.scene.task
        if task and task.kind == "point" and (pane := self.any(Pane, Mirror, name="contour") or self.any(Mirror)):
            self.hands.click(pane)
        self.fill_in(QWidget, 2, name="task")
        self.press("check")


class Explorer(Role):
    """Changes problems, models and runs in the studio."""

    @staticmethod
    def lesson(dice):
        return dice.choice(lesson_names()) if dice.random() < 0.4 else lessons.lesson_of_models(dice)

    def errands(self):
        return {
            self.change_the_problem: 2,
            self.change_the_model: 1.5,
            self.type_a_rule: 1.5,
            self.draw_a_schedule: 1,
            self.give_a_command: 1,
            self.turn_the_scene: 1,
        }

    def change_the_problem(self):
        self.open_page(_PROBLEM_PAGE)
        self.fill_in(QWidget, 3, name="sidebar")

    def change_the_model(self):
        self.open_page(_PROBLEM_PAGE)
        self.fill_in(ModelForm, 2)

    def type_a_rule(self):
        self.open_page(_RUNS_PAGE)
        self.press("edit rule")
        self.use(self.any(LinesField))
        self.press("add constants")

    def draw_a_schedule(self):
        self.open_page(_RUNS_PAGE)
        self.choose("schedule", "points")
        for button in (LEFT, RIGHT):
            if pane := self.any(Pane, name="rate"):
                self.hands.click(pane, self.spot(pane), button)

    def give_a_command(self):
        self.return_to_the_lesson()
        title = self.dice.choice(("Present", "Choose a problem…", "Paste data", "Fair race: tune every rate"))
        QApplication.clipboard().setText(self.dice.choice(inputs.TABLES))
        self.command(title)
        if title in ("Paste data", "Choose a problem…") and self.now_and_then(0.7):
            self.hands.do("wait", QTest.qWait, 30)
            self.hands.key("Return") if title == "Paste data" else self.leave_a_window()


class Author(Role):
    """Writes a lesson."""

    def errands(self):
        return {
            self.write_a_task: 3,
            self.write_marks: 2,
            self.write_words: 1,
            self.set_the_figure: 1.5,
            self.make_a_slide: 1,
            self.insert_scenes: 0.7,
            self.reorder_scenes: 1.5,
            self.rework_the_race: 2,
            self.turn_the_scene: 1,
        }

    def _open_a_race(self):
        self.open_page(_SCENES_PAGE)
        if self.session.scene.is_slide and self.now_and_then(0.8):
            self.turn_the_scene()

    def write_a_task(self):
        self._open_a_race()
        self.press("write task")
        if not self.session.scene.task or self.now_and_then(0.3):
            self.choose("task kind", self.dice.choice(("choice", "number", "point", "goal")))
        self.fill_in(TaskForm, 3)
        self.use(self.any(QComboBox, QLineEdit, name="vary"))

    def write_marks(self):
        self._open_a_race()
        self.press("write marks")
        self.fill_in(MarkForm, 4)

    def rework_the_race(self):
        """Tasks, marks and sliders name runs and settings, which come and go."""
        self.open_page(self.dice.choice((_RUNS_PAGE, _PROBLEM_PAGE)))
        self.use(self.any(QComboBox))
        self.press(self.dice.choice(("remove", "add", "duplicate")))

    def write_words(self):
        self.open_page(_SCENES_PAGE)
        self.fill_in(self.dice.choice((SceneForm, PresentationForm)), 2)

    def set_the_figure(self):
        self._open_a_race()
        self.command("Axes and contours…")
        self.fill_in(FigureForm, 4)

    def make_a_slide(self):
        self.return_to_the_lesson()
        self.command("Add a slide")
        self.fill_in(SceneForm, 1)
        self.fill_in(PictureForm, 2)

    def insert_scenes(self):
        self.return_to_the_lesson()
        self.command("Insert scenes from a lesson…")
        if self.now_and_then(0.6):
            self.use(self.any(QComboBox, QAbstractButton, QAbstractItemView, name="source"))
        self.press("insert scenes")

    def reorder_scenes(self):
        self.open_page(_SCENES_PAGE)
        if scenes := self.any(QAbstractItemView, name="scenes"):
            # The offscreen platform has no drag and drop. This is what a drop does.
            first, before = (self.dice.randrange(scenes.count()) for _end in range(2))
            move = scenes.model().moveRow, QModelIndex(), first, QModelIndex(), before + (before >= first)
            self.hands.do(f"drag scene {first} to {before}", *move)
        self.fill_in(SceneList, 2)


class Learner(Role):
    """Takes the course alone."""

    @staticmethod
    def lesson(dice):
        return dice.choice(lesson_names()) if dice.random() < 0.6 else lessons.lesson_of_tasks(dice)

    def errands(self):
        return {self.go_home: 1, self.try_the_task: 4, self.go_on: 3, self.experiment: 3}

    def go_home(self):
        self.return_to_the_lesson()
        self.command("Course")
        self.hover()
        self.fill_in(QWidget, 1, name="course home")

    def try_the_task(self):
        self.switch_view(studying=True)
        self.answer()

    def go_on(self):
        self.switch_view(studying=True)
        self._keys(("PgDown",), 3)

    def experiment(self):
        self.switch_view(studying=True)
        self.drag()
        self.command(self.dice.choice(("Add a run", "Extend the race")))
        self.command(self.dice.choice(("Undo", "Reset the scene", "Keep the changes in the lesson", "Reveal")))


class Lecturer(Role):
    """Presents, in a hall whose cables come and go."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._plug(inputs.TWO_SCREENS)

    def errands(self):
        return {self.click_on: 6, self.draw: 2, self.swap: 0.7, self.replug: 1, self.ask_the_room: 2}

    def leave(self):
        self.window.views.set_presenting(False)
        self._plug(USUAL)

    @staticmethod
    def _plug(screens):
        if _HAS_CABLES:
            plug(screens)

    def _present(self):
        self.return_to_the_lesson()
        if not self.session.presenting:
            self.hands.key("F5")

    def click_on(self):
        self._present()
        self._keys(inputs.CLICKER_KEYS, 5)

    def draw(self):
        self._present()
        self.window.views.blank_screen.lift()
        if (presentation := self.window.views.presentation) and presentation.drawing.tool != "pen":
            self.command("Pen")
        for _stroke in range(2):
            if picture := self.any(Pane, Mirror):
                self.hands.press(picture)
                self.wander(6)
        self.command(self.dice.choice(("Pen", "Pen", "Pointer", "Wipe the drawing")))

    def swap(self):
        self._present()
        self.command("Swap the screens")

    def replug(self):
        self._present()
        screens = self.dice.choice(inputs.SCREENS)
        self.hands.do(f"plug {screens}", self._plug, screens)
        if self.now_and_then(0.7):
            self.hands.do("wait", QTest.qWait, 220)

    def ask_the_room(self):
        self._present()
        self.answer()


class Marker(Role):
    """Sets homework, and marks it."""

    @staticmethod
    def lesson(dice):
        if dice.random() < 0.25:
            return lessons.ready_assignment(dice)
        return lessons.lesson_of_tasks(dice, models=dice.choice((0, 0, 2)))  # a model's variants take long to try

    def errands(self):
        return {self.assign: 0.6, self.mark: 0.7, self.read_the_marks: 4, self.print_variants: 0.3}

    def _close_the_others(self):
        self.switch_view(studying=self.session.studying)
        for window in self.hands.others:
            if isValid(window):
                self.hands.do("close the window", window.close)

    def assign(self):
        self._close_the_others()
        self.command("Assign as homework…")
        self.wait(5)

    def mark(self):
        self._close_the_others()
        if self.now_and_then(0.3):
            self.hands.drop(self.folder)
        else:
            self.command(self.dice.choice(("Mark a folder of hand-ins…", "Mark a zip or files…")))
        self.wait(5)

    def read_the_marks(self):
        if not self.hands.others:
            self.mark()
        if self.hands.others:
            self.hands.turn_to(self.dice.choice(self.hands.others))
        self.use(self.any(QAbstractItemView))
        self.press(self.dice.choice(("replay", "race")))
        self.wait(2)
        self.play()
        self.hover()

    def print_variants(self):
        self._close_the_others()
        self.command("Print variants…")
        self.type_text()


class Student(Role):
    """Does homework."""

    @staticmethod
    def lesson(dice):
        return students_copy(Marker.lesson(dice))

    def errands(self):
        return {self.respond: 8, self.change_id: 0.7, self.hand_in: 1, self.continue_from: 0.5, self.reopen: 0.5}

    def _sit_down(self):
        self.return_to_the_lesson()
        if not self.session.sealed:
            self.reopen()
        self.window.views.leave_home()
        if field := self.any(QLineEdit, name="student"):
            self.type_into(field, self.dice.choice(inputs.STUDENTS[:3]), "Return")

    def respond(self):
        self._sit_down()
        if self.now_and_then(0.6):
            self.press("task ")
        self.answer()

    def change_id(self):
        self._sit_down()
        self.press("change id")
        self.use(self.any(QAbstractButton, name="mistyped"))
        self.use(self.any(QLineEdit, name="student"))

    def hand_in(self):
        self._sit_down()
        self.press("hand in")

    def continue_from(self):
        self._sit_down()
        if self.now_and_then(0.5):
            self.command("Continue from a hand-in…")
        else:
            self.hands.drop(self.dice.choice(sorted(self.folder.glob(f"*{HAND_IN_SUFFIX}"))))

    def reopen(self):
        self.return_to_the_lesson()
        self.hands.drop(self.folder / lessons.FILE_NAME)


ROLES = Explorer, Author, Learner, Lecturer, Marker, Student
