"""Time and memory at a usual size, at ten times that, and at each stated limit; and the refusal just past it.

Each command runs under a cap on its memory, on Linux. Seconds are the processor's, without the imports that all share.
Words choose some of the cases: `python -m tests.speed.limits rows`.
"""

import os
import re
import resource
import sys
import tempfile
import traceback
from pathlib import Path
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the program does

from gdstudio import cli
from tests.speed.limit_cases import CASES

CAP_MB = 1500
REFUSAL_GOAL_S = 3
# Beside growth in proportion to the size, from the usual size on.
GROWTH_GOAL = 2
_QUOTED = 1000  # characters of a command's output


class Cost(NamedTuple):
    status: int
    seconds: float
    megabytes: float
    message: str

    def __str__(self):
        return f"{self.seconds:6.2f} s {self.megabytes:4.0f} MB"


def apart(action, folder):
    """What it costs in a process of its own. `action` gives the exit status."""
    errors = Path(folder, "errors.txt")
    if not (child := os.fork()):
        os.chdir(folder)
        os.dup2(os.open("output.txt", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
        os.dup2(os.open(errors, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
        try:
            os._exit(action() or 0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    __, status, used = os.wait4(child, 0)
    seconds = used.ru_utime + used.ru_stime
    with Path(folder, "output.txt").open() as output:
        message = output.read(_QUOTED) + errors.read_text()
    return Cost(os.waitstatus_to_exitcode(status), seconds, used.ru_maxrss / 1024, message.strip())


def cost_of(case, size):
    def prepare():
        Path("words.txt").write_text("\n".join(case.prepare(size)))

    def command():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_MB * 2**20,) * 2)
        return cli.main([*Path("words.txt").read_text().split("\n"), "--lang", "en"])

    with tempfile.TemporaryDirectory() as folder:
        prepared = apart(prepare, folder)
        assert not prepared.status, prepared.message
        return apart(command, folder)


def faults_of(case, costs, past):
    for size, cost in costs.items():
        if cost.status:
            yield f"{size} failed: {cost.message[-300:]}"
        elif case.usual and cost.seconds > GROWTH_GOAL * costs[case.usual].seconds * size / case.usual:
            yield f"{size} grew too fast"
    is_named = (case.says or str(case.limit)) in re.sub(r"(?<=\d),(?=\d{3})", "", past.message)
    if past.status != case.status or not is_named or past.seconds > REFUSAL_GOAL_S:
        yield f"no quick, clear refusal (status {past.status}): {past.message[-300:]}"


def main(words):
    missed = False
    print(
        f"{'':22}", *(f"{heading:>27}" for heading in ("usual", "ten times", "limit")), f"{'refusal':>16}", flush=True
    )
    for case in CASES:
        if words and not any(word in case.name for word in words):
            continue
        sizes = [case.usual, case.usual and 10 * case.usual, case.limit]
        costs = {size: cost_of(case, size) for size in dict.fromkeys(sizes) if size}
        past = cost_of(case, case.limit + 1)
        cells = [f"{size:9,}: {costs[size]}" if size else "" for size in sizes]
        print(f"{case.name:22}", *(f"{cell:>27}" for cell in cells), past, flush=True)
        for fault in faults_of(case, costs, past):
            missed = True
            print(f"    {fault}", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
