"""A scene of only words, mathematics or a picture."""

from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from gdstudio.common.i18n import _
from gdstudio.engine.run.race import Race
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.model import WORD_KEYS, Run, Scene
from gdstudio.lesson.picture import HeldPicture
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.values import Text, Title

PICTURE_KEYS = ("picture", "caption")
SLIDE_KEYS = (*WORD_KEYS, "task", *PICTURE_KEYS)


class Slide(Scene):
    """A scene without a race.

    Widgets follow every scene, hidden or not, so a slide has an idle race of no steps for them. That race cannot be
    edited or run, and is neither shown nor saved.
    """

    is_slide: ClassVar[bool] = True

    picture: HeldPicture | None = None
    # It stands under the picture, and a screen reader says it.
    caption: Title = Text()
    start: tuple[float, ...] = (0.0,)
    problem: Problem = Field(default_factory=lambda: Problem.of(formula="x^2", parameters=["x"]))
    run: tuple[Run, ...] = (Run.of(rate=0.1),)

    def but(self, **changes: Any) -> Self:
        if any(value != getattr(self, key) for key, value in changes.items() if key not in SLIDE_KEYS):
            self.require_race()
        keys = self._keys() | changes
        changed = self.from_table({key: keys[key] for key in SLIDE_KEYS})
        changed.take_source(self.source)
        return changed

    def race(self, previous: Race | None = None) -> Race:
        self.require_race()
        return self.shown_race()

    def shown_race(self, previous: Race | None = None) -> Race:
        return Race(self.problem.objective, self.plans, 0)

    @model_validator(mode="after")
    def _check_task(self) -> Self:
        if self.task and self.task.kind != "choice":
            raise KeyFault(("task", "kind"), _("A slide has no race, so its task can only be a choice."))
        return self


def slide_or_table(table: dict[str, object]) -> Slide | dict[str, object]:
    """A scene of a file is a slide if it has none of a race's keys."""
    race_keys = [key for key in table if key in Scene.model_fields and key not in SLIDE_KEYS]
    if not race_keys:
        return Slide.from_table(table)
    for key in PICTURE_KEYS:
        if key in table:
            cause = _("Only a slide takes this key, and a slide has no “{key}”.").format(key=race_keys[0])
            raise KeyFault((key,), cause)
    return table
