"""The lessons that the random user begins from, and the files that lie in its folder."""

from PySide6.QtGui import QImage

from gdstudio.lesson.files.reading import parse_lesson, read_lesson
from gdstudio.lesson.homework.assignment import identity, task_scenes
from gdstudio.lesson.homework.hand_in import HAND_IN_SUFFIX, HandIn, write_hand_in
from gdstudio.lesson.library import assignment_names, locate
from gdstudio.lesson.model import Lesson, Scene
from gdstudio.lesson.slide import Slide
from tests.homework.lessons import WEEK
from tests.random_user import inputs

FILE_NAME = "begun.gdlesson"

_RULE = {
    "kind": "formula",
    "state": {"b": 0},
    "constants": {"beta": 0.9},
    "equations": ["b = beta*b - mu*g", "theta = theta + b"],
}
_RUNS = (
    {"rate": 0.1},
    {"rate": 1e6},
    {"rate": 0.03, "optimizer": "adam", "schedule": {"kind": "cosine", "per": "epoch"}},
    {"rate": 0.05, "optimizer": _RULE, "clip": 1},
    {"rate": 0.05, "optimizer": "sophia", "changes": [{"at": 5, "rate": 0.01}]},
    {"rate": 0.2, "optimizer": "momentum", "ghost": True},
)
_NETWORKS = (
    {"dataset": {"kind": "moons", "rows": 30}, "network": {"hidden": [3]}, "loss": "log_loss"},
    {"dataset": {"kind": "blobs", "rows": 30}, "network": {"hidden": []}, "loss": "cross_entropy"},
    {"dataset": "wave", "network": {"hidden": [3, 2], "activation": "relu"}, "loss": "mse", "degree": 2},
    {"dataset": "iris", "network": {"hidden": [2]}, "loss": "cross_entropy", "standardize": True},
    {"x": list(range(12)), "y": ["No", "No", "Yes"] * 4, "network": {"hidden": []}, "loss": "log_loss"},
)
_TYPED_MODELS = (
    {"dataset": "wave", "model": "a*x + b", "parameters": ["a", "b"], "loss": "mse"},
    {"dataset": "wave", "model": "a*sin(b*x) + c", "parameters": ["a", "b", "c"], "loss": "mse"},
)
_FORMULA = {"formula": "a^2 + 10*b^2 + (c - a*b)^2", "parameters": ["a", "b", "c"]}
_CHOICE = {"kind": "choice", "choices": ["Up", "Down", "$x^2$"], "correct": 2}
_TASKS = (
    _CHOICE,
    {"kind": "number", "value": "loss", "step": 2},
    {"kind": "goal", "free": ["run.1.rate"], "loss": 0.5},
    {"kind": "goal", "free": ["run.1.schedule", "run.2.optimizer"], "loss": 0.1},
)
_RESPONSES = {
    "choice": ({"choice": 1}, {"choice": 2}, {"choice": 9}),
    "number": ({"number": 0.5}, {"number": -1e300}, {"number": "two"}),
    "point": ({"point": [0.5, -1]}, {"point": [1e90, 0]}, {"point": [1]}),
    "goal": ({"settings": {"run.1.rate": 0.2}}, {"settings": {"run.1.rate": 1e9}}, {"settings": {"steps": 5}}),
}


def _scene(dice, problem):
    runs = dice.sample(_RUNS, 3)
    problem = problem | dice.choice(({}, {"l1": 0.01}, {"l2": 0.1}))
    if "formula" not in problem:
        problem |= {"validation": dice.choice((0, 0.25))}
        runs[0] = runs[0] | {"batch": dice.choice((None, 5))}
    length = dice.choice(({"steps": 30}, {"steps": 40, "record_every": 7}, {"epochs": 4}))
    start = [1.0] * len(problem.get("parameters", ()))
    return Scene.of(problem=problem, run=runs, start=start, **length)


def lesson_of_models(dice):
    problems = dice.sample([*_NETWORKS, *_TYPED_MODELS, _FORMULA], 4)
    return Lesson.of(scene=[_scene(dice, problem) for problem in problems])


def _with_secrets(scene, number):
    return scene.but(
        question=scene.question or "What happens?",
        answer=f"The hidden answer of scene {number}",
        speaker_notes=inputs.PRIVATE_NOTE,
    )


def lesson_of_tasks(dice, models=2):
    """Every kind of task, with that many models and a slide among them."""
    scenes = list(parse_lesson(WEEK).scene[1:])
    scenes += [scene.but(task=dice.choice(_TASKS)) for scene in lesson_of_models(dice).scene[:models]]
    scenes.append(Slide.of(title="A slide", notes="Words, and $x^2$.", task=dice.choice((None, _CHOICE))))
    dice.shuffle(scenes)
    return Lesson.of(title="Week", scene=[_with_secrets(scene, number) for number, scene in enumerate(scenes, 1)])


def ready_assignment(dice):
    return read_lesson(locate(dice.choice(assignment_names())))


def leave_files(dice, lesson, folder):
    """A picture, a table, and a class's hand-ins for the lesson, some of them odd."""
    picture = QImage(60, 40, QImage.Format.Format_RGB32)
    picture.fill(0x0072B2)
    picture.save(str(folder / "picture.png"))
    (folder / "table.csv").write_text(dice.choice(inputs.TABLES), encoding="utf-8")
    for number, student in enumerate(inputs.STUDENTS[:3]):
        hand_in = HandIn.of(student=student, assignment=identity(lesson))
        for place, scene in task_scenes(lesson).items():
            hand_in = hand_in.with_response(place, dice.choice(({}, *_RESPONSES[scene.task.kind])))
        write_hand_in(hand_in, folder / f"{number}{HAND_IN_SUFFIX}")
