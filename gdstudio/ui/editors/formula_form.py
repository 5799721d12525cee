"""A typed surface or model: its formula, the roles of its names, and its constants."""

from collections.abc import Hashable, Iterable
from functools import partial

from gdstudio.analysis.defaults.setup import remodelled
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import N_, _
from gdstudio.formula.conventions import is_coordinate, is_setting
from gdstudio.formula.latex import to_latex
from gdstudio.formula.names import name_text
from gdstudio.formula.parser import parse
from gdstudio.formula.roles import Role, Roles
from gdstudio.lesson.model import Scene
from gdstudio.lesson.wording import without_built_in_words
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.editors.problem_edits import guessed_roles, roles_of, room_of, with_formula, with_role
from gdstudio.ui.editors.problem_part import ProblemPart

_LONGEST_TYPESET = 160  # characters; longer formulas would be too small to read
_MOST_UNFOLDED_NAMES = 6
_ROLE_TITLES = {Role.PARAMETER: N_("parameter"), Role.CONSTANT: N_("constant"), Role.INPUT: N_("input")}


class FormulaForm(ProblemPart):
    """The formula and the roles of its names. It is empty for a network."""

    def __init__(self, session: Session, look: Look, data: DataSources) -> None:
        super().__init__(session, look, data)
        self._before_typing: Scene | None = None
        self._place: object = None
        self._unfolded = False

    def refresh(self) -> None:
        """Rates are fitted to a new model from those before typing, unless the scene or its runs are others by now."""
        place = self.session.place, self.scene.run
        if not self._editing and place != self._place:
            self._before_typing = None
        self._place = place
        super().refresh()

    def shape(self) -> Hashable:
        problem = self.problem
        if problem.network:
            return None
        return problem.text_key, tuple(self._names()), tuple(problem.constants), self._unfolded

    def _names(self) -> list[str]:
        """In an order that neither typing nor a change of role disturbs."""
        return sorted(roles_of(self.problem).names, key=lambda name: (is_setting(name), name))

    def build(self) -> None:
        if self.problem.network:
            return
        self.line("formula", _("Formula"), lambda: self.problem.text, self._typing, wide=True, finish=self._entered)
        self.formula("problem formula", self._latex)
        if self._unfolded or len(self._names()) <= _MOST_UNFOLDED_NAMES:
            self._role_rows()
        else:
            self.fold("all roles", _("Roles of the names"), self._unfold)
        self.note(self._roles_note, "roles")
        self.note(self._columns_note, "columns")
        for name in self.problem.constants:
            self.setting(f"constants.{name}", partial(self.scene_setting, f"constants.{name}"))

    def _role_rows(self) -> None:
        is_fit = self.problem.model is not None
        titles = {role.value: _(title) for role, title in _ROLE_TITLES.items() if is_fit or role is not Role.INPUT}
        for name in self._names():
            self.segments(f"role {name}", name_text(name), titles, partial(self._role, name), partial(self._cast, name))

    def _unfold(self) -> None:
        self._unfolded = True
        self.refresh()

    def _columns_note(self) -> str:
        """Which column each of several inputs stands for."""
        table = self.problem.table
        if table is None or table.x.width == 1 or not table.names:
            return ""
        pairs = zip(self.problem.inputs, table.names, strict=False)
        return ";  ".join(f"{name_text(name)}: {column}" for name, column in pairs if name != column)

    def _role(self, name: str) -> Role:
        return roles_of(self.problem).role_of(name)

    def _cast(self, name: str, role: str) -> Scene:
        if role == self._role(name):
            return self.scene
        return self._settled(self.scene, with_role(self.scene, name, Role(role)))

    def _settled(self, before: Scene, scene: Scene) -> Scene:
        """With the start, view and rates that its new formula needs."""
        if scene.problem.text != before.problem.text:
            scene = without_built_in_words(scene)
        scene = self.awaited(partial(remodelled, before, scene)) or scene
        self._data.renewed.emit()
        return scene

    def _roles_note(self) -> str:
        """That the model ignores its input, or why a name that looks like a parameter is held."""
        if idle_input := self.problem.notice.removeprefix(self.problem.left_out).strip():
            return idle_input
        roles = roles_of(self.problem)
        most = room_of(self.problem).parameters
        held = [name for name in roles.constants if is_coordinate(name, roles.names)]
        if not held or len(roles.parameters) < most:
            return ""
        return _("At most {count} names can be parameters. Held constant: {names}.").format(
            count=most, names=_listed(held)
        )

    def _typing(self, text: str) -> Scene:
        """Names come and go only at Enter, since each would otherwise pass through every word on the way to it."""
        self._before_typing = self._before_typing or self.scene
        old = roles_of(self.problem)
        new = guessed_roles(self.problem, text, self._before_typing.problem.text)
        if set(new.names) <= set(old.names):
            return with_formula(self.scene, text, old)
        with_formula(self.scene, text, new)  # a fault that new names would not mend is the one to show
        raise InputError(_invitation(old, new))

    def _entered(self, text: str) -> Scene:
        before = self._before_typing or self.scene
        scene = with_formula(self.scene, text, guessed_roles(self.problem, text, before.problem.text))
        if self._before_typing or text != before.problem.text:
            scene = self._settled(before, scene)
        self._before_typing = None
        return scene

    def _latex(self) -> list[str]:
        problem = self.problem
        if len(problem.text) > _LONGEST_TYPESET:
            return []
        tree = parse(problem.text, roles_of(problem).names)
        if problem.model is None:
            side = "L"
        elif problem.loss == "log_loss":
            side = r"\mathrm{logit}\,p"
        else:
            side = r"\hat{y}"
        return [f"{side} = {to_latex(tree)}"]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(name_text, names))


def _invitation(old: Roles, new: Roles) -> str:
    if new.parameters != old.parameters:
        return _("Press Enter to make these the parameters: {names}.").format(names=_listed(new.parameters))
    if new.inputs != old.inputs:
        return _("Press Enter to make {names} the input.").format(names=_listed(new.inputs))
    added = [name for name in new.constants if name not in old.constants]
    return _("Press Enter to add these constants, with sliders: {names}.").format(names=_listed(added))
