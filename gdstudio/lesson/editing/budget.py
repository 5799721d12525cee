"""Edits of what a race counts, and of how long it lasts."""

from gdstudio.lesson.model import Scene


def has_clock_choice(scene: Scene) -> bool:
    """Without batches, an epoch is a step."""
    timeline = scene.timeline
    return timeline.ticks_per_epoch > 1 or timeline.counts_epochs


def with_clock(scene: Scene, clock: str) -> Scene:
    """The run with the smallest batch keeps its steps and its schedule."""
    if clock == "steps" and scene.epochs:
        horizon = scene.horizon and scene.horizon * scene.timeline.ticks_per_epoch
        return scene.but(clock=clock, steps=scene.steps, horizon=horizon)
    return scene.but(clock=clock)


def with_epochs(scene: Scene, epochs: int) -> Scene:
    return scene.but(epochs=epochs, clock=None, horizon=None)


def with_whole_schedules(before: Scene, after: Scene) -> Scene:
    """`after`, given in epochs if the edit would otherwise stop a run's schedule before its end."""
    was_so = _needs_epochs(before) and before.clock == after.clock
    if was_so or not _needs_epochs(after):
        return after
    return with_epochs(after, max(1, after.steps // after.timeline.ticks_per_epoch))


def _needs_epochs(scene: Scene) -> bool:
    return scene.clock != "steps" and scene.epochs_would_cut_a_schedule
