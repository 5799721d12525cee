"""Zooming with two fingers, on a trackpad or on a touch screen."""

import sys
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QGestureEvent, QPinchGesture, QWidget


class Pinch(NamedTuple):
    """A moment of the gesture, in a widget's pixels."""

    # Above 1 when the fingers part.
    factor: float
    centre: QPointF
    # How far both have moved together.
    shift: QPointF


def listen_for_pinches(widget: QWidget) -> None:
    """A trackpad's come unasked. On a Mac, asking would report each of those twice."""
    if sys.platform != "darwin":
        widget.grabGesture(Qt.GestureType.PinchGesture)


def read_pinch(event: QEvent, widget: QWidget) -> Pinch | None:
    if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
        event.accept()
        return Pinch(max(1 + event.value(), 0.1), event.position(), QPointF())
    if not isinstance(event, QGestureEvent):
        return None
    gesture = event.gesture(Qt.GestureType.PinchGesture)
    if not isinstance(gesture, QPinchGesture):
        return None
    event.accept(gesture)
    centre = widget.mapFromGlobal(gesture.centerPoint())
    if gesture.state() != Qt.GestureState.GestureUpdated:
        return Pinch(1.0, centre, QPointF())
    return Pinch(gesture.scaleFactor(), centre, gesture.centerPoint() - gesture.lastCenterPoint())


def is_sideways(event: QWheelEvent) -> bool:
    """A swipe across a trackpad always strays a little up or down."""
    return abs(event.angleDelta().x()) > abs(event.angleDelta().y())
