"""What the window says of a run: its stability limit, and each sentence of its verdict."""

import re
from itertools import pairwise

import numpy as np

from tests.displayed.by_hand.race import Estimate
from tests.displayed.by_hand.rules import Stepper
from tests.displayed.reading import NUMBER, numbers_in
from tests.displayed.tables import validation_loss
from tests.readings import in_python_notation

_PARABOLA_STEPS = 2500


def _runs_away(optimizer, rate, curvature):
    """On a parabola."""
    point = np.ones(1)
    stepper = Stepper(optimizer, point)
    for _step in range(_PARABOLA_STEPS):
        point = stepper.step(point, curvature * stepper.probe(point), rate, None)
        if not 1e-9 < abs(point[0]) < 1e9:
            break
    return abs(point[0]) > 10


@np.errstate(all="ignore")
def bottom_from(loss, point):
    """The minimum that careful steps lead to, or None."""
    for _step in range(200):
        gradient = loss.gradient(point)
        curvatures, axes = np.linalg.eigh(loss.hessian(point))
        direction = axes @ (gradient @ axes / np.maximum(abs(curvatures), 1e-9))
        if np.linalg.norm(direction) < 1e-6:
            return point if curvatures[0] > -1e-7 else None
        tried = point - 0.5 ** np.arange(30)[:, None] * direction / max(1, np.linalg.norm(direction) / 2)
        point = tried[np.nanargmin(loss.values(tried).real)]
    return None


def minima_of(race):
    """Those that a search from many starts finds."""
    size = len(race.start(race.runs[0]))
    starts = np.random.RandomState(0).uniform(-3, 3, (12, size))
    found = [bottom_from(race.loss, start) for start in starts]
    return [point for point in found if point is not None]


def check_limit(user, race, tick, compare):
    caption = user.pane("rate").figure.caption if user.pane("rate") else ""
    index = user.scene.selected
    written = race.runs[index]
    loss = race.loss
    if not caption or loss.has_kinks or not race.run(index).is_known:
        return
    (limit,) = numbers_in(caption)
    places = [race.start(written)]
    if "minimum" in caption:
        path = race.run(index).path
        places = [bottom_from(loss, path.points[np.argmin(path.losses)]), *minima_of(race)]
    share = race.batch(written) / len(loss.training) if loss.kind == "sse" else 1
    curvatures = [share * np.linalg.eigvalsh(loss.hessian(place))[-1] for place in places if place is not None]
    optimizer = written.get("optimizer", "gd")
    edges = (
        _runs_away(optimizer, 1.02 * limit, each) and not _runs_away(optimizer, 0.98 * limit, each)
        for each in dict.fromkeys(np.round(curvatures, 7))
    )
    if curvatures:
        compare.hold("limit", any(edges), caption, curvatures)


def check_verdicts(user, race, tick, compare):
    if tick < race.ticks:
        return
    figure = user.pane("scores").figure
    for entry in figure.entries(tick):
        texts = figure.reading(entry.score, tick)
        claims = _Claims(race, entry.score.run, f"{texts.verdict}. {texts.reason}", compare)
        claims.check_failure()
        if claims.run.is_known:
            claims.check_losses()
            claims.check_rates()
            claims.check_overfitting()
            if not race.loss.has_kinks:
                claims.check_place()


class _Claims:
    def __init__(self, race, index, text, compare):
        self.race = race
        self.index = index
        self.run = race.run(index)
        self.end = self.run.length
        self.records = race.records(index)
        self.losses = self.run.path.losses
        self.text = in_python_notation(text)
        self._compare = compare

    def said(self, pattern):
        """The numbers in the places of #, once if the verdict says so."""
        if found := re.search(pattern.replace("#", f"({NUMBER})"), self.text):
            yield [float(number) for number in found.groups()]

    def hold(self, is_true, *evidence):
        self._compare.hold("verdict", is_true, self.index, self.text, *evidence)

    def quotes(self, shown, expected):
        digits = 4 if 1e-4 <= abs(shown) < 1e6 else 3
        self._compare.number(f"verdict's number: {self.text}", shown, expected, digits)

    def fall_since(self, step):
        return self.run.estimate(lambda path: path.losses[int(step)] - path.losses[-1])

    def slope(self):
        return self.run.at_point(self.end, lambda point: np.linalg.norm(self.race.loss.gradient(point)))

    def check_failure(self):
        losses = self.losses
        for (step,) in self.said("diverged at step #"):
            later = [losses[each] for each in self.records if step <= each <= self.run.known]
            self.hold(all(loss > losses[0] for loss in later), later)
        if self.run.is_known:
            self.hold(not re.match("undefined|no rate|aims uphill", self.text))
            self.hold(losses[-1] < 1e12 * (1 + abs(losses[0])) or re.match("diverged|worse", self.text), losses[-1])
        for __ in self.said("falling without end"):
            # Only a tilt along x can outweigh a surface's walls.
            far = np.outer([1e3, 1e6, 1e9], np.eye(len(self.run.path.points[0]))[0])
            self.hold((np.diff(self.race.loss.values(far).real) < -1).all())

    def check_losses(self):
        last = self.run.loss(self.end)
        for (loss,) in self.said("(?:a loss of|final loss of|level here, at|direction here, at|vanishes here, at) #"):
            self.quotes(loss, last)
        for first, loss in self.said("loss grew from # to #"):
            self.quotes(first, self.run.loss(0))
            self.quotes(loss, last)
        for change, since in self.said("fell by # since step #"):
            self.quotes(change, self.fall_since(since))
        for change, since in self.said("rose by # since step #"):
            self.quotes(-change, self.fall_since(since))
        for (since,) in self.said("same as at step #"):
            self.quotes(0, self.fall_since(since))
        for since, loss in self.said("Since step # the loss has stayed near #"):
            self.quotes(loss, last)
            self.hold(abs(self.fall_since(since).value) <= 1e-3 * abs(loss) + 1e-12)
        for __ in self.said("worse than its start|higher than at the start"):
            self.hold(last.value + last.doubt > self.losses[0])
        for __ in self.said("still descending|converged|next to a minimum"):
            self.hold(last.value - last.doubt <= self.losses[0])
        late = [self.losses[step] for step in self.records[len(self.records) // 4 :]]
        for losses in self.said("(?:between|median fell from|wanders around) #"):
            room = 6e-3 * abs(losses[0]) + last.doubt
            self.hold(min(late) - room <= losses[0] <= max(late) + room, min(late), max(late))

    def check_rates(self):
        rates = self.run.path.rates
        for first, last in self.said("rate decayed from # to #"):
            self.quotes(first, self.run.estimate(lambda path: max(path.rates)))
            self.quotes(last, self.run.rate(self.end - 1))
        for since, rate, limit in self.said("At step # the rate, #, was above the local stability limit of #"):
            self.quotes(rate, self.run.rate(int(since)))
            self.hold(rate >= limit)
        for rate, limit, since in self.said("The rate, #, passed the stability limit of # at step #"):
            self.quotes(rate, self.run.rate(int(since)))
            self.hold(rate >= limit >= 0.999 * rates[int(since) - 1])
        for rate, limit in self.said("The rate, #, was above the stability limit of # from the start"):
            self.quotes(rate, self.run.rate(0))
            self.hold(rate >= limit)
        for rate, limit in self.said("the rate, #, is (?:not )?below the .*limit of #"):
            self.quotes(rate, self.run.rate(self.end - 1))
            self.hold(rate >= limit if "not below" in self.text else rate <= limit)
        for (slope,) in self.said("gradient is (?:still|down to) #"):
            self.quotes(slope, self.slope())
        for __ in self.said("noise floor|calmed the noise"):
            self.hold(self.race.is_perturbed(self.race.runs[self.index]))
        for __ in self.said("swings to and fro"):
            moves = np.diff(self.run.path.points[self.end // 4 :], axis=0)
            self.hold(any((before * after < 0).any() for before, after in pairwise(moves)))

    def check_overfitting(self):
        for step, best, last in self.said("overfitting after step #.*best, #, to #"):
            validation = {each: validation_loss(self.race, self.index, each) for each in self.records}
            self.quotes(best, validation[step])
            self.quotes(best, min(validation.values()))
            self.quotes(last, validation[self.end])
            self.hold(last > best and self.losses[-1] < self.losses[int(step)])

    def check_place(self):
        loss = self.race.loss
        points = self.run.path.points
        way = np.linalg.norm(points[-1] - points[0])
        for __ in self.said("^(?:converged|at a local minimum|next to a minimum|near a local minimum)"):
            bottom = bottom_from(loss, points[-1])
            self.hold(bottom is not None, "no minimum is near")
            share = 0.1 if re.search("calmed|90%", self.text) else 0.01 if "99%" in self.text else 0.002
            self.hold(np.linalg.norm(bottom - points[-1]) <= 1.2 * share * way + 1e-5, bottom, points[-1])
            for (lowest,) in self.said("where the loss is #"):
                self.quotes(lowest, Estimate(loss.value(bottom), 1e-9))
            for (step,) in self.said("(?:From step|settled at step) #"):
                stay = [points[each] for each in self.records if each >= step]
                self.hold(all(np.linalg.norm(point - bottom) <= 0.003 * way + 1e-5 for point in stay))
            self._check_lower_ground(loss.value(bottom))
        for __ in self.said("^at a (?:saddle|maximum)"):
            self.hold(np.linalg.eigvalsh(loss.hessian(points[-1]))[0] < 1e-6)

    def _check_lower_ground(self, here):
        lowest = min(map(self.race.loss.value, minima_of(self.race)), default=here)
        for (lower,) in self.said("(?:is lower, at|loss falls to) #"):
            self.hold(lower <= here + 6e-3 * abs(here), here)
        # On a table, a typed model's wells may be countless.
        if "local" not in self.text and "may lie elsewhere" not in self.text and not self.race.loss.kind:
            self.hold(here <= lowest + 1e-6 * (1 + abs(lowest)), here, lowest)
