"""A scene as a Python script that needs only numpy. A user's words appear in it only as string literals."""

from collections.abc import Iterator
from typing import NamedTuple

from gdstudio.engine import randomness
from gdstudio.engine.optimizers import SINGULAR
from gdstudio.export.python_code import Library, function_text
from gdstudio.export.script_problem import problem_blocks
from gdstudio.export.script_runs import Runs
from gdstudio.i18n import _
from gdstudio.lesson.model import Scene
from gdstudio.lesson.values import one_line

_NEWTON = f"""\
def newton_direction(matrix, g):
    size = abs(np.prod(np.diag(matrix))) + np.sum(np.triu(matrix, 1) ** 2)
    singular = not abs(np.linalg.det(matrix)) > {SINGULAR!r} * size
    return g * np.nan if singular else np.linalg.solve(matrix, g)"""

_FEEDBACK = """\
def react(feedback, rate, memory, theta):
    # A schedule with feedback sees two coordinates; a curve's second one is 0.
    padding = [0.0] * (2 - len(theta))
    here = (*theta, *padding, loss(theta), *gradient(theta), *padding)
    return feedback(rate, memory, here, lambda *point: [loss(np.array(point[: len(theta)]))])"""

_RESULTS = """\
with np.errstate(all="ignore"):  # divergence is a result, not a fault
    histories = [descend(**settings) for name, settings in RUNS]

print(TITLE)
for (name, settings), (path, losses, rates) in zip(RUNS, histories):
    values = [f"{parameter} = {value:.10g}" for parameter, value in zip(PARAMETERS, path[-1])]
    print(f"{name}: t = {len(rates)}", *values, f"{LOSS_NAME} = {losses[-1]:.10g}", sep=", ")"""

_PLOT = """\
try:
    import matplotlib.pyplot as plt
except ImportError:
    pass
else:
    plt.rcParams["text.parse_math"] = False
    figure, (loss_axes, rate_axes) = plt.subplots(2, sharex=True, layout="constrained")
    for path, losses, rates in histories:
        loss_axes.plot(np.clip(losses, -1e100, 1e100))
        rate_axes.plot(np.clip(rates, -1e100, 1e100))
    positive_losses = all(losses.min() > 0 for path, losses, rates in histories)
    loss_axes.set(title=TITLE, ylabel=LOSS_NAME, yscale="log" if positive_losses else "linear")
    loss_axes.legend(loss_axes.lines, [name for name, settings in RUNS])
    rate_axes.set(xlabel="t", ylabel="μ")
    plt.show()"""


class Section(NamedTuple):
    heading: str
    code: str


def script_text(scene: Scene) -> str:
    return "\n\n\n".join(f"# %% {section.heading}\n{section.code}" for section in sections(scene)) + "\n"


def sections(scene: Scene) -> list[Section]:
    runs = Runs(scene)
    features = runs.features
    problem = problem_blocks(scene.problem, with_hessian="damping" in features)
    helpers = [text for feature, text in (("damping", _NEWTON), ("feedback", _FEEDBACK)) if feature in features]
    blocks = {
        _("A scene of Gradient Descent Studio, in plain numpy"): [_opening(scene)],
        _("The loss and its derivatives"): problem,
        _("Schedules: the rate at update t, counted from 0"): [*runs.schedules.sources.values()],
        _("Update rules: g is the gradient, mu the rate, and n counts from 1"): [*runs.optimizers.sources.values()],
        _("Seeded noise and batches"): _randomness(scene, features),
        _("The descent"): [*helpers, _loop(features, "reported_loss" if scene.problem.report else "loss")],
        _("The runs, each with its rate from a given update on"): [runs.text],
        _("Results"): [_RESULTS],
        _("A picture, if matplotlib is installed"): [_PLOT],
    }
    return [Section(heading, "\n\n\n".join(code)) for heading, code in blocks.items() if code]


def _opening(scene: Scene) -> str:
    return (
        "from functools import lru_cache, partial\n\nimport numpy as np\n\n"
        f"TITLE = {one_line(str(scene.title))!r}\nLOSS_NAME = {scene.problem.loss_title!r}\nSTEPS = {scene.steps}"
    )


def _randomness(scene: Scene, features: set[str]) -> list[str]:
    library = Library()
    needs = {"noise": randomness.NOISE_FUNCTIONS, "batch": randomness.BATCH_FUNCTIONS}
    for function in (function for feature, functions in needs.items() if feature in features for function in functions):
        library.name_of(function)
    streams = f"NOISE_STREAM, SHUFFLE_STREAM = {randomness.NOISE_STREAM}, {randomness.SHUFFLE_STREAM}"
    settings = f"SEED, SHUFFLE = {scene.seed}, {scene.shuffle}\n{streams}"
    return [settings, *library.sources.values()] if library.sources else []


def _loop(features: set[str], recorded: str) -> str:
    """The update loop, with only the lines that this scene needs."""
    options = {"noise": "0.0", "batch": "None", "alternating": "False", "damping": "None"}
    optional = "".join(f", {name}={default}" for name, default in options.items() if name in features)
    lines = [
        "theta, state = np.array(start), None",
        *(["memory = None"] if "feedback" in features else []),
        *(["jitter = noise * unit_noise(SEED, 0, STEPS)[:, : len(theta)]"] if "noise" in features else []),
        f"path, losses, rates = [theta], [{recorded}(theta)], []",
        "for t in np.arange(STEPS):",
        *(f"    {line}" for line in (*_rate_lines(features), *_step_lines(features, recorded))),
        "return np.array(path), np.array(losses), np.array(rates)",
    ]
    return function_text(f"descend(start, optimizer, phases{optional})", lines)


def _rate_lines(features: set[str]) -> Iterator[str]:
    yield from ("if t in phases:", "    phase = phases[t]")
    if "forget" in features:
        yield '    memory = None if "forget" in phase else memory'
    yield 'rate = phase["rate"](t)'
    if "feedback" in features:
        yield from ('if "feedback" in phase:', '    rate, memory = react(phase["feedback"], rate, memory, theta)')
    if "warmup" in features:
        yield 'rate = rate * warm_up(t, phase.get("warmup", 0))'


def _step_lines(features: set[str], recorded: str) -> Iterator[str]:
    rows, jitter = ", rows" if "batch" in features else "", " + jitter[t]" if "noise" in features else ""
    if rows:
        yield "rows = batch_rows(t, len(X), batch, SHUFFLE, SEED) if batch else ALL_ROWS"
    yield f"g = gradient(theta{rows}){jitter}"
    if "alternating" in features:
        yield "if alternating:  # the second parameter's slope is taken after the first has moved"
        yield "    moved = np.append(optimizer(theta, g, rate, t + 1, state)[0][0], theta[1:])"
        yield f"    g = np.append(g[0], (gradient(moved{rows}){jitter})[1:])"
    if "damping" in features:
        yield "if damping is not None:"
        yield f"    g = newton_direction(hessian(theta{rows}) + damping * np.eye(len(theta)), g)"
    yield "theta, state = optimizer(theta, g, rate, t + 1, state)"
    yield f"value = {recorded}(theta)"
    yield f"if not np.isfinite([*theta, rate, value{'' if recorded == 'loss' else ', loss(theta)'}]).all():"
    yield from ("    break", "path.append(theta)", "losses.append(value)", "rates.append(rate)")
