"""The run of one cell of a map: its trail and its numbers."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from gdstudio.analysis.verdicts.escape import track_escapes
from gdstudio.analysis.verdicts.wording import SUMMARIES
from gdstudio.common.i18n import _
from gdstudio.common.numerals import listed, number_text, reading_text
from gdstudio.common.types import Array
from gdstudio.engine.problems.objective import VALIDATION_LOSSES
from gdstudio.engine.run.status import outcome
from gdstudio.engine.run.track import Track
from gdstudio.figures.catalogue import landscape_class
from gdstudio.figures.figure import Stroke
from gdstudio.figures.inset import with_plot_size
from gdstudio.figures.map.figure import MapFigure
from gdstudio.figures.map.scale import final_title
from gdstudio.plotting import segments
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.look import pen
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, farthest, label_mark, marker_mark, ring_mark
from gdstudio.plotting.text import name_text

_TRAIL_BLOCKS = 150  # a longer trail is thinned to the extremes of this many stretches


class MapPreview:
    """What is laid over a map for the cell under the pointer."""

    def __init__(self, figure: MapFigure, pixel_ratio: float) -> None:
        self.figure = figure
        self.look = figure.look
        self._ratio = pixel_ratio

    def marks(self, values: list[float], track: Track, pointer: QPointF) -> list[Mark]:
        figure = self.figure
        look = self.look
        x, y = figure.pixel_of(values[0], values[-1])
        marks = [ring_mark(x, y, look.px(6), pen(color, width * look.scale)) for color, width in self._halo]
        words = self.numbers(values, track)
        plot = figure.frame.rect
        if figure.request.over_starts and not figure.is_sweep:
            # The numbers keep to a corner, out of the trail's way.
            ends = (x, y), figure.pixels_of(*self._path(track)[:, -1])
            corners = [(across, down) for across in (plot.left(), plot.right()) for down in (plot.top(), plot.bottom())]
            corner = farthest(corners, ends)
            return [*self._trail(track, figure.frame), *marks, label_mark(look, words, *corner, plot, gap=8)]
        inset = self._inset(track, pointer) if figure.scene.problem.has_surface else []
        return [*marks, *inset, label_mark(look, words, pointer.x(), pointer.y(), figure.rect)]

    def numbers(self, values: list[float], track: Track) -> list[str]:
        request = self.figure.request
        given = zip(request.axes, values, strict=True)
        lines = [listed(f"{name_text(axis.label)} = {reading_text(value)}" for axis, value in given)]
        if not track.reached(request.steps):
            return [*lines, _("computing…")]
        history = track.history(request.steps)
        losses = history.losses
        status, step = outcome(track, request.steps)
        if status == "diverged" or status == "undefined":
            return [*lines, _(SUMMARIES[status]).format(step=step)]
        if track_escapes(track, request.steps, request.escape_level):
            return [*lines, _(SUMMARIES["escaping"])]
        below = losses <= request.target
        title = self.figure.scene.problem.loss_title
        target = _("reached {loss} at step {step}") if below.any() else _("never reached {loss}")
        lines.append(f"{final_title(title, request.steps)} = {reading_text(losses[-1])}")
        if VALIDATION_LOSSES in history.metrics:
            name = _("Validation loss")
            lines.append(f"{name} = {reading_text(history.metrics[VALIDATION_LOSSES][-1])}")
        return [*lines, target.format(loss=number_text(request.target), step=history.steps[below.argmax()])]

    @property
    def _halo(self) -> tuple[tuple[str, float], ...]:
        """A line on an outline shows on every colour of a map."""
        return (self.look.theme.paper, 4.5), (self.look.theme.ink, 2)

    def _path(self, track: Track) -> Array:
        """[axis, record], as on the contour view or the curve."""
        snapshot = self.figure.snapshot
        history = track.history(self.figure.request.steps)
        x, y = snapshot.on_surface(history.points)
        return np.stack([x, y if snapshot.surface.dimensions == 2 else history.losses])

    def _trail(self, track: Track, frame: Frame) -> list[Mark]:
        look = self.look
        path = self._path(track)
        x, y = frame.to_pixels(*path[:, segments.extremes(path, _TRAIL_BLOCKS)])
        shown = segments.clipped(segments.joined(x, y), frame.rect)
        reach = frame.rect.adjusted(-look.px(4), -look.px(4), look.px(4), look.px(4))
        marks = [Mark(reach, Stroke(pen(color, width * look.scale), shown).paint) for color, width in self._halo]
        if segments.inside(x[-1], y[-1], frame.rect):
            end = Marker(0, 4.5 * look.scale, look.theme.ink, look.theme.paper, 1.5 * look.scale)
            marks.append(marker_mark(end, x[-1], y[-1]))
        return marks

    @cached_property
    def _landscape(self) -> tuple[Frame, QImage]:
        """A small contour view or curve, without its margins."""
        figure = self.figure
        look = self.look
        ratio = self._ratio
        side = round(0.42 * min(figure.frame.width, figure.frame.height))
        small = with_plot_size(landscape_class(figure.scene), figure.snapshot, look, side, side)
        frame = small.frame
        image = QImage(math.ceil(side * ratio), math.ceil(side * ratio), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        with QPainter(image) as painter:
            painter.translate(-frame.left, -frame.top)
            small.paint_ground(painter)
        return frame, image

    def _inset(self, track: Track, pointer: QPointF) -> list[Mark]:
        """In the corner that is farthest from the pointer, but never over the foot of a sweep's curve."""
        frame, image = self._landscape
        plot = self.figure.frame.rect
        gap = self.look.px(8)
        left = plot.left() + gap if pointer.x() > plot.center().x() else plot.right() - gap - frame.width
        high = self.figure.is_sweep or pointer.y() > plot.center().y()
        top = plot.top() + gap if high else plot.bottom() - gap - frame.height
        frame = Frame(round(left), round(top), frame.width, frame.height, frame.x, frame.y)
        border = frame.rect.adjusted(-0.5, -0.5, 0.5, 0.5)

        def paint(painter: QPainter) -> None:
            painter.drawImage(frame.left, frame.top, image)
            painter.setPen(pen(self.look.theme.ink, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(border)

        return [Mark(border.adjusted(-1, -1, 1, 1), paint), *self._trail(track, frame)]
