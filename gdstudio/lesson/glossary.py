"""The field's terms and symbols, each with a plain explanation, and finding them in a text."""

import re
from functools import cache
from typing import NamedTuple

import rtoml

from gdstudio.common.i18n import language
from gdstudio.common.notation import noted, rate_symbol
from gdstudio.common.paths import RESOURCES

# A command of LaTeX, a word, or any other sign.
_SYMBOL = re.compile(r"\\?[A-Za-z]+|\S")


class Term(NamedTuple):
    """An entry of the glossary, in one language."""

    name: str
    meaning: str
    words: re.Pattern[str]
    symbols: tuple[str, ...]


class Occurrence(NamedTuple):
    """A term, and where it stands in a text."""

    term: Term
    start: int
    end: int


@cache
def _terms_in(code: str, symbol: str) -> tuple[Term, ...]:
    """`symbol` is the current one for the rate."""
    terms = []
    for entry in rtoml.load(RESOURCES / "glossary.toml")["term"]:
        own = entry[code]
        words = own["words"].replace("*", r"\w*")
        pattern = re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
        symbols = tuple(map(noted, entry.get("symbols", ())))
        terms.append(Term(own["name"], noted(own["meaning"]), pattern, symbols))
    return tuple(terms)


def glossary() -> tuple[Term, ...]:
    """In the current language."""
    return _terms_in(language(), rate_symbol())


def occurrences(text: str) -> list[Occurrence]:
    """In the order of the text. Of two that overlap the longer counts: "local minimum", and not "minimum"."""
    found = [Occurrence(term, *match.span()) for term in glossary() for match in term.words.finditer(text)]
    for match in _SYMBOL.finditer(text):
        found += [Occurrence(term, *match.span()) for term in glossary() if match[0] in term.symbols]
    found.sort(key=lambda each: (each.start, -each.end))
    kept: list[Occurrence] = []
    for each in found:
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept


def terms_of(text: str) -> list[Term]:
    """Each once. The text may be LaTeX."""
    return list(dict.fromkeys(each.term for each in occurrences(text)))
