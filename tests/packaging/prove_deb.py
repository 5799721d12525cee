"""Install the .deb in a minimal Debian, use it on X11 and Wayland, double-click a lesson, upgrade and remove it."""

import os
import shutil
import subprocess
import sys

from minimal_debian import HOME, TEACHER, MinimalDebian
from project import artefact, empty_folder
from screens import private_screen, shows_warning_box, watch_window, wayland_compositor
from smoke import SCREENSHOTS, Program, argument_parser, smoke_test
from user_files import contents, write_awkward_lesson, write_hand_in

INSTALLED = "usr/lib/gdstudio"


def double_click(debian, lesson, screenshot, **watching):
    # gio is what file managers use. It returns at once, and the sleep keeps the little system alive.
    path = "/" + str(lesson.relative_to(debian.root))
    command = debian.as_teacher(f"DISPLAY={os.environ['DISPLAY']}", "sh", "-c", 'gio open "$0" && sleep 300', path)
    watch_window(command, SCREENSHOTS / screenshot, **watching)


def on_wayland(debian):
    runtime = empty_folder(debian.home / "runtime")
    runtime.chmod(0o700)
    with wayland_compositor(runtime) as socket:
        for path in (runtime, socket):
            os.chown(path, TEACHER, TEACHER)
        # With no DISPLAY, the window can reach the screen only through Wayland.
        command = debian.as_teacher(f"XDG_RUNTIME_DIR={HOME}/runtime", f"WAYLAND_DISPLAY={socket.name}", "gdstudio")
        return smoke_test(Program("deb-wayland", command, debian.root / INSTALLED, debian.home), ["window"])


def main():
    checks = argument_parser(__doc__).parse_args().only
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    debian = MinimalDebian()
    shutil.copy(artefact(f"{architecture}.deb"), debian.root / "tmp" / "gdstudio.deb")
    debian.install("/tmp/gdstudio.deb")
    debian.assert_has_no_python_or_qt()

    with private_screen():
        on_x11 = debian.as_teacher(f"DISPLAY={os.environ['DISPLAY']}", "gdstudio")
        program = Program("deb-x11", on_x11, debian.root / INSTALLED, debian.home)
        failed = smoke_test(program, checks) + on_wayland(debian)

        debian.install("libglib2.0-bin", "shared-mime-info", "desktop-file-utils")  # what every desktop has
        assert not debian.as_root("desktop-file-validate", "/usr/share/applications/gdstudio.desktop")
        lesson = write_awkward_lesson(debian.home)
        broken = lesson.with_stem("broken")
        broken.write_text("not a lesson")
        double_click(debian, broken, "deb-broken-lesson.png", shows=shows_warning_box)
        double_click(debian, write_hand_in(lesson.parent), "deb-hand-in.png", shows=shows_warning_box)
        double_click(debian, lesson, "deb-double-click.png")
        print("ok     a double-click opens a lesson, and explains a broken one and a hand-in")

    before = contents(debian.home)
    debian.install("/tmp/gdstudio.deb")
    assert subprocess.check_output(debian.as_teacher("gdstudio", "--version"))
    debian.as_root("apt-get", "purge", "--yes", "gdstudio")
    assert not list((debian.root / "usr").rglob("*gdstudio*"))
    assert contents(debian.home) == before
    print("ok     installing over it and removing it leave the home folder alone, and nothing else behind")
    return failed


if __name__ == "__main__":
    sys.exit(main())
