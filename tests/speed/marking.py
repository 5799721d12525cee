"""`gdstudio mark` on a course site's zip, from the command's start to its end. Every student has a variant."""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gdstudio import api
from gdstudio.lesson.homework.assignment import scene_variant, task_scenes
from tests.marking.classroom import hand_in, zipped
from tests.tasks.answers import right_response

CLASS = 120
GOAL_S = 10
# For ten times as many hand-ins.
GOAL_RATIO = 12


def class_zip(lesson, count, path):
    """No two try the same settings, and each setting is within a fifth of one that reaches a goal."""
    chance = random.Random(0)
    right = {number: right_response(scene_variant(scene, "model")) for number, scene in task_scenes(lesson).items()}
    files = {}
    for index in range(count):
        responses = dict(right)
        for number, response in right.items():
            if settings := response.get("settings"):
                responses[number] = {
                    "settings": {name: value * chance.uniform(0.8, 1) for name, value in settings.items()}
                }
        files[f"Student_{index}_assignsubmission_file_/work.gdanswers"] = hand_in(f"s{index:04}", responses)
    path.write_bytes(zipped(files))


def seconds(name, count, folder):
    path = folder / f"{name}-{count}.zip"
    class_zip(api.load(name), count, path)
    began = time.perf_counter()
    command = [sys.executable, "-m", "gdstudio", "mark", name, str(path), "--format", "json"]
    done = subprocess.run(command, check=True, capture_output=True, encoding="utf-8")
    took = time.perf_counter() - began
    rows = json.loads(done.stdout)
    assert len(rows) == count
    assert not any(row["remarks"] for row in rows)
    reports = done.stderr.count("%")
    print(f"{name:20} {count:5} hand-ins {took:7.2f} s, with {reports} reports of progress", flush=True)
    return took, reports


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        small, __ = seconds("homework-rates", CLASS, Path(name))
        large, reports = seconds("homework-rates", 10 * CLASS, Path(name))
        seconds("homework-networks", CLASS, Path(name))
    print(
        f"{CLASS} took {small:.2f} s (goal {GOAL_S}), and ten times as many {large / small:.1f}× (goal {GOAL_RATIO}×)"
    )
    sys.exit(small > GOAL_S or large > GOAL_RATIO * small or not reports)
