"""The next scene, as the room will first see it."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.export.pictures.formats import picture
from gdstudio.export.request import Shot
from gdstudio.figures.catalogue import presented_panes
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Theme
from gdstudio.session.jobs import Job
from gdstudio.session.session import Session
from gdstudio.ui.controls.elided_label import ElidedLabel
from gdstudio.ui.controls.widgets import column, plain_label, row, show_picture
from gdstudio.work.progress import Progress, Work, stop_if_cancelled

_DRAWN_SIZE = 800, 400
_AFTER_MS = 300  # the open scene comes first
_WAIT_S = 0.05


class NextScene(QWidget):
    """Its title and its picture, which is made in the background while the room's picture stands still."""

    def __init__(self, session: Session, theme: Theme, width: int) -> None:
        """`theme` is the room's."""
        super().__init__()
        self._session = session
        self._theme = theme.name
        self._title = ElidedLabel("")
        self._title.setObjectName("next title")
        self._picture = QLabel()
        self._picture.setObjectName("next picture")
        self._picture.setFixedSize(QSize(*_DRAWN_SIZE) * (width / _DRAWN_SIZE[0]))
        heading = row(plain_label(_("Next scene"), "caption"), self._title, spacing=10)
        heading.setStretch(1, 1)
        layout = column(self, 6)
        layout.addLayout(heading)
        layout.addWidget(self._picture)
        self._scene: Scene | None = None
        self._job: Job | None = None
        self._starting = QTimer(self, singleShot=True, interval=_AFTER_MS)
        self._starting.timeout.connect(self._start)
        session.changed.connect(self._refresh)
        self._show(self._following())

    def _following(self) -> Scene | None:
        document = self._session.document
        later = document.lesson.scene[document.index + 1 :]
        return later[0] if later else None

    def _refresh(self) -> None:
        if self._following() is not self._scene:
            self._show(self._following())

    def _show(self, scene: Scene | None) -> None:
        self._scene = scene
        if self._job:
            self._job.cancel()
        self._picture.clear()
        self._picture.setVisible(scene is not None)
        self._title.show_text(str(scene.title) if scene else _("None: this is the last."))
        self._starting.start()

    def _start(self) -> None:
        if scene := self._scene:
            panes = tuple(presented_panes(scene))
            shot = Shot(scene, panes, step=0, theme=self._theme, concealed=scene.asks, presenting=True)
            self._job = self._session.jobs.start(partial(self._drawing, shot), self._take, self._end)
            self.destroyed.connect(self._job.cancel)

    def _drawing(self, shot: Shot) -> Work[Callable[[], QImage]]:
        self._give_way()
        for progress in picture(shot, _DRAWN_SIZE):
            self._give_way()
            yield progress

    def _give_way(self) -> None:
        session = self._session
        while session.playback.playing or session.dragging:
            stop_if_cancelled()
            time.sleep(_WAIT_S)

    def _take(self, progress: Progress[Callable[[], QImage]]) -> None:
        if progress.result:
            show_picture(self._picture, progress.result())

    def _end(self, error: Exception | None) -> None:
        """A scene that cannot be drawn says why once it is opened."""
        if error and not isinstance(error, InputError):
            raise error
