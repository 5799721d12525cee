"""A 512 × 512 map of 200 Adam steps on Himmelblau's function, against whole-array numpy and batched torch.optim.

Run `python tests/speed/maps.py`. PyTorch is timed if it is installed. The rivals compute only the final loss; the
map also counts the steps to the target and names the minimum.
"""

import importlib.util
import statistics
import sys
import time
from functools import partial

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


def main():
    contenders = {"gdstudio": with_studio, "numpy": with_numpy}
    if importlib.util.find_spec("torch"):
        contenders["torch.optim, autograd"] = partial(with_torch, True)
        contenders["torch.optim, own gradient"] = partial(with_torch, False)
    expected = with_numpy()
    for name, compute in contenders.items():
        agreeing = np.isclose(compute(), expected, rtol=1e-6, atol=1e-9).mean()
        assert agreeing > 0.999, f"{name} agrees on only {agreeing:.2%} of the cells"
    seconds = {name: [] for name in contenders}
    for _round in range(ROUNDS):
        for name, compute in contenders.items():
            began = time.perf_counter()
            compute()
            seconds[name].append(time.perf_counter() - began)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, median in medians.items():
        print(f"{name:26} {median:6.3f} s  {median / medians['gdstudio']:5.2f} × the map's time")
    began = time.perf_counter()
    next(report for report in outcome_map(map_request(SCENE, 0)) if report.result)
    print(f"first coarse map after {1000 * (time.perf_counter() - began):.0f} ms")
    return all(median >= GOAL * medians["gdstudio"] for name, median in medians.items() if name != "gdstudio")


if __name__ == "__main__":
    sys.exit(not main())
