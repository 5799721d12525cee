"""Edits of a scene's `vary`. Each returns a new scene, whose `vary` fits it."""

from contextlib import suppress

from gdstudio.common.errors import InputError
from gdstudio.common.numerals import rounded
from gdstudio.common.types import Span
from gdstudio.lesson.edits import spliced
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting
from gdstudio.lesson.varying import check_vary, numbers_of


def _checked(scene: Scene, vary: dict[str, Span]) -> Scene:
    scene = scene.but(vary=vary)
    check_vary(scene)
    return scene


def _first_spans(name: str, setting: Setting) -> list[Span]:
    """Near the present value, and failing that, narrower or wherever its slider goes."""
    value = setting.value
    if name.endswith("seed") or not value:
        return [setting.key.usual]
    ends = [sorted((rounded(low * value, 2), rounded(high * value, 2))) for low, high in ((0.7, 1.3), (0.7, 1))]
    return [*((low, high) for low, high in ends), setting.key.usual]


def with_varied(scene: Scene, slot: int, name: str) -> Scene:
    """An empty name empties the slot."""
    entries = list(scene.vary.items())
    if not name or name in scene.vary:
        is_unchanged = slot < len(entries) and entries[slot][0] == name
        return scene if is_unchanged else scene.but(vary=dict(spliced(entries, slot, slot + 1)))
    *preferred, last = _first_spans(name, numbers_of(scene)[name])
    for span in preferred:
        with suppress(InputError):
            return _checked(scene, dict(spliced(entries, slot, slot + 1, (name, span))))
    return _checked(scene, dict(spliced(entries, slot, slot + 1, (name, last))))


def with_span_end(scene: Scene, name: str, end: int, value: float) -> Scene:
    """An end that passes the other takes it along, so that the two can be typed in either order."""
    low, high = scene.vary[name]
    width = high - low
    if end == 0:
        span = value, high if value < high else rounded(value + width, 12)
    else:
        span = low if low < value else _below(value, width, low), value
    return _checked(scene, scene.vary | {name: span})


def _below(value: float, width: float, low: float) -> float:
    """A span that was positive stays so."""
    return rounded(value / 2 if low > 0 and 0 < value <= width else value - width, 12)
