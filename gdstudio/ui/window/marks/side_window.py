"""A window beside the main one, with banners of its own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Jobs
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.exporting import may_abandon_exports
from gdstudio.work.progress import Work
from gdstudio.work.second_process import in_second_process


class SideWindow(QFrame):
    """Closing it cancels the work that it began."""

    def __init__(self, title: str, look: Look, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.look = look
        self.jobs = jobs
        self.banners = Banners(self, look, jobs)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Close), self, self.close)

    def write(self, path: Path, writing: Callable[..., Work[Path]], *arguments: object) -> None:
        """`writing(*arguments, path)`, in a second process, as Qt's PDF writer would stall the window."""
        work = partial(in_second_process, writing, *arguments, path)
        self.banners.write(path, work, self.banners.tell_written)

    def close_children(self) -> None:
        for window in self.findChildren(SideWindow, options=Qt.FindChildOption.FindDirectChildrenOnly):
            window.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banners.arrange()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not may_abandon_exports(self):
            event.ignore()
            return
        self.close_children()
        for banner in list(self.banners.shown):
            banner.dismiss()
