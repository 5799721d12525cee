"""A slide: its title, its words and its picture, each as large as the room allows."""

import math
from functools import cached_property, lru_cache

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintEngine,
    QPainter,
    QTextDocument,
    QTextOption,
)

from gdstudio.common.errors import InputError
from gdstudio.figures.figure import Figure
from gdstudio.lesson.picture import Picture, opened_image
from gdstudio.lesson.slide import Slide
from gdstudio.lesson.values import one_line
from gdstudio.plotting.look import Look
from gdstudio.plotting.painting import saved
from gdstudio.plotting.typesetting.documents import paint_document
from gdstudio.plotting.typesetting.prose import Passage, Prose
from gdstudio.plotting.typesetting.slide_style import style_for_slide

# Text is laid out at this size in pixels, and then scaled to fit.
_TYPE = 32
_SHRINKING = 0.94
_FORMULA_SHARPNESS = 3  # dots to a pixel, at least
# In units of the words' usual size, of which a slide is at least so many wide and high.
_UNITS = 36, 22
_MARGIN = 1.6
_WIDEST = 46
_TITLE = 1.55
_LONE_TITLE = 2.3
_CAPTION = 0.68
_GAP = 1.1
# Of the room.
_TITLE_SHARE = 0.3
_WORDS_SHARE = 0.42
# A picture of a few pixels is not blown up to fill the slide.
_MOST_ENLARGED = 4


@lru_cache(maxsize=4)
def decoded(picture: Picture) -> QImage:
    """Blank, if its pixels prove to be damaged."""
    try:
        with opened_image(picture.data, [picture.kind.upper()]) as image:
            pixels = image.convert("RGBA").tobytes()
    except InputError:
        return QImage()
    return QImage(pixels, picture.width, picture.height, QImage.Format.Format_RGBA8888).copy()


class _Block:
    """A text, at the greatest scale up to `scale` at which it fits `room`, or else at `least`."""

    def __init__(self, document: QTextDocument, color: str, room: QSizeF, scale: float, least: float = 0) -> None:
        self._document = document
        self._color = color
        self._scale = scale
        while not self._fits(room) and self._scale * _SHRINKING > max(least, 0.01):
            self._scale *= _SHRINKING
        self.height = 0.0 if document.isEmpty() else self._scale * document.size().height()

    def _fits(self, room: QSizeF) -> bool:
        width = room.width() / self._scale
        self._document.setTextWidth(width)
        size = self._document.size()
        return size.width() <= width + 1 and size.height() * self._scale <= room.height()

    def paint(self, painter: QPainter, left: float, top: float) -> None:
        with saved(painter):
            painter.translate(left, top)
            painter.scale(self._scale, self._scale)
            paint_document(painter, self._document, self._color)


class SlideLayout:
    """Where a slide's parts go. With `smallest_type`, words that do not fit at that size make the slide taller."""

    def __init__(
        self, slide: Slide, look: Look, size: tuple[int, int], *, smallest_type: float = 0, patience: float = math.inf
    ) -> None:
        self._slide = slide
        self._look = look
        self._unit = min(size[0] / _UNITS[0], size[1] / _UNITS[1])
        self._least = smallest_type / _TYPE
        self._texts: list[tuple[_Block, float, float]] = []
        self._rule = QRectF()
        self._picture = QRectF()
        self.height = float(size[1])
        sharpness = _FORMULA_SHARPNESS * max(0.5, self._unit / _TYPE)
        self.words = Prose(
            [Passage(str(slide.notes))], look.font(_TYPE / look.scale), look.theme.ink, sharpness, patience
        )
        style_for_slide(self.words)
        margin = _MARGIN * self._unit
        side = max(margin, (size[0] - _WIDEST * self._unit) / 2)
        room = QRectF(0, 0, *size).adjusted(side, 0.75 * margin, -side, -0.75 * margin)
        if self.words.isEmpty() and not slide.picture:
            self._place_lone_title(room)
        else:
            self._place_body(self._place_title(room))

    def _plain(self, text: object, color: str, room: QSizeF, size: float, *, bold: bool, centred: bool) -> _Block:
        document = QTextDocument()
        document.setDefaultFont(self._look.font(_TYPE / self._look.scale, bold=bold))
        document.setDocumentMargin(0)
        option = QTextOption(Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        document.setDefaultTextOption(option)
        document.setPlainText(one_line(str(text)))
        return _Block(document, color, room, size * self._unit / _TYPE)

    def _place_lone_title(self, room: QRectF) -> None:
        """As for a lecture or a part of one."""
        unit = self._unit
        title = self._plain(
            self._slide.title, self._look.theme.ink, room.size() * 0.85, _LONE_TITLE, bold=True, centred=True
        )
        top = room.center().y() - title.height / 2 - unit / 2
        self._texts.append((title, room.left() + 0.075 * room.width(), top))
        if title.height:
            self._rule = QRectF(room.center().x() - 2 * unit, top + title.height + 0.6 * unit, 4 * unit, 0.16 * unit)

    def _place_title(self, room: QRectF) -> QRectF:
        """The room that is left."""
        unit = self._unit
        most = QSizeF(room.width(), _TITLE_SHARE * room.height())
        title = self._plain(self._slide.title, self._look.theme.ink, most, _TITLE, bold=True, centred=False)
        if not title.height:
            return room
        self._texts.append((title, room.left(), room.top()))
        self._rule = QRectF(room.left(), room.top() + title.height + 0.3 * unit, 3 * unit, 0.14 * unit)
        return room.adjusted(0, title.height + (0.3 + _GAP) * unit, 0, 0)

    def _place_body(self, room: QRectF) -> None:
        picture = self._slide.picture
        gap = _GAP * self._unit
        if picture is None:
            self._place_words(room)
        elif self.words.isEmpty():
            self._place_picture(picture, room)
        elif picture.width / picture.height > 1.1 * room.width() / room.height():
            most = room.adjusted(0, 0, 0, -(1 - _WORDS_SHARE) * room.height())
            below = room.translated(0, self._place_words(most) + gap)
            below.setBottom(max(room.bottom(), below.top() + room.height() / 2))
            self._place_picture(picture, below)
        else:
            widest = (1 - _WORDS_SHARE) * room.width() - gap
            width = min(widest, max(widest / 2, room.height() * picture.width / picture.height))
            self._place_words(room.adjusted(0, 0, -width - gap, 0))
            self._place_picture(picture, room.adjusted(room.width() - width, 0, 0, 0))

    def _place_words(self, room: QRectF) -> float:
        """Their height."""
        words = _Block(self.words, self._look.theme.ink, room.size(), self._unit / _TYPE, self._least)
        self._texts.append((words, room.left(), room.top()))
        self._reach(room.top() + words.height)
        return words.height

    def _place_picture(self, picture: Picture, room: QRectF) -> None:
        most = QSizeF(room.width(), room.height() / 4)
        caption = self._plain(self._slide.caption, self._look.theme.muted, most, _CAPTION, bold=False, centred=True)
        gap = 0.3 * self._unit if caption.height else 0
        free = room.height() - caption.height - gap
        scale = min(room.width() / picture.width, free / picture.height, _MOST_ENLARGED * self._unit / _TYPE)
        self._picture = QRectF(0, 0, scale * picture.width, scale * picture.height)
        self._picture.moveCenter(room.adjusted(0, 0, 0, free - room.height()).center())
        self._texts.append((caption, room.left(), self._picture.bottom() + gap))
        self._reach(room.bottom())

    def _reach(self, bottom: float) -> None:
        self.height = max(self.height, bottom + self._unit)

    def spoken(self) -> str:
        slide = self._slide
        parts = str(slide.title), self.words.spoken(), str(slide.caption) if slide.picture else ""
        return "\n".join(filter(None, parts))

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillRect(self._rule, QColor(self._look.theme.accent))
        if self._slide.picture:
            self._paint_picture(painter, decoded(self._slide.picture))
        for block, left, top in self._texts:
            block.paint(painter, left, top)

    def _paint_picture(self, painter: QPainter, image: QImage) -> None:
        """A painter alone would skip pixels of a large picture, and so break its thin lines."""
        painter.fillRect(self._picture, QColor("white"))
        dots = painter.deviceTransform().mapRect(self._picture).size().toSize()
        if painter.paintEngine().type() == QPaintEngine.Type.Raster:
            image = image.scaled(dots, mode=Qt.TransformationMode.SmoothTransformation)
        painter.drawImage(self._picture, image)


class SlideFigure(Figure):
    """A slide on a sheet."""

    animated = False

    @cached_property
    def layout(self) -> SlideLayout:
        assert isinstance(self.scene, Slide)
        return SlideLayout(self.scene, self.look, self.size)

    def paint_axes(self, painter: QPainter) -> None:
        """Like axes, text documents belong to the main thread."""
        self.layout.paint(painter)
