"""A film's frames are renewed only where they change, and must be the same as frames made whole."""

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from gdstudio import api
from gdstudio.export.film.yuv import YuvFrame
from gdstudio.export.pictures.sheet import Sheet
from gdstudio.export.request import Shot

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize(("lesson", "size"), [("schedules", (1283, 721)), ("noise-and-batches", (500, 330))])
def test_new_ink_shows_under_the_axes(lesson, size):
    sheet = Sheet(Shot(api.load(lesson).scene[0]), size)
    list(sheet.preparing())
    inked = sheet.inked_image(0)
    ruled = sheet.ruled_image(inked)
    blank = ruled.copy()
    for first, last in [(0, 1), (1, 2), (2, 5), (5, 18)]:
        sheet.add_ink(inked, ruled, first, last)
        assert ruled == sheet.ruled_image(inked)
    assert ruled != blank


@pytest.mark.parametrize(
    ("colour", "standard"),
    [
        ("white", [235, 128, 128]),
        ("black", [16, 128, 128]),
        ("red", [63, 102, 240]),
        ("lime", [173, 42, 26]),
        ("blue", [32, 240, 118]),
    ],
)
def test_colours_have_the_values_of_bt_709(colour, standard):
    image = QImage(2, 2, QImage.Format.Format_RGB32)
    image.fill(colour)
    frame = YuvFrame((2, 2))
    frame.show(image)
    assert frame.planes.tolist() == standard[:1] * 4 + standard[1:]


@pytest.mark.parametrize("size", [(12, 8), (11, 7)])
def test_a_frame_keeps_nothing_of_earlier_ones(size):
    stream = np.random.RandomState(0)
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill("white")
    frame = YuvFrame(size)
    for __ in range(40):
        with QPainter(image) as painter:
            painter.fillRect(*stream.randint(size).tolist(), 1, 1, f"#{stream.randint(1 << 24):06x}")
        frame.show(image)
        fresh = YuvFrame(size)
        fresh.show(image)
        assert frame.planes.tolist() == fresh.planes.tolist()
