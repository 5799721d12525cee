"""Builds a scene through the window's own controls, and holds the lesson to what was typed."""

import tomllib

import numpy as np
from PySide6.QtWidgets import QApplication, QListWidget, QPlainTextEdit, QPushButton, QToolButton

from gdstudio.lesson.files.reading import lesson_text
from gdstudio.ui.controls.number_field import NumberField
from gdstudio.ui.dialogs.table_preview import TablePreview
from tests.displayed import typing_in
from tests.displayed.by_hand.rates import TYPED_SCHEDULES
from tests.displayed.by_hand.rules import BUILT_IN_RULES, TYPED_RULES
from tests.driver import pump

_KEY_VALUES = {
    **dict.fromkeys(("momentum", "beta1", "rho", "nu", "nu1", "nu2", "alpha", "gamma"), (0.3, 0.6, 0.85, 0.95)),
    **dict.fromkeys(("step_size", "period", "half_period", "patience", "interval", "divisor", "mult"), (1, 2, 3, 7)),
    **dict.fromkeys(("end_factor", "pct_start", "decay_fraction", "shrink", "power", "damping"), (0.1, 0.4, 0.7)),
    **dict.fromkeys(("weight_decay", "min_rate", "tol", "eps", "d0", "c"), (0.001, 0.02)),
    "beta2": (0.9, 0.99),
    "warmup": (0, 2, 5, 12),
}
_MOST_RUNS = 4
_MOST_STEPS = 500


class Author:
    def __init__(self, user, dice):
        self.user = user
        self.dice = dice
        self.meanings = dict(typing_in.MODELS)
        self.log = []
        user.press("more")

    @property
    def written(self):
        """The scene as saving would write it."""
        return tomllib.loads(lesson_text(self.user.session.document.lesson))["scene"][0]

    @property
    def run(self):
        return self.written["run"][self.user.scene.selected]

    def enter(self, name, value):
        """Whether the field is there, and has taken it."""
        if not self.user.find(name):
            return False
        self.log.append(f"{name}: {value}")
        self.user.enter(name, str(value))
        return not self.user.fault()

    def set(self, name, values, holder, key):
        value = self.dice.choice(values)
        if self.enter(name, value):
            assert holder().get(key, value if value == "" or "." in name else 0) == value, name

    def choose(self, name, values=None):
        if picker := self.user.find(name):
            offered = [picker.itemData(index) for index in range(picker.count())]
            value = self.dice.choice([each for each in values or offered if each and each in offered])
            self.log.append(f"{name}: {value}")
            self.user.choose(name, value)

    def click(self, name):
        if button := self.user.find(name):
            self.log.append(f"click {name}")
            button.click()
            pump()

    def command(self, title):
        self.log.append(title)
        self.user.command(title)

    def build(self):
        self.dice.choice((self.type_a_surface, self.paste_a_table, self.paste_a_table))()
        self.set_the_length()
        for _run in range(self.dice.randint(1, 2)):
            self.add_a_run()
        for _edit in range(3):
            self.edit()

    def edit(self):
        edits = [self.pick_an_optimizer, self.pick_a_schedule, self.set_a_key, self.set_a_rate, self.set_the_race] * 2
        edits += [self.type_a_rule, self.set_a_run_option, self.set_a_run_option, self.hold_back, self.reshape]
        edits += [self.add_a_run, self.branch, self.select, self.set_the_length, self.undo, self.rearrange]
        self.dice.choice(edits)()

    # The problem.

    def type_a_surface(self):
        self.user.tab("Problem")
        typed, meaning = typing_in.surface(self.dice)
        self.meanings[typed] = meaning
        assert self.enter("formula", typed), self.user.fault()
        assert self.written["problem"]["formula"] == typed

    def paste_a_table(self):
        user = self.user
        text, x, y = typing_in.table(self.dice)
        self.log.append(f"paste {text!r}")
        QApplication.clipboard().setText(text)
        user.command("Paste data")
        preview = next(each for each in user.window.findChildren(TablePreview) if each.isVisible())
        user.until(lambda: not preview.findChild(QPlainTextEdit).toPlainText().startswith("Reading"))
        next(button for button in preview.findChildren(QPushButton) if button.isDefault()).click()
        user.activate()
        user.tab("Problem")
        has_classes = isinstance(y[0], str)
        if self.dice.random() < 0.5:
            self.choose("kind", ("network", "softmax") if has_classes else ("network", "linear", "polynomial"))
            self.enter("units", self.dice.choice(("3", "2, 2")))
        elif x.shape[1] == 1 and (typed := self.dice.choice(list(typing_in.MODELS))):
            self.enter("formula", typed)
        problem = self.written["problem"]
        assert np.array_equal(np.reshape(problem["x"], x.shape), x)
        assert problem["y"] == y
        self.hold_back()

    def reshape(self):
        self.user.tab("Problem")
        problem = self.written["problem"]
        if "formula" in problem:
            self.type_a_surface()
        elif problem.get("network", {}).get("hidden"):
            self.click(f"activation {self.dice.choice(('tanh', 'relu', 'sigmoid'))}")
        elif self.dice.random() < 0.5:
            self.click("standardize")
        elif problem["loss"] not in ("log_loss", "cross_entropy"):
            self.choose("loss", ("sse", "mse", "half_mse", "mae"))

    def hold_back(self):
        self.user.tab("Problem")
        self.click("penalties")
        choices = {"validation": (0.2, 0.3), "l1": (0, 0.05), "l2": (0, 0.02, 0.5), "split seed": (0, 4)}
        name = self.dice.choice(["validation", *choices])
        self.set(name, choices[name], lambda: self.written["problem"], name.replace(" ", "_"))

    def set_the_length(self):
        self.user.tab("Problem")
        is_long = "network" in self.written["problem"] and self.dice.random() < 0.2
        self.set("steps", (230,) if is_long else (9, 25, 40, 60, 120), lambda: self.written, "steps")
        self.set("epochs", (2, 3, 8), lambda: self.written, "epochs")

    def set_the_race(self):
        self.user.tab("Problem")
        choices = {"noise": (0, 0.05, 0.5), "batch": (4, 7, 10, ""), "seed": (0, 3, 11), "target": (0.5, "")}
        name = self.dice.choice([*choices, "batch", "start", "shuffle"])
        if name == "start":
            self.enter(f"start {self.dice.randrange(2)}", round(self.dice.uniform(-2, 2), 2))
        elif name == "shuffle":
            self.click(name)
        else:
            self.set(name, choices[name], lambda: self.written, name)

    # The runs.

    def add_a_run(self):
        if len(self.user.scene.run) < _MOST_RUNS:
            self.command("Add a run")
        self.dice.choice((self.pick_an_optimizer, self.pick_an_optimizer, self.type_a_rule))()
        self.pick_a_schedule()

    def select(self):
        self.user.tab("Runs")
        row = self.dice.randrange(len(self.user.scene.run))
        self.log.append(f"select {row}")
        self.user.find("runs", QListWidget).setCurrentRow(row)

    def pick_an_optimizer(self):
        self.user.tab("Runs")
        self.choose("optimizer", [*BUILT_IN_RULES, *["gd", "momentum", "nesterov"] * 3])

    def type_a_rule(self):
        self.user.tab("Runs")
        self.choose("optimizer", ["gd"])
        if self.user.scene.run[self.user.scene.selected].searches:
            return  # a line search takes no typed rule
        self.click("edit rule")
        if field := self.user.find("rule"):
            lines = self.dice.choice(list(TYPED_RULES))
            self.log.append(f"rule: {lines!r}")
            field.selectAll()
            field.insertPlainText(lines)
            self.user.until(lambda: self.run["optimizer"].get("equations") == lines.split("\n"), seconds=10)
            field.clearFocus()

    def pick_a_schedule(self):
        self.user.tab("Runs")
        self.choose("schedule")
        self.enter("schedule.formula", self.dice.choice(list(TYPED_SCHEDULES)))
        if self.dice.random() < 0.4:
            self.enter("schedule.warmup", self.dice.choice(_KEY_VALUES["warmup"]))

    def set_a_key(self):
        self.user.tab("Runs")
        names = [field.objectName() for field in self.user.window.findChildren(NumberField) if field.isVisible()]
        name = self.dice.choice(sorted(name for name in names if name.partition(".")[2] in _KEY_VALUES))
        self.enter(name, self.dice.choice(_KEY_VALUES[name.partition(".")[2]]))

    def set_a_rate(self):
        self.user.tab("Runs")
        rates = [float(f"{self.run['rate'] * factor:.3g}") for factor in (0.1, 0.5, 2, 3, 8)]
        self.set("rate", rates, lambda: self.run, "rate")

    def set_a_run_option(self):
        self.user.tab("Runs")
        choices = {"clip": (0.3, 2, ""), "run noise": (0.2, ""), "run batch": (3, 5, 8, "")}
        boxes = "schedule.per", "schedule.warmup_overlaps", "optimizer.amsgrad"
        name = self.dice.choice([*choices, *choices, *boxes])
        if name in boxes:
            self.click(name)
        else:
            self.set(name, choices[name], lambda: self.run, name.removeprefix("run "))

    def branch(self):
        if len(self.user.scene.run) < _MOST_RUNS:
            self.user.tab("Runs")
            self.scrub()
            self.command("Branch the run at this step")
            if self.dice.random() < 0.5:
                self.choose("branch schedule")

    def rearrange(self):
        scene = self.user.scene
        self.user.tab("Runs")
        choice = self.dice.randrange(4)
        if choice == 0 and len(scene.run) < _MOST_RUNS:
            self.click("pin")
        elif choice == 1 and 2 * scene.steps < _MOST_STEPS:
            self.command("Extend the race")
        elif choice == 2 and (clock := self.user.find("clock")):
            self.log.append("switch the clock")
            next(button for button in clock.findChildren(QToolButton) if not button.isChecked()).click()
        elif sum(not run.ghost for run in scene.run) > 1:
            self.click("remove")

    def undo(self):
        """An edit that is taken back, and perhaps made again."""
        before = self.written
        self.user.session.document.end_gesture()
        self.set_a_rate()
        after = self.written
        if after != before:
            self.command("Undo")
            assert self.written == before
            if self.dice.random() < 0.5:
                self.command("Redo")
                assert self.written == after

    def scrub(self, *, to_the_end=False):
        ticks = self.user.scene.steps
        tick = ticks if to_the_end else self.dice.choice((0, ticks, *self.dice.choices(range(ticks), k=4)))
        self.log.append(f"go to {tick}")
        self.user.playback.pause()
        self.user.settle()
        self.user.find("timeline").setValue(tick)
        pump()
        assert self.user.playback.step == tick
        return tick
