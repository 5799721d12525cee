"""The pictures of the course's lessons. Their races are run in the background, and only once."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap

from gdstudio.analysis.landscape.survey import whole_landscape
from gdstudio.figures.catalogue import presented_panes
from gdstudio.figures.thumbnail import pictured, thumbnail
from gdstudio.lesson.files.reading import read_lesson
from gdstudio.lesson.library import built_in_path
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Job, Jobs
from gdstudio.session.snapshot import Snapshot
from gdstudio.work.progress import Progress, Work

PICTURE = QSize(120, 96)
_SLICE_S = 0.02

_pictures: dict[tuple[str, Look], QPixmap] = {}


def _racing(name: str) -> Work[Snapshot]:
    scenes = [scene for scene in read_lesson(built_in_path(name)).scene if not scene.is_slide]
    # One parabola looks much like another.
    scene = pictured(next((each for each in scenes if each.problem.size > 1), scenes[0]))
    race = scene.shown_race()
    while not race.complete:
        race.advance(_SLICE_S)
        yield Progress(0.0)
    whole_landscape(scene)
    yield Progress(1.0, Snapshot(scene, race, scene.steps))


def _picture(snapshot: Snapshot, look: Look) -> QPixmap:
    """At twice the size, for dense screens."""
    scene = snapshot.scene
    shows_fit = presented_panes(scene)[0] == "fit" or not scene.problem.has_surface
    image = thumbnail(snapshot, look, PICTURE * 2, fit=shows_fit and bool(scene.problem.rows))
    return QPixmap.fromImage(image)


class LessonPictures:
    """Hands each lesson's picture to `show`, one after the other, until it is stopped."""

    def __init__(self, names: Sequence[str], look: Look, jobs: Jobs, show: Callable[[str, QPixmap], object]) -> None:
        self._look = look
        self._jobs = jobs
        self._show = show
        self._job: Job | None = None
        self._waiting = []
        for name in names:
            if known := _pictures.get((name, look)):
                show(name, known)
            else:
                self._waiting.append(name)
        self._start_next(None)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _start_next(self, error: Exception | None) -> None:
        if self._waiting:
            name = self._waiting.pop(0)
            self._job = self._jobs.start(partial(_racing, name), partial(self._draw, name), self._start_next)
        if error:
            raise error

    def _draw(self, name: str, progress: Progress[Snapshot]) -> None:
        if progress.result:
            _pictures[name, self._look] = _picture(progress.result, self._look)
            self._show(name, _pictures[name, self._look])
