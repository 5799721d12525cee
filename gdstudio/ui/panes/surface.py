"""The 3D surface: drag or press Shift and an arrow to orbit, and turn the wheel to zoom."""

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QWheelEvent

from gdstudio.figures.surface.figure import SurfaceFigure
from gdstudio.lesson.view import Orbit
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.panes.pinch import is_sideways, listen_for_pinches, read_pinch
from gdstudio.ui.panes.plane_button import PlaneButton

_STILL_MS = 200  # before the fine mesh returns
_DEGREES_ACROSS = 240  # for a drag over the pane's shorter side
_ZOOM_PER_NOTCH = 1.15
_DEGREES_PER_KEY = 5


def _turned(orbit: Orbit, right: float, down: float) -> Orbit:
    azimuth = (orbit.azimuth - right + 180) % 360 - 180
    elevation = min(max(orbit.elevation + down, 0), 90)
    return orbit.but(azimuth=round(azimuth, 2), elevation=round(elevation, 2))


class SurfacePane(Pane[SurfaceFigure]):
    """A drag turns the camera, and a coarse mesh serves while it moves."""

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        self._held_at: QPointF | None = None
        # A drag becomes an edit when it ends, so that the other panes need not repaint meanwhile.
        self._dragged: Orbit | None = None
        self._held_scene = session.document.index
        self._moving = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._moving.timeout.connect(self.invalidate)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self._plane_button = PlaneButton(session, look, self)
        session.changed.connect(self._follow_scene)
        listen_for_pinches(self.viewport())

    @property
    def settled(self) -> bool:
        return super().settled and not self._moving.isActive()

    @property
    def _orbit(self) -> Orbit:
        return self._dragged or self.session.scene.view.orbit

    def make_figure(self, size: tuple[int, int]) -> SurfaceFigure:
        moving = self._moving.isActive() or self._dragged is not None
        return SurfaceFigure(self.session.snapshot, self.look, size, orbit=self._orbit, moving=moving)

    def fit_to_figure(self) -> None:
        self._plane_button.follow(self.figure)

    def zoom_by(self, factor: float) -> None:
        self._look_from(self._orbit.but(zoom=round(min(max(self._orbit.zoom * factor, 0.25), 8), 4)))

    def nudge(self, right: int, down: int) -> None:
        self._turn(_DEGREES_PER_KEY * right, _DEGREES_PER_KEY * down)

    def _turn(self, right: float, down: float) -> None:
        self._look_from(_turned(self._orbit, right, down))

    def _look_from(self, orbit: Orbit) -> None:
        if self._held_at is None:
            self._moving.start()
            self.session.look(orbit=orbit)
        else:
            self._dragged = orbit
            self.invalidate()

    def _follow_scene(self) -> None:
        if self._held_scene != self.session.document.index:  # a clicker may turn the page mid-drag
            self._held_at = self._dragged = None

    def _let_go(self) -> None:
        orbit = self._dragged
        self._held_at = self._dragged = None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        if orbit:
            self._look_from(orbit)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held_at = event.position()
            self._held_scene = self.session.document.index
            self.session.set_hover(None)
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self._let_go()
            super().mouseMoveEvent(event)
        elif self._held_at is not None:
            moved = (event.position() - self._held_at) * (_DEGREES_ACROSS / min(self.width(), self.height()))
            self._held_at = event.position()
            self._turn(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self._held_at = self._dragged = None
        super().hideEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not is_sideways(event):
            self.zoom_by(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120))

    def viewportEvent(self, event: QEvent) -> bool:
        if pinch := read_pinch(event, self):
            self._let_go()  # the first finger also acts as the mouse
            self.zoom_by(pinch.factor)
            return True
        return super().viewportEvent(event)
