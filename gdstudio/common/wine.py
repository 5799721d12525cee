"""What Qt needs under Wine, where the Windows build is tested."""

import ctypes
import sys


def under_wine() -> bool:
    return sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def prepare_platform() -> None:
    """Call before the QApplication exists."""
    if under_wine():
        from PySide6.QtGui import QGuiApplication

        # Wine lacks the theme interfaces that Qt asks for the desktop's colours.
        QGuiApplication.setDesktopSettingsAware(False)
