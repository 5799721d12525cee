"""Several inputs and a target, taken from a table's columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.tables.grid import Floats
from gdstudio.tables.kinds import Column, Kind
from gdstudio.tables.labels import describe_lookalikes
from gdstudio.tables.table import Selection, Table, listed

_NOT_INPUTS = (Kind.TEXT, Kind.DATES, Kind.INDEX)
_ROWS_JUDGED = 50


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows that a model learns from."""

    x: Floats
    """[row, input]"""
    y: Floats | list[str]
    names: tuple[str, ...]
    """Of the inputs' columns, and then of the target's."""
    notice: str


def _filled_columns(table: Table) -> list[Column]:
    """Without the empty ones that a spreadsheet leaves at the right."""
    top_rows = table.grid.rows(range(len(table.grid))[: table.layout.start + _ROWS_JUDGED])
    filled = (position + 1 for cells in top_rows for position, cell in enumerate(cells) if cell != "")
    return list(table.layout.columns[: max(filled, default=0)])


def usual_columns(table: Table) -> tuple[str, ...]:
    """The columns of numbers, without those that only number the rows, and then the last column as the target."""
    columns = _filled_columns(table)
    if not columns:
        raise InputError(_("The table has no rows of data."))
    *others, target = columns
    inputs = [column.name for column in others if column.kind not in _NOT_INPUTS]
    if not inputs:
        message = _("The table needs a column of numbers before its last one, the target. Its columns are: {names}")
        raise InputError(message.format(names=listed(table.names)))
    return *inputs, target.name


def read_examples(table: Table, columns: Sequence[str] | None = None) -> Examples:
    """`columns` are the inputs and then the target, which may be text. Rows with a missing cell are left out."""
    if columns is not None:
        return examples_of(table.having(columns).select(columns, text_target=True))
    columns = usual_columns(table)
    passed_over = [column.name for column in _filled_columns(table) if column.name not in columns]
    remark = _("These columns are not used: {names}.").format(names=listed(passed_over)) if passed_over else ""
    return examples_of(table.select(columns, text_target=True), remark)


def examples_of(selection: Selection, remark: str = "") -> Examples:
    if len(selection.names) < 2:
        raise InputError(_("Name the inputs' columns, and then the target's."))
    if not selection.used.any():
        message = _("No row has a value in each of {names}. {notice}")
        raise InputError(message.format(names=listed(selection.names), notice=selection.notice).strip())
    values = selection.used_values
    y: Floats | list[str] = values[-1].copy()  # or it would keep all the columns
    if selection.labels:
        y = [selection.labels[index] for index in values[-1].astype(int).tolist()]
    notice = " ".join(filter(None, [remark, selection.notice, describe_lookalikes(selection.labels)]))
    return Examples(np.ascontiguousarray(values[:-1].T), y, selection.names, notice)
