"""The frozen program's entry point."""

import io
import multiprocessing
import os
import sys
from contextlib import redirect_stderr
from pathlib import Path

from gdstudio.cli import main
from gdstudio.common.paths import RESOURCES
from gdstudio.common.wine import prepare_platform, under_wine

BAD_INPUT = 2


def _restore_library_path() -> None:
    """Programs that gdstudio starts, such as ffmpeg, must load the system's libraries and not the bundle's."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original


def _main_without_terminal(words: list[str]) -> int:
    """After a double-click nobody reads standard error, so a refusal is shown in a box."""
    with redirect_stderr(io.StringIO()) as errors:
        status = main(words)
    if status == BAD_INPUT:
        from PySide6.QtCore import Qt
        from PySide6.QtGui import QIcon
        from PySide6.QtWidgets import QApplication, QMessageBox

        if QApplication.instance() is None:
            QApplication([])
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Gradient Descent Studio", errors.getvalue().strip())
        box.setIconPixmap(QIcon(str(RESOURCES / "icons" / "app.svg")).pixmap(64, 64))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
    return status


if __name__ == "__main__":
    _restore_library_path()
    stand_ins = Path(__file__).with_name("for-wine")  # see wine.py
    if sys.platform == "win32" and under_wine() and stand_ins.exists():
        os.add_dll_directory(str(stand_ins))
    # A process that works apart must start like the first, since the bundle's library path is gone by then.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    prepare_platform()
    multiprocessing.freeze_support()
    if sys.argv[1:2] == ["--from-desktop"]:  # Linux's desktop entry says so
        sys.exit(_main_without_terminal(sys.argv[2:]))
    # Windows gives a windowed program no streams.
    sys.exit(_main_without_terminal(sys.argv[1:]) if sys.stderr is None else main())
