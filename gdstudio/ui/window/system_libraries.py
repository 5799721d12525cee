"""What Qt needs from the operating system, checked before Qt can abort for want of it."""

import ctypes
import os
import sys
from pathlib import Path
from typing import NamedTuple

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.programs import find_program


class Library(NamedTuple):
    """A system library that Qt needs, and the packages that provide it."""

    file: str
    debian: str
    arch: str


# Qt links to these whatever it draws on.
BASE = (
    Library("libEGL.so.1", "libegl1", "libglvnd"),
    Library("libGL.so.1", "libgl1", "libglvnd"),
    Library("libX11.so.6", "libx11-6", "libx11"),
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    Library("libexpat.so.1", "libexpat1", "expat"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Library("libfreetype.so.6", "libfreetype6", "freetype2"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libstdc++.so.6", "libstdc++6", "gcc-libs"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    Library("libz.so.1", "zlib1g", "zlib"),
    Library("libzstd.so.1", "libzstd1", "zstd"),
)
# Many desktops lack these, so the portable bundle brings its own.
XCB_HELPERS = (
    Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    Library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
)
X11 = (
    *XCB_HELPERS,
    Library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    Library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    Library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
    Library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    Library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
    Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    Library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    Library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    Library("libxcb.so.1", "libxcb1", "libxcb"),
    Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
)
WAYLAND = (
    Library("libwayland-client.so.0", "libwayland-client0", "wayland"),
    Library("libwayland-cursor.so.0", "libwayland-cursor0", "wayland"),
)
EVERY_LIBRARY = BASE + X11 + WAYLAND


def missing(libraries: tuple[Library, ...]) -> list[Library]:
    """Those that do not load. Loading the others costs nothing, since Qt is about to."""
    absent = []
    for library in libraries:
        try:
            ctypes.CDLL(library.file)
        except OSError:
            absent.append(library)
    return absent


def install_command(libraries: list[Library]) -> list[str] | None:
    """The command with which root installs them, or None where the package manager is unknown."""
    rpm_names = [f"{library.file}()(64bit)" for library in libraries]
    for command, names in (
        (["apt-get", "install", "-y"], [library.debian for library in libraries]),
        (["dnf", "install", "-y"], rpm_names),
        (["zypper", "install", "-y"], rpm_names),
        (["pacman", "-S", "--needed", "--noconfirm"], [library.arch for library in libraries]),
    ):
        if find_program(command[0]):
            return command + sorted(set(names))
    return None


def advice(libraries: list[Library]) -> str:
    import shlex

    command = install_command(libraries)
    if command is None:
        files = ", ".join(library.file for library in libraries)
        return _("Some system libraries are missing. Install the packages that hold: {files}").format(files=files)
    line = shlex.join(["sudo", *command])
    return _("Some system libraries are missing. This line installs them:\n{command}").format(command=line)


def require_display_libraries() -> None:
    """Raise InputError where Qt would abort. Call it before importing QtGui, and after setting QT_QPA_PLATFORM."""
    if sys.platform == "linux":
        platform = _linux_platform()
        if absent := missing(BASE + {"xcb": X11, "wayland": WAYLAND}.get(platform or "", ())):
            raise InputError(advice(absent))
        if platform is None or (platform == "xcb" and not _x_server_answers()):
            raise InputError(_("There is no display on which to open the window. Start it from a desktop."))
        # Qt could otherwise choose a platform that was not checked.
        os.environ["QT_QPA_PLATFORM"] = os.environ.get("QT_QPA_PLATFORM") or platform


def _linux_platform() -> str | None:
    """The first of Qt's platforms that is both allowed and has a display to go to."""
    for choice in (os.environ.get("QT_QPA_PLATFORM") or "wayland;xcb").split(";"):
        name = choice.partition(":")[0]
        if name.startswith("wayland"):
            socket = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
            announced = "WAYLAND_DISPLAY" in os.environ or "DISPLAY" not in os.environ
            if announced and os.access(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), socket), os.W_OK):
                return "wayland"
        elif name != "xcb" or os.environ.get("DISPLAY"):
            return name
    return None


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a bare X server resets when its only client leaves, and would refuse Qt meanwhile.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
