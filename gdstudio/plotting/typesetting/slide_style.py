"""Prose as a slide sets it: with air between its paragraphs, and displayed formulas in the middle."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocument

from gdstudio.plotting.typesetting.documents import blocks, lighten

_PICTURE = "\ufffc"
# In ems.
_PARAGRAPH_GAP = 0.75
_ITEM_GAP = 0.4
_INDENT = 1.2


def style_for_slide(document: QTextDocument) -> None:
    em = document.defaultFont().pixelSize()
    document.setIndentWidth(_INDENT * em)
    for block in blocks(document):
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
    lighten(document)
