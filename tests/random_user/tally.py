"""What the random user has reached, read from the window and not from what it meant to do."""

from gdstudio.engine.methods.optimizers import TYPED
from gdstudio.session.attempt import Attempt
from gdstudio.ui.window.marks.marks_window import MarksWindow
from gdstudio.ui.window.marks.race_window import RaceWindow
from gdstudio.ui.window.marks.replay_window import ReplayWindow

_FIGURE_KEYS = "range", "titles", "levels", "level_labels", "equal_units", "loss_from", "loss_to"
_SIDE_WINDOWS = {MarksWindow: "in the marks", ReplayWindow: "in a replay", RaceWindow: "in a class's race"}

# Actions in each state, and then events.
PARTS = (
    *("while playing", "while a job ran", "on a network", "on many parameters", "on a typed rule", "on a slide"),
    *("at the course home", "in the study view", "in an experiment", "in homework", "on one screen", "on two screens"),
    *_SIDE_WINDOWS.values(),
    *("rules edited", "models edited", "tasks edited", "variants edited", "marks edited", "figures edited"),
    *("scenes added", "scenes reordered", "tries checked", "copies assigned", "responses given", "hand-ins saved"),
    *("ids changed", "pen strokes", "rooms taken", "reveals to a room", "secrets seen on the console alone"),
    *("panes compared", "full undos", "lessons saved and read"),
)


def _rules(scene):
    return [run.optimizer for run in scene.run if run.optimizer.kind == TYPED]


_EDITS = {
    "rules edited": _rules,
    "models edited": lambda scene: (scene.problem.network, scene.problem.model),
    "tasks edited": lambda scene: scene.task,
    "variants edited": lambda scene: scene.vary,
    "marks edited": lambda scene: scene.view.mark,
    "figures edited": lambda scene: [getattr(scene.view, key) for key in _FIGURE_KEYS],
}


class Tallier:
    def __init__(self, window, hands, folder, tally):
        self._window, self._session = window, window.session
        self._hands, self._folder, self._tally = hands, folder, tally
        self._document = self._lesson = self._index = None
        self._last = {}
        Attempt.of(self._session).answered.connect(lambda right: tally.update(["tries checked"]))

    def count(self):
        self._tally.update(["actions", *self._states(), *self._edits(), *self._changes()])

    def _states(self):
        session, views, scene = self._session, self._window.views, self._session.scene
        two_screens = bool(views.presentation and views.presentation.console)
        states = {
            "while playing": session.playback.playing,
            "while a job ran": session.jobs.busy,
            "on a network": scene.problem.network,
            "on many parameters": scene.problem.size > 2,
            "on a typed rule": _rules(scene),
            "on a slide": scene.is_slide,
            "at the course home": views.at_home,
            "in the study view": session.studying and not (session.presenting or session.sealed),
            "in an experiment": session.experimenting,
            "in homework": session.sealed,
            "on one screen": session.presenting and not two_screens,
            "on two screens": two_screens,
        }
        states |= {name: isinstance(self._hands.front, kind) for kind, name in _SIDE_WINDOWS.items()}
        return [name for name, holds in states.items() if holds]

    def _edits(self):
        document = self._session.document
        before, index, is_same = self._lesson, self._index, document is self._document
        self._document, self._lesson, self._index = document, document.kept_lesson, document.index
        if not is_same or before is self._lesson:
            return []
        old, new = ([id(scene) for scene in lesson.scene] for lesson in (before, self._lesson))
        if len(new) != len(old):
            return ["scenes added"] * (len(new) > len(old))
        if new != old and sorted(new) == sorted(old):
            return ["scenes reordered"]
        scenes = before.scene[index % len(old)], document.kept_scene
        return [name for name, part in _EDITS.items() if index == document.index and part(scenes[0]) != part(scenes[1])]

    def _changes(self):
        """Each counts when it takes a new value that is not empty."""
        session, homework, presentation = self._session, self._window.desk.homework, self._window.views.presentation
        values = {
            "copies assigned": [path.stat().st_mtime_ns for path in self._folder.glob("*-*.gdlesson")],
            "responses given": homework and homework.responses,
            "hand-ins saved": [path.stat().st_mtime_ns for path in self._folder.glob("*-*.gdanswers")],
            "ids changed": homework and homework.work and homework.work.student,
            "pen strokes": presentation and len(presentation.drawing.strokes),
            "rooms taken": presentation and presentation.view.screen().geometry(),
            "reveals to a room": presentation and session.revealed,
        }
        last, self._last = self._last, values
        return [name for name, value in values.items() if value and value != last.get(name)]
