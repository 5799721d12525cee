"""What the lecturer alone reads: the private notes and the answer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScroller

from gdstudio.common.i18n import _
from gdstudio.figures.task_words import printed_solution
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.plotting.typesetting.prose import Passage
from gdstudio.session.jobs import Job
from gdstudio.session.session import Session
from gdstudio.ui.controls.prose_widgets import ProseLabel
from gdstudio.ui.controls.widgets import column, plain_label, row
from gdstudio.ui.window.words.words_view import Passages, WordsView
from gdstudio.work.progress import Progress, at_once


def _wording(key: str, scene: Scene) -> tuple[Passages, Passages]:
    text = str(scene.words[key])
    passages = (Passage(text),) if text.strip() else ()
    return passages, passages


def _scrolling_words(session: Session, look: Look, size: int, key: str) -> WordsView:
    words = WordsView(session, look, size, partial(_wording, key))
    words.setObjectName(f"console {key}")
    words.setStyleSheet(f"font-size: {look.px(size)}px")
    words.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
    words.setMinimumHeight(look.px(40))
    QScroller.grabGesture(words.viewport(), QScroller.ScrollerGestureType.TouchGesture)
    return words


class Cues(QFrame):
    """The two share the height by what each needs, and scroll if that is too little."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session = session
        self._notes = _scrolling_words(session, look, 17, "speaker_notes")
        self._notes.setAccessibleName(_("Private notes"))
        self._no_notes = plain_label(_("None for this scene."), "note")
        self._answer = _scrolling_words(session, look, 15, "answer")
        self._answer.setAccessibleName(_("Answer"))
        self._answer_caption = plain_label(_("Answer"), "caption")
        self._state = plain_label(role="note")
        self._state.setObjectName("answer state")
        self._solution = ProseLabel(look)
        self._solution.setObjectName("console solution")
        self._tint = look.theme.accent
        self._solved: Scene | None = None
        self._solving: Job | None = None
        self._layout = column(self, 6)
        self._layout.addLayout(row(plain_label(_("Private notes"), "caption"), self._no_notes, None, spacing=10))
        self._layout.addWidget(self._notes)
        self._layout.addLayout(row(self._answer_caption, self._state, None, spacing=10))
        self._layout.addWidget(self._solution)
        self._layout.addWidget(self._answer)
        self._layout.addStretch()
        self._notes.changed.connect(self._fit)
        self._answer.changed.connect(self._fit)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        self._state.setText(_("shown to the room") if session.revealed else _("hidden from the room"))
        if session.authored is self._solved:
            return
        self._solved = session.authored
        self._solution.hide()
        if self._solving:
            self._solving.cancel()
        if self._solved.task:
            self._solving = session.jobs.start(partial(at_once, printed_solution, self._solved), self._show_solution)
            self.destroyed.connect(self._solving.cancel)
        self._fit()

    def _show_solution(self, progress: Progress[str]) -> None:
        if progress.result:
            self._solution.show_words(Passage(progress.result), self._tint)
            self._solution.show()
            self._fit()

    def _fit(self) -> None:
        has_answer = self._answer.has_words or not self._solution.isHidden()
        self._answer_caption.setVisible(has_answer)
        self._state.setVisible(has_answer)
        self._no_notes.setVisible(not self._notes.has_words)
        for words in (self._notes, self._answer):
            needed = words.needed_height(self.width())
            words.setVisible(words.has_words)
            words.setMaximumHeight(max(needed + words.minimumHeight() // 3, words.minimumHeight()))
            words.document().setTextWidth(words.viewport().width())
            self._layout.setStretchFactor(words, needed)

    def resizeEvent(self, event: object) -> None:
        self._fit()
