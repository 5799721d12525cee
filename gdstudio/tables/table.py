"""A table that has been read, with the user's choices about it, and the values taken from its columns."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.tables.cells import Mark, is_number, plain_value, shown
from gdstudio.tables.columns import DateReading, read_columns, read_dates
from gdstudio.tables.grid import Floats, Grid, Mask, TurnedGrid
from gdstudio.tables.kinds import Kind, default_columns
from gdstudio.tables.labels import read_labels, rows_of_classes_like_statistics
from gdstudio.tables.layout import Layout, find_layout, layout_under, runs_across
from gdstudio.tables.notice import ANOTHER_TABLE, HEADER_AGAIN, TOTAL, describe_left_out
from gdstudio.tables.stacked import second_table
from gdstudio.tables.totals import doubtful_total, find_totals

_NAMES_LISTED = 12
_LONGEST_DATED_NAME = 100


@dataclass(frozen=True, eq=False)
class Points:
    """The rows of two columns of numbers."""

    x: Floats
    y: Floats
    names: tuple[str, str]
    notice: str
    """Counts and names the rows that were left out; empty if there were none."""


@dataclass(frozen=True, eq=False)
class Selection:
    """The values of any number of columns. Each array has an entry for every row of data."""

    values: Floats
    names: tuple[str, ...]
    usable: Mask
    """The rows with a value in every column."""
    used: Mask
    notice: str
    labels: tuple[str, ...] = ()
    """If the last column is text, its values are indices of these."""

    @property
    def used_values(self) -> Floats:
        return self.values if self.used.all() else self.values.compress(self.used, axis=1)

    def points(self) -> Points:
        if len(self.names) != 2:
            raise InputError(_("Name two columns: one for x and one for y."))
        x_name, y_name = self.names
        if not self.used.any():
            if self.usable.any():
                raise InputError(self.notice)
            message = _("No row has numbers in both “{x}” and “{y}”. {notice}")
            raise InputError(message.format(x=shown(x_name), y=shown(y_name), notice=self.notice).strip())
        x, y = self.used_values
        return Points(x, y, (x_name, y_name), self.notice)


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells, and how they are understood."""

    grid: Grid
    layout: Layout
    decimal: Mark | None = None
    """The mark that settles numbers such as 1.234; None leaves it to the table's other numbers."""
    encoding: str | None = None
    """None where no encoding could read the source differently."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    dates: DateReading | None = None
    """The order that settles dates such as 01/02/2024; None leaves it to the column's other dates."""
    overruled: Mapping[int, bool] = field(default_factory=dict)
    """The rows of the grid that the user took (True) or left out (False)."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.layout.columns)

    @property
    def default_columns(self) -> tuple[str, ...]:
        """The columns for x and y, or as many as there are."""
        return tuple(column.name for column in default_columns(self.layout.columns))

    @property
    def depends_on_mark(self) -> bool:
        """Whether a sample of the rows has numbers such as 1.234, which `decimal` would change."""
        return any(column.depends_on_mark for column in self.layout.columns)

    @property
    def runs_across(self) -> bool:
        """Whether the points seem to run along the rows, so that the table should be `turned`."""
        return runs_across(self.grid, self.layout)

    @property
    def is_wide(self) -> bool:
        """Whether its shape allows for a point in each column."""
        return len(self.grid) - self.layout.start < len(self.names) - 1

    @property
    def is_turned(self) -> bool:
        return isinstance(self.grid, TurnedGrid)

    def turned(self) -> "Table":
        """With rows for columns."""
        header_row = self.layout.header_row
        grid = TurnedGrid(self.grid, self.layout.start if header_row is None else header_row)
        return replace(self, grid=grid, layout=find_layout(grid), overruled={})

    def with_header(self, row: int | None) -> "Table":
        return replace(self, layout=layout_under(self.grid, row))

    def with_row(self, row: int, used: bool) -> "Table":
        return replace(self, overruled={**self.overruled, row: used})

    def points(self, columns: Sequence[str] | None = None) -> Points:
        if columns is not None:
            return self.having(columns).select(columns).points()
        table = self.turned() if self.runs_across else self
        return table.select().points()

    def select(self, columns: Sequence[str] | None = None, *, text_target: bool = False) -> Selection:
        """With `text_target`, the last column may hold labels."""
        start = self.layout.start
        if start == len(self.grid):
            raise InputError(_("The table has no rows of data."))
        chosen = [self._position(name) for name in (self._defaults() if columns is None else columns)]
        if not chosen:
            raise InputError(_("Name two columns: one for x and one for y."))
        is_labelled = text_target and len(chosen) > 1 and self.layout.columns[chosen[-1]].kind == Kind.TEXT
        numeric = chosen[:-1] if is_labelled else chosen
        values = self._read(numeric)
        labels: tuple[str, ...] = ()
        if is_labelled:
            indices, labels = read_labels(self.grid, self.layout, chosen[-1])
            values = np.vstack([values, indices])
        repeats = self._repeated_headers(chosen, values)
        usable: Mask = np.logical_and.reduce(np.isfinite(values))
        has_labels = any(column.kind == Kind.TEXT for column in self.layout.columns)
        end = second_table(self.grid, self.layout, numeric, usable) or len(usable)
        numbers = values[: len(numeric), :end]
        totals = find_totals(self.grid, start, numbers, usable[:end], has_labels)
        members = rows_of_classes_like_statistics(values[-1], labels)
        totals = [row for row in totals if row not in members]
        used = usable.copy()
        used[totals] = False
        used[end:] = False
        doubtful = doubtful_total(self.grid, start, numbers, used[:end]) if has_labels and not totals else None
        for row, is_wanted in self.overruled.items():
            if row >= start:
                used[row - start] = is_wanted and usable[row - start]
        names = [self.names[column] for column in chosen]
        for place, column in enumerate(chosen):
            if self._is_dated(column) and used.any():
                names[place] = self._count_from_first_date(column, values[place], used)
        causes = dict.fromkeys(totals, TOTAL) | dict.fromkeys(repeats, HEADER_AGAIN)
        causes |= dict.fromkeys(range(end, len(used)), ANOTHER_TABLE)
        left_out = describe_left_out(self.grid, self.layout, chosen, values, used, causes, is_labelled)
        notice = " ".join(filter(None, [self._guesses(chosen), self._doubt(doubtful), left_out]))
        return Selection(values, tuple(names), usable, used, notice, labels)

    def _read(self, chosen: list[int]) -> Floats:
        numeric = [column for column in chosen if not self._is_dated(column)]
        if numeric == chosen:
            return read_columns(self.grid, self.layout, chosen, self.decimal)
        values = np.empty((len(chosen), len(self.grid) - self.layout.start))
        for place, column in enumerate(chosen):
            if column in numeric:
                values[place] = read_columns(self.grid, self.layout, [column], self.decimal)[0]
            else:
                order = None if self.dates == "numbers" else self.dates
                values[place] = read_dates(self.grid, self.layout, column, order)
        return values

    def _repeated_headers(self, chosen: list[int], values: Floats) -> list[int]:
        """Where tables were joined, a header of numbers would pass for a point. Blanks its values."""
        header_row = self.layout.header_row
        if header_row is None or not is_number(name := self.names[chosen[0]]):
            return []
        header = self.grid.cells(header_row)
        suspects = np.flatnonzero(values[0] == plain_value(name)).tolist()
        rows = [row for row in suspects if self.grid.cells(self.layout.start + row) == header]
        values[:, rows] = np.nan
        return rows

    def _is_dated(self, position: int) -> bool:
        column = self.layout.columns[position]
        return column.kind == Kind.DATES and not (column.could_be_numbers and self.dates == "numbers")

    def _count_from_first_date(self, column: int, days: Floats, used: Mask) -> str:
        """Shift `days` in place, and return the name that says so."""
        first = int(np.where(used, days, np.inf).argmin())
        days -= days[first]
        date = self.grid.cells(self.layout.start + first)[column]
        name = shown(self.names[column], _LONGEST_DATED_NAME)
        return _("{column} (days since {date})").format(column=name, date=shown(date))

    def _guesses(self, chosen: list[int]) -> str:
        """Readings that change the points, and that the user may not expect."""
        sentences = []
        if self.is_turned:
            sentences.append(_("The points run along the rows, so each column was read as a line."))
        header_row = self.layout.header_row
        if header_row is not None and all(is_number(self.names[column]) for column in chosen):
            message = _("Line {line} was read as the names of the columns, not as a point.")
            sentences.append(message.format(line=self.grid.line_numbers[header_row]))
        return " ".join(sentences)

    def _doubt(self, row: int | None) -> str:
        if row is None or self.layout.start + row in self.overruled:
            return ""
        message = _("Line {line} is used as a point, but it equals an average of the rows above. Is it a summary?")
        return message.format(line=self.grid.line_numbers[self.layout.start + row])

    def _defaults(self) -> tuple[str, ...]:
        if len(self.default_columns) < 2:
            start = self.layout.start
            cells = [shown(cell) for cell in self.grid.cells(start)]
            message = _("The table needs two columns of numbers, but its data starts on line {line} with: {cells}")
            raise InputError(message.format(line=self.grid.line_numbers[start], cells=listed(cells)))
        return self.default_columns

    def having(self, names: Sequence[str]) -> "Table":
        """The reading in which `names` are columns: from a row higher up, down the first column, or by number."""
        wanted = set(map(_folded, names))

        def has_all(cells: Sequence[str | float]) -> bool:
            return wanted <= {_folded(str(cell)) for cell in cells}

        if has_all(self.names):
            return self
        for row in reversed(range(self.layout.start)):
            if has_all(self.grid.cells(row)):
                return self.with_header(row)
        if self.is_wide and has_all((turned := self.turned()).names):
            return turned
        if self.layout.header_row is not None and has_all((headless := self.with_header(None)).names):
            return headless
        return self

    def _position(self, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        alike = [position for position, other in enumerate(self.names) if _folded(other) == _folded(name)]
        if len(alike) != 1:
            message = _("The table has no column “{name}”. Its columns are: {names}")
            raise InputError(message.format(name=shown(name), names=listed(self.names)))
        return alike[0]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def listed(texts: Sequence[str]) -> str:
    return ", ".join(f"“{shown(text)}”" for text in texts[:_NAMES_LISTED]) + ("…" if texts[_NAMES_LISTED:] else "")
