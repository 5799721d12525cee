"""The problem: a built-in one, a typed surface, or a model on data."""

import re
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from typing import Any

from gdstudio.analysis.setup import refitted, remodelled, with_problem, with_problem_of
from gdstudio.editors.data_sources import DataSources
from gdstudio.editors.form import Form
from gdstudio.editors.number_field import pairs_text, read_number, read_pairs
from gdstudio.editors.widgets import push_button, row
from gdstudio.engine.objective import LOSSES
from gdstudio.errors import InputError
from gdstudio.figures.look import Look
from gdstudio.formula.latex import to_latex
from gdstudio.formula.naming import names_in
from gdstudio.formula.parser import parse
from gdstudio.formula.tokens import FormulaError
from gdstudio.i18n import _, ngettext
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.library import problem_scene
from gdstudio.lesson.model import Scene
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.settings import Setting, scene_settings
from gdstudio.session.session import Session

_TYPED_ROWS = 200
_LONGEST_TYPESET = 160  # characters; longer formulas would be too small to read


class ProblemForm(Form):
    def __init__(self, session: Session, look: Look, data: DataSources) -> None:
        super().__init__(session, look)
        self._data = data
        self._before_typing: Scene | None = None
        self._place: object = None

    def refresh(self) -> None:
        """Rates are fitted to a new model from those before typing, unless the scene or its runs are others by now."""
        place = self.session.document, self.session.document.index, self.scene.run
        if not self._editing and place != self._place:
            self._before_typing = None
        self._place = place
        super().refresh()

    @property
    def problem(self) -> Problem:
        return self.scene.problem

    def shape(self) -> Hashable:
        return self.problem.text_key, tuple(self.problem.constants), 0 < self.problem.rows <= _TYPED_ROWS

    def build(self) -> None:
        picker = push_button("problems", _("Choose a problem…"), self._data.pick_problem)
        self.add(picker)
        is_fit = self.problem.model is not None
        kinds = [("", "formula", _("Surface")), ("", "model", _("Model on data"))]
        self.choice("kind", _("Formula"), kinds, lambda: self.problem.text_key, self._of_kind)
        self._text = self.line(
            "formula", _("Formula"), lambda: self.problem.text, self._typing, wide=True, finish=self._entered
        )
        self.formula("problem formula", self._latex)
        self._names = self.line(
            "parameters",
            _("Parameters"),
            lambda: ", ".join(self.problem.parameters),
            lambda text: remodelled(self.scene, self._typed(*self._declared())),
            live=False,
        )
        self._constants = self.line(
            "constants", _("Constants"), self._constants_text, lambda text: self._typed(*self._declared()), live=False
        )
        self._constants.setPlaceholderText("k = 10; a = 0.5")
        for name in self.problem.constants:
            self.setting(f"constants.{name}", partial(self._constant, name))
        if is_fit:
            self._fit_rows()
        self.heading(_("Data"))
        self.note(self._rows_note, "rows")
        if 0 < self.problem.rows <= _TYPED_ROWS:
            self.line("points", _("Points"), self._points_text, self._typed_points, live=False)
        self.add(
            row(
                push_button("open data", _("Open…"), self._data.choose_file),
                push_button("paste data", _("Paste"), self._data.paste),
            )
        )
        self.add(push_button("sample data", _("Make sample data…"), self._data.make_sample))

    def _fit_rows(self) -> None:
        losses = [("", name, _(loss.title)) for name, loss in LOSSES.items()]
        self.choice("loss", _("Loss"), losses, lambda: self.problem.loss, lambda name: self._changed(loss=name))
        shown = [("", "", _("the same")), *losses]
        self.choice(
            "report",
            _("Shown loss"),
            shown,
            lambda: self.problem.report or "",
            lambda name: self._changed(report=name or None),
        )
        self.flag(
            "standardize",
            _("Standardize x"),
            lambda: self.problem.standardize,
            lambda on: refitted(self.scene, self.problem.but(standardize=on)),
        )

    def _changed(self, **changes: Any) -> Scene:
        return with_problem(self.scene, self.problem.but(**changes))

    def _points_text(self) -> str:
        fit = self.problem.objective.fit
        return pairs_text(zip(fit.x, fit.y, strict=True)) if fit else ""

    def _typed_points(self, text: str) -> Scene:
        x, y = zip(*read_pairs(text), strict=True)
        return self._changed(x=x, y=y)

    def _constant(self, name: str) -> Setting:
        return scene_settings(self.scene)[f"constants.{name}"]

    def _constants_text(self) -> str:
        return "; ".join(f"{name} = {value!r}".removesuffix(".0") for name, value in self.problem.constants.items())

    def _of_kind(self, key: str) -> Scene:
        """Going back to a kind brings back the last problem of that kind, so that a slip loses no data."""
        if key == self.problem.text_key:
            return self.scene
        last = next((scene for scene in self.session.document.earlier_scenes() if scene.problem.text_key == key), None)
        return with_problem_of(self.scene, last or problem_scene("line" if key == "model" else "bowl"))

    def _typing(self, text: str) -> Scene:
        self._before_typing = self._before_typing or self.scene
        declared = self._declared()
        try:
            return self._typed(*declared)
        except InputError:
            names, constants = self._implied()
            self._typed(names, constants)  # a fault that new names would not mend is the one to show
        if names != declared[0]:
            raise InputError(_("Press Enter to make these the parameters: {names}.").format(names=", ".join(names)))
        added = ", ".join(name for name in constants if name not in declared[1])
        raise InputError(_("Press Enter to add these constants, with sliders: {names}.").format(names=added))

    def _entered(self, text: str) -> Scene:
        if not self._before_typing:
            return self._typed(*self._declared())
        scene, self._before_typing = remodelled(self._before_typing, self._typed(*self._implied())), None
        return scene

    def _implied(self) -> tuple[list[str], dict[str, float]]:
        """The parameters and constants that the formula itself calls for."""
        names, constants = self._declared()
        with suppress(FormulaError):
            names, used = names_in(self._text.text(), names, list(constants), model=self.problem.model is not None)
            constants = {name: constants.get(name, 1.0) for name in used}
        return names, constants

    def _declared(self) -> tuple[list[str], dict[str, float]]:
        """The fields are read together, so that renaming a parameter can be done in either order."""
        constants = {}
        for entry in filter(str.strip, re.split(r";|,(?=\s*[^\d\s])", self._constants.text())):
            name, equals, value = entry.partition("=")
            if not equals:
                raise InputError(_("Write each constant like k = 10."))
            constants[name.strip()] = read_number(value)
        return re.findall(r"[^\s,;]+", self._names.text()), constants

    def _typed(self, names: list[str], constants: dict[str, float]) -> Scene:
        problem = self.problem
        ranges = {name: span for name, span in problem.ranges.items() if name in constants}
        try:
            return self._changed(
                **{problem.text_key: self._text.text()}, parameters=names, constants=constants, ranges=ranges, title=""
            )
        except KeyFault as fault:
            raise (
                KeyFault((), fault.cause)
                if fault.place != (problem.text_key,) or self._text.hasFocus()
                else InputError(str(fault.cause))
            ) from None

    def _latex(self) -> list[str]:
        problem, is_fit = self.problem, self.problem.model is not None
        if len(problem.text) > _LONGEST_TYPESET:
            return []
        tree = parse(problem.text, (*problem.parameters, *problem.constants, *"x" * is_fit))
        side = "L" if not is_fit else r"\mathrm{logit}\,p" if problem.loss == "log_loss" else r"\hat{y}"
        return [f"{side} = {to_latex(tree)}"]

    def _rows_note(self) -> str:
        if not (count := self.problem.rows):
            return _("Open, paste or drop a table to fit a model to it.")
        counted = ngettext("{count} point.", "{count} points.", count).format(count=count)
        return " ".join([counted, _("Click in the fit pane to add one."), self.problem.left_out])
