"""Drives the real window with the mouse and the keys, as a user would."""

import gc
import time
from functools import cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QImage, QKeyEvent, QKeySequence, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTabBar, QWidget

from gdstudio import api
from gdstudio.lesson.library import locate
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.session.document import Document
from gdstudio.session.interpreter import favour_gui_thread
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.application import Opening, open_window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
_favour_gui_thread_once = cache(favour_gui_thread)


def pixels(image):
    """[row, column, blue-green-red] as integers."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def painted(figure, position):
    image = QImage(*figure.size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        figure.paint(painter, position)
    return pixels(image)


def pump():
    QApplication.processEvents()
    while pacer().busy:
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Driver:
    def __init__(self, source, folder, scene=1, size=(1024, 768), language="en", **opening):
        _favour_gui_thread_once()
        QApplication.setStyle("Fusion")
        path = locate(source) if isinstance(source, str | Path) else None
        lesson = api.load(path) if path else Lesson.of(scene=[source]) if isinstance(source, Scene) else source
        document = Document(lesson, path)
        document.index = scene - 1
        if document.built_in_name:
            opening.setdefault("study", False)  # most tests want a built-in lesson's editors
        self.window = open_window(document, Opening(size=size, language=language, **opening), folder)
        self.session, self.playback = self.window.session, self.window.session.playback
        self.activate()

    def activate(self):
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)
        pump()

    def _regain_focus(self):
        """A desktop activates the window again when a dialog closes, and the offscreen platform does not."""
        pump()
        active = QApplication.activeWindow()
        if self.window.isVisible() and not (active and active.isVisible()) and not QApplication.activeModalWidget():
            self.activate()

    def close(self):
        self.session.close()
        self.window.hide()
        self.window.deleteLater()
        pump()
        gc.collect(1)

    @property
    def scene(self):
        return self.session.scene

    @property
    def messages(self):
        return [banner.label.text() for banner in self.window.banners.shown]

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            pump()
            time.sleep(0.002)
        pump()

    def panes(self):
        return [pane for pane in self.window.findChildren(Pane) if pane.isVisible()]

    def settle(self):
        """Wait until the race is computed and every pane shows its final picture."""
        pump()
        self.until(lambda: self._has_whole_race() and all(pane.settled for pane in self.panes()))

    def _has_whole_race(self):
        return self.session.race.complete and self.session.snapshot.reached == self.scene.steps

    def find(self, name, kind=QWidget):
        """The visible widget of that name, or None."""
        self._regain_focus()
        return next((widget for widget in self.window.findChildren(kind, name) if widget.isVisible()), None)

    def pane(self, name):
        return self.find(f"{name} pane", Pane)

    def picture(self, name):
        return pixels(self.pane(name).viewport().grab().toImage())

    def fault(self):
        label = self.find("fault")
        return label.text() if label else ""

    def key(self, *keys):
        """Such as "Space" or "Ctrl+Z", sent to whatever has the focus."""
        for name in keys:
            self._regain_focus()
            QTest.keySequence(self.window.windowHandle(), QKeySequence(name))
            pump()

    def press(self, name):
        QTest.mouseClick(self.find(name), LEFT)
        pump()

    def enter(self, name, text, *, finish=True):
        """Replace a field's text by typing."""
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        for character in text:
            key = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_unknown, Qt.KeyboardModifier.NoModifier, character)
            QApplication.sendEvent(field, key)
            field = self.find(name)
        if not text:
            QTest.keyClick(field, Qt.Key.Key_Backspace)
        if finish:
            QTest.keyClick(self.find(name), Qt.Key.Key_Return)
        pump()

    def choose(self, name, value):
        picker = self.find(name)
        picker.setCurrentIndex(picker.findData(value))
        picker.activated.emit(picker.currentIndex())
        pump()

    def tab(self, title):
        for bar in self.window.findChildren(QTabBar):
            for index in range(bar.count() * bar.isVisible()):
                if bar.tabText(index) == title:
                    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
                    return pump()
        raise LookupError(title)

    def command(self, title):
        """A menu command, by its English title."""
        next(action for action in self.window.actions() if action.objectName() == title).trigger()
        pump()

    def submenu(self, title, entry):
        menu = next(menu for menu in self.window.menuBar().findChildren(QMenu) if menu.title() == title)
        menu.aboutToShow.emit()
        action: QAction = next(action for action in menu.actions() if action.text() == entry)
        action.trigger()
        pump()

    def at(self, name, x, y):
        """The pixel of a pane's data coordinates."""
        return QPointF(*self.pane(name).figure.frame.to_pixels(x, y)).toPoint()

    def click(self, name, point, button=LEFT):
        QTest.mouseClick(self.pane(name).viewport(), button, pos=point)
        pump()

    def hover(self, name, point):
        QTest.mouseMove(self.window.windowHandle(), self.pane(name).viewport().mapTo(self.window, point))
        pump()

    def drag(self, name, *points, release=True):
        widget = self.pane(name).viewport() if self.pane(name) else self.find(name)
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            pump()
        if release:
            QTest.mouseRelease(widget, LEFT, pos=points[-1])
            pump()

    def wheel(self, name, point, notches):
        viewport = self.pane(name).viewport()
        place, none = QPointF(point), Qt.KeyboardModifier.NoModifier
        turn = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(viewport, QWheelEvent(place, viewport.mapToGlobal(place), *turn))
        pump()
