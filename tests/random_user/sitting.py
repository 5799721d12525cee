"""One seed's sitting at the window: a role, its lesson, some hundred actions, and the checks between them."""

import random
import sys
import time
import traceback
from collections import Counter
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from unittest import mock

from PySide6.QtCore import qInstallMessageHandler

from gdstudio.common.errors import InputError
from gdstudio.common.numerals import reading_digits, set_reading_digits
from gdstudio.lesson.files.reading import SUFFIX, lesson_text, read_lesson
from gdstudio.lesson.library import locate
from gdstudio.ui.window.homework import handing_in
from gdstudio.ui.window.menus.bar import Menus
from tests.driver import Driver
from tests.random_user import checks, lessons
from tests.random_user.hands import Hands
from tests.random_user.roles import ROLES
from tests.random_user.tally import Tallier
from tests.random_user.watchers import LessonWatcher, RoomWatcher, StudentWatcher
from tests.scenes import write_lesson

ACTIONS = 700
_SECONDS_PER_ACTION = 0.04
# Of the processor. A sitting that has wandered into a heavy scene ends early.
_MOST_SECONDS = 15
_MOST_ROUNDS = 15
_CHECK_WEIGHT = 0.5
# The second is QTest's remark on a drag that leaves the window.
_HARMLESS = "This plugin does not support", "Mouse event at"


def role_of(seed):
    return ROLES[seed % len(ROLES)]


class Sitting:
    def __init__(self, seed, folder):
        self.seed, self.folder, self.dice = seed, folder, random.Random(seed)
        self.tally = Counter()
        self.hands = self._document = self._checked = None
        # Exceptions in slots, and whatever Qt has to say.
        self._complaints = []
        # Those that the latest action ran.
        self._commands = []
        # The playback's clock follows the actions, so that a slow machine sees the same lecture.
        self._now = 0.0
        # The seconds for which an action kept the window's thread busy, and what it was.
        self.slowest = 0.0, ""

    def run(self, actions=ACTIONS, reaching=()):
        """Returns an account of the fault, if there was one. Errands go on for a while to reach those parts."""
        with ExitStack() as undoing:
            try:
                self._listen(undoing)
                self._open(undoing)
                self._act(actions, reaching)
            except Exception as error:
                return self._account(error)
        return self._account(self._complaints[0]) if self._complaints else ""

    def _account(self, error):
        log = self.hands.log if self.hands else ()
        with suppress(InputError, AttributeError):  # the fault may be that there is no lesson to save
            (self.folder / f"last{SUFFIX}").write_text(lesson_text(self._document.lesson), encoding="utf-8")
        heading = f"Seed {self.seed} ({role_of(self.seed).__name__}) failed; see {self.folder}. Its last actions:"
        return "\n  ".join([heading, *log]) + "\n" + "".join(traceback.format_exception(error, limit=-14))

    def _listen(self, undoing):
        run, continue_from = Menus._run, handing_in.continue_from

        def hear(kind, context, message):
            if not message.startswith(_HARMLESS):
                self._complaints.append(AssertionError(f"Qt says: {message}"))

        def noting_run(menus, command, checked=False):
            self._commands.append(command.title)
            run(menus, command)

        def noting_continue(*arguments):
            self._commands.append("continue from")
            continue_from(*arguments)

        undoing.callback(qInstallMessageHandler, qInstallMessageHandler(hear))
        undoing.callback(set_reading_digits, reading_digits())
        for patch in (
            mock.patch.object(sys, "excepthook", lambda kind, error, trace: self._complaints.append(error)),
            mock.patch("gdstudio.session.playback.time", SimpleNamespace(perf_counter=lambda: self._now)),
            mock.patch.object(Menus, "_run", noting_run),
            mock.patch.object(handing_in, "continue_from", noting_continue),
        ):
            undoing.enter_context(patch)

    def _open(self, undoing):
        (files := self.folder / "files").mkdir(parents=True)
        role = role_of(self.seed)
        source = role.lesson(self.dice)
        lesson = read_lesson(locate(source)) if isinstance(source, str) else source
        lessons.leave_files(self.dice, lesson, files)
        if lesson is source:
            write_lesson(lesson, source := files / lessons.FILE_NAME)
        self.user = Driver(source, self.folder / "state", size=(900, 640))
        undoing.callback(self.user.close)
        self.session, self.window = self.user.session, self.user.window
        self.hands = Hands(self.window, self.dice, files, self._after_action)
        self.role = role(self.user, self.hands, self.dice, files)
        undoing.callback(self.role.leave)
        undoing.callback(self.hands.let_go)
        self._tallier = Tallier(self.window, self.hands, files, self.tally)
        self._watchers = LessonWatcher(self.window), RoomWatcher(self.window, self.tally), StudentWatcher(self.window)
        self._note_first_lesson()
        self.session.changed.connect(self._note_first_lesson)

    def _note_first_lesson(self):
        if self._document is not self.session.document:
            self._document = self.session.document
            self._first_text = lesson_text(self._document.lesson)

    def _act(self, actions, reaching):
        """Each of the role's errands comes once, so that even a short sitting has them all. Then the dice rule."""
        errands, deadline = self.role.errands(), time.process_time() + _MOST_SECONDS
        for errand in errands:
            errand()
        weights = self.role.weights() | errands | {self._stop_and_check: _CHECK_WEIGHT}
        while self.tally["actions"] < actions and time.process_time() < deadline:
            self.dice.choices(list(weights), list(weights.values()))[0]()
        for errand in [*errands] * _MOST_ROUNDS:
            if not all(self.tally[part] for part in reaching):
                errand()
        self._stop_and_check(undoing=True)

    def _after_action(self, seconds):
        self.slowest = max(self.slowest, (seconds, self.hands.log[-1]))
        self._now += _SECONDS_PER_ACTION
        self.session.playback._frame()
        if self._complaints:
            raise self._complaints[0]
        self._tallier.count()
        commands, self._commands = self._commands, []
        for watcher in self._watchers:
            watcher.check(commands)
        checks.check_panes_follow(self.user)
        if self._checked is not self.session.race:
            self._checked = self.session.race
            checks.check_numbers(self.session)

    def _stop_and_check(self, *, undoing=False):
        hands = self.hands
        hands.release()
        while hands.others:
            hands.do("close the window", hands.others[-1].close)
        self.window.views.blank_screen.lift()
        if presentation := self.window.views.presentation:
            presentation.drawing.wipe()
            if tool := presentation.drawing.tool:
                presentation.drawing.toggle(tool)
        hands.do("leave the course", self.window.views.leave_home)
        hands.do("pause", self.session.playback.pause)
        hands.do("leave the panes", hands.leave, checks.panes_of(self.window))
        self.tally["panes compared"] += checks.check_pixels(self.user, self.folder)
        checks.check_saving(self._document.lesson, self.folder / f"checked{SUFFIX}")
        self.tally["lessons saved and read"] += 1
        if undoing or self.dice.random() < 0.2:
            hands.do("undo and redo everything", checks.check_undoing, self.session, self._first_text)
            self.tally["full undos"] += 1
