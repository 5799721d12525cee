"""Booklets of pieces as an A4 PDF."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from gdstudio.export.handout.pages import Piece, paginate, set_out
from gdstudio.export.handout.typesetter import TEXT_AREA, Typesetter
from gdstudio.export.pictures.formats import pdf_file
from gdstudio.plotting.painting import saved
from gdstudio.work.progress import Progress, Work, stage

_SECTION_GAP = 24


class Booklet(NamedTuple):
    """Pages that are numbered together, and go to one reader."""

    # At the foot of each page.
    title: str
    opening: Piece
    sections: Sequence[Sequence[Piece]]


def write_booklets(
    typesetter: Typesetter, booklets: Sequence[Callable[[], Booklet]], title: str, path: Path
) -> Work[None]:
    """Each is made only when its turn comes, so that a whole class's need not fit in memory."""
    with pdf_file(path, QPageSize(QPageSize.PageSizeId.A4), title) as (writer, painter):
        for index, make in enumerate(booklets):
            if index:
                writer.newPage()
            painting = _painting(typesetter, make(), writer, painter, is_last=index == len(booklets) - 1)
            yield from stage(painting, index / len(booklets), (index + 1) / len(booklets))


def _painting(
    typesetter: Typesetter, booklet: Booklet, writer: QPdfWriter, painter: QPainter, *, is_last: bool
) -> Work[None]:
    pages = paginate(booklet.opening, booklet.sections, TEXT_AREA.height(), _SECTION_GAP)
    count = sum(map(len, pages))
    painted = 0
    for number, page in enumerate(pages, 1):
        if number > 1:
            writer.newPage()
        typesetter.paint_page(painter, booklet.title, number, len(pages))
        for piece, rect in set_out(page, TEXT_AREA):
            with saved(painter):
                if work := piece.paint(painter, rect):
                    yield from stage(work, painted / count, (painted + 1) / count)
            painted += 1
        yield Progress(painted / count)
    # Printed on both sides, two readers' booklets must not share a sheet.
    if len(pages) > 1 and len(pages) % 2 and not is_last:
        writer.newPage()
