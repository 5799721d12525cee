"""The one timer: it steps the race and moves the step that the class is looking at."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gdstudio.engine.run.race import Race

_FRAME_MS = 16
_COMPUTE_S = 0.008  # of each frame, while the race is still running ahead
_READ_OUT_S = 0.16  # nobody reads numbers that change faster
_REPORT_S = 0.3
_GLIDE_BELOW = 30  # steps a second
_LONGEST_FRAME_S = 0.1


class Playback(QObject):
    """The position in the race, and whether it moves."""

    # The position changed: for everything that moves.
    moved = Signal()
    # The whole step changed: for text. While playing it comes at most six times a second.
    ticked = Signal()
    # Playing began or stopped.
    toggled = Signal()
    # The race has been computed further.
    computed = Signal()

    def __init__(self, race: Race, parent: QObject) -> None:
        super().__init__(parent)
        self.playing = False
        # Whether the race is computed here, between frames. A costly or a cancelled one is not.
        self.computes = True
        # The race stays at its start, as playing it would answer a task of homework.
        self.held = False
        # In steps; between two steps while markers glide.
        self.position = 0.0
        self._race = race
        self._speed = 1.0
        # The race has just had its first slice, so the next frame is left to its picture.
        self._fresh = False
        self._clock = 0.0
        self._ticked_step = 0
        self._frame_at = 0.0
        self._ticked_at = 0.0
        self._reported_at = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)

    @property
    def step(self) -> int:
        return int(self.position)

    @property
    def finished(self) -> bool:
        return self.position >= self._race.steps

    @property
    def _has_work(self) -> bool:
        return self.computes and not self._race.complete

    def follow(self, race: Race, speed: float, position: float) -> None:
        """Take up another race, without signalling: whoever gives it announces the change."""
        if race is not self._race:
            self._fresh = True
        self._race = race
        self._speed = speed
        position = min(position, race.steps)
        if position != self.position:
            self._clock = position
            self.position = position
        self._ticked_step = self.step
        self._reported_at = time.perf_counter()
        self._wake()

    def play(self) -> None:
        if self.held:
            return
        if self.finished:
            self.seek(0)
        self._set_playing(True)

    def pause(self) -> None:
        self._set_playing(False)
        self.seek(self.step)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def seek(self, step: int) -> None:
        self._clock = float(min(max(step, 0), 0 if self.held else self._race.steps))
        self._show(self._clock, urgent=True)

    def stop_at(self, step: int) -> None:
        self._set_playing(False)
        self.seek(step)

    def stop(self) -> None:
        self._timer.stop()

    def _set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self.playing = playing
            self._frame_at = time.perf_counter()
            self._wake()
            self.toggled.emit()

    def _wake(self) -> None:
        if not (self.playing or self._has_work):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _frame(self) -> None:
        now = time.perf_counter()
        fresh = self._fresh
        self._fresh = False
        if self._has_work and not fresh:
            self._race.advance(_COMPUTE_S)
            if self._race.complete or now - self._reported_at > _REPORT_S:
                self.computed.emit()
        if self.playing:
            elapsed = min(now - self._frame_at, _LONGEST_FRAME_S)
            self._frame_at = now
            self._clock = min(self._clock + elapsed * self._speed, max(self._clock, self._race.reached))
            if self._clock >= self._race.steps:
                self.stop_at(self._race.steps)
            else:
                self._show(self._clock if self._speed < _GLIDE_BELOW else math.floor(self._clock), urgent=False)

    def _show(self, position: float, *, urgent: bool) -> None:
        if position != self.position:
            self.position = position
            self.moved.emit()
        now = time.perf_counter()
        if self.step != self._ticked_step and (urgent or now - self._ticked_at >= _READ_OUT_S):
            self._ticked_step = self.step
            self._ticked_at = now
            self.ticked.emit()
