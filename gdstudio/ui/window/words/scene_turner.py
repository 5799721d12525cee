"""Previous scene, next scene, and the count between them."""

from PySide6.QtWidgets import QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import plain_label, row, tool_button


class SceneTurner(QWidget):
    """Says which scene is open, and turns to its neighbours."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session = session
        self._previous = tool_button(look, "previous", _("Previous scene"), lambda: self._turn(-1))
        self._next = tool_button(look, "next", _("Next scene"), lambda: self._turn(1))
        self._count = plain_label(role="note")
        self.setLayout(row(self._previous, self._count, self._next, spacing=4))
        session.changed.connect(self._refresh)
        self._refresh()

    def _turn(self, by: int) -> None:
        self._session.go_to(self._session.document.index + by)

    def _refresh(self) -> None:
        index = self._session.document.index
        count = len(self._session.document.lesson.scene)
        self._count.setText(f"{index + 1} / {count}")
        self._previous.setEnabled(index > 0)
        self._next.setEnabled(index + 1 < count)
