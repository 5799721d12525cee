"""One input: the data, with each run's current prediction and its earlier ones fading."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gdstudio.common.i18n import _
from gdstudio.common.numerals import loss_text
from gdstudio.common.types import Array, Span
from gdstudio.engine.problems.dataset import Dataset, Indices
from gdstudio.figures.data.dots import dots
from gdstudio.figures.data.key import Key, split_entries
from gdstudio.figures.data.learned import LearnedFigure
from gdstudio.figures.data.row_style import class_marker, plain_marker
from gdstudio.figures.data.tracing import SAMPLE_COUNTS, traced
from gdstudio.figures.figure import Stroke
from gdstudio.figures.run_style import run_color, run_marker
from gdstudio.plotting.frame import Axis, Frame, Plot, padded
from gdstudio.plotting.look import pen
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, label_mark, line_marks, marker_mark
from gdstudio.plotting.segments import clipped, holds, joined
from gdstudio.plotting.text import draw_text, elided, text_width
from gdstudio.session.snapshot import Hover
from gdstudio.work.remembering import remembered

LARGE_POINTS = 300  # more are drawn small
_QUICK_POINTS = 3000  # more are too slow for a frame, and too crowded to pick one
# These are shared among the runs.
_EARLIER_LINES = 64
_EARLIER_SEGMENTS_IN_PASSING = 1200
_MICROSECONDS_IN_PASSING = 4000
_MICROSECONDS_FOR_EARLIER = 15_000
# The axis would cut a title that is longer than this share of it.
_TITLE_SHARE = 0.6
_TITLE_LINE = 16


@remembered()
def _data_ranges(dataset: Dataset) -> tuple[Span, Span]:
    heights = np.array([0, 1]) if dataset.classes else dataset.y
    return padded(dataset.x.min(), dataset.x.max(), 0.08), padded(heights.min(), heights.max(), 0.25)


class FitFigure(LearnedFigure):
    """The data, with the curve that each run predicts. For two classes, that is the probability of the second."""

    # It stands in for the exact picture.
    _draft = False

    @cached_property
    def frame(self) -> Frame:
        look = self.look
        across, up = _data_ranges(self.dataset)
        x = Axis(across, "" if self._title_below else self.names[0])
        y = Axis(up, f"P({self.class_names[1]})" if self.class_names else self.names[1])
        frame = Frame.within(self.size, look, x, y)
        foot = look.px(_TITLE_LINE) * self._title_below + self._key(0).height
        return replace(frame, height=max(8, frame.height - foot))

    @cached_property
    def _title_below(self) -> bool:
        """A long title has a line of its own."""
        unlabelled = Axis((0, 1))
        width = Frame.within(self.size, self.look, unlabelled, unlabelled).width
        return text_width(self.names[0], self.look.font(13, bold=True)) > _TITLE_SHARE * width

    def _key(self, top: float) -> Key:
        entries = split_entries(self.look) if self.dataset.validation_rows.size else []
        return Key(self.look, entries, QRectF(0, top, self.size[0], 0))

    def plots(self) -> list[Plot]:
        return [Plot(self.frame)]

    def backdrop_key(self) -> Hashable:
        return self.dataset, self.names, self.frame

    def stand_in(self) -> "FitFigure | None":
        if len(self.dataset.y) <= _QUICK_POINTS:
            return None
        likeness = FitFigure(self.snapshot, self.look, self.size)
        likeness._draft = True
        return likeness

    def backdrop_slices(self, painter: QPainter) -> Iterator[None]:
        self._paint_foot(painter)
        count = len(self.dataset.y)
        if count <= LARGE_POINTS:
            return
        rows = np.random.RandomState(0).randint(count, size=_QUICK_POINTS) if self._draft else slice(None)
        held_out = self.held_out[rows]
        x = self.dataset.x[rows, 0]
        y = self.dataset.y[rows]
        theme = self.look.theme
        training = Marker(0, 1.3 * self.look.scale, theme.ink, theme.muted, 0.8)
        validation = plain_marker(self.look, 2 * self.look.scale, held_out=True)
        for marker, chosen in ((training, ~held_out), (validation, held_out)):
            for pixels in dots(self.frame, x[chosen], y[chosen]):
                marker.paint(painter, pixels.tolist())
                yield

    def _paint_foot(self, painter: QPainter) -> None:
        look = self.look
        top = self.size[1] - self._key(0).height - look.px(2)
        self._key(top).paint(painter)
        if self._title_below:
            font = look.font(12, bold=True)
            right = self.frame.rect.right()
            title = elided(self.names[0], font, right - look.px(4))
            draw_text(painter, right, top - look.px(_TITLE_LINE) / 2, title, font, look.theme.ink, anchor=1)

    # The rows.

    def data_pixels(self, rows: slice | Indices = slice(None)) -> Array:
        x, y = self.frame.to_pixels(self.dataset.x[rows, 0], self.dataset.y[rows])
        return np.column_stack([x, y])

    @property
    def _dot_radius(self) -> float:
        return (3.6 if len(self.dataset.y) <= LARGE_POINTS else 1.3) * self.look.scale

    @cached_property
    def _large_dots(self) -> list[tuple[Marker, list[list[float]]]]:
        """They lie over the curves."""
        if len(self.dataset.y) > LARGE_POINTS:
            return []
        pixels = self.data_pixels()
        groups = []
        for hollow in (False, True):
            chosen = self.held_out == hollow
            if not self.class_names:
                groups.append((plain_marker(self.look, self._dot_radius, held_out=hollow), pixels[chosen].tolist()))
            for index in range(len(self.class_names)):
                marker = class_marker(self.look, index, self._dot_radius, held_out=hollow)
                groups.append((marker, pixels[chosen & (self.dataset.y == index)].tolist()))
        return groups

    def row_at(self, point: QPointF) -> int | None:
        if len(self.dataset.y) > _QUICK_POINTS:
            return None
        return self.nearest(self.data_pixels(), point, self.look.px(9))

    def _paint_batch(self, painter: QPainter, rows: Indices) -> None:
        scale = self.look.scale
        color = run_color(self.look, self.scene, self.scene.selected)
        marker = Marker(0, self._dot_radius + 2 * scale, color, self.look.theme.ink, 1.5 * scale)
        for pixels in dots(self.frame, self.dataset.x[rows, 0], self.dataset.y[rows]):
            marker.paint(painter, pixels.tolist())

    # The curves.

    @property
    def _straight(self) -> bool:
        return self.predictor.linear and not self.class_names

    def curves(self, points: Array, samples: int = SAMPLE_COUNTS[-1]) -> list[Array]:
        """For each of [point, parameter], segments in pixels from left to right."""
        x = np.linspace(*self.frame.x.span, 2 if self._straight else samples)
        predictor = self.predictor
        y = predictor.probabilities(points, x)[..., 1] if self.class_names else predictor.values(points, x)
        across = np.asarray(self.frame.to_pixels(x, 0.0)[0])
        downs = np.asarray(self.frame.to_pixels(0.0, np.clip(y, -1e145, 1e145))[1])
        if self._straight:
            return list(joined(np.broadcast_to(across, downs.shape), downs))
        return [traced(across, down) for down in downs]

    @cached_property
    def _traced(self) -> dict[tuple[int, int], dict[int, Array]]:
        """By run and count of samples, and then by record."""
        return {}

    def _recorded_curves(self, run: int, records: list[int], samples: int) -> list[Array]:
        """Those of the last frame are kept, as the next mostly has the same."""
        known = self._traced.get((run, samples), {})
        if new := [record for record in records if record not in known]:
            points = self.snapshot.history(run).points[new]
            known |= zip(new, self.curves(points, samples), strict=True)
        self._traced[run, samples] = {record: known[record] for record in records}
        return [known[record] for record in records]

    def _curve_between_steps(self, run: int, position: float, samples: int) -> Array | None:
        """Where each step is recorded, the curve glides from one to the next."""
        step = int(position)
        history = self.snapshot.history(run)
        record = self.record_of(run, step)
        following = self.record_of(run, step + 1)
        if position == step or following == record or history.steps[record] != step:
            return None
        before, after = history.points[[record, following]]
        return self.curves((before + (position - step) * (after - before))[None], samples)[0]

    def _history_of_curves(self, run: int, position: float, samples: int) -> list[Array]:
        """Every record while they are few; then every second, fourth and so on, so that lines stay put."""
        lines = _EARLIER_LINES
        if not self._straight:
            lines = min(lines // 4, int(_MICROSECONDS_FOR_EARLIER / (samples * self.predictor.row_cost)))
        depth = min(max(lines // len(self.snapshot.racing), 1), 32)
        last = self.record_of(run, int(position))
        stride = 2 ** (max(last - 1, 0) // depth).bit_length()
        curves = self._recorded_curves(run, [*range(0, last, stride), last], samples)
        gliding = self._curve_between_steps(run, position, samples)
        return curves if gliding is None else [*curves, gliding]

    def marks(self, position: float) -> list[Mark]:
        return self._marks(position, self.batch(int(position)), SAMPLE_COUNTS[-1], math.inf)

    def passing_marks(self, position: float) -> list[Mark]:
        runs = max(1, len(self.snapshot.racing))
        affordable = _MICROSECONDS_IN_PASSING / (runs * self.predictor.row_cost)
        samples = max((count for count in SAMPLE_COUNTS if count <= affordable), default=SAMPLE_COUNTS[0])
        batch = self.batch(int(position))[:LARGE_POINTS]
        return self._marks(position, batch, samples, _EARLIER_SEGMENTS_IN_PASSING / runs)

    def _marks(self, position: float, batch: Indices, samples: int, earlier_segments: float) -> list[Mark]:
        look = self.look
        rect = self.frame.rect
        racing = self.snapshot.racing
        earlier = []
        current = []
        tips = []
        read_step = self.step_to_read(int(position))
        for place, run in enumerate(racing):
            color = run_color(look, self.scene, run)
            *olds, curve = self._history_of_curves(run, position, samples)
            spent = 0
            for age, old in enumerate(reversed(olds)):
                spent += len(old)
                if spent > earlier_segments:
                    break
                earlier.append(Stroke(pen(color, look.scale, round(0.27 + 0.35 * 0.85**age, 2)), clipped(old, rect)))
            current.append(Stroke(pen(color, look.trail_width), clipped(curve, rect)))
            x = rect.left() + rect.width() * (0.92 - 0.84 * place / max(len(racing), 8))
            left, left_y, right, right_y = curve[curve[:, 2].searchsorted(x)].tolist()
            y = left_y + (right_y - left_y) * (x - left) / (right - left)
            if holds(rect, x, y):
                tips.append(marker_mark(run_marker(look, self.scene, run), x, y))
            elif not len(current[-1].segments) and math.isfinite(y):
                tips += self._pointer(run, x, upwards=y < rect.top())

        def paint(painter: QPainter) -> None:
            for stroke in (*earlier, *current):
                stroke.paint(painter)
            for marker, pixels in self._large_dots:
                marker.paint(painter, pixels)
            self._paint_batch(painter, batch)
            self._paint_caption(painter, read_step)

        return [Mark(self.rect, paint), *tips]

    def _pointer(self, run: int, x: float, *, upwards: bool) -> list[Mark]:
        """For a line that misses the plot: its marker, hollow as in other panes, with an arrow to where it is."""
        look = self.look
        rect = self.frame.rect
        edge, inwards = (rect.top(), look.scale) if upwards else (rect.bottom(), -look.scale)
        tip = x, edge + 2 * inwards
        arrow = [
            (*tip, x + across * look.scale, edge + along * inwards) for across, along in ((0, 18), (-4, 8), (4, 8))
        ]
        return [
            *line_marks(arrow, pen(run_color(look, self.scene, run), 2 * look.scale), rect),
            marker_mark(run_marker(look, self.scene, run, hollow=True), x, edge + 22 * inwards),
        ]

    def hover_marks(self, hover: Hover, step: int, *, pointed: bool) -> list[Mark]:
        (curve,) = self.curves(self.point_of(*hover)[None])
        return line_marks(curve, pen(self.look.theme.ink, 1.5 * self.look.scale), self.frame.rect)

    def probe_marks(self, place: tuple[float, ...], pointer: QPointF | None) -> list[Mark]:
        """The fit that those parameters give."""
        if self.snapshot.section or len(place) != self.scene.problem.size:
            return []
        (curve,) = self.curves(np.array([place]))
        return line_marks(curve, pen(self.look.theme.ink, 2 * self.look.scale), self.frame.rect)

    # The caption.

    def caption(self, run: int, step: int) -> list[str]:
        """The run's loss, as in the legend, and a linear model's equation."""
        losses = self.snapshot.history(run).losses
        loss = loss_text(losses[self.record_of(run, step)], losses[0])
        equations = [" ".join(terms) for terms in self.equations(run, step)]
        if "loss" in self.scene.view.omit:
            return equations
        problem = self.scene.problem
        title = _("{loss} + penalty") if problem.l1 or problem.l2 else "{loss}"
        return [f"{title.format(loss=problem.loss_title)} {loss}", *equations]

    def _paint_caption(self, painter: QPainter, step: int) -> None:
        look = self.look
        run = self.scene.selected
        font = self.look.font(12)
        right = self.frame.rect.right()
        room = right - look.px(36) - text_width(self.frame.y.title, look.font(bold=True))
        caption = self.caption(run, step)
        if not caption:
            return
        error, *equation = caption
        text = "   ".join([error, *equation])
        if equation and text_width(text, font) > room:
            text = error
            label_mark(look, equation, self.frame.left, self.frame.top, self.frame.rect, gap=4).paint(painter)
        text = elided(text, font, room)
        draw_text(painter, right, look.px(14), text, font, look.theme.ink, anchor=1)
        run_marker(look, self.scene, run, 4.5).paint(
            painter, [(right - text_width(text, font) - look.px(10), look.px(14))]
        )
