"""A problem's data and its selected run's last prediction, without axes or words."""

from PySide6.QtGui import QImage, QPainter

from gdstudio.figures.data.kinds import fit_class
from gdstudio.figures.data.panels import PanelFigure
from gdstudio.figures.inset import plot_image
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.look import Look
from gdstudio.session.snapshot import Snapshot


def fit_thumbnail(snapshot: Snapshot, look: Look, width: int, height: int) -> QImage:
    scene = snapshot.scene
    kind = fit_class(scene)
    if not issubclass(kind, PanelFigure):
        return plot_image(kind, snapshot, look, width, height)
    axes = kind(snapshot, look, (width, height)).axes(width, height)
    figure = kind(snapshot, look, (width, height), frame=Frame(0, 0, width, height, *axes))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(look.theme.paper)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        figure.paint_prediction(painter, figure.prediction(scene.selected, scene.steps))
    return image
