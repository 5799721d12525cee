"""The optimizers, as their papers give them. Each takes its keys and state, and returns the next point."""

from types import SimpleNamespace

import numpy as np
from numpy import sqrt

_ADAM = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8}
_DEFAULTS = {
    "momentum": {"momentum": 0.9},
    "nesterov": {"momentum": 0.9},
    "newton": {"damping": 0},
    "adagrad": {"eps": 1e-10},
    "rmsprop": {"alpha": 0.99},
    "adamw": {"weight_decay": 0.01},
    "adadelta": {"rho": 0.9, "eps": 1e-6},
    "qhm": {"momentum": 0.999, "nu": 0.7},
    "qhadam": {"beta1": 0.995, "nu1": 0.7, "nu2": 1},
    "lion": {"beta2": 0.99},
    "prodigy": {"d0": 1e-6},
    "sophia": {"beta1": 0.965, "beta2": 0.99, "gamma": 0.01, "interval": 10, "weight_decay": 1e-4},
}
# The others add the decay to the gradient.
_DECOUPLED = "adamw", "prodigy", "sophia", "schedule_free_sgd", "schedule_free_adamw"


def _mix(old, new, keep):
    return keep * old + (1 - keep) * new


def _moments(keys, state, g):
    state.m = _mix(state.m, g, keys.beta1)
    state.v = _mix(state.v, g * g, keys.beta2)
    state.peak = np.maximum(state.peak, state.v)
    square = state.peak if keys.amsgrad else state.v
    return state.m / (1 - keys.beta1**state.n), square / (1 - keys.beta2**state.n)


def _plain(keys, state, theta, g, mu):
    return theta - mu * g


def _momentum(keys, state, theta, g, mu):
    state.m = keys.momentum * state.m + g
    return theta - mu * (g + keys.momentum * state.m if keys.kind == "nesterov" else state.m)


def _scaled(keys, state, theta, g, mu):
    state.v = state.v + g * g if keys.kind == "adagrad" else _mix(state.v, g * g, keys.alpha)
    return theta - mu * g / (sqrt(state.v) + keys.eps)


def _adam(keys, state, theta, g, mu):
    mean, square = _moments(keys, state, g)
    if keys.kind == "adamw":
        theta = theta * (1 - mu * keys.weight_decay)
    if keys.kind == "qhadam":
        mean = _mix(mean, g, keys.nu1)
        square = _mix(square, g * g, keys.nu2)
    return theta - mu * mean / (sqrt(square) + keys.eps)


def _adadelta(keys, state, theta, g, mu):
    state.v = _mix(state.v, g * g, keys.rho)
    move = g * sqrt((state.m + keys.eps) / (state.v + keys.eps))
    state.m = _mix(state.m, move * move, keys.rho)
    return theta - mu * move


def _adamax(keys, state, theta, g, mu):
    state.m = _mix(state.m, g, keys.beta1)
    state.v = np.maximum(keys.beta2 * state.v, abs(g) + keys.eps)
    return theta - mu / (1 - keys.beta1**state.n) * state.m / state.v


def _nadam(keys, state, theta, g, mu):
    square = _moments(keys, state, g)[1]
    momenta = keys.beta1 * (1 - 0.5 * 0.96 ** (0.004 * np.arange(1, state.n + 2)))
    mean = momenta[-1] * state.m / (1 - momenta.prod()) + (1 - momenta[-2]) * g / (1 - momenta[:-1].prod())
    return theta - mu * mean / (sqrt(square) + keys.eps)


def _radam(keys, state, theta, g, mu):
    mean = _moments(keys, state, g)[0]
    faded = keys.beta2**state.n
    longest = 2 / (1 - keys.beta2) - 1
    length = longest - 2 * state.n * faded / (1 - faded)
    if length <= 5:
        return theta - mu * mean
    rectifier = sqrt((length - 4) * (length - 2) * longest / ((longest - 4) * (longest - 2) * length))
    return theta - mu * mean * rectifier * sqrt(1 - faded) / (sqrt(state.v) + keys.eps)


def _qhm(keys, state, theta, g, mu):
    state.m = _mix(state.m, g, keys.momentum)
    return theta - mu * _mix(state.m, g, keys.nu)


def _lion(keys, state, theta, g, mu):
    direction = np.sign(_mix(state.m, g, keys.beta1))
    state.m = _mix(state.m, g, keys.beta2)
    return theta - mu * direction


def _prodigy(keys, state, theta, g, mu):
    distance = max(state.distance, keys.d0)
    length = mu * distance * sqrt(1 - keys.beta2**state.n) / (1 - keys.beta1**state.n)
    _moments(keys, state, distance * g)
    state.total = sqrt(keys.beta2) * state.total + length * distance * g
    state.gain = sqrt(keys.beta2) * state.gain + length * distance * (g @ (state.start - theta))
    size = abs(state.total).sum()
    state.distance = max(distance, state.gain / size) if size else distance
    return theta - length * (state.m / (sqrt(state.v) + state.distance * keys.eps) + keys.weight_decay * theta)


def _sophia(keys, state, theta, g, mu):
    state.m = _mix(state.m, g, keys.beta1)
    ratio = state.m / (1 - keys.beta1**state.n) / np.maximum(keys.gamma * state.v, keys.eps)
    if (state.n - 1) % keys.interval == 0:
        state.v = _mix(state.v, np.diag(state.hessian()), keys.beta2)
    return theta - mu * (np.clip(ratio, -1, 1) + keys.weight_decay * theta)


def _schedule_free(keys, state, theta, g, mu):
    if keys.kind == "schedule_free_adamw":
        g = g / (sqrt(_moments(keys, state, g)[1]) + keys.eps)
    state.fast = state.fast - mu * (g + keys.weight_decay * state.probe)
    state.top_rate = max(state.top_rate, mu)
    state.total += state.top_rate**2
    theta = _mix(state.fast, theta, state.top_rate**2 / state.total if state.total else 0)
    state.probe = _mix(theta, state.fast, keys.beta1)
    return theta


def _heavy_ball(keys, state, theta, g, mu):
    state.m = 0.8 * state.m - mu * g
    return theta + state.m


def _optimistic(keys, state, theta, g, mu):
    theta = theta - mu * (2 * g - state.m)
    state.m = g
    return theta


def _normalized(keys, state, theta, g, mu):
    return theta - mu * g / (np.linalg.norm(g) + 0.1)


def _last_move(keys, state, theta, g, mu):
    state.m = 0.5 * state.m - mu * g
    return theta + state.m


def _anchored(keys, state, theta, g, mu):
    return theta - mu * g + (state.start - theta) / (state.n + 5) ** 2


# What a user may type as a rule, and what it means.
TYPED_RULES = {
    "v = 0.8*v - mu*g\ntheta += v": _heavy_ball,
    "theta = theta - mu*(2*g - p)\np = g": _optimistic,
    "theta -= lr*g/(sqrt(sum(g^2)) + 0.1)": _normalized,
    "d = theta - mu*g + 0.5*b\nb = d - theta\ntheta = d": _last_move,
    "theta = theta - mu*g + (theta0 - theta)/(n + 5)^2": _anchored,
}
BUILT_IN_RULES = {
    **dict.fromkeys(("gd", "newton", "alternating"), _plain),
    **dict.fromkeys(("momentum", "nesterov"), _momentum),
    **dict.fromkeys(("adagrad", "rmsprop"), _scaled),
    **dict.fromkeys(("adam", "adamw", "qhadam"), _adam),
    **dict.fromkeys(("schedule_free_sgd", "schedule_free_adamw"), _schedule_free),
    **{"adadelta": _adadelta, "adamax": _adamax, "nadam": _nadam, "radam": _radam},
    **{"qhm": _qhm, "lion": _lion, "prodigy": _prodigy, "sophia": _sophia},
}


class Stepper:
    """An optimizer as a lesson file writes it, on its way from `start`."""

    def __init__(self, written, start):
        given = {"kind": written} if isinstance(written, str) else written
        self.kind = given["kind"]
        usual = _ADAM | {"weight_decay": 0, "amsgrad": False} | _DEFAULTS.get(self.kind, {})
        self.keys = SimpleNamespace(**usual | given)
        self._rule = BUILT_IN_RULES.get(self.kind) or TYPED_RULES["\n".join(given["equations"])]
        zeros = dict.fromkeys(("n", "m", "v", "peak", "distance", "total", "gain", "top_rate"), 0)
        self._state = SimpleNamespace(start=start, fast=start, probe=start, **zeros)

    def probe(self, theta):
        """Where the gradient is taken."""
        return self._state.probe if self._rule is _schedule_free else theta

    def step(self, theta, g, mu, hessian):
        """`hessian` is called by the rule that needs it."""
        self._state.n += 1
        self._state.hessian = hessian
        if self.kind not in _DECOUPLED:
            g = g + self.keys.weight_decay * theta
        return self._rule(self.keys, self._state, theta, g, mu)
