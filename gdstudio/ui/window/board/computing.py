"""The notice over the panes while a race takes long to compute."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import plain_label, push_button, row

_QUIET_MS = 1000  # a race that is ready by then needs no notice
_BAR_STEPS = 1000
_VISIBLE_SHARE = 0.02  # a bar that is emptier would seem stuck, so it shows activity instead


class ComputingNotice(QFrame):
    """Progress and Cancel, and after Cancel a way to go on."""

    def __init__(self, session: Session, look: Look, board: QWidget) -> None:
        super().__init__(board)
        self.setObjectName("banner")
        self._session = session
        self._look = look
        self._board = board
        self._label = plain_label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setObjectName("race progress")
        self._bar.setAccessibleName(_("Progress of the race"))
        self._bar.setFixedWidth(look.px(110))
        self._cancel = push_button("cancel race", _("Cancel"), session.cancel_race)
        self._resume = push_button("resume race", _("Go on computing"), session.resume_race)
        self.setLayout(row(self._label, self._bar, self._cancel, self._resume, spacing=10, margins=(14, 6, 8, 6)))
        self._patience = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._patience.timeout.connect(self._appear)
        self.hide()
        session.changed.connect(self._refresh)
        session.progressed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        if session.race.complete:
            self._patience.stop()
            self.hide()
        elif not (session.ready and self.isHidden()):
            self._appear()
        elif not self._patience.isActive():
            self._patience.start()

    def _appear(self) -> None:
        session = self._session
        race = session.race
        if session.race_cancelled:
            text = _("Computing stopped at step {step}.").format(step=race.reached)
        else:
            text = _("Computing step {step} of {steps}…").format(step=race.reached + 1, steps=race.steps)
        self._label.setText(text)
        self._bar.setMaximum(_BAR_STEPS if race.done > _VISIBLE_SHARE else 0)
        # A new value would have the whole window painted on the spot, once for each report that is waiting.
        self._bar.setUpdatesEnabled(False)
        self._bar.setValue(round(_BAR_STEPS * race.done))
        self._bar.setUpdatesEnabled(True)
        self._bar.setVisible(not session.race_cancelled)
        self._cancel.setVisible(not session.race_cancelled)
        self._resume.setVisible(session.race_cancelled)
        self.place()
        self.show()
        self.raise_()

    def place(self) -> None:
        """In the middle of an empty board, and else out of the way at its top."""
        self.adjustSize()
        left = (self._board.width() - self.width()) // 2
        top = self._look.px(36) if self._session.ready else (self._board.height() - self.height()) // 2
        self.move(left, top)
