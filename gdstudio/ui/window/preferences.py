"""What the program remembers between runs. Anything damaged or unwritable falls back to the defaults."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict
from PySide6.QtCore import QStandardPaths

from gdstudio.common.errors import InputError
from gdstudio.common.files import replacing

_MOST_RECENT = 10

State = TypeVar("State", bound=BaseModel)


def state_folder() -> Path:
    """For the preferences, the log and unsaved work."""
    if chosen := os.environ.get("GDSTUDIO_STATE"):
        return Path(chosen)
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "gdstudio"


class Preferences(BaseModel):
    """What the program remembers from one start to the next."""

    model_config = ConfigDict(frozen=True)

    language: Literal["system", "en", "es", "ru"] = "system"
    theme: Literal["system", "light", "dark", "contrast"] = "system"
    recent: tuple[str, ...] = ()
    # By a lesson's path, the identity that it had when it was last assigned as homework.
    assigned: dict[str, str] = {}
    # Qt's saved states, in hexadecimal, by the widget's name.
    layout: tuple[tuple[str, str], ...] = ()


class StateFile(Generic[State]):
    """Read before each change, so that two windows keep each other's."""

    def __init__(self, path: Path, default: State) -> None:
        self._path = path
        self.current = default
        self.current = self.stored()

    def stored(self) -> State:
        try:
            return self.current.model_validate_json(self._path.read_bytes())
        except (OSError, ValueError):
            return self.current

    def set(self, **changes: object) -> None:
        self.current = self.current.model_copy(update=changes)
        stored = self.stored().model_copy(update=changes)
        with suppress(OSError, InputError, ValueError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as scratch:
                scratch.write_text(stored.model_dump_json(indent=1), encoding="utf-8")


class PreferenceFile(StateFile[Preferences]):
    """The preferences, and the file that they are kept in."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "preferences.json", Preferences())

    def remember(self, path: Path) -> None:
        self.set(recent=tuple(dict.fromkeys([str(path.absolute()), *self.stored().recent]))[:_MOST_RECENT])

    def assigned(self, path: Path) -> str:
        return self.stored().assigned.get(os.path.realpath(path), "")

    def note_assigned(self, path: Path, identity: str) -> None:
        """An empty identity forgets the file."""
        noted = self.stored().assigned | {os.path.realpath(path): identity}
        self.set(assigned={name: known for name, known in noted.items() if known})
