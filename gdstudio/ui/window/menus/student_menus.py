"""The menus of a students' copy. They list what stays, so a new command is off in homework by default."""

from gdstudio.common.i18n import N_
from gdstudio.ui.window.homework.desk import Desk
from gdstudio.ui.window.menus.actions import MENUS
from gdstudio.ui.window.menus.command import Command, Submenu

Entries = tuple[Command | Submenu | None, ...]

# By their titles in `MENUS`, in groups.
_KEPT = {
    "&File": [["New lesson", "Open…", "Open recent"], ["Quit"]],
    "&Edit": [["Undo", "Redo"]],
    "&View": [["Show one pane alone", "Zoom in", "Zoom out", "Reset the view"], ["Digits", "Theme", "Language"]],
    "&Play": [["Play or pause", "Step forward", "Step back", "Restart", "Go to the end"], ["Faster", "Slower"]],
    "&Lesson": [["Course"]],
    "&Help": [["Glossary", "Guide"], ["About Gradient Descent Studio"]],
}
_OWN: dict[str, Entries] = {
    "&File": (
        Command(N_("Save the hand-in…"), lambda bench: Desk.of(bench.session).save_hand_in(), ("Ctrl+S",)),
        Command(N_("Continue from a hand-in…"), lambda bench: Desk.of(bench.session).continue_from()),
    ),
    "&Lesson": (
        Command(
            N_("Next scene"),
            lambda bench: bench.session.go_to(bench.session.document.index + 1),
            ("PgDown", "Ctrl+PgDown"),
        ),
        Command(
            N_("Previous scene"),
            lambda bench: bench.session.go_to(bench.session.document.index - 1),
            ("PgUp", "Ctrl+PgUp"),
        ),
    ),
}


def student_menus() -> dict[str, Entries]:
    known = {entry.title: entry for entries in MENUS.values() for entry in entries if entry}
    menus = {}
    for menu, groups in _KEPT.items():
        entries = list(_OWN.get(menu, ()))
        for titles in groups:
            if entries:
                entries.append(None)
            entries += [known[title] for title in titles]
        menus[menu] = tuple(entries)
    return menus
