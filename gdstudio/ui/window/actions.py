"""The one table of menus, commands and keys."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal, Protocol

from PySide6.QtWidgets import QMenu

from gdstudio.analysis.range_test.scenes import add_range_test
from gdstudio.common.i18n import LANGUAGES, N_, _
from gdstudio.common.numerals import ALL_DIGITS, FEW_DIGITS, reading_digits, set_reading_digits
from gdstudio.figures.catalogue import pane_title
from gdstudio.lesson import edits, scene_edits
from gdstudio.plotting.look import THEMES
from gdstudio.session import lecture
from gdstudio.session.session import Session
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.editors.scene_list import add_scene, add_slide, move_scene
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.exporting import Exporter
from gdstudio.ui.window.fair_race import start_fair_race
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.preferences import PreferenceFile
from gdstudio.ui.window.transport import extend, set_speed, step_by
from gdstudio.ui.window.view_menus import add_choices, fill_layers_menu, fill_lower_menu, reset_view
from gdstudio.ui.window.view_switcher import ViewSwitcher

if TYPE_CHECKING:
    from gdstudio.ui.window.marks.commands import Marking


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


def _themes(bench: Workbench, menu: QMenu) -> None:
    titles = {"system": _("As the system")} | {name: _(theme.title) for name, theme in THEMES.items()}
    add_choices(menu, titles, bench.preferences.current.theme, bench.set_theme)


def _languages(bench: Workbench, menu: QMenu) -> None:
    add_choices(
        menu, {"system": _("As the system")} | LANGUAGES, bench.preferences.current.language, bench.set_language
    )


def _symbols(bench: Workbench, menu: QMenu) -> None:
    from gdstudio.ui.window.symbol_menu import fill_symbol_menu

    fill_symbol_menu(menu, bench.session, partial(bench.views.set_studying, False))


def _edit_figure(bench: Workbench) -> None:
    from gdstudio.ui.editors.figure_form import show_figure_dialog

    show_figure_dialog(bench.session, bench.views.look, bench.views.current)


def _enlarge(bench: Workbench, menu: QMenu) -> None:
    for number, card in enumerate(bench.views.current.board.cards, 1):
        menu.addAction(
            f"{pane_title(card.pane.name, bench.session.scene)}\t{number}",
            partial(bench.views.current.board.toggle, card),
        )


def _zoom(bench: Workbench, factor: float) -> None:
    bench.views.current.board.cards[0].pane.zoom_by(factor)


def _nudge(bench: Workbench, right: int, down: int) -> None:
    bench.views.current.board.cards[0].pane.nudge(right, down)


def _show_alone(bench: Workbench, number: int) -> None:
    bench.views.current.board.toggle_number(number)


def _branch(session: Session) -> None:
    scene = session.scene
    session.edit(edits.branch_run(scene, scene.selected, session.playback.step))


def _pin(session: Session) -> None:
    session.edit(edits.pin_run(session.scene, session.scene.selected))


def _experimenting(bench: Workbench) -> bool:
    return bench.session.experimenting


def _editing(bench: Workbench) -> bool:
    return not bench.session.exploring


def _move_scene(bench: Workbench, by: int) -> None:
    if _editing(bench):
        move_scene(bench.session, by)


def _add_scene(session: Session) -> None:
    """An experiment goes into the new scene alone."""
    if not session.exploring:
        add_scene(session)
        return
    document = session.document
    added = scene_edits.add_scene(document.lesson, document.index)
    session.edit_lesson(*scene_edits.restore_scene(*added, changed=session.scene, earlier=session.authored))
    session.keep_experiment()


def _insert_scenes(bench: Workbench) -> None:
    from gdstudio.ui.dialogs.scene_picker import ScenePicker

    ScenePicker(bench.session, bench.views.look, bench.banners.window).open()


def _test_range(session: Session) -> None:
    session.scene.require_race()
    session.edit_lesson(*add_range_test(session.document.lesson, session.document.index))
    session.playback.seek(0)
    session.playback.toggle()


def _digits(bench: Workbench, menu: QMenu) -> None:
    def choose(digits: str) -> None:
        set_reading_digits(int(digits))
        for pane in bench.banners.window.findChildren(Pane):
            pane.invalidate()

    titles = {str(FEW_DIGITS): _("Three or four"), str(ALL_DIGITS): _("As many as fit")}
    add_choices(menu, titles, str(reading_digits()), choose)


def _key_table() -> dict[str, list[tuple[str, tuple[str, ...]]]]:
    """Every command that has a key, under its menu's title."""
    table = {}
    for menu, entries in MENUS.items():
        commands = [entry for entry in entries if isinstance(entry, Command) and entry.keys]
        table[_(menu).replace("&", "")] = [(_(command.title), command.keys) for command in commands]
    table[_("While presenting")] = [
        (_("Go on: play, reveal, next scene"), ("Right", "Down", "PgDown")),
        (_("Go back"), ("Left", "Up", "PgUp")),
        (_("Step forward"), ("Alt+Right",)),
        (_("Step back"), ("Alt+Left",)),
        *((_(command.title), command.keys) for command in _PRESENTING),
    ]
    table[_("Panes")] = [
        (_("Show one pane alone"), ("1", "2", "3", "4")),
        (_("Pan, or orbit in 3D"), ("Shift+Left", "Shift+Right", "Shift+Up", "Shift+Down")),
        (_("Leave a field, a pane or the presentation"), ("Esc",)),
    ]
    return table


def _help(bench: Workbench, page: Literal["glossary", "keys", "guide"]) -> None:
    from gdstudio.ui.dialogs.help import HelpWindow

    window = bench.banners.window
    for earlier in window.findChildren(HelpWindow):
        earlier.close()
    HelpWindow(window, _key_table(), page).show()


def marking(bench: Workbench) -> "Marking":
    from gdstudio.ui.window.marks.commands import Marking

    return Marking(bench.session, bench.banners, bench.files)


def _assign(bench: Workbench) -> None:
    from gdstudio.ui.window.homework.assigning import Assigner

    Assigner(bench.session, bench.files, bench.banners).start()


def _about(bench: Workbench) -> None:
    from gdstudio.ui.dialogs.about import AboutBox

    AboutBox(bench.banners.window).open()


def add_scene_keys(platform: str) -> tuple[str, ...]:
    """Qt's Ctrl is a Mac's Command key, and there Command+M minimizes the window."""
    return ("Ctrl+Shift+N",) if platform == "darwin" else ("Ctrl+M", "Ctrl+Shift+N")


# A function key, Page Down, Home and their like have a second key, as a laptop needs Fn for them.
# A Cyrillic letter is what the same key, or a clicker, sends under a Russian layout.
MENUS: dict[str, tuple[Command | Submenu | None, ...]] = {
    N_("&File"): (
        Command(N_("New lesson"), lambda bench: bench.files.new(), ("Ctrl+N",)),
        Command(N_("Open…"), lambda bench: bench.files.choose(), ("Ctrl+O",)),
        Submenu(N_("Open recent"), lambda bench, menu: bench.files.fill_recent(menu)),
        Command(N_("Save"), lambda bench: bench.files.save(), ("Ctrl+S",)),
        Command(N_("Save as…"), lambda bench: bench.files.save_as(), ("Ctrl+Shift+S",)),
        Command(N_("Export…"), lambda bench: bench.exporter.open_dialog(), ("Ctrl+E",)),
        None,
        Submenu(N_("Ready assignments"), lambda bench, menu: bench.files.fill_assignments(menu)),
        Command(N_("Assign as homework…"), _assign),
        Command(N_("Print variants…"), lambda bench: marking(bench).print_variants()),
        Command(N_("Mark a folder of hand-ins…"), lambda bench: marking(bench).choose_folder()),
        Command(N_("Mark a zip or files…"), lambda bench: marking(bench).choose_files()),
        None,
        Command(N_("Choose a problem…"), lambda bench: bench.data.pick_problem(), ("Ctrl+P",), in_studio=True),
        Command(N_("Open data…"), lambda bench: bench.data.choose_file(), ("Ctrl+Shift+O",), in_studio=True),
        None,
        Command(N_("Quit"), lambda bench: bench.close(), ("Ctrl+Q",)),
    ),
    N_("&Edit"): (
        Command(
            N_("Undo"),
            lambda bench: bench.session.undo(),
            ("Ctrl+Z",),
            enabled=lambda bench: bench.session.document.can_undo,
        ),
        Command(
            N_("Redo"),
            lambda bench: bench.session.redo(),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            enabled=lambda bench: bench.session.document.can_redo,
        ),
        None,
        Command(N_("Copy picture"), lambda bench: bench.exporter.copy_picture(), ("Ctrl+Shift+C",)),
        Command(N_("Paste data"), lambda bench: bench.data.paste(), ("Ctrl+V",), in_studio=True),
        None,
        Command(N_("Add a run"), lambda bench: bench.session.edit(edits.new_run(bench.session.scene)), ("Ctrl+R",)),
        Command(N_("Branch the run at this step"), lambda bench: _branch(bench.session), ("Ctrl+B",)),
        Command(N_("Pin the trail as a ghost"), lambda bench: _pin(bench.session), ("Ctrl+G",)),
        Command(
            N_("Fair race: tune every rate"), lambda bench: start_fair_race(bench.session, bench.banners), ("Ctrl+T",)
        ),
        Command(N_("Rate range test"), lambda bench: _test_range(bench.session), ("Ctrl+L",)),
    ),
    N_("&View"): (
        Submenu(N_("Layers"), lambda bench, menu: fill_layers_menu(menu, bench.session)),
        Submenu(N_("Below the loss"), lambda bench, menu: fill_lower_menu(menu, bench.session)),
        Submenu(N_("Show one pane alone"), _enlarge),
        Command(N_("Zoom in"), lambda bench: _zoom(bench, 1.5), ("Ctrl++", "Ctrl+=")),
        Command(N_("Zoom out"), lambda bench: _zoom(bench, 1 / 1.5), ("Ctrl+-",)),
        Command(N_("Reset the view"), lambda bench: reset_view(bench.session), ("0", "Ctrl+0")),
        Command(N_("Axes and contours…"), _edit_figure, in_studio=True),
        None,
        Submenu(N_("Digits"), _digits),
        Submenu(N_("Theme"), _themes),
        Submenu(N_("Language"), _languages),
    ),
    N_("&Play"): (
        Command(N_("Play or pause"), lambda bench: bench.session.playback.toggle(), ("Space",), yielding=True),
        Command(N_("Step forward"), lambda bench: step_by(bench.session, 1), ("Right", "Alt+Right"), yielding=True),
        Command(N_("Step back"), lambda bench: step_by(bench.session, -1), ("Left", "Alt+Left"), yielding=True),
        Command(N_("Restart"), lambda bench: bench.session.playback.seek(0), ("Home", "Alt+Up"), yielding=True),
        Command(
            N_("Go to the end"),
            lambda bench: step_by(bench.session, bench.session.scene.steps),
            ("End", "Alt+Down"),
            yielding=True,
        ),
        Command(N_("Extend the race"), lambda bench: extend(bench.session), ("E", "У")),
        None,
        Command(
            N_("Faster"), lambda bench: set_speed(bench.session, 2 * bench.session.scene.steps_per_second), ("+", "=")
        ),
        Command(N_("Slower"), lambda bench: set_speed(bench.session, bench.session.scene.steps_per_second / 2), ("-",)),
    ),
    N_("&Lesson"): (
        Command(N_("Course"), lambda bench: bench.views.show_home(), ("Ctrl+K",)),
        Submenu(N_("Built-in lessons"), lambda bench, menu: bench.files.fill_built_in(menu)),
        None,
        Command(N_("Study view or editors"), lambda bench: bench.views.toggle_studying(), ("F4", "Ctrl+Shift+E")),
        Command(N_("Present"), lambda bench: bench.views.set_presenting(True), ("F5", "Shift+F5", "Ctrl+Return")),
        Command(N_("Go on: play, reveal, next scene"), lambda bench: bench.views.go_on(), ("PgDown", "N", "Т")),
        Command(N_("Go back"), lambda bench: lecture.retreat(bench.session), ("PgUp", "Shift+N", "Shift+Т")),
        Command(N_("Reveal"), lambda bench: lecture.toggle_answer(bench.session), ("R", "К")),
        Command(
            N_("Blank the screen"),
            lambda bench: bench.views.blank_screen.show(),
            ("B", ".", "И", "Ю"),
            enabled=lambda bench: bench.session.presenting,
        ),
        None,
        Command(
            N_("Next scene"),
            lambda bench: bench.session.go_to(bench.session.document.index + 1),
            ("Ctrl+PgDown", "Ctrl+Right"),
        ),
        Command(
            N_("Previous scene"),
            lambda bench: bench.session.go_to(bench.session.document.index - 1),
            ("Ctrl+PgUp", "Ctrl+Left"),
        ),
        None,
        Command(
            N_("Reset the scene"), lambda bench: bench.session.reset(), ("Ctrl+Backspace",), enabled=_experimenting
        ),
        Command(
            N_("Keep the changes in the lesson"),
            lambda bench: bench.session.keep_experiment(),
            ("Ctrl+Shift+K",),
            enabled=_experimenting,
        ),
        Command(
            N_("Add the current state as a scene"),
            lambda bench: _add_scene(bench.session),
            add_scene_keys(sys.platform),
        ),
        Command(
            N_("Add a slide"),
            lambda bench: add_slide(bench.session, bench.views.current),
            ("Ctrl+Shift+M",),
            in_studio=True,
        ),
        Command(N_("Insert scenes from a lesson…"), _insert_scenes, ("Ctrl+I",), in_studio=True),
        Command(N_("Move the scene up"), partial(_move_scene, by=-1), ("Ctrl+Up",), enabled=_editing),
        Command(N_("Move the scene down"), partial(_move_scene, by=1), ("Ctrl+Down",), enabled=_editing),
        Submenu(N_("Symbol for the rate"), _symbols),
    ),
    N_("&Help"): (
        Command(N_("Glossary"), partial(_help, page="glossary"), ("F1", "Ctrl+/")),
        Command(N_("Keys"), partial(_help, page="keys")),
        Command(N_("Guide"), partial(_help, page="guide")),
        None,
        Command(N_("About Gradient Descent Studio"), _about),
    ),
}

_PRESENTING = (
    Command(N_("Pointer"), lambda bench: bench.views.toggle_tool("pointer"), ("L", "Д")),
    Command(N_("Pen"), lambda bench: bench.views.toggle_tool("pen"), ("P", "З")),
    Command(N_("Wipe the drawing"), lambda bench: bench.views.wipe_drawing(), ("W", "Ц")),
    Command(N_("Swap the screens"), lambda bench: bench.views.swap_screens(), ("S", "Ы")),
)
_MINIMIZE = Command("", lambda bench: bench.banners.window.showMinimized(), ("Ctrl+M",))

# Commands that stand in no menu.
KEYS = (
    *_PRESENTING,
    *((_MINIMIZE,) if sys.platform == "darwin" else ()),
    Command(N_("Leave the presentation"), lambda bench: bench.views.set_presenting(False)),
    Command("", lambda bench: bench.views.escape(), ("Esc",), yielding=True),
    *(Command("", partial(_show_alone, number=number), (str(number),)) for number in range(1, 5)),
    *(
        Command("", partial(_nudge, right=right, down=down), (f"Shift+{key}",))
        for key, right, down in (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1))
    ),
)
