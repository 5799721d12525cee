"""A teacher marks a scene in the Scenes tab, which keeps a question's answer out of sight."""

import pytest
from PySide6.QtTest import QTest

from gdstudio import api
from gdstudio.lesson.model import Lesson
from tests.scenes import FIVE_POINTS, scene, write_lesson


def in_scenes_tab(studio, source):
    user = studio(source, size=(1366, 1400), study=False)
    user.tab("Scenes")
    return user


def shown(user, pane):
    user.settle()
    return user.pane(pane).figure.annotator.marks(user.scene.steps)


def test_a_mark_is_added_moved_saved_and_undone(studio, tmp_path):
    user = in_scenes_tab(studio, scene({"name": "slow"}, {"name": "quick", "rate": 0.2}))
    user.playback.seek(7)
    user.press("write marks")
    user.enter("mark 1 label", "the turn")
    user.choose("mark 1 run", "2")
    (mark,) = user.scene.view.mark
    assert (mark.words, mark.step, mark.run) == ("the turn", 7, 2)
    assert shown(user, "contour")
    user.choose("mark 1 place", "point")
    (mark,) = user.scene.view.mark
    assert mark.point == pytest.approx(api.run(user.scene)[0].points[7], rel=0.005)
    assert (mark.step, mark.run) == (None, None)
    user.enter("mark 1 value 2", "0,5")
    user.press("add mark")
    user.choose("mark 2 place", "loss")
    user.enter("mark 2 value", "0.25")
    assert [user.scene.view.mark[0].point[1], user.scene.view.mark[1].loss] == [0.5, 0.25]
    write_lesson(user.session.document.lesson, tmp_path / "marked.gdlesson")
    assert api.load(tmp_path / "marked.gdlesson").scene[0].view.mark == user.scene.view.mark
    user.press("remove mark 1")
    assert user.find("mark 1 value").text() == "0.25"
    while user.scene.view.mark:
        before = user.scene
        user.command("Undo")
        assert user.scene != before
    assert not user.find("mark 1 label")


@pytest.mark.parametrize("place", ["epoch", "loss", "rate", "point"])
@pytest.mark.parametrize("rate", [0.01, 1e6])
def test_each_kind_of_place_begins_at_a_valid_value(studio, place, rate):
    user = in_scenes_tab(studio, scene({"rate": rate}, problem=FIVE_POINTS, batch=2))
    user.press("write marks")
    user.choose("mark 1 place", place)
    assert getattr(user.scene.view.mark[0], place) is not None
    assert not user.fault()


def test_a_bad_value_is_refused_and_the_mark_stays(studio):
    user = in_scenes_tab(studio, scene(view={"mark": [{"label": "limit", "rate": 0.3}]}))
    user.press("write marks")
    user.enter("mark 1 value", "-1")
    assert user.fault()
    assert user.scene.view.mark[0].rate == 0.3


@pytest.mark.parametrize("place", [{"point": [0.5, 0.5]}, {"step": 2, "run": 1}, {"loss": 4}], ids=str)
def test_marks_show_in_3d_once_revealed(studio, place):
    view = {"main": "surface", "range": [[-3, 3], [-3, 3]]}
    pictures = {}
    for marks in ([], [{"label": "here"} | place]):
        user = studio(scene(question="Where?", view=view | {"mark": marks}))
        for revealed in (False, True):
            user.session.reveal(revealed)
            user.playback.seek(20)
            user.settle()
            pictures[bool(marks), revealed] = user.picture("surface")
    assert (pictures[True, False] == pictures[False, False]).all()
    assert (pictures[True, True] != pictures[False, True]).any()


def test_the_tab_folds_all_that_could_answer_an_open_question(studio):
    marks = {"mark": [{"label": "the winner", "step": 3}]}
    asking = scene(question="Which?", answer="The left", speaker_notes="It is the left", view=marks)
    user = in_scenes_tab(studio, Lesson.of(scene=[asking, asking.but(title="Again")]))
    secrets = "answer", "speaker_notes", "mark 1 label"
    assert not any(map(user.find, secrets))
    user.press("write answer")
    assert user.find("answer").toPlainText() == "The left"
    user.press("write marks")
    user.press("write speaker_notes")
    assert all(map(user.find, secrets))
    user.session.go_to(1)
    assert not any(map(user.find, secrets))
    user.press("reveal")
    assert user.find("answer")
    user.press("reveal")
    assert not user.find("answer")


def test_private_notes_stay_open_while_they_are_written(studio):
    user = in_scenes_tab(studio, scene(question="Which?"))
    QTest.keyClicks(user.find("speaker_notes"), "Wait")
    assert user.find("speaker_notes").toPlainText() == "Wait"
    assert user.session.concealed
