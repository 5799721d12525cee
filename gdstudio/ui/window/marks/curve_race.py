"""Every attempt's own curve, with words that say what is shown, and its playback."""

from functools import partial

from PySide6.QtCore import QPropertyAnimation, Qt
from PySide6.QtWidgets import QFrame

from gdstudio.analysis.marking.attempts import Curves
from gdstudio.analysis.marking.marks import Tally
from gdstudio.analysis.tasks.checking import task_of
from gdstudio.common.i18n import _
from gdstudio.figures.task_words import goal_words
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.plotting.typesetting.prose import Passage
from gdstudio.ui.controls.prose_widgets import ProseLabel
from gdstudio.ui.controls.sliders import JumpSlider
from gdstudio.ui.controls.widgets import column, describe, icon, row, tool_button
from gdstudio.ui.window.marks.curve_chart import CurveChart
from gdstudio.ui.window.marks.replay_window import Keys

_NOTCHES = 1000
_RACE_MS = 8000


def _caption(scene: Scene, curves: Curves, tally: Tally) -> str:
    sentences = [goal_words(scene, task_of(scene))]
    if scene.vary:
        sentences.append(_("Each line is one attempt, on that student's own numbers."))
    else:
        sentences.append(_("Each line is one attempt."))
    if left_out := tally.right + tally.wrong - len(curves.curves):
        sentences.append(_("Not shown, as they could not be run: {count}.").format(count=left_out))
    return " ".join(sentences)


class CurveRace(QFrame):
    """A chart for each of the goal's targets."""

    def __init__(self, scene: Scene, curves: Curves, tally: Tally, look: Look) -> None:
        super().__init__()
        self.setObjectName("stage")
        self._look = look
        caption = ProseLabel(look)
        caption.setObjectName("caption")
        caption.show_words(Passage(_caption(scene, curves, tally)))
        self.charts = [CurveChart(scene, curves, target, look) for target in task_of(scene).targets]
        self._timeline = JumpSlider(look)
        self._timeline.setMaximum(_NOTCHES)
        describe(self._timeline, _("Timeline"))
        self._timeline.valueChanged.connect(self._show)
        self._playing = QPropertyAnimation(self._timeline, b"value", self)
        self._playing.setEndValue(_NOTCHES)
        self._playing.stateChanged.connect(self._show_playing)
        self._timeline.sliderPressed.connect(self._playing.stop)
        self._play = tool_button(look, "play", _("Play or pause (Space)"), self._toggle)
        layout = column(self, 4, (16, 4, 12, 8))
        layout.addWidget(caption)
        layout.addLayout(row(*self.charts), 1)
        layout.addLayout(row(self._play, self._timeline))
        self._show_playing()
        self._toggle()

    @property
    def keys(self) -> Keys:
        now = self._timeline.value()
        notch = _NOTCHES // 50
        return {
            Qt.Key.Key_Space: self._toggle,
            Qt.Key.Key_PageDown: self._toggle,
            Qt.Key.Key_Right: partial(self._stop_at, now + notch),
            Qt.Key.Key_Left: partial(self._stop_at, now - notch),
            Qt.Key.Key_Home: partial(self._stop_at, 0),
            Qt.Key.Key_PageUp: partial(self._stop_at, 0),
            Qt.Key.Key_End: partial(self._stop_at, _NOTCHES),
        }

    @property
    def _is_playing(self) -> bool:
        return self._playing.state() == QPropertyAnimation.State.Running

    def _toggle(self) -> None:
        if self._is_playing:
            self._playing.stop()
            return
        start = self._timeline.value() % _NOTCHES
        self._playing.setStartValue(start)
        self._playing.setDuration(_RACE_MS * (_NOTCHES - start) // _NOTCHES)
        self._playing.start()

    def _stop_at(self, notch: int) -> None:
        self._playing.stop()
        self._timeline.setValue(notch)

    def _show(self, notch: int) -> None:
        for chart in self.charts:
            chart.show_share(notch / _NOTCHES)

    def _show_playing(self) -> None:
        self._play.setIcon(icon("pause" if self._is_playing else "play", self._look.theme.paper))
