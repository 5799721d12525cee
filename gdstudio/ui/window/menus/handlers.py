"""What the menus' commands do, where that takes more than a line."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from gdstudio.analysis.range_test.scenes import add_range_test
from gdstudio.common.i18n import LANGUAGES, _
from gdstudio.common.numerals import ALL_DIGITS, FEW_DIGITS, reading_digits, set_reading_digits
from gdstudio.figures.catalogue import pane_title
from gdstudio.lesson import edits
from gdstudio.lesson.editing import scene_edits
from gdstudio.plotting.look import THEMES
from gdstudio.session.session import Session
from gdstudio.ui.editors.scene_list import add_scene, move_scene
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.menus.command import Workbench
from gdstudio.ui.window.view_menus import add_choices

if TYPE_CHECKING:
    from gdstudio.ui.window.marks.commands import Marking


def fill_themes(bench: Workbench, menu: QMenu) -> None:
    titles = {"system": _("As the system")} | {name: _(theme.title) for name, theme in THEMES.items()}
    add_choices(menu, titles, bench.preferences.current.theme, bench.set_theme)


def fill_languages(bench: Workbench, menu: QMenu) -> None:
    add_choices(
        menu, {"system": _("As the system")} | LANGUAGES, bench.preferences.current.language, bench.set_language
    )


def fill_symbols(bench: Workbench, menu: QMenu) -> None:
    from gdstudio.ui.window.menus.symbol_menu import fill_symbol_menu

    fill_symbol_menu(menu, bench.session, partial(bench.views.set_studying, False))


def edit_figure(bench: Workbench) -> None:
    from gdstudio.ui.editors.figure_form import show_figure_dialog

    show_figure_dialog(bench.session, bench.views.look, bench.views.current)


def fill_panes(bench: Workbench, menu: QMenu) -> None:
    for number, card in enumerate(bench.views.current.board.cards, 1):
        menu.addAction(
            f"{pane_title(card.pane.name, bench.session.scene)}\t{number}",
            partial(bench.views.current.board.toggle, card),
        )


def zoom(bench: Workbench, factor: float) -> None:
    bench.views.current.board.cards[0].pane.zoom_by(factor)


def nudge(bench: Workbench, right: int, down: int) -> None:
    bench.views.current.board.cards[0].pane.nudge(right, down)


def show_alone(bench: Workbench, number: int) -> None:
    bench.views.current.board.toggle_number(number)


def branch(session: Session) -> None:
    scene = session.scene
    session.edit(edits.branch_run(scene, scene.selected, session.playback.step))


def pin(session: Session) -> None:
    session.edit(edits.pin_run(session.scene, session.scene.selected))


def is_experimenting(bench: Workbench) -> bool:
    return bench.session.experimenting


def is_editing(bench: Workbench) -> bool:
    return not bench.session.exploring


def move_open_scene(bench: Workbench, by: int) -> None:
    if is_editing(bench):
        move_scene(bench.session, by)


def add_current_scene(session: Session) -> None:
    """An experiment goes into the new scene alone."""
    if not session.exploring:
        add_scene(session)
        return
    document = session.document
    added = scene_edits.add_scene(document.lesson, document.index)
    session.edit_lesson(*scene_edits.restore_scene(*added, changed=session.scene, earlier=session.authored))
    session.keep_experiment()


def insert_scenes(bench: Workbench) -> None:
    from gdstudio.ui.dialogs.scene_picker import ScenePicker

    ScenePicker(bench.session, bench.views.look, bench.banners.window).open()


def start_range_test(session: Session) -> None:
    session.scene.require_race()
    session.edit_lesson(*add_range_test(session.document.lesson, session.document.index))
    session.playback.seek(0)
    session.playback.toggle()


def fill_digits(bench: Workbench, menu: QMenu) -> None:
    def choose(digits: str) -> None:
        set_reading_digits(int(digits))
        for pane in bench.banners.window.findChildren(Pane):
            pane.invalidate()

    titles = {str(FEW_DIGITS): _("Three or four"), str(ALL_DIGITS): _("As many as fit")}
    add_choices(menu, titles, str(reading_digits()), choose)


def marking(bench: Workbench) -> "Marking":
    from gdstudio.ui.window.marks.commands import Marking

    return Marking(bench.session, bench.banners, bench.files)


def assign(bench: Workbench) -> None:
    from gdstudio.ui.window.homework.assigning import Assigner

    Assigner(bench.session, bench.files, bench.banners).start()


def show_about(bench: Workbench) -> None:
    from gdstudio.ui.dialogs.about import AboutBox

    AboutBox(bench.banners.window).open()
