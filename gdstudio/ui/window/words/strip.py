"""The scene's title, notes, question and answer, with Reveal and previous and next."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QEnterEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy, QWidget

from gdstudio.common.i18n import _
from gdstudio.figures.scene_words import scene_words
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.session import lecture
from gdstudio.session.session import Session
from gdstudio.ui.controls.elided_label import ElidedLabel
from gdstudio.ui.controls.widgets import column, icon, push_button, row, tool_button
from gdstudio.ui.editors.task_panel import TaskPanel
from gdstudio.ui.window.words.experiment import ExperimentNotice, Fading
from gdstudio.ui.window.words.scene_turner import SceneTurner
from gdstudio.ui.window.words.words_view import Passages, WordsView

_MOST_OF_WINDOW = 0.3


def _wording(scene: Scene) -> tuple[Passages, Passages]:
    return scene_words(scene, revealed=False), scene_words(scene, revealed=True)


class Strip(QFrame):
    """The band of words across the top of the window."""

    def __init__(self, session: Session, look: Look, switches: Sequence[QWidget]) -> None:
        """`switches` lead to the other views."""
        super().__init__()
        self.setObjectName("strip")
        self._session = session
        self._look = look
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._title = ElidedLabel("title")
        self._reveal = push_button("reveal", "", lambda: lecture.toggle_answer(session))
        self._reveal.setAutoDefault(True)  # so that Enter presses it
        self._fold = tool_button(look, "up", _("Show or hide the notes"), self.toggle_fold)
        self.words = WordsView(session, look, 14, _wording)
        Fading(session, self.words)
        notice = ExperimentNotice(session, look, brief=True)
        turner = SceneTurner(session, look)
        # Or the notice would make the row taller, and move the panes under the pointer.
        notice.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        top = row(self._title, notice, self._reveal, turner, *switches, self._fold, spacing=4)
        top.setStretch(0, 1)
        layout = column(self, 2, (look.px(12), look.px(5), look.px(8), look.px(7)))
        layout.addLayout(top)
        layout.addWidget(self.words)
        self._task = QWidget()
        column(self._task).addWidget(TaskPanel(session, look, self._reveal, wide=True))
        layout.addWidget(self._task)
        self.folded = False
        self.words.changed.connect(self._fit)
        session.changed.connect(self._refresh)
        notice.refresh()
        self._refresh()
        self._fit()

    def toggle_fold(self) -> None:
        self.folded = not self.folded
        self._fold.setIcon(icon("down" if self.folded else "up", self._look.theme.ink))
        self._fit()

    def _refresh(self) -> None:
        session = self._session
        scene = session.scene
        title = None if scene.is_slide else scene.title  # a slide shows its own
        self._title.show_text(str(title or session.document.lesson.title))
        self._reveal.setText(_("Hide the answer") if session.revealed else _("Reveal"))
        self._reveal.setVisible(lecture.has_reveal(scene))

    def _fit(self) -> None:
        needed = self.words.needed_height(self.width() - self._look.px(20))
        most = int(_MOST_OF_WINDOW * self.window().height())
        # Growing with the text that is being typed would move the form from under the pointer.
        is_held = isinstance(self.window().focusWidget(), QPlainTextEdit) and not self.underMouse()
        if is_held and self.words.isVisible():
            needed = max(needed, self.words.height())
            most = self.words.height()
        scrolls = Qt.ScrollBarPolicy.ScrollBarAsNeeded if needed > most else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.words.setVerticalScrollBarPolicy(scrolls)
        self.words.setFixedHeight(min(needed, most))
        self.words.setVisible(not self.folded and self.words.has_words)
        self._task.setVisible(not self.folded)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
