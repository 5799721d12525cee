"""The marks as CSV."""

import csv
from pathlib import Path
from typing import TextIO

from gdstudio.analysis.marking.marks import Marks
from gdstudio.common.files import replacing
from gdstudio.export.history import spreadsheet_text


def write_marks(stream: TextIO, marks: Marks) -> None:
    """Text is always in quotes. An id is otherwise left as it is, for a gradebook to match, unless it would be run."""
    table = marks.table()
    print(",".join(table[0]), file=stream)
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in table:
        writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row.values())


def save_marks(marks: Marks, path: Path) -> None:
    # Excel takes a file for UTF-8 only if it begins with a byte order mark.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        write_marks(file, marks)
