import pytest

from gdstudio.analysis.marking import judging, marking
from gdstudio.common.errors import InputError
from gdstudio.lesson.files.reading import parse_lesson
from gdstudio.lesson.homework.assignment import identity
from tests.marking.classroom import (
    FULL_MARKS,
    LESSON,
    TEXT,
    final_loss,
    hand_in,
    marked,
    numbers,
    refusals,
    right_responses,
    totals,
    zipped,
)

NETWORK = parse_lesson("""
format = 2
[[scene]]
epochs = 450
task = { kind = "goal", free = ["batch", "run.1.optimizer", "run.1.rate"], loss = 0.6 }
problem = { dataset = { kind = "moons", rows = 400 }, network = { hidden = [16, 16] }, loss = "log_loss" }
run = [{ rate = 0.001 }]
""")


def goal_mark(folder, settings, lesson=LESSON):
    number = len(lesson.scene)
    (row,) = marked(folder, {"a.gdanswers": hand_in("ann", {number: {"settings": settings}})}, lesson).rows
    return row.marks[number]


def test_each_student_is_marked_on_their_own_variant(tmp_path):
    assert numbers("ann") != numbers("bob")
    files = {"1.gdanswers": hand_in("ann"), "2.gdanswers": hand_in("bob", right_responses("ann"))}
    ann, bob = marked(tmp_path, files).table()
    scenes = {"scene_1": 1, "scene_3": 2, "scene_4": 0.5, "scene_5": 3}
    assert ann == {"student": "ann", "total": FULL_MARKS, "out_of": FULL_MARKS, **scenes, "remarks": ""}
    assert (bob["scene_1"], bob["scene_3"]) == (1, 0)


def test_a_goal_is_marked_as_its_closed_form_says(tmp_path):
    rates = {f"s{index}": 0.04 + 0.006 * index for index in range(40)}
    files = {f"{who}.gdanswers": hand_in(who, {5: {"settings": {"run.1.rate": rate}}}) for who, rate in rates.items()}
    expected = {who: 3 if final_loss(who, rate) <= 0.001 else 0 for who, rate in rates.items()}
    assert set(expected.values()) == {0, 3}
    assert totals(marked(tmp_path, files)) == expected


def test_a_result_in_the_hand_in_counts_for_nothing(tmp_path):
    text = b'student = "eve"\ntotal = 9\n[[response]]\nscene = 5\nsettings = {}\nloss = 0.0\nright = true\nmarks = 3'
    assert totals(marked(tmp_path, {"e.gdanswers": text})) == {"eve": 0}


@pytest.mark.parametrize(
    ("responses", "remark"),
    [
        ({}, "no responses"),
        ({2: {"choice": 1}}, "no task: 2"),
        ({1: {"choice": 7}}, "does not fit"),
        ({3: {"number": "0.9"}}, "does not fit"),
        ({5: {"settings": {"run.1.rate": 0.1, "steps": 200_000}}}, "“steps”, which is not free"),
        ({5: {"settings": {"start": [0, 0]}}}, "“Start”, which is not free"),
        ({5: {"settings": {"run.1.rate": -1}}}, "greater than 0"),
        ({5: {"settings": {"run.1.schedule": {"kind": "formula", "formula": "__import__('os')"}}}}, "Scene 5"),
        ({5: {"settings": {"run.1.optimizer": {"kind": "formula", "equations": ["theta = 0*g"]}}}}, "typed rule"),
        ({5: {"settings": {f"run.1.schedule.{index}": 1 for index in range(5000)}}}, "at most 200 settings"),
    ],
)
def test_an_unsound_response_earns_nothing_and_is_remarked_on(tmp_path, responses, remark):
    (row,) = marked(tmp_path, {"a.gdanswers": hand_in("ann", responses)}).rows
    assert row.total == 0
    assert remark in row.all_remarks


def test_the_lessons_own_typed_rule_may_take_other_constants(tmp_path):
    rule = {"kind": "formula", "equations": ["theta = theta - c*mu*g"], "constants": {"c": 1}}
    scene = LESSON.scene[4]
    lesson = LESSON.but(scene=[scene.but(run=[scene.run[0].but(optimizer=rule)])])
    assert goal_mark(tmp_path, {"run.1.optimizer": rule | {"constants": {"c": 9}}}, lesson).right


@pytest.mark.parametrize("settings", [{"batch": 1}, {"run.1.optimizer": "newton", "batch": 100}])
def test_costly_settings_are_not_run(tmp_path, monkeypatch, settings):
    monkeypatch.setattr(judging, "check", None)
    assert "too long to mark" in goal_mark(tmp_path, settings, NETWORK).reason


def test_a_usual_batch_is_run(tmp_path):
    assert goal_mark(tmp_path, {"batch": 200, "run.1.rate": 0.1}, NETWORK).right


def test_a_run_that_outlasts_its_estimate_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(judging, "_SLACK", -1)
    assert "too long to mark" in goal_mark(tmp_path, {"run.1.rate": 0.1}).reason


def test_an_error_in_checking_costs_only_that_response(tmp_path, monkeypatch):
    monkeypatch.setattr(judging, "check_allowance", lambda scene, settings: 1 / 0)
    (row,) = marked(tmp_path, {"a.gdanswers": hand_in("ann")}).rows
    assert row.total == FULL_MARKS - 3
    assert "ZeroDivisionError" in row.all_remarks


def test_a_students_zip_of_many_hand_ins_costs_only_its_own_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "_BUNDLE_S", -1)
    many = zipped({f"{index}.gdanswers": hand_in(f"x{index}") for index in range(3)})
    marks = marked(tmp_path, {"eve.zip": many, "ann.gdanswers": hand_in("ann")})
    assert totals(marks) == {"ann": FULL_MARKS}
    assert all("by itself" in refusal for refusal in refusals(marks).values())


def test_repeated_ids_are_all_shown_and_the_marked_ones_come_last(tmp_path):
    files = {
        "a.gdanswers": hand_in("Ann"),
        "b.gdanswers": hand_in(" aNN ", {1: {"choice": 2}}),
        "c.gdanswers": hand_in("ann", assignment="0123", title="Networks"),
        "d.gdanswers": hand_in("bob", assignment=identity(LESSON)),
    }
    other, first, second, bob = marked(tmp_path, files).rows
    assert [row.total for row in (other, first, second, bob)] == [0, FULL_MARKS, 1, FULL_MARKS]
    assert "another assignment" in other.refusal
    assert "Networks" in other.refusal
    assert "on 3 hand-ins. This one is b.gdanswers" in second.all_remarks
    assert not bob.all_remarks


def test_a_mended_answer_marks_the_same_hand_ins(tmp_path):
    mended = parse_lesson(TEXT.replace("correct = 2", "correct = 1"))
    marks = marked(tmp_path, {"a.gdanswers": hand_in("ann", assignment=identity(LESSON))}, mended)
    assert totals(marks) == {"ann": FULL_MARKS - 1}


def test_a_task_without_an_answer_is_remarked_on(tmp_path):
    broken = parse_lesson(TEXT.replace('value = "b"', 'value = "1/(b - b)"'))
    (row,) = marked(tmp_path, {"a.gdanswers": hand_in("ann")}, broken).rows
    assert row.total == FULL_MARKS - 2
    assert "Scene 3: The task has no answer" in row.all_remarks


def test_a_lesson_without_tasks_is_refused(tmp_path):
    with pytest.raises(InputError, match="no tasks"):
        marked(tmp_path, {"a.gdanswers": hand_in("ann")}, LESSON.but(scene=[LESSON.scene[1]]))
