"""What all pictures of a model on its data share."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF

from gdstudio.common.i18n import _
from gdstudio.common.numerals import listed, reading_text
from gdstudio.common.types import Array
from gdstudio.engine.problems.dataset import Dataset, Indices
from gdstudio.engine.problems.predictor import Predictor
from gdstudio.engine.run.randomness import batch_rows
from gdstudio.figures.data.equation import Equation, equations
from gdstudio.figures.figure import PlotFigure
from gdstudio.lesson.classes import label_text
from gdstudio.plotting.frame import Frame
from gdstudio.plotting.text import name_text


class LearnedFigure(PlotFigure):
    """A problem's data, and what the runs predict of it."""

    # While a race plays: the step whose numbers the legend shows. Ours are then of that step too.
    read_step: int | None = None

    def step_to_read(self, step: int) -> int:
        return step if self.read_step is None else self.read_step

    @property
    def predictor(self) -> Predictor:
        assert self.snapshot.predictor is not None
        return self.snapshot.predictor

    @property
    def dataset(self) -> Dataset:
        return self.predictor.dataset

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the inputs, and then of the target."""
        problem = self.scene.problem
        if problem.table and problem.table.names:
            return problem.table.names
        count = self.dataset.inputs
        inputs = problem.inputs if len(problem.inputs) == count else [f"x{index + 1}" for index in range(count)]
        return *map(name_text, inputs), "y"

    @cached_property
    def class_names(self) -> list[str]:
        return [label_text(label) for label in self.dataset.classes]

    @cached_property
    def held_out(self) -> NDArray[np.bool_]:
        """For each row, whether it is a validation row."""
        marks = np.zeros(len(self.dataset.y), bool)
        marks[self.dataset.validation_rows] = True
        return marks

    def record_of(self, run: int, step: int) -> int:
        """The record of the run that is shown at a step."""
        snapshot = self.snapshot
        return snapshot.history(run).record_at(snapshot.last_shown_step(run, step))

    def point_of(self, run: int, step: int) -> Array:
        return np.asarray(self.snapshot.history(run).points[self.record_of(run, step)])

    def equations(self, run: int, step: int) -> list[Equation]:
        if "equation" in self.scene.view.omit:
            return []
        return equations(self.predictor, self.point_of(run, step), self.names)

    @cached_property
    def _training_rows(self) -> Indices:
        return self.dataset.training_rows

    def batch(self, step: int) -> Indices:
        """The rows that the selected run's next update uses, or its last one at the end. Empty without batches."""
        run = self.scene.selected
        plan = self.scene.plans[run]
        if not plan.batch:
            return np.empty(0, np.intp)
        timeline = self.scene.timeline
        update = min(timeline.step(run, step), timeline.length(run) - 1)
        rows = self._training_rows
        return rows[batch_rows(update, len(rows), plan.batch, plan.shuffle, plan.seed)]

    def frame_at(self, point: QPointF) -> Frame:
        """The plot that a gesture at this pixel is meant for."""
        return self.frame

    def row_at(self, point: QPointF) -> int | None:
        """The row under the pointer, where rows can be handled one by one."""
        return None

    def nearest(self, pixels: Array, point: QPointF, reach: float) -> int | None:
        """Which of the pixels (n × 2) is under the pointer."""
        distances = np.hypot(*(pixels - (point.x(), point.y())).T)
        return int(distances.argmin()) if distances.min() <= reach else None

    def row_text(self, row: int) -> str:
        target = self.dataset.y[row]
        values = [reading_text(value) for value in self.dataset.x[row]]
        values.append(self.class_names[int(target)] if self.class_names else reading_text(target))
        text = listed(f"{name} = {value}" for name, value in zip(self.names, values, strict=True))
        remark = _("validation")
        return f"{text}  ({remark})" if self.held_out[row] else text

    def remark_at(self, point: QPointF, step: int) -> list[str]:
        """What to tell of a pixel where no row can be gripped."""
        return []
