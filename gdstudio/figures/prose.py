"""Markdown with $mathematics$ as a text document. It can hold no HTML, and loads nothing."""

import math
import re
from itertools import islice
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)

from gdstudio.figures.typeset import Formula, typeset
from gdstudio.lesson.model import Scene
from gdstudio.progress import Progress, Work

_MATHEMATICS = re.compile(r"\$\$(.+?)\$\$|(?<![\\$])\$(?=\S)([^$\n]*?[^\s$\\])\$(?!\d)", re.DOTALL)
_STAND_IN = "\ue000"
_MOST_FORMULAS = 40
_DEEP = 1.25  # times the text's descent
_MATH_SIZE = 1.12  # the mathematical typeface looks smaller than the text's


def _formula(match: re.Match[str]) -> Formula | None:
    return typeset(match[1] or match[2], inline=not match[1])


def typesetting(scene: Scene) -> Work[Any]:
    """A formula takes a frame or more the first time, so this work gets a scene's formulas ready."""
    for words in (scene.notes, scene.question, scene.answer):
        for match in islice(_MATHEMATICS.finditer(str(words)), _MOST_FORMULAS):
            _formula(match)
            yield Progress(1.0)


class Prose(QTextDocument):
    def __init__(self, markdown: str, font: QFont, color: str, pixel_ratio: float) -> None:
        super().__init__()
        self.setDefaultFont(font)
        self.setDocumentMargin(0)
        self.setUndoRedoEnabled(False)
        self._pictures: dict[str, QImage] = {}
        formulas: list[tuple[str, Formula | None]] = []

        def set_aside(match: re.Match[str]) -> str:
            formulas.append((match[0], _formula(match)))
            return _STAND_IN

        text = _MATHEMATICS.sub(set_aside, markdown.replace(_STAND_IN, ""), count=_MOST_FORMULAS)
        features = QTextDocument.MarkdownFeature
        # Without its mark, an image is a link, and links here lead nowhere.
        self.setMarkdown(re.sub(r"!+\[", "[", text), features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        for source, formula in formulas:
            if not (cursor := self.find(_STAND_IN)).isNull():
                self._insert(cursor, formula, color, pixel_ratio) if formula else cursor.insertText(source)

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
        picture = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            formula.paint(painter, 0, top, size, color)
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


def scene_words(scene: Scene, *, revealed: bool) -> str:
    """The notes and the question; after the reveal, the question and its answer."""
    question = "\n\n".join(f"**{line.strip()}**" for line in str(scene.question).split("\n\n") if line.strip())
    parts = (question, str(scene.answer)) if revealed and scene.answer else (str(scene.notes), question)
    return "\n\n".join(filter(None, parts))
