"""The key `data`: a table file, in place of `x` and `y`."""

from __future__ import annotations

from pathlib import Path, PureWindowsPath

from gdstudio import tables
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.problems.losses import CLASSIFYING
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.files.spelling import Table
from gdstudio.lesson.limits import MAX_NAME, MAX_TABLE_INPUTS


def data_keys(rows: tables.Points | tables.Examples) -> Table:
    """The keys of a problem that hold a table's columns."""
    if (count := len(rows.names) - 1) > MAX_TABLE_INPUTS:
        cause = _("The table has {count} inputs, and the limit is {limit}.")
        raise InputError(cause.format(count=count, limit=MAX_TABLE_INPUTS))
    columns = [name[:MAX_NAME] for name in rows.names]
    return {"x": rows.x, "y": rows.y, "columns": columns, "left_out": rows.notice}


def with_data(typed: Table, folder: Path, read: dict[object, Table]) -> Table:
    """A problem's table with the file's rows in it. `read` keeps them for the scenes that follow."""
    problem = dict(typed)
    if (name := problem.pop("data", None)) is None:
        return problem
    path = _checked_path(name, folder)
    if "x" in problem or "y" in problem:
        raise KeyFault(("data",), _("Give either “data” or “x” and “y”."))
    columns = problem.get("columns")
    if columns is not None and not (_is_list_of_names(columns) and len(columns) >= 2):
        raise KeyFault(("columns",), _("Name the inputs' columns, and then the target's."))
    key = repr([name, columns, "network" in problem, problem.get("inputs"), problem.get("loss") in CLASSIFYING])
    try:
        if key not in read:
            read[key] = data_keys(_rows(tables.read_table(path), problem))
    except InputError as error:
        raise KeyFault(("data",), str(error)) from None
    return problem | read[key]


def _checked_path(name: object, folder: Path) -> Path:
    if not isinstance(name, str) or "\0" in name:
        raise KeyFault(("data",), _("It must be text in quotes."))
    # Windows' rules cover both kinds of slash, drives and network shares.
    if PureWindowsPath(name).anchor or "://" in name:
        raise KeyFault(("data",), _("The path must be relative to the lesson, not absolute or on a network."))
    return folder.joinpath(*PureWindowsPath(name).parts)


def _is_list_of_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) for entry in value)


def _rows(table: tables.Table, problem: Table) -> tables.Points | tables.Examples:
    columns = problem.get("columns")
    inputs = problem["inputs"] if _is_list_of_names(problem.get("inputs")) else ["x"]
    classifies = problem.get("loss") in CLASSIFYING
    if columns is not None:
        is_curve = len(columns) == 2 and not classifies and "network" not in problem
        return table.points(columns) if is_curve else tables.read_examples(table, columns)
    if "network" in problem:
        return tables.read_examples(table)
    if len(inputs) > 1:
        return tables.read_examples(table, _columns_called(table, inputs))
    if classifies and len(table.default_columns) < 2 and not table.runs_across:
        return tables.read_examples(table)
    return table.points()


def _columns_called(table: tables.Table, inputs: list[str]) -> list[str] | None:
    """A model's inputs take the columns of their own names, if all have one, and the last column is the target."""
    target = tables.usual_columns(table)[-1]
    headings = {name.casefold() for name in table.names if name != target}
    return [*inputs, target] if all(name.casefold() in headings for name in inputs) else None
