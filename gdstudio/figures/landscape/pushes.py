"""One update as arrows: the push of the gradient, the push of the momentum, and the step really taken."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gdstudio.common.i18n import _
from gdstudio.common.types import Array
from gdstudio.engine.methods.dynamics import has_momentum
from gdstudio.engine.methods.optimizers import WEIGHT_DECAY
from gdstudio.engine.run.plan import Plan
from gdstudio.engine.run.position import Update
from gdstudio.figures.landscape.arrows import paint_arrows, stretch
from gdstudio.plotting.frame import Frame, round_step
from gdstudio.plotting.look import Look, pen, shade
from gdstudio.plotting.marks import Mark, line_marks
from gdstudio.plotting.segments import bounds, clipped, holds
from gdstudio.plotting.text import draw_text, text_width

_LEGIBLE = 44  # pixels; shorter arrows are enlarged, and say by how much
_DWARFED = 3
_MOST_ENLARGED = 1e5
_FARTHEST = 1e12


class Push(NamedTuple):
    """An update, or a part of it, as an arrow."""

    label: str
    # In the plot's coordinates.
    vector: Array


@np.errstate(all="ignore")
def pushes(update: Update, plan: Plan) -> dict[str, Push]:
    """By kind: "step", and "gradient" and "momentum" where the step is more than the gradient's push."""
    point = np.array(update.before[:2])
    step = np.array(update.after[:2]) - point
    downhill = -update.course.rate * np.array(update.course.gradient)
    # A step that is tiny beside the point has lost digits.
    if np.allclose(step, downhill, rtol=1e-9, atol=np.spacing(np.abs(point))):
        return {"step": Push(_("step = −μ × gradient"), step)}
    parts = {"step": Push(_("step"), step), "gradient": Push(_("−μ × gradient"), downhill)}
    if not has_momentum(plan.optimizer):
        return parts
    # The two pushes add up to the step, so each is named for all that is in it.
    if not np.array_equal(update.course.direction, update.course.gradient):
        parts["gradient"] = Push(_("−μ × clipped gradient"), -update.course.rate * np.array(update.course.direction))
    decays = plan.optimizer.values.get(WEIGHT_DECAY.name)
    parts["momentum"] = Push(_("momentum and decay") if decays else _("momentum"), step - parts["gradient"].vector)
    return parts


@np.errstate(all="ignore")
def step_marks(
    look: Look, frame: Frame, origin: Array, parts: dict[str, Push], busy: Array
) -> tuple[list[Mark], list[Mark]]:
    """The arrows, and their labels, which keep clear of the `busy` pixels if they can."""
    rect = frame.rect
    theme = look.theme
    vectors = {kind: part.vector * stretch(frame) for kind, part in parts.items()}
    longest = float(np.max([np.hypot(*vector) for vector in vectors.values()]))
    if not holds(rect, *origin) or not look.px(_LEGIBLE) / _MOST_ENLARGED < longest < _FARTHEST:
        return [], []
    # A step that is far shorter than the gradient's push must still be seen, though the push then leaves the plot.
    step_length = float(np.hypot(*vectors["step"]))
    is_dwarfed = "momentum" not in vectors and look.px(_LEGIBLE) / _MOST_ENLARGED < step_length < longest / _DWARFED
    measure = step_length if is_dwarfed else longest
    factor = max(1, round(round_step(look.px(_LEGIBLE) / measure)))
    tips = {kind: origin + factor * vector for kind, vector in vectors.items()}
    colors = {"step": theme.ink, "gradient": theme.danger, "momentum": theme.runs[2]}
    marks: list[Mark] = []
    if "momentum" in tips:
        sides = [(*tips[kind], *tips["step"]) for kind in ("gradient", "momentum")]
        marks += line_marks(sides, pen(theme.muted, 1.2 * look.scale, style=Qt.PenStyle.DashLine), rect)
    arrows = {kind: np.append(origin, tip)[None] for kind, tip in tips.items()}
    shown = {kind: ends.reshape(2, 2) for kind, arrow in arrows.items() for ends in clipped(arrow, rect)}
    marks += [_arrow_mark(look, arrows[kind], colors[kind], rect) for kind in shown]
    busy = np.concatenate([busy, *(np.linspace(tail, tip, 12) for tail, tip in shown.values())])
    labels = []
    taken: list[QRectF] = []
    if factor > 1:
        text = _("arrows enlarged {factor} times").format(factor=factor)
        place = _tag_rect(look, text)
        place.moveBottomRight(rect.bottomRight() - QPointF(look.px(8), look.px(8)))
        taken.append(place)
        labels.append(_tag(look, text, theme.ink, place))
    for kind, ends in shown.items():
        taken.append(_free_place(look, parts[kind].label, ends, busy, taken, rect))
        labels.append(_tag(look, parts[kind].label, colors[kind], taken[-1]))
    return marks, labels


def _arrow_mark(look: Look, arrow: Array, color: str, rect: QRectF) -> Mark:
    def paint(painter: QPainter) -> None:
        paint_arrows(painter, arrow, look.theme.paper, 5.5 * look.scale, look.px(15), rect)
        paint_arrows(painter, arrow, color, 3 * look.scale, look.px(15), rect)

    return Mark(bounds(clipped(arrow, rect), look.px(16)), paint)


def _tag_rect(look: Look, text: str) -> QRectF:
    return QRectF(0, 0, text_width(text, look.font(13, bold=True)) + look.px(10), look.px(20))


def _free_place(look: Look, text: str, ends: Array, busy: Array, taken: list[QRectF], rect: QRectF) -> QRectF:
    """Beyond the tip or beside the shaft, wherever the label covers least."""
    origin, tip = ends
    tag = _tag_rect(look, text)
    half = np.array([tag.width(), tag.height()]) / 2
    ahead = (tip - origin) / (np.hypot(*(tip - origin)) or 1)
    aside = ahead[::-1] * (1, -1)
    shaft = (origin + tip) / 2
    sides = (tip, ahead), (tip, aside), (tip, -aside), (shaft, aside), (shaft, -aside)

    def placed(anchor: Array, way: Array, gap: int) -> tuple[int, QRectF]:
        """With how much it covers."""
        middle = anchor + way * gap + np.clip(2 * way, -1, 1) * half
        middle = np.clip(middle, half + rect.topLeft().toTuple(), rect.bottomRight().toTuple() - half)
        place = tag.translated(*(middle - half))
        pixels = (np.abs(busy - middle) < half + look.px(4)).all(axis=1).sum()
        labels = sum(map(place.intersects, taken))
        return pixels + 50 * labels, place

    choices = [placed(anchor, way, look.px(gap)) for gap in (9, 30) for anchor, way in sides]
    return min(choices, key=lambda choice: choice[0])[1]


def _tag(look: Look, text: str, color: str, place: QRectF) -> Mark:
    def paint(painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade(look.theme.paper, 0.88))
        painter.drawRoundedRect(place, look.px(5), look.px(5))
        draw_text(painter, place.center().x(), place.center().y(), text, look.font(13, bold=True), color, anchor=0.5)

    return Mark(place.adjusted(-1, -1, 1, 1), paint)
