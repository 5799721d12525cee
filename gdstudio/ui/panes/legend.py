"""The legend: a click selects a run, and its tooltip gives the verdict's reason."""

import html

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from gdstudio.figures.tables.legend import LegendFigure, legend_height
from gdstudio.plotting.look import Look
from gdstudio.plotting.marks import Mark
from gdstudio.session.read_out import ReadOut
from gdstudio.session.session import Session
from gdstudio.ui.panes.pane import Pane


class LegendPane(Pane[LegendFigure]):
    """It is as tall as its entries need."""

    def __init__(self, name: str, session: Session, look: Look) -> None:
        read_out = ReadOut.of(session)  # first, so that it hears of a tick before the pane does
        super().__init__(name, session, look)
        self._read_out = read_out

    def figure_marks(self, position: float) -> list[Mark]:
        return super().figure_marks(self._read_out.step)

    def make_figure(self, size: tuple[int, int]) -> LegendFigure:
        return LegendFigure(self.session.snapshot, self.look, size)

    def invalidate(self) -> None:
        super().invalidate()
        self._fit_height()

    def event(self, event: QEvent) -> bool:
        """The height is fitted after a resize: during one, the viewport would not follow."""
        handled = bool(super().event(event))
        if event.type() == QEvent.Type.Resize:
            self._fit_height()
        return handled

    def _fit_height(self) -> None:
        self.setFixedHeight(legend_height(self.session.snapshot, self.look, self.width()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (run := self.figure.run_at(event.position())) is not None:
            self.session.look(selected=run + 1)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (run := self.figure.run_at(event.pos().toPointF())) is not None:
            verdict = self.session.snapshot.verdict(run, int(self.session.position))
            lines = [f"<b>{html.escape(self.session.scene.run[run].label)}</b>"]
            if verdict and verdict.reason:
                lines.append(html.escape(verdict.reason))
            QToolTip.showText(event.globalPos(), "<br>".join(lines), self)
            return True
        return bool(super().viewportEvent(event))
