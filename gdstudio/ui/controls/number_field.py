"""A field for a number, which reads 0.03, 0,03, 3/100 and 3e-2 alike under every locale."""

import math
import re
from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.numerals import with_decimal_mark

# A Russian keyboard gives a Cyrillic е for the exponent.
_PLAIN = str.maketrans("−–,еЕ÷", "--.eE/")
_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_FRACTION = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?")
# What a keyboard offers for the × before a factor.
_TIMES = "×*xXхХ "


def read_number(text: str, *, whole: bool = False) -> float:
    if re.search(r"\d\s+\d.*[/÷]", text):  # without its space, 1 1/2 would be 11/2
        raise _not_a_number(text)
    text = "".join(text.split())
    if whole and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", text):  # 10,000 steps
        text = re.sub("[.,]", "", text)
    if match := _FRACTION.fullmatch(text.translate(_PLAIN)):
        numerator, denominator = map(float, match.groups("1"))
        if denominator and math.isfinite(numerator / denominator):
            return numerator / denominator
    raise _not_a_number(text)


def _not_a_number(text: str) -> InputError:
    return InputError(_("“{text}” is not a number. Write it like 0.03, 0,03 or 3e-2.").format(text=text[:30]))


def pairs_text(pairs: Iterable[Iterable[float]]) -> str:
    text = "; ".join(" ".join(repr(float(value)).removesuffix(".0") for value in pair) for pair in pairs)
    return with_decimal_mark(text)


def read_pairs(text: str) -> list[list[float]]:
    """Points as the keyboard gives them, where the mouse would drag them."""
    pairs = [re.split(r",?\s+", entry.strip()) for entry in text.split(";") if entry.strip()]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise InputError(_("Write pairs of numbers like 0 1; 10 0.5."))
    return [[read_number(word) for word in pair] for pair in pairs]


def numbers_text(numbers: Iterable[float]) -> str:
    return pairs_text([numbers])


def read_numbers(text: str) -> list[float]:
    """A list with spaces, semicolons or commas. A word's only comma is its decimal mark, unless it has a point too."""
    numbers = []
    for word in re.split(r"[;\s]+", text.strip(" []()")):
        word = word.removesuffix(",")
        is_list = word.count(",") > 1 or "." in word
        numbers += [read_number(part) for part in (word.split(",") if is_list else [word]) if part]
    return numbers


class NumberField(QLineEdit):
    """Reports what was typed once it is entered. The arrow keys step the number."""

    # The text, after Enter, an arrow key or leaving the field.
    entered = Signal(str)

    def __init__(self, *, whole: bool = False) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight, maxLength=40)
        self.whole = whole
        self._value: float | None = None
        self._prefix = ""
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float | None, prefix: str = "") -> None:
        """What is being typed stays, unless the value itself has changed."""
        self._prefix = prefix
        if value != self._value or not self.isModified():
            self._value = value
            if (text := "" if value is None else prefix + with_decimal_mark(f"{value:.10g}")) != self.text():
                self.setText(text)
                self.setCursorPosition(len(text) if self.hasFocus() else 0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().lstrip(_TIMES) if self._prefix else self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Up.value: 1, Qt.Key.Key_Down.value: -1}.get(event.key())
        if direction and self._value is not None:
            size = 1 if self.whole else 10.0 ** (math.floor(math.log10(abs(self._value) or 1)) - 1)
            self.setModified(False)
            self.entered.emit(f"{self._value + direction * size:.10g}")
        elif event.key() == Qt.Key.Key_Space and not self.isModified():
            event.ignore()  # after Enter, Space plays
        else:
            super().keyPressEvent(event)
