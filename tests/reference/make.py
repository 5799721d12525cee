"""Store what PyTorch, optax and scikit-learn give for the scenes in cases.py. It does not use gdstudio.

    pip install torch optax scikit-learn
    python -m tests.reference.make

Gradients and Hessians come from autograd. What no library has (see `_FACTORS`, backtracking, alternating and Newton)
is written out here from its definition.
"""

from importlib.metadata import version

import jax
import numpy as np
import optax
import torch
from sklearn.linear_model import SGDRegressor
from torch.nn import functional
from torch.optim import lr_scheduler as schedulers

from tests.reference.cases import RESULTS, SCENES, kept

_FUNCTIONS = vars(torch) | {"min": torch.minimum, "max": torch.maximum, "softplus": functional.softplus}
_LOSSES = {
    "sse": lambda prediction, y: functional.mse_loss(prediction, y, reduction="sum"),
    "mse": functional.mse_loss,
    "half_mse": lambda prediction, y: functional.mse_loss(prediction, y) / 2,
    "mae": functional.l1_loss,
    "log_loss": functional.binary_cross_entropy_with_logits,
}
_TORCH = {name.lower(): kind for name, kind in vars(torch.optim).items() if isinstance(kind, type)}
_FACTORS = {
    "constant": lambda t, rate, total: 1,
    "inverse_scaling": lambda t, rate, total, power=0.5: (t + 1) ** -power,
    "optimal": lambda t, rate, total, alpha=0.5: 1 / (alpha * (t + 1 / (alpha * rate))) / rate,
    "wsd": lambda t, rate, total, decay_fraction=0.2: min(1, (total - t) / (decay_fraction * total)),
    "silver": lambda t, rate, total: 1 + (1 + 2**0.5) ** (f"{t + 1:b}"[::-1].index("1") - 1),
    "formula": lambda t, rate, total, formula: _evaluate(formula, t=torch.tensor(1.0 * t), T=total, rate=rate) / rate,
    "points": lambda t, rate, total, points: np.interp(t, *zip(*points, strict=True)),
    "backtracking": lambda t, rate, total, **keys: 1,
}
_SCHEDULERS = {
    "adaptive": lambda o, rate, total, divisor=2, patience=5, tol=0: schedulers.ReduceLROnPlateau(
        o, factor=1 / divisor, patience=patience - 1, threshold=tol, threshold_mode="abs", eps=0
    ),
    "step": lambda o, rate, total, step_size=10, gamma=0.5: schedulers.StepLR(o, step_size, gamma),
    "multistep": lambda o, rate, total, milestones, gamma=0.5: schedulers.MultiStepLR(o, milestones, gamma),
    "exponential": lambda o, rate, total, gamma=0.95: schedulers.ExponentialLR(o, gamma),
    "linear": lambda o, rate, total, end_factor=0: schedulers.LinearLR(o, 1, end_factor, total),
    "polynomial": lambda o, rate, total, power=2: schedulers.PolynomialLR(o, total, power),
    "cosine": lambda o, rate, total, min_rate=0: schedulers.CosineAnnealingLR(o, total, min_rate),
    "cosine_restarts": lambda o, rate, total, period=10, mult=1, min_rate=0: schedulers.CosineAnnealingWarmRestarts(
        o, period, mult, min_rate
    ),
    "cyclic": lambda o, rate, total, half_period=10, min_rate=0: schedulers.CyclicLR(
        o, min_rate, rate, half_period, cycle_momentum=False
    ),
    "one_cycle": lambda o, rate, total, **keys: schedulers.OneCycleLR(o, rate, total, cycle_momentum=False, **keys),
}


def _evaluate(formula, **names):
    return eval(formula.replace("^", "**"), _FUNCTIONS | names)  # only the formulas of cases.py


def _loss(problem, theta, rows=slice(None), key="loss"):
    if "formula" in problem:
        return _evaluate(problem["formula"], a=theta[0], b=theta[1])
    x, y = torch.tensor(problem["x"]), torch.tensor(problem["y"], dtype=torch.float64)
    if problem.get("standardize"):
        x = (x - x.mean()) / x.std(correction=0)
    prediction = _evaluate(problem["model"], a=theta[0], b=theta[1], x=x[rows])
    return _LOSSES[problem.get(key, problem["loss"])](prediction, y[rows])


class _Rates:
    """A scheduler on an optimizer of its own, so that any update rule can follow it."""

    def __init__(self, rate, schedule, total):
        self.keys = dict(schedule)
        self.kind, self._warmup = self.keys.pop("kind"), self.keys.pop("warmup", 1)
        self._holder = torch.optim.SGD([torch.zeros(1)], rate)
        if self.kind in _FACTORS:
            self._scheduler = schedulers.LambdaLR(
                self._holder, lambda t: float(_FACTORS[self.kind](t, rate, total, **self.keys))
            )
        else:
            self._scheduler = _SCHEDULERS[self.kind](self._holder, rate, total, **self.keys)

    def at(self, t, loss):
        if self.kind == "adaptive":
            # PyTorch keeps its best only on a clear gain; ours is the lowest loss so far.
            best = min(self._scheduler.best, loss)
            self._scheduler.step(loss)
            self._scheduler.best = best
        else:
            while self._scheduler.last_epoch < t:
                self._holder.step()
                self._scheduler.step()
        return self._holder.param_groups[0]["lr"] * min(1, (t + 1) / self._warmup)


def _stepper(theta, kind, **keys):
    """A function that moves `theta`, given the rate and the loss as this update sees it."""
    betas = keys.pop("beta1", 0.9), keys.pop("beta2", 0.99 if kind == "lion" else 0.999)
    lion = optax.lion(1.0, *betas, weight_decay=0)
    state = lion.init(np.zeros(2)) if kind == "lion" else None
    if kind in ("momentum", "nesterov"):
        optimizer = torch.optim.SGD([theta], momentum=keys.get("momentum", 0.9), nesterov=kind == "nesterov")
    elif kind in _TORCH:
        optimizer = _TORCH[kind]([theta], **keys, **({"betas": betas} if "adam" in kind else {}))
    else:
        optimizer = torch.optim.SGD([theta])

    def step(rate, seen):
        nonlocal state
        optimizer.param_groups[0]["lr"] = rate
        for mask in torch.eye(2) if kind == "alternating" else [1]:
            theta.grad = mask * torch.autograd.functional.jacobian(seen, theta)
            if kind == "newton":
                hessian = torch.autograd.functional.hessian(seen, theta)
                theta.grad = torch.linalg.solve(hessian + keys.get("damping", 0) * torch.eye(2), theta.grad)
            if kind == "lion":
                change, state = lion.update(theta.grad.numpy(), state, theta.numpy())
                theta.grad = -torch.tensor(np.array(change))
            optimizer.step()

    return step


def _batches(scene, batch):
    count = len(scene["problem"].get("x", ()))
    for epoch in range(scene["steps"]):
        order = np.random.RandomState([scene.get("seed", 0), 1, epoch]).permutation(count)
        order = torch.tensor(order) if scene.get("shuffle", True) else torch.arange(count)
        yield from order.split(batch) if batch else [slice(None)]


def _armijo(problem, theta, rate, shrink=0.5, c=1e-4):
    g = torch.autograd.functional.jacobian(lambda point: _loss(problem, point), theta)
    while _loss(problem, theta - rate * g) > _loss(problem, theta) - c * rate * g @ g:
        rate *= shrink
    return rate


def _with_torch(scene, run):
    problem, theta, total = scene["problem"], torch.tensor(scene["start"]), scene["steps"]
    step = _stepper(theta, **run.get("optimizer", {"kind": "gd"}))
    noise = scene.get("noise", 0) * np.random.RandomState([scene.get("seed", 0), 0]).standard_normal((total, 2))
    changes = {0: {}} | {change["at"]: change for change in run.get("changes", ())}
    for t, rows in zip(range(total), _batches(scene, (scene | run).get("batch")), strict=False):
        if t in changes:
            run = run | changes[t]
            rates = _Rates(run["rate"], run.get("schedule", {"kind": "constant"}), total)
        rate = rates.at(t, float(_loss(problem, theta)))
        if rates.kind == "backtracking":
            rate = _armijo(problem, theta, rate, **rates.keys)
        step(rate, lambda point, t=t, rows=rows: _loss(problem, point, rows) + point @ torch.tensor(noise[t]))
        if t + 1 in kept(scene):
            yield [*theta.tolist(), float(_loss(problem, theta, key="report")), rate]


def _with_scikit_learn(scene, run):
    """One row at a time. It does not tell its rate, so none is stored."""
    problem, power = scene["problem"], run["schedule"].get("power")
    kind = {"learning_rate": "invscaling", "power_t": power} if power else {"learning_rate": "constant"}
    for steps in kept(scene):
        x, y = (np.resize(problem[name], steps) for name in "xy")
        model = SGDRegressor(penalty=None, eta0=run["rate"], max_iter=1, tol=None, shuffle=False, **kind)
        model.fit(x[:, None], y, intercept_init=scene["start"][:1], coef_init=scene["start"][1:])
        residuals = model.predict(np.array(problem["x"])[:, None]) - problem["y"]
        yield [model.intercept_[0], model.coef_[0], np.mean(residuals**2) / 2]


def main():
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    jax.config.update("jax_enable_x64", True)
    results = {"versions": [f"{name} {version(name)}" for name in ("torch", "optax", "scikit-learn")]}
    for name, scene in SCENES.items():
        library = _with_scikit_learn if name == "scikit-learn" else _with_torch
        results[name] = [list(library(scene, run)) for run in scene["run"]]
    np.savez_compressed(RESULTS, **results)


if __name__ == "__main__":
    main()
