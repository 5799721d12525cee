"""The main window: it holds the session, and answers the window system."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.document import Document
from gdstudio.session.recovery import Recovery
from gdstudio.session.session import Session
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.typing_keys import finish_typing
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.window.adviser import Adviser
from gdstudio.ui.window.appearance import apply_language, apply_theme, resolve_theme
from gdstudio.ui.window.arrangement import Arrangement
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.dropping import can_be_dropped, take_drop
from gdstudio.ui.window.exporting import Exporter
from gdstudio.ui.window.homework.desk import Desk
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.menus.bar import Menus
from gdstudio.ui.window.preferences import PreferenceFile
from gdstudio.ui.window.study.course import Course
from gdstudio.ui.window.style import style_sheet
from gdstudio.ui.window.view_switcher import View, ViewSwitcher


class MainWindow(QMainWindow):
    """Makes the window's parts and connects them. The work is theirs."""

    def __init__(self, document: Document, folder: Path, *, presenting: bool = False, studying: bool = False) -> None:
        """`folder` keeps the preferences, the progress and unsaved work."""
        super().__init__()
        pacer().pace(self)
        self.setAcceptDrops(True)
        self.setMinimumSize(760, 480)
        self.preferences = PreferenceFile(folder)
        self.session = Session(document, self)
        self.banners = Banners(self, Look(), self.session.jobs)
        self._recovery = Recovery(self.session, folder / "recovery")
        self.files = LessonFiles(self, self.session, self.preferences, self.banners, self._recovery)
        self.desk = Desk(self, self.session, self.files, folder / "homework")
        self.data = DataSources(self.session, Look(), self)
        self._arrangement = Arrangement(self.preferences.current.layout)
        self.course = Course(self.session, self.files, folder)
        self.views = ViewSwitcher(self, self.session, self.banners, self.data, self._arrangement, self.course)
        self.exporter = Exporter(self.session, self.views, self.banners, self.files)
        self._menus: Menus | None = None

        self.data.renewed.connect(Adviser(self.session, self.banners).review)
        self.data.noticed.connect(self.files.notices.tell)
        self.desk.changed.connect(self._follow_desk)
        self.session.leaving.connect(finish_typing)  # or what is half typed would land in the next scene
        self.session.changed.connect(self._show_title)
        self.session.renotated.connect(self.rebuild)
        self.session.notified.connect(self.banners.tell)
        self.session.offered.connect(lambda text, title, action: self.banners.tell(text, {title: action}))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.rebuild)

        self._arrangement.place(self)
        if presenting:
            self.session.set_presenting(True)
        if studying:
            self.session.set_studying(True)
        self.rebuild()

    @property
    def view(self) -> View:
        return self.views.current

    @property
    def look(self) -> Look:
        return self.views.look

    def rebuild(self) -> None:
        """Widgets hold no state of their own, so a new theme, language or symbol simply makes them again."""
        self._renew_menus()
        self._renew_views()

    def _renew_menus(self) -> None:
        if self._menus:
            self._menus.remove()
        self._menus = Menus(self, self)
        self.setMenuBar(self._menus.bar)

    def _renew_views(self) -> None:
        at_home = self.views.at_home
        self.views.clear()  # first, or the old widgets would be styled again, too
        look = Look(resolve_theme(self.preferences.current.theme))
        self.data.look = look
        apply_theme(look)
        self.setStyleSheet(style_sheet(look))
        self.views.build(look)
        if at_home:
            self.views.show_home()
        self._show_title()

    def _rebuilding(self) -> Iterator[None]:
        self.views.set_aside()
        yield
        self._renew_menus()
        yield
        self._renew_views()

    def _follow_desk(self) -> None:
        """Homework has a view and menus of its own, and is never presented."""
        if self.session.presenting:
            self.views.toggle_presenting()
        self.rebuild()

    def set_theme(self, name: str) -> None:
        self.preferences.set(theme=name)
        pacer().build(self, self._rebuilding)

    def set_language(self, name: str) -> None:
        self.preferences.set(language=name)
        apply_language(name)
        self.desk.reword()
        self.session.reveal(self.session.revealed)  # a new snapshot, with its verdicts in the new language
        pacer().build(self, self._rebuilding)

    def _show_title(self) -> None:
        document = self.session.document
        name = document.path.name if document.path else str(document.lesson.title) or _("New lesson")
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – Gradient Descent Studio")
        if self.isWindowModified() != document.modified:  # each call is a message to the window system
            self.setWindowModified(document.modified)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self._menus and self._menus.take_key(event)):
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banners.arrange()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(can_be_dropped(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        take_drop(self, event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.exporter.may_leave() and self.files.may_leave()):
            event.ignore()
            return
        self.views.note_arrangement()
        self.preferences.set(layout=tuple(self._arrangement.states.items()))
        self.session.close()
        self._recovery.forget()
