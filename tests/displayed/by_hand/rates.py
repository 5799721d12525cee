"""The schedules, from the manual's table."""

from math import cos, pi, sqrt

import numpy as np

# What a user may type as a schedule, and what it means.
TYPED_SCHEDULES = {
    "rate / (1 + t/10)": lambda rate, t, horizon: rate / (1 + t / 10),
    "rate (1 - t/T)^2": lambda rate, t, horizon: rate * (1 - min(t, horizon - 1) / horizon) ** 2,
    "rate*0,5^(t // 7)": lambda rate, t, horizon: rate * 0.5 ** (t // 7),
}
_DEFAULTS = {
    "inverse_scaling": {"power": 0.5},
    "adaptive": {"divisor": 2, "patience": 5, "tol": 0},
    "optimal": {"alpha": 0.5},
    "step": {"step_size": 10, "gamma": 0.5},
    "multistep": {"gamma": 0.5},
    "exponential": {"gamma": 0.95},
    "linear": {"end_factor": 0},
    "polynomial": {"power": 2},
    "cosine": {"min_rate": 0},
    "wsd": {"decay_fraction": 0.2},
    "cosine_restarts": {"period": 10, "mult": 1, "min_rate": 0},
    "cyclic": {"half_period": 10, "min_rate": 0},
    "one_cycle": {"pct_start": 0.3, "div_factor": 25, "final_div_factor": 1e4},
    "backtracking": {"shrink": 0.5, "c": 1e-4},
}
_TIMED = "linear", "polynomial", "cosine", "wsd", "one_cycle"
_NEVER_WAITING = "multistep", "points", "formula", "adaptive", "backtracking", "exact"


def schedule_keys(written):
    keys = {"kind": written} if isinstance(written, str) else written
    return {"warmup": 0, "per": "step"} | _DEFAULTS.get(keys["kind"], {}) | keys


def is_timed(keys):
    """Whether it has a T."""
    return keys["kind"] in _TIMED or "T" in keys.get("formula", "")


def _glide(first, last, share):
    return last + (first - last) * (1 + cos(pi * share)) / 2


def _one_cycle(keys, rate, t, horizon):
    first = rate / keys["div_factor"]
    peak = keys["pct_start"] * horizon - 1
    if t < peak:
        return _glide(first, rate, t / peak)
    return _glide(rate, first / keys["final_div_factor"], (t - peak) / (horizon - 1 - peak))


def _restarting(keys, rate, t):
    length = keys["period"]
    while t >= length:
        t -= length
        length *= keys["mult"]
    return _glide(rate, keys["min_rate"], t / length)


def _cyclic(keys, rate, t):
    half = keys["half_period"]
    climbed = min(t % (2 * half), -t % (2 * half))
    return keys["min_rate"] + (rate - keys["min_rate"]) * climbed / half


def _silver(rate, t):
    binary = f"{t + 1:b}"
    twos = len(binary) - len(binary.rstrip("0"))
    return rate * (1 + (1 + sqrt(2)) ** (twos - 1))


def planned_rate(keys, rate, t, horizon):
    """Before the warm-up's factor, and before any look at the loss."""
    kind = keys["kind"]
    if kind in _TIMED:
        t = min(t, horizon - 1)
    if kind not in _NEVER_WAITING and not keys.get("warmup_overlaps"):
        t = max(t - keys["warmup"], 0)
        horizon = horizon - keys["warmup"] if horizon > keys["warmup"] else horizon
    rules = {
        "inverse_scaling": lambda: rate / (t + 1) ** keys["power"],
        "optimal": lambda: 1 / (keys["alpha"] * t + 1 / rate),
        "step": lambda: rate * keys["gamma"] ** (t // keys["step_size"]),
        "multistep": lambda: rate * keys["gamma"] ** sum(milestone <= t for milestone in keys["milestones"]),
        "exponential": lambda: rate * keys["gamma"] ** t,
        "linear": lambda: np.interp(t, (0, horizon), (rate, rate * keys["end_factor"])),
        "polynomial": lambda: rate * (1 - t / horizon) ** keys["power"],
        "cosine": lambda: _glide(rate, keys["min_rate"], t / horizon),
        "wsd": lambda: rate * min(1, (horizon - t) / (keys["decay_fraction"] * horizon)),
        "cosine_restarts": lambda: _restarting(keys, rate, t),
        "cyclic": lambda: _cyclic(keys, rate, t),
        "one_cycle": lambda: _one_cycle(keys, rate, t, horizon),
        "silver": lambda: _silver(rate, t),
        "formula": lambda: TYPED_SCHEDULES[keys["formula"]](rate, t, horizon),
        "points": lambda: rate * np.interp(t, *zip(*keys["points"], strict=True)),
    }
    return rules[kind]() if kind in rules else rate


def searched_rate(keys, rate, loss, point, direction):
    """NaN where the direction does not lead downhill."""
    slope = loss.gradient(point) @ direction
    if not slope > 0:
        return np.nan
    if keys["kind"] == "backtracking":
        for _attempt in range(60):
            if loss.value(point - rate * direction) <= loss.value(point) - keys["c"] * rate * slope:
                break
            rate *= keys["shrink"]
        return rate
    lengths = np.geomspace(1e-9, 1e6, 3000)
    for _zoom in range(8):
        slopes = loss.values(point - (lengths[:, None] + 1e-30j) * direction).imag
        turn = np.argmax(slopes >= 0)
        if not turn:
            return np.nan
        lengths = np.linspace(lengths[turn - 1], lengths[turn], 20)
    return lengths[0]
