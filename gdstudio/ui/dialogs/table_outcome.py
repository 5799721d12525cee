"""What a table gives under the choices made in its preview, and the words for it. No widget is touched here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _, ngettext
from gdstudio.common.numerals import number_text
from gdstudio.lesson.families import for_table
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.files.data_files import data_keys
from gdstudio.tables import (
    Examples,
    Points,
    Selection,
    Table,
    examples_of,
)
from gdstudio.tables.suggestion import selection_of, suggested_columns
from gdstudio.tables.table import listed

Rows: TypeAlias = Points | Examples


@dataclass(frozen=True)
class Outcome:
    """What the worker found."""

    table: Table | None
    columns: tuple[str, ...]
    selection: Selection | None
    result: Rows | InputError


def take_points(load: Callable[[], Table], columns: tuple[str, ...] | None) -> Outcome:
    """Runs on the preview's worker."""
    table = None
    selection = None
    result: Rows | InputError
    try:
        table = load()
        columns = columns or suggested_columns(table)
        selection = selection_of(table, columns)
        result = _rows_of(selection)
    except InputError as error:
        result = error
    return Outcome(table, columns or (table.default_columns if table else ()), selection, result)


def _rows_of(selection: Selection) -> Rows:
    if len(selection.names) == 2 and not selection.labels:
        return selection.points()
    examples = examples_of(selection)
    try:
        for_table(data_keys(examples))
    except KeyFault as fault:
        raise InputError(str(fault.cause)) from None
    return examples


def oriented(load: Callable[[], Table], is_turned: bool | None) -> Table:
    """None leaves it to the table."""
    table = load()
    if is_turned is None:
        is_turned = table.runs_across
    return table.turned() if is_turned else table


def summary(points: Rows) -> str:
    """The ranges show at a glance whether 120.000 was read as was meant."""
    count = len(points.x)
    ready = ngettext("{count} point is ready.", "{count} points are ready.", count).format(count=count)
    if isinstance(points, Examples):
        return f"{ready} {_task(points)}\n{points.notice}".strip()
    ranges = _("x runs from {x_low} to {x_high}, and y from {y_low} to {y_high}.").format(
        x_low=number_text(points.x.min(), 8),
        x_high=number_text(points.x.max(), 8),
        y_low=number_text(points.y.min(), 8),
        y_high=number_text(points.y.max(), 8),
    )
    return f"{ready} {ranges}\n{points.notice}".strip()


def _task(examples: Examples) -> str:
    *inputs, target = examples.names
    text = _("{target} will be predicted from {inputs}.").format(target=listed([target]), inputs=listed(inputs))
    if isinstance(examples.y, list):
        return text + " " + _("Its classes are {labels}.").format(labels=listed(sorted(set(examples.y))))
    low = number_text(examples.y.min(), 8)
    high = number_text(examples.y.max(), 8)
    return text + " " + _("It runs from {low} to {high}.").format(low=low, high=high)
