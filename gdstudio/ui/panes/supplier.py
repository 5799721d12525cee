"""The slow work that completes a pane's figure, done in the background."""

from PySide6.QtCore import QObject, QTimer, Signal

from gdstudio.figures.figure import Computation
from gdstudio.session.jobs import Job
from gdstudio.session.session import Session
from gdstudio.work.progress import Progress


class Supplier(QObject):
    """Runs one computation at a time, and keeps its result for as long as figures ask for the same one."""

    progressed = Signal()
    # There is a new `result`.
    delivered = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.result: object = None
        # From 0 to 1.
        self.done = 1.0
        self._session = session
        self._computation: Computation[object] | None = None
        self._job: Job | None = None
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return self._job is not None or self._delay.isActive()

    def ask(self, computation: Computation[object] | None) -> None:
        """Anything else that was under way or kept is dropped."""
        if computation and self._computation and computation.key == self._computation.key:
            return
        self._delay.stop()
        if self._job:
            self._job.cancel()
        self._job = None
        self.result = None
        self.done = 1.0
        self._computation = computation
        if computation:
            self._delay.start(computation.delay_ms)

    def _start(self) -> None:
        if self._computation:
            self._job = self._session.jobs.start(self._computation.work, self._report, self._end)
            self.destroyed.connect(self._job.cancel)

    def _report(self, progress: Progress[object]) -> None:
        self.done = progress.done
        self.progressed.emit()
        if progress.result is not None:
            self.result = progress.result
            self.delivered.emit()

    def _end(self, error: Exception | None) -> None:
        self._job = None
        self._report(Progress(1.0))
        self._session.report(error)
