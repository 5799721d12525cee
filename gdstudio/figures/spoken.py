"""What a pane shows, in sentences for a screen reader. Like a figure, it knows only the snapshot."""

import math
from collections.abc import Callable

from gdstudio.common.i18n import _
from gdstudio.common.numerals import FEW_DIGITS, listed, loss_text, number_text, reading_text
from gdstudio.engine.problems.objective import ACCURACIES, VALIDATION_ACCURACIES, VALIDATION_LOSSES
from gdstudio.figures.annotations import shown_annotations
from gdstudio.figures.clock_words import moment_text
from gdstudio.plotting.text import name_text
from gdstudio.plotting.typesetting.spoken_math import spoken_math
from gdstudio.session.snapshot import Snapshot

_FEW_PARAMETERS = 4
_MOST_RUNS = 12
_ZERO_SHARE = 1e-7  # of the view
_REPLAY_S = 0.005


def spoken(pane: str, snapshot: Snapshot, step: int) -> str:
    """The moment, and then what that pane shows at it."""
    narrator = _Narrator(snapshot, step)
    tellers: dict[str, Callable[[], list[str]]] = {
        "contour": narrator.landscape,
        "surface": narrator.landscape,
        "loss": narrator.losses,
        "accuracy": narrator.accuracies,
        "rate": narrator.rates,
        "fit": narrator.fit,
        "table": narrator.table,
        "legend": narrator.legend,
        "scores": narrator.scores,
        "step": narrator.update,
        "map": lambda: [_("A map of how the selected run ends, for many starts or settings")],
        "range_test": lambda: [_("The loss against a rising rate"), *narrator.losses()[1:]],
        "gradient_norm": lambda: [_("The length of each run's gradient over time")],
        "sharpness": lambda: [_("The greatest curvature that each run meets over time")],
    }
    moment = moment_text(snapshot.scene.timeline, step)
    sentences = [moment[0].upper() + moment[1:], *tellers[pane]()]
    return " ".join(sentence.removesuffix(".") + "." for sentence in sentences if sentence)


class _Narrator:
    """Each of its public methods gives the sentences for one kind of pane."""

    def __init__(self, snapshot: Snapshot, step: int) -> None:
        self._snapshot = snapshot
        self._scene = snapshot.scene
        self._step = step
        self._title = snapshot.scene.problem.loss_title

    def _each_run(self, tell: Callable[[int], str]) -> list[str]:
        runs = self._snapshot.visible
        sentences = [f"{self._scene.run[run].label}: {tell(run)}" for run in runs[:_MOST_RUNS]]
        if len(runs) > _MOST_RUNS:
            sentences.append(_("and {count} more").format(count=len(runs) - _MOST_RUNS))
        return sentences

    def _step_of(self, run: int) -> int:
        return self._snapshot.last_shown_step(run, self._step)

    def _loss(self, run: int, step: int) -> str:
        return loss_text(self._snapshot.reading(run, step).loss, self._snapshot.reading(run, 0).loss)

    def _standing(self, run: int) -> str:
        """The run's parameters, if they are few, and its loss."""
        step = self._step_of(run)
        values = []
        if self._scene.problem.size <= _FEW_PARAMETERS:
            names = self._scene.problem.objective.parameters
            named = zip(names, self._snapshot.reading(run, step).parameters, strict=False)
            values = [f"{name_text(name)} = {reading_text(value)}" for name, value in named]
        return listed([*values, f"{self._title} = {self._loss(run, step)}"])

    def _metric(self, run: int, name: str) -> float | None:
        history = self._snapshot.history(run)
        series = history.metrics.get(name)
        return None if series is None else float(series[history.record_at(self._step_of(run))])

    def _marked(self, *keys: str) -> list[str]:
        """The labels of the marks that have one of these keys."""
        marks = shown_annotations(self._snapshot)
        chosen = [mark for mark in marks if any(getattr(mark, key) is not None for key in keys)]
        return [_("Marked: {label}").format(label=mark.words) for mark in chosen]

    def landscape(self) -> list[str]:
        sentences = [_("The landscape, with each run's path on it")]
        if minima := self._snapshot.answer(lambda: self._snapshot.landscape.minima):
            ranges = self._snapshot.landscape.ranges[: self._snapshot.surface.dimensions]
            # The search leaves rounding error in place of a zero.
            ranged = zip(minima[0], ranges, strict=False)
            place = [value if abs(value) > _ZERO_SHARE * (high - low) else 0 for value, (low, high) in ranged]
            sentences.append(_("The lowest minimum is at ({place})").format(place=listed(map(reading_text, place))))
        return [*sentences, *self._each_run(self._standing), *self._marked("point", "run")]

    def losses(self) -> list[str]:
        def change(run: int) -> str:
            step = self._step_of(run)
            words = _("from {first} to {last}") if step else "{first}"
            parts = [words.format(first=self._loss(run, 0), last=self._loss(run, step))]
            if (held_out := self._metric(run, VALIDATION_LOSSES)) is not None:
                parts.append(_("validation loss {value}").format(value=reading_text(held_out)))
            return listed(parts)

        opening = _("{loss} over time").format(loss=self._title)
        return [opening, *self._each_run(change), *self._marked("loss", "step", "epoch")]

    def accuracies(self) -> list[str]:
        wordings = {ACCURACIES: _("accuracy {value}%"), VALIDATION_ACCURACIES: _("validation accuracy {value}%")}

        def shares(run: int) -> str:
            parts = []
            for name, wording in wordings.items():
                if (share := self._metric(run, name)) is not None:
                    parts.append(wording.format(value=number_text(100 * share)))
            return listed(parts)

        return self._each_run(shares)

    def rates(self) -> list[str]:
        def change(run: int) -> str:
            rates = self._snapshot.history(run).rates[: self._step_of(run) + 1]
            if not len(rates):
                return number_text(math.nan)
            words = "{first}" if rates.min() == rates.max() else _("from {first} to {last}")
            return words.format(first=reading_text(rates[0]), last=reading_text(rates[-1]))

        sentences = [_("The learning rate over time"), *self._each_run(change)]
        if limit := self._snapshot.limit:
            sentences.append(limit.wording.format(rate=number_text(limit.rate)))
        return [*sentences, *self._marked("rate")]

    def fit(self) -> list[str]:
        predictor = self._snapshot.predictor
        if predictor is None:
            return []
        dataset = predictor.dataset
        opening = _("The data, and what each run predicts. Rows: {count}").format(count=len(dataset.y))
        return [opening, *(self.accuracies() if dataset.classes else self.table())]

    def table(self) -> list[str]:
        return self._each_run(self._standing)

    def legend(self) -> list[str]:
        def entry(run: int) -> str:
            verdict = self._snapshot.verdict(run, self._snapshot.shown_step(run, self._step))
            loss = f"{self._title} = {self._loss(run, self._step_of(run))}"
            return listed([loss, verdict.summary]) if verdict else loss

        return self._each_run(entry)

    def scores(self) -> list[str]:
        board = self._snapshot.scoreboard(self._step)
        if board is None:
            return [_("The scores appear with the answer.")]
        sentences = []
        for score in board.rows:
            run = score.run
            target = number_text(board.target, 3)
            parts = [f"{self._title} = {self._loss(run, self._step_of(run))}"]
            if score.steps_to_target is not None:
                parts.append(_("reached {loss} at step {step}").format(loss=target, step=score.steps_to_target))
            verdict = self._snapshot.verdict(run, self._snapshot.shown_step(run, self._step))
            parts.append(verdict.summary if verdict else _("under way"))
            sentences.append(f"{score.rank_by_loss or '–'}. {self._scene.run[run].label}: {listed(parts)}")
            sentences.append(verdict.reason if verdict else "")
        return sentences

    def update(self) -> list[str]:
        run = self._scene.selected
        t = self._snapshot.own_update_at(run, self._step)
        if self._snapshot.replay_towards(run, t, _REPLAY_S) != t:
            return [_("computing…")]
        sentences = [self._scene.run[run].label]
        for stage in self._snapshot.worked_update(run, t, FEW_DIGITS):
            sentences += [stage.note, spoken_math(stage.rule)]
            sentences += [spoken_math(" ".join([*line.pieces, line.result])) for line in stage.lines]
        return sentences
