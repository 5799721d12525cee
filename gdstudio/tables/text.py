"""Delimited text as a grid."""

import csv
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from gdstudio.errors import InputError
from gdstudio.i18n import _
from gdstudio.tables.cells import Cell, Mark
from gdstudio.tables.delimiters import SPACES, find_delimiter, split
from gdstudio.tables.grid import Floats, Grid
from gdstudio.tables.limits import MAX_LINE_LENGTH, TOP_ROWS, check_rows

_DECLARED_DELIMITER = re.compile(r'"?sep=([^\w\n".])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
# "#N/A", "#7" and a column named "#" are cells.
_COMMENT = re.compile(r" *#+(?: (?!of )|$)")
_TRAILING_COMMENT = re.compile(r"[ \t]#(?: .*)?$")
_ALL_BUT_QUOTES_AND_BREAKS = bytes(set(range(256)) - set(b'"\n'))
# Bulk reading knows only the point. Swap the marks, or spoil the point while the mark is unknown.
_RESPELL = {",": bytes.maketrans(b",.", b".,"), None: bytes.maketrans(b".", b"\x7f")}
# Small enough that a bad row slows few others, and that the window's thread gets its turns.
_BLOCK_ROWS = 2_000
_LINES_JUDGED = 100


class TextGrid(Grid):
    def __init__(self, text: str) -> None:
        text = text.removeprefix("\ufeff")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        check_rows(text.count("\n") - TOP_ROWS)
        lines = text.split("\n")
        if declared := _DECLARED_DELIMITER.match(text):
            lines[0] = ""
        self._last_top_comment = _blank_comments(lines, everywhere=text.find("#", _top_length(lines)) >= 0)
        self._keep(lines)
        spread = self._lines[:: len(self._lines) // _LINES_JUDGED + 1]
        self._delimiter = declared[1] if declared else find_delimiter(spread)
        if '"' in text and _join_quoted_breaks(lines, text, self._delimiter):
            self._keep(lines)
        self.keeps_empty_cells = self._delimiter != SPACES
        self.usual_mark = "." if self._delimiter in (",", SPACES) else None

    def _keep(self, lines: list[str]) -> None:
        lengths = np.fromiter(map(len, lines), np.intp, len(lines))
        if lengths.max() > MAX_LINE_LENGTH:
            message = _("Line {line} is longer than the limit of {limit} characters.")
            raise InputError(message.format(line=lengths.argmax() + 1, limit=MAX_LINE_LENGTH))
        self.line_numbers = np.flatnonzero(lengths) + 1
        self._lines = list(compress(lines, lines))

    def cells(self, row: int) -> list[Cell]:
        line = self._lines[row]
        if self._delimiter == SPACES:
            line = _TRAILING_COMMENT.sub("", line)
        return [cell.strip() for cell in split(line, self._delimiter)]

    def starts_quoted(self, row: int) -> bool:
        return self._lines[row].startswith('"')

    def commented_names(self, width: int) -> list[str]:
        for delimiter in (self._delimiter, ",", SPACES):
            if len(names := split(self._last_top_comment, delimiter)) == width:
                return [name.strip(" \t,") for name in names]
        return []

    def plain_numbers(self, start: int, width: int, columns: Sequence[int], mark: Mark | None) -> Floats:
        values = np.empty((len(columns), len(self) - start))
        # A field for every column makes numpy check the length of each row.
        fields = np.dtype([(str(column), "f8" if column in columns else "U1") for column in range(width)])
        for first in range(start, len(self), _BLOCK_ROWS):
            lines, delimiter = self._lines[first : first + _BLOCK_ROWS], self._delimiter
            if mark != ".":
                lines, delimiter = _respell("\n".join(lines), mark).split("\n"), _respell(delimiter, mark)
            block = values[:, first - start : first - start + len(lines)]
            block[:] = _read_block(lines, delimiter, fields, columns)
        return values


def _respell(text: str, mark: Mark | None) -> str:
    return text.encode(errors="replace").translate(_RESPELL[mark]).decode()


def _read_block(
    lines: list[str], delimiter: str, fields: np.dtype[np.void], columns: Sequence[int]
) -> list[Floats] | list[list[float]]:
    if lines[0].strip():  # numpy warns about a block of nothing but spaces
        with suppress(ValueError):
            separator = None if delimiter == SPACES else delimiter
            rows = np.loadtxt(lines, fields, comments=None, delimiter=separator, quotechar='"', ndmin=1)
            if len(rows) == len(lines):
                return [rows[str(column)] for column in columns]
    width = len(fields.names or ())
    cells = [split(line, delimiter) for line in lines]
    return [[_plain(row[column]) if len(row) == width else math.nan for row in cells] for column in columns]


def _plain(cell: str) -> float:
    try:
        return math.nan if "_" in cell else float(cell)
    except ValueError:
        return math.nan


def _top_length(lines: list[str]) -> int:
    return sum(map(len, lines[:TOP_ROWS]))


def _blank_comments(lines: list[str], everywhere: bool) -> str:
    """Empty the comment lines, and return the text of the last one above the first row."""
    last, at_top = "", True
    for index, line in enumerate(lines if everywhere else lines[:TOP_ROWS]):
        if "#" in line and (comment := _COMMENT.match(line)):
            lines[index] = ""
            if at_top:
                last = line[comment.end() : MAX_LINE_LENGTH] or last
        elif line:
            at_top = False
    return last


def _join_quoted_breaks(lines: list[str], text: str, delimiter: str) -> bool:
    """Put each row whose cell spans several lines on its first line. Tell whether there were any."""
    unpaired = text.encode(errors="replace").translate(None, _ALL_BUT_QUOTES_AND_BREAKS).replace(b'""', b"")
    if b'"' not in unpaired:
        return False
    for first in compress(range(len(lines)), unpaired.split(b"\n")):
        following = (lines[index] for index in range(first, len(lines)))
        reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            next(reader)
        except csv.Error:
            message = _("Line {line} opens a quotation mark that is not closed. Remove it or close it.")
            raise InputError(message.format(line=first + 1)) from None
        end = first + reader.line_num
        lines[first:end] = [" ".join(lines[first:end])] + [""] * (reader.line_num - 1)
    return True
