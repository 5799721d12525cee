"""The kinds of value that a lesson is made of, each with its check."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, PlainValidator, ValidationError

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import LANGUAGES, _, language
from gdstudio.common.notation import noted
from gdstudio.lesson.built_in_words import are_built_in
from gdstudio.lesson.faults import KeyFault, describe, unknown
from gdstudio.lesson.files.layout import Source
from gdstudio.lesson.limits import MAX_MAGNITUDE, MAX_NAME, MAX_NETWORK_PARAMETERS, MAX_PROSE


class Part(BaseModel):
    """A frozen, checked piece of a lesson."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def of(cls, **keys: Any) -> Self:
        return cls.from_table(keys)

    @classmethod
    def from_table(cls, keys: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(keys)
        except ValidationError as error:
            raise describe(error, cls, keys) from None

    def __getstate__(self) -> dict[Any, Any]:
        """What was worked out from the keys holds compiled code, which does not pickle."""
        return super().__getstate__() | {"__dict__": self._keys() | {"_source": self.source}}

    def _keys(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields}

    @property
    def source(self) -> Source | None:
        """How the part was typed, so that saving can keep that. Edits carry it along, and comparisons ignore it."""
        return self.__dict__.get("_source")

    def take_source(self, source: Source | None) -> None:
        """Only for a part that has just been made."""
        self.__dict__["_source"] = source

    def but(self, **changes: Any) -> Self:
        """A checked copy with some keys changed."""
        changed = self.from_table(self._keys() | changes)
        changed.take_source(self.source)
        return changed


def _whole(value: object) -> object:
    if isinstance(value, np.integer):
        return int(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


Real = Annotated[float, Field(strict=True, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Positive = Annotated[float, Field(strict=True, gt=0, le=MAX_MAGNITUDE)]
NonNegative = Annotated[float, Field(strict=True, ge=0, le=MAX_MAGNITUDE)]
Whole = Annotated[int, Field(strict=True), BeforeValidator(_whole)]
Flag = Annotated[bool, Field(strict=True)]
Seed = Annotated[Whole, Field(ge=0, lt=2**32)]
Point = Annotated[tuple[Real, ...], Field(min_length=1, max_length=MAX_NETWORK_PARAMETERS)]


def one_line(text: str) -> str:
    """Without line breaks, and without the control codes that a terminal would obey."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


@dataclass(frozen=True)
class Text:
    """Words in one language or several. `str` gives the current language, or else English, or else the first."""

    versions: tuple[tuple[str, str], ...] = (("", ""),)

    def __str__(self) -> str:
        """The program's own words follow the lesson's symbol for the rate. A user's stay as they were written."""
        versions = dict(self.versions)
        words = versions.get(language(), versions.get("en", self.versions[0][1]))
        renotated = noted(words)
        return renotated if renotated != words and are_built_in(self.versions) else words

    def __bool__(self) -> bool:
        return bool(str(self))

    def written(self) -> str | dict[str, str]:
        return dict(self.versions) if self.versions[0][0] else self.versions[0][1]

    def edited(self, words: str) -> str | dict[str, str]:
        """The value for this text with the current language's version replaced."""
        return {**dict(self.versions), language(): words} if self.versions[0][0] else words


def _text(value: object, longest: int) -> Text:
    if isinstance(value, Text):
        return value
    versions: dict[str, Any] = value if isinstance(value, dict) and value else {"": value}
    for code, words in versions.items():
        if isinstance(value, dict) and value and not re.fullmatch("[a-z]{2,3}", code):
            raise KeyFault((), unknown(code, LANGUAGES))
        if not isinstance(words, str):
            raise InputError(_("It must be text in quotes, or a table of languages."))
        if len(words) > longest:
            raise InputError(_("It can have at most {limit} characters.").format(limit=longest))
        if re.search(r"[\ud800-\udfff]", words):
            raise InputError(_("It holds a broken character, which cannot be saved."))
    return Text(tuple(sorted(versions.items())))


Title = Annotated[Text, PlainValidator(partial(_text, longest=MAX_NAME)), PlainSerializer(Text.written)]
Prose = Annotated[Text, PlainValidator(partial(_text, longest=MAX_PROSE)), PlainSerializer(Text.written)]
