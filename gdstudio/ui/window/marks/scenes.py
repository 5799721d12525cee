"""Lessons that are made only to be watched: one student's attempts, and a class's in one race."""

from gdstudio.analysis.landscape.survey import whole_landscape
from gdstudio.analysis.marking.attempts import Entrant, entrants, shared_scene, shares_problem, sound_attempts
from gdstudio.analysis.marking.judging import tried_scene
from gdstudio.analysis.marking.marks import Mark, Marks, Row
from gdstudio.analysis.tasks.checking import task_of
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.numerals import listed
from gdstudio.export.marks.words import mark_words, settings_parts
from gdstudio.figures.task_words import goal_words, printed_solution
from gdstudio.lesson.annotation import Annotation
from gdstudio.lesson.homework.assignment import scene_variant, task_scenes
from gdstudio.lesson.limits import MAX_MAGNITUDE, MAX_NAME, MAX_PROSE, MAX_RUNS, MAX_SCENES
from gdstudio.lesson.model import WORD_KEYS, Lesson, Run, Scene
from gdstudio.lesson.quoting import quoted
from gdstudio.lesson.task import Task
from gdstudio.lesson.task_checks import asked_step
from gdstudio.work.progress import Progress, Work, stage

_NO_WORDS = dict.fromkeys(WORD_KEYS, "")


def _watched(scene: Scene, title: str, notes: str, **view: object) -> Scene:
    """With these words alone, and nothing to answer or to slide."""
    words = _NO_WORDS | {"title": title[:MAX_NAME], "notes": notes[:MAX_PROSE]}
    if scene.is_slide:
        return scene.but(task=None, **words)
    return scene.but(task=None, view=scene.view.but(sliders=(), **view), **words)


def _goal_line(task: Task) -> list[Annotation]:
    loss = task.validation_loss if task.loss is None else task.loss
    return [] if loss is None else [Annotation.of(label=_("goal"), loss=loss)]


def replay_lesson(marks: Marks, row: Row, first: int) -> Work[Lesson]:
    """A scene for each task, on the student's own numbers. The one at the index `first` is got ready to be shown."""
    scenes = []
    asked = task_scenes(marks.lesson)
    for number, scene in asked.items():
        own = scene_variant(scene, row.student)
        title = f"{row.student} · {number}. {own.title}"
        scenes.append(_replay(own, row.marks.get(number), title))
        yield Progress(len(scenes) / (len(asked) + 1))
    whole_landscape(scenes[first])
    yield Progress(1.0, Lesson.of(title=row.student, scene=scenes))


def _replay(own: Scene, mark: Mark | None, title: str) -> Scene:
    tried = tried_scene(own, mark)
    task = task_of(own)
    asked = goal_words(tried, task) if task.kind == "goal" else ""
    judged = mark_words(tried, mark).replace("\n\n", " · ")
    # The student's numbers may be quoted in the notes.
    question = f"{own.notes} {own.question}"[: MAX_PROSE // 2].strip()
    notes = "\n\n".join(filter(None, [question, asked, f"{judged} {printed_solution(own)}"]))
    annotations = _goal_line(task)
    if task.kind == "point":
        annotations.append(Annotation.of(label=_("answer"), step=asked_step(own, task), run=task.run))
        point = mark.response["point"] if mark and mark.sound else None
        if isinstance(point, list) and max(map(abs, point)) <= MAX_MAGNITUDE:
            annotations.append(Annotation.of(label=_("response"), point=point[: own.problem.size]))
    return _watched(tried, title, notes, mark=annotations, selected=task.run)


def race_lesson(marks: Marks, number: int) -> Work[Lesson]:
    """The attempts at a goal on one landscape. A scene holds only so many runs, so a large class races in heats."""
    scene = marks.lesson.scene[number - 1]
    field = yield from stage(entrants(marks, number), 0, 0.9)
    if not field:
        raise InputError(_("No attempt can run on the lesson's own numbers."))
    count = -(-len(field) // MAX_RUNS)
    total = len(sound_attempts(marks, number))
    # Dealt in turn, so that each heat has all sorts.
    heats = [_heat(scene, field[heat::count], total) for heat in range(min(count, MAX_SCENES))]
    whole_landscape(heats[0])
    yield Progress(1.0, Lesson.of(scene=heats))


def _named(field: list[Entrant]) -> list[Run]:
    """By the settings that tell them apart."""
    settings = [settings_parts(entrant.tried, brief=True) for entrant in field]
    common = set(settings[0]).intersection(*settings)
    runs = []
    for entrant, parts in zip(field, settings, strict=True):
        times = f" (×{entrant.students})" if entrant.students > 1 else ""
        name = listed([part for part in parts if part not in common] or parts)
        runs.append(entrant.run.but(name=name[: MAX_NAME - len(times)] + times))
    return runs


def _heat(scene: Scene, field: list[Entrant], total: int) -> Scene:
    task = task_of(scene)
    shown = sum(entrant.students for entrant in field)
    sentences = [
        goal_words(scene, task),
        _("Attempts in this race: {shown} of {total}.").format(shown=shown, total=total),
    ]
    if shares_problem(scene):
        sentences.append(_("Each runs exactly as it was marked."))
    else:
        sentences.append(
            _("Students had different problems. Here their settings all run on one, and may fare better or worse.")
        )
    upper = "accuracy" if set(task.targets) == {"validation_accuracy"} else "loss"
    view = {"mark": _goal_line(task), "panes": ("contour", upper), "selected": 1, "seeds": 1, "layers": ()}
    shared = shared_scene(scene, _named(field))
    return _watched(shared, str(quoted(scene).title), " ".join(sentences), **view)
