"""Terms that explain themselves under the pointer."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QTextEdit, QToolTip, QWidget

from gdstudio.plotting.typesetting.prose import Prose

if TYPE_CHECKING:
    from gdstudio.lesson.glossary import Term

_MOST_TERMS = 4


def terms_html(terms: "Sequence[Term]") -> str:
    return "".join(f"<p><b>{html.escape(term.name)}</b><br>{html.escape(term.meaning)}</p>" for term in terms)


def explain(text: str, place: QPoint, widget: QWidget) -> None:
    """Show the meaning of the terms and symbols in a few words, at a place on the screen."""
    from gdstudio.lesson.glossary import terms_of

    QToolTip.showText(place, terms_html(terms_of(text)[:_MOST_TERMS]), widget)


class TermTips(QObject):
    """Makes a view of prose explain the term or the formula that is pointed at, clicked or tapped."""

    def __init__(self, view: QTextEdit) -> None:
        super().__init__(view)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_click = event.type() == QEvent.Type.MouseButtonRelease
        if not (is_click or isinstance(event, QHelpEvent)) or not isinstance(view := self.parent(), QTextEdit):
            return False
        assert isinstance(event, QHelpEvent | QMouseEvent)
        point = event.position().toPoint() if isinstance(event, QMouseEvent) else event.pos()
        words = _words_at(view, point)
        explain(words, view.viewport().mapToGlobal(point), view)
        return bool(words) or not is_click  # a click that went on to the parent would hide the tip again


def _words_at(view: QTextEdit, point: QPoint) -> str:
    """A whole term, or a formula's LaTeX."""
    from gdstudio.lesson.glossary import occurrences

    document = view.document()
    layout = document.documentLayout()
    place = QPointF(point.x(), point.y() + view.verticalScrollBar().value())
    if isinstance(document, Prose) and (latex := document.formulas.get(layout.imageAt(place))):
        return latex
    position = layout.hitTest(place, Qt.HitTestAccuracy.ExactHit)
    if position < 0:
        return ""
    block = document.findBlock(position)
    text = block.text()
    for found in occurrences(text):
        if found.start <= position - block.position() <= found.end:
            return text[found.start : found.end]
    return ""
