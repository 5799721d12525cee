"""Exports from the window: what is on the screen, written in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from gdstudio.common.i18n import _
from gdstudio.export.request import Handout, Shot
from gdstudio.session.session import Session
from gdstudio.ui.dialogs.asking import agrees
from gdstudio.ui.window.banner import Banner, Banners
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.view_switcher import ViewSwitcher

_COPY_SHARPNESS = 2  # times the panes' size on the screen


class Exporter:
    """The window's commands that export. What draws and writes is imported on first use, for a quick start."""

    def __init__(self, session: Session, views: ViewSwitcher, banners: Banners, files: LessonFiles) -> None:
        self._session = session
        self._views = views
        self._banners = banners
        self._files = files

    def screen_shot(self) -> Shot:
        board = self._views.current.board
        cards = [board.enlarged] if board.enlarged else board.cards
        snapshot = self._session.snapshot
        return Shot(
            snapshot.scene,
            panes=tuple(card.pane.name for card in cards),
            step=self._session.playback.step,
            theme=self._views.look.theme.name,
            concealed=self._session.concealed,
            presenting=snapshot.presenting,
            outdated=snapshot.outdated,
        )

    def open_dialog(self) -> None:
        from gdstudio.ui.dialogs.export_dialog import ExportDialog

        self._session.playback.pause()
        dialog = ExportDialog(self.screen_shot(), self._session.document, self._files.ask_path, self._banners.window)
        dialog.requested.connect(self.start)
        dialog.open()

    def start(self, request: Shot | Handout, path: Path) -> None:
        from gdstudio.export.writing import exporting_in_second_process

        self._banners.write(path, partial(exporting_in_second_process, request, path), self._banners.tell_written)

    def copy_picture(self) -> None:
        from gdstudio.export.pictures.formats import picture

        def copy(finish: Callable[[], QImage]) -> None:
            QGuiApplication.clipboard().setImage(finish())
            self._banners.tell(_("The picture is on the clipboard."))

        shot = self.screen_shot()
        size = self._views.current.board.size() * _COPY_SHARPNESS
        self._banners.run(_("Drawing the picture…"), lambda: picture(shot, (size.width(), size.height())), copy)

    def may_leave(self) -> bool:
        return may_abandon_exports(self._banners.window)


def may_abandon_exports(window: QWidget) -> bool:
    """Those of the windows beside it count too."""
    if not any(banner.writes_file and not banner.isHidden() for banner in window.findChildren(Banner)):
        return True
    return agrees(window, _("Export"), _("An export is still being written. Quit without it?"))
