"""The fit pane: what each run has learned. Data points are added, dragged and deleted here."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter

from gdstudio.common.i18n import _
from gdstudio.engine.problems.dataset import Dataset
from gdstudio.figures.data.fit import FitFigure
from gdstudio.figures.data.kinds import fit_class
from gdstudio.figures.data.learned import LearnedFigure
from gdstudio.figures.data.panels import PanelFigure
from gdstudio.figures.data.residuals import ResidualsFigure
from gdstudio.figures.data.scatter import ScatterFigure
from gdstudio.lesson.editing.row_edits import with_row_added, with_row_moved, without_row
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.problem import Problem
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.marks import Mark, label_mark
from gdstudio.session.attempt import Attempt
from gdstudio.session.dragged_line import with_line_through
from gdstudio.session.read_out import ReadOut
from gdstudio.session.session import Session
from gdstudio.ui.panes.gestures import HandlePane
from gdstudio.ui.panes.panel_pictures import PanelPictures

# For the panels: in one frame, and when there is no picture to show meanwhile.
_FRAME_S = 0.004
_FIRST_S = 0.025
_REST_MS = 120  # before drafts are made exact
# The handles that are not rows.
_LEFT_OF_LINE = -1
_RIGHT_OF_LINE = -2


class FitPane(HandlePane[LearnedFigure]):
    """Each data point is a handle, and so is each half of a line that shows its residuals."""

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        self._pictures = PanelPictures()
        self._attempt = Attempt.of(session)
        self._chosen_class = 0
        self._panel_timer = QTimer(self, singleShot=True)
        self._panel_timer.timeout.connect(self._work_on_panels)
        self._read_out = ReadOut.of(session)
        self._read_out.moved.connect(self.refresh_marks)

    def make_figure(self, size: tuple[int, int]) -> LearnedFigure:
        snapshot = self.session.snapshot
        return fit_class(snapshot.scene)(snapshot, self.look, size, frame=self.held_frame)

    # The panels.

    @property
    def settled(self) -> bool:
        return super().settled and not self._panel_timer.isActive()

    def figure_marks(self, position: float) -> list[Mark]:
        figure = self.figure
        figure.read_step = self._read_out.step if self.session.playback.playing else None
        if not isinstance(figure, PanelFigure):
            self._pictures.keep_only(None, 1.0)
            return super().figure_marks(position)
        step = int(position)
        pictures = self._pictures
        # No picture may linger into another scene, or past the hiding of an answer.
        scene = self.session.scene
        only_start_shown = self.session.snapshot.last_step(scene.selected, scene.steps) == 0
        subject = figure.subject, self.session.document.index, only_start_shown
        pictures.keep_only(subject, self.devicePixelRatioF())
        if pictures.behind(figure, step):
            self._panel_timer.stop()
            pictures.renew(figure, step, _FRAME_S if pictures.marks else _FIRST_S, exact=False)
        if self.session.playback.playing:
            self._panel_timer.stop()
        elif pictures.behind(figure, step):
            self._panel_timer.start(0)
        elif pictures.drafts and not self._panel_timer.isActive():
            self._panel_timer.start(_REST_MS)
        return pictures.marks + figure.step_marks(step)

    def _work_on_panels(self) -> None:
        if self._up_to_date and isinstance(figure := self.figure, PanelFigure):
            step = int(self.session.position)
            exact = not self._pictures.behind(figure, step)
            self._pictures.renew(figure, step, _FRAME_S, exact=exact)
            self.refresh_marks()
            if exact and self._pictures.drafts:
                self._panel_timer.start(0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._panel_timer.stop()
        self._pictures = PanelPictures()
        super().hideEvent(event)

    # Gestures.

    def frame_at(self, point: QPointF) -> Frame:
        return self.figure.frame_at(point)

    @property
    def _dataset(self) -> Dataset:
        """The scene's. For a moment after an edit, the figure still has the one before."""
        return self.session.scene.problem.prepared_data()

    @property
    def _editable(self) -> bool:
        shown = self.figure.dataset
        return (shown.inputs, shown.classes) == (self._dataset.inputs, self._dataset.classes)

    def handle_at(self, point: QPointF) -> int | None:
        row = self._row_at(point)
        return self._half_of_line_at(point) if row is None else row

    @property
    def _asks_for_a_line(self) -> bool:
        """Whether placing the line is the open task."""
        return self.session.exploring and self._attempt.judges_the_start

    @property
    def _line_can_move(self) -> bool:
        scene = self.session.scene
        return (self.session.position == 0 or self._asks_for_a_line) and not scene.run[scene.selected].start

    def _half_of_line_at(self, point: QPointF) -> int | None:
        figure = self.figure
        if not (self._line_can_move and isinstance(figure, ResidualsFigure) and figure.line_is_at(point)):
            return None
        return _LEFT_OF_LINE if point.x() < figure.frame.rect.center().x() else _RIGHT_OF_LINE

    def _row_at(self, point: QPointF) -> int | None:
        shown = self.figure.dataset
        dataset = self._dataset
        row = self.figure.row_at(point)
        if row is None or shown is dataset:
            return row
        if not self._editable:
            return None
        same = np.flatnonzero((dataset.x == shown.x[row]).all(axis=1) & (dataset.y == shown.y[row]))
        return int(same[0]) if len(same) else None

    def _class_at(self, point: QPointF) -> int | None:
        figure = self.figure
        return figure.class_at(point) if isinstance(figure, ScatterFigure) else None

    def _heading_at(self, point: QPointF) -> int | None:
        """The run whose heading is under the pointer."""
        figure = self.figure
        if not isinstance(figure, PanelFigure) or figure.frame_at(point).rect.contains(point):
            return None
        return figure.run_at(point)

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if self._class_at(point) is not None or self._heading_at(point) is not None:
            return Qt.CursorShape.PointingHandCursor
        return super().cursor_at(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if (index := self._class_at(event.position())) is not None:
            self._choose_class(index)
        elif (run := self._heading_at(event.position())) is not None:
            self.session.look(selected=run + 1)

    @property
    def chosen_class(self) -> int:
        """The index of the class that a click adds."""
        return self._chosen_class if self._chosen_class < len(self.figure.class_names) else 0

    def _choose_class(self, index: int) -> None:
        self._chosen_class = index
        self.refresh_marks()

    def _height_as_target(self, y: float) -> float:
        problem = self.session.scene.problem
        return float(y > 0.5) if problem.class_labels or problem.report == "log_loss" else y

    def _inputs(self, x: float, y: float) -> tuple[float, ...]:
        return (x, y)[: self.figure.dataset.inputs]

    def _store(self, problem: Problem, gesture: Hashable = None) -> None:
        from gdstudio.analysis.defaults.setup import with_problem

        scene = self.session.scene
        if problem.has_surface:  # the view is pinned, so that the class sees the landscape move and not the axes
            scene = with_view(scene, range=self.session.snapshot.landscape.ranges)
        self.session.edit(with_problem(scene, problem), gesture)

    def drag(self, handle: int, x: float, y: float) -> None:
        if handle in (_LEFT_OF_LINE, _RIGHT_OF_LINE):
            self._drag_line(handle, x, y)
        elif handle < len(self._dataset.y) and self._editable:
            target = self._height_as_target(y) if isinstance(self.figure, FitFigure) else None
            self._store(with_row_moved(self.session.scene.problem, handle, self._inputs(x, y), target), "data point")

    def _drag_line(self, half: int, x: float, y: float) -> None:
        """The line turns about the far end of the data."""
        inputs = self._dataset.x[:, 0]
        middle = float(inputs.min() + inputs.max()) / 2
        if half == _LEFT_OF_LINE:
            x = min(x, middle)
            pivot = float(inputs.max())
        else:
            x = max(x, middle)
            pivot = float(inputs.min())
        if scene := with_line_through(self.session.scene, self.figure.predictor, x, y, pivot):
            self.session.edit(scene, "start")

    def click(self, x: float, y: float) -> None:
        """A place on the plane of two inputs does not say what a regression's target would be."""
        figure = self.figure
        problem = self.session.scene.problem
        if self._asks_for_a_line:  # the click has missed the line, and a new point would spoil the task
            self._attempt.show_what_is_judged()
            return
        if not self._editable:
            return
        if isinstance(figure, FitFigure):
            self._store(with_row_added(problem, [x], self._height_as_target(y)))
        elif isinstance(figure, ScatterFigure) and figure.class_names:
            self._store(with_row_added(problem, self._inputs(x, y), self.chosen_class))

    def click_handle(self, handle: int, button: Qt.MouseButton) -> None:
        if handle in (_LEFT_OF_LINE, _RIGHT_OF_LINE):
            return
        if button == Qt.MouseButton.RightButton:
            self._store(without_row(self.session.scene.problem, handle))
        elif self.figure.class_names:
            self._choose_class(int(self._dataset.y[handle]))

    # What shows under the pointer.

    def extra_marks(self) -> list[Mark]:
        if self.pointer is None:
            return self._knob_marks()
        lines = self._hint(self.pointer)
        label = [label_mark(self.look, lines, self.pointer.x(), self.pointer.y(), self.figure.rect)] if lines else []
        return self._knob_marks() + self._choice_marks() + label

    def _knob_marks(self) -> list[Mark]:
        figure = self.figure
        if self._asks_for_a_line and self._line_can_move and isinstance(figure, ResidualsFigure):
            return figure.knob_marks()
        return []

    def _hint(self, pointer: QPointF) -> list[str]:
        figure = self.figure
        if (row := figure.row_at(pointer)) is not None:
            return [figure.row_text(row), _("Drag to move; right-click to delete")]
        if self._half_of_line_at(pointer) is not None:
            return [_("Drag to move the line")]
        if self._class_at(pointer) is not None:
            return [_("Choose the class that a click adds")]
        remark = figure.remark_at(pointer, int(self.session.position))
        if remark and isinstance(figure, ScatterFigure) and figure.class_names:
            remark.append(_("Click to add a point of “{label}”").format(label=figure.class_names[self.chosen_class]))
        return remark

    def _choice_marks(self) -> list[Mark]:
        """A ring round the chosen class in the key."""
        figure = self.figure
        if not (isinstance(figure, ScatterFigure) and figure.class_names and self.chosen_class < len(figure.key.rects)):
            return []
        ring: QRectF = figure.key.rects[self.chosen_class].adjusted(1, 1, -1, -1)

        def paint(painter: QPainter) -> None:
            painter.setPen(pen(self.look.theme.accent, 1.5 * self.look.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(ring, ring.height() / 2, ring.height() / 2)

        reach = self.look.px(2)
        return [Mark(ring.adjusted(-reach, -reach, reach, reach), paint)]
