"""The contour view or the curve: click or drag the start."""

import math

from PySide6.QtCore import QPointF, Qt

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.figures.catalogue import landscape_class
from gdstudio.figures.landscape.plane import PlaneFigure
from gdstudio.plotting.look import Look
from gdstudio.plotting.marks import Mark, label_mark
from gdstudio.plotting.text import text_width
from gdstudio.session.attempt import Attempt
from gdstudio.session.moved_start import started_at
from gdstudio.session.session import Session
from gdstudio.ui.panes.gestures import ZoomPane
from gdstudio.ui.panes.plane_button import PlaneButton
from gdstudio.ui.panes.task_marks import guess_marks

_HINT_MARGINS = 24


class LandscapePane(ZoomPane[PlaneFigure]):
    """The start is its only handle. While a task asks for a point, a click is the response."""

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        self._plane_button = PlaneButton(session, look, self)
        self._attempt = Attempt.of(session)
        self._attempt.changed.connect(self._follow_attempt)

    def _follow_attempt(self) -> None:
        task = self._attempt.scene.task
        if task and task.kind == "point":
            self.refresh_marks()

    def fit_to_figure(self) -> None:
        super().fit_to_figure()
        self._plane_button.follow(self.figure)

    def make_figure(self, size: tuple[int, int]) -> PlaneFigure:
        kind = landscape_class(self.session.scene)
        return kind(self.session.snapshot, self.look, size, frame=self.held_frame)

    def handle_at(self, point: QPointF) -> int | None:
        if self._attempt.awaits_point and self.session.exploring:
            return None
        distance = math.dist(self.figure.start_pixel, (point.x(), point.y()))
        return 0 if distance <= self.look.px(14) else None

    def cursor_at(self, point: QPointF) -> Qt.CursorShape:
        free = self.handle_at(point) is None and self.figure.frame.rect.contains(point)
        return Qt.CursorShape.CrossCursor if free else super().cursor_at(point)

    def drag(self, handle: int, x: float, y: float) -> None:
        if scene := started_at(self.figure.snapshot, self.session.scene, x, y):
            self.session.edit(scene, "start")

    def click(self, x: float, y: float) -> None:
        if self._attempt.awaits_point:
            self._attempt.submit_point([x, y][: self.session.scene.problem.size])
            return
        scene = started_at(self.figure.snapshot, self.session.scene, x, y)
        if not scene:
            raise InputError(_("The loss is not defined there. Choose another start."))
        self.session.edit(scene)
        self._replay()

    def click_handle(self, handle: int, button: Qt.MouseButton) -> None:
        self._replay()

    def _replay(self) -> None:
        if self._attempt.judges_the_start:
            self._attempt.show_what_is_judged()
            return
        self.session.playback.seek(0)
        self.session.playback.play()

    def extra_marks(self) -> list[Mark]:
        return guess_marks(self.figure, self._attempt) or self._invitation()

    def _invitation(self) -> list[Mark]:
        is_asking = self.session.scene.task and not self.figure.snapshot.answer(lambda: True)
        if self.session.experimenting or is_asking:
            return []
        if self.session.presenting or self.session.playback.playing or self.session.document.modified:
            return []
        rect = self.figure.frame.rect
        text = _("Click anywhere to start the race there")
        is_race = len(self.figure.snapshot.racing) > 1
        if not is_race or text_width(text, self.look.font(12)) > rect.width() - self.look.px(_HINT_MARGINS):
            text = _("Click to move the start")
        reach = self.look.px(14)
        spots = [self.figure.start_pixel, *(self.figure.pixel_at(*minimum) for minimum in self.figure.ringed_minima)]
        for corner in (rect.bottomLeft(), rect.topLeft(), rect.topRight(), rect.bottomRight()):
            hint = label_mark(self.look, [text], corner.x(), corner.y(), rect, gap=8)
            covered = hint.rect.adjusted(-reach, -reach, reach, reach)
            if not any(covered.contains(*spot) for spot in spots):
                return [hint]
        return []
