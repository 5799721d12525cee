"""A figure's plot alone, without the margins that hold its axes."""

from PySide6.QtGui import QImage, QPainter

from gdstudio.figures.figure import Figure, PlotFigure
from gdstudio.plotting.look import Look
from gdstudio.session.snapshot import Snapshot

_ROOMY = 4000


def with_plot_size(kind: type[Figure], snapshot: Snapshot, look: Look, width: int, height: int) -> PlotFigure:
    """The figure whose frame has this size."""
    assert issubclass(kind, PlotFigure)
    roomy = kind(snapshot, look, (_ROOMY, _ROOMY)).frame
    return kind(snapshot, look, (_ROOMY - roomy.width + width, _ROOMY - roomy.height + height))


def plot_image(kind: type[Figure], snapshot: Snapshot, look: Look, width: int, height: int) -> QImage:
    """The inside of that frame, at the race's end."""
    figure = with_plot_size(kind, snapshot, look, width, height)
    image = QImage(*figure.size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        figure.paint(painter, snapshot.scene.steps)
    return image.copy(figure.frame.rect.toRect())
