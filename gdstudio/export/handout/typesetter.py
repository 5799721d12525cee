"""Headings, prose, pictures and lines to write on, as pieces of a page."""

from functools import partial

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QTextDocument,
    QTextFormat,
)

from gdstudio.common.i18n import _
from gdstudio.export.handout.pages import Piece, strips
from gdstudio.export.pictures.sheet import Sheet
from gdstudio.export.request import Shot
from gdstudio.figures.scene_words import scene_passage
from gdstudio.lesson.model import Scene
from gdstudio.lesson.values import one_line
from gdstudio.plotting.look import THEMES, Look, pen
from gdstudio.plotting.painting import saved
from gdstudio.plotting.text import draw_text, elided, text_width
from gdstudio.plotting.typesetting.documents import lighten, paint_document, pieces
from gdstudio.plotting.typesetting.prose import Prose
from gdstudio.work.progress import Work

_PAGE = QRectF(0, 0, 794, 1123)
TEXT_AREA = _PAGE.adjusted(60, 52, -60, -66)
_FIGURE_HEIGHT = 236
_FIGURE_STRETCH = 130
_FIGURE_MAGNIFICATION = 0.72
_RULING = 26
_NAME_WIDTH = 380
_TALLEST_STRIP = 240
_FORMULA_SHARPNESS = 5  # dots to a pixel


def _fit_for_print(document: QTextDocument) -> None:
    """A link would be live in the PDF."""
    for cursor, style in pieces(document):
        for key in ("IsAnchor", "AnchorHref", "ForegroundBrush"):
            style.clearProperty(QTextFormat.Property[key])
        cursor.setCharFormat(style)
    lighten(document)


class Typesetter:
    """Turns a lesson's words and pictures into pieces of known height."""

    def __init__(self, theme: str = "light") -> None:
        self._look = Look(THEMES[theme])
        self.theme = self._look.theme

    def paint_page(self, painter: QPainter, title: str, number: int, count: int) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(_PAGE, QColor(self.theme.paper))
        font = self._look.font(10)
        y = TEXT_AREA.bottom() + 28
        draw_text(painter, TEXT_AREA.left(), y, elided(title, font, TEXT_AREA.width() - 80), font, self.theme.muted)
        draw_text(painter, TEXT_AREA.right(), y, f"{number} / {count}", font, self.theme.muted, anchor=1)

    def opening(self, text: str, reader: str = "", *, asks_name: bool = False) -> Piece:
        """The title. Below it, whose the booklet is, and a line for the name."""
        title = self._heading(text, 24, TEXT_AREA.width())
        whose = self._heading(reader, 14, TEXT_AREA.width() - (_NAME_WIDTH + 12 if asks_name else 0))
        below = whose.size().height() + 18 if reader or asks_name else 0

        def paint(painter: QPainter, rect: QRectF) -> None:
            self._paint_text(painter, title, rect.left(), rect.top(), (0, title.size().height()))
            rule = rect.top() + title.size().height() + 6
            painter.fillRect(QRectF(rect.left(), rule, rect.width(), 2), QColor(self.theme.accent))
            self._paint_text(painter, whose, rect.left(), rule + 18, (0, whose.size().height()))
            if asks_name:
                self._paint_name_line(painter, rect.right(), rule + 28)

        return Piece(title.size().height() + 24 + below, paint)

    def _paint_name_line(self, painter: QPainter, right: float, y: float) -> None:
        font = self._look.font(13)
        label = _("Name") + ":"
        left = right - _NAME_WIDTH
        draw_text(painter, left, y, label, font, self.theme.ink)
        painter.setPen(pen(self.theme.muted, 0.8))
        painter.drawLine(QLineF(left + text_width(label, font) + 8, y + 7, right, y + 7))

    def figure(self, shot: Shot) -> Piece:
        return Piece(_FIGURE_HEIGHT, partial(self._paint_figure, shot), _FIGURE_STRETCH)

    def ruling(self) -> Piece:
        return Piece(3 * _RULING, self._paint_ruling, 2 * _RULING)

    def small_print(self, markdown: str, scene: Scene) -> list[Piece]:
        return [*self.prose(markdown, scene, size=12), Piece(2)]

    def subheading(self, text: str) -> Piece:
        title = self._heading(text, 14, TEXT_AREA.width())

        def paint(painter: QPainter, rect: QRectF) -> None:
            self._paint_text(painter, title, rect.left(), rect.top(), (0, title.size().height()))

        return Piece(title.size().height() + 4, paint)

    def _heading(self, text: str, size: int, width: float) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(self._look.font(size, bold=True))
        document.setDocumentMargin(0)
        document.setPlainText(text)
        document.setTextWidth(width)
        return document

    def scene_heading(self, number: int, scene: Scene) -> Piece:
        text = one_line(str(scene.title)) or _("Scene {number}").format(number=number)
        title = self._heading(text, 16, TEXT_AREA.width() - 32)

        def paint(painter: QPainter, rect: QRectF) -> None:
            badge = QRectF(rect.left(), rect.top() - 1, 23, 23)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.theme.accent))
            painter.drawEllipse(badge)
            font = self._look.font(12 if number < 100 else 9, bold=True)
            draw_text(painter, badge.center().x(), badge.center().y(), str(number), font, self.theme.paper, 0.5)
            self._paint_text(painter, title, rect.left() + 32, rect.top(), (0, title.size().height()))

        return Piece(title.size().height() + 9, paint)

    def prose(
        self, markdown: str, scene: Scene, bar: str | None = None, *, bold: bool = False, size: int = 13
    ) -> list[Piece]:
        """With `bar`, it stands on a card with an edge of that colour."""
        if not markdown.strip():
            return []
        passage = scene_passage(markdown, scene, self._look, bold=bold)
        document = Prose([passage], self._look.font(size), self.theme.ink, _FORMULA_SHARPNESS)
        indent = 12 if bar else 0
        _fit_for_print(document)
        document.setTextWidth(TEXT_AREA.width() - 2 * indent)

        def paint(strip: tuple[float, float], painter: QPainter, rect: QRectF) -> None:
            if bar:
                painter.fillRect(rect, QColor(self.theme.panel))
                painter.fillRect(QRectF(rect.left(), rect.top(), 3, rect.height()), QColor(bar))
            self._paint_text(painter, document, rect.left() + indent, rect.top() + indent / 2, strip)

        return [Piece(end - top + indent, partial(paint, (top, end))) for top, end in strips(document, _TALLEST_STRIP)]

    def _paint_text(
        self, painter: QPainter, document: QTextDocument, left: float, top: float, strip: tuple[float, float]
    ) -> None:
        part = QRectF(0, strip[0], document.textWidth(), strip[1] - strip[0])
        with saved(painter):
            painter.translate(left, top - strip[0])
            paint_document(painter, document, self.theme.ink, part)

    def _paint_figure(self, shot: Shot, painter: QPainter, rect: QRectF) -> Work[None]:
        sheet = Sheet(shot, (round(rect.width()), round(rect.height())), magnification=_FIGURE_MAGNIFICATION)
        yield from sheet.preparing()
        painter.translate(rect.topLeft())
        sheet.paint(painter)

    def _paint_ruling(self, painter: QPainter, rect: QRectF) -> None:
        painter.setPen(pen(self.theme.border, 0.8))
        for y in range(round(rect.top()) + _RULING, round(rect.bottom()) + 1, _RULING):
            painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
