"""The step whose numbers are shown. While a race plays, it moves on only a few times a second."""

from PySide6.QtCore import QObject, Signal

from gdstudio.session.session import Session


class ReadOut(QObject):
    """The legend and the fit pane both follow it, so that their numbers agree in every frame."""

    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._held = int(session.position)
        session.playback.ticked.connect(self._move)
        session.playback.toggled.connect(self._hold)
        session.changed.connect(self._move)

    @classmethod
    def of(cls, session: Session) -> "ReadOut":
        return session.findChild(cls) or cls(session)

    @property
    def step(self) -> int:
        step = int(self._session.position)
        return min(self._held, step) if self._session.playback.playing else step

    def _hold(self) -> None:
        self._held = int(self._session.position)

    def _move(self) -> None:
        self._hold()
        if self._session.playback.playing:
            self.moved.emit()
