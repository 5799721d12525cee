"""A scene as a Python script, in numpy alone or in PyTorch. A user's words appear in it only as string literals."""

from typing import NamedTuple

from gdstudio.common.i18n import _
from gdstudio.export.request import ScriptLibrary
from gdstudio.export.script.data import data_blocks, givens
from gdstudio.export.script.descent import descent_blocks, randomness_blocks
from gdstudio.export.script.problem import problem_blocks
from gdstudio.export.script.pytorch.model import model_blocks, tensor_blocks
from gdstudio.export.script.pytorch.runs import TorchRuns
from gdstudio.export.script.pytorch.training import training_blocks
from gdstudio.export.script.results import plot_text, recording_blocks, results_text
from gdstudio.export.script.runs import NumpyRuns
from gdstudio.lesson.model import Scene
from gdstudio.lesson.values import one_line

# The blocks of code under each heading.
_Parts = dict[str, list[str]]

# Each is imported if the code has these words.
_STANDARD_IMPORTS = {
    "namedtuple(": "from collections import namedtuple",
    "@lru_cache": "from functools import lru_cache",
    "partial(": "from functools import partial",
    "combinations_with_replacement(": "from itertools import combinations_with_replacement",
}
_TORCH_IMPORTS = """\
import numpy as np
import torch
from torch import nn
from torch.optim import lr_scheduler

torch.set_default_dtype(torch.float64)"""


class Section(NamedTuple):
    """A part of a script, which is one cell of a notebook."""

    heading: str
    code: str


def script_text(scene: Scene, library: ScriptLibrary = "numpy") -> str:
    return "\n\n\n".join(f"# %% {heading}\n{code}" for heading, code in sections(scene, library)) + "\n"


def sections(scene: Scene, library: ScriptLibrary = "numpy") -> list[Section]:
    scene.require_race()
    if library == "torch":
        title = _("A scene of Gradient Descent Studio, in PyTorch")
        imports = _TORCH_IMPORTS
        parts = _torch_parts(scene)
    else:
        title = _("A scene of Gradient Descent Studio, in plain numpy")
        imports = "import numpy as np"
        parts = _numpy_parts(scene)
    parts[_("Results")] = [results_text(scene.problem)]
    parts[_("A picture, if matplotlib is installed")] = [plot_text(scene.problem)]
    body = [Section(heading, "\n\n\n".join(blocks)) for heading, blocks in parts.items() if blocks]
    needed = [line for words, line in _STANDARD_IMPORTS.items() if any(words in section.code for section in body)]
    return [Section(title, "\n\n".join(["\n".join(needed), imports, _settings(scene)])), *body]


def _settings(scene: Scene) -> str:
    lines = [
        f"TITLE = {one_line(str(scene.title))!r}",
        f"LOSS_NAME = {scene.problem.loss_title!r}",
        f"STEPS = {scene.steps}",
    ]
    return "\n".join(lines)


def _numpy_parts(scene: Scene) -> _Parts:
    runs = NumpyRuns(scene)
    features = runs.features | runs.rates.features
    second_derivatives = {"damping": "hessian", "curvature": "hessian_diagonal"}
    wanted = [name for feature, name in second_derivatives.items() if feature in features]
    return {
        _("The data"): data_blocks(scene.problem),
        _("The loss and its derivatives"): [givens(scene), *problem_blocks(scene.problem, wanted)],
        _("Schedules: the rate at update t, counted from 0"): [*runs.rates.library.sources.values()],
        _("Update rules: g is the gradient, mu the rate, and n counts from 1"): [*runs.optimizers.sources.values()],
        _("Seeded noise and batches"): randomness_blocks(scene, features),
        _("The descent"): descent_blocks(features),
        _("What is recorded"): recording_blocks(scene, on_model=False),
        _("The runs, each with its rate from a given update on"): runs.blocks,
    }


def _torch_parts(scene: Scene) -> _Parts:
    runs = TorchRuns(scene)
    return {
        _("The data"): [*data_blocks(scene.problem), *tensor_blocks(scene.problem)],
        _("The model and its loss"): [givens(scene), *model_blocks(scene.problem)],
        _("Schedules: the rate at update t, counted from 0"): runs.schedulers.blocks(),
        _("Update rules: g is the gradient, mu the rate, and n counts from 1"): runs.optimizers.blocks(),
        _("Seeded noise and batches"): randomness_blocks(scene, runs.features),
        _("The training loop"): training_blocks(runs.features),
        _("What is recorded"): recording_blocks(scene, on_model=True),
        _("The runs"): runs.blocks,
    }
