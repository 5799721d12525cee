"""Run the tests with Windows Python, under Wine.

python packaging/wine_tests.py [ARGUMENTS FOR pytest]
"""

import sys

import wine
from environment import set_up
from project import BUILD, require_tools

if __name__ == "__main__":
    require_tools(wine.PYTHON_TOOLS)
    wine.run_python(set_up("bundle", BUILD / "venv"), "test", "-m", "pytest", *sys.argv[1:])
