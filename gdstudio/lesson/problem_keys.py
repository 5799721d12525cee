"""A scene's problem as it is written."""

from collections.abc import Hashable
from functools import cached_property
from typing import Annotated, Literal
from weakref import WeakValueDictionary

import numpy as np
from pydantic import Field, PlainValidator

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.problems.dataset import Dataset, Label, feature_count, held_out_count
from gdstudio.engine.problems.expression import read_expression
from gdstudio.engine.problems.fields import input_names
from gdstudio.engine.problems.losses import CLASSIFYING, CROSS_ENTROPY, LOSS_TITLES
from gdstudio.engine.problems.network import Network
from gdstudio.engine.problems.penalty import Penalty
from gdstudio.formula.tokens import FormulaError
from gdstudio.formula.tree import Node, names_in
from gdstudio.lesson.classes import checked_classes, class_indices, sorted_labels
from gdstudio.lesson.column import Column
from gdstudio.lesson.data_values import Inputs, Targets
from gdstudio.lesson.datasets import BuiltInData, DataTable
from gdstudio.lesson.faults import KeyFault
from gdstudio.lesson.limits import (
    MAX_CLASSES,
    MAX_CONSTANTS,
    MAX_DEGREE,
    MAX_HIDDEN_LAYERS,
    MAX_LAYER_WIDTH,
    MAX_MAGNITUDE,
    MAX_NAME,
    MAX_PROSE,
    MAX_TABLE_INPUTS,
    MAX_TYPED_PARAMETERS,
)
from gdstudio.lesson.values import Flag, NonNegative, Part, Real, Seed, Text, Title, Whole


def _label(value: object) -> Label:
    if isinstance(value, str):
        return value
    if isinstance(value, np.integer):
        return float(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= MAX_MAGNITUDE:
        return float(value)
    raise InputError(_("It must be a number, or text in quotes."))


LossName = Literal["sse", "mse", "half_mse", "mae", "log_loss", "cross_entropy"]
Name = Annotated[str, Field(max_length=30)]
Names = Annotated[tuple[Name, ...], Field(max_length=MAX_TYPED_PARAMETERS)]
Heading = Annotated[str, Field(max_length=MAX_NAME)]
Classes = Annotated[tuple[Annotated[Label, PlainValidator(_label)], ...], Field(min_length=2, max_length=MAX_CLASSES)]
Width = Annotated[Whole, Field(ge=1, le=MAX_LAYER_WIDTH)]

DATA_KEYS = ("x", "y")

# Scenes on one table share its arrays.
_datasets = WeakValueDictionary[Hashable, Dataset]()


class NetworkChoice(Part):
    """A network's hidden layers. The data and the loss give its first layer and its last."""

    hidden: Annotated[tuple[Width, ...], Field(max_length=MAX_HIDDEN_LAYERS)]
    activation: Literal["tanh", "relu", "sigmoid"] = "tanh"
    init_scale: NonNegative = 1.0


class ProblemKeys(Part):
    """A problem's keys, each checked alone, and what follows from them. `Problem` checks them together."""

    # What the picker shows; a built-in problem has one.
    title: Title = Text()
    formula: str | None = None
    model: str | None = None
    network: NetworkChoice | None = None
    # A network has none typed; `objective.parameters` names its own.
    parameters: Names = ()
    # The names that a model predicts from.
    inputs: Annotated[Names, Field(min_length=1)] = ("x",)
    degree: Annotated[Whole, Field(ge=1, le=MAX_DEGREE)] = 1
    loss: LossName | None = None
    report: LossName | None = None
    classes: Classes | None = None
    standardize: Flag = False
    validation: Annotated[NonNegative, Field(lt=1)] = 0.0
    split_seed: Seed = 0
    l1: NonNegative = 0.0
    l2: NonNegative = 0.0
    penalized: Names | None = None
    dataset: BuiltInData | None = None
    # The names of the inputs' columns, and then the target's.
    columns: Annotated[tuple[Heading, ...], Field(min_length=2, max_length=MAX_TABLE_INPUTS + 1)] | None = None
    # Which rows of the source table were left out, and why.
    left_out: Annotated[str, Field(max_length=MAX_PROSE)] = ""
    x: Inputs | None = None
    y: Targets | None = None
    constants: Annotated[dict[Name, Real], Field(max_length=MAX_CONSTANTS)] = Field(default_factory=dict)
    # The span of a constant's slider.
    ranges: dict[Name, tuple[Real, Real]] = Field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.model if self.model is not None else self.formula or ""

    @property
    def text_key(self) -> str:
        return "formula" if self.model is None else "model"

    @property
    def size(self) -> int:
        """The number of parameters."""
        return self.architecture.size if self.network else len(self.parameters)

    @property
    def has_surface(self) -> bool:
        """Whether a plane shows all of it."""
        return self.network is None and self.size <= 2

    @cached_property
    def table(self) -> DataTable | None:
        """All its rows, whether typed or built in."""
        if self.dataset:
            return self.dataset.table(self.columns)
        return DataTable(self.x, self.y, self.columns) if self.x and self.y else None

    @property
    def rows(self) -> int:
        """The training rows, which batches and epochs count."""
        total = len(self.table.y) if self.table else 0
        return total - held_out_count(total, self.validation)

    @property
    def data(self) -> dict[str, Column]:
        """The rows that the lesson itself holds, by their keys."""
        return {key: column for key in DATA_KEYS if (column := getattr(self, key))}

    @property
    def loss_title(self) -> str:
        shown = self.report or self.loss
        return _(LOSS_TITLES[shown]) if shown else _("Loss")

    @property
    def notice(self) -> str:
        """What whoever opens the problem should be told."""
        if self.model is None:
            return self.left_out
        used = names_in(self.expression)
        own_names = input_names(len(self.inputs))
        unused = [name for name, own in zip(self.inputs, own_names, strict=True) if own not in used]
        if not unused:
            return self.left_out
        if len(self.inputs) == 1:
            remark = _("The model does not use its input {name}, so it predicts one value for every row.")
        else:
            remark = _("The model does not use these inputs: {name}.")
        return f"{self.left_out} {remark.format(name=', '.join(unused))}".strip()

    @cached_property
    def expression(self) -> Node:
        """The formula or the typed model."""
        is_model = self.model is not None
        try:
            return read_expression(self.text, self.parameters, self.constants, model=is_model, inputs=self.inputs)
        except FormulaError as error:
            raise KeyFault((self.text_key,), error) from None

    @cached_property
    def class_labels(self) -> tuple[Label, ...]:
        """In their order; none for a regression."""
        if self.table is None or self.loss not in CLASSIFYING:
            return ()
        y = self.table.y
        # While points are placed by hand, a typed model may have only 0s or only 1s.
        if self.model is not None and self.classes is None and sorted_labels(y) in ((0,), (1,)):
            return 0.0, 1.0
        return checked_classes(y, self.classes, binary=self.loss != CROSS_ENTROPY)

    @cached_property
    def architecture(self) -> Network:
        """For a network: all its layers."""
        assert self.network is not None
        assert self.table is not None
        features = feature_count(self.table.x.width, self.degree)
        outputs = len(self.class_labels) if self.loss == CROSS_ENTROPY else 1
        return Network((features, *self.network.hidden, outputs), self.network.activation)

    @property
    def penalized_parameters(self) -> tuple[str, ...]:
        """Of a typed problem."""
        return self.parameters if self.penalized is None else self.penalized

    @property
    def penalty(self) -> Penalty:
        if self.network:
            return Penalty(self.l1, self.l2, self.architecture.is_weight)
        covered = self.penalized_parameters
        return Penalty(self.l1, self.l2, np.array([name in covered for name in self.parameters]))

    def prepared_data(self) -> Dataset:
        """For a problem with a table."""
        assert self.table is not None
        x, y, __ = self.table
        classes = self.class_labels
        key = x.fingerprint, y.fingerprint, classes, self.validation, self.split_seed, self.standardize, self.degree
        if (dataset := _datasets.get(key)) is None:
            dataset = _datasets[key] = Dataset(
                x.values,
                class_indices(y, classes) if classes else y.values,
                classes=classes,
                validation=self.validation,
                split_seed=self.split_seed,
                standardize=self.standardize,
                degree=self.degree,
            )
        return dataset
