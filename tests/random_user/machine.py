"""The random user. Hypothesis picks what to do next; seeded dice pick where, among whatever is on the screen."""

import random
import sys
from collections import Counter
from types import SimpleNamespace
from unittest import mock

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSlider,
    QSplitterHandle,
    QTabBar,
)

from gdstudio.figures.data.fit import FitFigure
from gdstudio.lesson.files.reading import SUFFIX, lesson_text
from gdstudio.lesson.library import lesson_names
from gdstudio.ui.controls.number_field import NumberField
from gdstudio.ui.panes.pane import Pane
from tests.driver import LEFT, RIGHT, Driver
from tests.random_user import checks, inputs
from tests.random_user.hands import Hands, entries
from tests.random_user.models import lesson_of_models

_SECONDS_PER_ACTION = 0.04
_MODELS_SHARE = 0.5
_BUTTONS = (LEFT, LEFT, LEFT, LEFT, RIGHT, Qt.MouseButton.MiddleButton)


class Broken(BaseException):
    """Passes Hypothesis by, which would replay the lecture and report any change of timing instead of the fault."""


class RandomUser(RuleBasedStateMachine):
    def __init__(self, seed, folder, complaints, tally: Counter):
        """`complaints` is where exceptions in slots and Qt's warnings arrive."""
        super().__init__()
        self.dice, self.folder, self.complaints, self.tally = random.Random(seed), folder, complaints, tally
        self.user = self.document = self.checked = None
        # The playback's clock follows the actions, so that a slow machine sees the same lecture.
        self.now = 0.0
        self.clock = mock.patch("gdstudio.session.playback.time", SimpleNamespace(perf_counter=lambda: self.now))

    @initialize(worthwhile=st.integers(0, 99))
    def open(self, worthwhile):
        assume(worthwhile)  # Hypothesis begins with its simplest example, which only repeats one rule
        self.clock.start()
        lesson = lesson_of_models(self.dice) if self.now_and_then(_MODELS_SHARE) else self.dice.choice(lesson_names())
        self.user = Driver(lesson, self.folder / "state", size=(900, 640))
        self.session, self.window = self.user.session, self.user.window
        self.hands = Hands(self.window, self.dice, self.folder, self.after_action)
        self.note_first_lesson()
        self.session.changed.connect(self.note_first_lesson)

    def note_first_lesson(self):
        if self.document is not self.session.document:
            self.document, self.first_text = self.session.document, lesson_text(self.session.document.lesson)

    def teardown(self):
        if not self.user:
            return
        try:
            if error := sys.exception():
                raise error
            self.check(undoing=True)
        except Exception as error:
            (self.folder / "last-actions.txt").write_text("\n".join(self.hands.log), encoding="utf-8")
            (self.folder / f"last{SUFFIX}").write_text(lesson_text(self.session.document.lesson), encoding="utf-8")
            raise Broken from error
        finally:
            self.hands.let_go()
            self.user.close()
            self.clock.stop()

    def after_action(self):
        self.tally["actions"] += 1
        self.tally["while playing"] += self.session.playback.playing
        self.tally["while a job ran"] += self.session.jobs.busy
        self.now += _SECONDS_PER_ACTION
        self.session.playback._frame()
        if self.complaints:
            raise self.complaints[0]
        checks.check_panes_follow(self.user)
        if self.checked is not self.session.race:
            self.checked = self.session.race
            checks.check_numbers(self.session)

    def any(self, *kinds):
        """A free hand, and something on the screen for it."""
        self.hands.release()
        widgets = [widget for kind in kinds for widget in self.hands.visible(kind)]
        return self.dice.choice(widgets) if widgets else None

    def now_and_then(self, share):
        return self.dice.random() < share

    def spot(self, pane):
        """Often something that can be gripped: the start, a data point, or a point of a drawn schedule."""
        figure = pane.figure
        points = list(getattr(figure, "drawn_points", ()))
        if isinstance(figure, FitFigure):
            rows = np.column_stack([figure.dataset.x[:20], figure.dataset.y[:20]])
            points = rows[:, :2].tolist()
        places = [figure.start_pixel] if pane.name == "contour" else [figure.frame.to_pixels(*p) for p in points]
        places = [QPointF(*place) for place in places if figure.rect.contains(*place)]
        return self.dice.choice(places).toPoint() if places and self.now_and_then(0.6) else None

    def wander(self, moves):
        reach = self.dice.choice((3, 30, 30, 300))
        for _move in range(moves):
            self.hands.move(self.hands.pointer + QPoint(*(self.dice.randint(-reach, reach) for _axis in "xy")))

    @rule(moves=st.integers(4, 20))
    def hover(self, moves):
        if not self.hands.held and (pane := self.any(Pane)):
            self.hands.move(self.hands.place(pane))
        self.wander(moves)
        if self.now_and_then(0.3):
            self.hands.ask_for_tooltip()

    @rule(button=st.sampled_from(_BUTTONS))
    def click_a_pane(self, button):
        if pane := self.any(Pane):
            self.hands.click(pane.viewport(), self.spot(pane), button, twice=self.now_and_then(0.1))

    @rule(button=st.sampled_from(_BUTTONS), moves=st.integers(1, 4), keys=st.integers(0, 2))
    def drag(self, button, moves, keys):
        """Keys may come in the middle of it, and it may be left unfinished."""
        if widget := self.any(*self.dice.choice([[Pane], [Pane], [QSlider], [QSlider, QSplitterHandle]])):
            self.hands.press(widget, self.spot(widget) if isinstance(widget, Pane) else None, button)
            self.wander(moves)
            for _key in range(keys):
                self.hands.key("F5" if self.now_and_then(0.02) else self.dice.choice(inputs.OTHER_KEYS))
                self.wander(1)
            if self.now_and_then(0.7):
                self.hands.release()

    @rule(notches=st.sampled_from((1, -1, 3, -3, 40, -40)))
    def wheel(self, notches):
        if not self.hands.held and (pane := self.any(Pane)):
            self.hands.move(self.hands.place(pane))
        for _turn in range(self.dice.randint(1, 3)):
            self.hands.wheel(notches)

    @rule(keys=st.lists(st.sampled_from(inputs.PLAYBACK_KEYS), min_size=2, max_size=6))
    def play(self, keys):
        self.hands.front.setFocus()
        for key in keys:
            self.hands.key(key)

    @rule(keys=st.lists(st.sampled_from(inputs.OTHER_KEYS), min_size=1, max_size=3))
    def press_keys(self, keys):
        for key in keys:
            self.hands.key(key)

    def _type(self, field, text):
        self.hands.click(field)
        self.hands.key("Ctrl+A")
        self.hands.type(text) if text else self.hands.key("Backspace")
        if ending := self.dice.choice(("Return", "Return", "Return", "Tab", "Up", "")):
            self.hands.key(ending)

    @rule(text=st.sampled_from(inputs.NUMBERS) | st.floats(-3, 3).map("{:.3g}".format))
    def type_a_number(self, text):
        for each in (text, *self.dice.choices(inputs.NUMBERS, k=2)):
            if field := self.any(NumberField):
                self._type(field, each)

    @rule()
    def type_text(self):
        self.hands.release()
        fields = [f for f in self.hands.visible(QLineEdit) if not isinstance(f, NumberField)]
        if fields := fields + self.hands.visible(QPlainTextEdit):
            name = (field := self.dice.choice(fields)).objectName().replace("branch.", "schedule.")
            if name == "formula":
                text = self.dice.choice(inputs.SURFACES).format(*self.session.scene.problem.parameters * 2)
            else:
                text = self.dice.choice(inputs.BY_FIELD.get(name, inputs.WORDS))
            self._type(field, text)

    @rule()
    def pick(self):
        if (picker := self.any(QComboBox)) and picker.count():
            index = self.dice.randrange(picker.count())
            if picker.model().flags(picker.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
                picker.setCurrentIndex(index)
                self.hands.do(f"pick {picker.objectName()} {picker.currentData()}", picker.activated.emit, index)

    @rule()
    def press_a_button(self):
        if widget := self.any(QAbstractButton, QListWidget):
            self.hands.click(widget, twice=self.now_and_then(0.1))

    @rule()
    def switch_tab(self):
        if bar := self.any(QTabBar):
            self.hands.click(bar, bar.tabRect(self.dice.randrange(bar.count())).center())

    @rule()
    def use_the_menus(self):
        """Lessons, themes, languages and layers are all here."""
        if self.hands.front is not self.window:
            self.leave_dialog()
        else:
            QApplication.clipboard().setText(self.dice.choice(inputs.TABLES))
            action = self.dice.choice(self.window.menuBar().actions()[:-1])
            while action and (menu := action.menu()):
                action = self.dice.choice(entries(menu) or [None])
            if action:
                self.hands.do(f"menu {action.text()}", action.trigger)

    @rule(view=st.sampled_from(inputs.VIEWS))
    def change_the_view(self, view):
        """More often than chance would, and with time for background work to begin."""
        self.hands.do(f"look {view}", lambda: self.session.look(**view))
        if self.now_and_then(0.3):
            self.hands.do("wait", QTest.qWait, 130)

    @rule()
    def toggle_a_layer(self):
        if self.user.find("layers") and self.hands.front is self.window:
            self.hands.release()
            self.hands.click(self.user.find("layers"))

    @rule()
    def draw_a_schedule(self):
        self.hands.release()
        if self.hands.front is self.window and self.user.find("schedule"):
            self.hands.do("pick the drawn schedule", self.user.choose, "schedule", "points")
            for button in (LEFT, RIGHT) if (pane := self.user.pane("rate")) else ():
                self.hands.click(pane.viewport(), self.spot(pane), button)

    @rule(page=st.sampled_from((0, 0, 1, 1, 2)))
    def turn_the_sidebar(self, page):
        self.hands.release()
        if self.hands.front is self.window and (sidebar := self.user.find("sidebar")):
            self.hands.click(sidebar.tabBar(), sidebar.tabBar().tabRect(page).center())
            if (button := self.user.find("sample data") or self.user.find("more")) and self.now_and_then(0.2):
                self.hands.click(button)

    @rule(
        title=st.sampled_from(
            ("Present", "Choose a problem…", "Paste data", "Next scene", "Fair race: tune every rate")
        )
    )
    def give_a_command(self, title):
        if self.hands.front is self.window and self.now_and_then(0.4):
            QApplication.clipboard().setText(self.dice.choice(inputs.TABLES))
            self.hands.do(title, self.user.command, title)
            if title in ("Paste data", "Choose a problem…") and self.now_and_then(0.7):
                self.hands.do("wait", QTest.qWait, 30)
                self.hands.key("Return") if title == "Paste data" else self.leave_dialog()

    @rule()
    def leave_dialog(self):
        self.hands.release()
        if (dialog := self.hands.front) is not self.window:
            buttons = self.hands.visible(QAbstractButton)
            if buttons and self.now_and_then(0.7):
                self.hands.click(self.dice.choice(buttons))
            if self.hands.front is dialog:
                self.hands.do("close the dialog", dialog.close)
        elif self.session.presenting and self.now_and_then(0.3):
            self.hands.key("Esc")

    @rule(width=st.integers(800, 1100), height=st.integers(560, 768))
    def resize(self, width, height):
        if self.now_and_then(0.3) and not self.session.presenting:
            self.hands.do(f"resize {width} {height}", self.window.resize, width, height)

    @rule()
    def stop_and_check(self):
        if self.now_and_then(0.4):
            self.check(undoing=self.now_and_then(0.2))

    def check(self, *, undoing):
        self.hands.release()
        while (dialog := self.hands.front) is not self.window:
            self.hands.do("close the dialog", dialog.close)
        self.window.views.blank_screen.lift()
        self.hands.do("leave the course", self.window.views.leave_home)
        self.hands.do("pause", self.session.playback.pause)
        self.hands.do("leave the panes", self.hands.leave, self.user.panes())
        self.tally["panes compared"] += checks.check_pixels(self.user, self.folder)
        checks.check_saving(self.document.lesson, self.folder / f"checked{SUFFIX}")
        if undoing:
            self.hands.do("undo and redo everything", checks.check_undoing, self.session, self.first_text)
            self.tally["full undos"] += 1
