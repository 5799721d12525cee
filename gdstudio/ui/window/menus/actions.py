"""The one table of menus, commands and keys."""

import sys
from functools import partial
from typing import Literal

from gdstudio.common.i18n import N_, _
from gdstudio.lesson import edits
from gdstudio.session import lecture
from gdstudio.ui.editors.scene_list import add_slide
from gdstudio.ui.window.board.transport import extend, set_speed, step_by
from gdstudio.ui.window.fair_race import start_fair_race
from gdstudio.ui.window.menus import handlers
from gdstudio.ui.window.menus.command import Command, Submenu, Workbench
from gdstudio.ui.window.view_menus import fill_layers_menu, fill_lower_menu, reset_view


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
        Command(N_("Assign as homework…"), handlers.assign),
        Command(N_("Print variants…"), lambda bench: handlers.marking(bench).print_variants()),
        Command(N_("Mark a folder of hand-ins…"), lambda bench: handlers.marking(bench).choose_folder()),
        Command(N_("Mark a zip or files…"), lambda bench: handlers.marking(bench).choose_files()),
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
        Command(N_("Branch the run at this step"), lambda bench: handlers.branch(bench.session), ("Ctrl+B",)),
        Command(N_("Pin the trail as a ghost"), lambda bench: handlers.pin(bench.session), ("Ctrl+G",)),
        Command(
            N_("Fair race: tune every rate"), lambda bench: start_fair_race(bench.session, bench.banners), ("Ctrl+T",)
        ),
        Command(N_("Rate range test"), lambda bench: handlers.start_range_test(bench.session), ("Ctrl+L",)),
    ),
    N_("&View"): (
        Submenu(N_("Layers"), lambda bench, menu: fill_layers_menu(menu, bench.session)),
        Submenu(N_("Below the loss"), lambda bench, menu: fill_lower_menu(menu, bench.session)),
        Submenu(N_("Show one pane alone"), handlers.fill_panes),
        Command(N_("Zoom in"), lambda bench: handlers.zoom(bench, 1.5), ("Ctrl++", "Ctrl+=")),
        Command(N_("Zoom out"), lambda bench: handlers.zoom(bench, 1 / 1.5), ("Ctrl+-",)),
        Command(N_("Reset the view"), lambda bench: reset_view(bench.session), ("0", "Ctrl+0")),
        Command(N_("Axes and contours…"), handlers.edit_figure, in_studio=True),
        None,
        Submenu(N_("Digits"), handlers.fill_digits),
        Submenu(N_("Theme"), handlers.fill_themes),
        Submenu(N_("Language"), handlers.fill_languages),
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
            N_("Reset the scene"),
            lambda bench: bench.session.reset(),
            ("Ctrl+Backspace",),
            enabled=handlers.is_experimenting,
        ),
        Command(
            N_("Keep the changes in the lesson"),
            lambda bench: bench.session.keep_experiment(),
            ("Ctrl+Shift+K",),
            enabled=handlers.is_experimenting,
        ),
        Command(
            N_("Add the current state as a scene"),
            lambda bench: handlers.add_current_scene(bench.session),
            add_scene_keys(sys.platform),
        ),
        Command(
            N_("Add a slide"),
            lambda bench: add_slide(bench.session, bench.views.current),
            ("Ctrl+Shift+M",),
            in_studio=True,
        ),
        Command(N_("Insert scenes from a lesson…"), handlers.insert_scenes, ("Ctrl+I",), in_studio=True),
        Command(
            N_("Move the scene up"), partial(handlers.move_open_scene, by=-1), ("Ctrl+Up",), enabled=handlers.is_editing
        ),
        Command(
            N_("Move the scene down"),
            partial(handlers.move_open_scene, by=1),
            ("Ctrl+Down",),
            enabled=handlers.is_editing,
        ),
        Submenu(N_("Symbol for the rate"), handlers.fill_symbols),
    ),
    N_("&Help"): (
        Command(N_("Glossary"), partial(_help, page="glossary"), ("F1", "Ctrl+/")),
        Command(N_("Keys"), partial(_help, page="keys")),
        Command(N_("Guide"), partial(_help, page="guide")),
        None,
        Command(N_("About Gradient Descent Studio"), handlers.show_about),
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
    *(Command("", partial(handlers.show_alone, number=number), (str(number),)) for number in range(1, 5)),
    *(
        Command("", partial(handlers.nudge, right=right, down=down), (f"Shift+{key}",))
        for key, right, down in (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1))
    ),
)
