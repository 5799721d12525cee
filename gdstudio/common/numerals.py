"""Numbers as the user reads them, with the language's decimal mark. Every notation is built on `numeral`.

Files, scripts and the commands' output are read by programs too, so they do not come from here.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from gdstudio.common.i18n import language

FEW_DIGITS = 4
ALL_DIGITS = 10

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_WITH_DECIMAL_COMMA = "es", "ru"
_NEGLIGIBLE = 1e-15

_reading_digits = FEW_DIGITS


class Numeral(NamedTuple):
    """A number in decimal: the mantissa times ten to the exponent."""

    # In ASCII, without trailing zeros.
    mantissa: str
    # None for a number that is written out in full.
    exponent: int | None


def numeral(value: float, digits: int, *, scientific: bool = False) -> Numeral:
    """To that many significant digits. It has an exponent if it is very large or small, or if `scientific`."""
    value += 0.0  # −0 is 0
    text = f"{value:.{digits - 1}e}" if scientific else f"{value:.{digits}g}"
    mantissa, __, exponent = text.partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return Numeral(mantissa, int(exponent) if exponent else None)


def decimal_mark() -> str:
    return "," if language() in _WITH_DECIMAL_COMMA else "."


def with_decimal_mark(written: str) -> str:
    """For a number that Python has formatted."""
    return written.replace(".", decimal_mark())


def list_separator() -> str:
    """Between numbers. It is never the decimal mark."""
    return ";" if decimal_mark() == "," else ","


def listed(items: Iterable[str]) -> str:
    """Such as 1.5, 2 or 1,5; 2."""
    return f"{list_separator()} ".join(items)


def number_text(value: float, digits: int = FEW_DIGITS, *, scientific: bool = False) -> str:
    """Such as 0.25 or −1.5·10⁻⁷."""
    if math.isnan(value):
        return "–"
    mantissa, exponent = numeral(value, digits, scientific=scientific)
    text = with_decimal_mark(mantissa).replace("-", "−")
    if not exponent:
        return text
    power = "10" + str(exponent).translate(_RAISED)
    return power if mantissa == "1" else f"{text}·{power}"


def percent_text(share: float) -> str:
    """Never 100% while a row is wrong."""
    return f"{number_text(min(100 * share, 99.9) if share < 1 else 100, 3)}%"


def reading_digits() -> int:
    """How many digits the read-outs have."""
    return _reading_digits


def set_reading_digits(digits: int) -> None:
    global _reading_digits
    _reading_digits = digits


def reading_text(value: float) -> str:
    """A measured value, with few digits unless all are asked for. Beside a power of ten, three are enough."""
    if _reading_digits > FEW_DIGITS:
        return number_text(value, _reading_digits)
    if 10**FEW_DIGITS <= abs(value) < 10**6:
        return number_text(round(value), 7)
    is_plain = numeral(value, FEW_DIGITS).exponent is None
    return number_text(value, FEW_DIGITS if is_plain else FEW_DIGITS - 1)


def loss_text(loss: float, first: float) -> str:
    """A reading of a loss that began at `first`. What is left of it beyond a float's precision is not spelt out."""
    is_negligible = 0 < abs(loss) < _NEGLIGIBLE * min(1, abs(first))
    return "≈ 0" if is_negligible and _reading_digits == FEW_DIGITS else reading_text(loss)


def power_of_ten(exponent: int) -> str:
    """Such as 0.01 or 10⁻⁷."""
    if -3 <= exponent <= 3:
        return number_text(10.0**exponent)
    return "10" + str(exponent).translate(_RAISED)


def rounded(value: float, digits: int) -> float:
    """The number that is read when `value` is written to that many significant digits."""
    mantissa, exponent = numeral(value, digits)
    return float(mantissa if exponent is None else f"{mantissa}e{exponent}")
