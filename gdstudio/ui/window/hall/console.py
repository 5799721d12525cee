"""The lecturer's own screen, while another shows the presentation."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from gdstudio.common.i18n import N_, _
from gdstudio.plotting.look import THEMES, Look, Theme
from gdstudio.session import lecture
from gdstudio.session.session import Session
from gdstudio.ui.controls.elided_label import ElidedLabel
from gdstudio.ui.controls.widgets import column, describe, push_button, row
from gdstudio.ui.editors.task_panel import TaskPanel
from gdstudio.ui.window.board.stage import SceneControls
from gdstudio.ui.window.hall.blank_screen import BlankScreen
from gdstudio.ui.window.hall.clock import CLOCK_SIZE, Clock
from gdstudio.ui.window.hall.cues import Cues
from gdstudio.ui.window.hall.mirror import Mirror
from gdstudio.ui.window.hall.next_scene import NextScene
from gdstudio.ui.window.hall.tools import GO_ON, RunCommand, Tools, command_button
from gdstudio.ui.window.style import palette, style_sheet
from gdstudio.ui.window.words.scene_turner import SceneTurner

_SIDE_SHARE = 0.29
_LAPTOP = 1440, 900  # a larger screen gets larger type
_MOVES: dict[lecture.Move, str] = {
    "play": N_("Next click: play the race"),
    "finish": N_("Next click: skip to the end"),
    "reveal": N_("Next click: reveal the answer"),
    "turn": N_("Next click: the next scene"),
    "rest": N_("The end of the lesson"),
}


def console_look(theme: Theme, width: int, height: int) -> Look:
    """Dark, so that the room's picture stands out, unless the lecturer needs high contrast."""
    scale = max(1, round(min(width / _LAPTOP[0], height / _LAPTOP[1]), 2))
    return Look(theme if theme == THEMES["contrast"] else THEMES["dark"], scale)


def _style_sheet(look: Look) -> str:
    theme = look.theme
    own = f"""
    #console, #console #transport {{ background: {theme.paper}; border: none; }}
    #cues, #cues WordsView {{ background: {theme.panel}; }}
    #cues {{ border-left: 1px solid {theme.border}; }}
    #next\\ picture {{ background: {theme.paper}; }}
    QLabel[role="caption"] {{ color: {theme.accent}; font-weight: 600; }}
    QLabel[role="clock"] {{ font-size: {look.px(CLOCK_SIZE)}px; font-weight: 600; }}
    QLabel[role="time"] {{ font-size: {look.px(18)}px; color: {theme.muted}; }}
    QPushButton#onward:disabled {{ background: {theme.panel}; border-color: {theme.border}; color: {theme.muted}; }}
    """
    return f"QWidget {{ color: {theme.ink}; }}" + style_sheet(look) + own


class Console(QFrame):
    """The room's picture with its controls, beside the clock, the private notes, the answer and the next scene."""

    def __init__(self, session: Session, look: Look, blank: BlankScreen, run: RunCommand) -> None:
        super().__init__()
        self.setObjectName("console")
        self.setPalette(palette(look))
        self.setStyleSheet(_style_sheet(look))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._session = session
        self._look = look
        self._blank = blank
        self._run = run
        self._title = ElidedLabel("title")
        self._onward = push_button("onward", "", lambda: run(GO_ON))
        self._onward.setProperty("role", "primary")
        describe(self._onward, _("Go on: play, reveal, next scene"))
        self._onward.setMinimumWidth(look.px(280))
        self._task = QWidget()
        task_layout = column(self._task, margins=(look.px(12), 0, look.px(12), 0))
        task_layout.addWidget(TaskPanel(session, look, self._onward, wide=True))
        self.setLayout(row(spacing=0))
        session.changed.connect(self._refresh)
        session.playback.toggled.connect(self._show_move)
        session.playback.ticked.connect(self._show_move)
        blank.changed.connect(self._show_move)

    def furnish(self, mirror: Mirror, tools: Tools, clock: Clock, room: Theme, width: int) -> None:
        """`width` is that of the console's screen."""
        layout = self.layout()
        assert layout is not None
        layout.addWidget(self._controls(mirror, tools))
        layout.addWidget(self._side(clock, room, round(_SIDE_SHARE * width)))
        self._refresh()

    def _controls(self, mirror: Mirror, tools: Tools) -> QWidget:
        look = self._look
        run = self._run
        swap = command_button(look, "swap", _("Swap the screens (S)"), run, "Swap the screens")
        leave = command_button(look, "close", _("Leave the presentation (Esc)"), run, "Leave the presentation")
        top = row(self._title, SceneTurner(self._session, look), swap, leave, spacing=look.px(8))
        top.setStretch(0, 1)
        back = push_button("back", _("Go back"), lambda: run("Go back"))
        back.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        controls = QWidget()
        layout = column(controls, look.px(8), (look.px(16), look.px(10), look.px(16), look.px(14)))
        layout.addLayout(top)
        layout.addWidget(mirror, 1)
        layout.addWidget(self._task)
        layout.addWidget(SceneControls(self._session, look))
        layout.addLayout(row(tools, None, back, self._onward, spacing=look.px(8)))
        return controls

    def _side(self, clock: Clock, room: Theme, width: int) -> QWidget:
        look = self._look
        margin = look.px(16)
        side = QFrame()
        side.setObjectName("cues")
        side.setFixedWidth(width)
        layout = column(side, look.px(14), (margin, look.px(12), margin, margin))
        layout.addWidget(clock)
        layout.addWidget(Cues(self._session, look), 1)
        following = NextScene(self._session, room, width - 2 * margin - 1)
        layout.addWidget(following, 0, Qt.AlignmentFlag.AlignBottom)
        return side

    def _refresh(self) -> None:
        scene = self._session.scene
        self._title.show_text(str(scene.title or self._session.document.lesson.title))
        # Choices and places are clicked on the mirror. Numbers are typed, which needs a field in this window.
        self._task.setVisible(scene.task is not None and scene.task.kind in ("number", "goal"))
        self._show_move()

    def _show_move(self) -> None:
        move = lecture.next_move(self._session)
        is_blank = self._blank.shown
        self._onward.setText(_("Next click: show the picture") if is_blank else _(_MOVES[move]))
        self._onward.setAccessibleName(self._onward.text())
        self._onward.setEnabled(is_blank or move != "rest")
