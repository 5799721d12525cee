"""A button for each scene of the homework, which shows whether its task is still open."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from gdstudio.common.i18n import N_, _
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.painting import reports_errors
from gdstudio.plotting.text import draw_text
from gdstudio.session.homework import Homework, Standing
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import EnterButton, describe

_SIDE = 30
_ABREAST = 10
_WORDS: dict[Standing, str] = {
    "open": N_("Task {number}: still open"),
    "checking": N_("Task {number}: being checked"),
    "missed": N_("Task {number}: the goal is not reached yet"),
    "answered": N_("Task {number}: answered"),
}


class _TaskButton(EnterButton):
    """A ring while the task is open, and a disc once it is answered. The open scene's is underlined."""

    def __init__(self, look: Look, number: int) -> None:
        super().__init__()
        self.setObjectName(f"task {number}")
        self.setFixedSize(_SIDE, _SIDE + 4)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._look = look
        self._number = number
        self._standing: Standing = "open"
        self._is_current = False

    def show_standing(self, standing: Standing, *, is_current: bool) -> None:
        self._standing = standing
        self._is_current = is_current
        describe(self, _(_WORDS[standing]).format(number=self._number))
        self.update()

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._look.theme
        is_answered = self._standing == "answered"
        color = {"answered": theme.accent, "missed": theme.danger}.get(self._standing, theme.muted)
        middle = _SIDE / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.ink, 2.5) if self.hasFocus() else pen(color, 1.3))
            painter.setBrush(QColor(color if is_answered else theme.paper))
            painter.drawEllipse(QPointF(middle, middle), middle - 3, middle - 3)
            ink = theme.paper if is_answered else theme.ink
            draw_text(painter, middle, middle, str(self._number), self._look.font(12, bold=True), ink, 0.5)
            if self._is_current:
                painter.fillRect(QRectF(5, _SIDE + 1, _SIDE - 10, 2), QColor(theme.ink))


class TaskButtons(QWidget):
    """The homework's tasks, by their scenes' numbers."""

    def __init__(self, session: Session, homework: Homework, look: Look) -> None:
        super().__init__()
        self._homework = homework
        self._buttons = {number: _TaskButton(look, number) for number in homework.standings}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.setColumnStretch(_ABREAST, 1)
        for place, (number, button) in enumerate(self._buttons.items()):
            button.clicked.connect(partial(self._turn, session, number))
            grid.addWidget(button, *divmod(place, _ABREAST))
        homework.changed.connect(self._refresh)
        self._refresh()

    def _turn(self, session: Session, number: int, checked: bool = False) -> None:
        session.go_to(number - 1)

    def _refresh(self) -> None:
        for number, standing in self._homework.standings.items():
            self._buttons[number].show_standing(standing, is_current=number == self._homework.number)
