"""From a file or pasted text to a table."""

from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import N_, _, language
from gdstudio.tables.cells import Mark
from gdstudio.tables.code_lists import as_rows
from gdstudio.tables.layout import find_layout
from gdstudio.tables.limits import check_bytes
from gdstudio.tables.table import Table
from gdstudio.tables.text import TextGrid

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".ods")
ENCODINGS = {
    "utf_8": N_("Unicode (UTF-8)"),
    "utf_16": N_("Unicode (UTF-16)"),
    "cp1252": N_("Western (Windows-1252)"),
    "cp1251": N_("Cyrillic (Windows-1251)"),
}
_ZIP_SIGNATURE = b"PK\x03\x04"
_LARGE_BYTES = 10_000_000


def read_table(
    path: Path, *, sheet: str | None = None, encoding: str | None = None, decimal: Mark | None = None
) -> Table:
    """Read delimited text or a workbook, whatever the file's suffix. `encoding` is one of `ENCODINGS`."""
    data = _read_bytes(path)
    if data.startswith(_ZIP_SIGNATURE):
        from gdstudio.tables.workbook import read_workbook

        return read_workbook(data, sheet, decimal)

    found = _encoding_of(data, encoding)
    if found == "utf_16":
        data = data.decode(found).encode()
    if found is None or b"\0" in data:
        message = _("“{name}” cannot be read as text. Save it as CSV (UTF-8), .xlsx or .ods.")
        raise InputError(message.format(name=path.name))
    table = _text_table(data, "utf_8" if found == "utf_16" else found, decimal)
    return replace(table, encoding=None if data.isascii() else found)


def _encoding_of(data: bytes, chosen: str | None) -> str | None:
    from charset_normalizer import from_bytes

    if len(data) > _LARGE_BYTES and chosen != "utf_16" and b"\0" not in data:
        # The library keeps a copy of the text for each encoding, and numbers are the same in all but UTF-16.
        data = data.translate(None, b"0123456789")
    # The library's tests are made for prose. Digits fail its threshold, and dilute a header's few letters until
    # its own ranking sees only ties.
    matches = from_bytes(data, cp_isolation=[chosen] if chosen else list(ENCODINGS), threshold=100)
    local = "cp1251" if language() == "ru" else "cp1252"
    match = min(matches, key=lambda m: (m.encoding != "utf_8", m.chaos, m.encoding != local), default=None)
    return None if match is None else match.encoding


def parse_table(text: str, *, decimal: Mark | None = None) -> Table:
    check_bytes(len(text))
    return _text_table(as_rows(text).encode(errors="replace"), "utf_8", decimal)


def _text_table(data: bytes, encoding: str, decimal: Mark | None) -> Table:
    grid = TextGrid(data.removeprefix(BOM_UTF8), encoding)
    return Table(grid, find_layout(grid), decimal)


def _read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(_("There is no file “{name}”.").format(name=path))
        check_bytes(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(_("“{name}” cannot be opened: {reason}").format(name=path, reason=error.strerror)) from error
