"""Install into a clean Wine prefix, use, double-click a lesson, upgrade and uninstall; then try the portable zip."""

import os
import shutil
import struct
import subprocess
import sys

import wine
from project import BUILD, NAME, artefact, empty_folder, require_tools
from screens import private_screen, shows_warning_box, wait_until, watch_window
from smoke import SCREENSHOTS, Program, argument_parser, smoke_test
from user_files import contents, write_awkward_lesson

PREFIX = BUILD / "wine-for-proof"
WINDOWED, CONSOLE = 2, 3
CLASSES = (".gdlesson", "gdstudio.lesson")
OUR_KEYS = (
    *(rf"HKCU\Software\Classes\{name}" for name in CLASSES),
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\gdstudio",
)


def succeeds(variables, *command):
    done = subprocess.run(["wine", *command], env=os.environ | variables, input=b"", capture_output=True, timeout=600)
    return done.returncode == 0


def subsystem(program):
    data = program.read_bytes()
    (header,) = struct.unpack_from("<I", data, 0x3C)
    return struct.unpack_from("<H", data, header + 92)[0]


def double_click(variables, lesson, screenshot, **watching):
    """Open a file as Explorer does."""
    # Windows merges the user's file types into HKCR. Wine 8 does not, so it is done here.
    for name in CLASSES:
        assert succeeds(variables, "reg", "copy", rf"HKCU\Software\Classes\{name}", rf"HKCR\{name}", "/s", "/f")
    command = ["wine", "start", "/wait", "/unix", lesson]
    watch_window(command, SCREENSHOTS / screenshot, env=os.environ | variables, **watching)


def main():
    checks = argument_parser(__doc__).parse_args().only
    require_tools(wine.TOOLS | {"Xvfb": "xvfb", "xdotool": "xdotool"})
    installer = artefact("windows-installer.exe")
    assert b'level="asInvoker"' in installer.read_bytes(), "the installer would ask for an administrator"
    drive = empty_folder(PREFIX) / "drive_c"

    with private_screen():
        with wine.session(PREFIX) as variables:
            assert succeeds(variables, installer, "/S")
            (installed,) = drive.glob(f"users/*/AppData/Local/Programs/{NAME}")
            (shortcut,) = drive.glob(f"users/*/AppData/Roaming/**/{NAME}.lnk")
            assert all(succeeds(variables, "reg", "query", key) for key in OUR_KEYS)
            assert subsystem(installed / f"{NAME}.exe") == WINDOWED
            assert subsystem(installed / "gdstudio.exe") == CONSOLE
            program = Program("windows", ["wine", installed / "gdstudio.exe"], empty_folder(drive / "work"), variables)
            failed = smoke_test(program, checks)

            lesson = write_awkward_lesson(installed)  # the worst place to keep one
            broken = lesson.with_stem("broken")
            broken.write_text("not a lesson")
            double_click(variables, broken, "windows-broken-lesson.png", shows=shows_warning_box)

        with wine.session(PREFIX) as variables:

            def try_upgrade():
                assert not succeeds(variables, installer, "/S"), "the installer ran over the open program"

            double_click(variables, lesson, "windows-double-click.png", while_open=try_upgrade)
            print("ok     a double-click opens a lesson, and explains a broken one")

        with wine.session(PREFIX) as variables:
            upgrade_and_uninstall(variables, installer, installed, shortcut, lesson)

            stick = drive / "Memoria USB флешка"
            shutil.unpack_archive(artefact("windows-portable.zip"), stick)
            command = ["wine", stick / NAME / "gdstudio.exe"]
            portable = Program("windows-portable", command, empty_folder(stick / "work"), variables)
            # The zip holds the very files that the installer does.
            return failed + smoke_test(portable, ["formula", "window"])


def upgrade_and_uninstall(variables, installer, installed, shortcut, lesson):
    own_folders = (lesson.parent, installed.parents[1] / "gdstudio")
    before = contents(*own_folders)

    outdated = installed / "_internal" / "from-an-older-version.dll"
    outdated.touch()
    assert succeeds(variables, installer, "/S")
    assert not outdated.exists()
    assert succeeds(variables, installed / "gdstudio.exe", "--version")

    assert succeeds(variables, installed / "Uninstall.exe", "/S")  # returns while a copy of it goes on
    wait_until(lambda: list(installed.iterdir()) == [lesson.parent], "the uninstaller left files behind")
    assert not shortcut.exists()
    assert not any(succeeds(variables, "reg", "query", key) for key in OUR_KEYS)
    assert contents(*own_folders) == before
    print("ok     an upgrade and an uninstall leave lessons and settings alone, and nothing else behind")


if __name__ == "__main__":
    sys.exit(main())
