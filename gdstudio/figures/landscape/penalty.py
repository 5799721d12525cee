"""The L1 diamond or L2 circle over the unpenalized contours, and the solution's path as the penalty grows."""

import copy
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import contourpy
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF

from gdstudio.analysis.landscape.framing import ranges_showing
from gdstudio.analysis.landscape.minima import find_minima
from gdstudio.analysis.landscape.penalty_path import Solution, penalty_outline, penalty_path
from gdstudio.analysis.landscape.summaries import quick_surface
from gdstudio.analysis.landscape.survey import Landscape, starts_of
from gdstudio.common.i18n import _
from gdstudio.common.numerals import listed, number_text
from gdstudio.common.types import Array, Span
from gdstudio.engine.problems.fields import ClosedForm, Field
from gdstudio.engine.problems.fit import Fit
from gdstudio.engine.problems.surface import Surface
from gdstudio.figures.figure import Computation
from gdstudio.figures.landscape.contour import ContourFigure
from gdstudio.figures.landscape.relief import Survey
from gdstudio.formula.tree import Node
from gdstudio.lesson.model import Scene
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.look import Look, pen, shade
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, farthest, label_mark
from gdstudio.plotting.segments import clipped, draw_segments, joined
from gdstudio.plotting.text import name_text
from gdstudio.session.snapshot import Snapshot
from gdstudio.work.progress import Progress, Work, stage
from gdstudio.work.remembering import remembered

_FARTHEST_PIXEL = 1e6


@dataclass(frozen=True, eq=False)
class PenaltySurvey(Survey):
    """The relief, with the solution's path."""

    path: tuple[list[Solution], ...] = ()


@lru_cache(maxsize=4)
def _formula_field(formula: Node) -> Field:
    """One for all penalties, so that a slider does not have the ground surveyed again."""
    return ClosedForm(formula)


def _unpenalized_landscape(scene: Scene) -> Landscape:
    problem = scene.problem
    surface = problem.objective.surface
    field = surface.fit.field(str(problem.loss)) if surface.fit else _formula_field(problem.expression)
    starts = () if scene.view.range else starts_of(scene)
    return _surveyed(field, surface.axes, surface.fit, scene.view.range, starts)


@remembered(keep=4)
def _surveyed(
    field: Field, axes: tuple[str, ...], fit: Fit | None, given: tuple[Span, ...] | None, starts: tuple[Span, ...]
) -> Landscape:
    """Its view also holds the origin, and some ground beyond, for the far side of the diamond."""
    surface = Surface(axes, field, field, fit)
    quick = quick_surface(surface)
    spans = given or ranges_showing(quick, (*starts, (0.0, 0.0)))
    minima = find_minima(quick.shown, 2, (spans[0], spans[1]))
    if minima and not given:
        beyond = -0.6 * minima[0].x, -0.6 * minima[0].y
        spans = ranges_showing(quick, (*starts, beyond))
    return Landscape(surface, (spans[0], spans[1]), minima, minima[0].loss if minima else None)


class PenaltyFigure(ContourFigure):
    """The contours of the loss alone. The runs, and the other layers, still follow the loss with its penalty."""

    def __init__(self, snapshot: Snapshot, look: Look, size: tuple[int, int], *, frame: Frame | None = None) -> None:
        self.path: tuple[list[Solution], ...] = ()
        self._penalized = snapshot
        self._unpenalized = _unpenalized_landscape(snapshot.scene)
        drawn = copy.copy(snapshot)
        drawn.surface = replace(snapshot.surface, shown=self._unpenalized.surface.shown)
        drawn.landscape = self._unpenalized
        super().__init__(drawn, look, size, frame=frame)

    @cached_property
    def solution(self) -> Array | None:
        minima = self._penalized.answer(lambda: self._penalized.landscape.minima)
        return np.array(minima[0][:2]) if minima else None

    def supply(self, result: object) -> None:
        super().supply(result)
        if isinstance(result, PenaltySurvey):
            self.path = self._penalized.answer(lambda: result.path) or ()

    def computation(self) -> Computation[Survey]:
        ground = super().computation()
        penalty = self.scene.problem.penalty
        # Only the mix of L1 and L2 shapes the path.
        share = round(penalty.l1 / (penalty.l1 + penalty.l2), 9)
        mix = replace(penalty, l1=share, l2=1 - share)
        landscape = replace(self._unpenalized, surface=quick_surface(self._unpenalized.surface))

        def work() -> Work[Survey]:
            survey = yield from stage(ground.work(), 0, 0.5)
            yield Progress(0.5, survey)
            path = yield from stage(penalty_path(landscape, mix), 0.5, 1)
            yield Progress(1.0, PenaltySurvey(**vars(survey), path=tuple(path)))

        return Computation((ground.key, share, penalty.covers.tobytes()), work)

    def backdrop_key(self) -> Hashable:
        return super().backdrop_key(), self.solution is None, bool(self.path)

    def stand_in(self) -> "PenaltyFigure":
        likeness = PenaltyFigure(self._penalized, self.look, self.size, frame=self.frame)
        likeness._draft = True
        likeness.path = self.path
        return likeness

    def paint_minima(self, painter: QPainter) -> None:
        look = self.look
        theme = look.theme
        painter.save()
        painter.setClipRect(self.frame.rect, Qt.ClipOperation.IntersectClip)
        if self.solution is not None:
            self._paint_outline(painter, self.solution)
            self._paint_touching_contour(painter, self.solution)
        for stretch in self.path:
            points = np.array([solution.point for solution in stretch])
            painter.setPen(pen(theme.ink, 2 * look.scale, style=Qt.PenStyle.DotLine))
            painter.drawPolyline(self._polygon(points))
        if self.solution is not None:
            marker = Marker(0, 6.5 * look.scale, theme.ink, theme.paper, 2 * look.scale)
            marker.paint(painter, [self.pixel_at(self.solution[0], self.solution[1], 0.0)])
        painter.restore()
        super().paint_minima(painter)

    def _polygon(self, points: Array) -> QPolygonF:
        pixels = np.column_stack(self.frame.to_pixels(*points.T)).clip(-_FARTHEST_PIXEL, _FARTHEST_PIXEL)
        return QPolygonF([QPointF(x, y) for x, y in pixels.tolist()])

    def _paint_outline(self, painter: QPainter, solution: Array) -> None:
        theme = self.look.theme
        outline = penalty_outline(self.scene.problem.penalty, solution, 2 * float(np.abs(self.frame.ranges).max()))
        inside = QPainterPath()
        inside.addPolygon(self._polygon(outline))
        painter.fillPath(inside, shade(theme.ink, 0.12))
        self._paint_line(painter, outline, pen(theme.ink, 2.2 * self.look.scale))

    def _paint_touching_contour(self, painter: QPainter, solution: Array) -> None:
        relief = self.relief
        level = float(quick_surface(self._unpenalized.surface).shown.values(*solution))
        generator = contourpy.contour_generator(relief.x, relief.y, np.ma.masked_invalid(relief.z))
        for line in generator.lines(level):
            self._paint_line(painter, np.asarray(line), pen(self.look.theme.ink, 1.4 * self.look.scale))

    def _paint_line(self, painter: QPainter, points: Array, line: QPen) -> None:
        painter.setPen(line)
        draw_segments(painter, clipped(joined(*self.frame.to_pixels(*points.T)), self.frame.rect))

    @cached_property
    def caption(self) -> list[str]:
        lines = [_("Loss without the penalty")]
        if self.solution is not None:
            # The search leaves rounding error where L1 holds a parameter at zero.
            values = np.where(np.abs(self.solution) < 1e-7 * np.array(self._unpenalized.size), 0, self.solution)
            named = zip(self.snapshot.surface.axes, values.tolist(), strict=True)
            place = listed(f"{name_text(name)} = {number_text(value, 4)}" for name, value in named)
            lines.append(f"● {place}")
            lines.append(_("··· as the penalty grows"))
        return lines

    def _marks(self, position: float, *, passing: bool) -> list[Mark]:
        rect = self.frame.rect
        busy = [
            self.start_pixel,
            self.pixel_at(0, 0, 0),
            *(self.pixel_at(*low) for low in self._unpenalized.minima[:1]),
        ]
        # The curvature's caption takes an upper corner, and the pane's hint the lowest line.
        y = rect.bottom() - self.look.px(30) if "curvature" in self.layers else rect.top()
        corners = (rect.right(), y), (rect.left(), y)
        corner = farthest(corners, busy)
        caption = label_mark(self.look, self.caption, *corner, rect, gap=8)
        return [caption, *super()._marks(position, passing=passing)]
