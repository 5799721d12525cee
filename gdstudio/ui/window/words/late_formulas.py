"""Formulas that a text had no time to wait for."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from gdstudio.figures.scene_words import typesetting
from gdstudio.lesson.model import Scene
from gdstudio.session.jobs import Job, Jobs


class LateFormulas(QObject):
    """Typesets a scene's formulas in the background, for as long as its parent lives."""

    # They are all ready, so the words can be laid out again without a wait.
    ready = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._job: Job | None = None

    def follow(self, scene: Scene, *, complete: bool) -> None:
        """The words are now this scene's. They are `complete` if none of their formulas had to be left out."""
        if self._job:
            self._job.cancel()
        if not complete:
            self._job = self._jobs.start(partial(typesetting, scene), lambda progress: None, self._end)
            self.destroyed.connect(self._job.cancel)

    def _end(self, error: Exception | None) -> None:
        if error:
            raise error
        self.ready.emit()
