"""Keeps the display from falling asleep during a discussion."""

import threading

_GRACE_S = 1.0  # the presentation's first picture comes before the library is loaded


def keep_awake() -> threading.Event:
    """Until the event is set. The system may be slow to answer, so a thread asks it."""
    released = threading.Event()
    threading.Thread(target=_hold, args=(released,), name="gdstudio awake", daemon=True).start()
    return released


def _hold(released: threading.Event) -> None:
    if released.wait(_GRACE_S):
        return
    from wakepy import keep

    with keep.presenting(on_fail="pass"):
        released.wait()
