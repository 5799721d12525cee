"""Playing and starting, watched from outside, beside matplotlib and an empty pyqtgraph window."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.speed.display import first_picture, watch
from tests.speed.workloads import RACES, noisy_valley, saved

STUDIO = [sys.executable, "-m", "gdstudio", "--size", "1920x1080"]
PEER = [sys.executable, "-m", "tests.speed.peers"]
GOALS = {"small": 3, "long": 8, "huge": 50}
START_GOAL, MEMORY_GOAL = 1.75, 200
ROUNDS = 5  # one round's ratio can be off by a fifth


def one_round(lesson, first):
    """Ours, then the peer's: CPU ms a frame, frames a second and MB; the peer's ms and frames; and the ratio."""
    fps, share, memory = watch([*STUDIO, lesson, "--play", "--step", str(first)])
    peer_fps, peer_share, __ = watch([*PEER, "matplotlib", lesson, str(first)])
    ours = 1000 * share / fps
    theirs = 1000 * peer_share / peer_fps
    return ours, fps, memory, theirs, peer_fps, theirs / ours


def main():
    met = True
    with tempfile.TemporaryDirectory() as folder:
        print(f"Medians of {ROUNDS} rounds")
        print(
            f"{'CPU ms a frame':16}{'studio':>8}{'fps':>5}{'MB':>5}{'matplotlib':>12}{'fps':>5}{'ratio':>8}{'goal':>6}"
        )
        for name, (runs, first) in RACES.items():
            lesson = str(saved(noisy_valley(runs, first + 600), Path(folder, "race.gdlesson")))
            rounds = [one_round(lesson, first) for __ in range(ROUNDS)]
            ours, fps, memory, theirs, peer_fps, ratio = map(median, zip(*rounds, strict=True))
            print(f"{name:16}{ours:8.2f}{fps:5.0f}{memory:5.0f}", end="")
            print(f"{theirs:12.1f}{peer_fps:5.0f}{ratio:7.1f}×{GOALS[name]:5}×")
            met &= ratio >= GOALS[name] and fps >= 59 and memory < MEMORY_GOAL
    ours, theirs = map(
        median, zip(*[(first_picture(STUDIO), first_picture([*PEER, "empty"])) for __ in range(5)], strict=True)
    )
    print(f"First picture: {ours:.2f} s, {ours / theirs:.2f}× an empty window's {theirs:.2f} s (goal {START_GOAL}×)")
    __, share, memory = watch(STUDIO)
    print(f"Paused: {100 * share:.2f}% of a core, {memory:.0f} MB")
    return met and ours / theirs <= START_GOAL and share < 0.002 and memory < MEMORY_GOAL


if __name__ == "__main__":
    sys.exit(not main())
