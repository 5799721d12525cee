"""Stopping work whose cost somebody else decides."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gdstudio.work.progress import CANCELLATION, Cancelled


class _Deadline(threading.Event):
    """It is set once this thread has computed for so long, or when the job round it is cancelled."""

    def __init__(self, seconds: float, job: threading.Event | None) -> None:
        super().__init__()
        self._end = time.thread_time() + seconds
        self._job = job

    @property
    def is_job_cancelled(self) -> bool:
        return self._job is not None and self._job.is_set()

    def is_set(self) -> bool:
        return self.is_job_cancelled or time.thread_time() > self._end


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises `TimeoutError` where the block would stop for a cancel. Only processor time counts, not a busy machine."""
    deadline = _Deadline(seconds, CANCELLATION.get())
    token = CANCELLATION.set(deadline)
    try:
        yield
    except Cancelled:
        if deadline.is_job_cancelled:
            raise
        raise TimeoutError from None
    finally:
        CANCELLATION.reset(token)
