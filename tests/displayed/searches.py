"""What the window finds by making many runs: a map's cells, and tuned rates."""

import copy
import math

import numpy as np

from tests.displayed.by_hand.race import Estimate, Race
from tests.displayed.by_hand.rates import schedule_keys
from tests.displayed.tables import validation_loss

_CELLS = 4
_SEEDS = 9


def _with_settings(race, index, settings, meanings):
    """The race in which one run has other settings, by the names that a map's axes have."""
    scene = copy.deepcopy(race.scene)
    run = scene["run"][index]
    for name, value in settings.items():
        part, __, key = name.partition(".")
        if part == "seed":
            scene["seed"] = value
        elif part == "start":
            run["start"] = run.get("start") or list(scene["start"])
            run["start"][int(key)] = value
        elif part == "schedule":
            run[part] = schedule_keys(run.get(part, "constant")) | {key: value}
        elif key:
            optimizer = run.get(part, "gd")
            run[part] = ({"kind": optimizer} if isinstance(optimizer, str) else optimizer) | {key: value}
        else:
            run[part] = value
    return Race(scene, meanings)


def check_map(author, race, compare):
    user = author.user
    user.tab("Map")
    if author.dice.random() < 0.5 or not user.scene.problem.has_surface:
        author.choose("map across")
    author.choose("map measure")
    user.settle()
    outcomes = user.pane("map").figure.outcomes
    index = user.scene.selected
    if outcomes and user.scene.view.map.measure == "speed" and not outcomes.request.over_starts:
        target = user.session.snapshot.scoreboard(race.ticks).target
        compare.hold("map's target", outcomes.request.target == target, outcomes.request.target, target)
    for _cell in range(_CELLS if outcomes else 0):
        places = [author.dice.randrange(axis.count) for axis in outcomes.axes]
        settings = {}
        for place, (number, axis) in zip(places, enumerate(outcomes.axes), strict=True):
            name = f"start.{number}" if outcomes.request.over_starts else axis.name
            settings[name] = int(axis.values[place]) if axis.whole else float(axis.values[place])
        cell = (*places, 0)[1], places[0]
        _check_cell(outcomes, cell, _with_settings(race, index, settings, author.meanings), index, compare)
    user.session.look(main="contour")


def _check_cell(outcomes, cell, race, index, compare):
    run = race.run(index)
    losses = run.path.losses
    if not run.is_known:
        return
    if math.isnan(outcomes.loss[cell]):
        compare.hold("map", losses[-1] > losses[0], "failed", race.runs[index], losses[-1])
        return
    compare.number(f"map: {race.runs[index]}", outcomes.loss[cell], run.loss(run.length), digits=9)
    target = outcomes.request.target
    arrival = next((step for step in race.records(index) if losses[step] <= target), math.nan)
    if math.isnan(arrival) or run.loss(arrival).doubt < target - losses[arrival]:
        compare.hold(
            "map", np.array_equal(outcomes.steps[cell], arrival, equal_nan=True), outcomes.steps[cell], arrival
        )


def _score(race, index, rate, meanings):
    """The final loss, or its median over the seeds; None where rounding decides it."""
    written = race.runs[index]
    shuffles = race.updates_per_epoch(written) > 1 and race.scene.get("shuffle", True)
    is_random = shuffles or written.get("noise", race.scene.get("noise"))
    scores = []
    for seed in range(race.seed, race.seed + (_SEEDS if is_random else 1)):
        start = {"start": race.start(written).tolist()}
        varied = _with_settings(race, index, {"rate": rate, "seed": seed}, meanings)
        varied.runs[index].update(start)
        run = varied.run(index)
        if not run.is_known or run.path.losses[-1] > run.path.losses[0]:
            return None
        scores.append(validation_loss(varied, index, run.length) if len(race.loss.held_out) else run.loss(run.length))
    return Estimate(sorted(scores)[len(scores) // 2].value, max(score.doubt for score in scores))


def check_tuning(author, race, compare):
    """A tuned rate does no worse than the old one. For plain descent on a bowl, none near it does better."""
    user = author.user
    author.command("Fair race: tune every rate")
    user.until(lambda: not any("Tuning" in message for message in user.messages), seconds=300)
    index = user.scene.selected
    written = race.runs[index]
    rate = author.run["rate"]
    tuned = _score(race, index, rate, author.meanings)
    rivals = [written["rate"]]
    is_plain = set(written) <= {"name", "rate", "color"} and not race.is_perturbed(written)
    if is_plain and user.scene.problem.objective.loss.quadratic and not len(race.loss.held_out):
        rivals += [0.8 * rate, 1.2 * rate]
    for rival in rivals if tuned else ():
        if other := _score(race, index, rival, author.meanings):
            compare.hold("tuning", tuned.value - tuned.doubt <= other.value + other.doubt, rate, tuned, rival, other)
