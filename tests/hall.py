"""A lecture hall for the tests: screens that are plugged in and out, and fingers."""

import ctypes
import sys
from pathlib import Path

import numpy as np
import PySide6
from PySide6.QtCore import QByteArray, QCborValue, QJsonValue, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import getCppPointer

from tests.driver import pixels, pump

# The offscreen platform's own screen has no name.
USUAL = {"": (0, 0, 800, 800)}
# Qt's library, its name for QGuiApplication::platformNativeInterface, and the number of QObject's virtual functions.
_BINARY_INTERFACES = {
    "linux": ("Qt/lib/libQt6Gui.so.6", "_ZN15QGuiApplication23platformNativeInterfaceEv", 12),
    "win32": ("Qt6Gui.dll", "?platformNativeInterface@QGuiApplication@@SAPEAVQPlatformNativeInterface@@XZ", 11),
}
CAN_PLUG = sys.platform in _BINARY_INTERFACES
_PEN_BLUE_GREEN_RED = 0x3C, 0x18, 0xF2


def _address(value):
    return getCppPointer(value)[0]


def plug(screens):
    """From now on Qt has these screens: (x, y, width, height) by name.

    The offscreen platform offers this to tests as the resource `setConfiguration`, which PySide does not wrap.
    """
    pointer = ctypes.c_void_p
    library, symbol, inherited = _BINARY_INTERFACES[sys.platform]
    native_interface = ctypes.CDLL(str(Path(PySide6.__file__).parent / library))[symbol]
    native_interface.restype = pointer
    interface = native_interface()
    virtuals = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(pointer)))[0]
    find_resource = ctypes.CFUNCTYPE(pointer, pointer, pointer)(virtuals[inherited])
    name = QByteArray(b"setConfiguration")
    configure = ctypes.PYFUNCTYPE(None, pointer, pointer)(find_resource(interface, _address(name)))
    keys = "name", "x", "y", "width", "height"
    listed = [dict(zip(keys, (name, *geometry), strict=True)) for name, geometry in screens.items()]
    # PySide has no QJsonObject, which is a QCborMap in all but name.
    configuration = QCborValue.fromJsonValue(QJsonValue.fromVariant({"screens": listed})).toMap()
    configure(_address(configuration), interface)


def shown(window, name):
    """The visible widget of that name in any window, or None."""
    pump()
    return next((widget for widget in window.findChildren(QWidget, name) if widget.isVisible()), None)


class Fingers:
    """Touches, as a whiteboard sends them. Qt itself makes mouse events of those that no widget takes."""

    def __init__(self):
        self._device = QTest.createTouchDevice()

    def _send(self, widget, action, points):
        window = widget.window()
        sequence = QTest.touchEvent(window.windowHandle(), self._device, False)
        for finger, point in points.items():
            getattr(sequence, action)(finger, widget.mapTo(window, point), window.windowHandle())
        sequence.commit()
        QApplication.processEvents()

    def tap(self, widget, point=None):
        point = point or widget.rect().center()
        self.slide(widget, point)

    def slide(self, widget, first, *others):
        self._send(widget, "press", {0: first})
        for point in others:
            self._send(widget, "move", {0: point})
        self._send(widget, "release", {0: [first, *others][-1]})
        pump()

    def pinch(self, widget, centre, start, end):
        """The fingers go from `start` to `end` pixels on each side of the centre. One lands before the other."""

        def apart(reach):
            return {0: centre - QPoint(reach, 0), 1: centre + QPoint(reach, 0)}

        self._send(widget, "press", {0: apart(start)[0]})
        window = widget.window()
        second = QTest.touchEvent(window.windowHandle(), self._device, False)
        second.move(0, widget.mapTo(window, apart(start)[0]), window.windowHandle())
        second.press(1, widget.mapTo(window, apart(start)[1]), window.windowHandle())
        second.commit()
        for share in range(1, 11):
            self._send(widget, "move", apart(round(start + (end - start) * share / 10)))
        self._send(widget, "release", apart(end))
        pump()


def red_pixels(widget):
    """The (x, y) of every pixel in the pen's colour."""
    is_red = (np.abs(pixels(widget.grab().toImage()) - _PEN_BLUE_GREEN_RED) < 12).all(axis=2)
    return np.argwhere(is_red)[:, ::-1]
