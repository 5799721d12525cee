"""What a menu is made of, and what its commands act on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtWidgets import QMenu

from gdstudio.session.session import Session
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.exporting import Exporter
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.preferences import PreferenceFile
from gdstudio.ui.window.view_switcher import ViewSwitcher


class Workbench(Protocol):
    """The parts that commands act on."""

    session: Session
    preferences: PreferenceFile
    banners: Banners
    files: LessonFiles
    data: DataSources
    views: ViewSwitcher
    exporter: Exporter

    def set_theme(self, name: str) -> None: ...

    def set_language(self, name: str) -> None: ...

    def close(self) -> bool: ...


@dataclass(frozen=True)
class Command:
    """One thing that a menu item or a key does."""

    title: str
    run: Callable[[Workbench], object]
    keys: tuple[str, ...] = ()
    # The first key reaches the command only if the control in focus has no use for it.
    yielding: bool = False
    enabled: Callable[[Workbench], bool] = lambda bench: True
    # It brings in work that must not be lost with an experiment, so the studio opens for it.
    in_studio: bool = False


@dataclass(frozen=True)
class Submenu:
    """A menu whose items depend on the moment."""

    title: str
    # Called each time the menu opens, on the emptied menu.
    fill: Callable[[Workbench, QMenu], object]
