"""The parts of a script that record the runs, print them and draw them. Both libraries share them."""

from gdstudio.common.i18n import _
from gdstudio.common.notation import noted
from gdstudio.engine.problems.objective import ACCURACIES, VALIDATION_ACCURACIES, VALIDATION_LOSSES
from gdstudio.export.script.data import holds_out
from gdstudio.export.script.python_code import function_text, indented
from gdstudio.lesson.model import Scene
from gdstudio.lesson.problem import Problem

_EVERY_STEP = '''\
"""Follow a run to its end, or to its last finite point."""
points = {0: start}
rates = []
for step, (point, rate) in enumerate(updates, 1):
    if not (np.isfinite(point).all() and np.isfinite(rate) and has_loss(point)):
        break
    points[step] = point
    rates.append(rate)'''

_SOME_STEPS = '''\
"""Follow a run to its end, or to its last finite point. A `sampled` one reads all rows only for a record."""
points = {0: start}
rates = []
since_record = {}
for step, (point, rate) in enumerate(updates, 1):
    is_record = step % record_every == 0
    if not (np.isfinite(point).all() and np.isfinite(rate)):
        break
    if (is_record or not sampled) and not has_loss(point):
        break
    rates.append(rate)
    since_record[step] = point
    if is_record:
        points[step] = point
        since_record = {}
for step, point in reversed(since_record.items()):  # the last finite point is recorded too
    if has_loss(point):
        points[step] = point
        break
rates = rates[: max(points)]'''

_AS_HISTORY = """\
records = [measures(point) for point in points.values()]
series = {name: np.array([record[name] for record in records]) for name in records[0]}
path = np.array(list(points.values()))
return History(points=path, rates=np.array(rates), steps=np.array(list(points)), **series)"""

_FIGURE = """\
figure, (loss_axes, {more}rate_axes) = plt.subplots({panes}, sharex=True, layout="constrained")
curves = []
labels = [name for name, run in RUNS]
for number, history in enumerate(histories):
    color = f"C{{number}}"
    curves += loss_axes.plot(history.steps, np.clip(history.losses, -1e100, 1e100), color=color)
    rate_axes.plot(np.clip(history.rates, -1e100, 1e100), color=color)"""

_LABELS = """\
positive_losses = all(history.losses.min() > 0 for history in histories)
loss_axes.set_title(TITLE, parse_math=False)
loss_axes.set(ylabel=LOSS_NAME, yscale="log" if positive_losses else "linear")
for text in loss_axes.legend(curves, labels).get_texts():
    text.set_parse_math(False)
rate_axes.set(xlabel="t", ylabel="μ")
plt.show()"""

# Validation is dashed.
_CURVES = {
    VALIDATION_LOSSES: 'loss_axes.plot(history.steps, np.clip(history.{}, -1e100, 1e100), "--", color=color)',
    ACCURACIES: "accuracy_axes.plot(history.steps, history.{}, color=color)",
    VALIDATION_ACCURACIES: 'accuracy_axes.plot(history.steps, history.{}, "--", color=color)',
}
_PRINTED = {
    VALIDATION_LOSSES: "validation_loss",
    ACCURACIES: "accuracy",
    VALIDATION_ACCURACIES: "validation_accuracy",
}


def reports_another_loss(problem: Problem) -> bool:
    return problem.report not in (None, problem.loss)


def series_of(problem: Problem, subject: str, loss: str) -> dict[str, str]:
    """How each recorded series is measured, by its name. `subject` is what the script's functions take."""
    plain = "unpenalized_loss" if problem.penalty else loss
    series = {"losses": f"{loss}({subject})"}
    if reports_another_loss(problem):
        plain = "reported_loss"
        series["losses"] = f"reported_loss({subject})" + (f" + penalty({subject})" if problem.penalty else "")
    if holds_out(problem):
        series[VALIDATION_LOSSES] = f"{plain}({subject}, X_VALIDATION, Y_VALIDATION)"
    if problem.class_labels:
        series[ACCURACIES] = f"accuracy({subject})"
    if problem.class_labels and holds_out(problem):
        series[VALIDATION_ACCURACIES] = f"accuracy({subject}, X_VALIDATION, Y_VALIDATION)"
    return series


def recording_blocks(scene: Scene, *, on_model: bool) -> list[str]:
    """They define `history_of`. With `on_model`, the loss takes PyTorch's model in place of a point."""
    subject = "model" if on_model else "point"
    loss = "training_loss" if on_model else "loss"
    decorator = "@torch.no_grad()\n" if on_model else ""
    opening = ["model = model_at(point)"] if on_model else []
    series = series_of(scene.problem, subject, loss)
    checked = dict.fromkeys([f"{loss}({subject})", series["losses"]])
    check = " and ".join(f"np.isfinite(float({value}))" for value in checked)
    measured = [f"    {name}=float({value})," for name, value in series.items()]
    fields = ["points", "losses", "rates", "steps", *list(series)[1:]]
    return [
        f'History = namedtuple("History", "{" ".join(fields)}")',
        decorator + function_text("has_loss(point)", [*opening, f"return {check}"]),
        decorator + function_text("measures(point)", [*opening, "return dict(", *measured, ")"]),
        _history_of(scene),
    ]


def _history_of(scene: Scene) -> str:
    if all(plan.record_every == 1 for plan in scene.plans):
        return function_text("history_of(start, updates)", [_EVERY_STEP, _AS_HISTORY])
    return function_text("history_of(start, updates, record_every=1, sampled=False)", [_SOME_STEPS, _AS_HISTORY])


def _metrics(problem: Problem) -> list[str]:
    return list(series_of(problem, "", ""))[1:]


def results_text(problem: Problem) -> str:
    lines = [
        'with np.errstate(all="ignore"):  # divergence is a result, not a fault',
        "    histories = [run() for name, run in RUNS]",
        "",
        "print(TITLE)",
        "for (name, run), history in zip(RUNS, histories):",
        f"    last = {'[]' if problem.network else 'list(zip(PARAMETERS, history.points[-1]))'}",
        "    last.append((LOSS_NAME, history.losses[-1]))",
        *(f'    last.append(("{_PRINTED[name]}", history.{name}[-1]))' for name in _metrics(problem)),
        '    print(f"{name}: t = {history.steps[-1]}", *(f"{key} = {value:.10g}" for key, value in last), sep=", ")',
    ]
    return "\n".join(lines)


def plot_text(problem: Problem) -> str:
    metrics = _metrics(problem)
    classifies = ACCURACIES in metrics
    lines = [_FIGURE.format(more="accuracy_axes, " * classifies, panes=3 if classifies else 2)]
    lines += indented(_CURVES[name].format(name) for name in metrics)
    if VALIDATION_LOSSES in metrics:
        label = _("Validation")
        lines += ['curves += loss_axes.plot([], [], "--", color="grey")', f"labels.append({label!r})"]
    if classifies:
        label = _("Accuracy")
        lines.append(f"accuracy_axes.set(ylabel={label!r})")
    opening = ["try:", "    import matplotlib.pyplot as plt", "except ImportError:", "    pass", "else:"]
    return "\n".join([*opening, *indented([*lines, noted(_LABELS)])])
