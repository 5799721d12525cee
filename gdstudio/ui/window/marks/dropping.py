"""Telling hand-ins from whatever else is dropped on the window."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QUrl


def dropped_hand_ins(urls: Sequence[QUrl]) -> list[Path]:
    """All that was dropped, if a folder, a zip or a hand-in is among it."""
    from gdstudio.lesson.hand_in import HAND_IN_SUFFIX

    paths = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
    is_for_marking = any(path.suffix.lower() in (".zip", HAND_IN_SUFFIX) or path.is_dir() for path in paths)
    return paths if is_for_marking else []
