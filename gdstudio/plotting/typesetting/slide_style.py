"""Prose as a slide sets it: with air between its paragraphs, and displayed formulas in the middle."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QTextBlock, QTextCursor, QTextDocument

_PICTURE = "\ufffc"
# In ems.
_PARAGRAPH_GAP = 0.75
_ITEM_GAP = 0.4
_INDENT = 1.2


def style_for_slide(document: QTextDocument) -> None:
    em = document.defaultFont().pixelSize()
    document.setIndentWidth(_INDENT * em)
    block = document.begin()
    while block.isValid():
        style = block.blockFormat()
        cursor = QTextCursor(block)
        if not (cursor.currentTable() or style.nonBreakableLines()):
            goes_on_with_list = block.textList() and block.previous().textList()
            gap = _ITEM_GAP if goes_on_with_list else _PARAGRAPH_GAP
            style.setTopMargin(gap * em if block.position() else 0)
            style.setBottomMargin(0)
        if block.text().strip() == _PICTURE and not block.textList():
            style.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        cursor.setBlockFormat(style)
        _lighten(block)
        block = block.next()


def _lighten(block: QTextBlock) -> None:
    """Large type that is heavier than the bundled face would be smeared from it."""
    for part in block.textFormats():
        style = part.format
        if style.fontWeight() > QFont.Weight.DemiBold:
            style.setFontWeight(QFont.Weight.DemiBold)
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + part.start)
            cursor.setPosition(cursor.position() + part.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(style)
