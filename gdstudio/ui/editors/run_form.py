"""The selected run: its rate, schedule and optimizer."""

from collections.abc import Hashable, Mapping
from functools import partial

from gdstudio.common.i18n import _
from gdstudio.engine.methods.declaration import Choice, Method
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.engine.methods.schedules import (
    COMMON_KEYS,
    MOMENTUM_KEYS,
    PER,
    SCHEDULES,
    WARMUP_OVERLAPS,
    cycles_momentum,
)
from gdstudio.lesson.edits import with_change
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting
from gdstudio.lesson.wording import reworded
from gdstudio.ui.editors.form import Option
from gdstudio.ui.editors.run_list import limit_rate
from gdstudio.ui.editors.selected_run import SelectedRunForm

# The common methods under their headings, and the first of the rest, to which the list scrolls.
_OPTIMIZERS_IN_SIGHT = 12
_MOMENTUM_BOUNDS = [key for key in MOMENTUM_KEYS if key.numeric]


def _options(catalogue: Mapping[str, Method]) -> list[Option]:
    return [(_(method.group), method.kind, _(method.title)) for method in catalogue.values()]


class RunForm(SelectedRunForm):
    """The run's name, rate and schedule, and the choice of its optimizer."""

    def shape(self) -> Hashable:
        return self.run.schedule.kind, self.run.optimizer.kind

    def build(self) -> None:
        self.line(
            "name", _("Name"), lambda: self.run.label, lambda text: self.changed(name=reworded(self.run.name, text))
        )
        self.setting("rate", partial(self.run_setting, "rate"), lambda: limit_rate(self.session))
        schedule = SCHEDULES[self.run.schedule.kind]
        self.choice(
            "schedule",
            _("Schedule"),
            _options(SCHEDULES),
            lambda: self.run.schedule.kind,
            lambda kind: self.switched(schedule=self.schedule_of(kind, self.run.schedule)),
        )
        self.formula("schedule rule", lambda: [schedule_latex(self.run.schedule)])
        self.note(lambda: _(schedule.summary))
        keys = [key for key in schedule.keys if key not in (*COMMON_KEYS, *MOMENTUM_KEYS)]
        self.key_rows("schedule", keys, lambda: self.run.schedule, lambda new: self.changed(schedule=new))
        picker = self.choice(
            "optimizer",
            _("Optimizer"),
            _options(OPTIMIZERS),
            lambda: self.run.optimizer.kind,
            lambda kind: self.switched(optimizer=self.run.optimizer if kind == self.run.optimizer.kind else kind),
        )
        picker.setMaxVisibleItems(_OPTIMIZERS_IN_SIGHT)


class BranchForm(SelectedRunForm):
    """A branch's latest change."""

    def shape(self) -> Hashable:
        return self.run.changes and (len(self.run.changes), self._schedule().kind, cycles_momentum(self._schedule()))

    def _schedule(self) -> Choice:
        return self.scene.plans[self.scene.selected].phase_at(self.run.changes[-1].at).schedule

    def _changed(self, **changes: object) -> Scene:
        return with_change(self.scene, self.scene.selected, len(self.run.changes) - 1, **changes)

    def _rate(self) -> Setting:
        rate = self.scene.plans[self.scene.selected].phase_at(self.run.changes[-1].at).rate
        return Setting(_("New rate"), self.run_setting("rate").key, rate, lambda value: self._changed(rate=value))

    def build(self) -> None:
        if not self.run.changes:
            return
        self.heading(_("Branch"))
        self.number("at", _("From step"), lambda: self.run.changes[-1].at, lambda at: self._changed(at=at), whole=True)
        self.setting("branch rate", self._rate)
        self.choice(
            "branch schedule",
            _("Schedule"),
            _options(SCHEDULES),
            lambda: self._schedule().kind,
            lambda kind: self._changed(schedule=self.schedule_of(kind, self._schedule())),
        )
        hidden = (WARMUP_OVERLAPS, PER, *(() if cycles_momentum(self._schedule()) else _MOMENTUM_BOUNDS))
        keys = [key for key in SCHEDULES[self._schedule().kind].keys if key not in hidden]
        self.key_rows("branch", keys, self._schedule, lambda new: self._changed(schedule=new))
        self.heading(_("Before the branch"))
