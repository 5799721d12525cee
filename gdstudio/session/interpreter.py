"""The interpreter's settings for a window with threads working behind it."""

import gc
import sys
import time

from PySide6.QtCore import QAbstractEventDispatcher, QObject

from gdstudio.work.heap import share_one_heap
from gdstudio.work.turns import take_short_turns

# A few dead objects can hold long lists of numbers, which the collector's own counts do not see.
_MOST_GROWTH = 100_000  # of Python's memory blocks, between two full collections
_SHORT_TURN_S = 0.005


class _Collector:
    """Called after each turn of the event loop. A full collection takes a frame or two, so it waits for a short one."""

    def __init__(self) -> None:
        self._blocks = 0
        self._is_due = False
        self._turn_began = 0.0

    def make_due(self) -> None:
        self._is_due = True

    def __call__(self) -> None:
        is_calm = time.thread_time() - self._turn_began < _SHORT_TURN_S
        if self._is_due and is_calm:
            self._collect_all()
        elif gc.get_count()[0] > 2000:
            self._collect_young()
        self._turn_began = time.thread_time()

    def _collect_all(self) -> None:
        gc.collect()
        self._blocks = sys.getallocatedblocks()
        self._is_due = False

    def _collect_young(self) -> None:
        __, young_rounds, older_rounds = gc.get_count()
        gc.collect(1 if young_rounds > 10 else 0)
        blocks = sys.getallocatedblocks()
        self._blocks = min(self._blocks or blocks, blocks)
        self._is_due |= older_rounds > 20 or blocks > self._blocks + _MOST_GROWTH
        if older_rounds > 40 or blocks > self._blocks + 5 * _MOST_GROWTH:  # no short turn has come
            self._collect_all()


_COLLECTOR = _Collector()


def collect_after(heavy: QObject) -> None:
    """For one that leaves images and widgets in cycles. Freeing many of those at once would hold up the window."""
    heavy.destroyed.connect(_COLLECTOR.make_due)


def favour_gui_thread() -> None:
    take_short_turns()
    share_one_heap()
    gc.disable()  # a Qt object that is collected on a worker thread crashes the program
    QAbstractEventDispatcher.instance().aboutToBlock.connect(_COLLECTOR)
