import pytest
from PySide6.QtWidgets import QMessageBox

from gdstudio import api
from gdstudio.analysis.tasks.checking import check
from gdstudio.analysis.tasks.variant_trials import trying_variants
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.homework.assignment import identity
from gdstudio.lesson.library import assignment_names, lesson_names
from gdstudio.work.progress import finish
from tests.homework.classroom import assign, replying
from tests.homework.lessons import WEEK


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "week.gdlesson"
    path.write_text(WEEK, encoding="utf-8")
    return path


def open_task_form(studio, path, scene):
    window = studio(path, scene=scene, study=False)
    window.tab("Scenes")
    window.press("write task")
    return window


def test_a_teacher_varies_a_setting_in_the_form_and_undoes_it(studio, path):
    window = open_task_form(studio, path, 3)
    window.choose("vary 1", "run.1.rate")
    assert window.scene.vary == {"run.1.rate": (0.07, 0.13)}
    assert "@{run.1.rate}" in window.find("vary 1 advice").text()
    window.enter("vary 1 from", "0,2")
    window.enter("vary 1 to", "0.3")
    assert parse_lesson(lesson_text(window.session.document.lesson)).scene[2].vary == {"run.1.rate": (0.2, 0.3)}
    window.enter("vary 1 from", "-1")
    assert "greater than 0" in window.fault()
    window.choose("vary 1", "")
    assert window.scene.vary == {}
    window.command("Undo")
    assert window.scene.vary == {"run.1.rate": (0.2, 0.3)}


def test_the_teacher_reads_the_scenes_own_numbers_in_the_question(studio, path):
    assert "from −2?" in studio(path, scene=2).find("asked").toPlainText()


def test_a_varied_setting_that_an_edit_removes_is_let_go_of(studio, path):
    window = studio(path, scene=2, study=False)
    window.session.edit(window.scene.but(problem=window.scene.problem.but(formula="x^2", constants={})))
    assert list(window.scene.vary) == ["start.1"]
    assert "varied setting" in window.messages[0]


def test_assigning_saves_the_lesson_first_and_then_the_copy(studio, path):
    window = open_task_form(studio, path, 3)
    window.choose("vary 1", "run.1.rate")
    copy = path.with_name("copy.gdlesson")
    with replying(QMessageBox.StandardButton.Save):
        assign(window, copy)
    assert api.load(path).scene[2].vary
    assert api.load(copy).assignment == identity(api.load(path))
    assert window.messages[0].startswith("copy.gdlesson is ready for your students.")


def test_saving_asks_before_it_would_strand_the_hand_ins(studio, path):
    assign(studio(path), path.with_name("copy.gdlesson"))
    window = open_task_form(studio, path, 4)
    window.enter("task marks", "3")
    with replying(QMessageBox.StandardButton.Cancel) as question:
        window.command("Save")
        assert not question.called
        window.enter("vary 1 to", "2.8")
        window.command("Save")
    assert "could not mark those hand-ins" in question.call_args.args[2]
    assert identity(api.load(path)) == api.load(path.with_name("copy.gdlesson")).assignment
    with replying(QMessageBox.StandardButton.Yes) as question:
        window.command("Save")
        window.enter("vary 1 to", "2.9")
        window.command("Save")
    assert question.call_count == 1
    assert api.load(path).scene[3].vary == {"start.1": (1, 2.9)}


def test_the_teachers_file_is_not_replaced(studio, path):
    window = studio(path)
    assign(window, path)
    assert "not replaced" in window.messages[0]
    assert path.read_text(encoding="utf-8") == WEEK


def test_faulty_variants_are_shown_before_anything_is_written(studio, path):
    path.write_text(WEEK.replace("loss = 1e-6", "loss = 1"), encoding="utf-8")
    window = studio(path)
    copy = path.with_name("copy.gdlesson")
    assign(window, copy)
    assert "Scene 5, with Starting y = 1: The goal is met" in window.find("objections").text()
    window.press("mend")
    assert window.session.document.index == 4
    assert not copy.exists()
    assign(window, copy)
    window.press("assign anyway")
    window.until(copy.exists)


def test_a_ready_assignment_opens_from_the_menu_and_is_never_saved_over(studio):
    window = studio()
    window.submenu("Ready assignments", "Homework: networks")
    assert window.session.document.lesson == api.load("homework-networks")
    assert window.session.document.path is None
    assert not set(assignment_names()) & set(lesson_names())


@pytest.mark.parametrize("name", assignment_names())
def test_a_ready_assignment_has_no_faulty_variant_and_three_languages(name):
    lesson = api.load(name)
    findings = finish(trying_variants(lesson))
    assert findings.objections == []
    assert findings.tried > 1000
    assert {scene.task.kind for scene in lesson.scene} == {"choice", "number", "point", "goal"}
    for scene in api.variant(lesson, "a").scene:
        for text in (scene.title, scene.notes, scene.question, scene.answer, *scene.task.choices):
            assert [code for code, words in text.versions if "@{" not in words] == ["en", "es", "ru"]


@pytest.mark.parametrize("student", ["a", "b", "c"])
def test_the_ready_assignments_explain_their_answers_rightly(student):
    one, limit, valley, timed, cosine, *__ = api.variant(api.load("homework-rates"), student).scene
    chain, adam, zero, penalty, *__ = api.variant(api.load("homework-networks"), student).scene
    rate = valley.run[0].rate
    a, b = chain.start
    step = adam.run[0].rate
    explained = [
        (one, {"number": (1 - 0.05 * one.problem.constants["k"]) * one.start[0]}),
        (limit, {"number": 1 / limit.problem.constants["c"]}),
        (valley, {"point": [valley.start[0] * (1 - 2 * rate), valley.start[1] * (1 - 8 * rate)]}),
        (timed, {"settings": {"run.1.rate": 1 / (6 * timed.problem.constants["a"])}}),
        (cosine, {"number": cosine.run[0].rate / 4}),
        (chain, {"number": a - 0.1 * 2 * (a * b - chain.problem.constants["c"]) * b}),
        (adam, {"point": [adam.start[0] + step, adam.start[1] - step]}),
        (penalty, {"number": penalty.problem.constants["c"] / (1 + penalty.problem.l2)}),
    ]
    assert all(check(scene, response).right for scene, response in explained)
    assert not api.run(zero)[0].points[-1, :-1].any()
