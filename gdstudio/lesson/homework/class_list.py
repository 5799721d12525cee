"""The ids that variants are printed for."""

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.varying import student_key

MAX_VARIANTS = 1000


def numbered_ids(count: int) -> list[str]:
    if not 1 <= count <= MAX_VARIANTS:
        raise InputError(_("From 1 to {limit} variants can be printed at once.").format(limit=MAX_VARIANTS))
    return [str(number) for number in range(1, count + 1)]


def listed_ids(text: str) -> list[str]:
    """One on each line. Empty lines and repeats are left out."""
    ids: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            continue
        try:
            ids.setdefault(_key(line), line.strip())
        except InputError as error:
            raise InputError(_("Line {line}: {cause}").format(line=number, cause=error)) from None
    numbered_ids(len(ids))
    return list(ids.values())


def _key(line: str) -> str:
    """A spreadsheet's whole row would pass for an id, and give another variant than the student's."""
    if any(sign in line.strip() for sign in '\t;,"'):
        raise InputError(_("Give the id alone, without other columns or quotes."))
    return student_key(line)
