"""Flowing pieces of known height onto pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTextDocument

from gdstudio.plotting.typesetting.documents import blocks
from gdstudio.work.progress import Work


class Piece(NamedTuple):
    """A part of a page that is never cut in two."""

    height: float
    # Painting may return the long work that does it.
    paint: Callable[[QPainter, QRectF], Work[None] | None] = lambda painter, rect: None
    # How much taller it may grow on a page with room to spare.
    stretch: float = 0


def _height(pieces: Iterable[Piece]) -> float:
    return sum(piece.height for piece in pieces)


def paginate(opening: Piece, sections: Iterable[Sequence[Piece]], room: float, gap: float) -> list[list[Piece]]:
    """A section that fits on a page is kept on one, unless that would leave the opening alone."""
    pages = [[opening]]
    for index, section in enumerate(sections):
        if index and _height(pages[-1]) + gap + _height(section) > room:
            pages.append([])
        elif index:
            pages[-1].append(Piece(gap))
        for piece in section:
            if pages[-1] and _height(pages[-1]) + piece.height > room:
                pages.append([])
            pages[-1].append(piece)
    return pages


def set_out(page: Sequence[Piece], area: QRectF) -> Iterator[tuple[Piece, QRectF]]:
    share = min(1, max(0, area.height() - _height(page)) / max(1, sum(piece.stretch for piece in page)))
    top = area.top()
    for piece in page:
        rect = QRectF(area.left(), top, area.width(), piece.height + round(share * piece.stretch))
        yield piece, rect
        top = rect.bottom()


def strips(document: QTextDocument, tallest: float) -> list[tuple[float, float]]:
    """The top and bottom of each part of a text, cut between lines."""
    layout = document.documentLayout()
    end = document.size().height()
    tops = set()
    for block in blocks(document):
        lines = block.layout()
        top = layout.blockBoundingRect(block).top()
        tops |= {top + lines.lineAt(index).y() for index in range(lines.lineCount())}
    parts = []
    start = 0.0
    last = 0.0
    for top in [*sorted(tops), end]:
        if top - start > tallest and last > start:
            parts.append((start, last))
            start = last
        last = top
    return [*parts, (start, end)]
