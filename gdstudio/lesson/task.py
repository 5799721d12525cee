"""What a scene asks a student to do. `task_checks` holds it against the rest of the scene."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gdstudio.common.i18n import _
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.limits import MAX_LIST, MAX_PROSE, MAX_RUNS, MAX_STEPS
from gdstudio.lesson.values import Flag, NonNegative, Part, Prose, Real, Text, Whole

Kind = Literal["choice", "number", "point", "goal"]

MAX_CHOICES = 12
# What a goal can ask for. A loss is to be at most its target, and the accuracy at least.
TARGETS = "loss", "validation_loss", "validation_accuracy"
_OWN_KEYS: dict[Kind, tuple[str, ...]] = {
    "choice": ("choices", "correct", "feedback"),
    "number": ("value", "tolerance", "absolute"),
    "point": ("tolerance",),
    "goal": ("free", *TARGETS),
}
_REQUIRED: dict[Kind, tuple[str, ...]] = {
    "choice": ("choices", "correct"),
    "number": ("value",),
    "point": (),
    "goal": ("free",),
}
_SHARED_KEYS = "kind", "run", "step", "marks", "hint", "sealed"
_ANSWER_KEYS = "correct", "value"


def _formula(value: object) -> object:
    """A bare number is a formula too."""
    return repr(value) if type(value) in (int, float) else value


class Task(Part):
    """A choice to pick, a number to work out, a point to click or a goal to reach."""

    kind: Kind
    # From 1.
    run: Annotated[Whole, Field(ge=1, le=MAX_RUNS)] = 1
    # Counts the run's own updates. None is its last.
    step: Annotated[Whole, Field(ge=0, le=MAX_STEPS)] | None = None
    marks: NonNegative = 1.0
    # Given after a wrong try.
    hint: Prose = Text()
    # In a students' copy: the task comes without its answer.
    sealed: Flag = False

    choices: Annotated[tuple[Prose, ...], Field(max_length=MAX_CHOICES)] = ()
    # From 1.
    correct: Annotated[Whole, Field(ge=1)] | None = None
    feedback: Annotated[tuple[Prose, ...], Field(max_length=MAX_CHOICES)] = ()

    value: Annotated[str, Field(max_length=MAX_PROSE), BeforeValidator(_formula)] | None = None
    tolerance: NonNegative | None = None
    absolute: NonNegative = 1e-9

    free: Annotated[tuple[str, ...], Field(max_length=MAX_LIST)] = ()
    loss: Real | None = None
    validation_loss: Real | None = None
    validation_accuracy: Annotated[NonNegative, Field(le=1)] | None = None

    @property
    def run_index(self) -> int:
        return self.run - 1

    @property
    def allowed_error(self) -> float:
        """`tolerance`, or else the usual one: a share of the number, or of the view."""
        if self.tolerance is not None:
            return self.tolerance
        return 0.05 if self.kind == "point" else 0.01

    @property
    def targets(self) -> dict[str, float]:
        """Those of `TARGETS` that are given."""
        return {name: getattr(self, name) for name in TARGETS if getattr(self, name) is not None}

    @property
    def holds_the_race(self) -> bool:
        """In a students' copy, playing the race would answer any task but a goal."""
        return self.sealed and self.kind != "goal"

    def frees(self, setting: str) -> bool:
        """Whether a student may change it. A free `run.1.schedule` frees `run.1.schedule.gamma` too."""
        return any(setting == name or setting.startswith(f"{name}.") for name in self.free)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key, field in Task.model_fields.items():
            is_given = getattr(self, key) != field.default
            if is_given and key not in (*_SHARED_KEYS, *_OWN_KEYS[self.kind]):
                raise KeyFault((key,), _("A task of the kind “{kind}” does not take this key.").format(kind=self.kind))
            is_withheld = self.sealed and key in _ANSWER_KEYS
            if not is_given and not is_withheld and key in _REQUIRED[self.kind]:
                raise KeyFault((key,), _("It is missing."))
        if self.kind == "choice":
            self._check_choices()
        if self.kind == "goal" and not self.targets:
            raise KeyFault((), _("A goal needs at least one of: {keys}.").format(keys=", ".join(TARGETS)))
        return self

    def _check_choices(self) -> None:
        count = len(self.choices)
        if count < 2:
            raise KeyFault(("choices",), _("Give at least two choices."))
        if self.correct and self.correct > count:
            raise KeyFault(("correct",), _("It must be at most {le}.").format(le=count))
        if self.feedback and len(self.feedback) != count:
            raise KeyFault(("feedback",), _("Give one text for each choice."))
