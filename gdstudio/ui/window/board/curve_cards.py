"""The studio's two cards for plots against time."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu, QToolButton

from gdstudio.common.i18n import _
from gdstudio.figures.catalogue import pane_title, suits, upper_pane
from gdstudio.figures.curves.loss import LossFigure
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.plotting.text import text_width
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import tool_button, tooltip
from gdstudio.ui.window.board.card import Card
from gdstudio.ui.window.view_menus import LOSS_AXES, fill_lower_menu


class LossCard(Card):
    """Its tabs are the loss's scales and, for a classifier, the accuracy."""

    _suits_log = True

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look, upper_pane, "loss_axis")

    def _offered(self, scene: Scene) -> dict[str, str]:
        options = {axis: _(title) for axis, title in LOSS_AXES.items()}
        if suits("accuracy", scene):
            options["accuracy"] = pane_title("accuracy", scene)
            # Four tabs would not fit, and such a problem has no known minimum.
            if scene.view.loss_axis != "excess" and not scene.problem.has_surface:
                del options["excess"]
        return options

    def _current(self, scene: Scene) -> str:
        if upper_pane(scene) == "accuracy":
            return "accuracy"
        axis = scene.view.loss_axis
        return "linear" if axis == "log" and not self._suits_log else axis

    def _choose(self, value: str) -> None:
        if value == "accuracy":
            self._session.look(upper=value)
        else:
            self._session.look(upper="loss", loss_axis=value)

    def _follow_figure(self) -> None:
        """Only the figure knows whether its losses have logarithms."""
        figure = self.pane.figure
        if not (self._tabs and isinstance(figure, LossFigure)):
            return
        suited = figure.suits_log()
        index = list(self._options).index("log")
        if suited != self._suits_log or suited != self._tabs.isTabEnabled(index):
            self._suits_log = suited
            with QSignalBlocker(self._tabs):
                self._tabs.setTabEnabled(index, suited)
            hint = _("These losses do not fit a log scale. “Above minimum” has one that takes negative losses.")
            self._tabs.setTabToolTip(index, "" if suited else tooltip(hint))
            self._refresh()


class RateCard(Card):
    """A picker beside its title puts the gradient's norm or the sharpness in the rate's place."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look, lambda scene: scene.view.lower)
        self._picker = tool_button(look, "drop-down", _("Show the rate, the gradient's norm or the sharpness"))
        self._picker.setObjectName("lower picker")
        self._picker.setParent(self)
        self._picker.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._picker.setFixedSize(look.px(20), look.px(22))
        self._picker.setStyleSheet("QToolButton { padding: 0; }")
        menu = QMenu(self._picker)
        menu.aboutToShow.connect(lambda: fill_lower_menu(menu, session))
        self._picker.setMenu(menu)
        session.changed.connect(self._show_picker)
        self._show_picker()

    def _show_picker(self) -> None:
        """A first lesson has it only under the pointer."""
        scene = self._session.scene
        is_plain = scene.problem.has_surface and scene.view.lower == "rate"
        self._picker.setVisible(self.underMouse() or not is_plain)
        self._picker.raise_()

    def _follow_figure(self) -> None:
        """The picker follows the plot's title."""
        look = self._look
        title = self.pane.figure.plots()[0].frame.y.title
        self._picker.move(look.px(11) + round(text_width(title, look.font(bold=True))), look.px(3))

    def enterEvent(self, event: object) -> None:
        super().enterEvent(event)
        self._show_picker()

    def leaveEvent(self, event: object) -> None:
        super().leaveEvent(event)
        self._show_picker()
