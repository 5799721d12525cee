"""The studio with its editors, and the presentation without them."""

from collections.abc import Callable, Sequence
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gdstudio.figures.catalogue import detail_pane, main_pane
from gdstudio.lesson.view import DetailPane, MainPane
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import column
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.window.board.board import Board, splitter
from gdstudio.ui.window.board.card import Card
from gdstudio.ui.window.board.curve_cards import LossCard, RateCard
from gdstudio.ui.window.board.stage import Stage
from gdstudio.ui.window.board.transport import Transport
from gdstudio.ui.window.words.strip import Strip


class StudioView(QWidget):
    """For exploring and writing: the sidebar beside four panes."""

    def __init__(
        self, session: Session, look: Look, data: DataSources, switches: Sequence[QWidget], tune: Callable[[], object]
    ) -> None:
        from gdstudio.ui.editors.sidebar import SIDEBAR_WIDTH, Sidebar  # the first screen has none

        super().__init__()
        cards = [
            Card(session, look, main_pane, "main", get_args(MainPane)),
            LossCard(session, look),
            RateCard(session, look),
            Card(session, look, detail_pane, "detail", get_args(DetailPane)),
        ]
        self.board = Board(session, look, cards, (36, 25, 39))
        stage = QWidget()
        stack = column(stage)
        stack.addWidget(self.board, 1)
        stack.addWidget(Transport(session, look))
        self.sidebar = Sidebar(session, look, data, tune)
        body = splitter("body", Qt.Orientation.Horizontal, [self.sidebar, stage], (0, 1))
        body.setSizes([SIDEBAR_WIDTH, 1])
        layout = column(self)
        layout.addWidget(Strip(session, look, switches))
        layout.addWidget(body, 1)


class PresenterView(QWidget):
    """For the room: the scene's own panes and sliders, larger."""

    def __init__(self, session: Session, look: Look, switches: Sequence[QWidget]) -> None:
        super().__init__()
        self._stage = Stage(session, look)
        self._strip = Strip(session, look, switches)
        layout = column(self)
        layout.addWidget(self._strip)
        layout.addWidget(self._stage, 1)

    def arrange_like(self, other: "PresenterView") -> None:
        """With the same pane alone, and the words folded or not."""
        if other.board.enlarged:
            self.board.toggle_number(other.board.cards.index(other.board.enlarged) + 1)
        if other._strip.folded:
            self._strip.toggle_fold()

    @property
    def board(self) -> Board:
        return self._stage.board
