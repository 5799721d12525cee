"""A sheet as PNG, SVG or PDF."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gdstudio.export.pictures.sheet import Sheet
from gdstudio.export.pictures.svg import portable
from gdstudio.export.request import Shot, Size
from gdstudio.lesson.values import one_line
from gdstudio.work.progress import Progress, Work, stage

_PROGRAM = "Gradient Descent Studio"
_DPI = 96


def picture(shot: Shot, size: Size) -> Work[Callable[[], QImage]]:
    """For a worker thread. Its result, called on the main thread, adds the axes and gives the image."""
    sheet = Sheet(shot, size)
    yield from stage(sheet.preparing(), 0, 0.9)
    inked = sheet.inked_image(shot.last_step)
    yield Progress(1.0, partial(sheet.finished_image, inked, shot.last_step))


def write_picture(shot: Shot, size: Size, path: Path) -> Work[None]:
    sheet = Sheet(shot, size)
    yield from stage(sheet.preparing(), 0, 0.8)
    writers = {".png": _write_png, ".svg": _write_svg, ".pdf": _write_pdf}
    writers[path.suffix.lower()](sheet, path)
    yield Progress(1.0)


@contextmanager
def pdf_file(path: Path, page: QPageSize, title: str) -> Iterator[tuple[QPdfWriter, QPainter]]:
    """Pages without margins, measured in a screen's pixels."""
    with path.open("wb") as file:
        writer = _PdfWriter(file)
        writer.setResolution(_DPI)
        writer.setPageSize(page)
        writer.setPageMargins(QMarginsF())
        writer.setTitle(one_line(title))
        writer.setCreator(_PROGRAM)
        with QPainter(writer) as painter:
            yield writer, painter
        writer.flush()


class _PdfWriter(QPdfWriter):
    """It keeps one page in memory, as a class's variants come to hundreds of megabytes."""

    def __init__(self, file: BinaryIO) -> None:
        buffer = _buffer()
        super().__init__(buffer)
        self._buffer = buffer
        self._file = file

    def newPage(self) -> bool:
        self.flush()
        return super().newPage()

    def flush(self) -> None:
        self._file.write(self._buffer.data().data())
        self._buffer.close()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly | QBuffer.OpenModeFlag.Truncate)


def _buffer() -> QBuffer:
    """Qt's writers keep quiet about a full disk, so they write to memory and Python writes the file."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _write_png(sheet: Sheet, path: Path) -> None:
    from PIL import Image

    image = sheet.image(sheet.shot.last_step)
    Image.frombytes("RGB", sheet.size, image.constBits(), "raw", "BGRX").save(path, "PNG", dpi=(_DPI, _DPI))


def _write_svg(sheet: Sheet, path: Path) -> None:
    buffer = _buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(_DPI)
    generator.setSize(QSize(*sheet.size))
    generator.setViewBox(QRect(0, 0, *sheet.size))
    generator.setTitle(one_line(str(sheet.shot.scene.title)) or _PROGRAM)
    generator.setDescription(_PROGRAM)
    with QPainter(generator) as painter:
        sheet.paint(painter)
    path.write_text(portable(bytes(buffer.data().data()).decode(), sheet.size), encoding="utf-8", newline="\n")


def _write_pdf(sheet: Sheet, path: Path) -> None:
    inches = QSizeF(*sheet.size) / _DPI
    page = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    with pdf_file(path, page, str(sheet.shot.scene.title)) as (__, painter):
        sheet.paint(painter)
