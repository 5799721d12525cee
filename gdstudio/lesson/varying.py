"""A scene's `vary`: the numbers that differ from one student to the next, and how each student's are drawn.

Work that was set with one release is marked with another, so `student_key` and `drawn` must never change.
"""

import hashlib
import math
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.types import Span
from gdstudio.engine.methods.declaration import Key
from gdstudio.lesson.faults import KeyFault, unknown
from gdstudio.lesson.free_settings import free_settings
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting

MAX_ID = 100  # characters
# A span is cut into at least this many steps, and fewer than ten times as many.
_FEWEST_STEPS = 50
_SEED = Key("seed", "", 0, high=2**32 - 1, usual=(1, 400), form="whole")


def student_key(student: str) -> str:
    """An id without what is unseen or typed at will: letter case, spare spaces, and the forms of one letter."""
    letters = unicodedata.normalize("NFKC", student)
    seen = "".join(letter for letter in letters if unicodedata.category(letter) != "Cf")
    key = unicodedata.normalize("NFKC", " ".join(seen.split()).casefold())
    if not key:
        raise InputError(_("The student's id is empty."))
    if len(key) > MAX_ID:
        raise InputError(_("A student's id can have at most {limit} characters.").format(limit=MAX_ID))
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in key):
        raise InputError(_("The student's id holds a character that cannot be shown."))
    return key


class Grid(NamedTuple):
    """The values that a span offers: `step` times each of `multiples`."""

    step: Decimal
    multiples: range

    def value(self, index: int) -> float:
        return float(self.step * self.multiples[index])


def grid(span: Span, *, whole: bool) -> Grid:
    """The step is a power of ten, so that the values have few digits."""
    low, high = (Decimal(repr(float(end))) for end in span)
    exponent = ((high - low) / _FEWEST_STEPS).adjusted()
    step = Decimal(1).scaleb(max(exponent, 0) if whole else exponent)
    return Grid(step, range(math.ceil(low / step), math.floor(high / step) + 1))


def drawn(student: str, name: str, span: Span, *, whole: bool) -> float:
    """A setting with the same span has the same value in every scene, so several tasks can share a problem."""
    values = grid(span, whole=whole)
    ticket = "\n".join([student_key(student), name, *(repr(float(end) + 0.0) for end in span)])
    lot = int.from_bytes(hashlib.sha256(ticket.encode()).digest(), "big")
    return values.value(lot % len(values.multiples))


def numbers_of(scene: Scene) -> dict[str, Setting]:
    """All that can vary, or be quoted."""
    numbers = {name: setting for name, setting in free_settings(scene).items() if isinstance(setting, Setting)}
    numbers["seed"] = Setting(_("Seed"), _SEED, scene.seed, lambda seed: scene.but(seed=round(seed)))
    return numbers


def grids_of(scene: Scene) -> dict[str, Grid]:
    numbers = numbers_of(scene)
    return {name: grid(span, whole=numbers[name].key.form == "whole") for name, span in scene.vary.items()}


def student_numbers(scene: Scene, student: str) -> dict[str, float]:
    numbers = numbers_of(scene)
    return {
        name: drawn(student, name, span, whole=numbers[name].key.form == "whole") for name, span in scene.vary.items()
    }


def with_numbers(scene: Scene, values: Mapping[str, float]) -> Scene:
    """The scene's own numbers are set before a run's, in whatever order they were typed."""
    for name in sorted(values, key=lambda name: (name.count("."), name)):
        offered = numbers_of(scene)
        if name not in offered:
            raise InputError(unknown(name, offered))
        scene = offered[name].apply(values[name])
    return scene


def check_vary(scene: Scene) -> None:
    offered = numbers_of(scene) if scene.vary else {}
    for name, span in scene.vary.items():
        if name not in offered:
            raise KeyFault(("vary",), unknown(name, offered))
        try:
            _check_span(offered[name], span)
        except InputError as error:
            raise KeyFault(("vary", name), str(error)) from None


def _check_span(setting: Setting, span: Span) -> None:
    values = grid(span, whole=setting.key.form == "whole")
    if len(values.multiples) < 2:
        raise InputError(_("It takes whole numbers, so the span must hold at least two."))
    setting.apply(values.value(0))
    setting.apply(values.value(-1))


def with_fitting_vary(scene: Scene) -> Scene:
    """After an edit, `vary` lets go of a setting that is gone, or that can no longer take its span."""
    offered = numbers_of(scene) if scene.vary else {}
    kept = {}
    for name, span in scene.vary.items():
        with suppress(KeyError, InputError):
            _check_span(offered[name], span)
            kept[name] = span
    return scene if kept == scene.vary else scene.but(vary=kept)
