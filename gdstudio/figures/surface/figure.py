"""The landscape in three dimensions, with the runs moving on it."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gdstudio.common.types import Array
from gdstudio.figures.annotations import Annotator
from gdstudio.figures.axis_titles import loss_title
from gdstudio.figures.figure import Stroke
from gdstudio.figures.landscape.levels import LEVEL_CELLS
from gdstudio.figures.landscape.plane import PlaneFigure
from gdstudio.figures.landscape.relief import Grid, Relief
from gdstudio.figures.landscape.section_relief import thinned_relief
from gdstudio.figures.run_style import run_marker
from gdstudio.figures.surface.camera import TALL, Camera, Horizon
from gdstudio.figures.surface.draping import Draping
from gdstudio.figures.surface.height_scale import HeightScale, height_scale
from gdstudio.figures.surface.mesh import paint_mesh, palette
from gdstudio.figures.surface.terrain import WIRES, Terrain, rings_of, terrain_of
from gdstudio.figures.surface.walls import Ruler, Walls, floor_ruler
from gdstudio.figures.trail_points import Trail
from gdstudio.lesson.annotation import Annotation
from gdstudio.lesson.view import Orbit
from gdstudio.plotting import segments
from gdstudio.plotting.colour_bar import BAR_MARGIN, paint_colour_bar
from gdstudio.plotting.frame import Axis, Frame
from gdstudio.plotting.look import THEMES, Look, pen
from gdstudio.plotting.marks import Mark, line_marks, marker_mark
from gdstudio.plotting.tints import mixed
from gdstudio.session.snapshot import Snapshot

_COARSE = 2 * WIRES + 1
_FINE = 12 * WIRES + 1
_SCALE_CELLS = 65, 65
_TOGETHER_UP_TO = 300  # steps; this few are laid on the ground for all runs in one go
_EXACT_UP_TO = 50  # rows; on larger tables, trails take their heights from the mesh
_MOST_PIECES = 30_000
_DRAFT_PIECES = 1200
# Trails are thinned and clipped on a floor of this many pixels each way, as they are on the contour view.
_FLOOR = 2000
_FLOOR_RECT = QRectF(-0.5, -0.5, _FLOOR + 1, _FLOOR + 1)


def _flat_ended(line: QPen) -> QPen:
    """Its segments do not overlap where they meet."""
    line = QPen(line)
    line.setCapStyle(Qt.PenCapStyle.FlatCap)
    return line


class SurfaceFigure(PlaneFigure):
    """The surface as a shaded mesh in a box, with the trails laid on it."""

    def __init__(
        self, snapshot: Snapshot, look: Look, size: tuple[int, int], *, orbit: Orbit | None = None, moving: bool = False
    ) -> None:
        super().__init__(snapshot, look, size)
        self.orbit = orbit or self.scene.view.orbit
        # The camera is on the move, so the coarse mesh serves.
        self.moving = moving

    @cached_property
    def frame(self) -> Frame:
        x, y = map(Axis, self.snapshot.wanted_ranges, self.axis_names)
        return Frame.within(self.plot_size, self.look, x, y, right=BAR_MARGIN)

    @cached_property
    def bounds(self) -> QRectF:
        return QRectF(0, 0, self.frame.rect.right() + self.look.px(4), self.plot_size[1])

    @cached_property
    def scale(self) -> HeightScale:
        outline = self.outline(self.outline_grids[0])
        return height_scale(outline, self.snapshot.landscape.minima, self.scene.view.log_height)

    @cached_property
    def relief(self) -> Relief:
        if self.supplied and not self.moving:
            return self.supplied.relief
        if self.supplied and self._interpolates:
            return thinned_relief(self.supplied.relief, _COARSE)
        return self.quick_relief(Grid(self.frame.ranges, (_COARSE, _COARSE)))

    @cached_property
    def terrain(self) -> Terrain:
        return terrain_of(self.relief, self.scale)

    def _focus(self) -> tuple[float, float, float]:
        """The lowest minimum in view, or else the middle of the box."""
        for x, y, loss in self.snapshot.landscape.minima:
            across, up = map(float, self._on_floor(np.array(x), np.array(y)))
            if _FLOOR_RECT.contains(across, up):
                return across / _FLOOR, up / _FLOOR, float(self.scale.heights(np.array(loss)))
        return 0.5, 0.5, 0.5

    @cached_property
    def camera(self) -> Camera:
        rect = self.frame.rect
        for_labels = min(self.look.px(14), rect.height() / 2)
        return Camera(self.orbit, rect.adjusted(0, 0, 0, -for_labels), self._focus())

    @cached_property
    def horizon(self) -> Horizon:
        return Horizon.over(self.terrain, self.camera)

    @property
    def fine_grid(self) -> Grid:
        return Grid(self.frame.ranges, (_FINE, _FINE))

    @property
    def outline_grids(self) -> tuple[Grid, Grid, Grid]:
        """For the scale of heights, and for the levels: of the view, and of the view before zooming."""
        view = self.frame.ranges
        home = self.snapshot.landscape.ranges
        return Grid(view, _SCALE_CELLS), Grid(view, LEVEL_CELLS), Grid(home, LEVEL_CELLS)

    def backdrop_key(self) -> Hashable:
        return super().backdrop_key(), self.orbit, self.scale, self.terrain

    def stand_in(self) -> "SurfaceFigure | None":
        return None if self.moving or not self.supplied else SurfaceFigure(self.snapshot, self.look, self.size)

    def _rulers(self) -> tuple[Ruler, Ruler, Ruler]:
        floor_ticks = min(max(3.5, self.camera.unit / self.look.px(60)), 12)
        height_ticks = max(5.5, floor_ticks * TALL * 1.3)
        height = Ruler(*self.scale.ticks(loss_title(self.scene), height_ticks))
        return floor_ruler(self.frame.x, floor_ticks), floor_ruler(self.frame.y, floor_ticks), height

    def backdrop_slices(self, painter: QPainter) -> Iterator[None]:
        look = self.look
        shades = palette(look, self.scene.view.colors)
        walls = Walls(self.camera, look, self.bounds, self._rulers())
        walls.paint(painter)
        yield from paint_mesh(painter, self.terrain, self.camera, shades, self.bounds)
        for lines, line in self._nets():
            painter.setPen(line)
            yield
            segments.draw_segments(painter, segments.clipped(self.horizon.seen(lines), self.bounds))
        walls.paint_axes(painter)
        self.paint_minima(painter)
        painter.fillRect(self.rect.adjusted(self.bounds.right(), 0, 0, 0), QColor(look.theme.paper))
        colors = [QColor(*rgb) for rgb in shades[2::4].astype(int).tolist()]
        height = walls.rulers[-1]
        paint_colour_bar(painter, look, self.frame.rect, colors, height.ticks, height.title)

    def _nets(self) -> Iterator[tuple[Array, QPen]]:
        """Wires, the contour view's lines, and the silhouette: they keep the shape where a projector loses shades."""
        theme = self.look.theme
        # Qt has a far quicker way with lines of one pixel.
        thin = 1 if self.moving else self.look.scale
        thick = 1 if self.moving else 1.4 * self.look.scale
        if self.scene.view.colors == "heat":  # its colours tell the heights
            yield self.terrain.wires, _flat_ended(pen(THEMES["light"].ink, thin, 0.28))
        else:
            yield self.terrain.wires, _flat_ended(pen(theme.ink, 1, 0.16))
            yield self._rings(), _flat_ended(pen(theme.ink, thin, 0.42))
        yield self._silhouette(), pen(theme.muted, thick)

    def _rings(self) -> Array:
        levels = self.levels_of(*self.outline_grids[1:])
        heights = self.scale.heights(np.array(levels))
        return rings_of(self.terrain, tuple(heights.tolist()))

    def _silhouette(self) -> Array:
        """The rim, and where the ground turns away from the viewer."""
        terrain = self.terrain
        rows, columns = terrain.heights.shape
        along_v, along_u = np.array(np.gradient(terrain.heights, 1 / (rows - 1), 1 / (columns - 1)))
        ridges = terrain.lines_where(self.camera.facing(along_u, along_v), [-1e-9])
        return np.concatenate([terrain.rim, ridges])

    def _on_floor(self, x: Array, y: Array) -> tuple[Array, Array]:
        across, down = Frame(0, 0, _FLOOR, _FLOOR, self.frame.x, self.frame.y).to_pixels(x, y)
        return across, _FLOOR - down

    def _heights(self, u: Array, v: Array) -> Array:
        field = self.snapshot.surface.shown
        (x0, x1), (y0, y1) = self.frame.ranges
        if self._interpolates or (field.cost > 1 and field.work > _EXACT_UP_TO) or not u.size:
            return self.terrain.at(u, v)
        return self.scale.heights(field.values(x0 + u * (x1 - x0), y0 + v * (y1 - y0)))

    def _on_ground(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """u, v and the height, which is NaN for a point beyond the floor."""
        across, up = self._on_floor(x, y)
        within = segments.inside(across, up, _FLOOR_RECT)
        u = np.where(within, across, 0) / _FLOOR
        v = np.where(within, up, 0) / _FLOOR
        return u, v, np.where(within, self._heights(u, v), np.nan)

    def place(self, x: Array, y: Array) -> tuple[Array, Array]:
        return self.camera.pixels(*self._on_ground(x, y))

    def _draped(self, trails: Sequence[Array], lines: Sequence[QPen], pieces: int = _MOST_PIECES) -> Iterator[Stroke]:
        """Each trail's segments on the floor, laid on the ground: first what is hidden, dimmed, and then the rest."""
        on_floor = [segments.distinct(segments.clipped(trail, _FLOOR_RECT)) / _FLOOR for trail in trails]
        draping = Draping(on_floor, pieces)
        for __ in draping.laying(self.horizon, self._heights):
            yield Stroke(lines[0], np.empty((0, 4)))  # no ink, but a pause
        for line, draped in zip(lines, draping.trails(), strict=True):
            if len(draped.hidden):
                dim = pen(self._dimmed(line.color().name()), 0.55 * line.widthF())
                yield Stroke(dim, segments.clipped(draped.hidden, self.bounds))
            seen = segments.clipped(draped.seen, self.bounds)
            if self.scene.view.colors == "heat":  # blue and red runs would vanish on ground of their colour
                yield Stroke(_flat_ended(pen(self.look.theme.paper, 1.8 * line.widthF())), seen)
            yield Stroke(line, seen)

    def _dimmed(self, color: str) -> str:
        return mixed(color, self.look.theme.ground[1], 0.45)

    def lines(self, line: QPen, trail: Trail, steps: tuple[int, int], *, rough: bool) -> Iterator[Stroke]:
        trail = trail.cut(*steps)
        pieces = _MOST_PIECES
        if rough or self.moving:
            pieces = _DRAFT_PIECES // len(self.snapshot.visible) + 4
            # The first steps are the long ones.
            first_records = np.arange(min(len(trail.steps), pieces // 8))
            extremes = segments.extremes(np.stack(trail.values), pieces // 4)
            trail = trail.picked(np.union1d(first_records, extremes))
            rough = True
        across, up = self._on_floor(*trail.values)
        apart = segments.thinned(across, up)
        for stroke in self._draped([segments.joined(across[apart], up[apart])], [line], pieces):
            yield replace(stroke, rough=rough)

    def strokes(self, first: int, last: int, *, draft: bool = False) -> Iterator[Stroke]:
        styles = self._styles
        if first >= last or not self.snapshot.racing:
            return
        if last - first <= _TOGETHER_UP_TO:
            trails = segments.joined(*self._on_floor(*self.racing_between(first, last)))
            yield from self._draped(list(trails), [line for line, _dot, _head in styles.values()])
        else:
            for run, (line, _dot, _head) in styles.items():
                yield from self._trail(run, line, first, last, draft)
        yield from self._dots(first, last)

    def _dots(self, first: int, last: int) -> Iterator[Stroke]:
        """Those in plain view."""
        dots = []
        for place, run in enumerate(self.snapshot.racing):
            steps = self._dotted(place, first, self.snapshot.last_step(run, last))
            dots.append(np.array(self.trail(run).at(np.array(steps))) if steps else np.empty((2, 0)))
        all_dots = np.hstack(dots)
        if not all_dots.size:
            return
        u, v, height = self._on_ground(*all_dots)
        x, y = self.camera.pixels(u, v, np.where(self.horizon.hides(u, v), np.nan, height))
        cuts = np.cumsum([own.shape[1] for own in dots[:-1]], dtype=np.intp)
        for (line, dot, _head), xs, ys in zip(self._styles.values(), np.split(x, cuts), np.split(y, cuts), strict=True):
            yield Stroke(line, np.empty((0, 4)), dot, self._shown(xs, ys))

    def annotate(self, annotator: Annotator, annotation: Annotation) -> None:
        """A marked loss is a ring around the surface, at that height."""
        super().annotate(annotator, annotation)
        if annotation.loss is not None:
            height = float(self.scale.heights(np.array(annotation.loss)))
            annotator.curve(annotation.words, self.horizon.seen(rings_of(self.terrain, (height,))))

    def marks(self, position: float) -> list[Mark]:
        marks = self._start_marks + self.annotator.marks(position)
        if not self.snapshot.racing:
            return marks + self._captions
        step = int(position)
        share = position - step
        # [run, step, axis]
        ends = np.stack(self._on_floor(*self.racing_between(step, math.ceil(position))), axis=-1)
        here = ends[:, 0] + share * (ends[:, -1] - ends[:, 0])
        if share:
            lines = [line for line, _dot, _head in self._styles.values()]
            begun = np.hstack([ends[:, 0], here])
            for stroke in self._draped(list(begun[:, None]), lines):
                marks += line_marks(stroke.segments, stroke.pen, self.bounds)
        return marks + list(self._heads_on_ground(here / _FLOOR - 0.5)) + self._captions

    def _heads_on_ground(self, offsets: Array) -> Iterator[Mark]:
        """From the floor's middle. A run that has left the floor waits on its edge, hollow."""
        excess = np.maximum(2 * np.abs(offsets).max(axis=1), 1)
        u, v = np.nan_to_num(offsets / excess[:, None]).T + 0.5
        x, y = self.camera.pixels(u, v, np.nan_to_num(self._heights(u, v)))
        shown = segments.inside(x, y, self.bounds) & np.isfinite(excess)
        hidden = self.horizon.hides(u, v)
        for at, (run, (_line, _dot, head)) in enumerate(self._styles.items()):
            if excess[at] > 1.001:
                head = run_marker(self.look, self.scene, run, hollow=True)
            elif hidden[at]:
                head = replace(head, fill=self._dimmed(head.fill))
            if shown[at]:
                yield marker_mark(head, x[at], y[at])
