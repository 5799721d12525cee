"""Where threads get their memory from."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Else glibc gives threads heaps of their own, and each holds on to tens of MB that were freed long ago."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
