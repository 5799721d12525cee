"""What is dropped on the window: a lesson, a table, a picture or hand-ins."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QUrl

from gdstudio import tables
from gdstudio.lesson.picture import PICTURE_SUFFIXES
from gdstudio.ui.window.homework.desk import Desk
from gdstudio.ui.window.menus.command import Workbench
from gdstudio.ui.window.menus.handlers import marking


def can_be_dropped(dropped: QMimeData) -> bool:
    urls = dropped.urls()
    return urls[0].isLocalFile() if urls else dropped.hasText()


def take_drop(bench: Workbench, dropped: QMimeData) -> None:
    urls = dropped.urls()
    if bench.session.sealed:
        Desk.of(bench.session).take_dropped(urls)
    elif not urls:
        bench.views.set_studying(False)
        bench.data.preview(dropped.text())
    elif hand_ins := _hand_ins(urls):
        with bench.session.reporting():
            marking(bench).mark(hand_ins)
    else:
        _take_file(bench, Path(urls[0].toLocalFile()))


def _take_file(bench: Workbench, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in tables.SUFFIXES:
        bench.views.set_studying(False)
        bench.data.preview(path)
    elif suffix in PICTURE_SUFFIXES:
        from gdstudio.ui.editors.picture_form import take_picture_file

        bench.views.set_studying(False)
        take_picture_file(bench.session, path, bench.banners.window)
    else:
        bench.files.open(path)


def _hand_ins(urls: Sequence[QUrl]) -> list[Path]:
    """All that was dropped, if a folder, a zip or a hand-in is among it."""
    from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX

    paths = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
    is_for_marking = any(path.suffix.lower() in (".zip", HAND_IN_SUFFIX) or path.is_dir() for path in paths)
    return paths if is_for_marking else []
