"""Authoring: the numbers of a scene that differ from one student to the next."""

from collections.abc import Hashable
from functools import partial

from gdstudio.common.i18n import _
from gdstudio.common.numerals import list_separator, number_text
from gdstudio.lesson.editing.vary_edits import with_span_end, with_varied
from gdstudio.lesson.limits import MAX_VARIED
from gdstudio.lesson.model import Scene
from gdstudio.lesson.quoting import placeholder
from gdstudio.lesson.varying import numbers_of, student_numbers
from gdstudio.ui.editors.form import Form, Option

_EXAMPLES = 3


def _options(scene: Scene) -> list[Option]:
    return [("", "", _("none")), *(("", name, setting.label) for name, setting in numbers_of(scene).items())]


def vary_shape(scene: Scene) -> Hashable:
    return tuple(scene.vary), tuple(_options(scene))


def add_vary_rows(form: Form) -> None:
    form.heading(_("Each student's own numbers"))
    names = list(form.scene.vary)
    for slot, name in enumerate([*names, ""][:MAX_VARIED]):
        _picker(form, slot, name)
        if name:
            _end(form, slot, name, 0, _("From"))
            _end(form, slot, name, 1, _("Up to"))
            form.note(partial(_advice, form, name), f"vary {slot + 1} advice")
    if not names:
        form.note(lambda: _("For homework: each student gets another value of it, from their id."))


def _picker(form: Form, slot: int, name: str) -> None:
    def edit(chosen: str) -> Scene:
        return with_varied(form.scene, slot, chosen)

    form.choice(f"vary {slot + 1}", _("Vary"), _options(form.scene), lambda: name, edit)


def _end(form: Form, slot: int, name: str, end: int, label: str) -> None:
    def edit(value: float) -> Scene:
        return with_span_end(form.scene, name, end, value)

    form.number(f"vary {slot + 1} {('from', 'to')[end]}", label, lambda: form.scene.vary[name][end], edit)


def _advice(form: Form, name: str) -> str:
    examples = [student_numbers(form.scene, str(student))[name] for student in range(_EXAMPLES)]
    values = f"{list_separator()} ".join(number_text(value, 12) for value in examples)
    words = _("For example: {values}. Write {placeholder} in the question to quote it.")
    return words.format(values=values, placeholder=placeholder(name))
