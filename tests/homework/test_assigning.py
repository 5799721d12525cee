import json
import re
from argparse import Namespace

import pytest

from gdstudio import api
from gdstudio.analysis.tasks.variant_trials import trying_variants
from gdstudio.cli import main
from gdstudio.commands import show
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import set_language
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.homework.assignment import identity, task_scenes
from gdstudio.lesson.homework.students_copy import students_copy
from gdstudio.lesson.library import lesson_names
from gdstudio.work.progress import finish
from tests.homework.lessons import SECRETS, WEEK


@pytest.fixture
def teacher(tmp_path):
    path = tmp_path / "week.gdlesson"
    path.write_text(WEEK, encoding="utf-8")
    return path


@pytest.fixture
def copy(teacher, capsys):
    path = teacher.with_name("students.gdlesson")
    assert main(["assign", str(teacher), str(path)]) == 0
    capsys.readouterr()
    return path


def objections(text):
    return finish(trying_variants(parse_lesson(text))).objections


def one_scene(task, vary, formula="k/2*x^2", rate=0.1, steps=10, question=""):
    return f"""
[[scene]]
question = "{question}"
start = [1.0]
steps = {steps}
vary = {{ {vary} }}
problem = {{ formula = "{formula}", parameters = ["x"], constants = {{ k = 1 }} }}
view.range = [[-2, 2]]
task = {{ {task} }}
run = [{{ rate = {rate} }}]
"""


def test_the_copy_holds_nothing_that_answers(copy):
    text = copy.read_text(encoding="utf-8")
    assert all(secret in WEEK for secret in SECRETS)
    assert [secret for secret in SECRETS if secret in text] == []
    assert not re.search(r"\b(answer|correct|value|feedback|hint|speaker_notes)\b|#", text)


def test_the_copy_and_the_lesson_give_the_same_variants_in_every_language(teacher, copy):
    lesson = api.load(teacher)
    known = identity(lesson)
    for language in ("en", "es", "ru"):
        set_language(language)
        assert identity(api.load(teacher)) == identity(api.load(copy)) == known
        for own, taught in zip(
            api.variant(api.load(copy), " ANA ").scene, api.variant(lesson, "ana").scene, strict=True
        ):
            assert (own.plans[0], own.problem, own.question) == (taught.plans[0], taught.problem, taught.question)


@pytest.mark.parametrize("name", lesson_names())
def test_every_lesson_of_the_course_has_a_copy_that_sets_the_same_work(name):
    lesson = api.load(name)
    copy = parse_lesson(lesson_text(students_copy(lesson)))
    for number, scene in task_scenes(lesson).items():
        own = copy.scene[number - 1]
        run = scene.task.run_index
        assert (own.plans[run], own.problem, own.timeline) == (scene.plans[run], scene.problem, scene.timeline)
        assert not own.answer


def test_the_copy_keeps_the_teachers_notation():
    lesson = parse_lesson(WEEK.replace("format = 2", 'format = 2\nrate_symbol = "η"'))
    assert students_copy(lesson).rate_symbol == lesson.rate_symbol != parse_lesson(WEEK).rate_symbol


def test_the_copy_needs_no_data_file(tmp_path):
    table = tmp_path / "rows.csv"
    table.write_text("size,price\n1,2\n2,4.5\n3,6\n", encoding="utf-8")
    problem = '{ model = "w*x", parameters = ["w"], loss = "mse", data = "rows.csv" }'
    text = f'[[scene]]\nstart = [0]\nsteps = 5\nproblem = {problem}\ntask.kind = "number"\ntask.value = "w"\n'
    lesson = parse_lesson(text + "run = [{ rate = 0.01 }]", tmp_path)
    api.assign(lesson, tmp_path / "copy.gdlesson")
    table.unlink()
    assert api.load(tmp_path / "copy.gdlesson").scene[0].problem == lesson.scene[0].problem


def test_only_an_earlier_copy_is_replaced(teacher, copy, capsys):
    other = teacher.with_name("other.gdlesson")
    other.write_text("half a lesson", encoding="utf-8")
    for source, out in ((teacher, teacher), (teacher, other), (copy, teacher)):
        assert main(["assign", str(source), str(out)]) == 2
        assert "students' copy" in capsys.readouterr().err
    assert teacher.read_text(encoding="utf-8") == WEEK
    assert other.read_text(encoding="utf-8") == "half a lesson"
    assert main(["assign", str(teacher), str(copy)]) == 0


def test_a_lesson_without_tasks_is_refused(tmp_path):
    with pytest.raises(InputError, match="no task"):
        api.assign(parse_lesson("[[scene]]\ntitle = 'Words'"), tmp_path / "copy.gdlesson")


def test_run_gives_a_students_variant(teacher, capsys):
    assert main(["run", str(teacher), "--scene", "2", "--student", "S0417 ", "--format", "json"]) == 0
    points = json.loads(capsys.readouterr().out)["runs"][0]["points"]
    assert points[:2] == [[-1.24], [pytest.approx(-1.24 * (1 - 0.01 * 7))]]


def test_the_window_gets_a_variant_that_cannot_be_saved_over_the_lesson(teacher):
    document = show._document(teacher, 2, Namespace(student="s0417", step=None))
    assert (document.scene.start, document.path) == ((-1.24,), None)


def test_export_gives_a_students_variant(teacher, tmp_path):
    assert main(["export", str(teacher), str(tmp_path / "a.csv"), "--scene", "2", "--student", "s0417"]) == 0
    assert ",0,-1.24," in (tmp_path / "a.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "words",
    [
        *(f"run --scene {scene} --student a" for scene in (2, 3, 4)),
        "run --scene 5 --sharpness",
        "tune --scene 5",
        "range --scene 5",
        "map OUT.csv --scene 5",
        "export OUT.py --scene 2",
        "export OUT.pdf --handout",
    ],
)
def test_commands_give_no_answer_from_a_copy(copy, capsys, words):
    command, *rest = [word.replace("OUT", str(copy.with_name("out"))) for word in words.split()]
    assert main([command, str(copy), *rest]) == 2
    told = capsys.readouterr()
    assert "off in homework" in told.err
    assert not told.out
    assert not list(copy.parent.glob("out.*"))


GOAL = 'kind = "goal", free = ["run.1.rate"], loss = 0.01'


@pytest.mark.parametrize(
    ("lesson", "cause", "numbers"),
    [
        (one_scene(GOAL, '"constants.k" = [0.2, 5]'), "met before", {"constants.k": 5}),
        (one_scene(GOAL, '"constants.k" = [0, 0.011]', "x^2 + k", 0.001), "were found", {"constants.k": 0.011}),
        (one_scene('kind = "number", value = "1/(k - 3.3)"', '"constants.k" = [2, 9]'), "finite", {"constants.k": 3.3}),
        (one_scene('kind = "point", step = 3', '"constants.k" = [1, 30]'), "outside the view", {"constants.k": 30}),
        # The logistic map, which is chaotic at 3.9.
        (
            one_scene('kind = "number", value = "x"', '"start.1" = [0.1, 0.9]', "1.3*x^3 - 1.45*x^2", 1, 100),
            "hangs on rounding",
            {"start.1": 0.1},
        ),
        (one_scene('kind = "point"', "", question="From @{strat.1}"), "Did you mean “start.1”", {}),
    ],
)
def test_faulty_variants_are_found(lesson, cause, numbers):
    first = objections(lesson)[0]
    assert cause in first.cause
    assert first.numbers == numbers


def test_faulty_variants_are_named_and_stop_the_command(tmp_path, capsys):
    path = tmp_path / "week.gdlesson"
    path.write_text(one_scene(GOAL, '"constants.k" = [0.2, 5]'), encoding="utf-8")
    words = ["assign", str(path), str(tmp_path / "copy.gdlesson")]
    assert main(words) == 2
    assert "Scene 1, with k = 5: The goal is met before" in capsys.readouterr().err
    assert not (tmp_path / "copy.gdlesson").exists()
    assert main([*words, "--anyway"]) == 0
    assert api.load(tmp_path / "copy.gdlesson").assignment
