"""Builds the menu bar and the shortcuts from the table of actions."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from gdstudio.common.i18n import _
from gdstudio.ui.controls.typing_keys import finish_typing
from gdstudio.ui.window.menus.actions import KEYS, MENUS
from gdstudio.ui.window.menus.command import Command, Submenu, Workbench


def _table(bench: Workbench) -> dict[str, tuple[Command | Submenu | None, ...]]:
    if not bench.session.sealed:
        return MENUS
    from gdstudio.ui.window.menus.student_menus import student_menus

    return student_menus()


class Menus(QObject):
    """The menu bar, and the keys of all commands."""

    def __init__(self, window: QWidget, bench: Workbench) -> None:
        super().__init__(window)
        self._window = window
        self._bench = bench
        self._yielding: dict[str, QAction] = {}
        self._commands: dict[QAction, Command] = {}
        self.bar = QMenuBar()
        for title, entries in _table(bench).items():
            menu = QMenu(_(title), self.bar)
            self.bar.addMenu(menu)
            menu.aboutToShow.connect(partial(self._enable, opening=True))
            menu.aboutToHide.connect(partial(self._enable, opening=False))
            for entry in entries:
                if isinstance(entry, Submenu):
                    submenu = QMenu(_(entry.title), menu)
                    submenu.aboutToShow.connect(partial(self._fill, submenu, entry))
                    menu.addMenu(submenu)
                elif entry:
                    menu.addAction(self._action(entry))
                else:
                    menu.addSeparator()
        for command in KEYS:
            self._action(command)

    def _action(self, command: Command) -> QAction:
        action = QAction(_(command.title) if command.title else "", self)
        action.setObjectName(command.title)
        action.triggered.connect(partial(self._run, command))
        if command.yielding:
            key = QKeySequence(command.keys[0])
            action.setText(f"{action.text()}\t{key.toString(QKeySequence.SequenceFormat.NativeText)}")
            self._yielding[key.toString()] = action
        shortcuts = command.keys[1:] if command.yielding else command.keys
        action.setShortcuts([QKeySequence(key) for key in shortcuts])
        # On the window itself, so that the keys work while a presentation hides the menus.
        self._window.addAction(action)
        self._commands[action] = command
        return action

    def _run(self, command: Command, checked: bool = False) -> None:
        finish_typing()
        if self._bench.views.blank_screen.lift():
            return  # any command on a blank screen only brings the picture back
        self._bench.views.leave_home()
        if command.in_studio:
            self._bench.views.set_studying(False)
        with self._bench.session.reporting():
            command.run(self._bench)

    def _fill(self, menu: QMenu, entry: Submenu) -> None:
        menu.clear()
        entry.fill(self._bench, menu)

    def _enable(self, *, opening: bool) -> None:
        """Commands are greyed only while a menu shows them; out of turn, they do nothing."""
        for action, command in self._commands.items():
            action.setEnabled(not opening or command.enabled(self._bench))

    def take_key(self, event: QKeyEvent) -> bool:
        plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if plain and (action := self._yielding.get(QKeySequence(event.key()).toString())):
            action.trigger()
            return True
        return False

    def remove(self) -> None:
        for action in self._commands:
            self._window.removeAction(action)
        self.deleteLater()
