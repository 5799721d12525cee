"""How long the lecture has run, and the time of day."""

from PySide6.QtCore import QElapsedTimer, QLocale, QTime, QTimer
from PySide6.QtWidgets import QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.plotting.text import text_width
from gdstudio.ui.controls.widgets import plain_label, row, tool_button

_TICK_MS = 250
CLOCK_SIZE = 26


def elapsed_text(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


class Clock(QWidget):
    """Reads a stopwatch that outlives it."""

    def __init__(self, look: Look, stopwatch: QElapsedTimer) -> None:
        super().__init__()
        self._stopwatch = stopwatch
        self._elapsed = plain_label(role="clock")
        self._elapsed.setObjectName("elapsed")
        # A fixed size spares the console a new layout every second.
        width = text_width("0:00:00", look.font(CLOCK_SIZE, bold=True))
        self._elapsed.setFixedSize(round(width) + look.px(6), look.px(CLOCK_SIZE + 8))
        self._time = plain_label(role="time")
        self._time.setObjectName("time of day")
        restart = tool_button(look, "restart", _("Restart the clock"), self._restart)
        restart.setObjectName("restart the clock")
        self.setLayout(row(restart, self._elapsed, None, self._time))
        ticking = QTimer(self, interval=_TICK_MS)
        ticking.timeout.connect(self._refresh)
        ticking.start()
        self._refresh()

    def _restart(self) -> None:
        self._stopwatch.restart()
        self._refresh()

    def _refresh(self) -> None:
        self._elapsed.setText(elapsed_text(self._stopwatch.elapsed() // 1000))
        locale = QLocale.system()
        without_seconds = locale.timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "")
        self._time.setText(locale.toString(QTime.currentTime(), without_seconds))
