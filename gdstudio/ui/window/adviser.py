"""Says why a race on the user's new data or formula does not arrive, and offers the remedy."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from gdstudio.lesson.model import Scene
from gdstudio.session.session import Session
from gdstudio.ui.window.banner import Banner, Banners
from gdstudio.work.progress import Progress, at_once

if TYPE_CHECKING:
    from gdstudio.analysis.defaults.remedy import Advice


class Adviser(QObject):
    """Its banner stays until it is closed, or until the race that it describes is changed."""

    def __init__(self, session: Session, banners: Banners) -> None:
        super().__init__(session)
        self._session = session
        self._banners = banners
        self._banner: Banner | None = None
        self._subject: Scene | None = None
        session.changed.connect(self._withdraw_if_outdated)

    def review(self) -> None:
        """Look at the scene, once the edit under way has been made."""
        QTimer.singleShot(0, self, self._start)

    def _start(self) -> None:
        from gdstudio.analysis.defaults.advice import advice_on

        self._withdraw()
        if self._session.presenting:
            return
        scene = self._session.scene
        self._subject = scene
        self._session.jobs.start(partial(at_once, advice_on, scene), partial(self._show, scene), self._session.report)

    def _show(self, scene: Scene, progress: "Progress[Advice | None]") -> None:
        advice = progress.result
        if advice is None or scene is not self._subject or self._banner:
            return
        remedy = advice.remedy
        choices = {remedy.title: partial(self._apply, remedy.scene)} if remedy else {}
        self._banner = self._banners.ask(advice.text, choices)

    def _apply(self, remedied: Scene) -> None:
        self._session.edit(remedied.but(**self._session.scene.words))
        self.review()

    def _withdraw_if_outdated(self) -> None:
        if self._subject is None:
            return
        if self._session.presenting or _race_of(self._session.scene) != _race_of(self._subject):
            self._withdraw()

    def _withdraw(self) -> None:
        if self._banner:
            self._banner.dismiss()
        self._banner = None
        self._subject = None


def _race_of(scene: Scene) -> tuple[object, ...]:
    return scene.problem.objective, scene.plans, scene.steps, scene.run
