"""The widget for each pane's name."""

from gdstudio.figures.look import Look
from gdstudio.panes.fit import FitPane
from gdstudio.panes.landscape import LandscapePane
from gdstudio.panes.legend import LegendPane
from gdstudio.panes.map import MapPane
from gdstudio.panes.pane import Pane
from gdstudio.panes.rate import RatePane
from gdstudio.panes.scores import ScoresPane
from gdstudio.panes.scrolling import ScrollingPane
from gdstudio.panes.surface import SurfacePane
from gdstudio.session.session import Session

_WITH_GESTURES: dict[str, type[Pane]] = {
    "contour": LandscapePane,
    "surface": SurfacePane,
    "map": MapPane,
    "rate": RatePane,
    "fit": FitPane,
    "table": ScrollingPane,
    "step": ScrollingPane,
    "scores": ScoresPane,
    "legend": LegendPane,
}


def make_pane(name: str, session: Session, look: Look) -> Pane:
    return _WITH_GESTURES.get(name, Pane)(name, session, look)
