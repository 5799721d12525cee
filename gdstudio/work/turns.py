"""How long a thread waits for its turn at the interpreter's lock."""

import ctypes
import sys


def take_short_turns() -> None:
    """A frame asks for the lock hundreds of times, and Python's own 5 ms each add up to a stall."""
    if sys.platform == "win32":
        # Windows waits in whole milliseconds, so less would be a spin. Unless asked, it also rounds them up to 16.
        ctypes.WinDLL("winmm").timeBeginPeriod(1)
        sys.setswitchinterval(0.001)
    else:
        sys.setswitchinterval(0.0002)
