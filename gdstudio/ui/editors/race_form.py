"""What all runs share: the start, the steps, the noise and the batches."""

from collections.abc import Hashable
from functools import partial

from gdstudio.analysis.defaults.following import following_start
from gdstudio.common.i18n import _
from gdstudio.lesson.editing.budget import with_epochs
from gdstudio.lesson.edits import spliced, with_view
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import scene_settings
from gdstudio.plotting.text import name_text
from gdstudio.ui.controls.widgets import push_button
from gdstudio.ui.editors.form import Form

# With more parameters, one pair of rows serves them all.
_STARTS_LISTED = 6


class RaceForm(Form):
    """The scene's keys that hold for every run."""

    def shape(self) -> Hashable:
        scene = self.scene
        problem = scene.problem
        return problem.parameters, bool(problem.rows), scene.timeline.counts_epochs, bool(scene.start)

    def build(self) -> None:
        self.heading(_("Race"))
        self._build_start()
        self._build_length()
        self.setting("noise", lambda: scene_settings(self.scene)["noise"])
        if self.scene.problem.rows:
            self.number(
                "batch",
                _("Batch size"),
                lambda: self.scene.batch,
                lambda size: self.scene.but(batch=size),
                whole=True,
                blank=_("all rows"),
            )
            self.flag(
                "shuffle", _("Shuffle each epoch"), lambda: self.scene.shuffle, lambda on: self.scene.but(shuffle=on)
            )
        self.number("seed", _("Seed"), lambda: self.scene.seed, lambda seed: self.scene.but(seed=seed), whole=True)
        self.number(
            "seeds",
            _("Seeds for the spread"),
            lambda: self.scene.view.seeds,
            lambda count: with_view(self.scene, seeds=count),
            whole=True,
        )
        self.number(
            "target",
            _("Target loss"),
            lambda: self.scene.target,
            lambda loss: self.scene.but(target=loss),
            blank=_("automatic"),
        )

    def _build_start(self) -> None:
        problem = self.scene.problem
        if problem.network:
            self._build_seeded_start()
        elif problem.size > _STARTS_LISTED:
            self._build_chosen_start()
        else:
            for axis, name in enumerate(problem.parameters):
                label = _("Start {name}").format(name=name_text(name))
                self.number(f"start {axis}", label, partial(self._start, axis), partial(self._started, axis))

    def _build_seeded_start(self) -> None:
        if self.scene.start:
            self.note(lambda: _("The start has been moved from the seed's weights."))
            reset = push_button("seeded start", _("Start from the seed"), self._start_from_seed)
            self.add(reset)
        else:
            self.note(lambda: _("The seed draws the starting weights."))

    def _start_from_seed(self) -> None:
        with self.session.reporting():
            self.session.edit(self.scene.but(start=()))

    def _build_chosen_start(self) -> None:
        names = self.scene.problem.parameters
        self.choice(
            "start parameter",
            _("Parameter"),
            [("", str(index + 1), name_text(name)) for index, name in enumerate(names)],
            lambda: str(self.scene.followed + 1),
            lambda number: with_view(self.scene, parameter=int(number)),
        )
        self.number(
            "start",
            _("Start"),
            lambda: self._start(self.scene.followed),
            lambda value: self._started(self.scene.followed, value),
        )

    def _build_length(self) -> None:
        if self.scene.timeline.counts_epochs:
            self.number("epochs", _("Epochs"), self._epochs, lambda count: with_epochs(self.scene, count), whole=True)
        else:
            self.number("steps", _("Steps"), lambda: self.scene.steps, self._with_steps, whole=True)

    def _epochs(self) -> float:
        return round(self.scene.timeline.count(self.scene.steps), 2)

    def _with_steps(self, steps: int) -> Scene:
        return self.scene.but(steps=steps, horizon=None)

    def _start(self, axis: int) -> float:
        return self.scene.start[axis]

    def _started(self, axis: int, value: float) -> Scene:
        start = spliced(self.scene.start, axis, axis + 1, value)
        return following_start(self.scene, self.scene.but(start=start))
