"""Long lists of numbers or of rows, read and written a piece at a time.

The TOML library needs some hundred bytes for each number of the text that it is given. So it gets a lesson with a
marker in place of each long list, and the lists in short pieces. A slide's picture is as costly to it, and gets a
marker too.
"""

import re
import secrets
from collections.abc import Iterator
from typing import Any

import numpy as np
import rtoml

from gdstudio.common.types import Array
from gdstudio.lesson.files.spelling import COMMENT, STRING

# A list with more entries is long. Only data, a network's start and its plane may have that many.
LONG = 5000
_PIECE = 100_000  # characters
_PER_LINE = 1000

_IN_LIST = r"[-+0-9.eE_, \t\r\n]"
_NUMBERS = rf"\[{_IN_LIST}{{{LONG},}}+\]"
_ROWS = rf"\[\s*+(?:\[{_IN_LIST}*+\][,\s]*+)++\]"
_PICTURE = rf'"(?P<picture>data:image/[a-z]++;base64,[A-Za-z0-9+/=]{{{LONG},}}+)"'
_CANDIDATE = re.compile(rf"{_PICTURE}|{STRING}|{COMMENT}|(?P<list>{_NUMBERS}|{_ROWS})")


class LongLists:
    """The long lists of one text, by their markers."""

    def __init__(self) -> None:
        self._prefix = secrets.token_hex(8)
        self._arrays: dict[str, Array] = {}
        self._pictures: dict[str, str] = {}

    def marker(self, values: Array) -> str:
        marker = f"{self._prefix}-{len(self._arrays)}"
        self._arrays[marker] = values
        return marker

    def cut_from(self, text: str) -> str:
        """`text` with markers. A list that it repeats is read once, and a faulty one is left for the library."""
        markers: dict[str, str] = {}

        def replacement(found: re.Match[str]) -> str:
            if found.lastgroup == "picture":
                marker = f"{self._prefix}-picture-{len(self._pictures)}"
                self._pictures[marker] = found["picture"]
                return f'"{marker}"'
            typed = found[0]
            if found.lastgroup != "list" or typed.count(",") < LONG:
                return typed
            if typed not in markers:
                try:
                    markers[typed] = self.marker(_numbers(typed))
                except (ValueError, OverflowError):
                    return typed
            return f'"{markers[typed]}"'

        return _CANDIDATE.sub(replacement, text)

    def put_into(self, value: Any) -> Any:
        """What was read from a text with markers, with the arrays in their places."""
        if not (self._arrays or self._pictures):
            return value
        if isinstance(value, dict):
            table = {key: self.put_into(entry) for key, entry in value.items()}
            for key in ("start", "directions"):
                if isinstance(table.get(key), np.ndarray):  # it is no data, and is checked and saved as typed
                    table[key] = table[key].tolist()
            return table
        if isinstance(value, list):
            return [self.put_into(entry) for entry in value]
        return self._arrays.get(value, self._pictures.get(value, value)) if isinstance(value, str) else value

    def written_into(self, text: str) -> Iterator[str]:
        """A text with markers, in pieces, with the lists in their places."""
        for place, piece in enumerate(re.split(rf'"({self._prefix}-\d+)"', text)):
            yield from _pieces(self._arrays[piece]) if place % 2 else [piece]


def _numbers(typed: str) -> Array:
    """Rows of unequal lengths raise a ValueError."""
    inside = typed[1:-1].strip()
    entry_end = re.compile(r"\]\s*," if inside.startswith("[") else ",")
    pieces = []
    start = 0
    while start < len(inside):
        cut = entry_end.search(inside, start + _PIECE)
        end = cut.end() if cut else len(inside)
        pieces.append(np.array(rtoml.loads(f"list = [{inside[start:end]}]")["list"], dtype=float))
        start = end
    return np.concatenate(pieces)


def _pieces(values: Array) -> Iterator[str]:
    yield "[\n"
    per_line = max(1, _PER_LINE // values[0].size)
    for first in range(0, len(values), per_line):
        line = rtoml.dumps({"list": values[first : first + per_line].tolist()})
        yield line.removeprefix("list = [").removesuffix("]\n") + ",\n"
    yield "]"
