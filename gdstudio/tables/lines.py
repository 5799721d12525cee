"""The lines of a text, kept as offsets into its bytes: a million strings would cost more than parsing them."""

import csv
import re
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.tables.limits import MAX_LINE_LENGTH, TOP_ROWS, check_rows

# A comment or a Markdown fence. "#N/A", "#7" and columns named "#" or "# of rooms" are cells.
_COMMENT = re.compile(r"#+(?: (?!of )|$)|```.*")
_ALL_BUT_QUOTES_AND_BREAKS = bytes(set(range(256)) - set(b'"\n'))
_LF, _CR, _HASH, _BACKTICK = b"\n\r#`"
# Bytes that are compared at once. The whole text would need its own size again.
_BLOCK = 2**20


def _count(blocks: list[NDArray[np.uint8]], code: int) -> int:
    return sum(int(np.count_nonzero(block == code)) for block in blocks)


class Lines:
    """The lines that are neither empty nor comments. The encoding must extend ASCII."""

    _starts: NDArray[np.intp]
    _ends: NDArray[np.intp]

    def __init__(self, data: bytes, encoding: str) -> None:
        self._encoding = encoding
        self._data = data if data.endswith(b"\n") else data + b"\n"
        if not self._find_breaks():
            self._data = self._data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            self._find_breaks()
        self.numbers = np.arange(1, len(self._ends) + 1)
        lengths = self._ends - self._starts
        if lengths.max() > MAX_LINE_LENGTH:
            message = _("Line {line} is longer than the limit of {limit} bytes.")
            raise InputError(message.format(line=lengths.argmax() + 1, limit=MAX_LINE_LENGTH))
        kept = lengths > 0
        self.top_comment = self._drop_comments(kept)
        """The last comment above the first line that is kept."""
        self.keep(kept)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: int) -> str:
        return self._data[self._starts[index] : self._ends[index]].decode(self._encoding, "replace")

    def joined(self, first: int, end: int) -> bytes:
        """Lines `first` to `end`, parted by line feeds. Some may end in a carriage return."""
        starts = self._starts[first:end]
        ends = self._ends[first:end]
        if self.numbers[end - 1] - self.numbers[first] == end - 1 - first:
            return self._data[starts[0] : ends[-1]]
        return b"\n".join(self._data[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True))

    def keep(self, kept: NDArray[np.bool]) -> None:
        if not kept.all():
            self._starts = self._starts[kept]
            self._ends = self._ends[kept]
            self.numbers = self.numbers[kept]

    def join_quoted_breaks(self, delimiter: str) -> None:
        """Make one line of each row in which a quoted cell spans several."""
        if b'"' not in self._data:
            return
        unpaired = self._data.translate(None, _ALL_BUT_QUOTES_AND_BREAKS).replace(b'""', b"")
        if b'"' not in unpaired:
            return
        numbers = list(compress(range(1, len(unpaired) + 1), unpaired.split(b"\n")))
        data = bytearray(self._data)
        kept = np.ones(len(self), bool)
        for first in np.flatnonzero(np.isin(self.numbers, numbers)).tolist():
            if kept[first]:
                last = self._last_of_row(first, delimiter)
                kept[first + 1 : last + 1] = False
                self._ends[first] = self._ends[last]
                row = slice(self._starts[first], self._ends[first])
                data[row] = data[row].replace(b"\r", b" ").replace(b"\n", b" ")
                if row.stop - row.start > MAX_LINE_LENGTH:
                    raise self._unclosed_quote(first)
        self._data = bytes(data)
        self.keep(kept)

    def _last_of_row(self, first: int, delimiter: str) -> int:
        following = (self[index] for index in range(first, len(self)))
        reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            next(reader)
        except csv.Error:
            raise self._unclosed_quote(first) from None
        return first + reader.line_num - 1

    def _unclosed_quote(self, index: int) -> InputError:
        message = _("Line {line} opens a quotation mark that is not closed. Remove it or close it.")
        return InputError(message.format(line=self.numbers[index]))

    def _find_breaks(self) -> bool:
        """Tell whether that was all of them: old Macs end lines with a bare carriage return."""
        codes = np.frombuffer(self._data, np.uint8)
        firsts = range(0, len(codes), _BLOCK)
        blocks = [codes[first : first + _BLOCK] for first in firsts]
        check_rows(_count(blocks, _LF) - TOP_ROWS)
        feeds = [first + np.flatnonzero(block == _LF) for first, block in zip(firsts, blocks, strict=True)]
        self._ends = np.concatenate(feeds)
        self._starts = np.zeros_like(self._ends)
        np.add(self._ends[:-1], 1, out=self._starts[1:])
        if b"\r" not in self._data:
            return True
        has_return = codes[self._ends - 1] == _CR
        self._ends -= has_return
        return bool(np.count_nonzero(has_return) == _count(blocks, _CR))

    def _drop_comments(self, kept: NDArray[np.bool]) -> str:
        if b"#" not in self._data and b"`" not in self._data:
            return ""
        comments = {}
        initials = np.frombuffer(self._data, np.uint8)[self._starts]
        for index in np.flatnonzero((initials == _HASH) | (initials == _BACKTICK)).tolist():
            if marker := _COMMENT.match(self[index]):
                kept[index] = False
                comments[index] = marker.string[marker.end() :]
        first_kept = kept.argmax()
        return next((text for index, text in reversed(comments.items()) if text and index < first_kept), "")
