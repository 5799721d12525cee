"""The arrow and page keys, as a clicker sends them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

_ONWARD = Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_PageDown
_BACK = Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_PageUp
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


def _moves_the_cursor(key: int) -> bool:
    """Through a number that is being typed."""
    field = QApplication.focusWidget()
    if not isinstance(field, QLineEdit) or not field.isModified():
        return False
    if key == Qt.Key.Key_Right:
        return field.cursorPosition() < len(field.text())
    return key == Qt.Key.Key_Left and field.cursorPosition() > 0


def _leave_the_control() -> None:
    """So that the keys which follow are commands, and not letters for a field."""
    if control := QApplication.focusWidget():
        control.window().setFocus()


class Clicker(QObject):
    """Takes its keys from a window before the sliders, the fields and the menus can."""

    def __init__(self, go_on: Callable[[], object], go_back: Callable[[], object], parent: QObject) -> None:
        super().__init__(parent)
        self._commands = dict.fromkeys(_ONWARD, go_on) | dict.fromkeys(_BACK, go_back)

    def listen_to(self, window: QWidget) -> None:
        window.winId()  # a window that has not been shown has no handle yet
        window.windowHandle().installEventFilter(self)

    def stop_listening_to(self, window: QWidget) -> None:
        window.windowHandle().removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or QApplication.activePopupWidget():
            return False
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        if event.type() == QEvent.Type.ShortcutOverride and event.key() in (*_ONWARD, *_BACK):
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress:
            return self._take_press(event)
        is_entered = event.type() == QEvent.Type.KeyRelease and event.key() in _ENTER
        if is_entered and isinstance(QApplication.focusWidget(), QLineEdit):
            _leave_the_control()
        return False

    def _take_press(self, event: QKeyEvent) -> bool:
        command = next((command for key, command in self._commands.items() if key == event.key()), None)
        if command is None or _moves_the_cursor(event.key()):
            return False
        if not event.isAutoRepeat():  # a thumb that rests on the button must not rush through the lesson
            _leave_the_control()
            command()
        return True
