"""Colours, type and sizes."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPen

from gdstudio.common.i18n import N_
from gdstudio.common.paths import RESOURCES


@dataclass(frozen=True)
class Theme:
    """The colours of the window and of its pictures."""

    title: str
    dark: bool
    paper: str
    panel: str
    ink: str
    muted: str
    border: str
    grid: str
    accent: str
    danger: str
    contour: str
    # From the lowest ground to the highest.
    ground: tuple[str, ...]
    # Okabe and Ito's colours, in shades that stand out on `ground`.
    runs: tuple[str, ...]

    @property
    def name(self) -> str:
        """Its key in `THEMES`."""
        return next(name for name, theme in THEMES.items() if theme == self)


THEMES = {
    "light": Theme(
        N_("Light"),
        dark=False,
        paper="#ffffff",
        panel="#f3f5f8",
        ink="#18212f",
        muted="#525e70",
        border="#cdd4de",
        grid="#e7ebf0",
        accent="#0b63b6",
        danger="#b42318",
        contour="#8496ad",
        ground=("#fffef9", "#edf2f5", "#d5dfea", "#b7c6da"),
        runs=("#0072b2", "#d55e00", "#009e73", "#c2569a", "#e69f00", "#2fa4e7", "#22262e", "#8a7d00"),
    ),
    "dark": Theme(
        N_("Dark"),
        dark=True,
        paper="#141922",
        panel="#1d2430",
        ink="#edf1f7",
        muted="#aab5c5",
        border="#3b4657",
        grid="#262f3d",
        accent="#6cb6ff",
        danger="#ff9186",
        contour="#7488a6",
        ground=("#070a10", "#1b2638", "#304360", "#465d82"),
        runs=("#56b4e9", "#ff8438", "#1fd1a0", "#ee95c6", "#f5b82e", "#8f9dff", "#f2f2f2", "#f0e442"),
    ),
    "contrast": Theme(
        N_("High contrast"),
        dark=False,
        paper="#ffffff",
        panel="#ffffff",
        ink="#000000",
        muted="#000000",
        border="#000000",
        grid="#c4c4c4",
        accent="#0037b3",
        danger="#a30000",
        contour="#3c3c3c",
        ground=("#ffffff", "#dedede", "#b8b8b8"),
        runs=("#004a99", "#c43c00", "#006b4b", "#a3237a", "#8f5c00", "#0083c2", "#000000", "#5c5400"),
    ),
}
_HEAT = ("#4a66d8", "#9dbdff", "#e6e3e0", "#f6a889", "#c4303a")


@cache
def _family() -> str:
    """The bundled typeface, so that a lesson looks the same on every machine."""
    files = sorted(RESOURCES.glob("fonts/*.otf"))
    fonts = [QFontDatabase.addApplicationFontFromData(file.read_bytes()) for file in files]
    return QFontDatabase.applicationFontFamilies(fonts[0])[0]


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(_family())
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    # The typeface would draw 3x2 as 3×2, and -> as an arrow.
    for feature in ("calt", "liga"):
        font.setFeature(QFont.Tag(feature), 0)
    return font


@lru_cache(maxsize=512)
def pen(color: str, width: float, alpha: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """Never cosmetic, so that lines scale with the screen and in exports. Shared: copy it before changing it."""
    return QPen(shade(color, alpha), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def shade(color: str, alpha: float = 1) -> QColor:
    result = QColor(color)
    result.setAlphaF(alpha)
    return result


@dataclass(frozen=True)
class Look:
    """A theme at a size: all that a picture needs to know of its style."""

    theme: Theme = THEMES["light"]
    # Type and lines grow by this, for a projector or a large export.
    scale: float = 1.0

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def font(self, size: float = 13, *, bold: bool = False) -> QFont:
        return _font(self.px(size), bold)

    @property
    def trail_width(self) -> float:
        return 3 * self.scale

    def ramp(self, colors: Literal["quiet", "grey", "heat"]) -> pg.ColorMap:
        """From low ground at 0 to high ground at 1."""
        grey = ("#101010", "#5a5a5a") if self.theme.dark else ("#ffffff", "#a8a8a8")
        stops = {"quiet": self.theme.ground, "grey": grey, "heat": _HEAT}[colors]
        return pg.ColorMap(np.linspace(0, 1, len(stops)), list(stops))
