"""The whole benchmark: `python -m tests.speed`. Each part runs in a process of its own, and fails on a missed goal."""

import importlib.util
import subprocess
import sys

PARTS = [["frames"], ["window"], ["window", "--scale", "2", "first", "8 ×"], ["errands"], ["commands"], ["maps"]]
PARTS += [["costly"], ["large_tables"], ["network_window"], ["built_in"]]
PARTS += [["typed_rule"], ["marking"], ["film"]]
PARTS += [["stepping"]] if importlib.util.find_spec("torch") else []
PARTS += [["networks"]] if all(map(importlib.util.find_spec, ["torch", "optax", "sklearn"])) else []

missed = []
for name, *words in PARTS:
    print(f"\n== {' '.join([name, *words])}", flush=True)
    if subprocess.run([sys.executable, "-m", f"tests.speed.{name}", *words]).returncode:
        missed.append(name)
if not importlib.util.find_spec("torch"):
    print("\nPyTorch is not installed, so nothing was timed against it.")
sys.exit(f"Goals were missed in: {', '.join(missed)}" if missed else 0)
