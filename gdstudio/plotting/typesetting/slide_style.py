"""Prose as a slide sets it: with air between its paragraphs, and displayed formulas in the middle."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocument

_PICTURE = "\ufffc"
# In ems.
_PARAGRAPH_GAP = 0.6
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
            gap = _ITEM_GAP if block.textList() else _PARAGRAPH_GAP
            style.setTopMargin(gap * em if block.position() else 0)
            style.setBottomMargin(0)
        if block.text().strip() == _PICTURE and not block.textList():
            style.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        cursor.setBlockFormat(style)
        block = block.next()
