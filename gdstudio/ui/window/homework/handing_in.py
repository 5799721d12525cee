"""The student's dialogs: saving the hand-in, and going on from one."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.homework.assignment import task_scenes
from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX, read_hand_in
from gdstudio.session.homework import Homework
from gdstudio.session.session import Session
from gdstudio.ui.controls.typing_keys import finish_typing
from gdstudio.ui.dialogs.asking import agrees, file_filter
from gdstudio.ui.window.lesson_files import LessonFiles


def _kinds() -> str:
    return file_filter(_("Hand-ins"), HAND_IN_SUFFIX)


def save_hand_in(homework: Homework, session: Session, files: LessonFiles, window: QWidget) -> bool:
    """Whether it was saved."""
    finish_typing()
    if homework.work is None:
        return False
    if homework.still_open:
        question = _("Tasks still open: {scenes}. Save the hand-in as it is? You can save it again later.")
        if not agrees(window, _("Homework"), question.format(scenes=", ".join(map(str, homework.still_open)))):
            return False
    tag = "-" + re.sub(r"[^\w-]+", "_", homework.work.student)[:40]
    path = files.ask_path(_("Save the hand-in"), _kinds(), HAND_IN_SUFFIX, tag)
    if path is None:
        return False
    with session.reporting():
        if path.suffix.lower() != HAND_IN_SUFFIX:  # or it could take the place of the assignment itself
            path = path.with_name(path.name + HAND_IN_SUFFIX)
        homework.hand_in(path)
        session.notified.emit(_("{name} is saved. Send that file to your teacher.").format(name=path.name))
        return True
    return False


def choose_hand_in(files: LessonFiles, window: QWidget) -> Path | None:
    name = QFileDialog.getOpenFileName(window, _("Continue from a hand-in"), str(files.folder()), _kinds())[0]
    return Path(name) if name else None


def continue_from(homework: Homework, path: Path, window: QWidget) -> None:
    """For work that was begun on another computer."""
    hand_in = read_hand_in(path)
    if hand_in.assignment not in ("", homework.copy.assignment):
        raise InputError(_("{name} is a hand-in for another assignment.").format(name=path.name))
    tasks = task_scenes(homework.copy)
    brought = {number: given for number, given in hand_in.responses.items() if number in tasks}
    kept = homework.stored(hand_in.student).responses
    differing = [number for number, given in brought.items() if kept.get(number, given) != given]
    question = _("This computer has other answers to these tasks: {scenes}. Replace them with the hand-in's?")
    if differing and not agrees(window, _("Homework"), question.format(scenes=", ".join(map(str, differing)))):
        brought = {number: given for number, given in brought.items() if number not in differing}
    homework.sign_in(hand_in.student, brought)
