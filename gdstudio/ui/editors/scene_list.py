"""Authoring: the lesson's title, and its scenes in their order."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QTabWidget, QToolButton, QWidget

from gdstudio.common.i18n import _
from gdstudio.lesson.editing import scene_edits
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.model import Lesson
from gdstudio.lesson.values import one_line
from gdstudio.lesson.wording import reworded
from gdstudio.session.session import Session
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.widgets import row, tool_button
from gdstudio.ui.editors.form import Form

SceneEdit = Callable[[Lesson, int], tuple[Lesson, int]]


def edit_scenes(session: Session, edit: SceneEdit) -> None:
    with session.reporting():
        lesson, index = edit(session.document.lesson, session.document.index)
        if lesson is not session.document.lesson:
            session.edit_lesson(lesson, index)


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


def add_slide(session: Session, studio: QWidget) -> None:
    """What is typed next is its title."""
    edit_scenes(session, scene_edits.add_slide)
    sidebar = studio.findChild(QTabWidget, "sidebar")
    if sidebar and session.scene.is_slide:
        sidebar.setCurrentIndex(sidebar.count() - 1)
        pacer().finish()
        for title in sidebar.findChildren(QLineEdit, "title"):
            if title.isVisible():
                title.setFocus()
                title.selectAll()


def move_scene(session: Session, by: int) -> None:
    edit_scenes(session, partial(scene_edits.move_scene, by=by))


def _list_height(window_height: int) -> int:
    """Five rows on a small laptop, and up to ten where there is room to see more of a lecture."""
    rows = min(max((window_height - 540) // 48, 5), 10)
    return 24 * rows + 6


class _DraggableList(QListWidget):
    """A row is chosen only once the mouse lets go of it.

    Another scene's words can move the list under the pointer, which would make a drag of a click.
    """

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._held = False
        self.currentRowChanged.connect(self._choose)

    def _choose(self) -> None:
        if not self._held:
            self.chosen.emit(self.currentRow())

    def _let_go(self) -> None:
        self._held = False
        self._choose()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = True
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._let_go()

    def startDrag(self, actions: Qt.DropAction) -> None:
        super().startDrag(actions)
        self._let_go()


class SceneList(Form):
    """The list of scenes, which can be dragged into another order, and the buttons that add to it."""

    def build(self) -> None:
        self._title = QLineEdit(maxLength=MAX_NAME)
        self._title.setObjectName("lesson title")
        self._title.setAccessibleName(_("Lesson title"))
        self._title.setPlaceholderText(_("Lesson title"))
        self._title.textEdited.connect(self._retitle)
        self.add(self._title)
        self._list = _DraggableList()
        self._list.setObjectName("scenes")
        self._list.setAccessibleName(_("Scenes"))
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setFixedHeight(_list_height(self.window().height()))
        self._list.chosen.connect(self._turn_to)
        self._list.model().rowsMoved.connect(self._follow_drag)
        self.add(self._list, self._fill)
        session = self.session
        self.add(
            row(
                tool_button(self.look, "add", _("Add the current state as a scene"), partial(add_scene, session)),
                tool_button(self.look, "slide", _("Add a slide of text, mathematics or a picture"), self._add_slide),
                tool_button(self.look, "insert", _("Insert scenes from a lesson…"), self._insert),
                self._button("duplicate", _("Duplicate the scene"), scene_edits.duplicate_scene),
                self._button("remove", _("Delete the scene"), scene_edits.remove_scene),
                None,
                tool_button(self.look, "up", _("Move the scene up"), partial(move_scene, session, -1)),
                tool_button(self.look, "down", _("Move the scene down"), partial(move_scene, session, 1)),
                spacing=2,
            )
        )

    def _button(self, name: str, text: str, edit: SceneEdit) -> QToolButton:
        return tool_button(self.look, name, text, partial(edit_scenes, self.session, edit))

    def _turn_to(self, index: int) -> None:
        if index != self.session.document.index:
            self.session.go_to(index)

    def _add_slide(self) -> None:
        add_slide(self.session, self.window())

    def _insert(self) -> None:
        from gdstudio.ui.dialogs.scene_picker import ScenePicker

        ScenePicker(self.session, self.look, self.window()).open()

    def _follow_drag(self, parent: QModelIndex, first: int, last: int, target: QModelIndex, before: int) -> None:
        """`before` is a row of the list as it was."""
        place = before - 1 if before > first else before
        edit_scenes(self.session, lambda lesson, index: scene_edits.move_scene(lesson, first, place - first))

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
            scenes.item(index).setText(f"{index + 1}. {one_line(str(scene.title or document.lesson.title))}")
        scenes.setCurrentRow(document.index)
        scenes.blockSignals(False)
