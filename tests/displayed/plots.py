"""The pictures: the runs' heads, the contours' bands, and the fit."""

import re

import numpy as np

from gdstudio.figures.data.confusion import ConfusionFigure
from gdstudio.figures.data.fit import FitFigure
from gdstudio.figures.run_style import run_color
from tests.displayed.by_hand.race import Estimate
from tests.displayed.reading import NUMBER, Axes, painted_marks
from tests.readings import in_python_notation


def _heads(user, name, tick):
    """The filled markers, by run. The one in a caption is no head."""
    pane = user.pane(name)
    colors = [run_color(pane.figure.look, user.scene, run).lower() for run in range(len(user.scene.run))]
    inside = Axes(pane).rect.adjusted(-1, -1, 1, 1).contains
    dots = [dot for dot in painted_marks(pane, tick).dots if dot.color in colors and inside(dot.x, dot.y)]
    return {colors.index(dot.color): dot for dot in dots}


def _check_head(compare, subject, axes, head, place):
    """`place` has an estimate for each axis."""
    if not axes.holds(*(each.value for each in place)) or any(each.doubt > 1e-3 * abs(each.value) for each in place):
        return
    compare.hold(subject, head is not None, "no head", place)
    for low, high, (value, doubt) in zip(*axes.around(head.x, head.y), place, strict=True):
        compare.hold(subject, low - doubt <= value <= high + doubt, low, high, place)


def _runs_on_a_record(race, tick):
    """Between its records, a head glides."""
    for index, written in enumerate(race.runs):
        step = race.shown_step(index, tick)
        is_new = tick == 0 or race.step(written, tick - 1) < step
        if not written.get("ghost") and is_new and step <= race.run(index).known:
            yield index, step


def _sharpness(loss, point):
    return np.linalg.eigvalsh(loss.hessian(point))[-1]


def check_curves(user, race, tick, compare):
    loss = race.loss
    for name in ("loss", "accuracy", "rate", "gradient_norm", "sharpness"):
        if not user.pane(name) or (name == "sharpness" and loss.has_kinks):
            continue
        axes = Axes(user.pane(name))
        heads = _heads(user, name, tick)
        for index, step in _runs_on_a_record(race, tick):
            run = race.run(index)
            if name == "loss":
                height = run.loss(step)
            elif name == "accuracy":
                height = run.at_point(step, lambda point: 100 * loss.accuracy(point, loss.training))
            elif name == "gradient_norm":
                height = run.at_point(step, lambda point: np.linalg.norm(loss.gradient(point)))
            elif name == "sharpness":
                height = run.at_point(step, lambda point: _sharpness(loss, point))
                height = Estimate(height.value, height.doubt + 1e-7)
            elif step < run.known:
                height = run.rate(step)
            else:
                continue
            _check_head(compare, f"head: {name}", axes, heads.get(index), (Estimate(tick, 0), height))


def check_landscape(user, race, tick, compare):
    size = len(race.start(race.runs[0]))
    if size > 2 or race.loss.network is not None:
        return
    axes = Axes(user.pane("contour"))
    heads = _heads(user, "contour", tick)
    for index, step in _runs_on_a_record(race, tick):
        run = race.run(index)
        x = run.at_point(step, lambda point: point[0])
        y = run.at_point(step, lambda point: point[1]) if size == 2 else run.loss(step)
        _check_head(compare, "head: contour", axes, heads.get(index), (x, y))
    if size == 2:
        _check_bands(user, race, axes, compare)


def _check_bands(user, race, axes, compare):
    """A pixel that has a band's colour must have a loss between that band's levels."""
    figure = user.pane("contour").figure
    picture = user.picture("contour")
    edges = [-np.inf, *figure.levels, np.inf]
    ramp = figure.look.ramp(user.scene.view.colors).map(np.linspace(0, 1, len(edges) - 1), mode="qcolor")
    colors = [[color.blue(), color.green(), color.red()] for color in ramp]
    rect = axes.rect.toRect()
    for row in range(rect.top() + 50, rect.bottom() - 5, 37):
        for column in range(rect.left() + 5, rect.right() - 5, 37):
            patch = picture[row - 2 : row + 3, column - 2 : column + 3]
            if (patch == patch[0, 0]).all() and (color := patch[0, 0].tolist()) in colors:
                band = colors.index(color)
                near = [axes.values(column + across, row + down) for across in (-2, 0, 2) for down in (-2, 0, 2)]
                losses = race.loss.values(np.array(near)).real
                is_inside = losses.max() >= edges[band] and losses.min() <= edges[band + colors.count(color)]
                compare.hold("contour", is_inside, near[4], losses, edges[band : band + 2])


def _predictions(race, index, step, x):
    return race.run(index).at_point(step, lambda point: race.loss.outputs(point[None], x)[0].real)


def check_fit(user, race, tick, compare):
    figure = user.pane("fit").figure
    heads = _heads(user, "fit", tick) if isinstance(figure, FitFigure) else {}
    for index, written in enumerate(race.runs):
        step = race.shown_step(index, tick)
        if written.get("ghost") or step > race.run(index).known or abs(race.run(index).path.losses[step]) > 1e6:
            continue
        _check_equation(figure.equations(index, tick), race, index, step, compare)
        if index in heads:
            _check_curve(Axes(user.pane("fit")), heads[index], race, index, step, compare)
        elif not isinstance(figure, FitFigure) and index in figure.frames:
            _check_panel(figure, figure.prediction(index, tick), race, step, compare)


def _check_curve(axes, marker, race, index, step, compare):
    """Each run's marker rides on its curve."""
    (left, bottom), (right, top) = axes.around(marker.x, marker.y, pixels=1.5)
    x, y = race.loss.x[:, 0], race.loss.y
    if ((left < x) & (x < right) & (bottom < y) & (y < top)).any():
        return  # a row of the batch, which has the run's colour too
    heights, doubts = _predictions(race, index, step, np.linspace(left, right, 9)[:, None])
    if race.loss.classes:
        logits = heights[:, -1] - (heights[:, 0] if heights.shape[1] == 2 else 0)
        heights = (1 + np.tanh(logits / 2)) / 2
    compare.hold("fit", heights.min() - doubts.max() <= top and heights.max() + doubts.max() >= bottom, heights, top)


def _check_panel(figure, prediction, race, step, compare):
    loss = race.loss
    outputs, doubts = _predictions(
        race, prediction.run, step, np.reshape(figure.probes(draft=False), (-1, loss.x.shape[1]))
    )
    compare.hold("fit", (abs(prediction.outputs - outputs) <= doubts + 1e-9).all(), "a panel's outputs")
    if isinstance(figure, ConfusionFigure) and doubts.max() < 1e-6:
        rows = loss.held_out if len(loss.held_out) else loss.training
        counts = np.zeros((len(loss.classes),) * 2)
        np.add.at(counts, (loss.y[rows], loss.predicted_classes(race.run(prediction.run).path.points[step], rows)), 1)
        compare.hold("fit", (figure.counts(prediction) == counts).all(), counts)


def _check_equation(equations, race, index, step, compare):
    """It is in the table's own units."""
    inputs = race.loss.x.shape[1]
    heights, doubts = _predictions(race, index, step, np.eye(inputs + 1, inputs, -1))
    if heights.shape[1] == 2:
        heights = np.diff(heights)
    for output, terms in enumerate(equations):
        text = in_python_notation(" ".join(terms).partition("=")[2]).replace("- ", "-")
        numbers = re.findall(NUMBER, text)
        intercept, *others = heights[:, output]
        slopes = [height - intercept for height in others]
        for number, value in zip(numbers, [*slopes, intercept] if inputs == 1 else [intercept, *slopes], strict=True):
            compare.number("equation", number, Estimate(value, 4 * doubts.max()))
