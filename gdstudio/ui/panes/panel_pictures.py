"""The runs' panels as kept pixels, renewed a few milliseconds' worth at a time."""

import math
import time
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPainter

from gdstudio.common.types import Array
from gdstudio.figures.data.panels import PanelFigure, Prediction
from gdstudio.plotting.marks import Mark


class _Picture(NamedTuple):
    """One run's panel, as it is at a point."""

    point: Array
    draft: bool
    mark: Mark


class _Pending(NamedTuple):
    """A picture that is being made."""

    figure: PanelFigure
    run: int
    point: Array
    draft: bool
    predicting: Iterator[Prediction | None]


def _pixels(figure: PanelFigure, prediction: Prediction, ratio: float) -> Mark:
    cell = figure.cell(prediction.run)
    image = QImage(math.ceil(cell.width() * ratio), math.ceil(cell.height() * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(figure.look.theme.paper)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-cell.topLeft())
        figure.paint_cell(painter, prediction)
    return Mark(cell, lambda painter: painter.drawImage(cell.topLeft(), image))


class PanelPictures:
    """A panel that is behind keeps its last picture until its turn comes."""

    def __init__(self) -> None:
        # By run, from the oldest to the newest.
        self._pictures: dict[int, _Picture] = {}
        self._subject: Hashable = None
        self._ratio = 1.0
        self._pending: _Pending | None = None

    def keep_only(self, subject: Hashable, ratio: float) -> None:
        """`subject` is all that a picture depends on, besides its run's point."""
        if (subject, ratio) != (self._subject, self._ratio):
            self._pictures = {}
            self._pending = None
        self._subject = subject
        self._ratio = ratio

    @property
    def marks(self) -> list[Mark]:
        return [picture.mark for picture in self._pictures.values()]

    @property
    def drafts(self) -> list[int]:
        return [run for run, picture in self._pictures.items() if picture.draft]

    def behind(self, figure: PanelFigure, step: int) -> list[int]:
        """The runs whose pictures are missing or of another point, those that have waited longest first."""
        missing = [run for run in figure.frames if run not in self._pictures]
        pictures = self._pictures.items()
        return missing + [run for run, old in pictures if not np.array_equal(old.point, figure.point_of(run, step))]

    def renew(self, figure: PanelFigure, step: int, seconds: float, *, exact: bool) -> None:
        """Catch up with drafts. With `exact`, go on to replace them."""
        deadline = time.perf_counter() + seconds
        behind = self.behind(figure, step)
        if self._pending and not self._pending.draft and (behind or not exact):
            self._pending = None
        while time.perf_counter() < deadline:
            if self._pending is None:
                waiting = behind or (self.drafts if exact else [])
                if not waiting:
                    return
                self._pending = self._begin(figure, waiting[0], step, draft=bool(behind))
            pending = self._pending
            if prediction := next(pending.predicting):
                self._pending = None
                self._pictures.pop(pending.run, None)
                mark = _pixels(pending.figure, prediction, self._ratio)
                self._pictures[pending.run] = _Picture(pending.point, pending.draft, mark)
                behind = self.behind(figure, step)

    @staticmethod
    def _begin(figure: PanelFigure, run: int, step: int, *, draft: bool) -> _Pending:
        predicting = figure.predicting(run, figure.record_of(run, step), draft=draft)
        return _Pending(figure, run, figure.point_of(run, step).copy(), draft, predicting)
