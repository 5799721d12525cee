"""Displays for a program under test, and watching them from outside."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

# No theme has this colour. A lesson gives it to a run, so seeing it proves that this very lesson was drawn.
TELLTALE = "#ff00ff"
PATIENCE_SECONDS = 60


@contextmanager
def running(command, **options):
    """Start a command, and end it with all its children afterwards."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if sys.platform == "win32":
                process.kill()
            elif process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def private_screen():
    """On Linux, a new X display that everything started meanwhile uses. Elsewhere, the desktop."""
    if sys.platform != "linux":
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
            for name in ("WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
                os.environ.pop(name, None)
            yield
        finally:
            server.terminate()


@contextmanager
def wayland_compositor(runtime_folder):
    """Weston, drawn onto the private X display so that it can be watched. Yields its socket."""
    socket = runtime_folder / "wayland-test"
    command = ["weston", "--backend=x11-backend.so", "--use-pixman", "--no-config", "--idle-time=0"]
    command += ["--width=1440", "--height=900", f"--socket={socket.name}"]
    with running(command, env=os.environ | {"XDG_RUNTIME_DIR": str(runtime_folder)}, stderr=subprocess.DEVNULL):
        wait_until(socket.exists, "Weston did not start")
        yield socket


def wait_until(condition, complaint, pause=0.3):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, complaint
        time.sleep(pause)


def open_windows():
    found = subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "."], capture_output=True, text=True)
    return set(found.stdout.split())


def press_keys(*keys):
    """On X11. The first key goes to the one open window, and each other to the dialog that the last one opened.

    Several keys for one window stand in one string, with spaces between them.
    """
    seen = set()
    for key in keys:
        wait_until(lambda: open_windows() - seen, f"no window opened to take {key}")
        time.sleep(1)  # a dialog fills itself after it appears
        window = max(open_windows() - seen, key=int)
        seen.update(open_windows())
        subprocess.run(["xdotool", "windowfocus", "--sync", window, "sleep", "0.5"], check=True)
        subprocess.run(["xdotool", "key", "--delay", "400", *key.split()], check=True)


def copied_text():
    """On X11."""
    done = subprocess.run(["xclip", "-out", "-selection", "clipboard"], capture_output=True, timeout=PATIENCE_SECONDS)
    return done.stdout.decode(errors="replace")


def pixels_near(picture, colour):
    difference = np.asarray(picture.convert("RGB"), dtype=int) - list(bytes.fromhex(colour[1:]))
    return int((np.abs(difference).max(axis=2) < 60).sum())


def shows_lesson(picture):
    """The telltale run is there, and the many shades of a drawn plot."""
    return pixels_near(picture, TELLTALE) >= 30 and picture.getcolors(100) is None


def shows_warning_box(picture):
    """A small window with the amber of the app's icon, on a private screen that is otherwise black."""
    _left, top, _right, bottom = picture.getbbox() or (0, 0, 0, 0)
    return bottom - top < 400 and pixels_near(picture, "#ffb524") >= 50


def check_stays_open(command, **options):
    """For a screen that cannot be watched: the program is still running after a while, and has not failed."""
    with running(command, stderr=subprocess.PIPE, **options) as process:
        time.sleep(15)
        status = process.poll()
        process.kill()
        printed = process.communicate()[1].decode(errors="replace")
    assert status is None, f"the program ended with status {status}: {printed}"
    assert "Traceback" not in printed, printed


def watch_window(command, screenshot, shows=shows_lesson, while_open=lambda: None, **options):
    """Start a command, wait until the screen passes `shows`, and save the screen."""
    wait_until(lambda: not shows(ImageGrab.grab()), "the screen shows the picture before the program starts")
    printed = []
    # Pipes, because Python under Wine starts with nothing else.
    source, sink = os.pipe()

    def listen():
        with os.fdopen(source, encoding="utf-8", errors="replace") as lines:
            for line in lines:
                printed.append(line)

    def appeared():
        assert not any("Traceback" in line for line in printed), "the program failed"
        assert process.poll() is None, f"the program ended with status {process.returncode}"
        return shows(ImageGrab.grab())

    threading.Thread(target=listen, daemon=True).start()
    with running(command, stdin=subprocess.PIPE, stdout=sink, stderr=sink, **options) as process:
        os.close(sink)
        try:
            wait_until(appeared, "the picture never appeared")
            time.sleep(2)  # what the window loads after its first picture can fail too
            assert appeared(), "the picture went away"
            while_open()
        finally:
            screenshot.parent.mkdir(parents=True, exist_ok=True)
            ImageGrab.grab().save(screenshot)
            print(*printed, sep="", end="", flush=True)
