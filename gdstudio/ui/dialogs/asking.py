"""The questions and file filters that several commands share."""

from collections.abc import Callable

from PySide6.QtWidgets import QMessageBox, QWidget

from gdstudio.common.i18n import _

_Button = QMessageBox.StandardButton


def agrees(window: QWidget, title: str, question: str) -> bool:
    """Enter says no."""
    return QMessageBox.question(window, title, question, _Button.Yes | _Button.No, _Button.No) == _Button.Yes


def saves_or_discards(window: QWidget, question: str, save: Callable[[], bool]) -> bool:
    """Whether unsaved work may now be left. `save` tells whether it did save."""
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    answer = QMessageBox.question(window, _("Unsaved work"), question, buttons, _Button.Save)
    return save() if answer == _Button.Save else answer == _Button.Discard


def file_filter(title: str, *suffixes: str) -> str:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    return f"{title} ({patterns})"


def or_any_file(title: str, *suffixes: str) -> str:
    """A filter for opening, which also offers all files."""
    return file_filter(title, *suffixes) + ";;" + file_filter(_("All files"), "")
