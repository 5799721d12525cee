"""The column of a scene's words beside its panes, in the study view and in homework."""

from functools import partial
from typing import Literal, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from gdstudio.common.i18n import _
from gdstudio.figures.scene_words import side_notes
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.plotting.typesetting.prose import Passage
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import column, plain_label
from gdstudio.ui.window.words.experiment import Fading
from gdstudio.ui.window.words.words_view import Passages, WordsView

_Part: TypeAlias = Literal["notes", "question", "answer"]

_TEXT_SIZE = 15
_COLUMN_SHARE = 0.3
_NARROWEST_COLUMN = 330
_WIDEST_COLUMN = 560


def side_width(window_width: int) -> int:
    return min(max(round(_COLUMN_SHARE * window_width), _NARROWEST_COLUMN), _WIDEST_COLUMN)


def _wording(key: _Part, scene: Scene) -> tuple[Passages, Passages]:
    text = side_notes(scene) if key == "notes" else str(scene.words[key])
    words = (Passage(text, bold=key == "question"),) if text.strip() else ()
    return () if key == "answer" else words, words


class Paragraphs(WordsView):
    """Words that are as tall as they need, in a column that scrolls."""

    def __init__(self, session: Session, look: Look, key: _Part) -> None:
        super().__init__(session, look, _TEXT_SIZE, partial(_wording, key))
        Fading(session, self)
        self.changed.connect(self._fit)

    def _fit(self) -> None:
        self.setFixedHeight(self.needed_height(self.width()) if self.has_words else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()


class WordsColumn(QScrollArea):
    """The scene's title, notes and question. Its owner adds what stands below them."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("reading")
        self.setAccessibleName(_("Notes"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._title = plain_label(role="title", wrap=True)
        self._title.setMinimumWidth(1)
        question = Paragraphs(session, look, "question")
        question.setObjectName("asked")
        question.setAccessibleName(_("Question"))
        self._page = QFrame()
        self._page.setObjectName("page")
        self._parts = column(self._page, spacing=look.px(12), margins=(16, 12, 14, 8))
        self._parts.addWidget(self._title)
        self._parts.addWidget(Paragraphs(session, look, "notes"))
        self._parts.addWidget(question)
        session.changed.connect(self._show_title)

    def end_with(self, *parts: QWidget) -> None:
        for part in parts:
            self._parts.addWidget(part)
        self._parts.addStretch(1)
        self.setWidget(self._page)
        self._show_title()

    def _show_title(self) -> None:
        scene = self._session.scene
        self._title.setText(str(scene.title))
        self._title.setVisible(bool(scene.title) and not scene.is_slide)
