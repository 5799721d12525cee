"""A new picture of the window is prepared over several turns of the event loop, and then shown all at once.

Meanwhile the screen keeps the last picture, whole, and the window goes on answering.
"""

import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_TURN_S = 0.008  # no more work is begun in a turn that has taken this long

# It pauses wherever the event loop may take a turn.
Steps: TypeAlias = Callable[[], Iterator[None]]


class _Chore(NamedTuple):
    widget: QWidget
    steps: Iterator[None]


class Pacer(QObject):
    """Holds back the painting of windows until their widgets are built and their panes are drawn."""

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self._building: dict[Steps, _Chore] = {}
        self._drawing: dict[Steps, _Chore] = {}
        self._done: set[Steps] = set()
        # Changes come faster than pictures, so waiting for a pause would never show one.
        self._overtaken = False
        self._held: set[QObject] = set()
        self._timer = QTimer(self, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._take_turn)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    @property
    def _chores(self) -> dict[Steps, _Chore]:
        return self._building or self._drawing

    def pace(self, window: QWidget) -> None:
        """Any other window is painted without waiting."""
        window.installEventFilter(self)

    def build(self, widget: QWidget, steps: Steps) -> None:
        """For making a widget's children. Like `draw`, it is dropped if the widget is hidden before its turn."""
        self._building[steps] = _Chore(widget, steps())
        self._timer.start()

    def draw(self, widget: QWidget, steps: Steps) -> None:
        """For work that the widget would otherwise do while it is painted. It comes once all have their places."""
        self._overtaken |= steps in self._done
        self._drawing[steps] = _Chore(widget, steps())
        self._timer.start()

    def finish(self) -> None:
        """For a picture that must be on the screen at once."""
        self._overtaken = True
        self._take_turn()

    def _take_turn(self) -> None:
        deadline = time.perf_counter() + _TURN_S
        while self._overtaken or time.perf_counter() < deadline:
            if not self._chores:
                self._release()
                return
            self._step()
        self._timer.start()

    def _step(self) -> None:
        chores = self._chores
        key = next(iter(chores))
        chore = chores.pop(key)
        if chores is self._drawing:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if not (isValid(chore.widget) and chore.widget.isVisible()):
            return
        try:
            next(chore.steps)
        except StopIteration:
            self._done.add(key)
        else:
            chores.setdefault(key, chore)  # unless it has asked anew

    def _release(self) -> None:
        self._timer.stop()
        self._done.clear()
        self._overtaken = False
        while self._held:
            if isValid(window := self._held.pop()):
                QCoreApplication.sendEvent(window, QEvent(QEvent.Type.UpdateRequest))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.UpdateRequest and self.busy and watched.isWidgetType():
            if watched not in self._held:
                self._held.add(watched)
                self._timer.start()  # or the first steps would follow the gesture in the same turn
            return True
        if kind == QEvent.Type.Show and isinstance(watched, QWidget):
            watched.windowHandle().installEventFilter(self)
        elif kind in (QEvent.Type.Expose, QEvent.Type.Resize):
            # The window system wants a picture now, and no widget may be missing from it.
            while self._building:
                self._step()
        return False


@cache
def pacer() -> Pacer:
    return Pacer()
