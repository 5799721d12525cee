"""The widget that shows one figure and keeps it in step with the session."""

from collections.abc import Iterator
from functools import reduce
from typing import Generic, TypeVar, get_args

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QGraphicsRectItem

from gdstudio.figures.catalogue import figure_class, pane_title
from gdstudio.figures.figure import Figure
from gdstudio.lesson.view import DetailPane, MainPane
from gdstudio.plotting.look import Look
from gdstudio.plotting.marks import Mark, is_small
from gdstudio.plotting.painting import reports_errors
from gdstudio.session.interpreter import collect_after
from gdstudio.session.probe import Probe
from gdstudio.session.session import Session
from gdstudio.session.snapshot import Snapshot
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.panes.canvas import Canvas
from gdstudio.ui.panes.items import CanvasItem, MarksItem
from gdstudio.ui.panes.supplier import Supplier

_REST_MS = 120  # before a quick picture is made exact
_DESCRIBE_MS = 300  # of rest, before the screen reader's text is renewed
_REFINE_S = 0.005
_DETAIL_IN_DRAG_MS = 100  # nobody reads numbers that change faster
_NEED_A_FIGURE = QEvent.Type.Paint, QEvent.Type.MouseMove

Shown_co = TypeVar("Shown_co", bound=Figure, covariant=True)


class Pane(pg.GraphicsView, Generic[Shown_co]):  # type: ignore[misc]
    """A pyqtgraph view whose scene holds a figure, in the pane's own pixels. A subclass makes the figure."""

    # A figure has been drawn from its backdrop up.
    drawn = Signal()

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(background=None)
        self.name = name
        self.session = session
        self.look = look
        # Where the pointer is, while it is over this pane.
        self.pointer: QPointF | None = None
        self._figure: Shown_co | None = None
        self._stale = True
        self._followed = session.snapshot
        self._canvas = Canvas()
        self._rest_ms = _REST_MS
        self._refine_timer = QTimer(self, singleShot=True)
        self._refine_timer.timeout.connect(self._refine)
        self._probe = Probe.of(session)
        self._describe_timer = QTimer(self, singleShot=True, interval=_DESCRIBE_MS)
        self._describe_timer.timeout.connect(self._describe)
        self._supplier = Supplier(session, self)
        self._supplier.progressed.connect(self._show_progress)
        self._supplier.delivered.connect(self._take_delivery)
        self._set_up_widget()
        self._turn_timer = QTimer(self, singleShot=True)
        self._turn_timer.timeout.connect(self._surface.update)
        self._set_up_scene()
        self._follow_session()
        collect_after(self)

    def _set_up_widget(self) -> None:
        self.setObjectName(f"{self.name} pane")
        self.setAccessibleName(pane_title(self.name, self.session.scene))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)
        self.setMinimumSize(self.look.px(120), self.look.px(80))
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._surface = self.viewport()
        self._surface.setAutoFillBackground(False)
        self._surface.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def _set_up_scene(self) -> None:
        self.setCentralItem(None)
        self.setBackgroundBrush(Qt.BrushStyle.NoBrush)
        self._canvas_item = CanvasItem(self._canvas)
        self._marks_item = MarksItem()
        self._progress_bar = QGraphicsRectItem(self._marks_item)
        self._progress_bar.setPen(Qt.PenStyle.NoPen)
        self._progress_bar.setBrush(QColor(self.look.theme.accent))
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.scene().addItem(self._canvas_item)
        self.scene().addItem(self._marks_item)

    def _follow_session(self) -> None:
        playback = self.session.playback
        if self._figure_is_text:
            playback.ticked.connect(self._move)
        else:
            playback.moved.connect(self._move)
        playback.toggled.connect(self._rest)
        playback.toggled.connect(self.refresh_marks)
        self.session.changed.connect(self._follow)
        self.session.hovered.connect(self.refresh_marks)
        self._probe.moved.connect(self.refresh_marks)

    def make_figure(self, size: tuple[int, int]) -> Shown_co:
        """Of the session's snapshot."""
        raise NotImplementedError

    def fit_to_figure(self) -> None:
        """For a subclass to arrange its items and controls around a new figure."""

    def zoom_by(self, factor: float) -> None:
        """For a subclass that has a camera."""

    def nudge(self, right: int, down: int) -> None:
        """For a subclass that has a camera: as a short drag in that direction."""

    def figure_marks(self, position: float) -> list[Mark]:
        """For a subclass whose marks are too slow to be made in one frame."""
        if self.session.playback.playing:
            return self.figure.passing_marks(position)
        return self.figure.marks(position)

    def extra_marks(self) -> list[Mark]:
        """For a subclass to add what belongs on the screen alone."""
        return []

    @property
    def settled(self) -> bool:
        """Nothing more will be drawn unless something happens."""
        return not (self._stale or self._supplier.busy or self._refine_timer.isActive())

    @property
    def _size(self) -> tuple[int, int]:
        return self._surface.width(), self._surface.height()

    @property
    def _up_to_date(self) -> bool:
        """Those who hear of a change before this pane can resize or hide it, and so send it events too early."""
        if self._stale or self._figure is None:
            return False
        return self._figure.size == self._size and self._followed is self.session.snapshot

    @property
    def figure(self) -> Shown_co:
        """The current figure. It is made when first asked for, so edits between two frames cost nothing."""
        if self._figure is None or self._figure.size != self._size:
            figure = self.make_figure(self._size)
            self._supplier.ask(figure.computation())
            figure.supply(self._supplier.result)
            self._figure = figure
            self._stale = True
            self._canvas_item.setRect(figure.rect)
            self._marks_item.setRect(figure.rect)
            self._show_progress()
            self.fit_to_figure()
        return self._figure

    def invalidate(self) -> None:
        self._figure = None
        self._stale = True
        self._surface.update()
        self._draw_ahead()

    def _draw_ahead(self) -> None:
        """A drag is drawn while it is painted, as its next move would overtake a picture that waited."""
        if self.isVisible() and not self.session.dragging:
            pacer().draw(self, self.drawing)

    def drawing(self) -> Iterator[None]:
        """What would make the next painting slow, in steps."""
        if self.session.ready:
            self._draw()
        yield from ()

    def _follow(self) -> None:
        self._followed = self.session.snapshot
        self._probe.place = None  # other ground may lie under the pointer now
        if self._figure and self._shows_the_same(self._figure.snapshot, self._followed):
            self._move()
        elif self.session.dragging and (self._figure_is_text or self._is_costly_detail):
            self._invalidate_after(_DETAIL_IN_DRAG_MS)
        else:
            self.invalidate()

    @property
    def _figure_is_text(self) -> bool:
        return not figure_class(self.name, self.session.scene).animated

    @property
    def _is_costly_detail(self) -> bool:
        return self.name in get_args(DetailPane) and not self.session.playback.computes

    def _invalidate_after(self, milliseconds: int) -> None:
        self._figure = None
        self._stale = True
        if not self._turn_timer.isActive():
            self._turn_timer.start(milliseconds)

    def _shows_the_same(self, old: Snapshot, new: Snapshot) -> bool:
        """Only the main pane has a camera and layers, so the others sit out a zoom."""
        if self.name in get_args(MainPane) and old.scene.view != new.scene.view:
            return False
        return old.subject == new.subject

    def _show_progress(self) -> None:
        done = self._supplier.done
        self._progress_bar.setVisible(done < 1)
        self._progress_bar.setRect(0, 0, done * self._surface.width(), self.look.px(2))

    def _take_delivery(self) -> None:
        self._rest_ms = 0  # the work has already waited for a rest
        self.invalidate()

    def _move(self) -> None:
        if not self._up_to_date:
            return
        if self.session.position < self._canvas.step:  # ink cannot be taken back, so it is laid anew at the next paint
            self._stale = True
            self._surface.update()
            return
        inked = self._canvas.go_to(int(self.session.position))
        self._repaint(inked + self._renew_marks())
        if not self.session.playback.playing:
            self._rest()

    def _describe(self) -> None:
        from gdstudio.figures.spoken import spoken

        if self.isVisible():
            self.setAccessibleName(pane_title(self.name, self.session.scene))
            self.setAccessibleDescription(spoken(self.name, self.session.snapshot, int(self.session.position)))

    def _rest(self) -> None:
        self._describe_timer.start()
        if self._canvas.provisional and not self._stale:
            self._refine_timer.start(self._rest_ms)
        self._rest_ms = _REST_MS

    def _refine(self) -> None:
        if self._stale:
            return
        if self._canvas.refine(_REFINE_S):
            self._surface.update()
            if not self.session.playback.playing:
                self._rest()
        else:
            self._refine_timer.start(4)

    def refresh_marks(self) -> None:
        if self._up_to_date:
            self._repaint(self._renew_marks())

    def _renew_marks(self) -> list[QRectF]:
        """Returns where the old ones were and the new ones are, but for those that have stayed."""
        old = self._marks_item.marks
        new = self._current_marks()
        self._marks_item.marks = new
        stayed = set(map(id, old)) & set(map(id, new))
        return [mark.rect for mark in old + new if id(mark) not in stayed]

    def _current_marks(self) -> list[Mark]:
        figure = self.figure
        step = int(self.session.position)
        position = self.session.position if figure.animated else step
        marks = self.figure_marks(position)
        if hover := self.session.hover:
            marks = marks + figure.hover_marks(hover, step, pointed=self.pointer is not None)
        elif self._probe.place:
            marks = marks + figure.probe_marks(self._probe.place, self.pointer)
        return marks + self.extra_marks()

    def _repaint(self, rects: list[QRectF]) -> None:
        """Asked of the viewport: an item's `update` would merge rectangles that lie far apart."""
        whole = reduce(QRectF.united, rects, QRectF())
        if is_small(whole):
            rects = [whole]
        for rect in rects:
            self._surface.update(rect.toAlignedRect())

    def viewportEvent(self, event: QEvent) -> bool:
        """A scene without runs has no figure, and a pane may be shown for a moment before the board hides it."""
        if event.type() in _NEED_A_FIGURE and not self.session.ready:
            return True
        return bool(super().viewportEvent(event))

    def _draw(self) -> None:
        ratio = self.devicePixelRatioF()
        figure = self.figure
        if self._stale or ratio != self._canvas.picture.devicePixelRatio():
            self.session.take_right_of_way()
            self._canvas.start(figure, int(self.session.position), ratio, dragging=self.session.dragging)
            self._renew_marks()
            self._stale = False
            self._rest()
            self.drawn.emit()

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        """The figure is drawn here at the latest: during an item's `paint`, the scene must not change."""
        self._draw()
        super().paintEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw_ahead()

    def hideEvent(self, event: QHideEvent) -> None:
        """A pane that nobody sees does no work."""
        if self._supplier.busy:
            self._supplier.ask(None)
        self._figure = None
        self._stale = True
        self.pointer = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        super().mouseMoveEvent(event)
        self._probe.move_to(None if event.buttons() else self.figure.probe_at(event.position()))
        if not event.buttons():
            self.session.set_hover(self.figure.hover_at(event.position(), int(self.session.position)))
            self.refresh_marks()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointer = None
        self.session.set_hover(None)
        self._probe.move_to(None)
        self.refresh_marks()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the window's keys drive the playback
