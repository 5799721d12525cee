"""Authoring: a scene's words, and what it shows in a presentation."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gdstudio.common.i18n import N_, _
from gdstudio.figures.catalogue import pane_title, presented_panes, suits
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.limits import MAX_PANES
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import all_settings
from gdstudio.lesson.view import PaneName
from gdstudio.lesson.wording import reworded
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import plain_label
from gdstudio.ui.editors.form import Form, fold_button
from gdstudio.ui.editors.picture_form import PictureForm

_TEXT_HEIGHT = 72
_SLIDE_TEXT_HEIGHT = 150
_SECRETS = {"answer": N_("Edit the answer"), "speaker_notes": N_("Edit the private notes")}


class SceneForm(Form):
    """The open scene's words. The answer is folded until the reveal, and private notes until they are asked for."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        # The secret words that the author has asked for, or is writing, in the open scene.
        self._unfolded: set[str] = set()
        self._place: object = None
        session.changed.connect(self._fold_for_the_room)

    def _fold_for_the_room(self) -> None:
        """A presentation may end with this form on the projector."""
        if self.session.presenting:
            self._unfolded.discard("speaker_notes")

    def shape(self) -> Hashable:
        return self.scene.is_slide

    def build(self) -> None:
        self.line("title", _("Title"), lambda: str(self.scene.title), partial(self._worded, "title"))
        if self.scene.is_slide:
            self._prose("notes", _("Text"), _SLIDE_TEXT_HEIGHT)
            self.add(PictureForm(self.session, self.look))
        else:
            self._prose("notes", _("Notes"))
        self._prose("question", _("Question"))
        self._prose("answer", _("Answer"))
        self._prose("speaker_notes", _("Private notes"))
        self.note(lambda: _("Markdown works, and so does $mathematics$."))

    def _worded(self, key: str, text: str) -> Scene:
        return self.scene.but(**{key: reworded(getattr(self.scene, key), text)})

    def _prose(self, key: str, label: str, height: int = _TEXT_HEIGHT) -> None:
        editor = QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False)
        editor.setObjectName(key)
        editor.setAccessibleName(label)
        editor.setFixedHeight(height)

        def write() -> None:
            self._unfolded.add(key)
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

        heading = plain_label(label)
        self.add(heading)
        self.add(editor, update)
        if key in _SECRETS:
            self._fold_away(key, heading, editor)

    def _fold_away(self, key: str, heading: QWidget, editor: QWidget) -> None:
        button = fold_button(self.look, f"write {key}", _(_SECRETS[key]))

        def update() -> None:
            is_folded = self._is_secret(key)
            heading.setHidden(is_folded)
            editor.setHidden(is_folded)
            button.setHidden(not is_folded)

        def unfold() -> None:
            self._unfolded.add(key)
            update()
            editor.setFocus()

        button.clicked.connect(unfold)
        self.add(button, update)

    def _is_secret(self, key: str) -> bool:
        session = self.session
        if session.place != self._place:
            self._place = session.place
            self._unfolded.clear()
        is_private = session.concealed or key == "speaker_notes"
        return is_private and bool(getattr(self.scene, key)) and key not in self._unfolded


class PresentationForm(Form):
    """The panes and sliders that the scene shows to a room."""

    def _panes(self) -> list[tuple[str, str]]:
        return [(name, pane_title(name, self.scene)) for name in get_args(PaneName) if suits(name, self.scene)]

    def _sliders(self) -> list[tuple[str, str]]:
        return [(name, setting.label) for name, setting in all_settings(self.scene).items()]

    def shape(self) -> Hashable:
        return self.scene.is_slide, tuple(self._panes()), tuple(self._sliders())

    def build(self) -> None:
        if self.scene.is_slide:
            return
        self.heading(_("In a presentation"))
        self._slots("panes", MAX_PANES, _("Pane {number}"), self._panes(), lambda: presented_panes(self.scene))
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
