"""Panels that have the data's rows at the same places, over what each run predicts around them."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from gdstudio.common.i18n import _
from gdstudio.common.numerals import percent_text
from gdstudio.common.types import Array
from gdstudio.engine.problems.dataset import Indices
from gdstudio.figures.data.key import Entry, split_entries
from gdstudio.figures.data.panels import PanelFigure, Prediction
from gdstudio.figures.data.row_style import class_marker
from gdstudio.figures.run_style import run_color
from gdstudio.plotting.markers import Marker, paint_markers
from gdstudio.plotting.marks import Mark
from gdstudio.plotting.painting import clear_image

# More would hide the predictions under them.
_MOST_ROWS = 2000
_MOST_OF_BATCH = 128
_LIKELIEST_CLASSES = 3


class ScatterFigure(PanelFigure):
    """Its rows can be gripped in any panel. Unless a subclass says otherwise, they are marked by their classes."""

    def places(self, rows: Indices) -> tuple[Array, Array]:
        """On the two axes."""
        raise NotImplementedError

    def paint_ground_of(self, painter: QPainter, prediction: Prediction) -> None:
        """What lies under the rows."""
        raise NotImplementedError

    def kinds(self, rows: Indices) -> Indices:
        """Rows of one kind share a marker."""
        return self.dataset.y[rows].astype(np.intp)

    def marker(self, kind: int, radius: float, *, held_out: bool) -> Marker:
        return class_marker(self.look, kind, radius, held_out=held_out)

    def key_entries(self) -> list[Entry]:
        """The classes come first."""
        radius = 4.2 * self.look.scale
        entries = [Entry(name, class_marker(self.look, index, radius)) for index, name in enumerate(self.class_names)]
        if self.dataset.validation_rows.size:
            entries += split_entries(self.look)
        if self._rings_batch:
            entries.append(Entry(_("next batch"), self._ring(2.6 * self.look.scale)))
        return entries + self.sample_entries(_MOST_ROWS)

    def class_at(self, point: QPointF) -> int | None:
        """The class whose entry in the key is under the pointer."""
        rects = self.key.rects[: len(self.class_names)]
        return next((index for index, rect in enumerate(rects) if rect.contains(point)), None)

    @cached_property
    def rows(self) -> Indices:
        """Those that are drawn."""
        return self.sample(_MOST_ROWS)

    @cached_property
    def _radius(self) -> float:
        """As large as leaves most of the ground to be seen."""
        spacing = math.sqrt(self.panel.width * self.panel.height / len(self.rows))
        return round(min(max(0.22 * spacing, 1.3 * self.look.scale), 4.5 * self.look.scale), 1)

    def _pixels(self, rows: Indices) -> Array:
        return np.column_stack(self.panel.to_pixels(*self.places(rows)))

    def _paint_rows(self, painter: QPainter) -> None:
        pixels = self._pixels(self.rows)
        kinds = self.kinds(self.rows)
        held_out = self.held_out[self.rows]
        groups = []
        for hollow in (False, True):
            for kind in np.unique(kinds).tolist():
                marker = self.marker(kind, self._radius, held_out=hollow)
                groups.append((marker, pixels[(kinds == kind) & (held_out == hollow)].tolist()))
        paint_markers(painter, groups)

    @cached_property
    def _row_images(self) -> dict[float, QImage]:
        """By the device's pixel ratio."""
        return {}

    def _row_image(self, ratio: float) -> QImage:
        """The rows on clear ground, which all panels share."""
        if ratio not in self._row_images:
            image = clear_image(self.panel.width, self.panel.height, ratio)
            with QPainter(image) as painter:
                self._paint_rows(painter)
            self._row_images[ratio] = image
        return self._row_images[ratio]

    def paint_prediction(self, painter: QPainter, prediction: Prediction) -> None:
        self.paint_ground_of(painter, prediction)
        device = painter.device()
        if isinstance(device, QImage) and not painter.worldTransform().isScaling():
            painter.drawImage(0, 0, self._row_image(device.devicePixelRatio()))
        else:
            self._paint_rows(painter)

    def step_marks(self, step: int) -> list[Mark]:
        return super().step_marks(step) + self._batch_marks(step)

    @cached_property
    def _rings_batch(self) -> bool:
        """A large batch would only hide the picture, and a sample lacks some of its rows."""
        size = self.scene.plans[self.scene.selected].batch
        return bool(size and size <= _MOST_OF_BATCH and len(self.dataset.y) <= _MOST_ROWS)

    def _ring(self, row_radius: float) -> Marker:
        color = run_color(self.look, self.scene, self.scene.selected)
        return Marker(0, 1.9 * row_radius, "transparent", color, 0.5 * row_radius)

    def _batch_marks(self, step: int) -> list[Mark]:
        """In the selected run's panel."""
        run = self.scene.selected
        if not self._rings_batch or run not in self.frames or step >= self.scene.steps:
            return []
        frame = self.frames[run]
        ring = self._ring(self._radius)
        pixels = (self._pixels(self.batch(step)) + np.array([frame.left, frame.top])).tolist()
        reach = ring.reach + 1
        return [Mark(frame.rect.adjusted(-reach, -reach, reach, reach), lambda painter: ring.paint(painter, pixels))]

    def row_at(self, point: QPointF) -> int | None:
        rect = self.frame_at(point).rect
        if not (self.frames and rect.contains(point)):
            return None
        found = self.nearest(self._pixels(self.rows), point - rect.topLeft(), self._radius + self.look.px(2))
        return None if found is None else int(self.rows[found])

    def remark_at(self, point: QPointF, step: int) -> list[str]:
        """What the panel's run predicts there."""
        run = self.run_at(point)
        if run is None or not self.frames[run].rect.contains(point):
            return []
        inputs = self.frames[run].to_data(point)[: self.dataset.inputs]
        return [self.prediction_text(self.point_of(run, step), np.array([inputs]))]

    def prediction_text(self, point: Array, x: Array) -> str:
        chances = self.predictor.probabilities(point, x)[0, 0]
        likeliest = np.argsort(-chances)[:_LIKELIEST_CLASSES]
        return ",  ".join(f"{self.class_names[index]}: {percent_text(round(chances[index], 3))}" for index in likeliest)
