"""The fair race: tune every run's rate in the background, then apply them as one edit."""

from typing import TYPE_CHECKING

from gdstudio.common.i18n import _
from gdstudio.session.session import Session
from gdstudio.ui.window.banner import Banners

if TYPE_CHECKING:
    from gdstudio.analysis.tuning import Tuning


def start_fair_race(session: Session, banners: Banners) -> None:
    from gdstudio.analysis.tuning import POINTLESS, tune

    scene = session.scene
    scene.require_race()

    def is_current() -> bool:
        now = session.scene
        return (now.problem, now.plans, now.timeline) == (scene.problem, scene.plans, scene.timeline)

    def apply(tuning: "Tuning") -> None:
        if tuning.pointless:
            banners.tell(_(POINTLESS))
            return
        session.edit(tuning.apply(session.scene))
        if tuning.validated:
            banners.tell(_("Each run now has the rate with its lowest validation loss. Undo brings back the old ones."))
        else:
            banners.tell(_("Each run now has its best rate for this race. Undo brings back the old ones."))

    def cancel_if_stale() -> None:
        if not is_current():
            banner.dismiss()

    def finished() -> None:
        cancel()
        session.changed.disconnect(cancel_if_stale)

    banner = banners.run(_("Tuning every run's rate…"), lambda: tune(scene), apply)
    cancel = banner.on_close
    banner.on_close = finished
    session.changed.connect(cancel_if_stale)
