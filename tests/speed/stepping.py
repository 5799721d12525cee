"""One run on a surface, beside the same loop in torch.optim. The target is 50 times as fast.

pip install torch
python -m tests.speed.stepping
"""

import time
from functools import partial

import numpy as np
import torch

from gdstudio import api

TARGET, ROUNDS, STEPS, RATE, START = 50, 5, 5000, 1e-4, [-1.2, 1.0]
PEERS = {
    "gd": torch.optim.SGD,
    "momentum": partial(torch.optim.SGD, momentum=0.9),
    "rmsprop": torch.optim.RMSprop,
    "adam": torch.optim.Adam,
    "nadam": torch.optim.NAdam,
}


def in_studio(kind):
    """Checking the scene, compiling the formula and judging the run are all counted."""
    problem = {"formula": "(1 - x)^2 + 100*(y - x^2)^2", "parameters": ["x", "y"]}
    scene = api.Scene.of(start=START, steps=STEPS, problem=problem, run=[{"rate": RATE, "optimizer": kind}])
    return api.run(scene)[0].points[-1]


def in_torch(kind):
    theta = torch.tensor(START, requires_grad=True)
    optimizer = PEERS[kind]([theta], lr=RATE)
    history = []
    for __ in range(STEPS):
        optimizer.zero_grad()
        x, y = theta
        loss = (1 - x) ** 2 + 100 * (y - x**2) ** 2
        loss.backward()
        optimizer.step()
        history.append((*theta.tolist(), loss.item()))
    return history[-1][:2]


def timed(loop, kind):
    began = time.process_time()
    end = loop(kind)
    return (time.process_time() - began) / STEPS * 1e6, end


def main():
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    print(f"Rosenbrock, {STEPS} steps, CPU µs a step, best of {ROUNDS}, torch {torch.__version__}")
    print(f"{'':10}{'studio':>9}{'torch':>9}{'ratio':>8}{'ends apart':>12}")
    ratios = []
    for kind in PEERS:
        rounds = [(*timed(in_studio, kind), *timed(in_torch, kind)) for __ in range(ROUNDS)]
        ours, our_ends, theirs, their_ends = zip(*rounds, strict=True)
        ratios.append(min(theirs) / min(ours))
        apart = np.abs(our_ends[0] - their_ends[0]).max()
        print(f"{kind:10}{min(ours):9.2f}{min(theirs):9.1f}{ratios[-1]:7.0f}×{apart:12.0e}")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
