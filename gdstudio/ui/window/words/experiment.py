"""What shows that a scene has been changed by an experiment."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QGraphicsOpacityEffect, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import describe, plain_label, push_button, row

_FADED = 0.5


class ExperimentNotice(QFrame):
    """Says that the scene has changed, and offers Reset. It is there only during an experiment."""

    def __init__(self, session: Session, look: Look, *, brief: bool) -> None:
        super().__init__()
        self.setObjectName("experiment")
        self._session = session
        self._brief = brief
        self._label = plain_label(wrap=not brief)
        self._label.setObjectName("experiment words")
        reset = push_button("reset", _("Reset"), session.reset)
        keys = QKeySequence("Ctrl+Backspace").toString(QKeySequence.SequenceFormat.NativeText)  # ⌘ on a Mac
        describe(reset, _("Reset the scene") + f" ({keys})")
        margin = 0 if brief else look.px(6)
        layout = row(self._label, reset, margins=(look.px(8), margin, margin, margin))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Its owner calls this first, once it stands in a layout."""
        if self._brief or not self._session.words_outdated:
            self._label.setText(_("The scene has changed."))
        else:
            self._label.setText(_("The scene has changed. Its words describe it as it was."))
        self.setVisible(self._session.experimenting)


class Fading(QGraphicsOpacityEffect):
    """Fades a widget's words while they do not describe what is shown."""

    def __init__(self, session: Session, words: QWidget) -> None:
        super().__init__(words, opacity=_FADED)
        self._session = session
        words.setGraphicsEffect(self)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setEnabled(self._session.words_outdated)
