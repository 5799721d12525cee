"""Seconds until a lesson is on the screen, for each of several gdstudio programs, started in turn."""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageGrab
from screens import TELLTALE, pixels_near, private_screen, running, wait_until
from smoke import private_home, write_lesson

ROUNDS = 15


def lesson_is_there():
    # A coarse look, so that watching takes little time from the program.
    return pixels_near(ImageGrab.grab().resize((360, 225), Image.Resampling.NEAREST), TELLTALE) > 2


def seconds_to_picture(program):
    wait_until(lambda: not lesson_is_there(), "the last window stayed")
    with tempfile.TemporaryDirectory() as home:
        command = [program, write_lesson(Path(home, "timed.gdlesson")), "--step", "12"]
        start = time.perf_counter()
        with running(command, env=os.environ | private_home(home)):
            wait_until(lesson_is_there, "the picture never appeared", pause=0.005)
            return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+")
    programs = parser.parse_args().programs
    with private_screen():
        rounds = [[seconds_to_picture(program) for program in programs] for _round in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for program, median in zip(programs, medians, strict=True):
        print(f"{median:.3f} s  {median / medians[0]:.2f}×  {program}")
