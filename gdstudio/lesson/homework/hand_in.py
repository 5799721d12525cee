"""A hand-in: one student's responses, and no results."""

import io
import re
from pathlib import Path
from typing import Annotated, Any, Self

import rtoml
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from gdstudio.common.errors import InputError
from gdstudio.common.files import replacing
from gdstudio.common.i18n import _
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.files.spelling import pair_text
from gdstudio.lesson.limits import MAX_NAME, MAX_SCENES
from gdstudio.lesson.model import FORMAT
from gdstudio.lesson.values import Part, Whole, one_line
from gdstudio.lesson.varying import MAX_ID, student_key

HAND_IN_SUFFIX = ".gdanswers"
MAX_HAND_IN_BYTES = 256 * 2**10
# Normalizing a long run of accents takes minutes, so the length is looked at first.
_LONGEST_TYPED_ID = 10 * MAX_ID
# Levels of tables and lists. A drawn schedule's points lie at the seventh.
_DEEPEST = 12
# The TOML library bounds the depth of brackets and of each dotted key, but their product can overflow a thread's stack.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{8}}[=\]]")


def _student(student: str) -> str:
    if len(student.strip()) > _LONGEST_TYPED_ID:
        raise InputError(_("A student's id can have at most {limit} characters.").format(limit=MAX_ID))
    student_key(student)
    return student.strip()


def _digits(student: object) -> object:
    """An id of digits may be typed without quotes."""
    return str(student) if type(student) is int else student


class SceneResponse(Part):
    """The response to one scene's task. Its value is judged by marking, so a malformed one is merely wrong."""

    model_config = ConfigDict(extra="ignore")

    # From 1.
    scene: Annotated[Whole, Field(ge=1, le=MAX_SCENES)]
    choice: Any = None
    number: Any = None
    point: Any = None
    settings: Any = None

    @property
    def given(self) -> dict[str, object]:
        """As a task's check takes it."""
        return {key: value for key, value in self._keys().items() if key != "scene" and value is not None}


class HandIn(Part):
    """What a `.gdanswers` file holds."""

    model_config = ConfigDict(extra="ignore")

    format: Annotated[Whole, Field(ge=1, le=FORMAT)] = FORMAT
    # As it was typed; `student_key` compares ids.
    student: Annotated[str, Field(strict=True), BeforeValidator(_digits), AfterValidator(_student)]
    # The assignment's identity and title. A hand-in that was typed may lack them.
    assignment: Annotated[str, Field(max_length=MAX_NAME)] = ""
    title: Annotated[str, Field(max_length=MAX_NAME)] = ""
    response: Annotated[tuple[SceneResponse, ...], Field(max_length=MAX_SCENES)] = ()

    @property
    def responses(self) -> dict[int, dict[str, object]]:
        """By the scene's number."""
        return {response.scene: response.given for response in self.response}

    def with_response(self, scene: int, given: dict[str, object]) -> Self:
        """An empty response withdraws the scene's."""
        responses = self.responses | {scene: given}
        return self.but(response=[{"scene": number, **keys} for number, keys in sorted(responses.items()) if keys])

    @model_validator(mode="after")
    def _check(self) -> Self:
        scenes = [response.scene for response in self.response]
        for scene in scenes:
            if scenes.count(scene) > 1:
                raise KeyFault(("response",), _("Scene {number} has more than one response.").format(number=scene))
        return self


def parse_hand_in(data: bytes) -> HandIn:
    if len(data) > MAX_HAND_IN_BYTES:
        raise InputError(_("A hand-in can have at most {limit} kB.").format(limit=MAX_HAND_IN_BYTES >> 10))
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(_("This is not a hand-in: it is not UTF-8 text.")) from None
    table = _table(text)
    if not table:
        raise InputError(_("The file is empty."))
    if "scene" in table and "student" not in table:
        raise lesson_instead()
    return HandIn.from_table(table)


def _table(text: str) -> dict[str, Any]:
    too_deep = InputError(_("This is not a hand-in: its keys are nested too deeply."))
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        table = rtoml.loads(text)
    except ValueError as error:
        raise InputError(_("This is not a hand-in: {cause}").format(cause=one_line(str(error)[:200]))) from None
    if _is_deeper(table, _DEEPEST):
        raise too_deep
    return table


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    entries = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(entry, levels - 1) for entry in entries)


def lesson_instead() -> InputError:
    return InputError(_("This is a lesson, not a hand-in. Ask for the {suffix} file.").format(suffix=HAND_IN_SUFFIX))


def read_hand_in(path: Path) -> HandIn:
    try:
        with path.open("rb") as file:
            return parse_hand_in(file.read(MAX_HAND_IN_BYTES + 1))
    except OSError as error:
        raise InputError(_("The file cannot be read: {cause}").format(cause=error.strerror)) from None


def hand_in_text(hand_in: HandIn) -> str:
    heading = hand_in.model_dump(exclude={"response"})
    lines = [pair_text((key,), value) for key, value in heading.items() if value]
    for scene, given in hand_in.responses.items():
        lines += ["", "[[response]]", f"scene = {scene}"]
        lines += [pair_text((key,), value) for key, value in given.items()]
    return "\n".join(lines) + "\n"


def write_hand_in(hand_in: HandIn, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(hand_in_text(hand_in).encode())
