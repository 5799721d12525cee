"""A clear sheet over the presentation, for the pointer and the pen."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QRadialGradient, QRegion
from PySide6.QtWidgets import QAbstractButton, QPushButton, QToolButton, QWidget

from gdstudio.figures.figure import Figure
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.look import Look, pen, shade
from gdstudio.plotting.painting import clear_image, reports_errors
from gdstudio.plotting.segments import clipped, draw_segments, joined
from gdstudio.session.session import Session
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.hall.drawing import Drawing, PenStroke

# No run has this colour in any theme.
_RED = "#f2183c"
_PEN_WIDTH = 3.5
_GLOW_RADIUS = 15
_CURSORS = {"pointer": Qt.CursorShape.BlankCursor, "pen": Qt.CursorShape.CrossCursor}


def _place_in(old: Frame, new: Frame) -> QRectF:
    """Where the old frame's ranges lie in the new one."""
    if (old.x.logarithmic, old.y.logarithmic) != (new.x.logarithmic, new.y.logarithmic):
        return new.rect
    (left, right), (bottom, top) = old.ranges
    return QRectF(QPointF(*new.to_pixels(left, top)), QPointF(*new.to_pixels(right, bottom)))


def _frames(pane: Pane[Figure]) -> list[Frame]:
    return [plot.frame for plot in pane.figure.plots()]


class Glass(QWidget):
    """Covers its parent. Without a tool in hand, the mouse goes through it."""

    # A part of the picture has been painted anew: whatever changes beneath the glass is painted with it.
    repainted = Signal(QRegion)

    def __init__(self, picture: QWidget, session: Session, look: Look, drawing: Drawing, *, watched: bool) -> None:
        """Unless it is `watched` for `repainted`, it hides while it has nothing to do, and so costs nothing."""
        super().__init__(picture)
        self.setObjectName("glass")
        self.setMouseTracking(True)
        self._picture = picture
        self._session = session
        self._look = look
        self._drawing = drawing
        self._watched = watched
        self._ink: QImage | None = None
        # The panes that strokes belong to, and that were not there when the ink was laid.
        self._awaited: set[str] = set()
        self._dot: QPointF | None = None
        self._stroke: PenStroke | None = None
        # The corner of what that stroke began on.
        self._origin = QPointF()
        self._button: QAbstractButton | None = None
        self._relaying = QTimer(self, singleShot=True)
        self._relaying.timeout.connect(self._lay_ink)
        picture.installEventFilter(self)
        drawing.tool_changed.connect(self._take_tool)
        drawing.wiped.connect(self._wipe)
        self._take_tool()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._picture.rect())
            self._follow_ground()
        return False

    def _take_tool(self) -> None:
        tool = self._drawing.tool
        self._stroke = None
        self._move_dot(None)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, tool is None)
        self._show_if_needed()
        if tool:
            self.setCursor(_CURSORS[tool])

    def _show_if_needed(self) -> None:
        self.setVisible(self._watched or bool(self._drawing.tool or self._drawing.strokes))

    def _wipe(self) -> None:
        self._ink = None
        self._stroke = None
        self._awaited = set()
        self._show_if_needed()
        self.update()

    def _panes(self) -> dict[str, Pane[Figure]]:
        panes = self._picture.findChildren(Pane) if self._session.ready else []
        return {pane.name: pane for pane in panes if pane.isVisible()}

    def _corner(self, pane: Pane[Figure]) -> QPointF:
        return QPointF(pane.mapTo(self._picture, QPoint()))

    def _follow_ground(self) -> None:
        if self._drawing.strokes and not self._relaying.isActive():  # or every frame would put it off again
            self._relaying.start()

    def _follow_panes(self) -> None:
        for pane in self._picture.findChildren(Pane):
            pane.drawn.connect(self._follow_ground, Qt.ConnectionType.UniqueConnection)

    def _clear_sheet(self) -> QImage:
        return clear_image(self.width(), self.height(), self.devicePixelRatioF())

    def _pen_on(self, sheet: QImage) -> QPainter:
        painter = QPainter(sheet)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(_RED, _PEN_WIDTH * self._look.scale))
        return painter

    def _lay_ink(self) -> None:
        """All strokes anew, each where its ground now is."""
        self._follow_panes()
        self._ink = self._clear_sheet()
        panes = self._panes()
        self._awaited = {stroke.pane for stroke in self._drawing.strokes if stroke.pane} - panes.keys()
        with self._pen_on(self._ink) as painter:
            for stroke in self._drawing.strokes:
                if stroke.pane is None:
                    self._draw(painter, stroke, stroke.ground, QRectF(self.rect()), QRectF(self.rect()))
                elif stroke.pane in panes:
                    self._draw_on_pane(painter, stroke, panes[stroke.pane])
        self.update()

    def _draw_on_pane(self, painter: QPainter, stroke: PenStroke, pane: Pane[Figure]) -> None:
        corner = self._corner(pane)
        ground = QRectF(pane.rect()).translated(corner)
        stays_inside = all(map(stroke.ground.contains, stroke.points))
        limits = ground if stays_inside else QRectF(self.rect())
        frames = _frames(pane)
        if stroke.frame and stroke.plot < len(frames):
            place = _place_in(stroke.frame, frames[stroke.plot]).translated(corner)
            self._draw(painter, stroke, stroke.frame.rect, place, limits)
        else:
            self._draw(painter, stroke, stroke.ground, ground, limits)

    @staticmethod
    def _draw(painter: QPainter, stroke: PenStroke, old: QRectF, new: QRectF, limits: QRectF) -> None:
        across = np.array([point.x() - old.left() for point in stroke.points]) / old.width()
        down = np.array([point.y() - old.top() for point in stroke.points]) / old.height()
        segments = joined(new.left() + across * new.width(), new.top() + down * new.height())
        draw_segments(painter, clipped(segments, limits))

    def _begin_stroke(self, point: QPointF) -> None:
        stroke = PenStroke(None, QRectF(self.rect()))
        self._origin = QPointF()
        for name, pane in self._panes().items():
            corner = self._corner(pane)
            if QRectF(pane.rect()).contains(point - corner):
                frames = _frames(pane)
                plot = next((index for index, frame in enumerate(frames) if frame.rect.contains(point - corner)), 0)
                stroke = PenStroke(name, QRectF(pane.rect()), plot, frames[plot] if frames else None)
                self._origin = corner
        stroke.points.append(point - self._origin)
        self._stroke = stroke
        self._drawing.strokes.append(stroke)
        self._follow_panes()
        self._extend(stroke, point + QPointF(0.1, 0))  # a tap leaves a dot

    def _extend(self, stroke: PenStroke, point: QPointF) -> None:
        line = QLineF(stroke.points[-1] + self._origin, point)
        stroke.points.append(point - self._origin)
        if self._ink is None:
            self._ink = self._clear_sheet()
        with self._pen_on(self._ink) as painter:
            painter.drawLine(line)
        self.update(self._around(line.p1()).united(self._around(line.p2())))

    def _around(self, point: QPointF) -> QRect:
        reach = self._look.px(_GLOW_RADIUS) + 1
        return QRectF(point, point).adjusted(-reach, -reach, reach, reach).toAlignedRect()

    def _move_dot(self, point: QPointF | None) -> None:
        for place in (self._dot, point):
            if place is not None:
                self.update(self._around(place))
        self._dot = point

    def _button_at(self, point: QPointF) -> QAbstractButton | None:
        """Buttons work through the glass: on a whiteboard there is no other way to put the pen down."""
        for button in self._picture.findChildren(QAbstractButton):
            is_plain = isinstance(button, QToolButton | QPushButton)
            if (
                is_plain
                and button.isVisible()
                and button.rect().contains(button.mapFrom(self._picture, point.toPoint()))
            ):
                return button
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._button = self._button_at(event.position())
        if self._drawing.tool == "pointer":
            self._move_dot(event.position())
        elif not self._button and event.button() == Qt.MouseButton.LeftButton:
            self._begin_stroke(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drawing.tool == "pointer":
            self._move_dot(event.position())
        elif self._stroke:
            self._extend(self._stroke, event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed = self._button
        self._button = None
        self._stroke = None
        if pressed and pressed is self._button_at(event.position()):
            pressed.click()

    def leaveEvent(self, event: QEvent) -> None:
        self._move_dot(None)

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        self.repainted.emit(event.region())
        if self._awaited and self._awaited & self._panes().keys():
            self._follow_ground()
        if self._ink is None and self._dot is None:
            return
        with QPainter(self) as painter:
            if self._ink is not None:
                painter.drawImage(0, 0, self._ink)
            if self._dot is not None:
                self._paint_dot(painter, self._dot)

    def _paint_dot(self, painter: QPainter, centre: QPointF) -> None:
        radius = self._look.px(_GLOW_RADIUS)
        glow = QRadialGradient(centre, radius)
        glow.setStops([(0, shade("#ffffff")), (0.2, shade(_RED)), (0.42, shade(_RED)), (0.5, shade(_RED, 0.4))])
        glow.setColorAt(1, shade(_RED, 0))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(glow)
        painter.drawEllipse(centre, radius, radius)
