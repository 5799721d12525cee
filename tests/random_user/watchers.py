"""Promises that span actions. Each watcher looks after every action, and is told which commands it ran."""

import re

from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QPlainTextEdit, QTextEdit, QWidget

from gdstudio.common.i18n import language
from gdstudio.lesson.files.reading import lesson_text, parse_lesson, read_lesson
from gdstudio.lesson.free_settings import differences, with_settings
from gdstudio.lesson.homework.assignment import variant
from gdstudio.lesson.varying import student_key
from tests.random_user import inputs

_KEEPING = {"Keep the changes in the lesson", "Add the current state as a scene"}
# Words without markup, which are shown as they are written.
_PLAIN_RUN = re.compile(r"[^\W_](?:[^\W_]| (?! )){23,}[^\W_]")


class LessonWatcher:
    """An experiment never alters the lesson, every edit can be saved, and a file that was saved holds the lesson."""

    def __init__(self, window):
        self._session = window.session
        self._note()

    def _note(self):
        document = self._session.document
        self._document, self._kept, self._stamp = document, document.kept_lesson, document.stamp
        self._exploring = self._session.exploring
        self._scene = self._session.scene

    def check(self, commands):
        document = self._session.document
        if document.scene is not self._scene:
            alone = document.lesson.but(scene=[document.scene])
            assert parse_lesson(lesson_text(alone)) == alone, "the scene is read back as another"
        if document is self._document:
            if self._exploring and self._session.exploring and not _KEEPING & set(commands):
                assert document.kept_lesson is self._kept, "an experiment has changed the lesson"
            if document.stamp != self._stamp:
                assert read_lesson(document.path) == document.kept_lesson, "the saved file is another lesson"
        self._note()


def _words(widget):
    match widget:
        case QTextEdit() | QPlainTextEdit():
            return widget.toPlainText()
        case QLabel() | QAbstractButton() | QLineEdit():
            return f"{widget.text()}\n{widget.accessibleName()}"  # typeset words have no text
    return ""


def words_in(window):
    return "\n".join(_words(widget) for widget in window.findChildren(QWidget) if widget.isVisible())


def _secret(scene, key):
    """The longest stretch of those words that stands nowhere else in the scene."""
    public = " ".join(map(str, (scene.title, scene.notes, scene.question, scene.task)))
    text = str(getattr(scene, key))
    stretches = _PLAIN_RUN.findall(text) + [inputs.PRIVATE_NOTE] * (inputs.PRIVATE_NOTE in text)
    return max((stretch for stretch in stretches if stretch not in public), key=len, default=None)


class RoomWatcher:
    """The room sees no private note, and no answer that was not revealed for this very question."""

    def __init__(self, window, tally):
        self._window, self._session, self._tally = window, window.session, tally
        self._revealed_for = None

    def check(self, commands):
        session = self._session
        scene = session.scene
        asked = scene.question, scene.answer
        if not session.revealed:
            self._revealed_for = None
        elif self._revealed_for is None or not session.presenting:
            self._revealed_for = asked
        if not session.presenting:
            return
        room = self._window.view.window()
        screen = room.screen().geometry()
        windows = [each for each in QApplication.topLevelWidgets() if each in (room, self._window)]
        seen = "\n".join(words_in(each) for each in windows if each.screen().geometry().intersects(screen))
        is_open = bool(scene.question or scene.task) and asked != self._revealed_for
        for key in ("speaker_notes", "answer") if is_open else ("speaker_notes",):
            if secret := _secret(scene, key):
                assert secret not in seen, f"the room sees the {key}"
                self._tally["secrets seen on the console alone"] += secret in words_in(self._window)
        if is_open:
            assert session.snapshot.answer(lambda: True) is None, "the panes may show the answer"


def _is_free(name, task):
    """`name` is a key of the scene, such as "run.1.schedule.kind"."""
    free = task.free if task and task.kind == "goal" else ()
    if "rates" in free and name.endswith(".rate"):
        return True
    return any(f"{name}.".startswith(f"{each}.") for each in free)


class StudentWatcher:
    """Responses are on the disk and stay as they were given. Only a goal's free settings change."""

    def __init__(self, window):
        self._window, self._session = window, window.session
        # By the assignment and the student.
        self._responses = {}
        self._variants = {}
        self._place = None
        self._was_experimenting = False

    def check(self, commands):
        homework = self._window.desk.homework
        assert bool(homework) == self._session.sealed
        earlier, self._place = self._place, None
        if homework is None:
            return
        assert not self._session.revealed
        assert not self._session.presenting
        if homework.work:
            who = homework.copy.assignment, str(homework.copy.title), student_key(homework.work.student)
            self._place = who, homework.number
            self._check_kept(homework, who, earlier, commands)
            self._check_locked(homework, who)

    def _check_kept(self, homework, who, earlier, commands):
        now = homework.responses
        if "continue from" not in commands:
            may_answer = not commands or {"Undo", "Redo"} & set(commands)
            for number, given in self._responses.get(who, {}).items():
                if (who, number) != earlier:
                    assert now.get(number) == given, f"the response to scene {number} has changed by itself"
                # A hand-in's settings that the goal does not allow were never taken up.
                elif not may_answer and (self._was_experimenting or "settings" not in given):
                    assert number in now, f"{commands} withdrew the response"
        self._responses[who] = now
        self._was_experimenting = self._session.experimenting
        if not homework.unkept:
            assert homework.stored(homework.work.student).responses == now, "the disk has other responses"

    def _check_locked(self, homework, who):
        if (who, language()) not in self._variants:
            self._variants[who, language()] = variant(homework.copy, homework.work.student)
        given = self._variants[who, language()].scene[homework.number - 1]
        scene = self._session.scene
        assert (scene.words, scene.task) == (given.words, given.task)
        locked = [name for name in differences(given, scene) if not _is_free(name, given.task)]
        assert not locked, f"{locked} should be locked"
        settings = homework.given.get("settings", {})
        if all(_is_free(name, given.task) for name in settings):
            assert not differences(with_settings(given, settings), scene), "the response is not what is on screen"
