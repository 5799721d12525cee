"""A typed rule as its lesson shows it. The rule itself says mu, so it means the same in any lesson."""

import re
from collections.abc import Collection, Sequence

from gdstudio.common.notation import RATE_SYMBOLS, USUAL_SYMBOL

_USUAL_WORD = RATE_SYMBOLS[USUAL_SYMBOL]
# Every rule takes this for the rate, unless it has another use for it.
_NEUTRAL_WORD = "lr"
# With any index but the time's, it is another name.
_NO_INDEX = r"(?![0-9₀-₉]|_(?![tk]\b|[{(]\s*[tk]\b))"


def _letter(symbol: str) -> str:
    return rf"(?<![A-Za-z_]){symbol}{_NO_INDEX}"


def _word(word: str) -> str:
    return rf"(?<![A-Za-z_]){word}(?![A-Za-z]){_NO_INDEX}"


def _either(symbol: str) -> str:
    return f"(?:{_letter(symbol)}|{_word(RATE_SYMBOLS[symbol])})"


def _code(lines: Sequence[str]) -> str:
    return "\n".join(line.partition("#")[0] for line in lines)


def _respelt(line: str, old: str, letter: str, word: str) -> str:
    code, sign, comment = line.partition("#")
    code = re.sub(_letter(old), letter, code)
    return re.sub(_word(RATE_SYMBOLS[old]), word, code) + sign + comment


def shown_lines(lines: Sequence[str], symbol: str) -> list[str]:
    """A rule that has its own use for the symbol, as RMSprop has for α, calls the rate lr."""
    code = _code(lines)
    if symbol == USUAL_SYMBOL:
        return list(lines)
    if not re.search(_either(symbol), code):
        return [_respelt(line, USUAL_SYMBOL, symbol, RATE_SYMBOLS[symbol]) for line in lines]
    if re.search(rf"{_word(_NEUTRAL_WORD)}|{_letter(USUAL_SYMBOL)}|\\mu|mu[_ₜₖ]", code):  # lr would not stand there
        return list(lines)
    return [_respelt(line, USUAL_SYMBOL, _NEUTRAL_WORD, _NEUTRAL_WORD) for line in lines]


def _stands_for_rate(lines: Sequence[str], symbol: str, declared: Collection[str]) -> bool:
    """Unless the rule declares the symbol, gives it a value, or has another name for the rate."""
    code = _code(lines)
    if any(re.fullmatch(_either(symbol), name) for name in declared):
        return False
    if re.search(rf"^\s*\\?{_either(symbol)}", code, re.MULTILINE):
        return False
    other_names = [_either(other) for other in (USUAL_SYMBOL, "η") if other != symbol]
    return not re.search("|".join([*other_names, _word(_NEUTRAL_WORD), _word("learning_rate")]), code)


def stored_lines(lines: Sequence[str], symbol: str, declared: Collection[str]) -> list[str]:
    """With mu for the symbol, where that stands for the rate. `declared` are the constants and the state."""
    if symbol == USUAL_SYMBOL or not _stands_for_rate(lines, symbol, declared):
        return list(lines)
    return [_respelt(line, symbol, USUAL_SYMBOL, _USUAL_WORD) for line in lines]


def place_as_typed(line: str, symbol: str, at: int) -> int:
    """Where a place in a stored line is in the line itself."""
    word = RATE_SYMBOLS[symbol]
    for found in re.finditer(_word(word), line):
        if found.start() < at:
            at += len(word) - len(_USUAL_WORD)
    return at
