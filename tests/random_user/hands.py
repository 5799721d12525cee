"""Mouse and keys that enter where the window system's do, so that Qt decides who gets them."""

import time
from collections import deque
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QThread, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QHelpEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu, QMessageBox, QScrollArea, QToolTip
from shiboken6 import isValid

from gdstudio.ui.window.hall.projector import Projector
from gdstudio.ui.window.marks.side_window import SideWindow
from tests.driver import LEFT, pump

_PLAIN = Qt.KeyboardModifier.NoModifier
_Role = QMessageBox.ButtonRole
# Films and PDFs take a second process and some seconds.
_QUICK_TO_WRITE = (".gdlesson", ".gdanswers", ".csv")


def entries(menu):
    """All that can be chosen in a menu, but for quitting."""
    menu.aboutToShow.emit()
    actions = [action for action in menu.actions() if action.isEnabled() and not action.isSeparator()]
    menu.aboutToHide.emit()
    return [action for action in actions if action.objectName() != "Quit"]


class Hands:
    def __init__(self, window, dice, folder, after_action):
        self._window, self._dice, self._folder, self._after_action = window, dice, folder, after_action
        self.log = deque(maxlen=25)
        self.pointer = QPoint()
        # The button that is down.
        self.held = None
        self._pressed = self._chosen = window
        self._known = {window}
        self._answering = QTimer(window, interval=5)
        self._answering.timeout.connect(self._answer_if_blocked)
        self._answering.start()

    @property
    def others(self):
        """The dialogs and side windows that are open."""
        kinds = QDialog, SideWindow
        windows = [each for each in QApplication.topLevelWidgets() if isinstance(each, kinds) and each.isVisible()]
        return sorted(windows, key=lambda each: type(each).__name__)

    @property
    def front(self):
        """The window that was last opened or turned to."""
        others = self.others
        self._chosen = next((each for each in others if each not in self._known), self._chosen)
        self._known = set(others)
        if not (isValid(self._chosen) and self._chosen.isVisible()):
            self._chosen = next(iter(others), self._window)
        return QApplication.activeModalWidget() or self._chosen

    @property
    def at_the_lesson(self):
        """Whether the main window's keys are at hand."""
        return (front := self.front) is self._window or isinstance(front, Projector)

    def turn_to(self, window):
        self.release()
        if isValid(window) and self.front is not window:
            self._chosen = window
            self.do(f"turn to {type(window).__name__}", pump)

    def do(self, description, action, *arguments, hurried=False):
        """One action, and the window's answer to it. A hurried hand does not wait for the new picture."""
        self.log.append(description)
        start = time.thread_time()
        action(*arguments)
        QApplication.processEvents() if hurried else pump()
        self._answer()
        if QApplication.activeWindow() is not (front := self.front):  # a window manager's job
            front.activateWindow()
            pump()
        self._after_action(time.thread_time() - start)

    def visible(self, kind, name=""):
        front = self.front
        return [
            widget
            for widget in front.findChildren(kind)
            if widget.isVisible() and widget.window() is front and widget.objectName().startswith(name)
        ]

    def place(self, widget, point=None):
        """A point of the widget in its window, after scrolling to it; a random one unless given."""
        parent = widget
        while parent := parent.parentWidget():
            if isinstance(parent, QScrollArea):
                parent.ensureWidgetVisible(widget)
        if point is None:
            point = QPoint(int(self._dice.random() * widget.width()), int(self._dice.random() * widget.height()))
        return widget.mapTo(widget.window(), point)

    def _mouse(self, event, window, button, point, what):
        self.pointer = point
        self.do(f"{event.__name__} {what} {point.toTuple()}", event, window.windowHandle(), button, _PLAIN, point)

    def click(self, widget, point=None, button=LEFT, *, twice=False):
        what = f"{button.name} {type(widget).__name__} {widget.objectName()}"
        event = QTest.mouseDClick if twice else QTest.mouseClick
        self._mouse(event, widget.window(), button, self.place(widget, point), what)

    def press(self, widget, point=None, button=LEFT):
        self.held, self._pressed = button, widget.window()
        what = f"{button.name} {type(widget).__name__} {widget.objectName()}"
        self._mouse(QTest.mousePress, self._pressed, button, self.place(widget, point), what)

    @property
    def _under_pointer(self):
        return self._pressed if self.held and isValid(self._pressed) and self._pressed.isVisible() else self.front

    def release(self):
        if button := self.held:
            window, self.held = self._under_pointer, None
            self._mouse(QTest.mouseRelease, window, button, self.pointer, button.name)

    def let_go(self):
        """Leave no button down for the next test."""
        if self.held:
            QTest.mouseRelease(self._under_pointer.windowHandle(), self.held, _PLAIN, self.pointer)

    def move(self, point, *, hurried=False):
        window = self._under_pointer
        if not self.held:  # QTest would not tell the window that the pointer has left it
            rect = window.rect()
            point = QPoint(min(max(point.x(), 1), rect.right()), min(max(point.y(), 1), rect.bottom()))
        self.pointer = point
        self.do(f"move {point.toTuple()}", QTest.mouseMove, window.windowHandle(), point, hurried=hurried)

    def drop(self, path):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path)])
        event = QDropEvent(QPointF(50, 50), Qt.DropAction.CopyAction, files, LEFT, _PLAIN)
        self.do(f"drop {path.name}", self._window.dropEvent, event)

    @staticmethod
    def leave(widgets):
        """Without a window system, Qt can lose track of what the pointer is over."""
        for widget in widgets:
            QApplication.sendEvent(widget, QEvent(QEvent.Type.Leave))

    def ask_for_tooltip(self):
        if widget := self.front.childAt(self.pointer):
            places = widget.mapFrom(self.front, self.pointer), self.front.mapToGlobal(self.pointer)
            self.do("tooltip", QApplication.sendEvent, widget, QHelpEvent(QEvent.Type.ToolTip, *places))
            QToolTip.hideText()

    def wheel(self, notches):
        turn = self.front.windowHandle(), QPointF(self.pointer), QPoint(0, 120 * notches)
        self.do(f"wheel {notches}", QTest.wheelEvent, *turn)

    def key(self, name, *, hurried=False):
        self.do(f"key {name}", QTest.keySequence, self.front.windowHandle(), QKeySequence(name), hurried=hurried)

    def type(self, text):
        for character in text:
            key = QTest.KeyAction.Click, QApplication.focusWidget() or self.front, Qt.Key.Key_unknown
            self.do(f"type {character!r}", QTest.sendKeyEvent, *key, character, _PLAIN, hurried=True)

    def _answer_if_blocked(self):
        if QThread.currentThread().loopLevel():
            self._answer()

    def _answer(self):
        """Menus, questions and file dialogs. Only files in the user's own folder are ever chosen."""
        dialog = QApplication.activeModalWidget()
        if popup := QApplication.activePopupWidget():
            choices = entries(popup) if isinstance(popup, QMenu) else []
            popup.close()
            if choices:
                self.log.append(f"choose {(action := self._dice.choice(choices)).text()}")
                QTimer.singleShot(0, action, action.trigger)
        elif isinstance(dialog, QMessageBox):
            buttons = dialog.buttons()
            agreeing = [each for each in buttons if dialog.buttonRole(each) not in (_Role.RejectRole, _Role.NoRole)]
            button = self._dice.choice(buttons + 2 * agreeing)
            self.log.append(f"answer {button.text()}")
            button.click()
        elif isinstance(dialog, QFileDialog):
            path = self._file_for(dialog) if self._dice.random() < 0.95 else None
            self.log.append(f"file {path and path.name}")
            if path:
                dialog.setDirectory(str(path.parent))
                dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
            QDialog.done(dialog, bool(path))

    def _file_for(self, dialog):
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            return self._folder
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self._folder / Path(dialog.selectedFiles()[0]).name
            return path if path.suffix in _QUICK_TO_WRITE or (path.suffix and self._dice.random() < 0.1) else None
        files = sorted(path for path in self._folder.iterdir() if path.is_file())
        fitting = [path for path in files if path.suffix in dialog.nameFilters()[0]]
        return self._dice.choice(fitting if fitting and self._dice.random() < 0.9 else files)
