"""Long work is a generator of `Progress`. Whoever drives it can show each result, or cancel by closing it."""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress(Generic[T]):
    # From 0 to 1; the last report has 1.
    done: float
    # The best result so far, if there is a new one.
    result: T | None = None


Work: TypeAlias = Generator[Progress[T], None, None]


def finish(work: Work[T]) -> T:
    """Drive the work to its end, and return its last result."""
    return deque((report.result for report in work if report.result is not None), maxlen=1)[0]
