"""What the contour view and the curve have in common: a place to start, and minima to ring."""

import math
from collections.abc import Hashable, Sequence
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from gdstudio.analysis.landscape.search import Minimum
from gdstudio.figures.annotated import AnnotatedFigure
from gdstudio.figures.annotations import Annotator
from gdstudio.figures.axis_titles import loss_title, surface_axes
from gdstudio.figures.figure import Computation
from gdstudio.figures.landscape.levels import contour_levels
from gdstudio.figures.landscape.relief import Grid, Relief, Survey, quick_relief, surveying
from gdstudio.figures.landscape.section_caption import caption_height, caption_mark, coarse_mark
from gdstudio.figures.landscape.section_relief import sketched_relief, surveying_section
from gdstudio.figures.run_style import run_color
from gdstudio.figures.trail_points import Trail
from gdstudio.lesson.annotation import Annotation
from gdstudio.lesson.view import Layer
from gdstudio.plotting.look import pen
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, marker_mark, ring_mark
from gdstudio.plotting.segments import holds

# A plane that is fitted to an unfinished race is soon replaced, so the race gets the processor first.
_PASSING_PLANE_MS = 700


class PlaneFigure(AnnotatedFigure):
    """A picture of the surface, with the runs on it."""

    supplied: Survey | None

    def cells(self, pixels: float) -> tuple[int, int]:
        """A grid with cells of about this many pixels."""
        raise NotImplementedError

    def trail(self, run: int) -> Trail:
        history = self.snapshot.history(run)
        place = partial(self.snapshot.on_surface, history.points)
        if section := self.snapshot.section:
            # By the plane alone, lest a run keep an earlier problem in memory.
            return Trail(
                history.steps, *self.snapshot.remembered(run, "places", (section.plane, history.last_step), place)
            )
        return Trail(history.steps, *place())

    @property
    def axis_names(self) -> tuple[str, ...]:
        """Across and up."""
        return tuple(axis.title(self.scene) for axis in surface_axes(self.snapshot))

    @property
    def plot_size(self) -> tuple[int, int]:
        """All of the figure but a section's caption."""
        width, height = self.size
        return width, height - (caption_height(self.look) if self.snapshot.section else 0)

    @property
    def layers(self) -> tuple[Layer, ...]:
        """A section has none: its slopes and its curvature are not those that the runs meet."""
        return () if self.snapshot.section else self.scene.view.layers

    @cached_property
    def _interpolates(self) -> bool:
        """Each point of the ground is a pass over a table, so it is worked out only where it has to be."""
        return self.snapshot.section is not None and self.snapshot.surface.shown.cost > 1

    def quick_relief(self, grid: Grid) -> Relief:
        field = self.snapshot.surface.shown
        return sketched_relief(field, self.frame.ranges) if self._interpolates else quick_relief(field, grid)

    def pixel_at(self, x: float, y: float, loss: float) -> tuple[float, float]:
        across, down = self.place(np.array([x]), np.array([y]))
        return float(across[0]), float(down[0])

    def levels_of(self, view: Grid, home: Grid) -> list[float]:
        """For the contour lines. `home` is the view before zooming."""
        given = self.scene.view.levels
        if given and self.scene.view.keep_levels:
            return sorted(set(given))
        return contour_levels(self.outline(view), self.outline(home), self.snapshot.landscape.minima, given)

    @cached_property
    def relief(self) -> Relief:
        if self.supplied:
            return self.supplied.relief
        return self.quick_relief(Grid(self.frame.ranges, self.cells(6)))

    @property
    def fine_grid(self) -> Grid:
        return Grid(self.frame.ranges, self.cells(4 if self._interpolates else 2))

    @property
    def outline_grids(self) -> tuple[Grid, ...]:
        """Those that the figure will ask `outline` for."""
        return ()

    def outline(self, grid: Grid) -> Relief:
        return self.supplied.outlines[grid] if self.supplied else self.quick_relief(grid)

    def computation(self) -> Computation[Survey]:
        request = self.snapshot.surface.shown, self.fine_grid, self.outline_grids
        section = self.snapshot.section
        if not (section and self._interpolates):
            return Computation(request, lambda: surveying(*request))
        work = partial(surveying_section, *request)
        if section.basis == "beginning":
            return Computation(request, work, _PASSING_PLANE_MS)
        return Computation(request, work)

    def backdrop_key(self) -> Hashable:
        view = self.scene.view
        rings = bool(self.ringed_minima)
        contours = view.levels, view.keep_levels, view.level_labels, view.colors, loss_title(self.scene)
        return self.snapshot.surface, self.snapshot.landscape, self.frame, contours, self.layers, rings

    @property
    def ringed_minima(self) -> Sequence[Minimum]:
        """A ring would answer many a question, so it waits for the reveal unless the scene wants it."""
        minima = self.snapshot.landscape.minima
        return minima if self.scene.view.ring else self.snapshot.answer(lambda: minima) or ()

    def paint_minima(self, painter: QPainter) -> None:
        """A full ring on the lowest, and a light one on the others."""
        minima = self.ringed_minima
        look = self.look
        scale = float(np.nanmax(np.abs(self.relief.z), initial=0))
        ringed: list[tuple[float, float]] = []
        for minimum in minima:
            x, y = self.pixel_at(*minimum)
            lowest = minimum.loss - minima[0].loss <= 1e-9 * min(scale, 1 + abs(minimum.loss))
            crowded = any(math.dist((x, y), other) < look.px(18) for other in ringed)
            if holds(self.bounds, x, y) and not crowded:
                ringed.append((x, y))
                outline = pen(look.theme.ink, 2.2 * look.scale) if lowest else pen(look.theme.muted, look.scale)
                ring_mark(x, y, look.px(12 if lowest else 6), outline).paint(painter)

    @cached_property
    def start_pixel(self) -> tuple[float, float]:
        return self.pixel_of_point(self.scene.start_point)

    def pixel_of_point(self, point: tuple[float, ...]) -> tuple[float, float]:
        """Only a curve needs the loss for this."""
        x, y = self.snapshot.on_surface(np.array([point]))
        return self.pixel_at(x.item(), y.item(), math.nan)

    def probe_at(self, point: QPointF) -> tuple[float, ...] | None:
        if self.snapshot.withholds_readings or not (self.plots() and self.frame.rect.contains(point)):
            return None
        return self.frame.pick(point)[: self.snapshot.surface.dimensions]

    def annotate(self, annotator: Annotator, annotation: Annotation) -> None:
        if annotation.point and len(annotation.point) == self.scene.problem.size:
            annotator.spot(annotation.words, *self.pixel_of_point(annotation.point))

    @cached_property
    def _start_marks(self) -> list[Mark]:
        look = self.look
        theme = self.look.theme
        x, y = self.start_pixel
        own = [(run, self.pixel_of(run, 0)) for run in self.snapshot.visible if self.scene.run[run].start]
        marks = [
            marker_mark(Marker(0, 4.5 * look.scale, theme.paper, run_color(look, self.scene, run), 2 * look.scale), *xy)
            for run, xy in own
            if holds(self.bounds, *xy)
        ]
        if not holds(self.bounds, x, y):
            return marks
        handle = Marker(0, 10 * look.scale, theme.paper, theme.ink, 2.2 * look.scale)
        return [
            *marks,
            marker_mark(handle, x, y),
            marker_mark(Marker(0, 3.5 * look.scale, theme.ink, theme.ink, 0.5), x, y),
        ]

    @cached_property
    def _captions(self) -> list[Mark]:
        """Marks, and not backdrop, as they change with the race while the ground holds still."""
        if not self.snapshot.section:
            return []
        marks = [caption_mark(self.snapshot, self.look, self.rect)]
        if self._interpolates and not (self.supplied and self.supplied.final):
            marks.append(coarse_mark(self.look, self.frame.rect))
        return marks

    def marks(self, position: float) -> list[Mark]:
        return self._start_marks + super().marks(position) + self._captions
