"""The panes of numbers: the legend, the table, the Step pane and the scores."""

import re
from functools import partial
from itertools import pairwise

import numpy as np

from gdstudio.plotting.text import name_text
from tests.displayed.reading import numbers_in, numbers_in_latex, painted_marks
from tests.readings import in_python_notation


def validation_loss(race, index, step):
    loss = race.loss
    return race.run(index).at_point(step, lambda point: loss.error(point[None], loss.held_out)[0].real)


def _check_share(compare, subject, text, race, index, step, rows, decimals):
    share = race.run(index).at_point(step, partial(race.loss.accuracy, rows=rows))
    allowed = 0.501 * 10**-decimals + 100 * share.doubt
    compare.hold(subject, abs(numbers_in(text)[0] - 100 * share.value) <= allowed, text, share)


def check_legend(user, race, tick, compare):
    texts = painted_marks(user.pane("legend"), tick).texts
    loss = race.loss
    for index, text in zip(range(len(race.runs)), texts[::2], strict=True):
        step = race.shown_step(index, tick)
        if step > race.run(index).known or not text:
            continue
        first, __, measure = text.partition(" · ")
        if first != "≈ 0":
            compare.number("legend", first, race.run(index).loss(step))
        if "%" in measure:
            rows = loss.held_out if "val." in measure else loss.training
            _check_share(compare, "legend", measure, race, index, step, rows, decimals=0)
        elif measure:
            compare.number("legend", measure, validation_loss(race, index, step), digits=3)


def _digits_in(cell):
    """A narrow column has fewer, down to one beside a power of ten."""
    mantissa, power, __ = in_python_notation(cell).partition("e")
    return max(1 if power else 2, len(re.sub(r"\D", "", mantissa).lstrip("0")))


def check_table(user, race, tick, compare):
    figure = user.pane("table").figure
    problem = user.scene.problem
    names = [name if problem.network else name_text(name) for name in problem.objective.parameters]
    racing = [index for index, run in enumerate(race.runs) if not run.get("ghost")]
    for place, row in enumerate(figure.rows(tick)):
        cells = dict(zip(figure.headings, figure.cells(row), strict=False))
        step = int(cells.pop("step"))
        run = race.run(row.run)
        if step >= run.known and not (step == run.known and run.is_known):
            continue
        if place < len(racing) and race.interval(race.runs[row.run]) == 1 and not race.loss.network:
            compare.hold("table", step == race.shown_step(racing[place], tick), step, tick)
        compare.hold("table", len(cells) == len(figure.headings) - 1, cells)
        for heading, text in cells.items():
            digits = _digits_in(text)
            if heading in names:
                parameter = names.index(heading)
                compare.number("table", text, run.at_point(step, lambda point, at=parameter: point[at]), digits)
            elif heading == "epoch":
                epochs = step / race.updates_per_epoch(race.runs[row.run])
                compare.hold("table", -1e-9 < epochs - float(text) < 0.01, text, epochs)
            elif heading == "μ" and step == run.length:
                compare.hold("table", text == "–" or race.step(race.runs[row.run], race.ticks) == 0, text)
            elif heading == "μ":
                compare.number("table", text, run.rate(step), digits)
            elif heading == "val. loss":
                compare.number("table", text, validation_loss(race, row.run, step), digits)
            elif heading.endswith("acc."):
                rows = race.loss.held_out if "val." in heading else race.loss.training
                _check_share(compare, "table", text, race, row.run, step, rows, decimals=1)
            else:
                compare.number("table", text, run.loss(step), digits)


def check_step(user, race, tick, compare):
    index = user.scene.selected
    written = race.runs[index]
    run = race.run(index)
    t = min(race.step(written, tick), run.length - 1)
    if t >= run.known:
        return
    figure = user.pane("step").figure
    user.until(lambda: not figure.lags(tick))
    compare.hold("step", figure.heading(tick) == f"step {t} → {t + 1}", figure.heading(tick), t)
    stages = figure.stages(tick)
    size = len(run.path.points[0])
    shown = range(size) if size <= 3 else [user.scene.followed]

    def results(lines):
        return [number for line in lines for number in numbers_in_latex(line.result.rpartition("= ")[2])]

    moves = results(line for stage in stages if stage.moves for line in stage.lines)
    for parameter, number in zip(shown, moves, strict=True):
        compare.number("step", number, run.at_point(t + 1, lambda point, at=parameter: point[at]))
    if stages[0].rule.startswith(r"g = \nabla"):
        for parameter, number in zip(shown, results(stages[0].lines), strict=True):
            compare.number("step", number, run.estimate(lambda path, at=parameter: path.gradients[t][at]))
    rate = next(stage for stage in stages if "rate" in stage.note)
    compare.number("step", results(rate.lines)[0], run.rate(t))
    (change,) = stages[-1].lines
    rows = race.rows(written, t) if change.pieces[0].startswith("L_B") else None
    for step, text in enumerate((change.pieces[0], change.result), t):
        compare.number("step", numbers_in_latex(text)[0], run.at_point(step, partial(race.loss.value, rows=rows)))
    if named := next((stage.note for stage in stages if stage.note.startswith("batch: ")), ""):
        compare.hold("step", numbers_in(named) == sorted(race.rows(written, t) + 1), named, race.rows(written, t))


def check_scores(user, race, tick, compare):
    figure = user.pane("scores").figure
    target = user.session.snapshot.scoreboard(tick).target
    ranked = []
    for entry in figure.entries(tick):
        index = entry.score.run
        run = race.run(index)
        step = race.shown_step(index, tick)
        texts = figure.reading(entry.score, tick)
        if not run.is_known or re.match("diverged|falling", texts.verdict):
            continue
        loss = validation_loss(race, index, step) if len(race.loss.held_out) else run.loss(step)
        ranked.append(loss)
        if texts.loss != "≈ 0":
            compare.number("scores", texts.loss, loss)
        for part in texts.metrics.split(" · "):
            if "accuracy" in part:
                rows = race.loss.held_out if "validation" in part else race.loss.training
                _check_share(compare, "scores", part, race, index, step, rows, decimals=1)
            elif part:
                compare.number("scores", part, run.loss(step))
        arrivals = [each for each in race.records(index) if each <= step and run.path.losses[each] <= target]
        if not arrivals:
            compare.hold("scores", texts.steps_to_target == "–", texts, target)
        elif run.loss(arrivals[0]).doubt < target - run.path.losses[arrivals[0]]:
            time = arrivals[0] / (race.updates_per_epoch(race.runs[index]) if race.counts_epochs else 1)
            compare.hold("scores", -1e-9 < time - np.sum(numbers_in(texts.steps_to_target)) < 0.01, texts, time)
    for better, worse in pairwise(ranked):
        compare.hold("scores", better.value - better.doubt <= worse.value + worse.doubt, ranked)
    if "target" in race.scene:
        compare.hold("scores", target == race.scene["target"], target)
