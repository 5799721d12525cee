"""A place for one pane at a time, under a row of tabs and tools."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedLayout, QTabBar, QToolButton, QWidget

from gdstudio.common.i18n import _
from gdstudio.figures.catalogue import pane_title, suits
from gdstudio.figures.figure import Figure
from gdstudio.figures.landscape.section_caption import caption_height
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.widgets import column, icon, row, tool_button
from gdstudio.ui.panes.catalogue import make_pane
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.view_menus import fill_layers_menu, reset_view


def _tab_bar(name: str) -> QTabBar:
    bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
    bar.setAccessibleName(name)
    bar.setElideMode(Qt.TextElideMode.ElideRight)
    bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return bar


class Card(QWidget):
    """`key` is the view's key that the tabs set, such as `main`. Without one there are no tabs."""

    enlarge_requested = Signal(QWidget)

    def __init__(
        self, session: Session, look: Look, chosen: Callable[[Scene], str], key: str = "", names: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self.setObjectName(f"{key} card")
        self._session = session
        self._look = look
        self._chosen = chosen
        self._key = key
        self._names = names
        self._panes: dict[str, Pane[Figure]] = {}
        self._options: dict[str, str] = {}
        self._enlarge = tool_button(
            look, "enlarge", _("Show this pane alone"), lambda: self.enlarge_requested.emit(self)
        )
        self._stack = QStackedLayout()
        layout = column(self)
        self._tabs = _tab_bar(_("Panes")) if key else None
        if self._tabs:
            self._tabs.setObjectName(f"{key} tabs")
            self._tabs.currentChanged.connect(lambda index: self._choose(list(self._options)[index]))
            header = row(
                self._tabs, *(self._tools() if key == "main" else ()), self._enlarge, spacing=2, margins=(4, 0, 4, 0)
            )
            header.setStretch(0, 1)
            layout.addLayout(header)
        else:
            self._enlarge.setParent(self)
            self._enlarge.hide()
        layout.addLayout(self._stack, 1)
        session.changed.connect(self._refresh)
        self._refresh()

    @property
    def pane_name(self) -> str:
        return self._chosen(self._session.scene)

    @property
    def pane(self) -> Pane[Figure]:
        """It is made when first needed."""
        name = self.pane_name
        if name not in self._panes:
            self._panes[name] = make_pane(name, self._session, self._look)
            self._panes[name].drawn.connect(self._follow_figure)
            self._stack.addWidget(self._panes[name])
        return self._panes[name]

    def _tools(self) -> list[QToolButton]:
        layers = tool_button(self._look, "layers", _("Layers"))
        layers.setText(_("Layers"))
        layers.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        layers.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(layers)
        menu.aboutToShow.connect(lambda: fill_layers_menu(menu, self._session))
        layers.setMenu(menu)
        return [layers, tool_button(self._look, "home", _("Reset the view (0)"), lambda: reset_view(self._session))]

    def _choose(self, value: str) -> None:
        """The room sees the same large pane as the studio, unless a task relies on the one that it has."""
        scene = self._session.scene
        panes = scene.view.panes
        follows = self._key == "main" and panes[:1] == (self.pane_name,) and value not in panes and not scene.task
        self._session.look(**{self._key: value}, **{"panes": (value, *panes[1:])} if follows else {})

    def _refresh(self) -> None:
        if self._panes:
            self._stack.setCurrentWidget(self.pane)
        if self._tabs:
            self._fill_tabs(self._tabs, self._session.scene)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._panes:
            pacer().build(self, self._showing_pane)

    def _showing_pane(self) -> Iterator[None]:
        self._stack.setCurrentWidget(self.pane)
        yield

    def _offered(self, scene: Scene) -> dict[str, str]:
        """The tabs' titles, by their values."""
        return {each: pane_title(each, scene) for each in self._names if suits(each, scene)}

    def _current(self, scene: Scene) -> str:
        return self._chosen(scene)

    def _fill_tabs(self, tabs: QTabBar, scene: Scene) -> None:
        options = self._offered(scene)
        tabs.blockSignals(True)
        if options != self._options:
            self._options = options
            while tabs.count():
                tabs.removeTab(0)
            for title in options.values():
                tabs.addTab(title)
        tabs.setCurrentIndex(list(options).index(self._current(scene)))
        tabs.blockSignals(False)

    def _follow_figure(self) -> None:
        """For a subclass whose tabs depend on what has been drawn."""

    def show_enlarged(self, enlarged: bool) -> None:
        self._enlarge.setIcon(icon("shrink" if enlarged else "enlarge", self._look.theme.ink))

    @property
    def _plot_bottom(self) -> int:
        """A plane through many parameters has its caption below."""
        has_caption = self.pane_name in ("contour", "surface") and not self._session.scene.problem.has_surface
        return self.height() - (caption_height(self._look) if has_caption else 0)

    def enterEvent(self, event: object) -> None:
        """Without a row of tabs, the button shows only under the pointer."""
        if not self._tabs:
            self._enlarge.adjustSize()
            self._enlarge.move(0, self._plot_bottom - self._enlarge.height())  # the corner between the axes is free
            self._enlarge.show()
            self._enlarge.raise_()

    def leaveEvent(self, event: object) -> None:
        self._enlarge.setVisible(self._tabs is not None)
