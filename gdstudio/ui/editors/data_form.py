"""The problem's data, and the model that the selected run has fitted to it."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import Qt

from gdstudio.analysis.defaults.setup import refitted
from gdstudio.analysis.fitted import fitted_lines
from gdstudio.common.i18n import _, ngettext
from gdstudio.engine.problems.synthetic import SHAPES
from gdstudio.lesson.datasets import REAL_TABLES
from gdstudio.lesson.families import with_table
from gdstudio.lesson.model import Scene
from gdstudio.lesson.wording import without_built_in_words
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.number_field import pairs_text, read_pairs
from gdstudio.ui.controls.widgets import plain_label, push_button, row
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.editors.problem_part import ProblemPart

_TYPED_ROWS = 200


class DataForm(ProblemPart):
    """Where the rows come from, and the sliders of generated ones."""

    def shape(self) -> Hashable:
        problem = self.problem
        is_generated = problem.dataset is not None and problem.dataset.generated
        return self._offers_built_in(), bool(problem.dataset), is_generated, self._has_pairs(), self._can_sample()

    def _offers_built_in(self) -> bool:
        return bool(self.problem.network or self.problem.dataset)

    def _is_curve(self) -> bool:
        x = self.problem.x
        y = self.problem.y
        return x is not None and y is not None and x.width == 1 and not y.labels

    def _has_pairs(self) -> bool:
        return self._is_curve() and len(self.problem.x or ()) <= _TYPED_ROWS

    def _can_sample(self) -> bool:
        return self.problem.has_surface and (self._is_curve() or not self.problem.rows)

    def build(self) -> None:
        self.heading(_("Data"))
        if self._offers_built_in():
            self._built_in_rows()
        self.note(self._rows_note, "rows")
        if self._has_pairs():
            self.line("points", _("Points"), self._points_text, self._typed_points, live=False)
        open_button = push_button("open data", _("Open…"), self._data.choose_file)
        self.add(row(open_button, push_button("paste data", _("Paste"), self._data.paste)))
        if self._can_sample():
            self.add(push_button("sample data", _("Make sample data…"), self._data.make_sample))

    def _built_in_rows(self) -> None:
        dataset = self.problem.dataset
        options = [] if dataset else [("", "", _("Your own table"))]
        options += [(_("Generated"), kind, _(shape.title)) for kind, shape in SHAPES.items()]
        options += [(_("Measured"), kind, _(table.title)) for kind, table in REAL_TABLES.items()]
        self.choice("dataset", _("Source"), options, self._dataset_kind, self._with_dataset)
        if dataset and dataset.generated:
            for name in ("dataset.rows", "dataset.noise", "dataset.seed"):
                self.setting(name, partial(self.scene_setting, name))

    def _dataset_kind(self) -> str:
        return self.problem.dataset.kind if self.problem.dataset else ""

    def _with_dataset(self, kind: str) -> Scene:
        if kind == self._dataset_kind():
            return self.scene
        scene = without_built_in_words(self.scene)
        return self.renewed(lambda: refitted(scene, with_table(scene.problem, {"dataset": kind})))

    def _points_text(self) -> str:
        assert self.problem.table is not None
        x, y, __ = self.problem.table
        return pairs_text(zip(x.values, y.values, strict=True))

    def _typed_points(self, text: str) -> Scene:
        x, y = zip(*read_pairs(text), strict=True)
        scene = self.changed(x=x, y=y)
        return scene if scene == self.scene else without_built_in_words(scene)

    def _rows_note(self) -> str:
        problem = self.problem
        if problem.table is None:
            return _("Open, paste or drop a table to fit a model to it.")
        count = len(problem.table.y)
        sentences = [ngettext("{count} point.", "{count} points.", count).format(count=count)]
        if problem.validation:
            sentences.append(_("Held out: {count}.").format(count=count - problem.rows))
        if problem.table.x.width <= (2 if problem.class_labels else 1):
            sentences.append(_("Click in the fit pane to add one."))
        return " ".join([*sentences, problem.left_out])


class FittedForm(ProblemPart):
    """The selected run's model at the step that is shown, in the data's own units."""

    def __init__(self, session: Session, look: Look, data: DataSources) -> None:
        super().__init__(session, look, data)
        session.playback.ticked.connect(self.refresh)
        session.playback.computed.connect(self.refresh)

    def build(self) -> None:
        label = plain_label(wrap=True)
        label.setObjectName("fitted")
        label.setMinimumWidth(1)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        def update() -> None:
            label.setText(self._text())
            label.setVisible(bool(label.text()) and label.parent() is not None)

        self.add(label, update)

    def _text(self) -> str:
        problem = self.problem
        # The panes already show the two parameters of a model that sees its data as they are.
        is_plain = problem.has_surface and not problem.standardize
        if is_plain or self.session.concealed or not self.session.race.tracks:
            return ""
        selected = self.scene.selected
        history = self.session.race.history(selected)
        record = history.record_at(self.scene.timeline.step(selected, self.session.playback.step))
        if not (lines := fitted_lines(problem, history.points[record])):
            return ""
        run = self.scene.run[selected].label
        return "\n".join([_("{run} at step {step}:").format(run=run, step=history.steps[record]), *lines])
