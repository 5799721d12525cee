"""How a worked update is set: the size of its type, and whether its numbers stand beside or below the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from gdstudio.analysis.worked_step import Line, Stage
from gdstudio.plotting.look import Look
from gdstudio.plotting.typesetting.boxes import Box
from gdstudio.plotting.typesetting.quick_math import lay_out

# In ems.
INDENT = 0.7
LEADING = 0.25
GAP = 0.3
_GUTTER = 2.0
_NARROWEST_RULES = 8
_NARROWEST_PAGE = 20
# Other updates may have slightly longer lines than the sampled ones.
_SLACK = 1.04
# The type's size, in pixels.
_SMALLEST = 14.5
_LARGEST = 36


class Style(NamedTuple):
    """In pixels."""

    size: float
    margin: float
    # From the rules to the numbers when these stand beside them; 0 when they stand below.
    column: float = 0
    # From the first parameter's numbers to the second's when they share a row; else 0.
    pair: float = 0


class _Arrangement(NamedTuple):
    """One way to set the page, in ems."""

    width: float
    height: float
    column: float = 0
    pair: float = 0


def line_boxes(line: Line) -> list[Box]:
    return [lay_out(piece) for piece in (*line.pieces, line.result)]


def row_height(boxes: Sequence[Box]) -> float:
    """In ems."""
    ascent = max(box.ascent for box in boxes)
    descent = max(box.descent for box in boxes)
    return ascent + descent + LEADING


def _widest_line(stages: Sequence[Stage]) -> float:
    widths = [sum(box.width for box in line_boxes(line)) for stage in stages for line in stage.lines]
    return _SLACK * max(widths, default=0)


def _arrangements(early: list[Stage], later: list[Stage]) -> list[_Arrangement]:
    """Numbers beside the rules; the same with two parameters on a row; and numbers below the rules."""
    rules = max(lay_out(stage.rule).width for stage in later)
    numbers = _widest_line(early + later)
    half = _widest_line([stage for stage in early + later if len(stage.lines) == 2])
    column = max(rules, _NARROWEST_RULES) + _GUTTER
    beside = paired = below = 0.0
    for stage in later:
        rule = row_height([lay_out(stage.rule)])
        rule_and_note = rule + 1 if stage.note else rule
        lines = [row_height(line_boxes(line)) for line in stage.lines]
        beside += max(rule_and_note, sum(lines)) + 4 * GAP
        paired += max(rule_and_note, *lines) + 4 * GAP
        below += rule + sum(lines) + 2 * GAP
    return [
        _Arrangement(column + numbers, beside, column),
        _Arrangement(column + max(numbers, 2 * half + _GUTTER), paired, column, pair=half + _GUTTER),
        _Arrangement(max(rules, numbers + INDENT), below),
    ]


def smallest_style(look: Look) -> Style:
    return Style(_SMALLEST * look.scale, margin=look.px(10))


def fitting_style(look: Look, width: float, height: float, early: list[Stage], later: list[Stage]) -> Style:
    """The largest type in which an early update and a later one both fit. Ties go to the first arrangement."""
    smallest = smallest_style(look)

    def largest_size(arrangement: _Arrangement) -> float:
        return min(width / arrangement.width, height / arrangement.height, _LARGEST * look.scale)

    arrangements = _arrangements(early, later)
    narrow_enough = [each for each in arrangements if each.width * smallest.size <= width]
    best = max(narrow_enough, key=largest_size, default=arrangements[-1])
    size = max(smallest.size, largest_size(best))
    spare = width - max(best.width, _NARROWEST_PAGE) * size
    margin = max(smallest.margin, spare / 2)
    return Style(size, margin, best.column * size, best.pair * size)
