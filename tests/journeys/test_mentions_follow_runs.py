"""A run that the text names stays that run, or stops being pointed at."""

from gdstudio.ui.dialogs.problem_picker import ProblemPicker
from tests.scenes import scene

NOTES = "[first](run:1), [second](run:2), [third](run:3)"


def mentioning(studio):
    task = {"kind": "choice", "choices": ["[A](run:1)", "[C](run:3)"], "correct": 1}
    runs = {"name": "a"}, {"name": "b"}, {"name": "c"}
    return studio(scene(*runs, notes=NOTES, task=task, view={"selected": 2}), study=False)


def test_removing_a_run_renumbers_the_later_ones_until_it_is_undone(studio):
    user = mentioning(studio)
    user.press("remove")
    assert str(user.scene.notes) == "[first](run:1), second, [third](run:2)"
    assert list(map(str, user.scene.task.choices)) == ["[A](run:1)", "[C](run:2)"]
    user.command("Undo")
    assert str(user.scene.notes) == NOTES


def test_another_problem_brings_other_runs_which_the_words_do_not_point_at(studio):
    user = mentioning(studio)
    user.window.data.pick_problem()
    user.window.findChild(ProblemPicker).chosen.emit("rosenbrock")
    assert str(user.scene.notes) == "first, second, third"
