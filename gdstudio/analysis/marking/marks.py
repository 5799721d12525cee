"""What marking gives: a row for each hand-in, with a mark for each task."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gdstudio.analysis.tasks.checking import Response, task_of
from gdstudio.lesson.homework.assignment import task_scenes
from gdstudio.lesson.model import Lesson


@dataclass(frozen=True)
class Mark:
    """What one response earned."""

    response: Response
    right: bool = False
    earned: float = 0.0
    reason: str = ""
    # It fits its task, and was judged. Only then can it be shown or run again.
    sound: bool = True


@dataclass(frozen=True)
class Row:
    """One hand-in."""

    # Empty for a file that could not be read.
    student: str
    file: str
    # By the scene's number. A task without a response has none.
    marks: Mapping[int, Mark] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    # Why it was not marked at all.
    refusal: str = ""

    def earned(self, scene: int) -> float:
        return self.marks[scene].earned if scene in self.marks else 0.0

    @property
    def total(self) -> float:
        return _sum([mark.earned for mark in self.marks.values()])

    @property
    def all_remarks(self) -> str:
        refusal = [f"{self.file}: {self.refusal}"] if self.refusal else []
        return " ".join([*refusal, *self.remarks])


class Tally(NamedTuple):
    """How the hand-ins that were marked did on one task."""

    right: int
    wrong: int
    missing: int


@dataclass(frozen=True)
class Marks:
    """A class's marks, in the order of the ids."""

    # The teacher's.
    lesson: Lesson
    rows: tuple[Row, ...]
    # The names of the files that are plainly no hand-ins, such as photographs.
    passed_over: tuple[str, ...] = ()

    @property
    def out_of(self) -> float:
        return _sum([task_of(scene).marks for scene in task_scenes(self.lesson).values()])

    @property
    def marked(self) -> list[Row]:
        return [row for row in self.rows if not row.refusal]

    def tally(self, scene: int) -> Tally:
        rows = self.marked
        given = [row.marks[scene].right for row in rows if scene in row.marks]
        return Tally(sum(given), len(given) - sum(given), len(rows) - len(given))

    def table(self) -> list[dict[str, str | float]]:
        """For each row: `student`, `total`, `out_of`, `scene_N` for each scene that has a task, and `remarks`."""
        out_of = self.out_of
        scenes = task_scenes(self.lesson)
        return [
            {
                "student": row.student,
                "total": _plain(row.total),
                "out_of": _plain(out_of),
                **{f"scene_{scene}": _plain(row.earned(scene)) for scene in scenes},
                "remarks": row.all_remarks,
            }
            for row in self.rows
        ]


def _sum(marks: list[float]) -> float:
    """0.1 and 0.2 make 0.3."""
    return round(math.fsum(marks), 9)


def _plain(mark: float) -> float:
    return int(mark) if mark == int(mark) else mark
