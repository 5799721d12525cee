"""The black screen that turns a class's eyes back to the lecturer."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from gdstudio.session.session import Session


class _Cover(QFrame):
    """Fills its window, until it is clicked or tapped."""

    def __init__(self, window: QWidget, lift: Callable[[], object]) -> None:
        super().__init__(window)
        self._lift = lift
        self.setObjectName("blank")
        self.setStyleSheet("background: black")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setGeometry(window.rect())
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._lift()


class BlankScreen(QObject):
    """Covers the window that the room sees."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown = False
        self._session = session
        self._window: QWidget | None = None
        self._cover: _Cover | None = None

    def cover(self, window: QWidget | None) -> None:
        """The room now sees this window. A blank screen stays blank."""
        self._window = window
        self._renew()

    def show(self) -> None:
        if self._session.presenting:
            self._session.playback.pause()
            self._set_shown(True)

    def lift(self) -> bool:
        """Whether the screen was blank."""
        was_shown = self.shown
        if was_shown:
            self._set_shown(False)
        return was_shown

    def _set_shown(self, shown: bool) -> None:
        self.shown = shown
        self._renew()
        self.changed.emit()

    def _renew(self) -> None:
        if self._cover:
            self._cover.hide()
            self._cover.deleteLater()
            self._cover = None
        if self.shown and self._window:
            self._cover = _Cover(self._window, self.lift)
            self._cover.show()
