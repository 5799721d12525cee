"""The 3D surface: drag or press Shift and an arrow to orbit, and turn the wheel to zoom."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent, QShortcut, QWheelEvent

from gdstudio.figures.look import Look
from gdstudio.lesson.view import Orbit
from gdstudio.panes.pane import Pane
from gdstudio.session.session import Session

_STILL_MS = 200  # before the fine mesh returns
_DEGREES_ACROSS = 240  # for a drag over the pane's shorter side
_ZOOM_PER_NOTCH = 1.15
# The surface turns as if it were dragged that way.
_KEYS = {"Shift+Left": (-5, 0), "Shift+Right": (5, 0), "Shift+Up": (0, -5), "Shift+Down": (0, 5)}


class SurfacePane(Pane):
    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        self._held_at: QPointF | None = None
        self._moving = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._moving.timeout.connect(self._come_to_rest)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        for keys, degrees in _KEYS.items():
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self._turn, *degrees))

    @property
    def settled(self) -> bool:
        return super().settled and not self._moving.isActive()

    def prepare(self, figure: Any) -> None:
        figure.moving = self._moving.isActive()

    def zoom_by(self, factor: float) -> None:
        orbit = self.session.scene.view.orbit
        self._look_from(orbit.but(zoom=round(min(max(orbit.zoom * factor, 0.25), 8), 4)))

    def _turn(self, right: float, down: float) -> None:
        orbit = self.session.scene.view.orbit
        azimuth, elevation = (orbit.azimuth - right + 180) % 360 - 180, min(max(orbit.elevation + down, 0), 90)
        self._look_from(orbit.but(azimuth=round(azimuth, 2), elevation=round(elevation, 2)))

    def _look_from(self, orbit: Orbit) -> None:
        self._moving.start()
        self.session.look(orbit=orbit)

    def _come_to_rest(self) -> None:
        if self._held_at is None:
            self.invalidate()
        else:  # painting the fine mesh would hold up the drag's next move
            self._moving.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held_at = event.position()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_at is None or not event.buttons() & Qt.MouseButton.LeftButton:
            self._let_go()
            super().mouseMoveEvent(event)
            return
        moved = (event.position() - self._held_at) * (_DEGREES_ACROSS / min(self.width(), self.height()))
        self._held_at = event.position()
        self._turn(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def hideEvent(self, event: Any) -> None:
        self._let_go()
        super().hideEvent(event)

    def _let_go(self) -> None:
        self._held_at = None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120))
