"""Layers that hold still on the contour view: the gradient field and the flow lines."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QPainter

from gdstudio.engine.fields import Field, Order
from gdstudio.figures.figure import Stroke
from gdstudio.figures.frame import Frame
from gdstudio.figures.layers_arrows import paint_arrows, stretch
from gdstudio.figures.look import Look, pen
from gdstudio.figures.segments import clipped, distinct, inside, joined
from gdstudio.figures.tints import mixed
from gdstudio.formula.functions import Array

_FIELD_ROWS, _FLOW_ROWS = 4000, 300
_FLOW_STEPS, _STEPS_ACROSS = 130, 90
_IMPLICIT = 0.55  # a half is the trapezoid rule; a little more damps its ringing in a ravine


def _lattice(frame: Frame, spacing: float) -> tuple[Array, Array]:
    """The middles of cells of about that many pixels, in the plot's coordinates."""
    counts = (max(2, round(pixels / spacing)) for pixels in (frame.width, frame.height))
    x, y = np.meshgrid(*(np.linspace(*span, 2 * n + 1)[1::2] for span, n in zip(frame.ranges, counts, strict=True)))
    return x, y


@np.errstate(all="ignore")
def field_arrows(field: Field, frame: Frame, spacing: float, sign: int) -> Array:
    """Each points the way that a step along it would go on the screen. Lengths go with the root of the steepness."""
    x, y = (values.ravel() for values in _lattice(frame, spacing))
    loss, *gradient = field.thinned(_FIELD_ROWS).sample(Order.SLOPE, x, y)
    steepness = np.hypot(*gradient)
    sloping = np.isfinite(loss) & np.isfinite(steepness) & (steepness > 0)
    if not sloping.any():
        return np.empty((0, 4))
    along = sign * np.column_stack(gradient) / steepness[:, None] * stretch(frame)
    share = np.sqrt(np.minimum(steepness / np.quantile(steepness[sloping], 0.97), 1))
    along *= (0.42 * spacing * np.maximum(share, 0.12) / np.hypot(*along.T))[:, None]
    middles = np.column_stack(frame.to_pixels(x, y))
    return np.compress(sloping, np.hstack([middles - along, middles + along]), axis=0)


def paint_field(painter: QPainter, look: Look, field: Field, frame: Frame, sign: int) -> None:
    arrows = field_arrows(field, frame, max(look.px(36), max(frame.width, frame.height) / 22), sign)
    color = mixed(look.theme.muted, look.theme.ground[-1], 0.2)
    paint_arrows(painter, arrows, color, 1.4 * look.scale, look.px(7), frame.rect)


@np.errstate(all="ignore")
def _descend(field: Field, frame: Frame, x: Array, y: Array) -> Array:
    """[(x, y), line, point]. The steps are implicit, so that a line follows a ravine and does not zigzag in it."""
    (across, down), stride, points = stretch(frame), max(frame.width, frame.height) / _STEPS_ACROSS, [(x, y)]
    slope, curvature = field.on_arrays(Order.SLOPE), field.on_arrays(Order.CURVATURE)
    for __ in range(_FLOW_STEPS):
        (loss, g0, g1), (h00, h01, h11) = slope(x, y), curvature(x, y)
        time = stride / np.hypot(g0 * across, g1 * down) + 0 * loss
        a, b, c = (_IMPLICIT * time * entry for entry in (h00, h01, h11))
        # Ground that curves downwards must not turn the step round.
        one = 1 + np.maximum(np.hypot((a - c) / 2, b) - (a + c) / 2, 0)
        a, c = a + one, c + one
        time = time / (a * c - b * b)
        x, y = x - time * (c * g0 - b * g1), y - time * (a * g1 - b * g0)
        points.append((x, y))
    return np.array(points).transpose(1, 2, 0)


@lru_cache(maxsize=2)
@np.errstate(all="ignore")
def flow_lines(field: Field, frame: Frame, spacing: float) -> Array:
    """[line, point, pixel]: from all round the edge, and from inside wherever no line passes yet."""
    (x, y), ((x0, x1), (y0, y1)) = _lattice(frame, spacing), frame.ranges
    edge = [(a, b) for a in x[0] for b in (y0, y1)] + [(a, b) for b in y[:, 0] for a in (x0, x1)]
    seeds = np.concatenate([edge, np.column_stack([x.ravel(), y.ravel()])])
    lines = np.stack(frame.to_pixels(*_descend(field.thinned(_FLOW_ROWS), frame, *seeds.T)), axis=-1)
    within = inside(lines[..., 0], lines[..., 1], frame.rect.adjusted(-1, -1, 1, 1))
    kept = np.arange(len(lines)) < len(edge)
    for index in range(len(edge), len(lines)):
        passing = lines[kept, ::2][within[kept, ::2]]
        kept[index] = not (np.hypot(*(passing - lines[index, 0]).T) < 0.7 * spacing).any()
    return lines[kept]


def paint_flow(painter: QPainter, look: Look, field: Field, frame: Frame) -> None:
    lines = flow_lines(field, frame, max(look.px(56), max(frame.width, frame.height) / 11))
    color = mixed(look.theme.accent, look.theme.ground[2], 0.4)
    pieces = joined(lines[..., 0], lines[..., 1])
    Stroke(pen(color, 1.3 * look.scale), distinct(clipped(pieces.reshape(-1, 4), frame.rect))).paint(painter)
    heads = clipped(pieces[:, [5, 22]].reshape(-1, 4), frame.rect)
    along = heads[:, 2:] - heads[:, :2]
    lengths = np.hypot(*along.T)
    moving = lengths > max(frame.width, frame.height) / _STEPS_ACROSS / 3
    tips, back = heads[moving, 2:], along[moving] / lengths[moving, None] * look.px(11)
    paint_arrows(painter, np.hstack([tips - back, tips]), color, look.scale, look.px(8), frame.rect)
