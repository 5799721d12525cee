"""The glossary's entries for a scene that only tells. They stand where another scene has its task."""

from PySide6.QtWidgets import QLabel

from gdstudio.figures.catalogue import pane_title, presented_panes
from gdstudio.figures.scene_words import side_notes
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.session.lecture import has_reveal
from gdstudio.session.session import Session
from gdstudio.ui.controls.explaining import terms_html

_MOST_TERMS = 5


def _entries(scene: Scene) -> str:
    """Of the terms in the notes, and then of those on the panes."""
    if has_reveal(scene) or scene.is_slide or not scene.notes:
        return ""
    from gdstudio.lesson.glossary import terms_of

    titles = [pane_title(name, scene) for name in presented_panes(scene)]
    words = ". ".join([side_notes(scene), *titles, scene.problem.loss_title])
    return terms_html(terms_of(words)[:_MOST_TERMS])


class SceneTerms(QLabel):
    """Hidden where there is a question, which a term's meaning could answer."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(wordWrap=True)
        self.setObjectName("scene terms")
        self.setMinimumWidth(1)
        self.setStyleSheet(
            f"color: {look.theme.muted}; border-top: 1px solid {look.theme.border}; padding-top: {look.px(12)}px;"
        )
        self.setIndent(0)
        self._session = session
        self._subject: object = None
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        scene = self._session.scene
        subject = scene.notes, scene.view.panes, has_reveal(scene), scene.problem.loss_title
        if subject != self._subject:
            self._subject = subject
            self.setText(_entries(scene))
            self.setVisible(bool(self.text()))
