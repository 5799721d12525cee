"""Background work stands still while the window draws.

Drawing lets go of the interpreter's lock hundreds of times, and takes thrice as long if it must wait to get it back.
"""

import threading
import time

# Then the work goes on regardless, as the window may be waiting for something that the work holds.
_LONGEST_S = 0.04


class RightOfWay:
    """One thread takes it for a moment, and the others give way where they can."""

    def __init__(self) -> None:
        self._free = threading.Event()
        self._free.set()
        self._deadline = 0.0

    def take(self) -> None:
        self._deadline = time.perf_counter() + _LONGEST_S
        self._free.clear()

    def release(self) -> None:
        self._free.set()

    def give_way(self) -> None:
        if not self._free.is_set():
            self._free.wait(self._deadline - time.perf_counter())


DRAWING = RightOfWay()
