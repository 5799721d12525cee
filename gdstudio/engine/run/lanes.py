"""Arithmetic on vectors that are held as lanes. `update_rule.py` says what a lane is."""

from itertools import repeat
from operator import mul

import numpy as np

from gdstudio.common.types import Numbers
from gdstudio.engine.methods.line_search import pick

Lanes = tuple[Numbers, ...]

# Newton stops where the determinant is this small beside its terms: it is then rounding error.
SINGULAR = 1e-14
# PyTorch adds this to the norm that it clips.
CLIP_MARGIN = 1e-6


def _norm(vector: Lanes) -> Numbers:
    """For each run."""
    squares = sum(map(mul, vector, vector))
    if isinstance(squares, np.ndarray) and squares.ndim == 2:
        squares = squares.sum(axis=1, keepdims=True)
    return squares**0.5


def clipped(gradient: Lanes, greatest_norm: Numbers) -> Lanes:
    factor = greatest_norm / (_norm(gradient) + CLIP_MARGIN)
    factor = np.minimum(factor, 1) if isinstance(factor, np.ndarray) else min(factor, 1.0)
    return tuple(map(mul, gradient, repeat(factor)))


def newton_direction(gradient: Lanes, hessian: Lanes, damping: Numbers) -> Lanes:
    """(H + damping I)⁻¹ g, or NaN where that matrix is singular. `hessian` is its upper triangle, row by row."""
    if len(gradient) == 2:
        return _solved_in_a_plane(gradient, hessian, damping)
    if np.ndim(hessian[0]) == 3:  # a network's one lane holds whole matrices
        return (_solved(hessian[0], gradient[0], damping),)
    size = len(gradient)
    if size == 1:
        curvature = hessian[0] + damping
        return (gradient[0] / pick(curvature != 0, curvature, np.nan),)
    values = np.stack(np.broadcast_arrays(*gradient, *hessian), axis=-1)
    matrices = np.empty((*values.shape[:-1], size, size))
    rows, columns = np.triu_indices(size)
    matrices[..., rows, columns] = matrices[..., columns, rows] = values[..., size:]
    direction = _solved(matrices, values[..., :size], damping)
    return tuple(direction.tolist() if direction.ndim == 1 else direction.T)


def _solved_in_a_plane(gradient: Lanes, hessian: Lanes, damping: Numbers) -> Lanes:
    """By Cramer's rule, which on floats is many times quicker than LAPACK."""
    g0, g1 = gradient
    h00, h01, h11 = hessian
    h00 = h00 + damping
    h11 = h11 + damping
    determinant = h00 * h11 - h01 * h01
    regular = abs(determinant) > SINGULAR * (abs(h00 * h11) + h01 * h01)
    determinant = pick(regular, determinant, np.nan)
    return (h11 * g0 - h01 * g1) / determinant, (h00 * g1 - h01 * g0) / determinant


@np.errstate(all="ignore")
def _solved(matrices: Numbers, gradients: Numbers, damping: Numbers) -> Numbers:
    identity = np.eye(gradients.shape[-1])
    matrices = matrices + np.reshape(damping, (-1, 1, 1) if np.ndim(damping) else ()) * identity
    # Scaled to a unit diagonal, so that parameters of very different sizes do not pass for singular.
    scales = np.sqrt(np.abs(np.diagonal(matrices, axis1=-2, axis2=-1)))
    scales = np.where(scales > 0, scales, 1)
    matrices = matrices / scales[..., :, None] / scales[..., None, :]
    finite = np.isfinite(matrices).all(axis=(-2, -1))
    sizes = np.abs(np.linalg.eigvalsh(np.where(finite[..., None, None], matrices, identity)))
    regular = finite & (sizes.min(axis=-1) > SINGULAR * sizes.max(axis=-1))
    matrices = np.where(regular[..., None, None], matrices, identity)
    solution = np.linalg.solve(matrices, (gradients / scales)[..., None])[..., 0] / scales
    return np.where(regular[..., None], solution, np.nan)
