"""Driving work on threads, so that it can be cancelled and leaves the window its share of the interpreter."""

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from contextvars import copy_context
from statistics import fmean
from typing import TypeVar

from gdstudio.work.progress import Progress, Work, finish
from gdstudio.work.right_of_way import DRAWING

T = TypeVar("T")

# numpy's short operations queue for the interpreter's lock, so further threads would mostly wait.
THREADS = min(2, os.cpu_count() or 1)

_REPORT_SECONDS = 0.025
_TURN_SECONDS = 0.001


def in_threads(works: Sequence[Work[T]]) -> Work[list[T]]:
    """For work on large arrays, where numpy does without the interpreter's lock."""
    shares = [0.0] * len(works)
    stop = threading.Event()

    def watched(index: int) -> Work[T]:
        for report in works[index]:
            if stop.is_set():
                return
            DRAWING.give_way()
            shares[index] = report.done
            yield report

    with ThreadPoolExecutor(THREADS, "map") as pool:
        try:
            # The context tells each thread whether the work was cancelled.
            futures = [pool.submit(copy_context().run, finish, watched(index)) for index in range(len(works))]
            while wait(futures, _REPORT_SECONDS).not_done:
                yield Progress(fmean(shares))
        finally:
            stop.set()
    yield Progress(1.0, [future.result() for future in futures])


def throttled(work: Work[T]) -> Work[T]:
    """For work that reports at every step: passes on its results, but only as many other reports as can be seen.

    Python code holds the interpreter's lock, so off the main thread the work also rests after each millisecond.
    """
    shares_interpreter = threading.current_thread() is not threading.main_thread()
    reported = rested = time.perf_counter()
    with closing(work):
        for report in work:
            now = time.perf_counter()
            if report.result is not None or now - reported >= _REPORT_SECONDS:
                yield report
                reported = now
            if shares_interpreter and now - rested >= _TURN_SECONDS:
                time.sleep(_TURN_SECONDS)
                DRAWING.give_way()
                rested = time.perf_counter()
