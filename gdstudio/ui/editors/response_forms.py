"""The controls with which each kind of task is answered."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gdstudio.analysis.tasks.checking import point_spans, task_of
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.methods.declaration import Key
from gdstudio.figures.scene_words import scene_passage
from gdstudio.figures.task_words import choice_letter
from gdstudio.formula.names import name_text
from gdstudio.lesson.free_settings import FreeSetting, free_settings, offered_kinds, own_numbers, with_settings
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting
from gdstudio.lesson.task import Task
from gdstudio.lesson.task_checks import asked_step
from gdstudio.plotting.look import Look
from gdstudio.session.attempt import Attempt
from gdstudio.session.session import Session
from gdstudio.ui.controls.number_field import NumberField, read_number
from gdstudio.ui.controls.prose_widgets import ChoiceButton
from gdstudio.ui.controls.sliders import ValueSlider
from gdstudio.ui.controls.typing_keys import finish_typing
from gdstudio.ui.editors.form import Form

_MOST_CHOICES_ABREAST = 4


class ResponseForm(Form):
    """It is made for one task. `wide` lays it out for a band across the window, and not for a column."""

    def __init__(self, session: Session, look: Look, *, wide: bool) -> None:
        super().__init__(session, look)
        self.wide = wide
        self.attempt = Attempt.of(session)
        self.task: Task = task_of(self.attempt.scene)
        session.changed.disconnect(self.refresh)
        self.attempt.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self.attempt.scene.task == self.task:  # else it is about to be replaced
            super().refresh()

    def submit(self) -> None:
        """Check what the controls hold."""


class ChoiceForm(ResponseForm):
    """One press picks a choice and checks it."""

    def build(self) -> None:
        holder = QWidget()
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(self.look.px(3))
        abreast = _MOST_CHOICES_ABREAST if self.wide else 1
        self._buttons = []
        for index, text in enumerate(self.task.choices):
            passage = scene_passage(str(text), self.attempt.scene, self.look)
            button = ChoiceButton(self.look, choice_letter(index), passage)
            button.setObjectName(f"choice {index + 1}")
            button.clicked.connect(partial(self._pick, index + 1))
            grid.addWidget(button, *divmod(index, abreast))
            self._buttons.append(button)
        self.add(holder, self._show_judgements)

    def _pick(self, choice: int, checked: bool = False) -> None:
        self.attempt.submit({"choice": choice})

    def _show_judgements(self) -> None:
        descriptions = {None: "", True: _("Right."), False: _("Not yet.")}
        for choice, button in enumerate(self._buttons, start=1):
            is_shown = self.session.revealed and choice == self.task.correct
            right = True if is_shown else self.attempt.picked.get(choice)
            button.show_judgement(right, descriptions[right])


class NumberForm(ResponseForm):
    """A field, which Enter checks."""

    def build(self) -> None:
        self._field = NumberField()
        self._field.setObjectName("response")
        self._field.setAccessibleName(_("Your answer"))
        self._field.setPlaceholderText(_("Your answer"))
        self._field.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self._field.returnPressed.connect(self.submit)
        self.add(self._field)

    def take_keyboard(self) -> None:
        self.refresh()  # which builds the field
        self._field.setFocus()

    def submit(self) -> None:
        try:
            self.attempt.submit({"number": read_number(self._field.text())})
        except InputError as error:
            self.attempt.refuse(error if self._field.text().strip() else InputError(_("Type a number first.")))


class PointForm(ResponseForm):
    """A slider and a field for each coordinate, which do for the keyboard what a click does."""

    label_width = None

    def build(self) -> None:
        scene = self.attempt.scene
        for axis, span in enumerate(point_spans(scene)):
            name = scene.problem.parameters[axis]
            self._coordinate(axis, Key(name, name, 0.0, usual=span))

    @property
    def _point(self) -> list[float]:
        return self.attempt.point or list(self.attempt.scene.plans[self.task.run_index].start)

    def _coordinate(self, axis: int, key: Key) -> None:
        slider = ValueSlider(self.look)
        slider.setObjectName(f"point {axis + 1} slider")
        slider.slid.connect(partial(self._move, axis))
        field = NumberField()
        field.setFixedWidth(self.look.px(66))
        field.entered.connect(partial(self._enter, axis))

        def update() -> None:
            slider.show_value(key, self._point[axis])
            field.show_value(self._point[axis])

        self.add(self._labelled(f"point {axis + 1}", name_text(key.name), slider, field), update)

    def _move(self, axis: int, value: float) -> None:
        point = list(self._point)
        point[axis] = value
        self.attempt.move_point(point)

    def _enter(self, axis: int, text: str) -> None:
        try:
            self._move(axis, read_number(text))
        except InputError as error:
            self.attempt.refuse(error)

    def submit(self) -> None:
        finish_typing()
        self.attempt.submit_point(self._point)


class GoalForm(ResponseForm):
    """The free settings. They change the experiment, and the panes follow."""

    def __init__(self, session: Session, look: Look, *, wide: bool) -> None:
        super().__init__(session, look, wide=wide)
        self.label_width = None if wide else self.label_width

    def _has_warm_up(self, name: str) -> bool:
        """As the scene is written. If not, the class may not have met one yet."""
        setting = free_settings(self.attempt.scene).get(name)
        return bool(setting and setting.value)

    def _rows_wanted(self) -> dict[str, FreeSetting]:
        """A start is shown by its coordinates, and a schedule by its kind and its numbers."""
        offered = free_settings(self.scene)
        rows: dict[str, FreeSetting] = {}
        for name in filter(offered.__contains__, self.task.free):
            if isinstance(offered[name], Setting) or offered_kinds(name):
                rows[name] = offered[name]
            rows |= own_numbers(self.scene, name)
            warm_up = f"{name}.warmup"
            if warm_up not in self.task.free and not self._has_warm_up(warm_up):
                rows.pop(warm_up, None)
        return rows

    def shape(self) -> Hashable:
        self._settings = self._rows_wanted()
        return tuple(self._settings)

    def build(self) -> None:
        own_prefix = f"{self.attempt.scene.run[self.task.run_index].label}: "
        for name, setting in self._settings.items():
            label = setting.label.removeprefix(own_prefix)
            if isinstance(setting, Setting):
                self.setting(f"free {name}", partial(self._number, name), label=label)
            else:
                options = [("", kind, _(method.title)) for kind, method in offered_kinds(name).items()]
                self.choice(f"free {name}", label, options, partial(self._kind, name), partial(self._switched, name))

    def _number(self, name: str) -> Setting:
        setting = self._settings[name]
        assert isinstance(setting, Setting)
        return setting

    def _kind(self, name: str) -> str:
        written = self._settings[name].value
        assert isinstance(written, dict)
        return str(written["kind"])

    def _switched(self, name: str, kind: str) -> Scene:
        return with_settings(self.scene, {name: kind})

    def apply(
        self, source: QWidget, make: Callable[[], Scene], gesture: Hashable = None, *, looking: bool = False
    ) -> None:
        super().apply(source, make, gesture, looking=looking)
        self._show_the_run()

    def _show_the_run(self) -> None:
        """At the start, a try would change nothing that can be seen."""
        playback = self.session.playback
        if not playback.position and not playback.playing:
            scene = self.attempt.scene
            playback.stop_at(scene.timeline.tick(self.task.run_index, asked_step(scene, self.task)))

    def submit(self) -> None:
        finish_typing()
        self._show_the_run()
        self.attempt.submit_experiment()
