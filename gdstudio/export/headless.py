"""Qt without a display, for drawing from the command line."""

import os

from PySide6.QtWidgets import QApplication


def ensure_application(platform: str = "offscreen") -> None:
    """Fonts need an application. PySide keeps it alive."""
    if QApplication.instance() is None:
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # a desktop's theme would look for its display
        QApplication(["gdstudio", "-platform", platform])
