"""A 512 × 512 map of 200 Adam steps on Himmelblau's function, against whole-array numpy and batched torch.optim.

Run `python tests/speed/maps.py`. PyTorch is timed if it is installed. The rivals compute only the final loss; the
map also counts the steps to the target and names the minimum.

Both ways of timing are shown, because they differ: once a process has freed a larger block, as the map does, glibc
keeps the rivals' 2 MB arrays on its heap, and they no longer fault in fresh pages at each operation.
"""

import importlib.util
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context

import numpy as np

from gdstudio.analysis.maps import map_request, outcome_map
from gdstudio.lesson.model import Scene
from gdstudio.progress import finish

CELLS, STEPS, RATE, ROUNDS, GOAL = 512, 200, 0.1, 5, 2.0
SCENE = Scene.of(
    start=[0, 0],
    steps=STEPS,
    problem={"formula": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "parameters": ["x", "y"]},
    view={"range": [[-5, 5], [-5, 5]]},
    run=[{"rate": RATE, "optimizer": "adam"}],
)


def starts():
    return np.meshgrid(np.linspace(-5, 5, CELLS), np.linspace(-5, 5, CELLS))


def loss(x, y):
    return (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2


def gradient(x, y):
    a, b = x * x + y - 11, x + y * y - 7
    return 4 * x * a + 2 * b, 2 * a + 4 * y * b


def with_studio():
    return finish(outcome_map(map_request(SCENE, 0, cells=CELLS, exact=True))).loss


def with_numpy():
    point, m, v = list(starts()), [0.0, 0.0], [0.0, 0.0]
    for n in range(1, STEPS + 1):
        for axis, g in enumerate(gradient(*point)):
            m[axis] = 0.9 * m[axis] + (1 - 0.9) * g
            v[axis] = 0.999 * v[axis] + (1 - 0.999) * g * g
            point[axis] = point[axis] - RATE * (m[axis] / (1 - 0.9**n)) / (np.sqrt(v[axis] / (1 - 0.999**n)) + 1e-8)
    return loss(*point)


def with_torch(autograd):
    import torch

    x, y = map(partial(torch.tensor, requires_grad=autograd), starts())
    optimizer = torch.optim.Adam([x, y], lr=RATE)
    for _step in range(STEPS):
        if autograd:
            optimizer.zero_grad()
            loss(x, y).sum().backward()
        else:
            x.grad, y.grad = gradient(x, y)
        optimizer.step()
    return loss(x, y).detach().numpy()


def timed(compute):
    time.sleep(0.3)  # PyTorch's threads spin for a while after their turn
    began = time.perf_counter()
    losses = compute()
    return time.perf_counter() - began, losses


def compare(title, contenders, run):
    """Print the medians of interleaved rounds after a first, untimed one; return the least of the ratios."""
    expected, seconds = with_numpy(), {name: [] for name in contenders}
    for _round in range(ROUNDS + 1):
        for name in contenders:
            elapsed, losses = run(name)
            agreeing = np.isclose(losses, expected, rtol=1e-6, atol=1e-9).mean()
            assert agreeing > 0.999, f"{name} agrees on only {agreeing:.2%} of the cells"
            seconds[name].append(elapsed)
    medians = {name: statistics.median(times[1:]) for name, times in seconds.items()}
    print(title)
    for name, median in medians.items():
        print(f"  {name:26} {median:6.3f} s  {median / medians['gdstudio']:5.2f} × the map's time")
    return min(median / medians["gdstudio"] for name, median in medians.items() if name != "gdstudio")


def main():
    contenders = {"gdstudio": with_studio, "numpy": with_numpy}
    if importlib.util.find_spec("torch"):
        contenders["torch.optim, autograd"] = partial(with_torch, True)
        contenders["torch.optim, own gradient"] = partial(with_torch, False)
    with ExitStack() as stack:
        own = {name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for name in contenders}
        apart = compare("Each in its own process", contenders, lambda n: own[n].submit(timed, contenders[n]).result())
    together = compare("All in one process", contenders, lambda name: timed(contenders[name]))
    first, __ = timed(lambda: next(report for report in outcome_map(map_request(SCENE, 0)) if report.result))
    print(f"First coarse map after {1000 * first:.0f} ms")
    print(f"Least ratio: {apart:.2f} apart and {together:.2f} together; the goal is {GOAL}")
    return min(apart, together) >= GOAL


if __name__ == "__main__":
    sys.exit(not main())
