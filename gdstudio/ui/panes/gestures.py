"""Plots that take clicks and drags, and those that also zoom and pan."""

from typing import TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QWheelEvent

from gdstudio.common.types import Span
from gdstudio.figures.figure import PlotFigure
from gdstudio.lesson.limits import MAX_MAGNITUDE
from gdstudio.lesson.view import FINEST_SHARE, FINEST_SPAN
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.panes.pinch import Pinch, is_sideways, listen_for_pinches, read_pinch
from gdstudio.ui.panes.plot import PlotPane

_JITTER = 10  # pixels that a hand moves during a click
_JITTER_ON_HANDLE = 2

Framed_co = TypeVar("Framed_co", bound=PlotFigure, covariant=True)


class HandlePane(PlotPane[Framed_co]):
    """A plot with numbered handles. A subclass says where they are, and what a drag or a click does."""

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        # The frame for new figures during a drag: axes that followed the data would run away from the pointer.
        self.held_frame: Frame | None = None
        self._pressed_at: QPointF | None = None
        self._pressed_scene = session.document.index
        self._handle: int | None = None
        self._moved = False

    def handle_at(self, point: QPointF) -> int | None:
        return None

    def frame_at(self, point: QPointF) -> Frame:
        """For a subclass with several plots."""
        return self.figure.frame

    def drag(self, handle: int, x: float, y: float) -> None:
        """The handle is now at these coordinates."""

    def click(self, x: float, y: float) -> None:
        """A click inside the plot, on no handle."""

    def click_handle(self, handle: int, button: Qt.MouseButton) -> None:
        """A click on a handle, with either button."""

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor if self.handle_at(point) is None else Qt.CursorShape.OpenHandCursor

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._release()
        self._pressed_at = event.position()
        self._pressed_scene = self.session.document.index
        self._moved = False
        self._handle = self.handle_at(event.position())
        if self._handle is None and event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has done the work."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed_at is not None:
            jitter = _JITTER if self._handle is None else _JITTER_ON_HANDLE
            self._moved |= (point - self._pressed_at).manhattanLength() > jitter
        if self._handle is None:
            super().mouseMoveEvent(event)
            if not event.buttons():
                self.viewport().setCursor(self.cursor_at(point))
        elif self._moved and event.buttons() & Qt.MouseButton.LeftButton:
            self._drag_to(self._handle, point)

    def _drag_to(self, handle: int, point: QPointF) -> None:
        if self._pressed_scene != self.session.document.index:  # a clicker turned the page mid-drag
            self._release()
            return
        if not self.held_frame:
            self.held_frame = self.frame_at(self._pressed_at or point)
            self.session.begin_drag()
        with self.session.reporting():
            self.drag(handle, *self.held_frame.pick(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        handle = self._handle
        point = self._pressed_at
        if handle is None:
            super().mouseReleaseEvent(event)
        self._release()
        if point is None or self._moved:
            return
        with self.session.reporting():
            if handle is not None and handle == self.handle_at(point):
                self.click_handle(handle, event.button())
            elif event.button() == Qt.MouseButton.LeftButton and self.frame_at(point).rect.contains(point):
                self.click(*self.frame_at(point).pick(point))

    def _release(self) -> None:
        self._handle = None
        self._pressed_at = None
        if self.held_frame:
            self.held_frame = None
            self.session.end_drag()
            self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self._release()
        super().hideEvent(event)


def _can_be_shown(span: Span) -> bool:
    low, high = span
    finest = 100 * max(FINEST_SHARE * abs(low), FINEST_SPAN)
    return high - low > finest and max(-low, high) < MAX_MAGNITUDE


class ZoomPane(HandlePane[Framed_co]):
    """A plot whose view box zooms and pans. Each new range becomes an edit of the scene's view."""

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        pg.setConfigOption("mouseRateLimit", 0)
        self.scene().setMoveDistance(_JITTER)
        self.scene().minDragTime = float("inf")
        self.plot_item.setMouseEnabled(x=True, y=True)
        self.plot_item.range_requested.connect(self._request_zoom)
        # The first finger of a pinch also acts as the mouse, which is then ignored until its next press.
        self._pinched = False
        listen_for_pinches(self.viewport())

    def viewportEvent(self, event: QEvent) -> bool:
        if (pinch := read_pinch(event, self)) and self.session.ready:
            self._pinch(pinch)
            return True
        return super().viewportEvent(event)

    def _pinch(self, pinch: Pinch) -> None:
        """What lay between the fingers stays between them."""
        self._release()
        self._pinched = True
        if not self.figure.plots() or (pinch.factor == 1 and pinch.shift.isNull()):
            return
        frame = self.figure.frame
        before = pinch.centre - pinch.shift
        left, top = frame.to_data(before + (frame.rect.topLeft() - pinch.centre) / pinch.factor)
        right, bottom = frame.to_data(before + (frame.rect.bottomRight() - pinch.centre) / pinch.factor)
        self._request_zoom(((left, right), (bottom, top)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pinched = False
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._pinched and event.buttons()):
            super().mouseMoveEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not is_sideways(event):
            super().wheelEvent(event)

    def zoom_to(self, ranges: tuple[Span, Span]) -> None:
        self.session.look(zoom=ranges)

    def zoom_by(self, factor: float) -> None:
        if self.figure.plots():
            self.plot_item.getViewBox().scaleBy((1 / factor, 1 / factor))

    def nudge(self, right: int, down: int) -> None:
        if self.figure.plots():
            (x0, x1), (y0, y1) = self.plot_item.viewRange()
            self.plot_item.getViewBox().translateBy((-right * (x1 - x0) / 10, down * (y1 - y0) / 10))

    def _request_zoom(self, ranges: tuple[Span, Span]) -> None:
        if all(map(_can_be_shown, ranges)):
            with self.session.reporting():
                self.zoom_to(ranges)
        self.fit_to_figure()  # the next turn of the wheel may come before the next paint
