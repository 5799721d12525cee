"""The view that shows a scene's runs as large as they fit."""

import numpy as np

from gdstudio.analysis.landscape.framing import span_around
from gdstudio.analysis.landscape.section import sound_histories
from gdstudio.analysis.landscape.survey import landscape_of
from gdstudio.common.types import Span
from gdstudio.engine.run.race import Race
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.model import Scene

# Half the view's width, over the width of the trails in it.
_HALF_VIEW = 0.58
# As shares of the usual view, no side is narrower than this part of the other.
_NARROWEST = 0.2


def fitted_to_runs(scene: Scene, race: Race) -> Scene:
    """Where the runs go may answer the scene's question, so the zoom waits for the reveal.

    The loss's axis and a section's plane are fitted to the runs, and keep the secret, unless they are given a range.
    """
    scene = with_view(scene, loss_from=None, loss_to=None)
    if not scene.problem.objective.true_surface:
        return with_view(scene, range=None, zoom=None)
    return with_view(scene, zoom=_spans_of_runs(scene, race), zoom_waits=True)


def _spans_of_runs(scene: Scene, race: Race) -> tuple[Span, ...] | None:
    """A run that blows up counts only with its start."""
    shown = [index for index, run in enumerate(scene.run) if not run.hidden]
    if not shown:
        return None
    histories = [*sound_histories(race, shown), *(race.history(run).until(0) for run in shown)]
    points = np.vstack([history.points for history in histories])
    if scene.problem.size == 1:
        points = np.column_stack([points, np.concatenate([history.losses for history in histories])])
    usual = np.array(landscape_of(scene).size)
    shares = np.ptp(points, axis=0) / usual
    if not shares.any():
        return None
    centres = (points.min(axis=0) + points.max(axis=0)) / 2
    halves = _HALF_VIEW * usual * np.maximum(shares, _NARROWEST * shares.max())
    return tuple(map(span_around, centres.tolist(), halves.tolist()))
