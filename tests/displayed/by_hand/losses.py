"""A problem's loss, worked out from the manual. Slopes come from a tiny imaginary step, and need no calculus."""

from itertools import combinations_with_replacement, pairwise

import numpy as np

_IMAGINARY = 1e-30
_NUDGE = 1e-5


def _absolute(z):
    return z * np.sign(np.real(z))


def _relu(z):
    return z * (np.real(z) > 0)


def _softplus(z):
    side = np.where(np.real(z) > 0, 1, -1)
    small = np.exp(-side * z)
    log1p = np.log1p(small.real) + 1j * small.imag / (1 + small.real)
    return _relu(z) + log1p


def _sigmoid(z):
    return np.exp(-_softplus(-z))


_FUNCTIONS = {name: getattr(np, name) for name in ("sin", "cos", "exp", "log", "sqrt", "tanh", "pi")}
_FUNCTIONS |= {"abs": _absolute, "relu": _relu, "sigmoid": _sigmoid}


class Loss:
    """Of a problem as a lesson file writes it. `meanings` gives each typed formula in Python."""

    def __init__(self, problem, meanings):
        self.problem = problem
        self.network = problem.get("network")
        self.kind = problem.get("loss")
        self.classes = []
        self.training = np.arange(0)
        self.held_out = np.arange(0)
        if self.kind:
            self._take_table()
        if self.network is None:
            text = problem.get("formula") or problem["model"]
            self._code = compile(meanings.get(text, text), "formula", "eval")
            names = problem["parameters"]
            self.penalized = np.array([name in problem.get("penalized", names) for name in names])
        else:
            outputs = len(self.classes) if self.kind == "cross_entropy" else 1
            widths = [self._features(self.x).shape[1], *self.network.get("hidden", []), outputs]
            self._layers = list(pairwise(widths))
            self.penalized = np.concatenate([[True] * ins * outs + [False] * outs for ins, outs in self._layers])

    def _take_table(self):
        problem = self.problem
        labels = problem["y"]
        self.x = np.array(problem["x"], float).reshape(len(labels), -1)
        if self.kind in ("log_loss", "cross_entropy"):
            self.classes = problem.get("classes") or sorted(set(labels))
            labels = [self.classes.index(label) for label in labels]
        self.y = np.array(labels)
        order = np.random.RandomState([problem.get("split_seed", 0), 2]).permutation(len(labels))
        count = round(problem.get("validation", 0) * len(labels))
        self.held_out = np.sort(order[:count])
        self.training = np.sort(order[count:])
        self._mean = self.x[self.training].mean(axis=0)
        self._spread = self.x[self.training].std(axis=0)

    def _features(self, x):
        if self.problem.get("standardize"):
            x = (x - self._mean) / self._spread
        degrees = range(1, self.problem.get("degree", 1) + 1)
        products = [each for degree in degrees for each in combinations_with_replacement(range(x.shape[1]), degree)]
        return x if len(degrees) == 1 else np.column_stack([x[:, each].prod(axis=1) for each in products])

    def seeded_start(self, seed):
        fan_ins = np.concatenate([[ins] * (ins + 1) * outs for ins, outs in self._layers])
        drawn = np.random.RandomState([seed, 3]).uniform(-1, 1, len(fan_ins))
        return self.network.get("init_scale", 1) * drawn / np.sqrt(fan_ins)

    def _typed(self, points, inputs):
        names = dict(zip(self.problem["parameters"], points.T[:, :, None], strict=True))
        return eval(self._code, _FUNCTIONS | self.problem.get("constants", {}) | names | inputs)

    def outputs(self, points, x):
        """[point, row, output]"""
        signal = self._features(x)
        if self.network is None:
            inputs = dict(zip(self.problem.get("inputs", ["x"]), signal.T, strict=True))
            return self._typed(points, inputs)[..., None]
        activation = _FUNCTIONS[self.network.get("activation", "tanh")]
        for layer, (ins, outs) in enumerate(self._layers):
            weights, biases, points = np.split(points, [ins * outs, (ins + 1) * outs], axis=1)
            signal = activation(signal) if layer else signal
            signal = signal @ weights.reshape(-1, outs, ins).transpose(0, 2, 1) + biases[:, None]
        return signal

    def error(self, points, rows):
        """Without the penalty."""
        if not self.kind:
            return self._typed(points, {})[:, 0]
        outputs = self.outputs(points, self.x[rows])
        y = self.y[rows]
        if self.kind == "cross_entropy":
            outputs = outputs - outputs.real.max(axis=2, keepdims=True)
            return (np.log(np.exp(outputs).sum(axis=2)) - outputs[:, np.arange(len(y)), y]).mean(axis=1)
        if self.kind == "log_loss":
            return _softplus((1 - 2 * y) * outputs[..., 0]).mean(axis=1)
        residuals = outputs[..., 0] - y
        if self.kind == "mae":
            return _absolute(residuals).mean(axis=1)
        return (residuals * residuals).sum(axis=1) / {"sse": 1, "mse": len(y), "half_mse": 2 * len(y)}[self.kind]

    def values(self, points, rows=None):
        covered = points[:, self.penalized]
        penalty = self.problem.get("l1", 0) * _absolute(covered) + self.problem.get("l2", 0) * covered * covered
        return self.error(points, self.training if rows is None else rows) + penalty.sum(axis=1)

    def value(self, point, rows=None):
        return self.values(np.array([point]), rows)[0].real

    def gradient(self, point, rows=None):
        return self.values(point + 1j * _IMAGINARY * np.eye(len(point)), rows).imag / _IMAGINARY

    def hessian(self, point, rows=None):
        """A kink has no curvature, so the L1 penalty is left out."""

        def smooth_gradient(at):
            return self.gradient(at, rows) - self.problem.get("l1", 0) * np.sign(at) * self.penalized

        nudges = _NUDGE * np.eye(len(point))
        columns = np.array([smooth_gradient(point + nudge) - smooth_gradient(point - nudge) for nudge in nudges])
        return (columns + columns.T) / (4 * _NUDGE)

    def predicted_classes(self, point, rows):
        outputs = self.outputs(np.array([point]), self.x[rows])[0].real
        return outputs.argmax(axis=1) if self.kind == "cross_entropy" else 1 * (outputs[:, 0] > 0)

    def accuracy(self, point, rows):
        return np.mean(self.predicted_classes(point, rows) == self.y[rows])

    @property
    def has_kinks(self):
        is_relu = bool(self.network and self.network.get("hidden")) and self.network.get("activation") == "relu"
        return is_relu or self.kind == "mae" or bool(self.problem.get("l1"))
