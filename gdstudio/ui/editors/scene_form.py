"""Authoring: the lesson's scenes, their words, and what each shows in a presentation."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit

from gdstudio.common.i18n import _
from gdstudio.figures.catalogue import pane_title, presented_panes, suits
from gdstudio.lesson import scene_edits
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.settings import all_settings
from gdstudio.lesson.view import PaneName
from gdstudio.lesson.wording import reworded
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import plain_label, row, tool_button
from gdstudio.ui.editors.form import Form

SceneEdit = Callable[[Lesson, int], tuple[Lesson, int]]


def edit_scenes(session: Session, edit: SceneEdit) -> None:
    with session.reporting():
        session.edit_lesson(*edit(session.document.lesson, session.document.index))


def add_scene(session: Session) -> None:
    """What was set up for the new scene has changed the old one too, which may or may not be meant."""
    changed = session.scene
    earlier = session.described
    count = len(session.document.lesson.scene)
    edit_scenes(session, scene_edits.add_scene)
    if len(session.document.lesson.scene) > count and changed != earlier and changed.words == earlier.words:
        restore = partial(scene_edits.restore_scene, changed=changed, earlier=earlier)
        text = _("Your changes are in the new scene, and in the one before it too.")
        session.offered.emit(text, _("Put that one back as it was"), partial(edit_scenes, session, restore))


class SceneForm(Form):
    """The list of scenes, and the open one's words."""

    def build(self) -> None:
        self._title = QLineEdit(maxLength=MAX_NAME)
        self._title.setObjectName("lesson title")
        self._title.setAccessibleName(_("Lesson title"))
        self._title.setPlaceholderText(_("Lesson title"))
        self._title.textEdited.connect(self._retitle)
        self.add(self._title)
        self._list = QListWidget()
        self._list.setObjectName("scenes")
        self._list.setAccessibleName(_("Scenes"))
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setFixedHeight(126)
        self._list.currentRowChanged.connect(self.session.go_to)
        self.add(self._list, self._fill)
        tools: list[tuple[str, str, SceneEdit]] = [
            ("duplicate", _("Duplicate the scene"), scene_edits.duplicate_scene),
            ("remove", _("Delete the scene"), scene_edits.remove_scene),
            ("up", _("Move the scene up"), partial(scene_edits.move_scene, by=-1)),
            ("down", _("Move the scene down"), partial(scene_edits.move_scene, by=1)),
        ]
        buttons = [
            tool_button(self.look, name, text, partial(edit_scenes, self.session, edit)) for name, text, edit in tools
        ]
        add = tool_button(self.look, "add", _("Add the current state as a scene"), partial(add_scene, self.session))
        self.add(row(add, *buttons[:2], None, *buttons[2:], spacing=2))
        self.line("title", _("Title"), lambda: str(self.scene.title), partial(self._worded, "title"))
        for key, label in (("notes", _("Notes")), ("question", _("Question")), ("answer", _("Answer"))):
            self._prose(key, label)
        self._prose("speaker_notes", _("Private notes"))
        self.note(lambda: _("Markdown works, and so does $mathematics$."))

    def _worded(self, key: str, text: str) -> Scene:
        return self.scene.but(**{key: reworded(getattr(self.scene, key), text)})

    def _prose(self, key: str, label: str) -> None:
        editor = QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False)
        editor.setObjectName(key)
        editor.setAccessibleName(label)
        editor.setFixedHeight(72)

        def write() -> None:
            self.apply(editor, lambda: self._worded(key, editor.toPlainText()), editor)
            # The strip shows the notes before the reveal and the answer after it: show what is being written.
            if key in ("notes", "answer") and self.session.revealed != (key == "answer"):
                self.session.reveal(key == "answer")

        editor.textChanged.connect(write)

        def update() -> None:
            if (text := str(getattr(self.scene, key))) != editor.toPlainText():
                editor.blockSignals(True)
                editor.setPlainText(text)
                editor.blockSignals(False)

        self.add(plain_label(label))
        self.add(editor, update)

    def _retitle(self, text: str) -> None:
        document = self.session.document
        with self.session.reporting():
            self.session.edit_lesson(
                document.lesson.but(title=reworded(document.lesson.title, text)), document.index, self._title
            )

    def _fill(self) -> None:
        document = self.session.document
        scenes = self._list
        if self._title.text() != str(document.lesson.title):
            self._title.setText(str(document.lesson.title))
        scenes.blockSignals(True)
        while scenes.count() > len(document.lesson.scene):
            scenes.takeItem(scenes.count() - 1)
        scenes.addItems([""] * (len(document.lesson.scene) - scenes.count()))
        for index, scene in enumerate(document.lesson.scene):
            scenes.item(index).setText(f"{index + 1}. {' '.join(str(scene.title or document.lesson.title).split())}")
        scenes.setCurrentRow(document.index)
        scenes.blockSignals(False)


class PresentationForm(Form):
    """The panes and sliders that the scene shows to a room."""

    def _panes(self) -> list[tuple[str, str]]:
        return [(name, pane_title(name, self.scene)) for name in get_args(PaneName) if suits(name, self.scene)]

    def _sliders(self) -> list[tuple[str, str]]:
        return [(name, setting.label) for name, setting in all_settings(self.scene).items()]

    def shape(self) -> Hashable:
        return tuple(self._panes()), tuple(self._sliders())

    def build(self) -> None:
        self.heading(_("In a presentation"))
        self._slots("panes", 4, _("Pane {number}"), self._panes(), lambda: presented_panes(self.scene))
        self._slots("sliders", 2, _("Slider {number}"), self._sliders(), lambda: list(self.scene.view.sliders))

    def _slots(
        self, key: str, count: int, label: str, titles: list[tuple[str, str]], get: Callable[[], list[str]]
    ) -> None:
        def chosen(slot: int) -> str:
            names = get()
            return names[slot] if slot < len(names) else ""

        def choose(slot: int, name: str) -> Scene:
            names = [name if index == slot else chosen(index) for index in range(count)]
            return with_view(self.scene, **{key: list(dict.fromkeys(filter(None, names)))})

        options = [("", "", _("none")), *(("", name, title) for name, title in titles)]
        for slot in range(count):
            self.choice(
                f"{key} {slot}", label.format(number=slot + 1), options, partial(chosen, slot), partial(choose, slot)
            )
