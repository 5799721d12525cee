"""Words that quote a scene's numbers. `@{k}` stands for the constant k, and `@{start.1}` for that setting."""

import re
from collections.abc import Callable, Iterator, Mapping

from gdstudio.common.i18n import _
from gdstudio.common.numerals import listed, number_text
from gdstudio.formula.latex import number_latex
from gdstudio.formula.names import name_text
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting, lead_run
from gdstudio.lesson.values import Text
from gdstudio.lesson.varying import numbers_of

_PLACEHOLDER = re.compile(r"@\{ *([^\W\d][\w.]*) *\}")
_MATHEMATICS = re.compile(r"(\$\$.+?\$\$|(?<!\\)\$(?=\S)[^$\n]*?[^\s$\\]\$)", re.DOTALL)
_DIGITS = 12


def placeholder(name: str) -> str:
    return "@{" + name.removeprefix("constants.") + "}"


def _setting_name(scene: Scene, name: str) -> str:
    return f"constants.{name}" if name in scene.problem.constants else name


def _texts(scene: Scene) -> Iterator[Text]:
    yield from scene.words.values()
    if task := scene.task:
        yield from (task.hint, *task.choices, *task.feedback)


def _names_in(scene: Scene, words: str) -> list[str]:
    return [_setting_name(scene, name) for name in _PLACEHOLDER.findall(words)]


def quoted_names(scene: Scene) -> list[str]:
    """What the scene's words ask for, in any language. Only a scene with a task or `vary` quotes."""
    if not (scene.task or scene.vary):
        return []
    return [name for text in _texts(scene) for __, words in text.versions for name in _names_in(scene, words)]


def _latex(value: float) -> str:
    written = number_latex(value, _DIGITS)
    return "{" + written + "}" if value < 0 else written  # or the minus would be spaced as a subtraction


def _prose(value: float) -> str:
    return number_text(value, _DIGITS)


def _filled(scene: Scene, numbers: dict[str, Setting], words: str) -> str:
    def fill(piece: str, write: Callable[[float], str]) -> str:
        def number(match: re.Match[str]) -> str:
            setting = numbers.get(_setting_name(scene, match[1]))
            return write(setting.value) if setting else match[0]

        return _PLACEHOLDER.sub(number, piece)

    pieces = _MATHEMATICS.split(words)
    return "".join(fill(piece, _latex if index % 2 else _prose) for index, piece in enumerate(pieces))


def quoting(scene: Scene, words: str) -> str:
    """Any of the scene's texts, with the scene's numbers in it."""
    is_quoting = (scene.task or scene.vary) and _PLACEHOLDER.search(words)
    return _filled(scene, numbers_of(scene), words) if is_quoting else words


def quoted(scene: Scene) -> Scene:
    """The scene with its own numbers in its words, written as the current language does."""
    if not quoted_names(scene):
        return scene
    numbers = numbers_of(scene)

    def filled(text: Text) -> Text:
        return Text(tuple((code, _filled(scene, numbers, words)) for code, words in text.versions))

    task = scene.task
    if task:
        choices = tuple(map(filled, task.choices))
        feedback = tuple(map(filled, task.feedback))
        task = task.but(hint=filled(task.hint), choices=choices, feedback=feedback)
    return scene.but(task=task, **{key: filled(text) for key, text in scene.words.items()})


def with_all_numbers_asked(scene: Scene) -> Scene:
    """The varied numbers that the question and the notes do not quote are listed after the question."""
    said = _names_in(scene, f"{scene.notes} {scene.question}")
    numbers = numbers_of(scene)
    unsaid = {name: numbers[name].value for name in scene.vary if name not in said}
    if not unsaid:
        return scene
    line = _("Your numbers: {numbers}").format(numbers=numbers_text(scene, unsaid))
    key = "question" if scene.asks else "notes"
    versions = [(code, f"{words}\n\n{line}".lstrip()) for code, words in scene.words[key].versions]
    return scene.but(**{key: Text(tuple(versions))})


def numbers_text(scene: Scene, values: Mapping[str, float]) -> str:
    """Values of the scene's settings, as plain text."""
    numbers = numbers_of(scene)

    def label(name: str) -> str:
        if name == "rates":  # the other runs' rates are only in proportion to it
            return numbers[f"run.{lead_run(scene) + 1}.rate"].label
        return name_text(name.removeprefix("constants.")) if name.startswith("constants.") else numbers[name].label

    return listed(f"{label(name)} = {_prose(value)}" for name, value in values.items())
