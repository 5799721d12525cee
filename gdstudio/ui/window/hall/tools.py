"""The lecturer's buttons: on the console, and in a tray on the picture for those who have only a finger."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.ui.controls.widgets import row, tool_button
from gdstudio.ui.window.hall.blank_screen import BlankScreen
from gdstudio.ui.window.hall.drawing import Drawing

# Runs the menus' command that has this English title.
RunCommand = Callable[[str], object]

GO_ON = "Go on: play, reveal, next scene"
_ICON_SIZE = 24  # a finger needs more than the mouse


def command_button(look: Look, name: str, text: str, run: RunCommand, command: str) -> QToolButton:
    button = tool_button(look, name, text, lambda: run(command))
    button.setObjectName(f"{name} tool")
    button.setProperty("role", "tool")
    button.setIconSize(QSize(look.px(_ICON_SIZE), look.px(_ICON_SIZE)))
    return button


class Tools(QWidget):
    """The pointer, the pen, the wiper, the view's reset and the blank screen."""

    def __init__(self, look: Look, drawing: Drawing, blank: BlankScreen, run: RunCommand) -> None:
        super().__init__()
        self._drawing = drawing
        self._blank = blank
        self._pointer = command_button(look, "pointer", _("Pointer (L)"), run, "Pointer")
        self._pen = command_button(look, "pen", _("Pen (P)"), run, "Pen")
        self._blanking = command_button(look, "blank", _("Blank the screen (B)"), run, "Blank the screen")
        wipe = command_button(look, "wipe", _("Wipe the drawing (W)"), run, "Wipe the drawing")
        home = command_button(look, "home", _("Reset the view (0)"), run, "Reset the view")
        for button in (self._pointer, self._pen, self._blanking):
            button.setCheckable(True)
            button.clicked.connect(self._refresh)
        self.setLayout(row(self._pointer, self._pen, wipe, home, self._blanking, spacing=look.px(4)))
        drawing.tool_changed.connect(self._refresh)
        blank.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._pointer.setChecked(self._drawing.tool == "pointer")
        self._pen.setChecked(self._drawing.tool == "pen")
        self._blanking.setChecked(self._blank.shown)


class Tray(QFrame):
    """A band at the foot of the picture, with the clicker's two buttons around the tools."""

    def __init__(self, look: Look, tools: Tools, run: RunCommand) -> None:
        super().__init__()
        self.setObjectName("tray")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        back = command_button(look, "previous", _("Go back"), run, "Go back")
        onward = command_button(look, "next", _("Go on: play, reveal, next scene"), run, GO_ON)
        self.setLayout(row(None, back, tools, onward, None, spacing=look.px(24), margins=(0, 2, 0, 2)))
