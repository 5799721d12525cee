"""The range test's pane, which offers the suggested rate."""

from gdstudio.analysis.range_test.scenes import use_rate
from gdstudio.common.i18n import _
from gdstudio.common.numerals import number_text
from gdstudio.figures.curves.range_test import RangeTestFigure
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import push_button
from gdstudio.ui.panes.plot import PlotPane


class RangeTestPane(PlotPane[RangeTestFigure]):
    """A button appears in the plot's corner when the sweep has been played."""

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        self._offered: float | None = None
        self._button = push_button("use the suggested rate", "", self._use)
        self._button.setParent(self)
        self._button.hide()
        self.drawn.connect(self._offer)
        session.playback.moved.connect(self._offer)

    def make_figure(self, size: tuple[int, int]) -> RangeTestFigure:
        return RangeTestFigure(self.session.snapshot, self.look, size)

    def _offer(self) -> None:
        if not (self.isVisible() and self._up_to_date):
            return
        # It edits the lesson's scenes, which an experiment must not.
        self._offered = None if self.session.exploring else self.figure.suggestion_at(self.session.position)
        if self._offered:
            frame = self.figure.frame
            self._button.setText(_("Use the rate {rate}").format(rate=number_text(self._offered)))
            self._button.adjustSize()
            self._button.move(frame.left + self.look.px(8), frame.top + self.look.px(8))
        self._button.setVisible(self._offered is not None)

    def _use(self) -> None:
        session = self.session
        if rate := self._offered:
            with session.reporting():
                session.edit_lesson(*use_rate(session.document.lesson, session.document.index, rate))
                message = _("The run now has the rate {rate}. The test stays in the lesson, as a scene.")
                session.notified.emit(message.format(rate=number_text(rate)))
