"""A figure in which each run leaves a trail."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPen

from gdstudio.common.types import Array
from gdstudio.figures.figure import PlotFigure, Stroke
from gdstudio.figures.hover_card import hover_lines
from gdstudio.figures.run_style import run_color, run_marker
from gdstudio.figures.trail_points import Steps, Trail, side_by_side
from gdstudio.plotting import segments
from gdstudio.plotting.look import pen
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, label_mark, line_marks, marker_marks, ring_mark
from gdstudio.plotting.tints import mixed
from gdstudio.session.snapshot import Hover

_TOGETHER_UP_TO = 8  # steps; this few are placed for all runs in one go
_PLACED_AHEAD = 60  # steps
_DASH_PERIOD = 6  # line widths
_LEAP_OPACITY = 0.25
_DRAFT_POINTS = 12_000
_SEARCH_POINTS = 100_000
_SHORT_STEPS = 60
_SHORT_RUNS = 12


def _dashed(line: QPen, share: float) -> QPen:
    if share == 1:
        return line
    line = QPen(line)
    line.setCapStyle(Qt.PenCapStyle.FlatCap)
    line.setDashPattern([_DASH_PERIOD * share, _DASH_PERIOD * (1 - share)])
    return line


class _Stretch(NamedTuple):
    """The racing runs over some steps, in pixels."""

    first: int
    last: int
    # [run, step]
    x: Array
    y: Array
    lines: Array
    # No run leaves the plot.
    inside: bool


class TrailFigure(PlotFigure):
    """A plot in which each run leaves a line with dots on it, and has a marker at its head."""

    # The horizontal axis is the step.
    against_step: ClassVar[bool] = False
    _stretch: _Stretch | None = None

    def trail(self, run: int) -> Trail:
        """The two series of the run's history that this figure plots."""
        raise NotImplementedError

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The pixels for values of a trail."""
        return self.frame.to_pixels(x, y)

    def racing_between(self, first: int, last: int) -> tuple[Array, Array]:
        """The racing runs' values as [run, step]; NaN where a run has ended."""
        trails = [self.trail(run) for run in self.snapshot.racing]
        return side_by_side(trails, np.arange(first, last + 1))

    def _pixels_at(self, run: int, steps: Steps) -> tuple[Array, Array]:
        """Between two records the way is straight on the screen, even along a logarithmic axis."""
        trail = self.trail(run)
        if trail.has_every_step:
            return self.place(*trail.at(steps))
        return self._placed(trail.around(steps.item(0), steps.item(-1))).at(steps)

    def _placed(self, trail: Trail) -> Trail:
        return Trail(trail.steps, *self.place(*trail.values))

    def _racing_pixels(self, steps: Steps) -> tuple[Array, Array]:
        """As [run, step]."""
        trails = [self.trail(run) for run in self.snapshot.racing]
        if all(trail.has_every_step for trail in trails):
            return self.place(*side_by_side(trails, steps))
        return side_by_side([self._placed(trail.around(steps.item(0), steps.item(-1))) for trail in trails], steps)

    def _covering(self, first: int, last: int) -> _Stretch:
        """Placing many steps costs hardly more than placing one, so most frames find theirs ready."""
        if not (self._stretch and self._stretch.first <= first and last <= self._stretch.last):
            last = max(last, min(first + _PLACED_AHEAD, self.snapshot.reached))
            x, y = self._racing_pixels(np.arange(first, last + 1))
            inside = bool(segments.inside(x, y, self.bounds).all())
            self._stretch = _Stretch(first, last, x, y, segments.joined(x, y), inside)
        return self._stretch

    @cached_property
    def bounds(self) -> QRectF:
        """Ink and heads stay within this."""
        return self.frame.rect.adjusted(-0.5, -0.5, 0.5, 0.5)

    @property
    def line_width(self) -> float:
        return self.look.trail_width

    @cached_property
    def _styles(self) -> dict[int, tuple[QPen, Marker, Marker]]:
        """Each run's line, dot and head. Earlier runs get larger markers, so they show beneath later ones."""
        styles = {}
        racing = self.snapshot.racing
        for place, run in enumerate(racing):
            later_runs = len(racing) - 1 - place
            extra = 0 if self.against_step else later_runs / max(len(racing) - 1, 3)
            line = pen(run_color(self.look, self.scene, run), self.line_width)
            dot = run_marker(self.look, self.scene, run, 3.6 + 1.3 * extra)
            head = run_marker(self.look, self.scene, run, 6 + 2 * extra)
            styles[run] = line, dot, head
        return styles

    @cached_property
    def _short_race(self) -> bool:
        """Single steps can be seen: each gets a dot, and one that several runs share shows all their colours."""
        scene = self.scene
        all_recorded = scene.record_interval == 1 and not scene.timeline.counts_epochs
        return all_recorded and scene.steps <= _SHORT_STEPS and len(self.snapshot.racing) <= _SHORT_RUNS

    @cached_property
    def _dot_spacing(self) -> tuple[int, list[int]]:
        """Steps between dots, and each run's turn, so that runs that overlap can be told apart."""
        count = len(self.snapshot.racing)
        every = 1
        if self.against_step or not self._short_race:
            every = max(count, self.scene.steps // (6 if self.against_step else 12))
        return every, [place * every // count for place in range(count)]

    def _dotted(self, place: int, first: int, last: int) -> range:
        """The steps after `first` that get a dot."""
        every, turns = self._dot_spacing
        return range(first + 1 + (turns[place] - first) % every, last + 1, every)

    def underlay(self, *, draft: bool) -> Iterator[Stroke]:
        snapshot = self.snapshot
        for run in snapshot.visible if snapshot.previewing else snapshot.ghosts:
            tint = mixed(run_color(self.look, self.scene, run), self.look.theme.paper, 0.5)
            yield from self._trail(run, pen(tint, 0.75 * self.look.trail_width), 0, snapshot.reached, draft)

    def strokes(self, first: int, last: int, *, draft: bool = False) -> Iterator[Stroke]:
        if not first < last or not self.snapshot.racing:
            return
        if last - first <= _TOGETHER_UP_TO or self._short_race:
            yield from self._short_strokes(first, last)
            return
        for run, (line, _dot, _head) in self._styles.items():
            yield from self._sparing(run, self._trail(run, line, first, last, draft))
        yield from self._dots(first, last)

    def _dots(self, first: int, last: int) -> Iterator[Stroke]:
        """All runs' are placed in one go."""
        ends = [self.snapshot.last_step(run, last) for run in self._styles]
        dotted = [self._dotted(place, first, end) for place, end in enumerate(ends)]
        if not any(dotted):
            return
        steps = np.array(sorted(chain(*dotted)))
        x, y = self._racing_pixels(steps)
        shown = segments.inside(x, y, self.bounds)
        points = np.stack([x, y], axis=-1)
        for place, (line, dot, _head) in enumerate(self._styles.values()):
            own = steps.searchsorted(dotted[place])
            yield Stroke(line, np.empty((0, 4)), dot, points[place, own[shown[place, own]]])

    def _sparing(self, run: int, strokes: Iterable[Stroke]) -> Iterator[Stroke]:
        """A diverging run's leaps from edge to edge are drawn fine, or they would bury the other runs."""
        if self.against_step or run not in self.snapshot.diverging:
            yield from strokes
            return
        fine = pen(run_color(self.look, self.scene, run), self.look.scale, _LEAP_OPACITY)
        for stroke in strokes:
            lines = stroke.segments
            has_end_in_view = segments.inside(lines[:, 0::2], lines[:, 1::2], self.frame.rect).any(axis=1)
            yield replace(stroke, pen=fine, segments=lines[~has_end_in_view])
            yield replace(stroke, segments=lines[has_end_in_view])

    def _shown(self, x: Array, y: Array) -> Array:
        return np.column_stack([x, y])[segments.inside(x, y, self.bounds)]

    def _short_strokes(self, first: int, last: int) -> Iterator[Stroke]:
        start, __, x, y, lines, inside = self._covering(first, last)
        styles = self._styles.values()
        lines = lines[:, first - start : last - start]
        if inside and not self._short_race:
            yield from map(Stroke, (line for line, _dot, _head in styles), lines)
        else:
            for (run, (line, _dot, _head)), parts in zip(self._styles.items(), self._shared(lines), strict=True):
                yield from self._sparing(run, (Stroke(_dashed(line, share), part) for share, part in parts))
        for place, (line, dot, _head) in enumerate(styles):
            if steps := self._dotted(place, first, last):
                dots = np.array(steps) - start
                yield Stroke(line, np.empty((0, 4)), dot, self._shown(x[place, dots], y[place, dots]))

    def _shared(self, lines: Array) -> list[list[tuple[float, Array]]]:
        """Each run's clipped segments, of `lines[run, step]`, grouped by the share of their length that it draws."""
        clip = partial(segments.clipped, rect=self.bounds)
        if not self._short_race:
            within = segments.inside(lines[..., 0::2], lines[..., 1::2], self.bounds)
            whole = within.all()
            return [[(1, own if whole or within[place].all() else clip(own))] for place, own in enumerate(lines)]
        alike = np.abs(lines[:, None] - lines).max(axis=-1) < self.look.trail_width
        later = np.triu(np.ones((len(lines),) * 2, bool))[..., None]
        shares = (alike & later).sum(axis=1) / np.maximum(alike.sum(axis=1), 1)
        return [
            [(share, clip(own[mine == share])) for share in sorted(set(mine.tolist()) - {0})]
            for own, mine in zip(lines, shares, strict=True)
        ]

    def _trail(self, run: int, line: QPen, first: int, last: int, draft: bool) -> Iterator[Stroke]:
        trail = self.trail(run).around(first, last)
        count = len(trail.steps)
        if count < 2:
            return
        blocks = self._blocks(trail, draft=draft)

        def extremes() -> NDArray[np.intp]:
            rows = trail.y[None] if self.against_step else np.stack(trail.values)
            return segments.extremes(rows, blocks)

        if draft:
            topic = "draft", type(self).__name__
            kept = self.snapshot.remembered(run, topic, (first, count, blocks), extremes)
        else:
            kept = extremes()
        yield from self.lines(line, trail.picked(kept), (first, last), rough=draft and len(kept) < count)

    def _blocks(self, trail: Trail, *, draft: bool) -> int:
        """A trail is thinned to the extremes of this many blocks of records."""
        if not self.against_step:
            return _DRAFT_POINTS // (4 * len(self.snapshot.visible)) if draft else len(trail.steps)
        # A draft's blocks outlast small changes of size. Each is as wide as its two lines, one up and one down.
        across = math.ceil(self.frame.width / 120) * 20 if draft else self.frame.width / 1.5
        steps = int(trail.steps[-1] - trail.steps[0]) + 1
        return int(across * steps / self.scene.steps) + 1

    def lines(self, line: QPen, trail: Trail, steps: tuple[int, int], *, rough: bool) -> Iterator[Stroke]:
        """The trail's ink from the first of `steps` to the second."""
        x, y = self._placed(trail).cut(*steps).values
        kept = segments.thinned(x, y)
        shown = segments.clipped(segments.joined(x[kept], y[kept]), self.bounds)
        yield Stroke(line, segments.distinct(shown), rough=rough)

    def head_step(self, step: int) -> int:
        return step

    def marks(self, position: float) -> list[Mark]:
        if not self.snapshot.racing:
            return []
        step = self.head_step(int(position))
        # Of the way to the next step.
        share = position - step if self.head_step(step + 1) > step else 0
        stretch = self._covering(step, step + 1 if share else step)
        column = step - stretch.first
        x = stretch.x[:, column]
        y = stretch.y[:, column]
        if not share:
            return self._heads(x, y, all_inside=stretch.inside)
        head_x = x + share * (stretch.x[:, column + 1] - x)
        head_y = y + share * (stretch.y[:, column + 1] - y)
        begun = np.column_stack([x, y, head_x, head_y])
        return self._begun_lines(begun) + self._heads(head_x, head_y, all_inside=stretch.inside)

    def _begun_lines(self, begun: Array) -> list[Mark]:
        """Each run's segment from its last whole step to its head."""
        marks = []
        for (line, _dot, _head), parts in zip(self._styles.values(), self._shared(begun[:, None]), strict=True):
            for share, part in parts:
                marks += line_marks(part, _dashed(line, share), self.bounds)
        return marks

    def _heads(self, xs: Array, ys: Array, *, all_inside: bool) -> list[Mark]:
        """A run that has left the plot gets a hollow marker on its edge."""
        heads = []
        for (run, (_line, _dot, head)), x, y in zip(self._styles.items(), xs.tolist(), ys.tolist(), strict=True):
            if all_inside or segments.holds(self.bounds, x, y):
                heads.append((head, x, y))
            elif math.isfinite(x) and math.isfinite(y):
                hollow = run_marker(self.look, self.scene, run, hollow=True)
                heads.append((hollow, *self._on_edge(x, y)))
        return marker_marks(heads)

    def _on_edge(self, x: float, y: float) -> tuple[float, float]:
        """Where a run that has left the view is shown."""
        rect = self.bounds
        if self.against_step:
            return min(max(x, rect.left()), rect.right()), min(max(y, rect.top()), rect.bottom())
        across = x - rect.center().x()
        down = y - rect.center().y()
        excess = max(abs(across) / rect.width(), abs(down) / rect.height()) * 2
        return rect.center().x() + across / excess, rect.center().y() + down / excess

    def pixel_of(self, run: int, step: int) -> tuple[float, float]:
        step = self.snapshot.last_step(run, step)
        x, y = self._pixels_at(run, np.array([step]))
        return float(x[0]), float(y[0])

    def hover_at(self, point: QPointF, step: int) -> Hover | None:
        best = None
        nearest = self.look.px(60 if self.against_step else 16)
        for run in self.snapshot.visible[::-1] if self.bounds.contains(point) else ():
            last = self.snapshot.last_step(run, self.scene.steps if run in self.snapshot.ghosts else step)
            trail = self.trail(run).between(0, last)
            if not len(trail.steps):
                continue
            stride = 1 + len(trail.steps) * len(self.snapshot.visible) // _SEARCH_POINTS
            trail = trail.picked(slice(None, None, stride))
            x, y = self.place(*trail.values)
            distances = np.fmin(np.abs(x - point.x()) + np.abs(y - point.y()), np.inf)
            if distances.min() < nearest:
                best = Hover(run, int(trail.steps[distances.argmin()]))
                nearest = distances.min()
        return best

    def hover_marks(self, hover: Hover, step: int, *, pointed: bool) -> list[Mark]:
        look = self.look
        x, y = self.pixel_of(hover.run, self.head_step(hover.step))
        marks = []
        if self.against_step:
            across = self.frame.to_pixels(float(hover.step), 0.0)[0]
            guide = [(across, self.bounds.top(), across, self.bounds.bottom())]
            marks += line_marks(guide, pen(look.theme.muted, look.scale, 0.7), self.bounds)
        if segments.holds(self.bounds, x, y):
            marks.append(ring_mark(x, y, look.px(9), pen(look.theme.ink, 2 * look.scale)))
            if pointed:
                marks.append(label_mark(look, self.card_lines(hover), x, y, self.rect))
        return marks

    def card_lines(self, hover: Hover) -> list[str]:
        return hover_lines(self.snapshot, hover)
