"""Which row names the columns, and where the data starts."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from gdstudio.tables.cells import Cell, is_number, is_text, plain_value, shown
from gdstudio.tables.dates import is_value
from gdstudio.tables.grid import Grid, column_of
from gdstudio.tables.limits import TOP_ROWS, check_columns

_LONGEST_NAME = 200
_ROWS_JUDGED = 100
_CELLS_JUDGED = 2_000
_ROWS_COMPARED = 20
_JUMP = 4
_YEARS = range(1900, 2100)
_NEAR_YEARS = range(1500, 2500)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%°$€₽].?|([kcmµμn]?[mgsVAWNJL]|[kM]?(Hz|Pa)|h|min|sec|K|[кмс]?[мгсл]|ч|мин|руб\.?)[²³23]?(/.+)?"
)


class Body(NamedTuple):
    """What the rows of data look like."""

    first_row: int
    width: int
    values: tuple[int, ...]
    """The columns that hold numbers or dates."""


def find_body(grid: Grid) -> Body:
    """The commonest shape of a row with two values, and the first row that has it."""
    check_columns(len(last := grid.cells(len(grid) - 1)))
    count = min(_ROWS_JUDGED, max(5, _CELLS_JUDGED // max(1, len(last))))
    shapes: Counter[tuple[int, tuple[int, ...]]] = Counter()
    # From the bottom, so that data wins a tie with a title.
    for row in reversed(range(0, len(grid), len(grid) // count + 1)):
        check_columns(len(cells := grid.cells(row)))
        if len(values := _value_columns(cells)) > 1:
            shapes[len(cells), values] += 1
    top = range(min(len(grid), TOP_ROWS + 1))
    if shapes:
        width, values = max(shapes, key=shapes.__getitem__)
        for row in top:
            if _is_point(grid, row, width, values) and not _is_above_first_names(grid, row, values):
                return Body(row, width, values)
    row = first_with_value(grid, top)
    return Body(row, len(grid.cells(row)), _value_columns(grid.cells(row)))


def first_with_value(grid: Grid, rows: range) -> int:
    return next((row for row in rows if _value_columns(grid.cells(row))), min(1, rows[-1]))


def find_header(grid: Grid, body: Body) -> int | None:
    in_words = _best_named_row(grid, body) if grid.keeps_empty_cells else _line_above(grid, body)
    if _numbers_are_names(grid, body, is_under_header=in_words is not None):
        return body.first_row
    return in_words


def start_without_header(grid: Grid, body: Body) -> int:
    """Spoilt rows just above the first point count as data, so that they get reported."""
    start = body.first_row
    while start > 0 and _value_columns(grid.cells(start - 1)):
        start -= 1
    above = range(start)
    return next((row for row in above if _resembles_point(grid.cells(row), body)), start)


def column_names(grid: Grid, row: int, body: Body) -> list[str]:
    names = [shown(cell, _LONGEST_NAME) for cell in grid.headings(row, body.width)] or [""]
    names[0] = re.sub(r"^#(?=[^\W\d])", "", names[0])
    if len(names) == body.width - 1 and _has_row_names(grid, body):
        names.insert(0, "")  # R and pandas print no heading above them
    return names


def _value_columns(cells: list[Cell]) -> tuple[int, ...]:
    return tuple(column for column, cell in enumerate(cells) if is_value(cell))


def _word_columns(cells: list[Cell]) -> list[int]:
    return [column for column, cell in enumerate(cells) if is_text(cell) and not is_value(cell)]


def _resembles_point(cells: list[Cell], body: Body) -> bool:
    return len(cells) == body.width and len(set(_value_columns(cells)).intersection(body.values)) > 1


def _is_point(grid: Grid, row: int, width: int, values: tuple[int, ...]) -> bool:
    """A title can hold two numbers too ("Prices from 2019 to 2024"), but has words where the data has none."""
    check_columns(len(cells := grid.cells(row)))
    if not grid.keeps_empty_cells and len(cells) != width:
        return False
    return len(_value_columns(cells)) > 1 and set(_word_columns(cells)).isdisjoint(values)


def _is_above_first_names(grid: Grid, row: int, values: tuple[int, ...]) -> bool:
    """As a title such as "Report,12,2024" is."""

    def names_values(row: int) -> bool:
        cells = grid.cells(row)
        return set(_word_columns(cells)).issuperset(values) and not _is_remark(cells)

    return row + 2 < len(grid) and names_values(row + 1) and not any(map(names_values, range(row)))


def _is_remark(cells: list[Cell]) -> bool:
    """Units, or one word in place of each missing value: such a row does not displace the header above it."""
    words = [str(cells[column]) for column in _word_columns(cells)]
    if len(words) > 1 and words[-1] == words[-2]:
        return True
    return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)


def _best_named_row(grid: Grid, body: Body) -> int | None:
    """The row that names most columns of values; of equals, the nearest to the data."""
    best = None
    best_score = -1
    for row in range(body.first_row):
        cells = grid.cells(row)
        words = _word_columns(cells)
        if not words or str(cells[words[0]]).endswith(":"):
            continue
        score = len(set(words).intersection(body.values))
        values = len(_value_columns(cells))
        if values and _is_partly_named(cells, body) and best is None:
            best = row
        is_title = len(words) == 1 and (words[0] <= min(body.values, default=0) or values > 0)
        if is_title or len(words) <= values or (values and score <= values):
            continue
        # Under a header, "Ann,absent,ill" is a spoilt point.
        may_be_point = words[0] not in body.values and best is not None and len(grid.cells(best)) == len(cells)
        displaces = grid.follows_gap(row) or not (may_be_point or _is_remark(cells))
        if score > best_score or (score == best_score and displaces):
            best = row
            best_score = score
    return best


def _is_partly_named(cells: list[Cell], body: Body) -> bool:
    """A header such as "Area,2019,2020"."""
    numbers = [shown(cell) for cell in cells if is_number(cell)]
    return len(cells) == body.width and bool(numbers) and all(map(_is_year, numbers))


def _is_year(text: str) -> bool:
    return bool(re.fullmatch("[0-9]{4}", text)) and int(text) in _YEARS


def _line_above(grid: Grid, body: Body) -> int | None:
    """Where spaces part the cells, any sentence splits into words, so only the line above the numbers can name them."""
    remark = None
    for row in reversed(range(body.first_row)):
        cells = grid.cells(row)
        names = column_names(grid, row, body)
        has_words = any(character.isalpha() for column in _word_columns(cells) for character in str(cells[column]))
        if not has_words or (any(map(is_number, names)) and not _is_partly_named(list(names), body)):
            continue
        if len(names) != body.width and not grid.starts_quoted(row):
            break
        if remark is not None or not _is_remark(cells) or grid.follows_gap(row):
            return row
        remark = row
    return remark


def _has_row_names(grid: Grid, body: Body) -> bool:
    if grid.starts_quoted(body.first_row) or _word_columns(grid.cells(body.first_row)[:1]):
        return True
    # Between commas, an extra cell is more likely the second half of a number with a decimal comma.
    if grid.is_parted_by_commas or body.width - 1 not in body.values:
        return False
    rows = grid.rows(range(body.first_row, len(grid))[:_ROWS_COMPARED])
    labels = [shown(cell) for cell in column_of(rows, 0) if is_number(cell)]
    return len(labels) == len(set(labels)) > 1 and all(map(str.isdecimal, labels))


def _numbers_are_names(grid: Grid, body: Body, is_under_header: bool) -> bool:
    """Whether the first row of numbers is a header, such as "Region,2010,2020", or "0,1" from pandas."""
    cells = grid.cells(body.first_row)
    below = grid.rows(range(body.first_row + 1, len(grid))[:_ROWS_COMPARED])
    positions = _value_columns(cells)
    texts = [shown(cells[position]) for position in positions]
    if len(set(texts)) < max(2, len(texts)) or not all(map(is_number, texts)):
        return not is_under_header and _dates_are_names(cells, below)
    if not all(re.fullmatch("[0-9]{1,9}", text) for text in texts):
        return False
    names = [int(text) for text in texts]
    columns = [list(filter(is_number, column_of(below, position))) for position in positions]
    is_labelled = len(names) < len(cells)
    if not all(columns):
        return not is_under_header and is_labelled and _is_consecutive(names) and all(map(_is_year, texts))
    if all(map(_is_year, texts)):
        if is_under_header:
            return len(below) > 2 and _are_years_apart(columns, _NEAR_YEARS) and all(map(_is_far_from, names, columns))
        if is_labelled:
            return _is_consecutive(names) or _are_years_apart(columns, _YEARS) or any(map(_has_decimals, columns))
        return _are_years_apart(columns, _NEAR_YEARS)
    if is_under_header:
        return False
    if _is_consecutive(names) and names[0] in (0, 1):
        is_from_pandas = names[0] == 0 and cells[0] == ""
        return is_from_pandas or (len(below) > 1 and _are_column_numbers(names, columns, is_labelled))
    is_far = all(map(_is_far_from, names, columns))
    return is_labelled and len(below) > 2 and is_far and all(map(_has_decimals, columns))


def _is_consecutive(names: list[int]) -> bool:
    return all(after - before == 1 for before, after in pairwise(names))


def _are_years_apart(columns: list[list[Cell]], usual: range) -> bool:
    """Whether most numbers below lie outside `usual`, so that years above them are not among their kind."""
    numbers = [int(plain_value(cell)) for column in columns for cell in column]
    return 2 * sum(number in usual for number in numbers) < len(numbers)


def _are_column_numbers(names: list[int], columns: list[list[Cell]], is_labelled: bool) -> bool:
    """Whether 0, 1 or 1, 2 count the columns; they also make a likely first point."""
    first = columns[0]
    if _has_decimals(first) and all(plain_value(cell).is_integer() for cell in first):
        return True
    if _starts_progression(names[0], first):
        return names[0] == 0 and _jumps_from(names[1], columns[1])
    is_far = all(map(_is_far_from, names, columns))
    if names[0] == 1:
        return (is_labelled and is_far) or all(map(_has_idle_decimals, columns))
    return len(names) > 2 or is_far or all(map(_has_decimals, columns)) or any(map(_has_idle_decimals, columns))


def _dates_are_names(cells: list[Cell], below: list[list[Cell]]) -> bool:
    """Dates above columns of numbers."""
    dated = [position for position in _value_columns(cells) if not is_number(cells[position])]
    return len(dated) > 1 and bool(below) and all(any(map(is_number, column_of(below, at))) for at in dated)


def _is_far_from(name: int, column: list[Cell]) -> bool:
    """Whether it lies further outside the column's range than that range is long."""
    numbers = [plain_value(cell) for cell in column]
    spread = max(numbers) - min(numbers)
    return not min(numbers) - spread <= name <= max(numbers) + spread


def _jumps_from(name: int, column: list[Cell]) -> bool:
    """Whether the step from it to the column's first number dwarfs every later step, as in no steep decay."""
    numbers = [plain_value(cell) for cell in column]
    steps = [abs(after - before) for before, after in pairwise(numbers)]
    if len(steps) < 3 or steps[0] > 2 * steps[1] > 4 * steps[2]:
        return False
    return abs(numbers[0] - name) > _JUMP * max(steps)


def _has_decimals(column: list[Cell]) -> bool:
    return all(re.search(r"[.,]\d", shown(cell)) for cell in column)


def _has_idle_decimals(column: list[Cell]) -> bool:
    """Whatever wrote 2.0 here would have written the first row in the same way."""
    return _has_decimals(column) and any(plain_value(cell).is_integer() for cell in column)


def _starts_progression(first: int, column: list[Cell]) -> bool:
    """As the 0 of 0, 0.5, 1 does."""
    step = plain_value(column[0]) - first
    return step != 0 and all(abs(plain_value(cell) - first - 2 * step) <= 0.01 * abs(step) for cell in column[1:2])
