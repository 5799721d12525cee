"""A field for a few numbered lines, as tall as they are, which can mark a place in one."""

import math

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from gdstudio.plotting.look import Look, shade
from gdstudio.plotting.painting import reports_errors
from gdstudio.plotting.typesetting.documents import blocks
from gdstudio.ui.controls.typing_keys import offers_history_key

_MARGIN = 16  # pixels, for the lines' numbers
_LEAST_ROWS = 3
_MOST_ROWS = 24


class LinesField(QPlainTextEdit):
    """Undo is the lesson's, but for text that was refused, which the lesson never saw."""

    # Enter was pressed, or the field was left.
    paused = Signal()
    # Undo was pressed on refused text.
    reverted = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)
        self._look = look
        self.refused = False
        self._numbers = _LineNumbers(self, look)
        self.setViewportMargins(look.px(_MARGIN), 0, 0, 0)
        self.textChanged.connect(self._fit)
        self.updateRequest.connect(lambda: self._numbers.update())

    def show_text(self, text: str) -> None:
        """The cursor stays about where it was."""
        if text == self.toPlainText():
            return
        place = self.textCursor().position()
        self.blockSignals(True)
        self.setPlainText(text)
        self.blockSignals(False)
        cursor = self.textCursor()
        cursor.setPosition(min(place, self.document().characterCount() - 1))
        self.setTextCursor(cursor)
        self._fit()

    def mark(self, line: int, at: int) -> None:
        """Tint the line, and light the word or the sign at that place in it. Both count from 0."""
        block = self.document().findBlockByNumber(line)
        danger = self._look.theme.danger
        whole = QTextEdit.ExtraSelection()
        whole.cursor = QTextCursor(block)
        whole.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        whole.format.setBackground(shade(danger, 0.12))
        whole.format.setProperty(QTextFormat.Property.FullWidthSelection, True)

        text = block.text().rstrip()
        start = max(min(at, len(text) - 1), 0)
        end = start + 1
        while text[start : end + 1].isidentifier() and end < len(text):
            end += 1
        place = QTextEdit.ExtraSelection()
        place.cursor = QTextCursor(block)
        place.cursor.setPosition(block.position() + _qt_length(text[:start]))
        place.cursor.setPosition(block.position() + _qt_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
        place.format.setBackground(QColor(danger))
        place.format.setForeground(QColor(self._look.theme.paper))
        self.setExtraSelections([whole, place])

    def _fit(self) -> None:
        row = self.fontMetrics().lineSpacing()
        needed = 0.0
        for block in blocks(self.document()):
            needed += self.blockBoundingRect(block).height()
            if needed > _MOST_ROWS * row:
                break
        around = self.contentsMargins().top() + self.contentsMargins().bottom() + 2 * self.document().documentMargin()
        self.setFixedHeight(math.ceil(min(max(needed, _LEAST_ROWS * row), _MOST_ROWS * row) + around))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        inside = self.contentsRect()
        self._numbers.setGeometry(inside.left(), inside.top(), self._look.px(_MARGIN), inside.height())
        self._fit()

    def event(self, event: QEvent) -> bool:
        if offers_history_key(event):
            event.setAccepted(self.refused)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self.reverted.emit()
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.paused.emit()
        super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.paused.emit()


class _LineNumbers(QWidget):
    def __init__(self, field: LinesField, look: Look) -> None:
        super().__init__(field)
        self._field = field
        self._look = look

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        field = self._field
        with QPainter(self) as painter:
            painter.setPen(QColor(self._look.theme.muted))
            painter.setFont(self._look.font(10))
            block = field.firstVisibleBlock()
            top = 0.0
            while block.isValid() and top < self.height():
                top = field.blockBoundingGeometry(block).translated(field.contentOffset()).top()
                box = QRectF(0, top, self.width() - 2, field.fontMetrics().height())
                alignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(box, alignment, str(block.blockNumber() + 1))
                block = block.next()


def _qt_length(text: str) -> int:
    """Qt counts a letter such as 𝜃 as two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
