"""Try what build.py left in dist/ as a teacher would, on a clean system. Runs on Linux.

python packaging/prove.py deb|portable|windows [--only CHECK,CHECK]
"""

import argparse

from environment import set_up
from project import PACKAGING, ROOT, run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=("deb", "portable", "windows"))
    arguments, for_smoke_test = parser.parse_known_args()
    proof = ROOT / "tests" / "packaging" / f"prove_{arguments.target}.py"
    run(set_up(), proof, *for_smoke_test, env={"PYTHONPATH": str(PACKAGING), "PYTHONUNBUFFERED": "1"})
