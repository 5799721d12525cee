"""A labelled step, threshold or point that a scene draws attention to."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.limits import MAX_RUNS, MAX_STEPS
from gdstudio.lesson.values import Flag, Part, Point, Positive, Real, Title, Whole, one_line

MAX_MARKS = 8

Count = Annotated[Whole, Field(ge=0, le=MAX_STEPS)]


class Annotation(Part):
    """A label, and the one thing that it marks."""

    label: Title
    step: Count | None = None
    epoch: Count | None = None
    loss: Real | None = None
    rate: Positive | None = None
    point: Point | None = None
    # With a step or an epoch: the run that is ringed there, from 1.
    run: Annotated[Whole, Field(ge=1, le=MAX_RUNS)] | None = None
    # It does not wait for the reveal.
    early: Flag = False

    @property
    def words(self) -> str:
        return one_line(str(self.label))

    @model_validator(mode="after")
    def _check(self) -> Self:
        places = self.step, self.epoch, self.loss, self.rate, self.point
        if sum(place is not None for place in places) != 1:
            raise InputError(_("Give exactly one of step, epoch, loss, rate and point."))
        if self.run and self.step is None and self.epoch is None:
            raise KeyFault(("run",), _("It goes only with a step or an epoch."))
        return self


Annotations = Annotated[tuple[Annotation, ...], Field(max_length=MAX_MARKS)]


def without_run(annotations: Annotations, removed: int) -> Annotations:
    """For a scene that loses that run, which counts from 1."""
    kept = []
    for annotation in annotations:
        if annotation.run is None or annotation.run < removed:
            kept.append(annotation)
        elif annotation.run > removed:
            kept.append(annotation.but(run=annotation.run - 1))
    return tuple(kept)
