"""Set up, then start Gradient Descent Studio or its tests.

python packaging/start.py [ARGUMENTS FOR gdstudio]
python packaging/start.py test [ARGUMENTS FOR pytest]
"""

import os
import subprocess
import sys


def main() -> int:
    from environment import provide_libraries, set_up
    from project import ROOT

    from gdstudio.ui.window import system_libraries

    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        provide_libraries(system_libraries.BASE)
        command = [str(set_up("test")), "-m", "pytest", "-n", "2", *arguments[1:]]
        os.chdir(ROOT)
    else:
        # Anyone but root is told by the program itself, and only of the libraries that this start needs.
        if sys.platform == "linux" and os.geteuid() == 0:
            provide_libraries(system_libraries.EVERY_LIBRARY)
        command = [str(set_up().with_stem("gdstudio")), *arguments]
    if sys.platform != "win32":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    if not (3, 11) <= sys.version_info < (3, 16):
        sys.exit("Gradient Descent Studio needs Python 3.11 to 3.15.")
    sys.exit(main())
