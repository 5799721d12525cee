"""The built-in problems, as thumbnails."""

from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QButtonGroup, QDialog, QGridLayout, QScrollArea, QToolButton, QWidget

from gdstudio.analysis.landscape.survey import whole_landscape
from gdstudio.common.i18n import _
from gdstudio.figures.scene_words import typesetting
from gdstudio.figures.thumbnail import pictured, thumbnail
from gdstudio.lesson.library import problem_groups, problem_scene
from gdstudio.plotting.look import Look
from gdstudio.plotting.text import elided
from gdstudio.session.jobs import Jobs
from gdstudio.session.snapshot import Snapshot
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.widgets import column, describe, plain_label
from gdstudio.work.progress import Progress, Work

_THUMBNAIL = QSize(156, 104)
_COLUMNS = 5
_SLICE_S = 0.01

_thumbnails: dict[tuple[str, Look], QIcon] = {}


def _training(name: str, look: Look) -> Iterator[None]:
    """Makes a problem's thumbnail in slices, between which the dialog answers."""
    scene = pictured(problem_scene(name))
    race = scene.shown_race()
    while not race.complete:
        race.advance(_SLICE_S)
        yield
    pixmap = QPixmap.fromImage(
        thumbnail(Snapshot(scene, race, scene.steps), look, _THUMBNAIL * 2, fit=bool(scene.problem.rows))
    )
    pixmap.setDevicePixelRatio(2)
    _thumbnails[name, look] = QIcon(pixmap)


def _surveying() -> Work[None]:
    """A formula or the search for a fit's minima can take several frames, so it is done before any is chosen."""
    for group in problem_groups():
        for scene in map(problem_scene, group.members):
            yield from typesetting(scene)
            if scene.problem.rows:
                whole_landscape(scene)
                yield Progress(0.0)


class ProblemPicker(QDialog):
    """The built-in problems, as pictures to choose from."""

    chosen = Signal(str)

    def __init__(self, look: Look, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Choose a problem"))
        self._look = look
        self._jobs = jobs
        self._buttons = QButtonGroup(self)
        self._buttons.buttonClicked.connect(self._choose)
        page = QWidget()
        grid = QGridLayout(page)
        for group in problem_groups():
            top = grid.rowCount()
            grid.addWidget(plain_label(str(group.title), "heading"), top, 0, 1, _COLUMNS)
            for index, name in enumerate(group.members):
                button = QToolButton()
                button.setObjectName(name)
                button.setIconSize(_THUMBNAIL)
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
                button.setFixedSize(_THUMBNAIL + QSize(14, 34))
                self._buttons.addButton(button)
                grid.addWidget(button, top + 1 + index // _COLUMNS, index % _COLUMNS)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(page)
        column(self).addWidget(scroll)
        self.resize(page.sizeHint().width() + 20, min(760, parent.window().height() - 80))
        # One at a time, so that the dialog answers at once.
        self._drawing = self._draw_all()
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._draw_next)
        self._timer.start()

    def _draw_next(self) -> None:
        try:
            next(self._drawing)
        except StopIteration:
            self._timer.stop()

    def _draw_all(self) -> Iterator[None]:
        """All the titles come first, so that any problem can be chosen before its picture is there."""
        for button in self._buttons.buttons():
            scene = problem_scene(button.objectName())
            button.setText(elided(str(scene.title), button.font(), _THUMBNAIL.width()))
            describe(button, f"{scene.title}. {scene.notes}")
            yield
        self._jobs.start(_surveying, lambda progress: None)
        for button in self._buttons.buttons():
            key = button.objectName(), self._look
            if key not in _thumbnails:
                yield from _training(*key)
            button.setIcon(_thumbnails[key])
            yield

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(self.focusWidget(), QToolButton):
            self._choose(self.focusWidget())
        else:
            super().keyPressEvent(event)

    def _choose(self, button: QWidget) -> None:
        self.chosen.emit(button.objectName())
        pacer().draw(self, self._closing)

    def _closing(self) -> Iterator[None]:
        """After the panes beneath are drawn, as uncovering them would have them all drawn in one turn."""
        yield
        self.accept()
