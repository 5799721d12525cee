"""Telling the words that came with the program from those that a user wrote."""

import re
from collections.abc import Iterable
from functools import cache

import rtoml

from gdstudio.common.paths import RESOURCES

Versions = tuple[tuple[str, str], ...]

COPY_NUMBER = re.compile(r" \d+$")


@cache
def _built_in_texts() -> set[Versions]:
    found: set[Versions] = set()
    pending: list[object] = [rtoml.load(path) for path in RESOURCES.glob("*/*.gdlesson")]
    while pending:
        value = pending.pop()
        if isinstance(value, dict) and "en" in value:
            found.add(_unnumbered(sorted(value.items())))
        elif isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return found


def _unnumbered(versions: Iterable[tuple[str, str]]) -> Versions:
    return tuple((code, COPY_NUMBER.sub("", words)) for code, words in versions)


def are_built_in(versions: Versions) -> bool:
    return len(versions) > 1 and _unnumbered(versions) in _built_in_texts()
