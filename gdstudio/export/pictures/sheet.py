"""Panes and their legend, laid out as on the screen, for any painter."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.export.request import Shot, Size
from gdstudio.figures.catalogue import detail_pane, figure_class, main_pane, presented_panes, suits, upper_pane
from gdstudio.figures.clock_words import moment_text
from gdstudio.figures.data.kinds import has_panels
from gdstudio.figures.figure import Figure, Stroke, covered
from gdstudio.figures.map.figure import MapFigure
from gdstudio.figures.tables.legend import legend_height
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import THEMES, Look, pen
from gdstudio.plotting.marks import Mark
from gdstudio.plotting.painting import saved
from gdstudio.plotting.text import draw_text, text_width
from gdstudio.session.snapshot import Snapshot
from gdstudio.work.progress import Work, stage

# A picture up to the first size has the screen's type; below the second, its type shrinks to keep the layout whole.
_ALL_SIZES = (1024, 640), (640, 400)
_ALONE_SIZES = (800, 540), (400, 280)
_MAIN_SHARE = 0.58
_MAIN_SHARE_WITH_PANELS = 0.46
_COUNTER_HEIGHT = 28
_RACE_SHARE = 0.3  # of the progress bar
_SEGMENTS_AT_ONCE = 200
_WITHOUT_LEGEND = {("map",), ("step",), ("scores",), ("slide",)}


class Placed(NamedTuple):
    """A figure and its place on a sheet."""

    rect: QRect
    figure: Figure


class _Counter(Figure):
    """Stands in for the playback bar."""

    def text(self, step: int) -> str:
        return moment_text(self.scene.timeline, step)

    def marks(self, position: float) -> list[Mark]:
        text = self.text(int(position))
        font = self.look.font(bold=True)
        return [Mark(self.rect, lambda painter: draw_text(painter, 6, 14, text, font, self.look.theme.muted))]


def _pane_names(scene: Scene, chosen: Sequence[str]) -> tuple[str, ...]:
    if scene.is_slide:
        return ("slide",)
    for name in chosen:
        if not suits(name, scene):
            raise InputError(_("This scene's problem has no “{pane}” pane.").format(pane=name))
    studio = main_pane(scene), upper_pane(scene), scene.view.lower, detail_pane(scene)
    return tuple(chosen or (presented_panes(scene) if scene.view.panes else studio))


def _magnification(size: Size, *, alone: bool) -> float:
    usual, least = _ALONE_SIZES if alone else _ALL_SIZES
    by_area = math.sqrt(math.prod(size) / math.prod(usual))
    most = min(size[0] / least[0], size[1] / least[1])
    return min(max(1, by_area), most)


def _pane_rects(names: Sequence[str], width: int, height: int, *, panels: bool) -> list[QRect]:
    """The others stand in a column beside the first, or in a row below it on an upright sheet."""
    if len(names) == 1:
        return [QRect(0, 0, width, height)]
    upright = height > width
    length, breadth = (height, width) if upright else (width, height)
    # A panel for each run needs more room than a plot.
    panels = panels and "fit" in names[1:]
    split = round((_MAIN_SHARE_WITH_PANELS if panels else _MAIN_SHARE) * length)
    unusual = {"rate": 5 if upright else 4, "fit": 10 if panels else 5}
    shares = [unusual.get(name, 5) for name in names[1:]]
    edges = [round(breadth * edge / sum(shares)) for edge in accumulate(shares, initial=0)]
    others = [(split, start, length - split, end - start) for start, end in pairwise(edges)]
    boxes = [(0, 0, split, breadth), *others]
    return [QRect(y, x, down, across) if upright else QRect(x, y, across, down) for x, y, across, down in boxes]


def _ink(painter: QPainter, strokes: Iterable[Stroke]) -> None:
    """In small parts: the window's thread has to wait for each call into Qt."""
    for stroke in strokes:
        for first in range(0, max(1, len(stroke.segments)), _SEGMENTS_AT_ONCE):
            stroke.paint(painter, slice(first, first + _SEGMENTS_AT_ONCE))


class Sheet:
    """Figures are laid out at about a screen's size and magnified, so that type and every line scale together."""

    def __init__(self, shot: Shot, size: Size, *, magnification: float | None = None, counter: bool = False) -> None:
        self.shot = shot
        self.size = size
        self.look = Look(THEMES[shot.theme])
        self._names = _pane_names(shot.scene, shot.panes)
        self._counter = counter and not shot.scene.is_slide
        self.magnification = magnification or _magnification(size, alone=len(self._names) == 1)
        self.placed: list[Placed] = []

    def preparing(self) -> Work[None]:
        """Run the race and all that the figures need. Nothing can be painted before this has ended."""
        shot = self.shot
        scene = shot.scene
        race = scene.shown_race()
        yield from stage(race.completing(), 0, _RACE_SHARE)
        snapshot = Snapshot(
            scene,
            race,
            scene.steps,
            concealed=shot.concealed,
            presenting=shot.presenting,
            at_start=not shot.last_step,
            outdated=shot.outdated,
        )
        self._lay_out(snapshot)
        computations = [(figure, computation) for __, figure in self.placed if (computation := figure.computation())]
        for index, (figure, computation) in enumerate(computations):
            share = (1 - _RACE_SHARE) / len(computations)
            start = _RACE_SHARE + index * share
            result = yield from stage(computation.work(), start, start + share)
            figure.supply(result)

    def _lay_out(self, snapshot: Snapshot) -> None:
        width, height = (round(side / self.magnification) for side in self.size)
        look = self.look
        scene = snapshot.scene

        def place(kind: type[Figure], rect: QRect) -> None:
            size = rect.width(), rect.height()
            if kind is MapFigure:
                self.placed.append(Placed(rect, MapFigure(snapshot, look, size, cells=self.shot.cells)))
            else:
                self.placed.append(Placed(rect, kind(snapshot, look, size)))

        longest = _Counter(snapshot, look, self.size).text(10 * scene.steps + 1)
        counter = round(text_width(longest, look.font(bold=True))) + 12 if self._counter else 0
        legend = self._names not in _WITHOUT_LEGEND
        foot = _COUNTER_HEIGHT if self._counter else 0
        if legend:
            foot = legend_height(snapshot, look, width - counter)
        rects = _pane_rects(self._names, width, height - foot, panels=has_panels(scene))
        for name, rect in zip(self._names, rects, strict=True):
            place(figure_class(name, scene), rect)
        if legend:
            place(figure_class("legend", scene), QRect(0, height - foot, width - counter, foot))
        if counter:
            place(_Counter, QRect(width - counter, height - foot, counter, foot))

    def _figures(self, painter: QPainter) -> Iterator[Figure]:
        """Each figure in turn, with the painter set to its place."""
        for rect, figure in self.placed:
            with saved(painter):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(rect.topLeft())
                painter.setClipRect(figure.rect)
                yield figure

    def paint_ground(self, painter: QPainter) -> None:
        for figure in self._figures(painter):
            figure.paint_ground(painter)
            _ink(painter, figure.underlay(draft=False))

    def paint_ink(self, painter: QPainter, first: int, last: int) -> None:
        for figure in self._figures(painter):
            _ink(painter, figure.strokes(first, last))

    def add_ink(self, inked: QImage, ruled: QImage, first: int, last: int) -> None:
        """For the few steps of a film's frame. `ruled` is `inked` under the axes, and is renewed only where it must."""
        changed = QRegion()
        with QPainter(inked) as painter:
            for figure in self._figures(painter):
                strokes = list(figure.strokes(first, last))
                _ink(painter, strokes)
                for rect in covered(strokes):
                    changed += painter.worldTransform().mapRect(rect).toAlignedRect()
        with QPainter(ruled) as painter:
            painter.setClipRegion(changed)
            painter.drawImage(0, 0, inked)
            painter.drawImage(0, 0, self._axes_image)

    def paint_axes(self, painter: QPainter) -> None:
        """Unlike the rest, on the main thread only."""
        for figure in self._figures(painter):
            figure.paint_axes(painter)

    def paint_marks(self, painter: QPainter, position: float) -> None:
        for figure in self._figures(painter):
            for mark in figure.marks(position if figure.animated else int(position)):
                mark.paint(painter)
        painter.setPen(pen(self.look.theme.border, 1))
        for rect in (QRectF(placed.rect) for placed in self.placed[1 : len(self._names)]):
            if rect.left():
                painter.drawLine(QLineF(rect.topLeft(), rect.bottomLeft()))
            if rect.top():
                painter.drawLine(QLineF(rect.topLeft(), rect.topRight()))

    def paint(self, painter: QPainter) -> None:
        """As vectors, over `size` of the painter's units."""
        with saved(painter):
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.fillRect(QRectF(0, 0, *self.size), QColor(self.look.theme.paper))
            painter.scale(self.magnification, self.magnification)
            self.paint_ground(painter)
            self.paint_ink(painter, 0, self.shot.last_step)
            self.paint_axes(painter)
            self.paint_marks(painter, self.shot.last_step)

    def blank_image(self) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGB32)
        if image.isNull():
            raise InputError(_("There is not enough memory for a picture of this size."))
        image.setDevicePixelRatio(self.magnification)
        image.fill(self.look.theme.paper)
        return image

    def inked_image(self, step: int) -> QImage:
        """The slow part of a picture, which any thread may paint."""
        image = self.blank_image()
        with QPainter(image) as painter:
            self.paint_ground(painter)
            self.paint_ink(painter, 0, step)
        return image

    @cached_property
    def _axes_image(self) -> QImage:
        """On clear ground, to lie over every frame of a film."""
        image = self.blank_image().convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            self.paint_axes(painter)
        return image

    def ruled_image(self, inked: QImage) -> QImage:
        """A copy with the axes. On the main thread only."""
        image = inked.copy()
        with QPainter(image) as painter:
            painter.drawImage(0, 0, self._axes_image)
        return image

    def marked_image(self, ruled: QImage, position: float) -> QImage:
        image = ruled.copy()
        with QPainter(image) as painter:
            self.paint_marks(painter, position)
        image.setDevicePixelRatio(1)
        return image

    def finished_image(self, inked: QImage, position: float) -> QImage:
        return self.marked_image(self.ruled_image(inked), position)

    def image(self, step: int) -> QImage:
        return self.finished_image(self.inked_image(step), step)
