"""LaTeX as vectors."""

import re
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

_LONGEST = 1500  # characters
_LARGEST = 200  # ems
# Macros can expand without end, and these others point outside the formula.
_REFUSED = re.compile(r"\\(newcommand|renewcommand|newenvironment|def|DeclareMathOperator|href|style|class)|color")
_EM = 100


@dataclass(frozen=True)
class Formula:
    """Sizes are in ems: multiply them by the type's size in pixels."""

    svg: str
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def paint(self, painter: QPainter, left: float, top: float, size: float, color: str) -> None:
        renderer = QSvgRenderer(
            self.svg.replace("<svg ", f'<svg fill="{color}" ', 1).replace('"black"', f'"{color}"').encode()
        )
        renderer.render(painter, QRectF(left, top, self.width * size, self.height * size))


@lru_cache(maxsize=512)
def typeset(latex: str, *, inline: bool = False) -> Formula | None:
    """None for what cannot be typeset; the caller then shows the text itself."""
    import ziamath

    ziamath.config.svg2 = False  # QtSvg cannot follow <symbol>
    if len(latex) > _LONGEST or _REFUSED.search(latex):
        return None
    try:
        tree = ziamath.Latex(latex, size=_EM, inline=inline)
        svg = tree.svg()
    except Exception:  # the library has no error type of its own, and notes may hold anything
        return None
    box = re.search(r'viewBox="([^"]*)"', svg)
    __, top, width, height = (float(number) / _EM for number in box[1].split()) if box else (0, 0, 0, 0)
    return Formula(svg, width, -top, height + top) if 0 < width < _LARGEST and 0 < height < _LARGEST else None
