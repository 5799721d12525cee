"""The problem, the start and the methods, which a student has no editors to look up."""

from PySide6.QtWidgets import QWidget

from gdstudio.common.i18n import _
from gdstudio.export.handout.statement import statement
from gdstudio.figures.scene_words import scene_passage
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.prose_widgets import ProseLabel
from gdstudio.ui.controls.widgets import column, icon, row
from gdstudio.ui.editors.form import fold_button


class StatementFold(QWidget):
    """It starts folded in a scene with notes, as those usually say what is needed."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session = session
        self._look = look
        self._place: object = None
        self._stated: object = None
        self._is_open = False
        self._fold = fold_button(look, "show given", _("Problem, start and methods"))
        self._fold.clicked.connect(lambda: self._set_open(not self._is_open))
        self._words = ProseLabel(look)
        self._words.setObjectName("given")
        layout = column(self, spacing=0)
        layout.addLayout(row(self._fold, None))
        layout.addWidget(self._words)
        session.changed.connect(self._refresh)
        self._refresh()

    def _set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        self._fold.setIcon(icon("down" if is_open else "next", self._look.theme.ink))
        self._words.setVisible(is_open)
        self._state()

    def _refresh(self) -> None:
        session = self._session
        place = session.place
        if place != self._place:
            self._place = place
            self._fold.setHidden(session.scene.is_slide)
            self._set_open(not (session.scene.notes or session.scene.is_slide))
        elif not session.dragging:
            self._state()

    def _state(self) -> None:
        scene = self._session.scene
        if self._is_open and scene is not self._stated:
            self._stated = scene
            self._words.show_words(scene_passage("\n\n".join(statement(scene)), scene, self._look))
