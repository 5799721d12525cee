"""In study and in presentation, a change is an experiment and not an edit."""

import pytest

from gdstudio import api
from gdstudio.figures.annotations import shown_annotations
from gdstudio.lesson.model import Lesson
from gdstudio.ui.controls.sliders import ValueSlider
from tests.driver import pixels
from tests.scenes import scene, write_lesson

SLIDER = {"sliders": ["rates"]}
LESSON = Lesson.of(
    scene=[scene(notes="It moves left.", view=SLIDER), scene(question="Where?", answer="Left.", view=SLIDER)]
)


@pytest.fixture(params=["study", "present"])
def user(request, studio, tmp_path):
    write_lesson(LESSON, tmp_path / "mine.gdlesson")
    return studio(tmp_path / "mine.gdlesson", **{request.param: True})


def darkest_word(user):
    words = user.find("words")
    area = words.rect().translated(words.mapTo(user.window, words.rect().topLeft()))
    return pixels(user.window.grab(area).toImage()).min()


def test_a_click_is_announced_fades_the_words_and_is_reset(user):
    ink = darkest_word(user)
    pane = user.pane("contour")
    place = pane.mapTo(user.window, pane.rect().topLeft()), pane.size()
    assert not user.find("experiment")
    user.click("contour", user.at("contour", -0.5, 1))
    assert user.scene.start == pytest.approx((-0.5, 1), abs=0.05)
    assert user.find("experiment words").text().startswith("The scene has changed.")
    assert darkest_word(user) > ink + 60
    assert (pane.mapTo(user.window, pane.rect().topLeft()), pane.size()) == place
    assert not user.window.isWindowModified()
    user.press("reset")
    assert user.scene == LESSON.scene[0]
    assert (user.find("experiment"), darkest_word(user)) == (None, ink)


@pytest.mark.parametrize("keys", [["Ctrl+Backspace"], ["Ctrl+Z"], ["Ctrl+PgDown", "Ctrl+PgUp"], ["F4"], ["F5"]])
def test_every_way_out_restores_the_scene(user, keys):
    user.enter("rates", "0.01")
    user.window.setFocus()
    assert user.session.experimenting
    user.key(*["Esc"] if keys == ["F5"] and user.session.presenting else keys)
    assert user.session.document.lesson == LESSON
    assert user.window.close()


def test_zooming_changes_nothing_that_the_words_say(user):
    user.key("Ctrl+=")
    assert user.scene.view.zoom
    assert not user.find("experiment")


def test_only_a_kept_experiment_is_saved_and_it_is_undone_as_one(user):
    path = user.session.document.path
    user.enter("rates", "0.01")
    user.enter("rates", "0.02")
    user.command("Save")
    assert api.load(path) == LESSON
    user.command("Keep the changes in the lesson")
    assert (user.find("experiment"), user.window.isWindowModified()) == (None, True)
    user.command("Save")
    assert api.load(path).scene[0].run[0].rate == 0.02
    user.window.views.set_studying(False)
    user.command("Undo")
    assert user.session.document.lesson == LESSON


def test_an_experiment_becomes_a_new_scene_and_leaves_the_old_one(user):
    user.enter("rates", "0.01")
    user.command("Add the current state as a scene")
    kept = user.session.document.kept_lesson
    assert [each.run[0].rate for each in kept.scene] == [0.1, 0.01, 0.1]
    assert user.session.document.index == 1


def test_a_scene_that_an_experiment_added_leaves_with_it(user):
    user.command("Rate range test")
    assert len(user.session.document.lesson.scene) == 3
    user.command("Next scene")
    assert (user.session.document.lesson, user.session.document.index) == (LESSON, 1)


@pytest.mark.parametrize("key", ["F4", "F5"])
def test_an_authors_unsaved_edits_outlast_an_experiment(studio, key):
    user = studio(LESSON)
    user.enter("rate", "0.05")
    user.key(key)
    user.enter("rates", "0.01")
    user.window.setFocus()
    user.key("Ctrl+Z", "Ctrl+Z")
    assert user.scene.run[0].rate == 0.05
    user.key("Ctrl+Y", "Esc" if key == "F5" else key)
    assert (user.scene.run[0].rate, user.session.document.modified) == (0.05, True)
    user.key("Ctrl+Z")
    assert user.session.document.lesson == LESSON


def test_a_student_is_given_the_answer_with_the_race_that_it_describes(studio):
    user = studio(LESSON, scene=2, study=True)
    user.enter("rates", "0.5")
    user.command("Reveal")
    assert (user.scene, user.session.revealed, user.playback.playing) == (LESSON.scene[1], True, True)


def test_a_goals_free_setting_leaves_its_words_standing(studio):
    goal = {"kind": "goal", "free": ["run.1.rate"], "loss": 1e-6}
    user = studio(scene(notes="Tune it.", task=goal, view=SLIDER), study=True)
    ink = darkest_word(user)
    user.enter("rates", "0.2")
    assert user.find("reset")
    assert darkest_word(user) == ink


def test_a_goals_free_setting_has_one_slider(studio):
    goal = {"kind": "goal", "free": ["run.1.rate"], "loss": 1e-6}
    user = studio(scene(task=goal, view={"sliders": ["run.1.rate"]}), study=True)
    sliders = [each for each in user.window.findChildren(ValueSlider) if each.isVisible()]
    assert len([each for each in sliders if each.objectName() != "speed"]) == 1


def test_the_authors_marks_leave_with_the_scene_that_they_describe(studio):
    user = studio(scene(view=SLIDER | {"mark": [{"label": "There", "step": 5}]}), study=True)
    user.enter("rates", "0.01")
    assert not shown_annotations(user.session.snapshot)
    user.press("reset")
    assert shown_annotations(user.session.snapshot)


@pytest.mark.parametrize("pane", ["contour", "surface"])
def test_the_ring_waits_for_the_reveal_unless_the_scene_asks_for_it(studio, pane):
    views = [{"panes": [pane], "ring": ring} for ring in (False, True)]
    users = [studio(scene(question="Where?", view=view), study=True) for view in views]

    def pictures_differ():
        for user in users:
            user.settle()
        return (users[0].picture(pane) != users[1].picture(pane)).any()

    assert pictures_differ()
    for user in users:
        user.session.reveal()
    assert not pictures_differ()


def test_no_editor_gives_the_best_rate_before_the_reveal(studio):
    user = studio(LESSON, scene=2)
    user.press("more")
    assert not user.find("best rate").isEnabled()
    user.press("reveal")
    assert user.find("best rate").isEnabled()
