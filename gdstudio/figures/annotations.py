"""A scene's labelled steps, thresholds and points, as marks on a plot."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, Qt

from gdstudio.common.types import Array
from gdstudio.lesson.annotation import Annotation
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.marks import Mark, label_mark, line_marks, marker_mark, ring_mark
from gdstudio.plotting.segments import clipped, holds, inside
from gdstudio.session.snapshot import Snapshot

_DIAMOND = 3
_LINE_GAP = 3
_POINT_GAP = 7


def shown_annotations(snapshot: Snapshot) -> list[Annotation]:
    """Before a question's reveal, only the early ones. Like the scene's words, they are not true of an experiment."""
    if snapshot.outdated:
        return []
    annotations = snapshot.scene.view.mark
    early = [annotation for annotation in annotations if annotation.early]
    return snapshot.answer(lambda: list(annotations)) or early


def tick_of(annotation: Annotation, scene: Scene) -> int | None:
    """Where the playback is at the marked step or epoch. None for any other annotation."""
    timeline = scene.timeline
    run = (annotation.run or 0) - 1
    is_own = 0 <= run < len(scene.run)
    if annotation.epoch is not None:
        by_own_steps = is_own and not timeline.counts_epochs
        return annotation.epoch * (timeline.updates_per_epoch[run] if by_own_steps else timeline.ticks_per_epoch)
    if annotation.step is not None and is_own:
        return timeline.tick(run, annotation.step)
    return annotation.step


def ringed_steps(snapshot: Snapshot) -> Iterator[tuple[Annotation, int, int]]:
    """Each annotation on a run, with that run and the tick, if the run is seen to get there."""
    for annotation in shown_annotations(snapshot):
        tick = tick_of(annotation, snapshot.scene)
        if annotation.run is None or tick is None:
            continue
        run = annotation.run - 1
        if run in snapshot.visible and snapshot.last_step(run, tick) == tick:
            yield annotation, run, tick


class Annotator:
    """Gathers one plot's annotations. What falls outside the plot is left out.

    Their labels keep off each other and, where there is a choice, off the `ink`: pixels along the trails (n × 2).
    """

    def __init__(self, look: Look, plot: QRectF, ink: Array) -> None:
        self._look = look
        self._plot = plot
        self._ink = ink
        self._line = pen(look.theme.ink, 1.4 * look.scale, 0.8, Qt.PenStyle.DotLine)
        # Each mark with the tick from which it shows.
        self._shapes: list[tuple[int, Mark]] = []
        self._labels: list[tuple[int, Mark]] = []

    def marks(self, position: float) -> list[Mark]:
        return [mark for tick, mark in self._shapes + self._labels if tick <= position]

    def labels_meet(self, rect: QRectF) -> bool:
        return any(rect.intersects(label.rect) for __, label in self._labels)

    def upright(self, words: str, x: float) -> None:
        plot = self._plot
        if holds(plot, x, plot.center().y()):
            self._draw(line_marks([(x, plot.top(), x, plot.bottom())], self._line, plot))
            self._label(words, [(x, plot.top()), (x, plot.bottom()), (x, plot.center().y())], _LINE_GAP)

    def level(self, words: str, y: float) -> None:
        plot = self._plot
        if holds(plot, plot.center().x(), y):
            self._draw(line_marks([(plot.left(), y, plot.right(), y)], self._line, plot))
            self._label(words, [(plot.right(), y), (plot.left(), y), (plot.center().x(), y)], _LINE_GAP)

    def curve(self, words: str, segments: Array) -> None:
        """Along the segments (n × 4). The label stands by one of its extremes."""
        segments = clipped(segments, self._plot)
        if len(segments):
            self._draw(line_marks(segments, pen(self._look.theme.ink, 2 * self._look.scale), self._plot))
            x, y = segments[:, :2].T
            extremes = x.argmax(), x.argmin(), y.argmax(), y.argmin()
            self._label(words, [(float(x[at]), float(y[at])) for at in extremes], _LINE_GAP)

    def spot(self, words: str, x: float, y: float) -> None:
        look = self._look
        if holds(self._plot, x, y):
            marker = Marker(_DIAMOND, 4.5 * look.scale, look.theme.ink, look.theme.paper, look.scale)
            self._draw([marker_mark(marker, x, y)])
            self._label(words, [(x, y)], _POINT_GAP)

    def ring(self, words: str, x: float, y: float, color: str, tick: int) -> None:
        look = self._look
        if holds(self._plot, x, y):
            self._draw([ring_mark(x, y, look.px(10), pen(color, 2 * look.scale))], tick)
            self._label(words, [(x, y)], _POINT_GAP, tick)

    def _draw(self, shapes: list[Mark], tick: int = 0) -> None:
        self._shapes += [(tick, shape) for shape in shapes]

    def _label(self, words: str, anchors: list[tuple[float, float]], gap: float, tick: int = 0) -> None:
        """On the best side of the best anchor."""
        if not words:
            return
        look = self._look
        size = label_mark(look, [words], 0, 0, self._plot).rect.size()
        gap = look.px(gap)
        places = []
        for x, y in anchors:
            for top in (y - gap - size.height(), y + gap):
                for left in (x + gap, x - gap - size.width()):
                    places.append(QRectF(QPointF(left, top), size))
        best = min(places, key=self._badness)
        top = max(best.top(), self._plot.top())
        left = max(best.left(), self._plot.left())
        left = min(left, self._plot.right() - size.width() - 1)
        self._labels.append((tick, label_mark(look, [words], left, top, self._plot, gap=0)))

    def _badness(self, place: QRectF) -> tuple[bool, bool, int]:
        covered = inside(self._ink[:, 0], self._ink[:, 1], place).sum()
        return not self._plot.contains(place), self.labels_meet(place), int(covered)
