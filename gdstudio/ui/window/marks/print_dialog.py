"""File > Print variants: for whom, and the two PDFs."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QSpinBox, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.export.marks.variants import writing_key, writing_variants
from gdstudio.export.writing import check_suffix
from gdstudio.lesson.homework.class_list import MAX_VARIANTS, listed_ids, numbered_ids
from gdstudio.lesson.model import Lesson
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Jobs
from gdstudio.ui.controls.widgets import column, plain_label, push_button, row
from gdstudio.ui.dialogs.asking import file_filter
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.marks.side_window import SideWindow
from gdstudio.work.progress import Work

_USUAL_COUNT = 4


class PrintDialog(SideWindow):
    """The key is saved apart from the variants, so that it is never handed out with them."""

    def __init__(self, lesson: Lesson, look: Look, jobs: Jobs, files: LessonFiles, parent: QWidget) -> None:
        super().__init__(_("Print variants"), look, jobs, parent)
        self._lesson = lesson
        self._files = files
        self._count = QSpinBox(minimum=1, maximum=MAX_VARIANTS, value=_USUAL_COUNT)
        self._count.setObjectName("count")
        self._count.setAccessibleName(_("Numbered variants"))
        self._ids = QPlainTextEdit(tabChangesFocus=True)
        self._ids.setObjectName("ids")
        self._ids.setAccessibleName(_("Or paste the students' ids, one on each line:"))
        self._ids.textChanged.connect(lambda: self._count.setEnabled(not self._ids.toPlainText().strip()))
        variants = push_button("variants", _("Save the variants…"), self._save_variants)
        variants.setProperty("role", "primary")
        layout = column(self, 8, (14, 12, 14, 12))
        layout.addLayout(row(plain_label(self._count.accessibleName()), self._count, None))
        layout.addWidget(plain_label(self._ids.accessibleName()))
        layout.addWidget(self._ids, 1)
        layout.addLayout(row(None, variants, push_button("key", _("Save the answer key…"), self._save_key)))
        self.resize(480, 360)

    def _save_variants(self) -> None:
        self._save(writing_variants, _("variants"))

    def _save_key(self) -> None:
        self._save(writing_key, _("key"))

    def _save(self, writing: Callable[..., Work[Path]], tag: str) -> None:
        text = self._ids.toPlainText()
        try:
            students = listed_ids(text) if text.strip() else numbered_ids(self._count.value())
            kinds = file_filter(_("PDF document"), ".pdf")
            if path := self._files.ask_path(self.windowTitle(), kinds, ".pdf", f"-{tag}"):
                check_suffix(path, (".pdf",))
                self.write(path, writing, self._lesson, students)
        except InputError as error:
            self.banners.tell(str(error))
        self.activateWindow()
