"""What the room sees, on the console. The mouse works on it as on the picture itself."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize, Qt, QTimer
from PySide6.QtGui import (
    QEnterEvent,
    QImage,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPointingDevice,
    QRegion,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy, QWidget
from shiboken6 import isValid

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look, shade
from gdstudio.plotting.painting import reports_errors
from gdstudio.plotting.text import draw_text
from gdstudio.ui.panes.pinch import listen_for_pinches, read_pinch
from gdstudio.ui.window.hall.blank_screen import BlankScreen
from gdstudio.ui.window.hall.glass import Glass

_REST_MS = 250  # before the quick reduction gives way to a fine one
_DIAGONALS = (-1, -1), (-1, 1), (1, -1), (1, 1)


def _with_ancestors(widget: QWidget | None) -> list[QWidget]:
    return [widget, *_with_ancestors(widget.parentWidget())] if widget and isValid(widget) else []


class Mirror(QWidget):
    """Keeps a copy of the picture's pixels, and renews only those that have changed."""

    def __init__(self, picture: QWidget, glass: Glass, blank: BlankScreen, look: Look) -> None:
        super().__init__()
        self.setObjectName("mirror")
        self.setAccessibleName(_("What the room sees"))
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 90)
        self._picture = picture
        self._blank = blank
        self._look = look
        self._copy = QImage()
        self._reduced: QImage | None = None
        self._outdated = QRegion()
        self._copying = False
        self._hovered: QWidget | None = None
        self._pressed: QWidget | None = None
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._renew)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._reduce)
        listen_for_pinches(self)
        glass.repainted.connect(self._note)
        blank.changed.connect(self._follow_blank)

    @property
    def frame(self) -> QRect:
        """Where the picture is shown."""
        frame = QRect(QPoint(), self._picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        frame.moveCenter(self.rect().center())
        return frame

    @property
    def _scale(self) -> float:
        return self.frame.width() / self._picture.width()

    def _note(self, region: QRegion) -> None:
        if not self._copying:
            self._outdated += region
            self._soon.start()

    def _follow_blank(self) -> None:
        self._note(QRegion(self._picture.rect()))

    def _renew(self) -> None:
        picture = self._picture
        ratio = picture.devicePixelRatioF()
        region = self._outdated
        self._outdated = QRegion()
        if self._copy.size() != picture.size() * ratio:
            self._copy = QImage(picture.size() * ratio, QImage.Format.Format_RGB32)
            self._copy.setDevicePixelRatio(ratio)
            region = QRegion(picture.rect())
            self.update()
        self._copying = True
        picture.render(self._copy, region.boundingRect().topLeft(), region)
        self._copying = False
        self._reduced = None
        self._rest.start()
        shown = QTransform.fromScale(self._scale, self._scale).map(region).translated(self.frame.topLeft())
        for right, down in _DIAGONALS:  # a reduced pixel is mixed from its neighbours
            self.update(shown.translated(right, down))

    def _reduce(self) -> None:
        size: QSize = self.frame.size() * self.devicePixelRatioF()
        self._reduced = self._copy.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._note(QRegion(self._picture.rect()))

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.frame
        look = self._look
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), look.theme.paper)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame, self._copy if self._reduced is None else self._reduced)
            if self._blank.shown:
                painter.fillRect(frame, shade("#000000", 0.8))
                middle = frame.center()
                words = _("The room's screen is blank")
                draw_text(painter, middle.x(), middle.y(), words, look.font(20, bold=True), "#ffffff", 0.5)

    def _aim(self, position: QPointF) -> tuple[QWidget, QPointF, QPointF]:
        """The picture's widget under a place on the mirror, with that place on the widget and on the screen."""
        place = (position - QPointF(self.frame.topLeft())) / self._scale
        held = self._pressed if self._pressed and isValid(self._pressed) else None
        widget = held or self._picture.childAt(place.toPoint()) or self._picture
        return widget, widget.mapFrom(self._picture, place), self._picture.mapToGlobal(place)

    def _hover(self, widget: QWidget | None) -> None:
        left = _with_ancestors(self._hovered)
        entered = _with_ancestors(widget)
        self._hovered = widget
        for each in left:
            if each not in entered:
                QApplication.sendEvent(each, QEvent(QEvent.Type.Leave))
        for each in entered:
            if each not in left:
                QApplication.sendEvent(each, QEnterEvent(QPointF(), QPointF(), QPointF()))

    def _pass_on(self, event: QMouseEvent) -> None:
        widget, place, on_screen = self._aim(event.position())
        self._hover(widget)
        self._pressed = widget if event.buttons() else None
        passed = QMouseEvent(event.type(), place, on_screen, event.button(), event.buttons(), event.modifiers())
        self.setCursor(widget.cursor())
        if isinstance(widget, QLineEdit) and event.type() == QEvent.Type.MouseButtonPress:
            widget.activateWindow()  # or what is typed next would be taken for commands
            widget.setFocus()
        QApplication.sendEvent(widget, passed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._blank.shown:
            self._pass_on(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed or not self._blank.lift():
            self._pass_on(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        widget, place, on_screen = self._aim(event.position())
        turn = event.pixelDelta(), event.angleDelta(), event.buttons(), event.modifiers()
        QApplication.sendEvent(widget, QWheelEvent(place, on_screen, *turn, event.phase(), event.inverted()))

    def event(self, event: QEvent) -> bool:
        """Any pinch is passed on as a trackpad's."""
        pinch = read_pinch(event, self)
        if pinch is None:
            return super().event(event)
        widget, place, on_screen = self._aim(pinch.centre)
        kind = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice(), 2
        QApplication.sendEvent(widget, QNativeGestureEvent(*kind, place, place, on_screen, pinch.factor - 1, QPointF()))
        return True
