"""Play, pause, step, restart, extend, the timeline, the clock and the speed."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from gdstudio.common.i18n import _
from gdstudio.common.numerals import number_text, with_decimal_mark
from gdstudio.engine.methods.declaration import Key
from gdstudio.figures.clock_words import epochs_text
from gdstudio.lesson.editing.budget import has_clock_choice, with_clock
from gdstudio.lesson.edits import extended
from gdstudio.lesson.limits import MAX_STEPS
from gdstudio.plotting.look import Look
from gdstudio.plotting.text import text_width
from gdstudio.session.session import Session
from gdstudio.ui.controls.sliders import JumpSlider, ValueSlider
from gdstudio.ui.controls.widgets import Segments, describe, icon, plain_label, row, tool_button


def step_by(session: Session, steps: int) -> None:
    session.playback.stop_at(session.playback.step + steps)


def set_speed(session: Session, speed: float) -> None:
    session.edit(session.scene.but(speed=min(max(speed, 0.1), MAX_STEPS)), "speed", looking=True)


def extend(session: Session) -> None:
    with session.reporting():
        step = session.playback.step
        session.edit(extended(session.scene))
        session.playback.seek(step)
        session.playback.play()


class Transport(QFrame):
    """The playback's controls, under the panes."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._session = session
        self._look = look
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        playback = session.playback
        self._play = tool_button(look, "play", _("Play or pause (Space)"), playback.toggle)
        self._timeline = JumpSlider(look)
        self._speed = ValueSlider(look)
        self._timeline.setObjectName("timeline")
        self._speed.setObjectName("speed")
        describe(self._timeline, _("Timeline"))
        describe(self._speed, _("Speed (+ and −)"))
        self._timeline.valueChanged.connect(playback.stop_at)
        self._speed.slid.connect(lambda speed: set_speed(session, speed))
        self._speed.setFixedWidth(look.px(80))
        self._step = plain_label()
        self._pace = plain_label(role="note")
        self._step.setObjectName("step count")
        self._clock = self._clock_switch()
        self._extend = tool_button(look, "extend", _("Extend the race (E)"), lambda: extend(session))
        # In a presentation the arrows are a clicker's.
        back = _("Step back (Alt+Left)") if session.presenting else _("Step back (Left)")
        forward = _("Step forward (Alt+Right)") if session.presenting else _("Step forward (Right)")
        layout = row(
            tool_button(look, "restart", _("Restart (Home)"), lambda: playback.seek(0)),
            tool_button(look, "back", back, lambda: step_by(session, -1)),
            self._play,
            tool_button(look, "forward", forward, lambda: step_by(session, 1)),
            self._timeline,
            self._extend,
            self._step,
            self._clock,
            *(() if session.presenting else (self._speed, self._pace)),
            spacing=4,
            margins=(8, 4, 8, 4),
        )
        layout.setStretch(4, 1)
        self.setLayout(layout)
        self._shown: object = None
        session.changed.connect(self._refresh)
        playback.ticked.connect(self._show_step)
        playback.toggled.connect(self._show_playing)
        self._refresh()
        self._show_playing()

    def _clock_switch(self) -> Segments:
        titles = {"steps": _("steps"), "epochs": _("epochs")}
        switch = Segments("clock", titles)
        switch.setObjectName("clock")
        describe(switch, _("What the race counts. On epochs, all runs have read the same rows."))
        widest = max(text_width(title, self._look.font(12)) for title in titles.values())
        switch.setFixedWidth(2 * round(widest + self._look.px(14)))
        switch.picked.connect(self._count)
        return switch

    def _count(self, clock: str) -> None:
        session = self._session
        with session.reporting():
            if clock != self._counted:
                session.edit(with_clock(session.scene, clock))
        self._clock.show_value(self._counted)  # a click unlights the lit button

    @property
    def _counted(self) -> str:
        return "epochs" if self._session.scene.timeline.counts_epochs else "steps"

    @property
    def _pace_wording(self) -> str:
        return _("{speed} epochs/s") if self._counted == "epochs" else _("{speed} steps/s")

    def _pace_text(self, speed: float) -> str:
        pace = self._session.scene.timeline.count(speed)
        return self._pace_wording.format(speed=number_text(pace, 2) if pace < 10 else round(pace))

    def _step_text(self, step: int) -> str:
        scene = self._session.scene
        if scene.timeline.counts_epochs:
            per_epoch = scene.timeline.ticks_per_epoch
            now = epochs_text(step, per_epoch)
            return _("epoch {epoch} / {epochs}").format(epoch=now, epochs=epochs_text(scene.steps, per_epoch))
        text = _("step {step} / {steps}").format(step=step, steps=scene.steps)
        epoch = self._session.snapshot.epoch(scene.selected, step)
        return (
            text if epoch is None else text + " · " + _("epoch {epoch}").format(epoch=with_decimal_mark(f"{epoch:.1f}"))
        )

    def _refresh(self) -> None:
        scene = self._session.scene
        if scene.is_slide or self._session.playback.held:
            self.hide()
            return
        if self.parentWidget():
            self.show()
        speed = scene.steps_per_second
        widest = max(self._step_text(scene.steps), self._step_text(scene.steps - 1), key=len)
        pace = self._pace_text(speed)
        self._clock.setVisible(has_clock_choice(scene) and not self._session.sealed)
        self._extend.setVisible(not self._session.sealed)
        self._clock.show_value(self._counted)
        if (speed, pace, widest) != self._shown:
            self._shown = speed, pace, widest
            # A fixed size spares the window a new layout at every step.
            width = text_width(widest.translate(str.maketrans("123456789", "0" * 9)), self._look.font())
            self._step.setFixedSize(round(width) + self._look.px(12), self._look.px(20))
            self._pace.setText(pace)
            roomy = self._pace_wording.format(speed="0" * max(4, len(str(scene.steps))))
            self._pace.setFixedWidth(round(text_width(roomy, self._look.font(12))) + 4)
            self._speed.show_value(Key("speed", "", speed, usual=(0.5, max(60, scene.steps)), logarithmic=True), speed)
        self._show_step()

    def _show_step(self) -> None:
        step = self._session.playback.step
        self._timeline.show_position(step, self._session.scene.steps)
        self._step.setText(self._step_text(int(self._session.position)))

    def _show_playing(self) -> None:
        self._play.setIcon(icon("pause" if self._session.playback.playing else "play", self._look.theme.paper))
