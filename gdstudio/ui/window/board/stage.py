"""A scene's own panes and sliders, as a student and a class see them."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from gdstudio.common.i18n import _
from gdstudio.figures.catalogue import presented_panes
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting, all_settings, scene_settings
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import column
from gdstudio.ui.editors.all_rates import all_rates, all_rates_limit
from gdstudio.ui.editors.form import Form
from gdstudio.ui.window.board.board import Board
from gdstudio.ui.window.board.card import Card
from gdstudio.ui.window.board.transport import Transport

# Alone in the column, these would be a narrow strip.
_PICTURES = "contour", "surface", "map", "fit"


def _slider_names(scene: Scene) -> list[str]:
    """A goal shows its free settings itself."""
    return [name for name in scene.view.sliders if not (scene.task and scene.task.frees(name))]


class _StageSlider(Form):
    """One of the sliders that a scene keeps on screen."""

    label_width = None

    def __init__(self, session: Session, look: Look, slot: int) -> None:
        super().__init__(session, look)
        self._slot = slot

    def _name(self) -> str | None:
        names = _slider_names(self.scene)
        return names[self._slot] if self._slot < len(names) else None

    def _setting(self) -> Setting:
        name = str(self._name())
        if name == "rates":
            setting = all_rates(self.session)
            return setting if len(self.scene.run) > 1 else replace(setting, label=_("Rate μ"))
        settings = all_settings(self.scene) if name.startswith("run.") else scene_settings(self.scene)
        return settings[name]

    def shape(self) -> Hashable:
        return self._name() and (self._name(), self._setting().label)

    def build(self) -> None:
        if name := self._name():
            self.setting(name, self._setting, lambda: all_rates_limit(self.session) if name == "rates" else None)


class SceneControls(QWidget):
    """The scene's sliders, above the playback's controls."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session = session
        self._sliders = [_StageSlider(session, look, slot) for slot in range(2)]
        sliders = QHBoxLayout()
        sliders.setContentsMargins(look.px(12), 0, look.px(12), 4)
        sliders.setSpacing(look.px(24))
        for slider in self._sliders:
            sliders.addWidget(slider, 1)
        layout = column(self)
        layout.addLayout(sliders)
        layout.addWidget(Transport(session, look))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for slot, slider in enumerate(self._sliders):
            slider.setVisible(slot < len(_slider_names(self._session.scene)))


def _named(name: str, scene: Scene) -> str:
    return name


class Stage(QFrame):
    """The panes and the sliders that the scene chose, above the playback's controls."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.setObjectName("stage")
        self._session = session
        self._look = look
        self._layout = column(self)
        self._layout.addWidget(SceneControls(session, look))
        self._boards: dict[tuple[str, ...], Board] = {}
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        names = tuple(presented_panes(self._session.scene))
        if names not in self._boards:
            cards = [Card(session, self._look, partial(_named, name)) for name in names]
            heights = [4 if name == "rate" else 5 for name in names[1:]]
            even = len(names) == 2 and names[1] in _PICTURES
            self._boards[names] = Board(session, self._look, cards, heights, even=even)
            self._layout.insertWidget(0, self._boards[names], 1)
        self.board = self._boards[names]
        for board in self._boards.values():
            if board is not self.board:
                board.hide()
        self.board.show()
