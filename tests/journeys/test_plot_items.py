"""The plots are pyqtgraph's: items can be added to them, and their axes are real."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF

from gdstudio.export.pictures.formats import write_picture
from gdstudio.export.request import Shot
from gdstudio.figures.curves.loss import LossFigure
from gdstudio.plotting.look import Look
from gdstudio.plotting.marks import Mark
from gdstudio.session.snapshot import Snapshot
from gdstudio.ui.panes.plot import PlainPlotPane
from gdstudio.work.progress import finish
from tests.driver import painted, pixels, pump
from tests.scenes import FIVE_POINTS, curve, scene

MAGENTA = 255, 0, 255
PLOTS = {
    "contour": ("contour", scene),
    "curve": ("contour", lambda: scene(problem=curve("x^2"))),
    "map": ("map", lambda: scene(view={"main": "map"})),
    "loss": ("loss", lambda: scene(view={"loss_axis": "linear"})),
    "rate": ("rate", scene),
    "fit": ("fit", lambda: scene(problem=FIVE_POINTS, view={"detail": "fit"})),
}


def magenta(user, name):
    """The columns and the rows of what was added."""
    user.settle()
    rows, columns = np.nonzero((user.picture(name) == MAGENTA).all(axis=2))
    assert len(rows), "the item does not show"
    return columns, rows


def add_dot(pane, x, y):
    pane.plot_item.plot([x], [y], symbol="s", symbolSize=9, symbolBrush=MAGENTA, symbolPen=None)


def assert_dot_at(user, name, x, y):
    columns, rows = magenta(user, name)
    wanted = user.pane(name).figure.frame.to_pixels(x, y)
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx(wanted, abs=1)


@pytest.mark.parametrize("kind", PLOTS)
def test_added_items_show_in_data_coordinates_and_move_nothing(studio, kind):
    name, make = PLOTS[kind]
    user = studio(make())
    user.settle()
    pane = user.pane(name)
    frame = pane.figure.frame
    before = user.picture(name)
    x, y = frame.to_data(QPointF(frame.left + 40, frame.top + 45))
    add_dot(pane, x, y)
    pane.plot_item.plot([1e6, 2e6], [1e6, -1e6])
    add_dot(pane, *frame.to_data(QPointF(frame.left - 20, frame.top + 45)))  # outside, and so clipped
    assert isinstance(pane.plot_item, pg.PlotItem)
    assert_dot_at(user, name, x, y)
    rows, columns = np.nonzero((user.picture(name) != before).any(axis=2))
    assert max(np.ptp(rows), np.ptp(columns)) <= 11
    pane.plot_item.clear()
    assert (user.picture(name) == before).all()


def test_an_added_line_keeps_its_place_through_zooms_edits_and_resizing(studio):
    user = studio(scene())
    user.settle()
    pane = user.pane("contour")
    x = float(np.mean(pane.figure.frame.x.span)) + 0.2
    pane.plot_item.addItem(pg.InfiniteLine(x, pen=pg.mkPen(MAGENTA, width=4)))
    places = set()
    for change in (
        lambda: user.wheel("contour", user.at("contour", x - 0.5, 0), 2),
        lambda: user.enter("rate", "0.02"),
        lambda: user.window.resize(1300, 800),
        lambda: pane.nudge(1, 0),
    ):
        change()
        columns, __ = magenta(user, "contour")
        places.add(user.at("contour", x, 0).x())
        assert np.median(columns) + 0.5 == pytest.approx(user.at("contour", x, 0).x(), abs=1.5)
    assert len(places) == 3


def test_a_curve_on_a_log_axis_is_given_in_losses(studio):
    user = studio(scene())
    user.settle()
    frame = user.pane("loss").figure.frame
    assert frame.y.logarithmic
    exponent = float(np.mean(frame.y.span))
    add_dot(user.pane("loss"), 7, 10**exponent)
    assert_dot_at(user, "loss", 7, exponent)
    user.tab("Linear scale")
    assert_dot_at(user, "loss", 7, 10**exponent)


def test_an_added_item_is_repainted_when_it_moves(studio):
    user = studio(scene())
    user.settle()
    line = pg.InfiniteLine(3, pen=pg.mkPen(MAGENTA, width=4))
    pane = user.pane("rate")
    pane.plot_item.addItem(line)
    pump()
    line.setValue(9)
    pump()
    pump()
    screen = user.window.screen().grabWindow(user.window.winId()).toImage()
    middle = user.at("rate", 9, 0.3 * pane.figure.frame.y.span[1])
    assert screen.pixelColor(pane.viewport().mapTo(user.window, middle)).getRgb()[:3] == MAGENTA


@pytest.mark.parametrize("presenting", [False, True])
def test_a_plot_repainted_line_by_line_keeps_its_labels_whole(studio, presenting):
    user = studio(scene(), step=0)
    if presenting:
        user.key("F5")
    user.settle()
    pump()
    screen = user.window.screen()
    before = screen.grabWindow(user.window.winId()).toImage()
    viewport = user.pane("loss").viewport()
    for top in range(viewport.height()):
        viewport.repaint(0, top, viewport.width(), 1)
    assert screen.grabWindow(user.window.winId()).toImage() == before
    for left in range(viewport.width()):
        viewport.repaint(left, 0, 1, viewport.height())
    assert screen.grabWindow(user.window.winId()).toImage() == before


def test_the_axis_items_draw_the_labels_and_the_grid(studio):
    user = studio(scene(), step=0)
    user.settle()
    pane = user.pane("loss")
    frame = pane.figure.frame
    margin = np.s_[:, : frame.left - 10]
    inside = np.s_[frame.top + 2 : frame.top + frame.height - 2, frame.left + frame.width - 8]
    before = user.picture("loss")
    pane.plot_item.getAxis("left").setOpacity(0)
    after = user.picture("loss")
    assert before[margin].min() < 100 and after[margin].min() == 255
    assert before[inside].min() < 245 and after[inside].min() == 255


def test_a_range_set_by_a_program_zooms_the_contours_and_leaves_the_loss_alone(studio):
    user = studio(scene())
    user.settle()
    loss = user.picture("loss")
    user.pane("contour").plot_item.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
    user.pane("loss").plot_item.setXRange(2, 3)
    user.settle()
    assert user.scene.view.zoom == ((0, 1), (0, 1))
    assert (user.picture("loss") == loss).all()


def test_the_wheel_does_nothing_over_an_axis(studio):
    user = studio(scene())
    user.settle()
    user.wheel("contour", QPoint(20, 200), 2)
    assert not user.scene.view.zoom


def test_a_title_is_not_read_as_markup(studio):
    columns = ["<b>a</b> & b", "y<0.1"]
    user = studio(scene(problem=FIVE_POINTS | {"columns": columns}, view={"detail": "fit"}))
    user.settle()
    item = user.pane("fit").plot_item
    assert [item.getAxis(side).label.toPlainText().strip() for side in ("bottom", "left")] == columns


def test_each_plot_of_a_figure_gets_its_own_item(studio):
    class Multiples(LossFigure):
        def plots(self):
            (whole,) = super().plots()
            halves = (replace(whole.frame, left=left, width=100) for left in (50, 220))
            return [whole._replace(frame=half) for half in halves]

    class MultiplesPane(PlainPlotPane):
        def make_figure(self, size):
            return Multiples(self.session.snapshot, self.look, size)

    user = studio(scene())
    user.settle()
    pane = MultiplesPane("loss", user.session, Look())
    pane.setParent(user.window)
    pane.resize(400, 300)
    pane.show()
    pump()
    places = [item.getViewBox().sceneBoundingRect().topLeft().toTuple() for item in pane.plot_items]
    assert places == [(50, 28), (220, 28)]
    assert np.abs(pixels(pane.viewport().grab().toImage()) - painted(pane.figure, user.session.position)).max() <= 2


def test_an_error_in_a_mark_is_reported_and_crashes_nothing(studio, monkeypatch):
    user = studio(scene())
    errors = []
    monkeypatch.setattr("sys.excepthook", lambda kind, *rest: errors.append(kind))
    monkeypatch.setattr(LossFigure, "marks", lambda figure, position: [Mark(figure.rect, lambda painter: 1 / 0)])
    user.pane("loss").invalidate()
    pump()
    assert set(errors) == {ZeroDivisionError}


def test_an_svg_does_not_clip_the_grid_away(qapp, tmp_path):
    finish(write_picture(Shot(scene(), panes=("loss",)), (600, 400), tmp_path / "loss.svg"))
    svg = (tmp_path / "loss.svg").read_text(encoding="utf-8")
    clips = re.findall(r'clip-path="url\(#(\w+)\)"><g fill="#18212f" fill-opacity="0\.0', svg)
    assert len(clips) >= 2
    for clip in clips:
        assert re.search(f'id="{clip}">\\s*<path [^>]* d="M0,0 L600,0 ', svg)


def test_axes_refuse_a_worker_thread(qapp):
    figure = LossFigure(Snapshot.finished(scene()), Look(), (300, 200))
    with ThreadPoolExecutor() as pool, pytest.raises(RuntimeError, match="main thread"):
        pool.submit(painted, figure, 0).result()
