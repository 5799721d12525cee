"""pyqtgraph's plot, laid over a figure's frame: in a pane's scene, or out of sight for an export."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QThread, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem

from gdstudio.plotting.axis_item import BottomAxis, LeftAxis
from gdstudio.plotting.frame import BOTTOM_MARGIN, LEFT_MARGIN, GridStyle, Plot
from gdstudio.plotting.look import Look, shade


def _grid_color(grid: GridStyle, look: Look) -> QColor | None:
    """A tint of the ink, as the grid lies over the picture."""
    if grid == "none":
        return None
    theme = look.theme
    if grid == "faint":
        return shade(theme.ink, 0.07)
    paper, line, ink = (QColor(color).lightnessF() for color in (theme.paper, theme.grid, theme.ink))
    return shade(theme.ink, (line - paper) / (ink - paper))


class _ViewBox(pg.ViewBox):  # type: ignore[misc]
    """It clips only once it holds an item, as setting up the clip would cost every frame."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0, enableMouse=False)
        self.disableAutoRange()
        self.setFlag(self.GraphicsItemFlag.ItemClipsChildrenToShape, False)

    def addItem(self, item: QGraphicsItem, ignoreBounds: bool = False) -> None:
        self.setFlag(self.GraphicsItemFlag.ItemClipsChildrenToShape)
        super().addItem(item, ignoreBounds)


class ThemedPlotItem(pg.PlotItem):  # type: ignore[misc]
    """A `PlotItem` that takes its place and ranges from a `Plot`. Items that are added to it never move its axes."""

    # A gesture, or a call such as `setXRange`, has changed the view box's ranges to these.
    range_requested = Signal(object)

    def __init__(self) -> None:
        self._left = LeftAxis()
        self._bottom = BottomAxis()
        view_box = _ViewBox()
        super().__init__(viewBox=view_box, axisItems={"left": self._left, "bottom": self._bottom}, enableMenu=False)
        self.hideButtons()
        for side in ("top", "right"):  # though hidden, they would lay out their titles again at each new range
            self.getAxis(side).enableAutoSIPrefix(False)
        self.layout.setContentsMargins(0, 0, 0, 0)
        self._shown: tuple[Plot, Look, QRectF] | None = None
        self._arranging = False
        view_box.sigRangeChanged.connect(self._pass_on_range)
        # These draw nothing, and Qt would call into Python for each of them at every frame.
        for item in (self, view_box, view_box.childGroup, view_box.borderRect):
            item.setFlag(self.GraphicsItemFlag.ItemHasNoContents)

    def show_plot(self, plot: Plot, look: Look, pane: QRectF) -> None:
        """`pane` is the whole figure's rectangle."""
        self.show()
        if (plot, look, pane) == self._shown:
            return
        if not self._shown or look != self._shown[1]:
            self._left.set_look(look)
            self._bottom.set_look(look)
        same_place = self._differs_only_upwards(plot, look, pane)
        self._shown = plot, look, pane
        self._arranging = True
        try:
            if not same_place:
                self._place(plot, look)
            self._set_ranges(plot)
        finally:
            self._arranging = False
        for axis in (self._left,) if same_place else (self._left, self._bottom):
            axis.set_room(pane)
            axis.set_grid_color(_grid_color(plot.grid, look))
            axis.label_for(plot.frame)

    def _differs_only_upwards(self, plot: Plot, look: Look, pane: QRectF) -> bool:
        """As at each move of a drag, which the level axis can then sit out."""
        if not self._shown:
            return False
        frame = replace(plot.frame, y=self._shown[0].frame.y)
        return (Plot(frame, plot.grid), look, pane) == self._shown

    def _place(self, plot: Plot, look: Look) -> None:
        rect = plot.frame.rect
        left = look.px(LEFT_MARGIN)
        below = look.px(BOTTOM_MARGIN)
        self._left.setWidth(left)
        self._bottom.setHeight(below)
        self.layout.activate()
        self.setGeometry(rect.adjusted(-left, 0, 0, below))
        self.layout.activate()

    def _set_ranges(self, plot: Plot) -> None:
        x = plot.frame.x
        y = plot.frame.y
        if (x.logarithmic, y.logarithmic) != (self._bottom.logMode, self._left.logMode):
            self.setLogMode(x.logarithmic, y.logarithmic)
        self.vb.setRange(xRange=x.span, yRange=y.span, padding=0)
        self.vb.updateMatrix()

    def _pass_on_range(self) -> None:
        """The ranges are the figure's to choose, so they go back until a figure with the new ones is shown."""
        if self._arranging or not self._shown:
            return
        wanted = tuple((float(low), float(high)) for low, high in self.vb.viewRange())
        self._arranging = True
        self._set_ranges(self._shown[0])
        self._arranging = False
        self.range_requested.emit(wanted)


@cache
def _hidden_plot() -> tuple[pg.GraphicsView, ThemedPlotItem]:
    """One for all exports. It is kept for good, so that no thread can collect it."""
    view = pg.GraphicsView(background=None)
    item = ThemedPlotItem()
    view.scene().addItem(item)
    return view, item


def paint_axes(painter: QPainter, plots: Sequence[Plot], look: Look, pane: QRectF) -> None:
    """What a pane's plot items show, on any painter. Only the application's own thread may do this."""
    if not QThread.isMainThread():
        raise RuntimeError("Axes can only be painted on the main thread.")
    for plot in plots:
        view, item = _hidden_plot()
        item.show_plot(plot, look, pane)
        view.scene().render(painter, pane, pane)
