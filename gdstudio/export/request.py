"""What to export, and the formats that it can take. Nothing here loads Qt."""

from dataclasses import dataclass
from typing import Literal

from gdstudio.lesson.model import Lesson, Scene

PICTURES = (".png", ".svg", ".pdf")
ANIMATIONS = (".gif", ".mp4", ".webm")
SCRIPTS = (".py", ".ipynb")
TEXTS = (".csv", *SCRIPTS)

LARGEST_FRAME = 4096  # players refuse more

Size = tuple[int, int]
ScriptLibrary = Literal["numpy", "torch"]


def default_size(suffix: str) -> Size:
    return (1280, 720) if suffix == ".gif" else (1920, 1080)


@dataclass(frozen=True)
class Shot:
    """A scene as a picture or an animation shows it, or as a script repeats it."""

    scene: Scene
    # The first is the large one. Without any: those that the scene chooses, or else the studio's four.
    panes: tuple[str, ...] = ()
    # The last, unless given. An animation ends there.
    step: int | None = None
    size: Size | None = None
    theme: str = "light"
    # As in a snapshot: the question awaits its reveal, in the studio or in a presentation.
    concealed: bool = False
    presenting: bool = False
    # As in a snapshot: an experiment has changed the scene, so its author's marks are left out.
    outdated: bool = False
    # A map's cells on each side, in place of the pane's own choice.
    cells: int | None = None
    # What a script or a notebook is written in.
    library: ScriptLibrary = "numpy"

    @property
    def last_step(self) -> int:
        return self.scene.steps if self.step is None else self.step


@dataclass(frozen=True)
class Handout:
    """A whole lesson on paper."""

    lesson: Lesson
    answers: bool = True
    theme: str = "light"
    # Whose variant the lesson is, for the heading.
    student: str = ""
