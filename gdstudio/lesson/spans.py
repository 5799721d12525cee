"""A scene's `vary` as it is written. `varying` holds it against the rest of the scene."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.limits import MAX_VARIED
from gdstudio.lesson.view import Interval


def _flat(spans: object) -> object:
    """TOML reads a name with a point as a table, unless it is quoted."""
    if isinstance(spans, dict) and any(isinstance(span, dict) for span in spans.values()):
        raise InputError(_('Put each name in quotes, and its span in square brackets: "start.1" = [-3, -1].'))
    return spans


Vary = Annotated[dict[str, Interval], Field(max_length=MAX_VARIED), BeforeValidator(_flat)]
