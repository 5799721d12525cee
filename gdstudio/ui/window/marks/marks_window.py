"""A class's marks, and what can be done with them."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gdstudio.analysis.marking.attempts import Curves, own_curves
from gdstudio.analysis.marking.marks import Marks
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _, ngettext
from gdstudio.common.numerals import number_text
from gdstudio.export.handout.lesson import printed_title
from gdstudio.export.marks.feedback import feedback_paths, writing_feedback
from gdstudio.export.marks.gradebook import save_marks
from gdstudio.export.marks.words import passed_over_text
from gdstudio.export.writing import check_suffix
from gdstudio.lesson.homework.assignment import task_scenes
from gdstudio.lesson.model import Lesson
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Jobs
from gdstudio.ui.controls.elided_label import ElidedLabel
from gdstudio.ui.controls.widgets import column, plain_label, push_button, row
from gdstudio.ui.dialogs.asking import agrees, file_filter
from gdstudio.ui.window.lesson_files import LessonFiles
from gdstudio.ui.window.marks.race_window import RaceWindow
from gdstudio.ui.window.marks.replay_window import ReplayWindow
from gdstudio.ui.window.marks.scenes import replay_lesson
from gdstudio.ui.window.marks.side_window import SideWindow
from gdstudio.ui.window.marks.table import MarksTable
from gdstudio.ui.window.marks.task_list import TaskList


def _summary(marks: Marks) -> str:
    marked = marks.marked
    count = len(marked)
    parts = [ngettext("{count} hand-in was marked.", "{count} hand-ins were marked.", count).format(count=count)]
    if marked:
        mean = number_text(sum(row.total for row in marked) / count, 3)
        parts.append(_("The mean is {mean} of {marks}.").format(mean=mean, marks=number_text(marks.out_of, 6)))
    if remarked := sum(bool(row.all_remarks) for row in marks.rows):
        parts.append(_("Rows with a remark: {count}.").format(count=remarked))
    if marks.passed_over:
        parts.append(passed_over_text(marks, 3))
    return " ".join(parts)


class MarksWindow(SideWindow):
    """How the class did on each task, beside each student's marks."""

    def __init__(self, marks: Marks, look: Look, jobs: Jobs, files: LessonFiles, parent: QWidget) -> None:
        super().__init__(_("Marks: {title}").format(title=printed_title(marks.lesson)), look, jobs, parent)
        self.marks = marks
        self._files = files
        title = ElidedLabel("title")
        title.show_text(self.windowTitle())
        summary = plain_label(_summary(marks), wrap=True)
        summary.setObjectName("summary")
        self._table = MarksTable(marks, look)
        self._table.activated.connect(self._replay)
        self._table.selectionModel().currentChanged.connect(self._show_chosen)
        self._details = plain_label(role="note", wrap=True)
        self._details.setObjectName("details")
        for label in (summary, self._details):
            label.setMinimumWidth(1)
        self._replay_button = push_button("replay", _("Replay this attempt"), self._replay)
        gradebook = push_button("gradebook", _("Save the marks as CSV…"), self._save_marks)
        gradebook.setProperty("role", "primary")
        feedback = push_button("feedback", _("Save feedback for each student…"), self._save_feedback)
        students = QWidget()
        stack = column(students, 6)
        stack.addWidget(self._table, 1)
        stack.addWidget(self._details)
        layout = column(self, 8, (14, 12, 14, 12))
        layout.addWidget(title)
        layout.addWidget(summary)
        layout.addLayout(row(TaskList(marks, look, self._race), students), 1)
        layout.addLayout(row(None, self._replay_button, feedback, gradebook))
        self.resize(parent.size() * 0.94)
        self._show_chosen()
        self._table.setFocus()

    def _show_chosen(self) -> None:
        chosen = self._table.chosen_row
        self._details.setText(chosen.all_remarks or chosen.file)
        self._replay_button.setEnabled(not chosen.refusal)

    def _replay(self) -> None:
        chosen = self._table.chosen_row
        if chosen.refusal:
            return
        numbers = list(task_scenes(self.marks.lesson))
        index = numbers.index(self._table.chosen_scene or numbers[0])

        def show(lesson: Lesson) -> None:
            ReplayWindow(lesson, index, self.look, self.jobs, self).show()

        self.banners.run(_("Preparing the replay…"), partial(replay_lesson, self.marks, chosen, index), show)

    def _race(self, number: int) -> None:
        def show(curves: Curves) -> None:
            # It covers the names.
            RaceWindow(self.marks, number, curves, self.look, self.jobs, self).showMaximized()

        self.banners.run(_("Running the attempts…"), partial(own_curves, self.marks, number), show)

    def _save_marks(self) -> None:
        path = self._files.ask_path(_("Save the marks"), file_filter(_("CSV table"), ".csv"), ".csv", "-" + _("marks"))
        self.activateWindow()
        if path is None:
            return
        try:
            check_suffix(path, (".csv",))
            save_marks(self.marks, path)
        except InputError as error:
            self.banners.tell(str(error))
        else:
            self.banners.tell_written(path)

    def _save_feedback(self) -> None:
        name = QFileDialog.getExistingDirectory(self, _("A folder for the feedback"), str(self._files.folder()))
        if name and self._may_replace(Path(name)):
            self.write(Path(name), writing_feedback, self.marks)

    def _may_replace(self, folder: Path) -> bool:
        count = sum(path.exists() for path in feedback_paths(self.marks, folder))
        if not count:
            return True
        question = _("Files in that folder that would be replaced: {count}. Replace them?").format(count=count)
        return agrees(self, _("Export"), question)
