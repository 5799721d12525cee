"""Seeing, from outside, that a presentation keeps the display awake. Each system shows it in its own way."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager

from screens import running, wait_until

# A bus that any user may join, since the program under test may run as another.
_BUS = """<busconfig><listen>unix:abstract={name}</listen><policy context="default">
<allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""
# The system's own command that lists what keeps it awake, and the program's line in that list.
_LISTS = {
    "win32": (["powercfg", "/requests"], r"(?s)DISPLAY:.*gdstudio\.exe.*SYSTEM:"),
    "darwin": (["pmset", "-g", "assertions"], r"caffeinate.*PreventUserIdleDisplaySleep"),
}
# The flags are ES_CONTINUOUS, ES_SYSTEM_REQUIRED and ES_DISPLAY_REQUIRED.
_WINES_NOTE = b"SetThreadExecutionState (0x80000003"
_COMPLAINT = "nothing asked the display to stay awake"


def check_keeps_awake(program, *arguments):
    if sys.platform != "linux":
        _in_the_systems_list(program, arguments)
    elif "WINEPREFIX" in program.variables:
        _in_wines_log(program, arguments)
    else:
        _on_the_bus(program, arguments)


def _in_the_systems_list(program, arguments):
    listing, line = _LISTS[sys.platform]
    with running([*program.command, *arguments], **program.options):
        wait_until(lambda: re.search(line, subprocess.check_output(listing, errors="replace")), _COMPLAINT)


def _in_wines_log(program, arguments):
    noted = threading.Event()

    def listen(lines):
        for line in lines:
            if _WINES_NOTE in line:
                noted.set()

    options = program.options
    options["env"]["WINEDEBUG"] = "-all,warn+ntdll"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with running([*program.command, *arguments], **pipes, **options) as process:
        threading.Thread(target=listen, args=(process.stdout,), daemon=True).start()
        wait_until(noted.is_set, _COMPLAINT)


def _on_the_bus(program, arguments):
    """This stands in for a desktop's screen saver."""
    from jeepney import HeaderFields, message_bus
    from jeepney.io.blocking import open_dbus_connection

    with _private_bus(program.folder) as address, open_dbus_connection(address) as saver:
        saver.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))

        def is_asked():
            try:
                return saver.receive(timeout=0.3).header.fields.get(HeaderFields.member) == "Inhibit"
            except TimeoutError:
                return False

        *entering, executable = program.command
        command = [*entering, "env", f"DBUS_SESSION_BUS_ADDRESS={address}", executable, *arguments]
        with running(command, **program.options):
            wait_until(is_asked, _COMPLAINT)


@contextmanager
def _private_bus(folder):
    settings = folder / "bus.conf"
    settings.write_text(_BUS.format(name=f"gdstudio-smoke-{threading.get_native_id()}"), encoding="utf-8")
    command = ["dbus-daemon", f"--config-file={settings}", "--print-address"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as bus:
        yield bus.stdout.readline().strip()
