"""A small picture of a scene, without axes or words."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from gdstudio.figures.catalogue import figure_class
from gdstudio.figures.data.thumbnail import fit_thumbnail
from gdstudio.figures.inset import plot_image
from gdstudio.lesson.model import Scene
from gdstudio.plotting.look import Look
from gdstudio.session.snapshot import Snapshot


def pictured(scene: Scene) -> Scene:
    """No more than its picture needs. A network's shows what one run has learned, and the last is the best."""
    if scene.problem.network:
        return scene.but(run=scene.run[-1:], record_every=scene.steps)
    return scene


def thumbnail(snapshot: Snapshot, look: Look, size: QSize, *, fit: bool) -> QImage:
    """The inside of the scene's fit, or else of its landscape."""
    scene = snapshot.scene
    if fit:
        return fit_thumbnail(snapshot, look, size.width(), size.height())
    return plot_image(figure_class("contour", scene), snapshot, look, size.width(), size.height())
