"""A slide on the screen, in the place of the panes."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from gdstudio.common.i18n import _
from gdstudio.figures.slide import SlideLayout
from gdstudio.lesson.slide import Slide
from gdstudio.plotting.look import Look
from gdstudio.plotting.painting import reports_errors
from gdstudio.session.session import Session
from gdstudio.ui.window.words.late_formulas import LateFormulas

_SMALLEST_TYPE = 13
_PATIENCE_S = 0.15  # for its formulas; the rest are set in the background


class _Page(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.slide: SlideLayout | None = None

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._look.theme.paper))
            if self.slide:
                self.slide.paint(painter)


class SlideView(QScrollArea):
    """It scrolls only if the words would otherwise be too small to read."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("slide")
        self.setAccessibleName(_("Slide"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._look = look
        self._page = _Page(look)
        self.setWidget(self._page)
        self._shown: object = None
        self._late = LateFormulas(session.jobs, self)
        self._late.ready.connect(self._take_formulas)
        session.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        shown = self._session.scene, self.size()
        if self.isVisible() and shown != self._shown:
            self._shown = shown
            self._lay_out(_PATIENCE_S)

    def _lay_out(self, patience: float) -> None:
        slide = self._session.scene
        if not isinstance(slide, Slide):
            return
        size = self.width(), self.height()
        layout = SlideLayout(slide, self._look, size, smallest_type=self._look.px(_SMALLEST_TYPE), patience=patience)
        self._page.slide = layout
        self._page.setMinimumHeight(math.ceil(layout.height) if layout.height > self.height() else 0)
        self._page.update()
        self.setAccessibleDescription(layout.spoken())
        self._late.follow(slide, complete=layout.words.complete)

    def _take_formulas(self) -> None:
        self._lay_out(math.inf)
