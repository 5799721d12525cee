"""Where a grid's header and data are, and which columns hold numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, pairwise

from gdstudio.i18n import _
from gdstudio.tables.cells import Cell, Mark, is_number, is_text, parse_number, shown
from gdstudio.tables.grid import Grid, fits
from gdstudio.tables.limits import TOP_ROWS, check_columns, check_rows

_CELLS_JUDGED = 300
_FEWEST_ROWS_JUDGED = 20
_WORDY_ROWS = 10
_LONGEST_NAME = 200
_NAMELESS = re.compile(r"(Unnamed: \d+)?")
_YEARS = range(1900, 2100)


@dataclass(frozen=True)
class Column:
    name: str
    numeric: bool
    is_index: bool
    """Row numbers without a name, as pandas and R write them."""
    marks: frozenset[Mark]
    """The decimal marks that a sample of its cells proves."""
    depends_on_mark: bool


@dataclass(frozen=True)
class Layout:
    start: int
    """The first row of data."""
    columns: tuple[Column, ...]
    has_header: bool


def find_layout(grid: Grid) -> Layout:
    top = _top_rows(grid)
    if not top or (len(grid) == 1 and not _count_numbers(top[0])):
        return Layout(len(grid), (), has_header=False)
    first_data = len(top) - 1 if _count_numbers(top[-1]) > 1 else _first_with_number(top)
    count = max(_FEWEST_ROWS_JUDGED, _CELLS_JUDGED // max(1, len(top[first_data])))
    rows = range(first_data, len(grid))
    sample = [grid.cells(row) for row in sorted({*rows[:count], *rows[:: len(rows) // count + 1]})]
    widths = Counter(len(cells) for cells in sample if _count_numbers(cells))
    width = max(widths, key=widths.__getitem__, default=len(top[first_data]))

    header_row = _find_header(grid, top[: first_data + 1], width)
    if header_row is None:
        start = min(first_data, _first_with_number(top))
        names = grid.commented_names(width)
    else:
        start = header_row + 1
        names = [shown(cell, _LONGEST_NAME) for cell in top[header_row]]
        names[0] = re.sub(r"^#(?=[^\W\d])", "", names[0])
        if len(names) == width - 1 and (grid.starts_quoted(first_data) or is_text(top[first_data][0])):
            names.insert(0, "")  # R writes no heading above its row names
        if header_row == first_data:
            sample = sample[1:]
    has_header = bool(names)
    names = names or [""] * width
    check_columns(len(names))
    check_rows(len(grid) - start)
    sample = [cells for cells in sample if fits(cells, len(names), grid.keeps_empty_cells)] or sample
    columns = (
        _describe(name, [cells[index] for cells in sample if index < len(cells)], has_header and index == 0, given)
        for index, (name, given) in enumerate(zip(_distinct(names), names, strict=True))
    )
    return Layout(start, tuple(columns), has_header)


def _count_numbers(cells: list[Cell]) -> int:
    return sum(map(is_number, cells))


def _first_with_number(rows: list[list[Cell]]) -> int:
    return next((row for row, cells in enumerate(rows) if _count_numbers(cells)), min(1, len(rows) - 1))


def _top_rows(grid: Grid) -> list[list[Cell]]:
    """The rows down to the first that looks like a point."""
    rows: list[list[Cell]] = []
    for row in range(min(len(grid), TOP_ROWS)):
        rows.append(cells := grid.cells(row))
        check_columns(len(cells))
        if _count_numbers(cells) > 1 and (_is_counting_header(cells) or not _is_wordy(grid, row)):
            break
    return rows


def _is_wordy(grid: Grid, row: int) -> bool:
    """A title can hold two numbers too ("Prices from 2019 to 2024"), but has more words than the rows below."""
    below = range(row + 1, len(grid))
    if row >= _WORDY_ROWS or not below:
        return False
    words = sorted(sum(map(is_text, grid.cells(below[len(below) * part // 8]))) for part in (4, 5, 6))
    return sum(map(is_text, grid.cells(row))) > words[1]


def _find_header(grid: Grid, top: list[list[Cell]], width: int) -> int | None:
    """The row that names most columns of numbers. Of equals the first, so that junk below it gets reported."""
    *above, first_data = top
    numeric = [index for index, cell in enumerate(first_data) if is_number(cell)]
    best, best_score = None, -1
    for row, cells in enumerate(above):
        texts = [index for index, cell in enumerate(cells) if is_text(cell)]
        is_title = len(texts) == 1 and (texts[0] <= min(numeric, default=0) or sum(c != "" for c in cells) > 1)
        if is_title or len(texts) <= _count_numbers(cells) or str(cells[texts[0]]).endswith(":"):
            continue
        if not grid.keeps_empty_cells and len(cells) != width and not grid.starts_quoted(row):
            continue
        after_gap = row > 0 and (
            grid.line_numbers[row] - grid.line_numbers[row - 1] > 1 or all(cell == "" for cell in top[row - 1])
        )
        score = len(set(texts).intersection(numeric))
        if score > best_score or (score == best_score and after_gap):
            best, best_score = row, score
    return len(above) if best is None and _is_counting_header(first_data) else best


def _is_counting_header(cells: list[Cell]) -> bool:
    """A header such as ",0,1" from pandas, or "Country,2023,2024"."""
    names = [shown(cell) for cell in dropwhile(lambda cell: not is_number(cell), cells)]
    if not 2 <= len(names) < len(cells) or not all(re.fullmatch("[0-9]+", name) for name in names):
        return False
    numbers = [int(name) for name in names]
    if cells[0] == "" and numbers == list(range(len(numbers))):
        return True
    return all(number in _YEARS for number in numbers) and all(b - a == 1 for a, b in pairwise(numbers))


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = given or _("Column {number}").format(number=position)
        while name in taken:
            name = f"{name} ({position})"
        taken[name] = None
    return list(taken)


def _describe(name: str, cells: list[Cell], leads_header: bool, given_name: str) -> Column:
    numbers = [number for cell in cells if (number := parse_number(cell))]
    # Lenient, because passing over a spoilt column would silently fit other data.
    numeric = bool(numbers) and 3 * len(numbers) >= sum(map(is_text, cells))
    whole = all(number.with_point is not None and number.with_point.is_integer() for number in numbers)
    distinct = len(set(numbers)) == len(numbers)
    return Column(
        name,
        numeric,
        is_index=leads_header and bool(_NAMELESS.fullmatch(given_name)) and whole and distinct,
        marks=frozenset(mark for number in numbers if numeric and (mark := number.shown_mark)),
        depends_on_mark=numeric and any(number.value(None) is None for number in numbers),
    )
