"""Histories as CSV."""

import csv
from collections.abc import Iterable
from itertools import repeat
from typing import TextIO

from gdstudio.api import History
from gdstudio.lesson.model import Scene


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_csv(stream: TextIO, scene: Scene, histories: Iterable[History]) -> None:
    """One row for each point. Its rate is that of the update that leaves it, so the last point has none."""
    # Quoting all text keeps a name in one cell where the separator is a semicolon, too.
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    stream.write(",".join(["run", "step", *scene.problem.parameters, "loss", "rate"]) + "\n")
    for history in histories:
        columns = [*history.points.T.tolist(), history.losses.tolist(), [*history.rates.tolist(), ""]]
        writer.writerows(zip(repeat(spreadsheet_text(history.name)), range(len(history.losses)), *columns))
