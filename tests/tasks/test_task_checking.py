"""On k·a² + b² from (2, 1) at rate 0.1 with k = 2, a shrinks by 0.6 a step and b by 0.8."""

import pytest

from gdstudio.analysis.tasks.checking import check, settings_response
from gdstudio.analysis.tasks.expected import arrival
from gdstudio.common.errors import InputError
from gdstudio.lesson.edits import remove_run, with_run
from gdstudio.lesson.files.reading import parse_lesson
from gdstudio.lesson.files.saving import lesson_pieces
from gdstudio.lesson.free_settings import with_settings
from gdstudio.lesson.task_checks import with_fitting_task
from tests.tasks.answers import right_response, task_fault

LESSON = """format = 2

[[scene]]
question = "Well?"
start = [2, 1]
steps = 10
problem = { formula = "k*a^2 + b^2", parameters = ["a", "b"], constants = { k = 2 } }
view = { range = [[-5, 5], [-2, 2]] }

# What they do.
[scene.task]
TASK

[[scene.run]]
rate = 0.1

[[scene.run]]
rate = 0.01
"""
CHOICE = (
    'kind = "choice"\nchoices = ["Up", { en = "Down", es = "Abajo" }]\ncorrect = 2  # down\nfeedback = ["No", "Yes"]'
)
GOAL = 'kind = "goal"\nrun = 2\nfree = ["run.2.rate"]\nloss = 1e-4'


def lesson_with(task):
    return parse_lesson(LESSON.replace("TASK", task))


def scene_with(task):
    return lesson_with(task).scene[0]


def test_a_choice_gets_its_feedback():
    scene = scene_with(CHOICE)
    assert check(scene, {"choice": 1}) == (False, "No")
    assert check(scene, {"choice": 2}) == (True, "Yes")
    assert check(scene, {"choice": 0}) == (False, "This response does not fit the task.")


@pytest.mark.parametrize(
    ("value", "step", "expected"),
    [("a", 2, 0.72), ("2*k*a", 0, 8), ("loss", 1, 2 * 1.2**2 + 0.8**2), ("rate", 3, 0.1), ("limit", 1, 0.5)],
)
def test_a_number_is_read_at_its_step(value, step, expected):
    scene = scene_with(f'kind = "number"\nvalue = "{value}"\nstep = {step}')
    assert right_response(scene)["number"] == pytest.approx(expected)
    assert check(scene, {"number": expected * 1.009}).right
    assert not check(scene, {"number": expected * 1.011}).right


@pytest.mark.parametrize(
    ("number", "reason"), [(-8, "sign"), (4, "factor of 2."), (80, "factor of 10."), (9, "high"), (7, "low")]
)
def test_a_wrong_number_gets_a_reason(number, reason):
    assert reason in check(scene_with('kind = "number"\nvalue = 8'), {"number": number}).reason


def test_a_point_is_measured_in_shares_of_the_view():
    scene = scene_with('kind = "point"\nstep = 1')
    assert check(scene, {"point": [1.2 + 0.49, 0.8]}).right
    assert not check(scene, {"point": [1.2, 0.8 + 0.21]}).right
    assert "25%" in check(scene, {"point": [1.2, 1.8]}).reason


@pytest.mark.parametrize("task", [CHOICE, GOAL, 'kind = "point"', 'kind = "number"\nvalue = 1'])
@pytest.mark.parametrize("value", ["1", True, float("nan"), [], [1, "a"], {"run.2.rate": "a"}, {"run.2.rate": -1}])
def test_a_malformed_response_is_wrong(task, value):
    result = check(scene_with(task), dict.fromkeys(["choice", "number", "point", "settings"], value))
    assert not result.right
    assert result.reason


def test_a_goal_counts_only_its_free_settings():
    scene = scene_with(GOAL)
    assert check(scene, {"settings": {"run.2.rate": 0.3}}).right
    assert check(scene, {"settings": {"run.2.rate": 0.3, "constants.k": 2}}).right
    assert "at most 0.0001" in check(scene, {"settings": {"run.2.rate": 0.1}}).reason
    assert "not free" in check(scene, {"settings": {"run.2.rate": 0.3, "start": [0, 0]}}).reason
    tried = with_run(scene, 1, rate=0.3, name="Mine")
    assert settings_response(scene, tried) == {"settings": {"run.2.rate": 0.3}}
    for cheat in (tried.but(steps=100), tried.but(start=(0.0, 0.0)), with_run(tried, 1, optimizer="momentum")):
        assert "not free" in check(scene, settings_response(scene, cheat)).reason


@pytest.mark.parametrize(
    "free", ['"run.2.rate"', '"rates"', '"start"', '"run.2.schedule", "run.2.rate"', '"run.2.optimizer", "rates"']
)
def test_the_search_reaches_a_goal(free):
    scene = scene_with(f'kind = "goal"\nrun = 2\nfree = [{free}]\nloss = 0.01')
    tried = with_settings(scene, right_response(scene)["settings"])
    race = tried.race()
    race.advance()
    assert race.history(1).losses[-1] <= 0.01
    assert check(scene, settings_response(scene, tried)).right


def test_a_goal_must_be_reachable_and_not_met():
    assert task_fault(scene_with(GOAL)) is None
    assert "before anything" in task_fault(scene_with(GOAL.replace("1e-4", "100")))
    assert "No values" in task_fault(scene_with(GOAL.replace("1e-4", "-1")))


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ('kind = "choise"', "Did you mean “choice”"),
        (CHOICE.replace("= 2", "= 3"), "task.correct: It must be at most 2"),
        (CHOICE.replace(', "Yes"', ""), "one text for each choice"),
        ('kind = "number"', "task.value: It is missing"),
        ('kind = "number"\nvalue = "q"', "task.value"),
        ('kind = "point"\nrun = 3', "task.run"),
        ('kind = "point"\nstep = 11', "task.step"),
        ('kind = "point"\ntolerence = 1', "Did you mean “tolerance”"),
        ('kind = "point"\nloss = 1', "does not take"),
        (GOAL.replace("2.rate", "2.rat"), "Did you mean “run.2.rate”"),
        (GOAL.replace("loss", "validation_loss"), "validation rows"),
        (GOAL.replace("loss = 1e-4", ""), "at least one of"),
    ],
)
def test_a_faulty_task_is_named(task, message):
    with pytest.raises(InputError, match=message):
        lesson_with(task)


def test_saving_keeps_the_task_as_typed():
    lesson = lesson_with(CHOICE)
    scene = lesson.scene[0]
    edited = lesson.but(scene=[scene.but(task=scene.task.but(correct=1))])
    assert "".join(lesson_pieces(edited)) == LESSON.replace("TASK", CHOICE.replace("= 2", "= 1"))
    for other in (scene_with(GOAL).task, None):
        edited = lesson.but(scene=[scene.but(task=other)])
        assert parse_lesson("".join(lesson_pieces(edited))) == edited


def test_edits_keep_the_task_sound():
    scene = scene_with(GOAL + "\nstep = 8")
    moved_up = remove_run(scene, 0).task
    assert (moved_up.run, moved_up.free) == (1, ("run.1.rate",))
    assert remove_run(scene, 1).task is None
    assert with_fitting_task(scene.but(steps=5)).task.step is None
    assert remove_run(scene_with(CHOICE), 0).task == scene_with(CHOICE).task


def test_a_run_that_overflows_reaches_no_goal_and_has_no_number():
    scene = scene_with(GOAL).but(steps=1000)
    assert "fails before step 1000" in check(scene, {"settings": {"run.2.rate": 50}}).reason
    diverging = with_run(scene_with('kind = "number"\nvalue = "a"').but(steps=1000), 0, rate=50)
    assert "ends before step 1000" in task_fault(diverging)


NETWORK = """format = 2
[[scene]]
epochs = 6
batch = 32
record_every = 7
problem = { preset = "moons", validation = 0.3 }
task = { kind = "goal", free = ["run.1.rate"], validation_accuracy = 0.8, validation_loss = 0.5, step = 17 }
[[scene.run]]
rate = 0.003
optimizer = "adam"
"""


def test_a_networks_goal_is_judged_at_its_own_step_whatever_is_recorded():
    scene = parse_lesson(NETWORK).scene[0]
    tried = with_settings(scene, right_response(scene)["settings"]).but(record_every=1)
    race = tried.race()
    race.advance()
    history = race.history(0)
    assert history.metrics["validation_accuracies"][17] >= 0.8
    assert history.metrics["validation_losses"][17] <= 0.5
    assert arrival(tried.but(record_every=7), scene.task).point == history.points[17].tolist()
