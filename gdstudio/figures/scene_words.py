"""A scene's notes, question and answer, as passages to be typeset."""

from gdstudio.figures.run_style import run_color
from gdstudio.lesson.mentions import MENTION, with_bold_names_marked
from gdstudio.lesson.model import Scene
from gdstudio.lesson.quoting import quoting
from gdstudio.plotting.look import Look
from gdstudio.plotting.markers import Marker
from gdstudio.plotting.typesetting.prose import Passage, preparing_formulas
from gdstudio.work.progress import Work


def scene_passage(text: str, scene: Scene, look: Look, *, bold: bool = False) -> Passage:
    """Any text about a scene. Where it names a run, it shows that run's colour and marker."""
    text = with_bold_names_marked(quoting(scene, text), [run.label for run in scene.run])
    if not MENTION.search(text):
        return Passage(text, bold)
    colors = [run_color(look, scene, run) for run in range(len(scene.run))]
    markers = tuple(Marker(run, 0, color, color, 0) for run, color in enumerate(colors))
    return Passage(text, bold, markers)


def side_notes(scene: Scene) -> str:
    """The notes that stand beside the picture. A slide's are on the slide."""
    return "" if scene.is_slide else str(scene.notes)


def scene_words(scene: Scene, *, revealed: bool) -> tuple[Passage, ...]:
    """The notes and the question; after the reveal, the question and its answer."""
    question = Passage(str(scene.question), bold=True)
    if revealed and scene.answer:
        passages = question, Passage(str(scene.answer))
    else:
        passages = Passage(side_notes(scene)), question
    return tuple(passage for passage in passages if passage.text.strip())


def typesetting(scene: Scene) -> Work[None]:
    """Get all of a scene's formulas ready."""
    task = scene.task
    asked = (*task.choices, *task.feedback, task.hint) if task else ()
    for words in (scene.notes, scene.question, scene.answer, scene.speaker_notes, *asked):
        yield from preparing_formulas(quoting(scene, str(words)))
