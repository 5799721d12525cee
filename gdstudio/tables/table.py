"""A table that has been read, and the points taken from two of its columns."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.tables.cells import Mark, shown
from gdstudio.tables.columns import read_columns
from gdstudio.tables.grid import Floats, Grid
from gdstudio.tables.layout import Layout
from gdstudio.tables.notice import describe_left_out
from gdstudio.tables.totals import find_totals

_NAMES_LISTED = 12


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    names: tuple[str, str]
    notice: str
    """Counts and names the rows that were left out; empty if there were none."""


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    layout: Layout
    decimal: Mark | None = None
    """The mark that settles numbers such as 1.234; None leaves it to the table's other numbers."""
    encoding: str | None = None
    """None where no encoding could read the source differently."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.layout.columns)

    @property
    def default_columns(self) -> tuple[str, ...]:
        """The first two columns of numbers, or as many as there are. An unnamed index comes last."""
        numeric = [column for column in self.layout.columns if column.numeric]
        if len(numeric) > 2:
            numeric = [column for column in numeric if not column.is_index]
        return tuple(column.name for column in numeric[:2])

    @property
    def depends_on_mark(self) -> bool:
        """Whether a sample of the rows has numbers such as 1.234, which `decimal` would change."""
        return any(column.depends_on_mark for column in self.layout.columns)

    def head(self, count: int) -> dict[int, list[str]]:
        """The first rows of data as they are written, by line number."""
        rows = range(self.layout.start, len(self.grid))[:count]
        return {int(self.grid.line_numbers[row]): [shown(cell) for cell in self.grid.cells(row)] for row in rows}

    def points(self, columns: Sequence[str] | None = None) -> Points:
        grid, layout = self.grid, self.layout
        if layout.start == len(grid):
            raise InputError(_("The table has no rows of data."))
        chosen = [self._position(name) for name in (self._defaults() if columns is None else columns)]
        if len(chosen) != 2:
            raise InputError(_("Name two columns: one for x and one for y."))
        values = read_columns(grid, layout, chosen, self.decimal)
        kept = np.isfinite(values[0]) & np.isfinite(values[1])
        totals = find_totals(grid, layout.start, values, kept)
        kept[totals] = False
        notice = describe_left_out(grid, layout, chosen, values, np.flatnonzero(~kept).tolist(), set(totals))
        x_name, y_name = (self.names[column] for column in chosen)
        if not kept.any():
            message = _("No row has numbers in both “{x}” and “{y}”. {notice}")
            raise InputError(message.format(x=shown(x_name), y=shown(y_name), notice=notice).strip())
        x, y = values if kept.all() else values.compress(kept, axis=1)
        return Points(x, y, (x_name, y_name), notice)

    def _defaults(self) -> tuple[str, ...]:
        if len(self.default_columns) < 2:
            line, cells = next(iter(self.head(1).items()))
            message = _("The table needs two columns of numbers, but its data starts on line {line} with: {cells}")
            raise InputError(message.format(line=line, cells=_listed(cells)))
        numeric = sum(column.numeric for column in self.layout.columns)
        if len(self.grid) - self.layout.start <= 2 < numeric and not self.layout.has_header:
            raise InputError(_("The values seem to run along the rows. Put x and y in columns, one point to a row."))
        return self.default_columns

    def _position(self, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        alike = [position for position, other in enumerate(self.names) if _folded(other) == _folded(name)]
        if len(alike) != 1:
            message = _("The table has no column “{name}”. Its columns are: {names}")
            raise InputError(message.format(name=shown(name), names=_listed(self.names)))
        return alike[0]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _listed(texts: Sequence[str]) -> str:
    return ", ".join(f"“{shown(text)}”" for text in texts[:_NAMES_LISTED]) + ("…" if texts[_NAMES_LISTED:] else "")
