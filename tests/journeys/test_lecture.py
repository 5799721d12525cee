"""Giving and writing a lecture."""

import gc
import weakref
from functools import reduce
from itertools import pairwise

import pytest
from PySide6.QtCore import QObject, QPoint, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QHeaderView, QLineEdit, QScrollBar

from gdstudio.lesson.edits import with_view
from gdstudio.lesson.mentions import without_mentions
from gdstudio.lesson.model import Lesson
from gdstudio.plotting.look import THEMES
from gdstudio.plotting.typesetting.prose import MARKER
from tests.driver import pixels
from tests.scenes import FIVE_POINTS, scene


def words(user):
    """Without the markers beside the runs' names."""
    return MARKER.sub("", user.find("words").toPlainText())


def summaries(user):
    figure = user.pane("legend").figure
    return [figure.reading(run, user.playback.step)[1] for run in figure.entries]


def test_page_down_alone_gives_a_whole_lesson(studio):
    user = studio("schedules", present=True)
    assert user.window.isFullScreen()
    assert user.find("sidebar") is None
    scenes = user.session.document.lesson.scene
    for index, expected in enumerate(scenes):
        answer = without_mentions(str(expected.answer))[:20]
        assert (user.session.document.index, user.playback.step) == (index, 0)
        assert without_mentions(str(expected.question))[:15] in words(user)
        assert {pane.name for pane in user.panes()} == {*expected.view.panes, "legend"}
        user.key("PgDown")
        user.until(lambda: user.playback.step > 0)
        user.key("PgDown")
        assert (user.playback.step, user.playback.playing) == (expected.steps, False)
        if expected.question:
            assert answer not in words(user)
            assert not any(summaries(user))
            assert user.session.snapshot.limit is None
            user.key("PgDown")
            assert answer in words(user)
        assert all(summaries(user))
        user.key("PgDown")
    assert user.session.document.index == len(scenes) - 1


def test_page_up_goes_back_the_same_way(studio):
    user = studio("schedules", scene=2, present=True)
    user.key("PgDown", "PgDown", "PgDown")
    states = []
    for __ in range(3):
        user.key("PgUp")
        states.append((user.session.document.index, user.playback.step, user.session.revealed))
    assert states == [(1, 100, False), (1, 0, False), (0, 0, False)]


def test_blank_escape_and_a_new_start(studio):
    user = studio()
    user.key("F5")
    user.key("B")
    assert not pixels(user.window.grab().toImage()).any()
    user.key("PgDown")
    assert (user.find("blank"), user.playback.playing) == (None, False)
    user.click("contour", user.at("contour", 1, 2.5))
    assert user.playback.playing
    assert user.scene.start == pytest.approx((1, 2.5), abs=0.03)
    user.enter("rates", "0.01")
    assert {run.rate for run in user.scene.run} == {0.01}
    user.key("Esc")
    assert not user.window.isFullScreen()
    assert user.find("sidebar")


@pytest.mark.parametrize("present", [False, True])
def test_any_pane_can_be_enlarged_alone(studio, present):
    user = studio(present=present)
    names = {pane.name for pane in user.panes()}
    for key, name in (("1", "contour"), ("2", "loss"), ("3", "rate")):
        user.key(key)
        assert {pane.name for pane in user.panes()} == {name, "legend"}
    user.key("Esc")
    assert {pane.name for pane in user.panes()} == names


def test_the_strip_reveals_turns_and_folds(studio):
    user = studio(Lesson.of(scene=[scene(notes="Look", question="Why?", answer="Because"), scene(notes="Second")]))
    height = user.pane("contour").height()
    assert (words(user), user.playback.step) == ("Look\nWhy?", 0)
    user.press("reveal")
    assert (words(user), user.pane("contour").height()) == ("Why?\nBecause", height)
    user.press("next")
    assert (words(user), user.playback.step) == ("Second", 20)
    user.press("up")
    assert user.find("words") is None


def test_scenes_are_added_worded_moved_and_deleted_and_all_of_it_is_undone(studio):
    user = studio()
    original = user.session.document.lesson
    user.tab("Scenes")
    user.press("add")
    user.enter("title", "Mine")
    QTest.keyClicks(user.find("notes"), "Let $x^2$ be *small*")
    assert words(user) == "Let \ufffc be small"
    user.choose("panes 1", "table")
    user.choose("sliders 1", "run.2.schedule.power")
    assert user.scene.view.panes == ("contour", "table", "rate")
    assert user.scene.view.sliders == ("rates", "run.2.schedule.power")
    user.press("down")
    user.press("duplicate")
    titles = [str(each.title) for each in user.session.document.lesson.scene]
    assert titles[2:4] == ["Mine", "Mine"]
    user.press("remove")
    final = user.session.document.lesson
    assert len(final.scene) == len(original.scene) + 1
    user.key(*["Ctrl+Z"] * 8)
    assert user.session.document.lesson == original
    assert not user.session.document.modified
    user.key(*["Ctrl+Shift+Z"] * 8)
    assert user.session.document.lesson == final


def test_the_studio_is_back_as_it_was_left_and_shows_where_the_presentation_got_to(studio):
    user = studio()
    user.press("more")
    user.command("Present")
    user.command("Next scene")
    assert not user.find("sidebar")
    user.key("Esc")
    user.settle()
    assert user.find("best rate")
    assert user.find("name").text() == user.scene.run[user.scene.selected].label
    assert all(pane.figure.scene == user.session.document.lesson.scene[1] for pane in user.panes())


def test_a_strangers_text_stays_text_and_loads_nothing(studio, tmp_path):
    picture = QImage(300, 60, QImage.Format.Format_RGB32)
    picture.fill("#ff00ff")
    picture.save(str(tmp_path / "secret.png"))
    url = QUrl.fromLocalFile(tmp_path / "secret.png").toString()
    text = f'<img src="{url}"> ![a]({url}) $\\newcommand{{\\a}}{{\\a\\a}}\\a$'
    user = studio(scene({"name": text[:200]}, title=text[:200], notes=text))
    assert "<img" in words(user)
    assert "\ufffc" not in words(user)
    assert user.find("words").document().resource(QTextDocument.ResourceType.ImageResource, QUrl(url)).width() == 1
    assert not (pixels(user.window.grab().toImage()) == (255, 0, 255)).all(axis=2).any()
    assert user.window.width() == 1024


@pytest.mark.parametrize("nest", [r"\frac{1}{1+%s}", r"\left(%s\right)", r"\begin{matrix}%s\end{matrix}"])
def test_mathematics_that_nests_too_deeply_to_set_is_shown_as_typed(studio, nest):
    shallow, deep = (reduce(lambda inner, __: nest % inner, range(depth), "x") for depth in (3, 30))
    user = studio(scene(notes=f"${shallow}$ and ${deep}$"))
    assert words(user) == f"\ufffc and ${deep}$"


@pytest.mark.parametrize("name", THEMES)
def test_themes_paint_the_panes_and_are_remembered(studio, name):
    user = studio(step=7)
    user.submenu("Theme", THEMES[name].title)
    assert user.playback.step == 7
    assert bytes(user.picture("loss")[0, 0, ::-1].tolist()).hex() == THEMES[name].paper[1:]
    assert studio().window.look.theme is THEMES[name]


def test_controls_have_accessible_names_and_take_the_keyboard(studio):
    user = studio(with_view(studio().scene, detail="table"))
    user.press("more")
    checked = 0
    for tab in ("Runs", "Problem", "Scenes"):
        user.tab(tab)
        for kind in (QAbstractButton, QAbstractSlider, QLineEdit, QComboBox):
            for widget in user.window.findChildren(kind):
                if widget.isVisible() and not isinstance(widget, QScrollBar | QHeaderView):
                    assert widget.accessibleName() or (kind is QAbstractButton and widget.text()), widget
                    assert widget.focusPolicy().value & 1, widget
                    checked += 1
    assert checked > 60


def test_switching_theme_and_mode_leaves_no_objects_behind(studio):
    user, counts = studio(), []
    for _round in range(3):
        user.window.set_theme("dark")
        user.key("F5", "Esc")
        user.settle()
        counts.append(len(user.window.findChildren(QObject)))
    assert counts[1] == counts[2]


def test_setting_up_the_next_scene_need_not_cost_the_last_one(studio):
    user = studio()
    first = user.scene
    user.enter("rate", "0.01")
    user.key("Ctrl+Shift+N")
    user.press("Put that one back as it was")
    scenes = user.session.document.lesson.scene
    assert (scenes[0], scenes[1].run[0].rate, user.session.document.index) == (first, 0.01, 1)
    user.enter("rate", "0.02")
    user.tab("Scenes")
    user.enter("title", "Worded last, so the rate is meant")
    user.press("add")
    assert user.messages == []


def test_the_page_can_turn_under_the_pointer_to_a_scene_without_that_pane(studio):
    scenes = [scene(problem=FIVE_POINTS, view={"panes": ["fit"]}), scene(question="Which takes more room?")]
    user = studio(Lesson.of(scene=scenes), present=True)
    user.hover("fit", QPoint(60, 60))
    user.key("Ctrl+PgDown")
    user.settle()
    assert (user.pane("fit"), user.pane("contour").figure.scene) == (None, user.scene)


def test_tab_goes_through_the_sidebar_from_the_top_before_the_panes(studio):
    user = studio()
    user.choose("schedule", "cosine")
    sidebar = user.window.view.sidebar
    for tab in ("Runs", "Problem", "Scenes"):
        user.tab(tab)
        sidebar.tabBar().setFocus()
        heights = []
        while sidebar.isAncestorOf(widget := user.window.focusWidget()):
            heights.append(widget.mapTo(sidebar.currentWidget().widget(), widget.rect().center()).y() if heights else 0)
            user.key("Tab")
        assert len(heights) > 12
        assert all(below > above - 5 for above, below in pairwise(heights))


def test_an_answer_shows_as_it_is_written_and_a_rehearsal_returns_to_it(studio):
    user = studio()
    user.tab("Scenes")
    QTest.keyClicks(user.find("question"), "Which?")
    QTest.keyClicks(user.find("answer"), "The left")
    assert "The left" in words(user)
    user.session.notified.emit("Not for the class")
    user.key("F5")
    assert ("The left" in words(user), user.messages) == (False, [])
    user.key("Esc")
    assert user.find("answer").toPlainText() == "The left"


def test_the_letter_keys_work_under_a_russian_layout(studio):
    user = studio("momentum", present=True)

    def press(letter):
        key, none = Qt.Key(ord(letter.upper())), Qt.KeyboardModifier.NoModifier
        QTest.sendKeyEvent(QTest.KeyAction.Click, user.window.windowHandle(), key, letter, none)

    press("к")
    assert user.session.revealed
    press("ю")
    assert user.find("blank")


def test_before_playing_the_loss_axis_does_not_tell_how_the_race_ends(studio):
    users = [studio(scene({"rate": rate}, question="Will it diverge?"), present=True) for rate in (0.1, 0.5)]
    assert (users[0].picture("loss") == users[1].picture("loss")).all()
    for user in users:
        user.playback.seek(1)
    converging, diverging = (user.pane("loss").figure.frame.y.span for user in users)
    assert converging[0] < -2 < diverging[0]


def test_the_words_of_earlier_scenes_are_freed(studio):
    user, shown = studio(), []
    for key in ("Ctrl+PgDown", "F5", "Ctrl+PgUp"):
        shown.append(weakref.ref(user.find("words").document()))
        user.key(key)
    gc.collect()
    assert [prose() for prose in shown] == [None] * 3


def test_a_message_grows_with_the_presentation(studio):
    user, sizes = studio(), []
    for __ in range(2):
        user.session.notified.emit("Mind the step.")
        sizes.append(user.window.banners.shown[0].label.font().pixelSize())
        user.key("F5")
    assert sizes[0] < sizes[1]


@pytest.mark.parametrize("latex", ["x", "x^2", r"x\phantom{y}", r"x\phantom{\frac{1}{y}}"])
def test_mathematics_in_the_notes_stands_on_the_baseline(studio, latex):
    words = studio(scene(notes=f"${latex}$ xxxxxxxxxxxxxxxx")).find("words")
    ink = pixels(words.viewport().grab().toImage()).max(axis=2) < 140
    formula, text = (part.any(axis=1).nonzero()[0][-1] for part in (ink[:, :8], ink[:, 50:]))
    assert abs(formula - text) <= 1
