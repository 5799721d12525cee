"""The teacher's command that tries a lesson's variants and writes its students' copy."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from gdstudio.analysis.tasks.variant_trials import Findings, ready_words, trying_variants
from gdstudio.common.i18n import _
from gdstudio.lesson.files.reading import SUFFIX
from gdstudio.lesson.homework.copy_file import check_copy_path, writing_copy
from gdstudio.lesson.homework.students_copy import check_assignable
from gdstudio.lesson.model import Lesson
from gdstudio.session.session import Session
from gdstudio.ui.dialogs.asking import file_filter
from gdstudio.ui.window.banner import Banners
from gdstudio.ui.window.lesson_files import LessonFiles

_MOST_LISTED = 8


class Assigner:
    """One use of the command. The window stays in use while the variants are tried."""

    def __init__(self, session: Session, files: LessonFiles, banners: Banners) -> None:
        self._session = session
        self._files = files
        self._banners = banners
        self._document = session.document

    def start(self) -> None:
        document = self._document
        check_assignable(document.kept_lesson)
        if document.modified and not self._save_first():
            return
        lesson = document.kept_lesson
        path = self._files.ask_path(
            _("Save the students' copy"), file_filter(_("Lessons"), SUFFIX), SUFFIX, _("-students")
        )
        if path is None:
            return
        check_copy_path(path)
        work = partial(trying_variants, lesson)
        banner = self._banners.run(_("Trying students' variants…"), work, partial(self._review, lesson, path))
        banner.writes_file = True

    def _save_first(self) -> bool:
        button = QMessageBox.StandardButton
        question = _("The hand-ins will be marked with this lesson, so it has to be saved first.")
        answer = QMessageBox.question(
            self._banners.window, _("Assign"), question, button.Save | button.Cancel, button.Save
        )
        return answer == button.Save and self._files.save()

    def _review(self, lesson: Lesson, path: Path, findings: Findings) -> None:
        write = partial(self._write, lesson, path, findings.tried)
        found = [*findings.objections, *findings.cautions]
        if not found:
            write()
            return
        box = QMessageBox(self._banners.window)
        box.setObjectName("objections")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle(_("Assign"))
        box.setTextFormat(Qt.TextFormat.PlainText)
        lines = [objection.words for objection in found[:_MOST_LISTED]]
        if more := len(found) - len(lines):
            lines.append(_("and {count} more").format(count=more))
        if findings.objections:
            lines.insert(0, _("Some students could not do their tasks."))
        box.setText("\n\n".join(lines))
        anyway = box.addButton(_("Assign anyway"), QMessageBox.ButtonRole.DestructiveRole)
        anyway.setObjectName("assign anyway")
        anyway.clicked.connect(lambda: write())
        mend = box.addButton(_("Go to the scene"), QMessageBox.ButtonRole.RejectRole)
        mend.setObjectName("mend")
        mend.clicked.connect(lambda: self._session.go_to(found[0].scene - 1))
        box.setDefaultButton(mend)
        box.open()

    def _write(self, lesson: Lesson, path: Path, tried: int) -> None:
        def finish(written: Path) -> None:
            if self._document.path:
                self._files.note_assigned(self._document.path, lesson)
            self._banners.tell(ready_words(lesson, written.name, tried))

        self._banners.write(path, partial(writing_copy, lesson, path), finish)
