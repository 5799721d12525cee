"""What anyone does at the window, whatever it shows. Seeded dice pick where, among all that is on the screen."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSplitterHandle,
    QTabBar,
)

from gdstudio.figures.data.fit import FitFigure
from gdstudio.ui.controls.number_field import NumberField
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.hall.mirror import Mirror
from tests.driver import LEFT, RIGHT
from tests.random_user import inputs
from tests.random_user.hands import entries

_BUTTONS = (LEFT, LEFT, LEFT, LEFT, RIGHT, Qt.MouseButton.MiddleButton)
_PICTURES = Pane, Mirror
CONTROLS = QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit, QSlider


class Habits:
    def __init__(self, user, hands, dice):
        self.user, self.hands, self.dice = user, hands, dice
        self.session, self.window = user.session, user.window

    def weights(self):
        """How often each habit comes."""
        return {
            self.hover: 4,
            self.click_a_pane: 2,
            self.drag: 4,
            self.wheel: 2,
            self.play: 3,
            self.press_keys: 3,
            self.type_a_number: 2,
            self.type_text: 2,
            self.use_a_control: 4,
            self.switch_tab: 1,
            self.use_the_menus: 1,
            self.change_the_view: 1,
            self.toggle_a_layer: 0.5,
            self.turn_the_sidebar: 1,
            self.leave_a_window: 2,
            self.turn_to_a_window: 0.5,
            self.resize: 0.3,
        }

    def now_and_then(self, share):
        return self.dice.random() < share

    def any(self, *kinds, name=""):
        """A free hand, and something on the screen for it."""
        self.hands.release()
        widgets = [widget for kind in kinds for widget in self.hands.visible(kind, name)]
        return self.dice.choice(widgets) if widgets else None

    def spot(self, pane):
        """Often something that can be gripped: the start, a data point, or a point of a drawn schedule."""
        if not isinstance(pane, Pane):
            return None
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
        for later in reversed(range(moves)):
            step = QPoint(*(self.dice.randint(-reach, reach) for _axis in "xy"))
            self.hands.move(self.hands.pointer + step, hurried=bool(later))

    def command(self, title):
        """By its English title, if the menus have it."""
        actions = [action for action in self.window.actions() if action.objectName() == title]
        if actions and self.hands.at_the_lesson:
            self.hands.do(title, actions[0].trigger)

    def hover(self):
        if not self.hands.held and (pane := self.any(*_PICTURES)):
            self.hands.move(self.hands.place(pane))
        self.wander(self.dice.randint(4, 20))
        if self.now_and_then(0.3):
            self.hands.ask_for_tooltip()

    def click_a_pane(self):
        if pane := self.any(*_PICTURES):
            self.hands.click(pane, self.spot(pane), self.dice.choice(_BUTTONS), twice=self.now_and_then(0.1))

    def drag(self, widget=None):
        """Keys may come in the middle of it, and it may be left unfinished."""
        kinds = self.dice.choice([_PICTURES, _PICTURES, [QSlider], [QSlider, QSplitterHandle]])
        if widget := widget or self.any(*kinds):
            self.hands.press(widget, self.spot(widget), self.dice.choice(_BUTTONS))
            self.wander(self.dice.randint(1, 8))
            for _key in range(self.dice.choice((0, 0, 1, 2))):
                self.hands.key("F5" if self.now_and_then(0.02) else self.dice.choice(inputs.OTHER_KEYS))
                self.wander(1)
            if self.now_and_then(0.7):
                self.hands.release()

    def wheel(self):
        if not self.hands.held and (pane := self.any(*_PICTURES)):
            self.hands.move(self.hands.place(pane))
        notches = self.dice.choice((1, -1, 3, -3, 40, -40))
        for _turn in range(self.dice.randint(1, 3)):
            self.hands.wheel(notches)

    def _keys(self, keys, most):
        for key in self.dice.choices(keys, k=self.dice.randint(1, most)):
            self.hands.key(key, hurried=self.now_and_then(0.5))

    def play(self):
        self.hands.front.setFocus()
        self._keys(inputs.PLAYBACK_KEYS, 6)

    def press_keys(self):
        self._keys(inputs.OTHER_KEYS, 3)

    def _text_for(self, field):
        name = field.objectName().replace("branch.", "schedule.")
        if isinstance(field, NumberField):
            return self.dice.choice(inputs.NUMBERS) if self.now_and_then(0.7) else f"{self.dice.uniform(-1, 3):.3g}"
        if name == "formula":
            return self.dice.choice(inputs.SURFACES).format(*self.session.scene.problem.parameters * 2)
        return self.dice.choice(inputs.BY_FIELD.get(name, inputs.WORDS))

    def type_into(self, field, text=None, ending=None):
        text = self._text_for(field) if text is None else text
        self.hands.click(field)
        self.hands.key("Ctrl+A")
        self.hands.type(text) if text else self.hands.key("Backspace")
        if ending := ending or self.dice.choice(("Return", "Return", "Return", "Tab", "Up", "")):
            self.hands.key(ending)

    def type_a_number(self):
        for _number in range(2):
            if field := self.any(NumberField):
                self.type_into(field)

    def type_text(self):
        self.hands.release()
        fields = [field for field in self.hands.visible(QLineEdit) if not isinstance(field, NumberField)]
        if fields := fields + self.hands.visible(QPlainTextEdit):
            self.type_into(self.dice.choice(fields))

    def pick(self, picker, index=None):
        index = self.dice.randrange(picker.count() or 1) if index is None else index
        if picker.isEnabled() and picker.model().flags(picker.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
            picker.setCurrentIndex(index)
            self.hands.do(f"pick {picker.objectName()} {picker.currentData()}", picker.activated.emit, index)

    def use(self, control):
        """As its kind is used."""
        match control:
            case QComboBox():
                self.pick(control)
            case QLineEdit() | QPlainTextEdit():
                self.type_into(control)
            case QSlider():
                self.drag(control)
            case QAbstractButton() | QAbstractItemView():
                self.hands.click(control, twice=self.now_and_then(0.1))

    def use_a_control(self):
        self.use(self.any(*self.dice.choice([[QComboBox], [QAbstractButton, QAbstractItemView]])))

    def switch_tab(self):
        if (bar := self.any(QTabBar)) and bar.count():
            self.hands.click(bar, bar.tabRect(self.dice.randrange(bar.count())).center())

    def use_the_menus(self):
        """Lessons, themes, languages and layers are all here. Help is left out, as it has links to the web."""
        if self.hands.front is not self.window or not self.window.menuBar().isVisible():
            return
        QApplication.clipboard().setText(self.dice.choice(inputs.TABLES))
        action = self.dice.choice(self.window.menuBar().actions()[:-1])
        while action and (menu := action.menu()):
            action = self.dice.choice(entries(menu) or [None])
        if action:
            self.hands.do(f"menu {action.text()}", action.trigger)

    def change_the_view(self):
        """More often than chance would, and with time for background work to begin."""
        view = self.dice.choice(inputs.VIEWS)
        self.hands.do(f"look {view}", lambda: self.session.look(**view))
        if self.now_and_then(0.2):
            self.hands.do("wait", QTest.qWait, 130)

    def toggle_a_layer(self):
        self.use(self.any(QAbstractButton, name="layers"))

    def turn_the_sidebar(self, page=None):
        self.hands.release()
        if self.hands.front is self.window and (sidebar := self.user.find("sidebar")):
            page = self.dice.choice((0, 0, 1, 1, 2)) if page is None else page
            self.hands.click(sidebar.tabBar(), sidebar.tabBar().tabRect(page).center())
            if self.now_and_then(0.2):
                self.use(self.any(QAbstractButton, name=self.dice.choice(("sample data", "more"))))

    def leave_a_window(self):
        self.hands.release()
        if not self.hands.at_the_lesson:
            window = self.hands.front
            if self.now_and_then(0.7):
                self.use(self.any(QAbstractButton))
            if self.hands.front is window:
                self.hands.do("close the window", window.close)

    def turn_to_a_window(self):
        """A dialog that is not modal stays open meanwhile."""
        self.hands.turn_to(self.dice.choice([self.window.view.window(), self.window, *self.hands.others]))

    def resize(self):
        if not self.session.presenting:
            size = self.dice.randint(800, 1100), self.dice.randint(560, 768)
            self.hands.do(f"resize {size}", self.window.resize, *size)
