"""Insert scenes from a lesson: a built-in one, or a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QListWidget, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.export.pictures.formats import picture
from gdstudio.export.request import Shot
from gdstudio.figures.catalogue import presented_panes
from gdstudio.lesson.editing.scene_edits import insert_from
from gdstudio.lesson.files.reading import SUFFIX, reading
from gdstudio.lesson.library import built_in_path, lesson_names, lesson_title
from gdstudio.lesson.model import Lesson
from gdstudio.lesson.values import one_line
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Job
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import Picker, column, plain_label, push_button, row, show_picture
from gdstudio.ui.dialogs.asking import or_any_file
from gdstudio.ui.dialogs.waiting import wait_for
from gdstudio.work.progress import Progress

_PREVIEW = QSize(400, 280)
_LIST_WIDTH = 280


class ScenePicker(QDialog):
    """The chosen scenes go in after the open one, as one edit."""

    def __init__(self, session: Session, look: Look, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Insert scenes"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._theme = look.theme.name
        self._source: Lesson | None = None
        self._drawing: Job | None = None
        self._lessons = Picker()
        self._lessons.setObjectName("source lesson")
        self._lessons.setAccessibleName(_("Lesson"))
        for number, name in enumerate(lesson_names(), 1):
            self._lessons.addItem(f"{number}. {lesson_title(name)}", str(built_in_path(name)))
        self._lessons.activated.connect(self._read)
        file = push_button("source file", _("From a file…"), self._choose_file)
        file.setAutoDefault(False)
        self._scenes = QListWidget()
        self._scenes.setObjectName("source scenes")
        self._scenes.setAccessibleName(_("Scenes"))
        self._scenes.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scenes.setMinimumWidth(_LIST_WIDTH)
        self._scenes.currentRowChanged.connect(self._draw)
        self._scenes.itemSelectionChanged.connect(self._enable)
        self._scenes.itemDoubleClicked.connect(self._insert)
        self._preview = plain_label(role="note")
        self._preview.setObjectName("source preview")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(_PREVIEW)
        self._fault = plain_label(role="fault", wrap=True)
        self._fault.setObjectName("source fault")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._go = buttons.addButton(_("Insert"), QDialogButtonBox.ButtonRole.AcceptRole)
        self._go.setObjectName("insert scenes")
        self._go.setDefault(True)
        buttons.accepted.connect(self._insert)
        buttons.rejected.connect(self.reject)
        top = row(plain_label(_("Lesson")), self._lessons, file)
        top.setStretch(1, 1)
        layout = column(self, 10, (16, 16, 16, 12))
        layout.addLayout(top)
        layout.addLayout(row(self._scenes, self._preview, spacing=12))
        layout.addWidget(self._fault)
        layout.addWidget(buttons)
        self.finished.connect(self._stop_drawing)
        self._read()
        self._scenes.setFocus()

    def _choose_file(self) -> None:
        own = self._session.document.path
        kinds = or_any_file(_("Lessons"), SUFFIX)
        if name := QFileDialog.getOpenFileName(self, _("Open a lesson"), str(own.parent) if own else "", kinds)[0]:
            self._lessons.insertItem(0, Path(name).name, name)
            self._lessons.setCurrentIndex(0)
            self._read()

    def _read(self) -> None:
        path = Path(self._lessons.currentData())
        self._source = None
        self._scenes.clear()
        self._show_fault("")
        self._enable()
        try:
            text = _("Opening {name}…").format(name=path.name)
            self._source = wait_for(partial(reading, path), text, self, self._session.jobs)
        except InputError as error:
            self._show_fault(str(error))
        if source := self._source:
            for number, scene in enumerate(source.scene, 1):
                self._scenes.addItem(f"{number}. {one_line(str(scene.title or source.title))}")
            self._scenes.setCurrentRow(0)

    def _enable(self) -> None:
        self._go.setEnabled(bool(self._scenes.selectedItems()))

    def _show_fault(self, text: str) -> None:
        self._fault.setText(text)
        self._fault.setVisible(bool(text))

    def _stop_drawing(self) -> None:
        if self._drawing:
            self._drawing.cancel()

    def _draw(self, index: int) -> None:
        self._stop_drawing()
        self._preview.clear()
        if self._source is None or index < 0:
            return
        self._preview.setText(_("Drawing the picture…"))
        scene = self._source.scene[index]
        shot = Shot(scene, panes=(presented_panes(scene)[0],), theme=self._theme)
        size = _PREVIEW * 2
        work = partial(picture, shot, (size.width(), size.height()))
        self._drawing = self._session.jobs.start(work, self._show_preview, self._drawn)

    def _show_preview(self, progress: Progress[Callable[[], QImage]]) -> None:
        if progress.result:
            show_picture(self._preview, progress.result())

    def _drawn(self, error: Exception | None) -> None:
        if isinstance(error, InputError):
            self._preview.clear()
            self._show_fault(str(error))
        elif error:
            raise error

    def _insert(self) -> None:
        chosen = sorted(index.row() for index in self._scenes.selectedIndexes())
        document = self._session.document
        if self._source is None or not chosen:
            return
        try:
            self._session.edit_lesson(*insert_from(document.lesson, document.index, self._source, chosen))
        except InputError as error:
            self._show_fault(str(error))
        else:
            self.accept()
