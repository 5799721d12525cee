"""A model that is linear in its inputs, written out in the data's own units."""

import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QFont

from gdstudio.common.i18n import _
from gdstudio.common.numerals import reading_text
from gdstudio.common.types import Array
from gdstudio.engine.problems.predictor import Predictor
from gdstudio.lesson.classes import label_text
from gdstudio.plotting.text import elided, text_width

_MOST_INPUTS = 16
_MOST_EQUATIONS = 4

# Its left side with the first term, and then each further term with its sign.
Equation = list[str]


def _without_unit(name: str) -> str:
    return re.sub(r"(?<=\S) \(.*\)$", "", name)


def _signed(value: float) -> str:
    sign = "−" if value < 0 else "+"
    return f"{sign} {reading_text(abs(value))}"


def _equation(left: str, intercept: float, slopes: Sequence[float], inputs: Sequence[str]) -> Equation:
    if len(slopes) == 1:
        slope = reading_text(slopes[0])
        return [f"{left} = {slope}·{inputs[0]}", _signed(intercept)]
    terms = [f"{_signed(slope)}·{name}" for slope, name in zip(slopes, inputs, strict=True)]
    return [f"{left} = {reading_text(intercept)}", *terms]


@np.errstate(all="ignore")
def equations(predictor: Predictor, point: Array, names: Sequence[str]) -> list[Equation]:
    """One for each output; none for a model that is not linear, or too long to read. The last name is the target's."""
    classes = predictor.dataset.classes
    if not predictor.linear or predictor.dataset.inputs > _MOST_INPUTS or len(classes) > _MOST_EQUATIONS:
        return []
    *inputs, target = map(_without_unit, names)
    intercepts, slopes = predictor.coefficients(point)
    if len(intercepts) == 2:  # only their difference tells
        intercepts = np.diff(intercepts)
        slopes = np.diff(slopes)
    predicted = classes[1:] if len(classes) == 2 else classes
    lefts = [_("logit({label})").format(label=label_text(label)) for label in predicted] or [target]
    return [_equation(left, intercepts[index], slopes[:, index].tolist(), inputs) for index, left in enumerate(lefts)]


def wrapped(written: Sequence[Equation], font: QFont, width: float, spare: float = 0) -> list[str]:
    """Lines that break between terms. Each term is given `spare` pixels more than it needs."""
    lines = []
    for first, *terms in written:
        lines.append(first)
        used = text_width(first, font) + spare
        for term in terms:
            needed = text_width(f" {term}", font) + spare
            if used + needed > width:
                lines.append("  ")
                used = text_width("  ", font)
            lines[-1] += f" {term}"
            used += needed
    return [elided(line, font, width) for line in lines]
