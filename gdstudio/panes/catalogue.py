"""The widget for each pane's name."""

from pkgutil import resolve_name

from gdstudio.figures.look import Look
from gdstudio.panes.fit import FitPane
from gdstudio.panes.landscape import LandscapePane
from gdstudio.panes.legend import LegendPane
from gdstudio.panes.pane import Pane
from gdstudio.panes.rate import RatePane
from gdstudio.panes.scrolling import ScrollingPane
from gdstudio.panes.surface import SurfacePane
from gdstudio.session.session import Session

# A class that is given by name is imported when first shown, to keep the start quick.
_WITH_GESTURES: dict[str, type[Pane] | str] = {
    "contour": LandscapePane,
    "surface": SurfacePane,
    "map": "gdstudio.panes.map:MapPane",
    "rate": RatePane,
    "fit": FitPane,
    "table": ScrollingPane,
    "step": ScrollingPane,
    "scores": "gdstudio.panes.scores:ScoresPane",
    "legend": LegendPane,
}


def make_pane(name: str, session: Session, look: Look) -> Pane:
    found = _WITH_GESTURES.get(name, Pane)
    kind: type[Pane] = resolve_name(found) if isinstance(found, str) else found
    return kind(name, session, look)
