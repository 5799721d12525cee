"""The menu that gives a lesson its course's symbol for the rate."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu

from gdstudio.common.i18n import _
from gdstudio.common.notation import PRIME, RATE_SYMBOLS
from gdstudio.formula.names import name_text
from gdstudio.session.session import Session
from gdstudio.ui.window.view_menus import add_choices


def fill_symbol_menu(menu: QMenu, session: Session, open_studio: Callable[[], object]) -> None:
    def choose(symbol: str) -> None:
        if symbol == session.document.lesson.rate_symbol:
            return
        open_studio()  # or the choice would be lost with the experiment
        document = session.document
        session.edit_lesson(document.lesson.but(rate_symbol=symbol), document.index)
        _tell_of_clash(session)

    titles = {symbol: f"{symbol}  {word}" for symbol, word in RATE_SYMBOLS.items()}
    add_choices(menu, titles, session.document.lesson.rate_symbol, choose)


def _tell_of_clash(session: Session) -> None:
    for number, scene in enumerate(session.document.lesson.scene, 1):
        for name in (*scene.problem.parameters, *scene.problem.constants):
            if PRIME in name_text(name):
                text = _("Scene {number} has its own “{name}”. To tell it from the rate, it is shown as {shown}.")
                session.notified.emit(text.format(number=number, name=name, shown=name_text(name)))
                return
