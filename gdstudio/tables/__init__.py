"""Data tables as spreadsheets and numpy save them, read into x and y points."""

from gdstudio.tables.cells import Mark
from gdstudio.tables.columns import AmbiguousNumberError
from gdstudio.tables.limits import MAX_BYTES, MAX_ROWS
from gdstudio.tables.reading import ENCODINGS, SUFFIXES, parse_table, read_table
from gdstudio.tables.table import Points, Table

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_ROWS",
    "SUFFIXES",
    "AmbiguousNumberError",
    "Mark",
    "Points",
    "Table",
    "parse_table",
    "read_table",
]
