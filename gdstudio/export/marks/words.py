"""A response and its mark in words, for feedback and for replays."""

from gdstudio.analysis.marking.marks import Mark, Marks
from gdstudio.analysis.tasks.checking import Response, task_of
from gdstudio.common.i18n import _
from gdstudio.common.notation import noted
from gdstudio.common.numerals import listed, number_text
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.figures.task_words import choice_letter, literal
from gdstudio.formula.names import name_text
from gdstudio.lesson.free_settings import FreeSetting, finite_number, free_settings, own_numbers
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting

_DIGITS = 6


def score_text(earned: float, out_of: float) -> str:
    return f"{number_text(earned, _DIGITS)} / {number_text(out_of, _DIGITS)}"


def passed_over_text(marks: Marks, most: int) -> str:
    names = ", ".join(marks.passed_over[:most])
    if len(marks.passed_over) > most:
        names += " " + _("and {count} more").format(count=len(marks.passed_over) - most)
    return _("Not hand-ins, and passed over: {names}").format(names=names)


def settings_text(tried: Scene) -> str:
    return listed(settings_parts(tried))


def settings_parts(tried: Scene, *, brief: bool = False) -> list[str]:
    """The values of a goal's free settings, as plain text. With `brief`, a number goes by its symbol alone."""
    task = task_of(tried)
    offered = free_settings(tried)
    shown: dict[str, FreeSetting] = {}
    for name in filter(offered.__contains__, task.free):
        shown[name] = offered[name]
        shown |= {key: number for key, number in own_numbers(tried, name).items() if _is_in_use(number)}
    own_prefix = f"{tried.run[task.run_index].label}: "
    parts = []
    for name, setting in shown.items():
        if isinstance(setting, Setting):
            label = setting.label.removeprefix(own_prefix)
            symbol = noted(setting.key.symbol)
            if brief and label.endswith(f" {symbol}"):
                label = symbol
            parts.append(f"{label} = {number_text(setting.value, 3 if brief else 2 * _DIGITS)}")
        elif not name.endswith("start"):
            parts.append(_method_title(tried, name))
    return parts


def _is_in_use(number: Setting) -> bool:
    """A key that is left at 0, such as a warm-up, is switched off. A start may well be 0."""
    return bool(number.value or number.key.default or number.key.low < 0)


def _method_title(tried: Scene, name: str) -> str:
    __, number, part = name.split(".")
    run = tried.run[int(number) - 1]
    method = SCHEDULES[run.schedule.kind] if part == "schedule" else optimizer_of(run.optimizer)
    return _(method.title)


def response_words(tried: Scene, response: Response) -> str:
    """Markdown, for a response that fits the task. `tried` has a goal's settings."""
    task = task_of(tried)
    match task.kind, response:
        case "choice", {"choice": int() | float() as choice}:
            return f"**{choice_letter(int(choice) - 1)}.** {task.choices[int(choice) - 1]}"
        case "number", {"number": int() | float() as number}:
            return number_text(number, 2 * _DIGITS)
        case "point", {"point": [*point]}:
            pairs = zip(tried.problem.parameters, map(finite_number, point), strict=False)
            return literal("; ".join(f"{name_text(name)} = {number_text(value)}" for name, value in pairs))
    return literal(settings_text(tried))


def mark_words(tried: Scene, mark: Mark | None) -> str:
    """Markdown: the response, what it earned, and why."""
    task = task_of(tried)
    score = score_text(mark.earned if mark else 0, task.marks)
    if mark is None:
        return f"**{score}.** " + _("No response.")
    if not mark.sound:
        return f"**{score}.** {literal(mark.reason)}"
    verdict = _("Right.") if mark.right else _("Wrong.")
    # Only a choice's reason was written by the teacher.
    reason = mark.reason if task.kind == "choice" else literal(mark.reason)
    given = _("Response: {response}").format(response=response_words(tried, mark.response))
    return f"{given}\n\n**{score}. {verdict}** {reason}"
