"""Garbage collection on the GUI thread only: a Qt object that is collected on a worker thread crashes the program."""

import gc

from PySide6.QtCore import QAbstractEventDispatcher


def _collect_if_due() -> None:
    counts = gc.get_count()
    if counts[0] > 2000:
        gc.collect(2 if counts[2] > 20 else 1 if counts[1] > 10 else 0)


def collect_on_gui_thread() -> None:
    gc.disable()
    QAbstractEventDispatcher.instance().aboutToBlock.connect(_collect_if_due)
