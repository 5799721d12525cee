"""Qt without a display, for drawing from the command line."""

import os
import sys

from PySide6.QtWidgets import QApplication

from gdstudio.common.wine import prepare_platform


def ensure_application() -> None:
    """Fonts need an application. PySide keeps it alive."""
    if QApplication.instance() is None:
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # a desktop's theme would look for its display
        # On Windows, only Qt's own platform knows the system's fonts.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        prepare_platform()
        QApplication(["gdstudio", "-platform", platform])
