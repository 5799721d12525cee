"""A schedule's rule, typeset with its warm-up."""

import re

from gdstudio.common.notation import noted
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.schedule_timing import delay
from gdstudio.engine.methods.schedules import SCHEDULES, WARMUP
from gdstudio.engine.methods.typed_schedule import formula_tree
from gdstudio.formula.latex import to_latex


def schedule_latex(choice: Choice) -> str:
    return noted(_usual_latex(choice))


def _usual_latex(choice: Choice) -> str:
    rule = SCHEDULES[choice.kind].latex
    if "formula" in choice.values:
        rule = to_latex(formula_tree(choice.values["formula"]), {"rate": r"{\mu_0}"})
    if not choice.values[WARMUP.name]:
        return rf"\mu_t = {rule}"
    if "formula" in choice.values or r"\mu_{\min}" in rule:
        rule = rf"\left[{rule}\right]"
    if delay(choice):
        rule = _after_warm_up(rule)
    return rf"\mu_t = \min\left(1, \frac{{t + 1}}{{W}}\right) \times {rule}"


def _after_warm_up(rule: str) -> str:
    """The rule on a clock that starts when the warm-up ends."""
    rule = rule.replace("{T}", "{T - W}").replace("T - t", "T - W - t").replace(r"\,T", r"\,(T - W)")
    rule, count = re.subn(r"(?<![A-Za-z])t(?![A-Za-z_])", r"\\tau ", rule)
    return rule + r", \quad \tau = \max(t - W, 0)" if count else rule
