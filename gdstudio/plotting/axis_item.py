"""pyqtgraph's axis in the theme's type and colours."""

import html

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsSceneResizeEvent, QStyleOptionGraphicsItem, QWidget

from gdstudio.plotting.frame import LEFT_MARGIN, Frame
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.painting import reports_errors
from gdstudio.plotting.text import elided, text_width

_LABEL_OVERHANG = 3  # pyqtgraph's box for a label is a little smaller than its ink


class ThemedAxis(pg.AxisItem):  # type: ignore[misc]
    """Ticks, grid lines and a level title. It takes no gestures, so a plot zooms both ways at once."""

    def __init__(self, orientation: str) -> None:
        self._bounds = QRectF()
        self._grid_lines: list[QRectF] = []
        self._grid_color = QColor()
        super().__init__(orientation, pen=QPen(Qt.PenStyle.NoPen), maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setStyle(autoExpandTextSpace=False, tickAlpha=255)
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.label.setRotation(0)
        self.label.document().setDocumentMargin(0)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setTextPen(pen(look.theme.muted, 1))
        self.setStyle(tickFont=look.font(12), tickTextOffset=look.px(5) + (self.orientation == "bottom"))
        self.label.setFont(look.font(13, bold=True))

    def set_grid_color(self, color: QColor | None) -> None:
        self._grid_color = color or QColor()
        self.setGrid(255 if color else False)

    def set_room(self, pane: QRectF) -> None:
        """Labels may reach anywhere in the `pane`."""
        self.prepareGeometryChange()
        self._bounds = self.mapRectFromScene(pane)

    def _set_title(self, title: str, left: float, middle: float) -> None:
        markup = f'<span style="white-space: pre">{html.escape(title)}</span>'
        color = self.look.theme.ink
        if (markup, color) != (self.labelText, self.labelStyle.get("color")):
            self.setLabel(markup, color=color)
        top = round(middle - self.label.boundingRect().height() / 2)
        self.label.setPos(self.mapFromScene(QPointF(left, top)))

    def resizeEvent(self, event: QGraphicsSceneResizeEvent | None = None) -> None:
        """Unlike pyqtgraph's, it leaves the title where it is."""
        self.picture = None

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        return QPainterPath()

    @reports_errors
    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        """pyqtgraph would replay every label whenever a marker moves over the grid."""
        if self.picture is None:  # it is cleared at any change to the axis
            self.picture = self.generateDrawSpecs(painter)
            if self.picture is None:
                return
            _spine, ticks, _labels = self.picture
            self._grid_lines = [_on_pixels(start, end) for _pen, start, end in ticks] if self.grid else []
        if widget is None:  # in an export; Qt's SVG writer would keep the clip of the item before
            painter.setClipRect(self._bounds)
        exposed = option.exposedRect
        if crossing := list(filter(exposed.intersects, self._grid_lines)):
            on_whole_pixels = widget is not None and widget.devicePixelRatioF().is_integer()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not on_whole_pixels)
            for line in crossing:
                painter.fillRect(line, self._grid_color)
        spine, _ticks, labels = self.picture
        overhang = self.look.px(_LABEL_OVERHANG)
        near = exposed.adjusted(-overhang, -overhang, overhang, overhang)
        if touched := [(box, flags, text) for box, flags, text in labels if near.intersects(box)]:
            self.drawPicture(painter, spine, [], touched)


def _on_pixels(start: QPointF, end: QPointF) -> QRectF:
    """A level or upright line as one row or column of pixels, which is sharp and quick to fill."""
    line = QRectF(start, end).normalized()
    return QRectF(round(line.left()), round(line.top()), max(1, int(line.width())), max(1, int(line.height())))


class BottomAxis(ThemedAxis):
    """Its title ends the row of labels, and takes the place of any that it would touch."""

    def __init__(self) -> None:
        super().__init__("bottom")

    def label_for(self, frame: Frame) -> None:
        look = self.look
        ticks, title = frame.x.ticks(max(2.5, frame.width / look.px(64)))
        bold = look.font(13, bold=True)
        title = elided(title, bold, frame.width * 0.6)
        title_left = frame.rect.right() - text_width(title, bold)
        self._set_title(title, title_left, frame.rect.bottom() + look.px(13))

        def clear_of_title(place: float, label: str) -> bool:
            middle = float(frame.to_pixels(place, 0.0)[0])
            return middle + text_width(label, look.font(12)) / 2 < title_left - look.px(8)

        self.setTicks([[(place, label if clear_of_title(place, label) else "") for place, label in ticks]])


class LeftAxis(ThemedAxis):
    """Its title stands above it, and long labels shrink to fit the margin."""

    def __init__(self) -> None:
        super().__init__("left")

    def label_for(self, frame: Frame) -> None:
        look = self.look
        ticks, title = frame.y.ticks(max(3.5, frame.height / look.px(44)))
        title = elided(title, look.font(13, bold=True), frame.width)
        self._set_title(title, frame.left - look.px(LEFT_MARGIN) + look.px(10), frame.top - look.px(14))
        room = look.px(LEFT_MARGIN - 7)
        widest = max((text_width(label, look.font(12)) for __, label in ticks), default=0)
        self.setStyle(tickFont=look.font(12 * room / widest - 0.5 if widest > room else 12))
        self.setTicks([ticks])
