"""Authoring: the scene's task, and whether it can be done. It is folded away, as it shows the answer."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from gdstudio.analysis.tasks.checking import Response, task_of
from gdstudio.analysis.tasks.solving import solving
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import N_, _
from gdstudio.common.numerals import number_text, rounded
from gdstudio.figures.task_words import choice_letter
from gdstudio.lesson.editing import task_edits
from gdstudio.lesson.free_settings import free_settings, offered_kinds, with_settings
from gdstudio.lesson.model import Scene
from gdstudio.lesson.task import MAX_CHOICES, Task
from gdstudio.lesson.task_checks import offered_targets, value_names
from gdstudio.lesson.wording import reworded
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Job
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import plain_label, row, tool_button
from gdstudio.ui.editors.form import Form
from gdstudio.ui.editors.vary_rows import add_vary_rows, vary_shape

_KIND_TITLES = {
    "": N_("none"),
    "choice": N_("Pick a choice"),
    "number": N_("Give a number"),
    "point": N_("Click a point"),
    "goal": N_("Reach a goal"),
}
_TARGET_TITLES = {
    "loss": N_("Loss at most"),
    "validation_loss": N_("Validation loss at most"),
    "validation_accuracy": N_("Validation accuracy at least (0 to 1)"),
}
_REST_MS = 250


class TaskForm(Form):
    """The task's keys. After each edit it is solved in the background, to show that it can be."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self._unfolded_at: object = None
        self._proven: object = None
        self._job: Job | None = None
        self._proof = ""
        self._objection = ""
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._prove)

    @property
    def task(self) -> Task:
        return task_of(self.scene)

    def shape(self) -> Hashable:
        scene = self.scene
        task = scene.task
        if self._unfolded_at != self.session.place:
            self._unfolded_at = None
            return task is None
        if task is None:
            return scene.problem.has_surface, vary_shape(scene)
        goal = (tuple(self._free_options()), offered_targets(scene)) if task.kind == "goal" else None
        runs = tuple(run.label for run in scene.run)
        return scene.problem.has_surface, task.kind, len(task.choices), len(task.free), runs, goal, vary_shape(scene)

    def _unfold(self) -> None:
        self._unfolded_at = self.session.place
        self.refresh()

    def build(self) -> None:
        scene = self.scene
        if self._unfolded_at is None:
            self.fold("write task", _("Edit the task") if scene.task else _("Add a task"), self._unfold)
            return
        kinds = [kind for kind in _KIND_TITLES if kind != "point" or scene.problem.has_surface]
        if scene.is_slide:
            kinds = ["", "choice"]
        self.choice(
            "task kind",
            _("Task"),
            [("", kind, _(_KIND_TITLES[kind])) for kind in kinds],
            lambda: self.scene.task.kind if self.scene.task else "",
            lambda kind: task_edits.with_task_kind(self.scene, kind),
        )
        if scene.task:
            self._task_rows()
        if not scene.is_slide and (scene.task or scene.vary):
            add_vary_rows(self)

    def _task_rows(self) -> None:
        rows = {"choice": self._choices, "number": self._number, "point": self._point, "goal": self._goal}
        rows[self.task.kind]()
        self.line(
            "task hint",
            _("Hint"),
            lambda: str(self.task.hint),
            lambda text: self._with(hint=reworded(self.task.hint, text)),
        )
        self.number("task marks", _("Marks"), lambda: self.task.marks, lambda marks: self._with(marks=marks))
        self._updates.append(self._prove_soon)
        self.note(lambda: self._proof, "task proof")
        objection = plain_label(role="fault", wrap=True)
        objection.setObjectName("task objection")
        self.add(objection, lambda: objection.setText(self._objection))

    def _with(self, **changes: object) -> Scene:
        return task_edits.with_task(self.scene, **changes)

    def _choices(self) -> None:
        count = len(self.task.choices)
        for index in range(count):
            letter = choice_letter(index)
            self._choice_text("choices", index, _("Choice {letter}").format(letter=letter))
            self._choice_text("feedback", index, _("Reply to {letter}").format(letter=letter))
        add = tool_button(self.look, "add", _("Add a choice"))
        add.setObjectName("add choice")
        add.setEnabled(count < MAX_CHOICES)
        add.clicked.connect(lambda: self.apply(add, lambda: task_edits.with_choice_count(self.scene, count + 1)))
        remove = tool_button(self.look, "remove", _("Remove the last choice"))
        remove.setObjectName("remove choice")
        remove.clicked.connect(lambda: self.apply(remove, lambda: task_edits.with_choice_count(self.scene, count - 1)))
        self.add(row(None, add, remove, spacing=2))
        self.choice(
            "task correct",
            _("Right choice"),
            [("", str(index + 1), choice_letter(index)) for index in range(count)],
            lambda: str(self.task.correct),
            lambda choice: self._with(correct=int(choice)),
        )

    def _choice_text(self, key: str, index: int, label: str) -> None:
        self.line(
            f"task {key} {index + 1}",
            label,
            lambda: str(task_edits.texts_of(self.task, key)[index]),
            lambda words: task_edits.with_choice_text(self.scene, key, index, words),
        )

    def _run_and_step(self) -> None:
        if len(self.scene.run) > 1:
            options = [("", str(index + 1), run.label) for index, run in enumerate(self.scene.run)]
            self.choice(
                "task run", _("Of the run"), options, lambda: str(self.task.run), lambda run: self._with(run=int(run))
            )
        self.number(
            "task step",
            _("At step"),
            lambda: self.task.step,
            lambda step: self._with(step=step),
            whole=True,
            blank=_("the last"),
        )

    def _tolerance(self, label: str) -> None:
        def edit(percent: float) -> Scene:
            return self._with(tolerance=rounded(percent / 100, 12))

        self.number("task tolerance", label, lambda: 100 * self.task.allowed_error, edit)

    def _number(self) -> None:
        self.line("task value", _("Formula"), lambda: self.task.value or "", lambda value: self._with(value=value))
        self.note(lambda: _("It may use: {names}.").format(names=", ".join(value_names(self.scene))))
        self._run_and_step()
        self._tolerance(_("Within, %"))

    def _point(self) -> None:
        self._run_and_step()
        self._tolerance(_("Within, % of the view"))

    def _free_options(self) -> list[tuple[str, str, str]]:
        offered = free_settings(self.scene)
        return [("", "", _("none")), *(("", name, setting.label) for name, setting in offered.items())]

    def _goal(self) -> None:
        self._run_and_step()
        for target in offered_targets(self.scene):
            self._target(target)
        for slot in range(len(self.task.free) + 1):
            self._free_slot(slot)

    def _target(self, target: str) -> None:
        self.number(
            f"task {target}",
            _(_TARGET_TITLES[target]),
            lambda: self.task.targets.get(target),
            lambda value: self._with(**{target: value}),
            blank=_("none"),
        )

    def _free_slot(self, slot: int) -> None:
        self.choice(
            f"task free {slot + 1}",
            _("Free setting"),
            self._free_options(),
            lambda: (*self.task.free, "")[slot],
            lambda name: task_edits.with_free_setting(self.scene, slot, name),
        )

    def _prove_soon(self) -> None:
        scene = self.scene
        # The words of a task have no bearing on whether it can be done.
        subject = self.task.but(hint=""), scene.problem.objective, scene.plans, scene.steps, scene.view.range
        if subject != self._proven:
            self._stop_proving()
            self._proven = subject
            self._proof = "" if self.task.kind == "choice" else _("Checking…")
            self._objection = ""
            self._rest.start()

    def _stop_proving(self) -> None:
        self._proven = None
        self._rest.stop()
        if self._job:
            self._job.cancel()

    def _prove(self) -> None:
        scene = self.scene
        if scene.task and self._unfolded_at:
            self._job = self.session.jobs.start(
                partial(solving, scene), lambda progress: None, partial(self._show_proof, scene)
            )
            self.destroyed.connect(self._job.cancel)

    def _show_proof(self, scene: Scene, error: Exception | None) -> None:
        if error and not isinstance(error, InputError):
            raise error
        self._objection = str(error or "")
        self._proof = "" if error or not self._job else _proof_words(scene, self._job.result)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_proving()


def _proof_words(scene: Scene, response: Response) -> str:
    match response:
        case {"number": float(number)}:
            return _("The answer is {answer}.").format(answer=number_text(number))
        case {"point": list(point)}:
            return _("The answer is {answer}.").format(answer="; ".join(map(number_text, point)))
        case {"settings": dict(settings)}:
            offered = free_settings(with_settings(scene, settings))
            values = [f"{offered[name].label} = {_value_words(name, value)}" for name, value in settings.items()]
            return _("It can be reached, for example with {settings}.").format(settings="; ".join(values))
    return ""


def _value_words(name: str, value: str | float) -> str:
    return _(offered_kinds(name)[value].title) if isinstance(value, str) else number_text(value)
