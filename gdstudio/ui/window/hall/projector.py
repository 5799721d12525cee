"""The window on the room's screen, while the main window holds the console."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from gdstudio.common.i18n import _
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.widgets import column


class Projector(QWidget):
    """It has the main window's keys. It has no parent, as some systems keep a child on its parent's screen."""

    def __init__(self, picture: QWidget, main: QWidget, leave: Callable[[], object]) -> None:
        super().__init__()
        pacer().pace(self)
        self.setObjectName("projector")
        self.setWindowTitle(_("Presentation") + " – Gradient Descent Studio")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.addActions(main.actions())
        self._main = main
        self._leave = leave
        layout = column(self)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # the screen alone decides the size
        layout.addWidget(picture)
        main.destroyed.connect(self.deleteLater)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._main.keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self._leave()
