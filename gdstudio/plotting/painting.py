"""Small aids to painting: a clear image, a painter's saved state, and errors while Qt paints."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

Arguments = ParamSpec("Arguments")


def reports_errors(paint: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """For every `paintEvent`, whose errors PySide6 6.9 may drop, and every item's `paint`, whose errors crash Qt."""

    @wraps(paint)
    def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        try:
            paint(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return guarded


@contextmanager
def saved(painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        yield
    finally:
        painter.restore()


def clear_image(width: float, height: float, ratio: float) -> QImage:
    """Transparent, with `ratio` dots to each of its pixels."""
    image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image
