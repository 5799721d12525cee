"""How the class did on each task."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from gdstudio.analysis.marking.attempts import sound_attempts
from gdstudio.analysis.marking.marks import Marks, Tally
from gdstudio.analysis.tasks.checking import task_of
from gdstudio.common.i18n import _
from gdstudio.lesson.homework.assignment import task_scenes
from gdstudio.lesson.quoting import quoted
from gdstudio.lesson.values import one_line
from gdstudio.plotting.look import Look
from gdstudio.plotting.painting import reports_errors
from gdstudio.ui.controls.widgets import column, plain_label, push_button, row

_WIDTH = 300


class _Bar(QWidget):
    """The shares that were right, wrong and missing."""

    def __init__(self, tally: Tally, look: Look) -> None:
        super().__init__()
        self.setFixedHeight(look.px(8))
        self._tally = tally
        self._theme = look.theme

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        unit = self.width() / max(1, sum(self._tally))
        right = unit * self._tally.right
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.border))
            painter.fillRect(QRectF(0, 0, right, self.height()), QColor(self._theme.accent))
            painter.fillRect(QRectF(right, 0, unit * self._tally.wrong, self.height()), QColor(self._theme.danger))


class TaskList(QScrollArea):
    """A bar for each task. A goal that was attempted can be raced."""

    def __init__(self, marks: Marks, look: Look, race: Callable[[int], object]) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(_("How the class did"))
        self.setFixedWidth(look.px(_WIDTH))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page = QFrame()
        layout = column(page, 4, (0, 0, 12, 0))
        for number, scene in task_scenes(marks.lesson).items():
            title = one_line(str(quoted(scene).title)) or _("Scene {number}").format(number=number)
            heading = plain_label(f"{number}. {title}", "heading", wrap=True)
            heading.setMinimumWidth(1)
            tally = marks.tally(number)
            words = _("Right: {right} · wrong: {wrong} · no response: {missing}").format(**tally._asdict())
            counts = plain_label(words, "note", wrap=True)
            counts.setObjectName(f"tally {number}")
            layout.addWidget(heading)
            layout.addWidget(_Bar(tally, look))
            layout.addWidget(counts)
            if task_of(scene).kind == "goal" and sound_attempts(marks, number):
                layout.addLayout(row(push_button(f"race {number}", _("Race the class"), partial(race, number)), None))
            layout.addSpacing(look.px(6))
        layout.addStretch(1)
        self.setWidget(page)
