"""A figure's pixels, kept so that a frame costs only what changed in it."""

import math
import time
from collections.abc import Iterator
from itertools import chain

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from gdstudio.figures.figure import Figure, Stroke, covered
from gdstudio.plotting.segments import length

# Estimated microseconds of smooth ink: for each segment, and for each pixel of its length.
_PER_SEGMENT = 1.5
_PER_PIXEL = 0.05
_SMOOTH_UP_TO = 4000
_SMOOTH_IN_DRAG_UP_TO = 1200
_DRAFT_UP_TO = 12_000
_SLICE = 2000
_FEW_STEPS = 64


def _cost(stroke: Stroke) -> float:
    return _PER_SEGMENT * len(stroke.segments) + _PER_PIXEL * length(stroke.segments)


class Canvas:
    """The backdrop and the ink as one image. Playing adds to it; an edit starts it again, roughly if need be."""

    def __init__(self) -> None:
        # The backdrop with the ink up to `step`.
        self.picture = QImage()
        self.step = 0
        # The picture is a quick likeness, or was inked piece by piece; `refine` makes it the figure's own.
        self.provisional = False
        self._backdrop = QImage()
        self._backdrop_key: object = None
        self._supplied: object = None
        self._standing_in = False
        self._refining: Iterator[None] | None = None

    def start(self, figure: Figure, step: int, ratio: float, *, dragging: bool = False) -> None:
        """Show a new figure at a step, with `ratio` of the screen's pixels to each of its own."""
        self._figure = figure
        self._renew_backdrop(ratio)
        self._clear_ink()
        self.step = step
        self._refining = None
        strokes = [*figure.underlay(draft=True), *figure.strokes(0, step, draft=True)]
        smooth_up_to = _SMOOTH_IN_DRAG_UP_TO if dragging else _SMOOTH_UP_TO
        self.provisional = self._ink_quickly(self.picture, strokes, smooth_up_to) or self._standing_in

    def _clear_ink(self) -> None:
        """In place where possible: a new image for each frame of a drag costs more than the copying."""
        backdrop = self._backdrop
        if self.picture.size() == backdrop.size() and self.picture.devicePixelRatio() == backdrop.devicePixelRatio():
            memoryview(self.picture.bits())[:] = memoryview(backdrop.constBits())
        else:
            self.picture = backdrop.copy()

    def _renew_backdrop(self, ratio: float) -> None:
        figure = self._figure
        key = type(figure), figure.size, ratio, figure.backdrop_key()
        same_ground = key == self._backdrop_key
        if same_ground and figure.supplied is self._supplied:
            return
        stand_in = figure.stand_in()
        # When only a finer result has come, the backdrop so far is likeness enough.
        if not (same_ground and stand_in):
            width, height = (math.ceil(side * ratio) for side in figure.size)
            if self._backdrop.size() != QSize(width, height):
                self._backdrop = QImage(width, height, QImage.Format.Format_RGB32)
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(figure.look.theme.paper)
            with QPainter(self._backdrop) as painter:
                (stand_in or figure).paint_ground(painter)
        self._backdrop_key = key
        self._supplied = figure.supplied
        self._standing_in = stand_in is not None

    @staticmethod
    def _ink_quickly(picture: QImage, strokes: list[Stroke], smooth_up_to: float = _SMOOTH_UP_TO) -> bool:
        """Returns whether anything was given up for speed."""
        cost = sum(map(_cost, strokes)) * picture.devicePixelRatio()
        every = max(1, math.ceil(cost / _DRAFT_UP_TO / 2))
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, cost <= smooth_up_to)
            for stroke in strokes:
                stroke.paint(painter, slice(None, None, every))
        return cost > smooth_up_to or any(stroke.rough for stroke in strokes)

    def go_to(self, step: int) -> list[QRectF]:
        """Ink on to a later step. Returns the rectangles that changed."""
        first = self.step
        if step == first:
            return []
        strokes = list(self._figure.strokes(first, step, draft=True))
        self.step = step
        self.provisional = self.provisional or bool(strokes)
        if step - first > _FEW_STEPS:
            self._ink_quickly(self.picture, strokes)
            return [self._figure.rect]
        with QPainter(self.picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for stroke in strokes:
                stroke.paint(painter)
        return covered(strokes)

    def refine(self, seconds: float) -> bool:
        """Work on the exact picture for a while. Returns whether it has now replaced the provisional one."""
        deadline = time.perf_counter() + seconds
        self._refining = self._refining or self._exact()
        for __ in self._refining:
            if time.perf_counter() > deadline:
                return False
        self._refining = None
        return True

    def _exact(self) -> Iterator[None]:
        if self._standing_in:
            backdrop = self._backdrop.copy()
            backdrop.fill(self._figure.look.theme.paper)
            with QPainter(backdrop) as painter:
                yield from self._figure.ground_slices(painter)
            self._backdrop = backdrop
            self._standing_in = False
        figure = self._figure
        step = self.step
        picture = self._backdrop.copy()
        for stroke in chain(figure.underlay(draft=False), figure.strokes(0, step)):
            count = max(1, len(stroke.segments))
            slices = max(1.0, _cost(stroke) / _SLICE)
            size = math.ceil(count / slices)
            for first in range(0, count, size):
                with QPainter(picture) as painter:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    stroke.paint(painter, slice(first, first + size))
                yield
        # The race may have played on meanwhile.
        played = self.step
        self.picture = picture
        self.step = step
        self.provisional = False
        self.go_to(played)
