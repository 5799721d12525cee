"""Unpack the Linux portable archive as onto a USB stick, and use it in a minimal Debian."""

import os
import platform
import sys
import tarfile

from minimal_debian import MinimalDebian
from project import NAME, artefact
from screens import private_screen
from smoke import Program, argument_parser, smoke_test

from gdstudio.ui.window.system_libraries import EVERY_LIBRARY, XCB_HELPERS

STICK = "media/Memoria USB флешка"


def main():
    checks = argument_parser(__doc__).parse_args().only
    debian = MinimalDebian()
    debian.install(*{library.debian for library in EVERY_LIBRARY if library not in XCB_HELPERS})
    debian.assert_has_no_python_or_qt()
    with tarfile.open(artefact(f"linux-{platform.machine()}-portable.tar.gz")) as archive:
        assert all(member.isfile() or member.isdir() for member in archive), "a stick cannot hold links"
        archive.extractall(debian.root / STICK, filter="data")  # owned by root, so the teacher cannot write there
    with private_screen():
        command = debian.as_teacher(f"DISPLAY={os.environ['DISPLAY']}", f"/{STICK}/{NAME}/gdstudio")
        return smoke_test(Program("portable", command, debian.root / STICK, debian.home), checks)


if __name__ == "__main__":
    sys.exit(main())
