"""The kind of problem, and a network's layers, activation and degree."""

import re
from collections.abc import Hashable
from functools import partial

from gdstudio.analysis.defaults.setup import refitted, retrained, with_problem_of
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import N_, _, ngettext
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.families import FAMILIES, as_typed_model, family_of, of_family
from gdstudio.lesson.library import problem_scene
from gdstudio.lesson.limits import MAX_HIDDEN_LAYERS, MAX_LAYER_WIDTH
from gdstudio.lesson.model import Scene
from gdstudio.lesson.problem_keys import NetworkChoice
from gdstudio.lesson.wording import without_built_in_words
from gdstudio.ui.controls.widgets import push_button
from gdstudio.ui.editors.problem_part import ProblemPart

_ACTIVATIONS = {"tanh": N_("tanh"), "relu": N_("ReLU"), "sigmoid": N_("sigmoid")}


class ModelForm(ProblemPart):
    """The way in to every kind of problem. Only a network adds rows to it."""

    def shape(self) -> Hashable:
        network = self.problem.network
        return family_of(self.problem), network and bool(network.hidden)

    @property
    def _network(self) -> NetworkChoice:
        assert self.problem.network is not None
        return self.problem.network

    def build(self) -> None:
        self.add(push_button("problems", _("Choose a problem…"), self._data.pick_problem))
        typed = _("Type your own")
        kinds = [(typed, "formula", _("Surface")), (typed, "model", _("Model on data"))]
        kinds += [(_("Ready-made"), family, _(title)) for family, title in FAMILIES.items()]
        self.choice("kind", _("Kind"), kinds, lambda: family_of(self.problem), self._of_kind)
        if self.problem.network:
            self._network_rows()

    def _network_rows(self) -> None:
        if self._network.hidden:
            depths = [("", str(depth), str(depth)) for depth in range(MAX_HIDDEN_LAYERS + 1)]
            self.choice("depth", _("Hidden layers"), depths, lambda: str(len(self._network.hidden)), self._with_depth)
            self.line("units", _("Units"), self._units_text, self._with_units, live=False)
            titles = {name: _(title) for name, title in _ACTIVATIONS.items()}
            self.segments("activation", _("Activation"), titles, lambda: self._network.activation, self._activated)
        self.number("degree", _("Degree"), lambda: self.problem.degree, self._with_degree, whole=True)
        self.note(self._size_note, "size")

    def _size_note(self) -> str:
        count = self.problem.size
        widths = " → ".join(map(str, self.problem.architecture.widths))
        return f"{widths}:  " + ngettext("{count} parameter", "{count} parameters", count).format(count=count)

    def _of_kind(self, kind: str) -> Scene:
        if kind == family_of(self.problem):
            return self.scene
        scene = without_built_in_words(self.scene)
        if kind in FAMILIES:
            return self.renewed(lambda: with_view(retrained(scene, of_family(scene.problem, kind)), detail="fit"))
        # Going back to a kind brings back the last problem of that kind, so that a slip loses no data.
        earlier = self.session.document.earlier_scenes()
        last = next((each for each in earlier if family_of(each.problem) == kind), None)
        has_new_table = self.problem.data and not (last and last.problem.data == self.problem.data)
        if kind == "model" and has_new_table:
            return self.renewed(partial(refitted, scene, as_typed_model(self.problem)))
        other = last or problem_scene("line" if kind == "model" else "bowl")
        return self.awaited(partial(with_problem_of, scene, other)) or self.scene

    def _reshaped(self, **changes: object) -> Scene:
        """The steps stay, for a fair comparison with the network before."""
        if self.problem.but(**changes) == self.problem:
            return self.scene
        problem = self.problem.but(title="", **changes)
        return self.renewed(partial(retrained, without_built_in_words(self.scene), problem, lengthen=False))

    def _with_depth(self, depth: str) -> Scene:
        hidden = self._network.hidden
        deepest = hidden + hidden[-1:] * MAX_HIDDEN_LAYERS
        return self._reshaped(network=self._network.but(hidden=deepest[: int(depth)]))

    def _units_text(self) -> str:
        return ", ".join(map(str, self._network.hidden))

    def _with_units(self, text: str) -> Scene:
        words = re.findall(r"[^\s,;\[\]]+", text)
        if not all(re.fullmatch("[0-9]{1,9}", word) and 1 <= int(word) <= MAX_LAYER_WIDTH for word in words):
            cause = _("Give each hidden layer from 1 to {limit} units, as in “16, 8”.")
            raise InputError(cause.format(limit=MAX_LAYER_WIDTH))
        if len(words) > MAX_HIDDEN_LAYERS:
            raise InputError(_("A network can have at most {limit} hidden layers.").format(limit=MAX_HIDDEN_LAYERS))
        return self._reshaped(network=self._network.but(hidden=[int(word) for word in words]))

    def _activated(self, activation: str) -> Scene:
        return self._reshaped(network=self._network.but(activation=activation))

    def _with_degree(self, degree: int) -> Scene:
        return self._reshaped(degree=degree)
