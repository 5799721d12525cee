"""A scene's problem, start and methods in words, so that paper needs no program beside it. All is Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from gdstudio.common.i18n import _, ngettext
from gdstudio.common.numerals import listed, number_text
from gdstudio.engine.methods.declaration import Choice, Method
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.rule_latex import RuleLatex
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.engine.methods.schedules import (
    COMMON_KEYS,
    MOMENTUM_KEYS,
    SCHEDULES,
    counts_epochs,
    cycles_momentum,
    is_constant,
)
from gdstudio.engine.problems.losses import LOSS_TITLES
from gdstudio.figures.task_words import literal
from gdstudio.formula.latex import name_latex, to_latex
from gdstudio.formula.names import name_text
from gdstudio.formula.parser import parse
from gdstudio.lesson.classes import label_text
from gdstudio.lesson.key_titles import key_label
from gdstudio.lesson.model import Scene
from gdstudio.lesson.problem import Problem

_DIGITS = 12
# More than these are not copied out by hand.
_MOST_ROWS = 12
_MOST_INPUTS = 4
# A longer formula would not fit on a line, and is given as it was typed.
_LONGEST_TYPESET = 120


def statement(scene: Scene) -> list[str]:
    """Its paragraphs."""
    runs = _stated_runs(scene)
    return [
        _paragraph(_("Problem"), _problem(scene.problem)),
        _paragraph(_("Start"), _start(scene)),
        *(_run(scene, index) for index in runs),
        *dict.fromkeys(rule for index in runs for rule in _rules(scene, index)),
    ]


def _stated_runs(scene: Scene) -> list[int]:
    task = scene.task
    if task and task.sealed and task.kind == "goal":  # another run's settings may be a way to it
        return [task.run_index]
    asked_run = task.run_index if task and task.kind != "choice" else None
    return [index for index, run in enumerate(scene.run) if not run.hidden or index == asked_run]


def _paragraph(heading: str, sentences: Iterable[str]) -> str:
    return f"**{heading}.** " + " ".join(sentences)


def _number(value: float) -> str:
    return number_text(value, _DIGITS)


def _assigned(names: Iterable[str], values: Iterable[float]) -> str:
    pairs = zip(names, values, strict=True)
    return listed(f"{literal(name_text(name))} = {_number(value)}" for name, value in pairs)


def _problem(problem: Problem) -> Iterator[str]:
    if problem.network:
        layers = " → ".join(map(str, problem.architecture.widths))
        words = _("A network with layers of {layers} units, and {activation} in the hidden ones.")
        if not problem.network.hidden:
            words = _("A linear model with layers of {layers} units.")
        yield words.format(layers=layers, activation=problem.network.activation)
    else:
        yield _equation(problem) + "."
    if problem.constants:
        yield _assigned(problem.constants, problem.constants.values()) + "."
    if problem.loss:
        yield _("The loss L is the {loss}.").format(loss=_(LOSS_TITLES[problem.loss]))
        if problem.report not in (None, problem.loss):
            yield _("The loss that is shown is the {loss}.").format(loss=problem.loss_title)
        yield from _data(problem)
    yield from _penalty(problem)


def _equation(problem: Problem) -> str:
    if len(problem.text) > _LONGEST_TYPESET:
        output = "logit p" if problem.loss == "log_loss" else "ŷ"
        side = "L" if problem.model is None else output
        return f"{side} = {literal(' '.join(problem.text.split()))}"
    if problem.model is None:
        side = "L(" + ", ".join(map(name_latex, problem.parameters)) + ")"
        inputs: Sequence[str] = ()
    else:
        side = r"\mathrm{logit}\,p" if problem.loss == "log_loss" else r"\hat{y}"
        inputs = problem.inputs
    tree = parse(problem.text, (*problem.parameters, *problem.constants, *inputs))
    return f"${side} = {to_latex(tree).strip()}$"


def _data(problem: Problem) -> Iterator[str]:
    assert problem.table is not None
    x, y, __ = problem.table
    count = len(y)
    if problem.dataset:
        words = ngettext("Data: {title}, {count} row.", "Data: {title}, {count} rows.", count)
        yield words.format(title=problem.dataset.title, count=count)
    elif count <= _MOST_ROWS and x.width <= _MOST_INPUTS:
        targets = [y.labels[int(value)] if y.labels else _number(value) for value in y.values.tolist()]
        inputs = x.values.reshape(count, -1).tolist()
        rows = [listed([*map(_number, row), label_text(target)]) for row, target in zip(inputs, targets, strict=True)]
        yield _("Data: {rows}.").format(rows=literal(listed(f"({row})" for row in rows)))
    else:
        yield ngettext("Data: {count} row.", "Data: {count} rows.", count).format(count=count)
    if problem.rows < count:
        yield _("Held out for validation: {count}.").format(count=count - problem.rows)
    if problem.standardize:
        yield _("The inputs are standardized.")
    if problem.degree > 1:
        yield _("It sees the inputs' products up to degree {degree}.").format(degree=problem.degree)


def _penalty(problem: Problem) -> Iterator[str]:
    terms = [(problem.l1, "Σ|θ|"), (problem.l2, "Σθ²")]
    penalty = " + ".join(f"{_number(factor)}·{total}" for factor, total in terms if factor)
    if not penalty:
        return
    names = problem.penalized_parameters
    covered = _("the weights") if problem.network else literal(", ".join(map(name_text, names)))
    yield _("The loss also has the penalty {penalty}, over {covered}.").format(penalty=penalty, covered=covered)


def _point(scene: Scene, point: Sequence[float]) -> str:
    return _("Given weights") if scene.problem.network else _assigned(scene.problem.parameters, point)


def _start(scene: Scene) -> Iterator[str]:
    if scene.start:
        yield _point(scene, scene.start) + "."
    else:
        yield _("Random weights, from the seed {seed}.").format(seed=scene.seed)
    if scene.timeline.counts_epochs:
        yield _("Epochs: {count}.").format(count=number_text(scene.timeline.count(scene.steps), 7))
    else:
        yield _("Steps: {count}.").format(count=scene.steps)


def _run(scene: Scene, index: int) -> str:
    run = scene.run[index]
    plan = scene.plans[index]
    parts = [_method(optimizer_of(run.optimizer), run.optimizer), _("μ₀ = {rate}").format(rate=_number(run.rate))]
    if not is_constant(run.schedule):
        parts.append(_method(SCHEDULES[run.schedule.kind], run.schedule))
    if plan.horizon:
        parts.append(f"T = {plan.clock(plan.phases[0], 0)[1]}")
    if run.start:
        parts.append(_("from {start}").format(start=_point(scene, run.start)))
    if plan.batch:
        parts.append(_("batches of {batch}").format(batch=plan.batch))
    if plan.noise:
        parts.append(_("noise σ = {noise}").format(noise=_number(float(plan.noise))))
    if run.clip:
        parts.append(_("gradient clipped to {clip}").format(clip=_number(run.clip)))
    for phase in run.phases[1:]:
        schedule = _method(SCHEDULES[phase.schedule.kind], phase.schedule)
        change = _("from step {step}: μ₀ = {rate}, {schedule}")
        parts.append(change.format(step=phase.at, rate=_number(float(phase.rate)), schedule=schedule))
    name = run.label.translate(str.maketrans("[]", "()"))
    return f"[{literal(name)}](run:{index + 1}): " + "; ".join(parts) + "."


def _method(method: Method, choice: Choice) -> str:
    """Its title and its numbers. Those that are switched off are left out."""
    parts = []
    for key in method.keys:
        value = choice.values[key.name]
        is_unused = key in MOMENTUM_KEYS and not cycles_momentum(choice)
        is_optional = key in COMMON_KEYS or key.name == "weight_decay" or key.form == "flag"
        if is_unused or (is_optional and not value):
            continue
        if key.numeric:
            parts.append(f"{key_label(key)} = {_number(value)}")
        elif key.form == "flag":
            parts.append(key_label(key))
        elif key.form == "steps":
            parts.append(f"{key_label(key)} = {listed(map(str, value))}")
        elif key.form == "points":
            parts.append(f"{key_label(key)}: " + listed(f"({listed(map(_number, point))})" for point in value))
    if "per" in choice.values and counts_epochs(choice):
        parts.append(_("t counts epochs"))
    return _(method.title) + (f" ({literal(listed(parts))})" if parts else "")


def _rules(scene: Scene, index: int) -> Iterator[str]:
    """Books differ on such rules as momentum's, so the studio's own are spelt out."""
    run = scene.run[index]
    lines = ";\N{EM SPACE}".join(f"${line.strip()}$" for line in RuleLatex(run.optimizer).lines())
    yield f"{_(optimizer_of(run.optimizer).title)}: {lines}"
    for phase in run.phases:
        if not is_constant(phase.schedule):
            yield f"{_(SCHEDULES[phase.schedule.kind].title)}: ${schedule_latex(phase.schedule).strip()}$"
