"""Where a scene's problem and data come from: the picker, a file, the clipboard, or a seeded sample."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QWidget

from gdstudio import tables
from gdstudio.common.i18n import _
from gdstudio.lesson.files.data_files import data_keys
from gdstudio.lesson.library import problem_scene
from gdstudio.lesson.wording import words_for_other_runs
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.dialogs.asking import or_any_file
from gdstudio.ui.dialogs.waiting import wait_for
from gdstudio.work.progress import at_once


class DataSources(QObject):
    """Brings a problem or its data into the scene."""

    # The user has brought in data or a formula of their own.
    renewed = Signal()
    # What there is to tell of a table that was brought in.
    noticed = Signal(str)

    def __init__(self, session: Session, look: Look, owner: QWidget) -> None:
        super().__init__(owner)
        self._session = session
        self.look = look
        self._owner = owner

    def _show(self, dialog: QDialog) -> None:
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()

    def _has_race(self) -> bool:
        """If not, the user is told."""
        with self._session.reporting():
            self._session.scene.require_race()
        return not self._session.scene.is_slide

    def pick_problem(self) -> None:
        from gdstudio.ui.dialogs.problem_picker import ProblemPicker

        if not self._has_race():
            return
        picker = ProblemPicker(self.look, self._session.jobs, self._owner)
        picker.chosen.connect(self._take_problem)
        self._show(picker)

    def _take_problem(self, name: str) -> None:
        """The scene keeps the words that a user wrote, and takes all else from the problem."""
        self._session.edit(problem_scene(name).but(**words_for_other_runs(self._session.scene)))

    def choose_file(self) -> None:
        if not self._has_race():
            return
        kinds = or_any_file(_("Tables"), *tables.SUFFIXES)
        if name := QFileDialog.getOpenFileName(self._owner, _("Open data"), filter=kinds)[0]:
            self.preview(Path(name))

    def paste(self) -> None:
        if text := QApplication.clipboard().text():
            self.preview(text)
        else:
            self._session.notified.emit(_("The clipboard holds no text. Copy the cells in your spreadsheet first."))

    def preview(self, source: Path | str) -> None:
        from gdstudio.ui.dialogs.table_preview import TablePreview

        if not self._has_race():
            return
        preview = TablePreview(source, self._owner)
        preview.chosen.connect(self._take_points)
        self._show(preview)

    def _take_points(self, points: "tables.Points | tables.Examples") -> None:
        from gdstudio.ui.editors.problem_edits import with_data

        with self._session.reporting():
            fitting = partial(at_once, with_data, self._session.scene, data_keys(points))
            if not (scene := wait_for(fitting, _("Reading the table…"), self._owner, self._session.jobs)):
                return
            self._session.edit(scene)
            self.renewed.emit()
            if points.notice:
                self.noticed.emit(points.notice)

    def make_sample(self) -> None:
        from gdstudio.ui.editors.sample_dialog import SampleDialog

        self._show(SampleDialog(self._session, self.look, self._owner))
