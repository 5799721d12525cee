"""A presentation, from its start to its end, on whatever screens there are."""

from functools import partial

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QScreen
from PySide6.QtWidgets import QToolButton, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look, Theme
from gdstudio.session.session import Session
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.widgets import tool_button
from gdstudio.ui.window.hall.awake import keep_awake
from gdstudio.ui.window.hall.blank_screen import BlankScreen
from gdstudio.ui.window.hall.clicker import Clicker
from gdstudio.ui.window.hall.drawing import Drawing
from gdstudio.ui.window.hall.glass import Glass
from gdstudio.ui.window.hall.projector import Projector
from gdstudio.ui.window.hall.screens import Screens, Seating, fill_screen
from gdstudio.ui.window.hall.tools import GO_ON, Tools, Tray
from gdstudio.ui.window.style import style_sheet
from gdstudio.ui.window.views import PresenterView

_SETTLING_MS = 200  # one cable sets off several changes


def presentation_scale(screen: QScreen) -> float:
    times_a_projector = min(screen.size().width() / 1024, screen.size().height() / 768)
    return max(round(1.4 * float(times_a_projector**0.75), 2), 1)


class Presentation(QObject):
    """With one screen the main window shows the picture. With two it shows the console, and a `Projector` the picture.

    So menus, dialogs and the editors stay on the lecturer's screen. When the screens change, the widgets are made anew.
    """

    # The widgets no longer suit the screens.
    outgrown = Signal()

    view: PresenterView
    # That of the room's picture.
    look: Look

    def __init__(self, window: QWidget, session: Session, screens: Screens, blank: BlankScreen) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._screens = screens
        self._blank = blank
        self.drawing = Drawing(session, self)
        self.projector: Projector | None = None
        self.console: QWidget | None = None
        self._seating: Seating | None = None
        self._built_for: object = None
        self._tray: Tray | None = None
        self._tray_is_open = False
        self._stopwatch = QElapsedTimer()
        self._stopwatch.start()
        self._state_before = window.windowState()
        self._geometry_before = window.saveGeometry()
        self._screen_before = window.screen().name()
        self._awake = keep_awake()
        self.destroyed.connect(self._awake.set)
        self._clicker = Clicker(partial(self._run, GO_ON), partial(self._run, "Go back"), self)
        self._clicker.listen_to(window)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._settle)
        screens.changed.connect(self._unsettle)
        window.windowHandle().screenChanged.connect(self._follow_window)

    def _run(self, title: str) -> None:
        action = next(action for action in self._window.actions() if action.objectName() == title)
        action.activate(QAction.ActionEvent.Trigger)

    def build(self, theme: Theme) -> QWidget:
        """Returns what the main window is to show. `take_screens` follows, once it does."""
        self._seating = self._screens.seat()
        self._built_for = self._circumstances()
        self.look = Look(theme, presentation_scale(self._seating.room if self._seating else self._window.screen()))
        tools = tool_button(self.look, "pen", _("Pointer, pen and blank screen"))
        tools.setObjectName("tools")
        tools.setCheckable(True)
        leave = partial(self._run, "Leave the presentation")
        close = tool_button(self.look, "close", _("Leave the presentation (Esc)"), leave)
        self.view = PresenterView(self._session, self.look, [tools, close])
        self.view.setStyleSheet(style_sheet(self.look))
        glass = Glass(self.view, self._session, self.look, self.drawing, watched=self._seating is not None)
        self._offer_tray(tools)
        if self._seating is None:
            self._blank.cover(self._window)
            return self.view
        self.projector = Projector(self.view, self._window, leave)
        self._blank.cover(self.projector)
        self.console = self._make_console(glass, self._seating.console)
        self.console.hide()
        return self.console

    def _make_console(self, glass: Glass, screen: QScreen) -> QWidget:
        from gdstudio.ui.window.hall.clock import Clock
        from gdstudio.ui.window.hall.console import Console, console_look
        from gdstudio.ui.window.hall.mirror import Mirror

        size = screen.size()
        look = console_look(self.look.theme, size.width(), size.height())
        mirror = Mirror(self.view, glass, self._blank, look)
        tools = Tools(look, self.drawing, self._blank, self._run)
        console = Console(self._session, look, self._blank, self._run)
        console.furnish(mirror, tools, Clock(look, self._stopwatch), self.look.theme, size.width())
        return console

    def _offer_tray(self, button: QToolButton) -> None:
        self._tray = None
        button.toggled.connect(self._show_tray)
        button.setChecked(self._tray_is_open)

    def _show_tray(self, shown: bool) -> None:
        self._tray_is_open = shown
        if self._tray is None:
            tools = Tools(self.look, self.drawing, self._blank, self._run)
            self._tray = Tray(self.look, tools, self._run)
            layout = self.view.layout()
            assert layout is not None
            layout.addWidget(self._tray)
            self._tray.lower()  # beneath the glass
        self._tray.setVisible(shown)

    def take_screens(self) -> None:
        seating = self._seating
        fill_screen(self._window, seating.console if seating else self._window.screen())
        if seating and self.projector:
            self.projector.setGeometry(seating.room.geometry())  # or the window manager would choose the screen
            fill_screen(self.projector, seating.room)
            self._clicker.listen_to(self.projector)
            self.projector.show()
            self.projector.setFocus()
            self._window.activateWindow()
            self._guard_console()
        else:
            self.view.show()

    def clear(self) -> None:
        self._blank.cover(None)
        if self.console:
            self._hide_console()
        for widget in (self.console, self.projector or self.view):
            if widget:
                widget.hide()
                widget.deleteLater()
        self.console = None
        self.projector = None
        self._seating = None

    def end(self) -> None:
        """Give the window back as it was."""
        self._awake.set()
        self._settling.stop()
        self._screens.changed.disconnect(self._unsettle)
        self._window.windowHandle().screenChanged.disconnect(self._follow_window)
        self._clicker.stop_listening_to(self._window)
        self._window.setWindowState(self._state_before)
        if self._window.screen().name() != self._screen_before:
            self._window.setWindowState(Qt.WindowState.WindowNoState)
            self._window.restoreGeometry(self._geometry_before)
        self.deleteLater()

    def _circumstances(self) -> object:
        """All that the widgets were sized for."""
        screens = self._screens.seat() or [self._window.screen()]
        return [(screen, screen.geometry()) for screen in screens]

    def _unsettle(self) -> None:
        """The system may already be moving the main window to the room's screen, so the console goes at once."""
        self._hide_console()
        self._settling.start()

    def _follow_window(self) -> None:
        if self.console is None:
            self._settling.start()
        elif not self._settling.isActive():
            self._guard_console()

    def _guard_console(self) -> None:
        """The console shows only on its own screen, however the window came to be elsewhere."""
        if self.console and self._seating and self._window.screen() is self._seating.console:
            self.console.show()
        else:
            self._unsettle()

    def _hide_console(self) -> None:
        if self.console and self.console.isVisible():
            self.console.hide()
            self._window.repaint()
            pacer().finish()

    def _settle(self) -> None:
        if self._circumstances() != self._built_for:
            self.outgrown.emit()
        elif self._seating and self.console and self.projector:
            fill_screen(self.projector, self._seating.room)
            fill_screen(self._window, self._seating.console)
            self.console.setVisible(self._window.screen() is self._seating.console)
