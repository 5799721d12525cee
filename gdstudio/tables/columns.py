"""The numbers of chosen columns, with the decimal mark settled by evidence."""

from collections.abc import Iterable, Sequence

import numpy as np

from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.tables.cells import Cell, Mark, parse_number, shown
from gdstudio.tables.grid import Floats, Grid, fits
from gdstudio.tables.layout import Layout


class AmbiguousNumberError(InputError):
    """A number such as 1.234 that depends on a decimal mark which the table does not show."""


def read_columns(grid: Grid, layout: Layout, columns: Sequence[int], decimal: Mark | None) -> Floats:
    """One array for each column, with NaN where a row has no number."""
    elsewhere = {mark for column in layout.columns for mark in column.marks}

    def settle(marks: Iterable[Mark]) -> Mark | None:
        evidence = set(marks) or elsewhere
        if decimal or not evidence:
            return decimal or grid.usual_mark
        return next(iter(evidence)) if len(evidence) == 1 else None

    expected = {settle(layout.columns[column].marks) for column in columns}
    bulk_mark = expected.pop() if len(expected) == 1 else None
    values = grid.plain_numbers(layout.start, len(layout.columns), columns, bulk_mark)
    for column, numbers in zip(columns, values, strict=True):
        marks = set(layout.columns[column].marks)
        # A comma-separated file that groups thousands in quotes looks the same as one with quoted decimal commas.
        is_presumed = not (decimal or marks or elsewhere)
        rows = np.flatnonzero(~np.isfinite(numbers)).tolist()
        unsettled = _fill(numbers, rows, grid, layout, column, marks)
        if bulk_mark and settle(marks) != bulk_mark:
            # The sample misled, so what was read in bulk may hide an ambiguous number.
            unsettled = _fill(numbers, range(len(numbers)), grid, layout, column, marks)
        mark = None if is_presumed and not marks else settle(marks)
        for row, cell in unsettled:
            number = parse_number(cell)
            if number is None or (value := number.value(mark)) is None:
                raise _ambiguous(grid.line_numbers[layout.start + row], layout.columns[column].name, cell)
            numbers[row] = value
    return values


def _fill(
    numbers: Floats, rows: Iterable[int], grid: Grid, layout: Layout, column: int, marks: set[Mark]
) -> list[tuple[int, Cell]]:
    """Read `rows` one by one, add the marks they show to `marks`, and return the cells that depend on the mark."""
    unsettled = []
    for row in rows:
        cells = grid.cells(layout.start + row)
        usable = column < len(cells) and fits(cells, len(layout.columns), grid.keeps_empty_cells)
        number = parse_number(cells[column]) if usable else None
        if number is None:
            numbers[row] = np.nan
        elif (value := number.value(None)) is None:
            unsettled.append((row, cells[column]))
        else:
            numbers[row] = value
            if mark := number.shown_mark:
                marks.add(mark)
    return unsettled


def _ambiguous(line: int, name: str, cell: Cell) -> AmbiguousNumberError:
    message = _(
        "Line {line}: “{value}” in column “{column}” may have a decimal mark or a thousands separator. "
        "Choose the decimal mark in the table preview, or save the table as .xlsx."
    )
    return AmbiguousNumberError(message.format(line=line, value=shown(cell), column=shown(name)))
