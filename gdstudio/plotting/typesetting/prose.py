"""Markdown with $mathematics$ as a text document. It can hold no HTML, and loads nothing."""

import math
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)

from gdstudio.plotting.markers import SIGNS, Marker
from gdstudio.plotting.painting import clear_image
from gdstudio.plotting.typesetting.documents import pieces
from gdstudio.plotting.typesetting.markup import FORMULA_MARK, RUN_LINK, read_markup
from gdstudio.plotting.typesetting.spoken_math import spoken_math
from gdstudio.plotting.typesetting.typeset import Formula, typeset
from gdstudio.work.progress import Progress, Work

# A paragraph of this character, for private use, keeps one passage's list from running on into the next.
_DIVIDER = "\ue002"
_WORD_JOINER = "\u2060"
MARKER = re.compile(f"[{SIGNS}]{_WORD_JOINER}")
_MARKER_GAP = 0.06  # in ems
_MOST_FORMULAS = 40
_DEEP = 1.25  # times the text's descent
_MATH_SIZE = 1.12  # the mathematical typeface looks smaller than the text's


class Passage(NamedTuple):
    """Some paragraphs of Markdown, in one weight of type."""

    text: str
    bold: bool = False
    # One for each run that the text may name.
    markers: tuple[Marker, ...] = ()


def preparing_formulas(text: str) -> Work[None]:
    """A formula takes a frame or more the first time, so this work gets a text's formulas ready."""
    for formula in read_markup(text).formulas[:_MOST_FORMULAS]:
        typeset(formula.latex, inline=formula.inline)
        yield Progress(1.0)


class Prose(QTextDocument):
    """Passages, one below the other. Formulas not reached within `patience` seconds stay as typed."""

    def __init__(
        self, passages: Sequence[Passage], font: QFont, color: str, pixel_ratio: float, patience: float = math.inf
    ) -> None:
        super().__init__()
        deadline = time.perf_counter() + patience
        self.complete = True
        self.setDefaultFont(font)
        self.setDocumentMargin(0)
        self.setUndoRedoEnabled(False)
        self._pictures: dict[str, QImage] = {}
        # The LaTeX of each formula's picture, by its name.
        self.formulas: dict[str, str] = {}
        marked = [read_markup(passage.text.replace(_DIVIDER, "")) for passage in passages]
        markdown = f"\n\n{_DIVIDER}\n\n".join(each.markdown for each in marked)
        features = QTextDocument.MarkdownFeature
        self.setMarkdown(markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        self._join(passages)
        self._dress_names(max((passage.markers for passage in passages), key=len, default=()))
        formulas = [formula for each in marked for formula in each.formulas]
        cursor = QTextCursor(self)
        for index, source in enumerate(formulas):
            cursor = self.find(FORMULA_MARK, cursor)
            if cursor.isNull():
                break
            wanted = index < _MOST_FORMULAS
            if wanted and time.perf_counter() > deadline:
                self.complete = False
            if wanted and self.complete and (formula := typeset(source.latex, inline=source.inline)):
                self._insert(cursor, formula, color, pixel_ratio)
                self.formulas[cursor.charFormat().toImageFormat().name()] = source.latex
            else:
                cursor.insertText(source.typed)

    def spoken(self) -> str:
        """As plain text for a screen reader, which cannot see the formulas' pictures."""
        said = []
        for cursor, style in pieces(self):
            if cursor.selectionStart() == cursor.block().position():
                said.append("\n")
            if style.isImageFormat():
                said.append(spoken_math(self.formulas.get(style.toImageFormat().name(), "")))
            else:
                said.append(MARKER.sub("", cursor.selectedText()))
        return "".join(said).strip()

    def _join(self, passages: Sequence[Passage]) -> None:
        """Take the dividers out, and give each passage its weight."""
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        start = 0
        for passage in passages:
            end = self.find(_DIVIDER, start)
            if end.isNull():
                end = QTextCursor(self)
                end.movePosition(QTextCursor.MoveOperation.End)
            else:
                end.select(QTextCursor.SelectionType.BlockUnderCursor)
                end.removeSelectedText()
            whole = QTextCursor(end)
            whole.setPosition(min(start, end.position()), QTextCursor.MoveMode.KeepAnchor)
            if passage.bold:
                whole.mergeCharFormat(bold)
            start = end.position() + 1

    def _dress_names(self, markers: Sequence[Marker]) -> None:
        """Words that name a run take its colour, and its marker before them."""
        names = [(cursor, style) for cursor, style in pieces(self) if style.anchorHref().startswith(RUN_LINK)]
        beginnings = {cursor.selectionStart() for cursor, __ in names} - {cursor.selectionEnd() for cursor, __ in names}
        needs_marker = [cursor.selectionStart() in beginnings for cursor, __ in names]
        for (cursor, style), is_first in zip(names, needs_marker, strict=True):
            run = int(style.anchorHref().removeprefix(RUN_LINK)) - 1
            style.setAnchor(False)
            style.clearProperty(QTextCharFormat.Property.AnchorHref)
            style.setFontUnderline(False)
            style.clearForeground()
            if run < len(markers):
                style.setForeground(QColor(markers[run].fill))
                style.setFontWeight(QFont.Weight.DemiBold)
            cursor.setCharFormat(style)
            if is_first and run < len(markers):
                cursor.setPosition(cursor.selectionStart())
                # As a character: Qt would break the line after a picture, and part it from the name.
                style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
                style.setFontLetterSpacing(_MARKER_GAP * self.defaultFont().pixelSize())
                cursor.insertText(markers[run].sign + _WORD_JOINER, style)

    def _stand(self, ascent: float, descent: float) -> tuple[QTextCharFormat.VerticalAlignment, int, float]:
        """The alignment and height of a picture, and the top of the formula in it, that put it on the baseline."""
        text = QFontMetricsF(self.defaultFont())
        if descent <= _DEEP * text.descent():  # Qt sets this picture's foot level with the text's
            below = max(descent, text.descent())
            height = math.ceil(ascent + below)
            return QTextCharFormat.VerticalAlignment.AlignBaseline, height, height - below - ascent
        # Qt centres this one on its line, whose middle is a little above the baseline if the picture fills it.
        lift = text.xHeight() / 4
        half = math.ceil(max(ascent - lift, text.ascent() - lift, descent + lift))
        return QTextCharFormat.VerticalAlignment.AlignMiddle, 2 * half, half + lift - ascent

    def _insert(self, cursor: QTextCursor, formula: Formula, color: str, ratio: float) -> None:
        size = self.defaultFont().pixelSize() * _MATH_SIZE
        alignment, height, top = self._stand(formula.ascent * size, formula.descent * size)
        width = math.ceil(formula.width * size)
        picture = clear_image(width, height, ratio)
        with QPainter(picture) as painter:
            formula.paint(painter, 0, top, size, color)
        self._insert_picture(cursor, picture, (width, height), alignment)

    def _insert_picture(
        self, cursor: QTextCursor, picture: QImage, size: tuple[int, int], alignment: QTextCharFormat.VerticalAlignment
    ) -> None:
        width, height = size
        image = QTextImageFormat()
        image.setName(f"formula:{len(self._pictures)}")
        image.setWidth(width)
        image.setHeight(height)
        image.setVerticalAlignment(alignment)
        self._pictures[image.name()] = picture
        cursor.insertImage(image)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        # Never an empty answer: Qt would then look for a file of that name.
        return self._pictures.get(QUrl(name).toString()) or QImage(1, 1, QImage.Format.Format_Mono)
