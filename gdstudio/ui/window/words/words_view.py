"""Shows some of a scene's words, with their formulas."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QTextBrowser

from gdstudio.common.i18n import _
from gdstudio.figures.scene_words import scene_passage, typesetting
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.plotting.typesetting.prose import Passage, Prose, preparing_formulas
from gdstudio.session.session import Session
from gdstudio.ui.controls.explaining import TermTips
from gdstudio.ui.window.words.late_formulas import LateFormulas

Passages: TypeAlias = tuple[Passage, ...]
# What to show of a scene, before its reveal and after.
Wording: TypeAlias = Callable[[Scene], tuple[Passages, Passages]]

_AHEAD_MS = 400  # this scene comes first
_PATIENCE_S = 0.4  # for a text's formulas; the rest are set in the background


class WordsView(QTextBrowser):
    """The passages that `wording` picks from the open scene. Its owner gives it its height."""

    changed = Signal()

    def __init__(self, session: Session, look: Look, size: int, wording: Wording) -> None:
        super().__init__(openLinks=False)
        self._session = session
        self._look = look
        self._font = look.font(size)
        if look.scale != 1:  # or the larger type's style sheet would give it the size of the controls
            self.setStyleSheet(f"QTextBrowser {{ font-size: {look.px(size)}px; }}")
        self._wording = wording
        self.setObjectName("words")
        self.setAccessibleName(_("Notes"))
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        TermTips(self)
        self._shown: object = None
        self._documents: dict[Passages, Prose] = {}
        self._late = LateFormulas(session.jobs, self)
        self._late.ready.connect(self._take_formulas)
        self._ahead = QTimer(self, singleShot=True, interval=_AHEAD_MS)
        self._ahead.timeout.connect(self._prepare_next)
        session.changed.connect(self._refresh)
        self._refresh()

    @property
    def has_words(self) -> bool:
        """Before the reveal or after it."""
        return any(self._documents)

    def needed_height(self, width: int) -> int:
        """Enough before the reveal and after it, so that the reveal moves nothing."""
        for document in self._documents.values():
            document.setTextWidth(width)
        return math.ceil(max(document.size().height() for document in self._documents.values())) + 1

    def _prepare_next(self) -> None:
        document = self._session.document
        # Any scene may come next, and the first formula of all takes several frames.
        self._session.jobs.start(partial(preparing_formulas, "$x$"), lambda progress: None)
        if document.index + 1 < len(document.lesson.scene):
            scene = document.lesson.scene[document.index + 1]
            self._session.jobs.start(partial(typesetting, scene), lambda progress: None)

    def _texts(self) -> tuple[Passages, ...]:
        """Before the reveal and after it, with the runs' names in their colours."""
        scene = self._session.scene
        return tuple(
            tuple(scene_passage(passage.text, scene, self._look, bold=passage.bold) for passage in passages)
            for passages in self._wording(scene)
        )

    def _refresh(self) -> None:
        session = self._session
        shown = self._texts(), session.revealed, session.document.index
        if shown == self._shown:
            return
        self._shown = shown
        self._ahead.start()
        self._show_words(_PATIENCE_S)
        self._late.follow(session.scene, complete=all(prose.complete for prose in self._documents.values()))

    def _describe(self) -> None:
        self.setAccessibleDescription(self._spoken.spoken())

    def _take_formulas(self) -> None:
        self._show_words(math.inf)

    def _show_words(self, patience: float) -> None:
        texts = self._texts()
        documents = {}
        for text in dict.fromkeys(texts):
            known = self._documents.get(text)
            if known and known.complete:
                documents[text] = known
            else:
                documents[text] = Prose(text, self._font, self._look.theme.ink, self.devicePixelRatioF(), patience)
        shown = documents[texts[self._session.revealed]]
        self.setDocument(shown)
        self._spoken = shown
        if self.isVisible():
            self._describe()
        else:  # reading formulas aloud loads a library, which must not hold up the first picture
            QTimer.singleShot(_AHEAD_MS, self, self._describe)
        # PySide never frees a document that has been shown, unless Qt is told to.
        for prose in documents.values():
            prose.setParent(self)
        for prose in set(self._documents.values()) - set(documents.values()):
            prose.deleteLater()
        self._documents = documents
        self.changed.emit()
