"""Install into a clean Wine prefix, use, double-click a lesson, upgrade and uninstall.

Then try the portable zip, and an installation for all users.
"""

import os
import shutil
import struct
import subprocess
import sys

import wine
from project import BUILD, NAME, artefact, empty_folder, require_tools
from screens import private_screen, shows_warning_box, wait_until, watch_window
from smoke import SCREENSHOTS, Program, argument_parser, smoke_test
from user_files import contents, write_awkward_lesson, write_hand_in

PREFIX = BUILD / "wine-for-proof"
WINDOWED, CONSOLE = 2, 3
CLASSES = (".gdlesson", "gdstudio.lesson", ".gdanswers", "gdstudio.answers")
OUR_KEYS = (
    *(rf"Software\Classes\{name}" for name in CLASSES),
    r"Software\Microsoft\Windows\CurrentVersion\Uninstall\gdstudio",
)


def succeeds(variables, *command):
    done = subprocess.run(["wine", *command], env=os.environ | variables, input=b"", capture_output=True, timeout=600)
    return done.returncode == 0


def registered(variables, hive):
    return [succeeds(variables, "reg", "query", rf"{hive}\{key}") for key in OUR_KEYS]


def subsystem(program):
    data = program.read_bytes()
    (header,) = struct.unpack_from("<I", data, 0x3C)
    return struct.unpack_from("<H", data, header + 92)[0]


def merge_file_types(variables):
    """Windows merges the user's file types into HKCR. Wine 8 does not."""
    for name in CLASSES:
        assert succeeds(variables, "reg", "copy", rf"HKCU\Software\Classes\{name}", rf"HKCR\{name}", "/s", "/f")


def double_click(variables, lesson, screenshot, **watching):
    """Open a file as Explorer does."""
    command = ["wine", "start", "/wait", "/unix", lesson]
    watch_window(command, SCREENSHOTS / screenshot, env=os.environ | variables, **watching)


def main():
    checks = argument_parser(__doc__).parse_args().only
    require_tools(wine.TOOLS | {"Xvfb": "xvfb", "xdotool": "xdotool", "xclip": "xclip"})
    installer = artefact("windows-installer.exe")
    assert b'level="asInvoker"' in installer.read_bytes(), "the installer would ask for an administrator"
    with private_screen():
        return for_one_user(installer, checks) + from_a_stick() + for_all_users(installer)


def for_one_user(installer, checks):
    drive = empty_folder(PREFIX) / "drive_c"
    with wine.session(PREFIX) as variables:
        assert succeeds(variables, installer, "/S")
        (installed,) = drive.glob(f"users/*/AppData/Local/Programs/{NAME}")
        (shortcut,) = drive.glob(f"users/*/AppData/Roaming/**/{NAME}.lnk")
        assert all(registered(variables, "HKCU"))
        assert not any(registered(variables, "HKLM"))
        assert subsystem(installed / f"{NAME}.exe") == WINDOWED
        assert subsystem(installed / "gdstudio.exe") == CONSOLE
        command = ["wine", installed / "gdstudio.exe"]
        program = Program("windows", command, installed, empty_folder(drive / "work"), variables)
        failed = smoke_test(program, checks)

        # Started as from the Start menu, it has no streams, and nor has the process that exports.
        command = ["wine", "start", "/wait", wine.windows_path(installed / f"{NAME}.exe")]
        windowed = Program("windows-windowed", command, installed, empty_folder(drive / "work"), variables)
        failed += smoke_test(windowed, ["window_export"])

    lesson = write_awkward_lesson(installed)  # the worst place to keep one
    with wine.session(PREFIX) as variables:
        merge_file_types(variables)
        broken = lesson.with_stem("broken")
        broken.write_text("not a lesson")
        double_click(variables, broken, "windows-broken-lesson.png", shows=shows_warning_box)

    with wine.session(PREFIX) as variables:
        double_click(variables, write_hand_in(lesson.parent), "windows-hand-in.png", shows=shows_warning_box)

    with wine.session(PREFIX) as variables:

        def try_upgrade():
            assert not succeeds(variables, installer, "/S"), "the installer ran over the open program"

        double_click(variables, lesson, "windows-double-click.png", while_open=try_upgrade)
        print("ok     a double-click opens a lesson, and explains a broken one and a hand-in")

    with wine.session(PREFIX) as variables:
        upgrade_and_uninstall(variables, [installer, "/S"], installed, shortcut, lesson)
        assert not any(registered(variables, "HKCU"))
    return failed


def from_a_stick():
    stick = PREFIX / "drive_c" / "Memoria USB флешка"
    shutil.unpack_archive(artefact("windows-portable.zip"), stick)
    with wine.session(PREFIX) as variables:
        command = ["wine", stick / NAME / "gdstudio.exe"]
        portable = Program("windows-portable", command, stick, empty_folder(stick / "work"), variables)
        # The zip holds the very files that the installer does.
        return smoke_test(portable, ["formula", "window"])


def for_all_users(installer):
    drive = empty_folder(PREFIX) / "drive_c"
    installed = drive / "Program Files" / NAME
    installing = [installer, "/S", "/ALLUSERS"]
    with wine.session(PREFIX) as variables:
        assert succeeds(variables, *installing)
        (shortcut,) = drive.glob(f"ProgramData/**/{NAME}.lnk")
        assert not list(drive.glob(f"users/*/AppData/**/{NAME}*"))
        assert all(registered(variables, "HKLM"))
        assert not any(registered(variables, "HKCU"))
        command = ["wine", installed / "gdstudio.exe"]
        program = Program("windows-all-users", command, installed, empty_folder(drive / "work"), variables)
        failed = smoke_test(program, ["formula"])
        lesson = write_awkward_lesson(installed)
        double_click(variables, lesson, "windows-all-users.png")
        print("ok     installed for all users, a double-click opens a lesson")

    with wine.session(PREFIX) as variables:
        upgrade_and_uninstall(variables, installing, installed, shortcut, lesson)
        assert not any(registered(variables, "HKLM"))
    return failed


def upgrade_and_uninstall(variables, installing, installed, shortcut, lesson):
    own_folders = (lesson.parent, *PREFIX.glob("drive_c/users/*/AppData/Local/gdstudio"))
    before = contents(*own_folders)

    outdated = installed / "_internal" / "from-an-older-version.dll"
    outdated.touch()
    assert succeeds(variables, *installing)
    assert not outdated.exists()
    assert succeeds(variables, installed / "gdstudio.exe", "--version")

    assert succeeds(variables, installed / "Uninstall.exe", "/S")  # returns while a copy of it goes on
    wait_until(lambda: list(installed.iterdir()) == [lesson.parent], "the uninstaller left files behind")
    assert not shortcut.exists()
    assert contents(*own_folders) == before
    print("ok     an upgrade and an uninstall leave lessons and settings alone, and nothing else behind")


if __name__ == "__main__":
    sys.exit(main())
