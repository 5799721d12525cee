"""The panes: a large one, with the others in a column beside it and the legend below."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from gdstudio.figures.data.kinds import has_panels
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import column
from gdstudio.ui.panes.catalogue import make_pane
from gdstudio.ui.window.board.card import Card
from gdstudio.ui.window.board.computing import ComputingNotice

_USUAL_HALVES = 58, 42
_EVEN_HALVES = 50, 50
_HEIGHTS_WITH_PANELS = {"fit": 49, "loss": 32, "accuracy": 32}
_USUAL_HEIGHT = 19


def _divide(whole: QSplitter, shares: Sequence[int]) -> None:
    whole.setSizes([100 * share for share in shares])


def splitter(name: str, orientation: Qt.Orientation, parts: Sequence[QWidget], shares: Sequence[int]) -> QSplitter:
    result = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    result.setObjectName(name)
    for index, (part, share) in enumerate(zip(parts, shares, strict=False)):
        result.addWidget(part)
        result.setStretchFactor(index, share)
    _divide(result, shares)
    return result


class Board(QFrame):
    """Lays out the cards, and can show one of them alone. A slide takes their place."""

    def __init__(
        self, session: Session, look: Look, cards: Sequence[Card], heights: Sequence[int], *, even: bool = False
    ) -> None:
        """`heights` are the shares of the cards in the column. `even` makes that as wide as the large card."""
        super().__init__()
        self.setObjectName("board")
        self.cards = cards
        self.enlarged: Card | None = None
        self._side = splitter("side", Qt.Orientation.Vertical, cards[1:], heights)
        self._session = session
        self._panes = QWidget()
        self._look = look
        self._slide: QWidget | None = None
        self._layout = column(self)
        self._layout.addWidget(self._panes)
        layout = column(self._panes)
        widths = _EVEN_HALVES if even else _USUAL_HALVES
        self._halves = splitter("panes", Qt.Orientation.Horizontal, [cards[0], self._side], widths)
        # The splitters' states, while the runs' panels have been given more room.
        self._usual_states: dict[QSplitter, QByteArray] = {}
        layout.addWidget(self._halves, 1)
        layout.addWidget(make_pane("legend", session, look))
        for card in cards:
            card.enlarge_requested.connect(self.toggle)
        self._side.setVisible(len(cards) > 1)
        self._notice = ComputingNotice(session, look, self)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        """Hidden panes neither paint nor take gestures, so they ask nothing of a scene that is not ready."""
        is_slide = self._session.scene.is_slide
        self._panes.setVisible(self._session.ready and not is_slide)
        if is_slide and not self._slide:
            from gdstudio.ui.window.board.slide_view import SlideView

            self._slide = SlideView(self._session, self._look)
            self._layout.addWidget(self._slide)
        if self._slide:
            self._slide.setVisible(is_slide)
        self.share_room()

    def share_room(self) -> None:
        """A panel for each run needs more room than a plot. It is given once, so that the user's own sizes stay."""
        if not has_panels(self._session.scene):
            self.restore_room()
            return
        names = [card.pane_name for card in self.cards[1:]]
        if "fit" in names and not self._usual_states:
            self._usual_states = {each: each.saveState() for each in (self._halves, self._side)}
            _divide(self._halves, _EVEN_HALVES)
            _divide(self._side, [_HEIGHTS_WITH_PANELS.get(name, _USUAL_HEIGHT) for name in names])

    def restore_room(self) -> None:
        for each, state in self._usual_states.items():
            each.restoreState(state)
        self._usual_states = {}

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._notice.place()

    def toggle(self, card: Card | None) -> None:
        """Show this card alone, or all again if it already is."""
        self.enlarged = None if card is self.enlarged else card
        for each in self.cards:
            each.setVisible(self.enlarged in (None, each))
            each.show_enlarged(each is self.enlarged)
        self._side.setVisible(len(self.cards) > 1 and self.enlarged is not self.cards[0])

    def toggle_number(self, number: int) -> None:
        if number <= len(self.cards):
            self.toggle(self.cards[number - 1])
