"""A label and a button whose words may hold Markdown and mathematics. Each is as tall as its words need."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from gdstudio.plotting.look import Look, pen, shade
from gdstudio.plotting.painting import reports_errors
from gdstudio.plotting.text import draw_text
from gdstudio.plotting.typesetting.documents import paint_document
from gdstudio.plotting.typesetting.prose import Passage, Prose
from gdstudio.ui.controls.widgets import EnterButton


def _spoken(prose: Prose) -> str:
    return " ".join(prose.spoken().split())


def _typeset(passage: Passage, look: Look, widget: QWidget) -> Prose:
    return Prose([passage], look.font(13), look.theme.ink, widget.devicePixelRatioF())


def _paint(painter: QPainter, prose: Prose, look: Look, corner: QPointF) -> None:
    painter.translate(corner)
    paint_document(painter, prose, look.theme.ink)


class ProseLabel(QLabel):
    """Words that can stand on a tinted card."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._look = look
        self._passage = Passage("")
        self._prose = _typeset(self._passage, look, self)
        self._tint: str | None = None

    def show_words(self, passage: Passage, tint: str | None = None) -> None:
        if (passage, tint) != (self._passage, self._tint):
            self._passage = passage
            self._tint = tint
            self._prose = _typeset(passage, self._look, self)
            self.setAccessibleName(_spoken(self._prose))
            self._fit()
            self.update()

    @property
    def _indent(self) -> int:
        return self._look.px(10) if self._tint else 0

    def _fit(self) -> None:
        self._prose.setTextWidth(self.width() - 2 * self._indent)
        height = math.ceil(self._prose.size().height()) + 2 * self._look.px(5)
        self.setFixedHeight(height if self._passage.text else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._tint:
                painter.fillRect(self.rect(), shade(self._tint, 0.1))
                painter.fillRect(0, 0, self._look.px(3), self.height(), QColor(self._tint))
            _paint(painter, self._prose, self._look, QPointF(self._indent, self._look.px(5)))


class ChoiceButton(EnterButton):
    """A lettered choice. Once it is judged, a tick or a cross takes the letter's place."""

    def __init__(self, look: Look, letter: str, passage: Passage) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._look = look
        self._letter = letter
        self._prose = _typeset(passage, look, self)
        self.setAccessibleName(f"{letter}. {_spoken(self._prose)}")
        self._indent = look.px(34)
        # None until it is judged.
        self.right: bool | None = None

    def show_judgement(self, right: bool | None, description: str) -> None:
        self.right = right
        self.setAccessibleDescription(description)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._indent, math.ceil(self._prose.size().height()) + 2 * self._look.px(7))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._prose.setTextWidth(self.width() - self._indent - self._look.px(6))
        self.updateGeometry()

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        look = self._look
        theme = look.theme
        color = theme.danger if self.right is False else theme.accent
        is_lit = self.right is not None or self.isChecked() or self.underMouse()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(pen(theme.ink, 2))
            else:
                painter.setPen(pen(color if is_lit else theme.border, 1))
            painter.setBrush(shade(color, 0.1) if is_lit else QColor(theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), look.px(6), look.px(6))
            self._paint_badge(painter, QPointF(look.px(18), self.height() / 2), color)
            _paint(painter, self._prose, look, QPointF(self._indent, (self.height() - self._prose.size().height()) / 2))

    def _paint_badge(self, painter: QPainter, centre: QPointF, color: str) -> None:
        look = self._look
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(look.theme.grid if self.right is None and not self.isChecked() else color))
        painter.drawEllipse(centre, look.px(9), look.px(9))
        if self.right is None:
            ink = look.theme.paper if self.isChecked() else look.theme.ink
            draw_text(painter, centre.x(), centre.y(), self._letter, look.font(11, bold=True), ink, 0.5)
            return
        tick = [[(-4, 0), (-1, 3), (4, -3)]]
        cross = [[(-3, -3), (3, 3)], [(-3, 3), (3, -3)]]
        painter.setPen(pen(look.theme.paper, 1.8 * look.scale))
        for line in tick if self.right else cross:
            painter.drawPolyline([centre + QPointF(x, y) * look.scale for x, y in line])
