"""What a picture of a plane through many parameters says about itself."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gdstudio.analysis.landscape.section import Section, given_directions
from gdstudio.common.i18n import _
from gdstudio.common.types import Array
from gdstudio.plotting.look import Look
from gdstudio.plotting.marks import Mark, label_mark
from gdstudio.session.snapshot import Snapshot

# To the right of the caption, for the pane's button.
BUTTON_WIDTH = 96

_HEIGHT = 34
_INDENT = 10
_FONT_SIZES = 12, 11, 10, 9
_FLAGS = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
_BLOCK = 100_000  # values of parameters at once


def caption_height(look: Look) -> int:
    return look.px(_HEIGHT)


@np.errstate(all="ignore")
def _movement(section: Section, points: Array, start: Array) -> Array:
    """The sum of the squared distances from the start: along the plane, and in all."""
    sums = np.zeros(2)
    for block in np.array_split(points, 1 + points.size // _BLOCK):
        moves = block - start
        sums += np.square(section.places(moves)).sum(), np.square(moves).sum()
    return sums


def held_share(snapshot: Snapshot, section: Section) -> float | None:
    """Of the movement of the runs that do not fail, once all of it is known and may be told."""
    scene = snapshot.scene
    if snapshot.reached < scene.steps:
        return None

    def work_out() -> float | None:
        start = np.array(scene.start_point)
        sums = np.zeros(2)
        for run in snapshot.visible:
            if not snapshot.has_failed(run, scene.steps):
                points = snapshot.history(run).points
                given = section.plane, scene.start_point, scene.steps
                sums += snapshot.remembered(run, "movement", given, partial(_movement, section, points, start))
        along, whole = sums.tolist()
        return along / whole if 0 < whole < math.inf else None

    return snapshot.answer(work_out)


def caption_text(snapshot: Snapshot) -> str:
    section = snapshot.section
    assert section is not None
    if section.varied and section.basis == "start":
        return _("Trails are projected. The other parameters are as at the start.")
    if section.varied:
        return _("Trails are projected. The other parameters are as where the best run ended.")
    if (share := held_share(snapshot, section)) is not None:
        percent = math.floor(100 * share + 1e-9)
        return _("Trails are projected onto a plane that holds {percent}% of their movement.").format(percent=percent)
    # A plane that is kept when the start moves no longer follows from what it was fitted to.
    basis = section.basis if given_directions(snapshot.scene) is None else "given"
    if basis == "start":
        return _("Trails are projected onto a plane that follows the slope at the start.")
    if basis == "beginning":
        return _("Trails are projected onto a plane that is fitted to the first steps.")
    return _("Trails are projected onto a plane.")


def caption_mark(snapshot: Snapshot, look: Look, figure: QRectF) -> Mark:
    text = caption_text(snapshot)
    room = figure.adjusted(look.px(_INDENT), figure.height() - caption_height(look), -look.px(BUTTON_WIDTH), 0)
    for font in map(look.font, _FONT_SIZES):
        if QFontMetricsF(font).boundingRect(room, _FLAGS, text).height() <= room.height():
            break

    def paint(painter: QPainter) -> None:
        painter.setFont(font)
        painter.setPen(QColor(look.theme.muted))
        painter.drawText(room, _FLAGS, text)

    return Mark(room, paint)


def coarse_mark(look: Look, plot: QRectF) -> Mark:
    return label_mark(look, [_("Rough sketch of the loss")], plot.right(), plot.top(), plot, gap=8)
