"""The random user's long run: `python -m tests.random_user.long_run ACTIONS [FIRST_SEED] [--processes N]`.

An action is one click, keystroke, move of the pointer, turn of the wheel or choice from a list. The run goes on past a
fault, a crash or a hang, and names its seed. With 1 for ACTIONS it sits that seed again, though work in the background
may end at other moments.
"""

import argparse
import faulthandler
import os
import shutil
import sys
import tempfile
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import count
from multiprocessing import get_context
from pathlib import Path

from PySide6.QtWidgets import QApplication

import tests.conftest  # noqa: F401 (the tests' environment)
from tests.random_user.sitting import Sitting
from tests.random_user.tally import PARTS

_HANG_S = 300


def sit(seed, folder):
    faulthandler.enable()
    faulthandler.dump_traceback_later(_HANG_S, exit=True)
    warnings.simplefilter("error", RuntimeWarning)
    if not QApplication.instance():
        QApplication([])
    sitting, start = Sitting(seed, folder), time.process_time()
    fault = sitting.run()
    faulthandler.cancel_dump_traceback_later()
    pace = f"{sitting.tally['actions']} actions in {time.process_time() - start:.0f} s of processor time"
    slowest = "the slowest took {:.1f} s: {}".format(*sitting.slowest)
    print(fault or f"Seed {seed}: {pace}; {slowest}", flush=True)
    return sitting.tally, bool(fault)


class LongRun:
    def __init__(self, actions, first_seed):
        self._actions, self._seeds = actions, count(first_seed)
        self._folder = Path(tempfile.mkdtemp(prefix="random-user-"))
        self.tallies, self.failed = [], []

    @property
    def tally(self):
        return sum(self.tallies, Counter())

    def keep_a_process_busy(self):
        while self.tally["actions"] < self._actions:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                while self.tally["actions"] < self._actions and self._sit(process, next(self._seeds)):
                    pass

    def _sit(self, process, seed):
        """Whether the process is fit for another seed."""
        folder = self._folder / str(seed)
        try:
            tally, failed = process.submit(sit, seed, folder).result()
        except BrokenProcessPool:
            tally, failed = Counter(actions=1), True
            print(f"Seed {seed} crashed or hung; see {folder}", flush=True)
        self.tallies.append(tally)
        if failed:
            self.failed.append(seed)
        else:
            shutil.rmtree(folder)
        return not failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("actions", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--processes", type=int, default=1)
    asked = parser.parse_args()
    run, start = LongRun(asked.actions, asked.first_seed), time.monotonic()
    with ThreadPoolExecutor(asked.processes) as threads:
        for lane in [threads.submit(run.keep_a_process_busy) for _lane in range(asked.processes)]:
            lane.result()
    tally, seconds = run.tally, time.monotonic() - start
    for part in PARTS:
        print(f"{tally[part]:8} {part}")
    used = sum(os.times()[2:4])
    print(f"{tally['actions']} actions in {seconds:.0f} s, with {used:.0f} s of processor time. Failed: {run.failed}")
    return bool(run.failed)


if __name__ == "__main__":
    sys.exit(main())
