"""Walking through a text document, and painting it."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QPainter,
    QPalette,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)


def blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def pieces(document: QTextDocument) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
    """Each stretch of text in one format, selected."""
    for block in blocks(document):
        for piece in block.textFormats():
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + piece.start)
            cursor.setPosition(cursor.position() + piece.length, QTextCursor.MoveMode.KeepAnchor)
            yield cursor, QTextCharFormat(piece.format)


def lighten(document: QTextDocument) -> None:
    """In print or in large type, bold that is heavier than the bundled face would be smeared from it."""
    for cursor, style in pieces(document):
        if style.fontWeight() > QFont.Weight.DemiBold:
            style.setFontWeight(QFont.Weight.DemiBold)
            cursor.setCharFormat(style)


def paint_document(painter: QPainter, document: QTextDocument, color: str, part: QRectF | None = None) -> None:
    """With its corner at the painter's origin."""
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, QColor(color))
    if part is not None:
        context.clip = part
        painter.setClipRect(part)
    document.documentLayout().draw(painter, context)
