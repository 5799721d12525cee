"""Names of files that are made from students' ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# In letters, which take up to four bytes each, of the 255 that a name may have.
_LONGEST = 50
# Windows keeps these for devices, whatever the extension.
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def _safe(student: str) -> str:
    letters = unicodedata.normalize("NFKC", student)
    stem = re.sub(r"[^\w.@-]+", "_", letters)[:_LONGEST].strip("._-") or "student"
    return f"_{stem}" if _DEVICE.match(stem) else stem


def file_stems(students: Iterable[str]) -> list[str]:
    """One for each, in order. None names a folder, and they differ even where letter case does not count."""
    students = list(students)
    stems = list(map(_safe, students))
    counts = Counter[str]()
    # An id that needed no change has the first claim to its own name.
    for index in sorted(range(len(stems)), key=lambda index: stems[index] != students[index]):
        folded = stems[index].upper().casefold()
        counts[folded] += 1
        if counts[folded] > 1:  # no safe name has brackets, so this is nobody else's
            stems[index] += f"({counts[folded]})"
    return stems
