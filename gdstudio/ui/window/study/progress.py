"""How far a student has got. Lessons are known by their names or paths, and scenes by their keys."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from gdstudio.lesson.library import Outline, SceneOutline, lesson_names, outline, scene_key
from gdstudio.lesson.model import Lesson
from gdstudio.ui.window.preferences import StateFile

_MOST_FILES = 100


class FilePlace(BaseModel):
    """The scene that a student last saw in a teacher's lesson."""

    model_config = ConfigDict(frozen=True)

    scene: str
    number: int

    @classmethod
    def at(cls, lesson: Lesson, index: int) -> "FilePlace":
        return cls(scene=scene_key(lesson.scene[index].title), number=index + 1)

    def index_in(self, lesson: Lesson) -> int:
        """The lesson may have been rewritten since. Titles may repeat, so the nearest scene with this one counts."""
        same = [index for index, scene in enumerate(lesson.scene) if scene_key(scene.title) == self.scene]
        return min(same or range(len(lesson.scene)), key=lambda index: abs(index + 1 - self.number))


class CourseProgress(BaseModel):
    """What has been seen and solved, and where the student last was."""

    model_config = ConfigDict(frozen=True)

    # A lesson has been opened from the course. The one on the very first screen does not count.
    begun: bool = False
    lesson: str = ""
    scene: str = ""
    seen: dict[str, tuple[str, ...]] = {}
    solved: dict[str, tuple[str, ...]] = {}
    # Teachers' lessons by their paths, from the earliest studied to the latest.
    files: dict[str, FilePlace] = {}
    # The path of the one that was studied last, unless the course has been since.
    file: str = ""

    @property
    def place(self) -> tuple[str, int] | None:
        """The lesson and the scene's index, if the course still has that lesson."""
        if self.lesson not in lesson_names():
            return None
        lesson = outline(self.lesson)
        keys = [scene.key for scene in lesson.scenes]
        return self.lesson, keys.index(self.scene) if self.scene in keys else self.first_open(lesson)

    def is_seen(self, lesson: Outline, scene: SceneOutline) -> bool:
        return scene.key in self.seen.get(lesson.name, ())

    def is_solved(self, lesson: Outline, scene: SceneOutline) -> bool:
        return scene.has_task and scene.key in self.solved.get(lesson.name, ())

    def is_done(self, lesson: Outline, scene: SceneOutline) -> bool:
        return self.is_solved(lesson, scene) if scene.has_task else self.is_seen(lesson, scene)

    def is_finished(self, lesson: Outline) -> bool:
        return all(self.is_done(lesson, scene) for scene in lesson.scenes)

    def first_open(self, lesson: Outline) -> int:
        """The first scene that is still to be done. A finished lesson begins again."""
        return next((index for index, scene in enumerate(lesson.scenes) if not self.is_done(lesson, scene)), 0)


class ProgressFile(StateFile[CourseProgress]):
    """The progress, and the file that it is kept in."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "progress.json", CourseProgress())

    def note(self, what: Literal["seen", "solved"], lesson: str, scene: str) -> None:
        """The student is there, and has seen or solved it."""
        marks = dict(getattr(self.stored(), what))
        for name, keys in [*getattr(self.current, what).items(), (lesson, (scene,))]:
            marks[name] = tuple(dict.fromkeys([*marks.get(name, ()), *keys]))
        self.set(lesson=lesson, scene=scene, file="", **{what: marks})

    def note_file(self, path: Path, place: FilePlace) -> None:
        others = [(name, old) for name, old in self.stored().files.items() if name != str(path)]
        self.set(file=str(path), files=dict([*others, (str(path), place)][-_MOST_FILES:]))
