"""The loss, and what holds a model back from its training rows: penalties and a validation split."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial

from PySide6.QtCore import QTimer

from gdstudio.analysis.defaults.setup import refitted, retrained, with_problem
from gdstudio.common.i18n import _
from gdstudio.engine.methods.declaration import Key
from gdstudio.engine.problems.losses import CLASSIFYING, LOSS_TITLES, LOSSES
from gdstudio.formula.names import name_text, plain_name
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting
from gdstudio.ui.editors.problem_part import ProblemPart

_VALIDATION = Key("validation", "", 0.0, high=1, usual=(0, 0.6))
_MOST_BOXES = 6
# A slider that has been still for this long has been set.
_REST_MS = 400


class LossForm(ProblemPart):
    """For a problem with a table: its loss, and the scale of its inputs."""

    def shape(self) -> Hashable:
        return self._losses(), self.problem.network is None, self._has_several_inputs()

    def _has_several_inputs(self) -> bool:
        return self.problem.table is not None and self.problem.table.x.width > 1

    def _losses(self) -> tuple[str, ...]:
        if not self.problem.rows:
            return ()
        if self.problem.network is None:
            return tuple(LOSSES)
        classifies = self.problem.loss in CLASSIFYING
        return tuple(name for name in LOSS_TITLES if (name in CLASSIFYING) == classifies)

    def build(self) -> None:
        losses = [("", name, _(LOSS_TITLES[name])) for name in self._losses()]
        if not losses:
            return
        self.choice("loss", _("Loss"), losses, lambda: str(self.problem.loss), self._with_loss)
        if self.problem.network is None:
            shown = [("", "", _("the same")), *losses]
            self.choice("report", _("Shown loss"), shown, lambda: self.problem.report or "", self._with_report)
        label = _("Standardize the inputs") if self._has_several_inputs() else _("Standardize x")
        self.flag("standardize", label, lambda: self.problem.standardize, self._standardized)

    def _with_loss(self, name: str) -> Scene:
        problem = self.problem.but(loss=name, report=None) if self.problem.network else self.problem.but(loss=name)
        return self.renewed(partial(with_problem, self.scene, problem))

    def _with_report(self, name: str) -> Scene:
        return self.changed(report=name or None)

    def _standardized(self, on: bool) -> Scene:
        """It is a comparison, which is fair only over the same steps."""
        problem = self.problem.but(standardize=on)
        set_up = refitted if problem.has_surface else partial(retrained, lengthen=False)
        return self.awaited(partial(set_up, self.scene, problem)) or self.scene


class PenaltyForm(ProblemPart):
    """The validation split and the penalties. A problem of two parameters keeps them folded until it uses them."""

    _unfolded = False

    @cached_property
    def _review(self) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=_REST_MS)
        timer.timeout.connect(self._review_if_all_diverge)
        return timer

    def _is_open(self) -> bool:
        problem = self.problem
        return self._unfolded or not problem.has_surface or bool(problem.l1 or problem.l2 or problem.validation)

    def shape(self) -> Hashable:
        problem = self.problem
        return self._is_open(), bool(problem.rows), problem.parameters

    def build(self) -> None:
        title = _("Validation and penalties") if self.problem.rows else _("Penalties")
        if not self._is_open():
            self.fold("penalties", title, self._unfold)
            return
        self.heading(title)
        if self.problem.rows:
            self.setting("validation", self._validation)
            self.number("split seed", _("Seed of the split"), self._split_seed, self._with_split_seed, whole=True)
        for name in ("l1", "l2"):
            self.setting(name, partial(self._penalty, name))
        parameters = self.problem.parameters
        if self.problem.network:
            self.note(lambda: _("The penalties cover the weights, and not the biases."))
        elif len(parameters) > _MOST_BOXES:
            self.line("penalized", _("Penalized"), lambda: ", ".join(self._covered()), self._typed_cover, live=False)
        elif len(parameters) > 1:
            for name in parameters:
                label = _("Penalize {name}").format(name=name_text(name))
                self.flag(f"penalize {name}", label, partial(self._is_covered, name), partial(self._with_cover, name))

    def _unfold(self) -> None:
        self._unfolded = True
        self.refresh()

    def _penalty(self, name: str) -> Setting:
        setting = self.scene_setting(name)
        return replace(setting, apply=partial(self._penalized, setting.apply))

    def _penalized(self, edit: Callable[[float], Scene], value: float) -> Scene:
        self._review.start()
        return self._kept_open(edit, value)

    def _review_if_all_diverge(self) -> None:
        """A penalty leaves the rates alone, but L2 adds curvature, which can put them past their limit."""
        snapshot = self.session.snapshot
        if snapshot.reached < self.scene.steps:
            self._review.start()
        elif snapshot.racing and set(snapshot.racing) <= set(snapshot.diverging):
            self._data.renewed.emit()

    def _kept_open(self, edit: Callable[[float], Scene], value: float) -> Scene:
        """A slider must not fold away under the hand that drags it to 0."""
        self._unfolded = True
        return edit(value)

    def _validation(self) -> Setting:
        edit = partial(self._kept_open, lambda share: self.changed(validation=share))
        return Setting(_("Share held out"), _VALIDATION, self.problem.validation, edit)

    def _split_seed(self) -> int:
        return self.problem.split_seed

    def _with_split_seed(self, seed: int) -> Scene:
        return self.changed(split_seed=seed)

    def _covered(self) -> tuple[str, ...]:
        return self.problem.penalized_parameters

    def _is_covered(self, name: str) -> bool:
        return name in self._covered()

    def _with_cover(self, name: str, on: bool) -> Scene:
        covered = {*self._covered(), name} if on else set(self._covered()) - {name}
        return self._covering([each for each in self.problem.parameters if each in covered])

    def _typed_cover(self, text: str) -> Scene:
        return self._covering([plain_name(word) for word in text.replace(",", " ").split()])

    def _covering(self, names: list[str]) -> Scene:
        return self.changed(penalized=None if set(names) == set(self.problem.parameters) else names)
