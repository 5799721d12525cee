"""Which screen the room sees, and which is the lecturer's own."""

from itertools import permutations
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

# How Linux and macOS name a laptop's own panel.
_BUILT_IN = ("eDP", "LVDS", "DSI", "Built-in")


class Seating(NamedTuple):
    """Two screens, each with its part."""

    console: QScreen
    room: QScreen


def _seatings() -> list[Seating]:
    """The likeliest comes first. Screens that overlap show the same picture, so none of them is private."""
    screens = QGuiApplication.screens()  # the primary one leads
    screens.sort(key=lambda screen: not screen.name().startswith(_BUILT_IN))
    return [Seating(console, room) for console, room in permutations(screens, 2) if _stands_apart(console)]


def _stands_apart(screen: QScreen) -> bool:
    others = (other for other in QGuiApplication.screens() if other is not screen)
    return not any(other.geometry().intersects(screen.geometry()) for other in others)


class Screens(QObject):
    """Remembers the screens that have faced the room, and never gives one of them the console unasked.

    That is forgotten with the window: the same socket feeds a desk's monitor today and a projector tomorrow.
    """

    # A screen came, went, moved or changed its resolution.
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._public: set[str] = set()
        self._room: str | None = None
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._watch)
        application.screenAdded.connect(self._announce)
        application.screenRemoved.connect(self._announce)
        for screen in application.screens():
            self._watch(screen)

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._announce)

    def _announce(self) -> None:
        self.changed.emit()

    @property
    def can_swap(self) -> bool:
        return bool(_seatings())

    def seat(self) -> Seating | None:
        """None if there is no private screen beside the room's."""
        allowed = [seating for seating in _seatings() if seating.console.name() not in self._public]
        if not allowed:
            return None
        as_before = (seating for seating in allowed if seating.room.name() == self._room)
        return self._remember(next(as_before, allowed[0]))

    def swap(self) -> None:
        """With more than two screens, each seating comes in its turn."""
        seatings = _seatings()
        current = self.seat()
        if seatings:
            following = seatings.index(current) + 1 if current else 0
            self._public.clear()
            self._remember(seatings[following % len(seatings)])

    def _remember(self, seating: Seating) -> Seating:
        self._public |= {screen.name() for screen in QGuiApplication.screens()}
        self._public.discard(seating.console.name())
        self._room = seating.room.name()
        return seating


def fill_screen(window: QWidget, screen: QScreen) -> None:
    """A window on the full screen cannot be moved, so it first leaves that state."""
    if window.screen() is not screen:
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.setScreen(screen)
        window.setGeometry(screen.geometry())
    elif window.isFullScreen():
        window.setGeometry(screen.geometry())  # not every system follows a new resolution
    window.setWindowState(Qt.WindowState.WindowFullScreen)
