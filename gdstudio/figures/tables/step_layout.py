"""Where each formula of a worked update stands on the page."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gdstudio.analysis.worked_step import Stage
from gdstudio.figures.tables.step_style import GAP, INDENT, LEADING, Style, line_boxes, row_height
from gdstudio.plotting.look import Look
from gdstudio.plotting.typesetting.boxes import Box
from gdstudio.plotting.typesetting.quick_math import lay_out

_SQUEEZE = 0.86  # a line shrinks by up to this before it breaks


class PlacedFormula(NamedTuple):
    """A piece of mathematics with its place and its type's size, in pixels."""

    box: Box
    left: float
    baseline: float
    size: float
    color: str

    @property
    def right(self) -> float:
        return self.left + self.box.width * self.size

    def paint(self, painter: QPainter) -> None:
        self.box.paint(painter, self.left, self.baseline, self.size, self.color)


class Block(NamedTuple):
    """A stage of an update on the page: its rule and its lines of numbers."""

    stage: Stage
    rect: QRectF
    formulas: list[PlacedFormula]


def stacked_blocks(stages: Sequence[Stage], style: Style, look: Look, width: float, top: float) -> list[Block]:
    blocks = []
    top += look.px(2)
    for stage in stages:
        block = _BlockSetter(stage, style, look, width).block(top)
        blocks.append(block)
        top = block.rect.bottom()
    return blocks


class _BlockSetter:
    """Places the formulas of one stage."""

    def __init__(self, stage: Stage, style: Style, look: Look, width: float) -> None:
        self._stage = stage
        self._style = style
        self._theme = look.theme
        self._left = style.margin
        self._right = width - look.px(6) - style.margin
        self._formulas: list[PlacedFormula] = []

    def block(self, top: float) -> Block:
        stage = self._stage
        style = self._style
        gap = GAP * style.size * (2 if style.column else 0.7)
        drop = self._drop_of_numbers()
        rule_bottom = self._place_rule(top + gap + max(0, -drop))
        if style.column:
            bottom = self._place_lines(top + gap + max(0, drop))
            note_height = style.size if stage.note else 0
            bottom = max(bottom, rule_bottom + note_height)
        else:
            bottom = self._place_lines(rule_bottom)
        rect = QRectF(self._left, top, self._right - self._left, bottom + gap - top)
        return Block(stage, rect, self._formulas)

    def _drop_of_numbers(self) -> float:
        """Side by side, the rule and the first line share a baseline, so the numbers begin this much lower."""
        stage = self._stage
        if not (self._style.column and stage.rule and stage.lines):
            return 0
        numbers_ascent = max(box.ascent for box in line_boxes(stage.lines[0]))
        return (lay_out(stage.rule).ascent - numbers_ascent) * self._style.size

    def _place_rule(self, top: float) -> float:
        """Like the other methods that place something, it returns the bottom."""
        if not self._stage.rule:
            return top
        return self._place([lay_out(self._stage.rule)], self._theme.accent, self._left, self._right, top)

    def _place_lines(self, top: float) -> float:
        style = self._style
        ink = self._theme.ink
        lines = [line_boxes(line) for line in self._stage.lines]
        indent = INDENT * style.size if self._stage.rule else 0
        left = self._left + (style.column or indent)
        if style.pair and len(lines) == 2:
            middle = left + style.pair
            first_bottom = self._place(lines[0], ink, left, middle - style.size / 2, top)
            second_bottom = self._place(lines[1], ink, middle, self._right, top)
            return max(first_bottom, second_bottom)
        for boxes in lines:
            top = self._place(boxes, ink, left, self._right, top)
        return top

    def _place(self, boxes: list[Box], color: str, left: float, right: float, top: float) -> float:
        """On as few rows as they need. Rows after the first are indented by an em."""
        em = self._style.size
        for index, row in enumerate(self._rows(boxes, right - left)):
            x = left + em if index else left
            half_pixels = int(2 * (right - x) / sum(box.width for box in row))
            size = min(em, max(1, half_pixels) / 2)
            baseline = top + (max(box.ascent for box in row) + LEADING / 2) * em
            for box in row:
                self._formulas.append(PlacedFormula(box, x, baseline, size, color))
                x += box.width * size
            top += row_height(row) * em
        return top

    def _rows(self, boxes: list[Box], width: float) -> list[list[Box]]:
        em = self._style.size
        rows = [boxes[:1]]
        for box in boxes[1:]:
            room = width - em if len(rows) > 1 else width
            needed = sum(each.width for each in (*rows[-1], box)) * em * _SQUEEZE
            if needed > room:
                rows.append([])
            rows[-1].append(box)
        return rows
