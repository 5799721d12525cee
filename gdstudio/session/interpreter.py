"""The interpreter's settings for a window with threads working behind it."""

import gc
import sys
from functools import cache

from PySide6.QtCore import QAbstractEventDispatcher, QCoreApplication, QObject, QTimer

from gdstudio.work.heap import share_one_heap
from gdstudio.work.turns import take_short_turns

# A few dead objects can hold long lists of numbers, which the collector's own counts do not see.
_MOST_GROWTH = 100_000  # of Python's memory blocks, between two full collections
_AFTER_DEATH_MS = 150  # so that the next picture comes first


class _Collector:
    def __init__(self) -> None:
        self._blocks = 0

    def __call__(self) -> None:
        counts = gc.get_count()
        if counts[0] <= 2000:
            return
        if counts[2] > 20 or sys.getallocatedblocks() > self._blocks + _MOST_GROWTH:
            gc.collect()
            self._blocks = sys.getallocatedblocks()
        else:
            gc.collect(1 if counts[1] > 10 else 0)
            self._blocks = min(self._blocks, sys.getallocatedblocks())


@cache
def _late_collection() -> QTimer:
    timer = QTimer(QCoreApplication.instance(), singleShot=True, interval=_AFTER_DEATH_MS)
    timer.timeout.connect(lambda: gc.collect())
    return timer


def collect_after(heavy: QObject) -> None:
    """For one that leaves images and widgets in cycles. Freeing many of those at once would hold up the window."""
    heavy.destroyed.connect(_late_collection().start)


def favour_gui_thread() -> None:
    take_short_turns()
    share_one_heap()
    gc.disable()  # a Qt object that is collected on a worker thread crashes the program
    QAbstractEventDispatcher.instance().aboutToBlock.connect(_Collector())
