"""A lecture with a laptop and a projector, whose cables come and go."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextBrowser

from gdstudio.lesson.model import Lesson
from gdstudio.lesson.slide import Slide
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.panes.pane import Pane
from gdstudio.ui.window.hall.clock import elapsed_text
from tests.driver import LEFT, pixels, pump
from tests.hall import CAN_PLUG, USUAL, Fingers, plug, red_pixels, shown
from tests.scenes import scene

pytestmark = pytest.mark.skipif(not CAN_PLUG, reason="screens are plugged through Qt's library for Linux or Windows")

LAPTOP = {"": (0, 0, 1440, 900)}
PROJECTOR = {"projector": (1440, 0, 1024, 768)}
SECRET = "Ask the back row."


def lesson():
    first = scene(
        title="One", question="Which?", answer="The calm one.", speaker_notes=SECRET, view={"sliders": ["rates"]}
    )
    task = {"kind": "choice", "choices": ["This", "That"], "correct": 2}
    return Lesson.of(scene=[first, scene(title="Two", question="Pick.", task=task), scene(title="Three")])


@pytest.fixture
def hall(studio):
    """Starts a presentation on these screens."""
    users = []

    def present(screens=LAPTOP | PROJECTOR, source=None, **options):
        plug(screens)
        pump()
        users.append(studio(source or lesson(), study=False, **options))
        users[-1].key("F5")
        users[-1].settle()
        return users[-1]

    yield present
    for user in users:
        user.window.views.set_presenting(False)
    plug(USUAL)
    pump()


def room(user):
    return user.window.view.window()


def replug(user, screens):
    view = user.window.view
    plug(screens)
    assert screens_with_secret() <= {""}
    user.until(lambda: user.window.view is not view, seconds=10)
    settle(user)


def settle(user):
    user.until(lambda: all(pane.settled for pane in room(user).findChildren(Pane) if pane.isVisible()))


def screens_with_secret():
    texts = (widget for widget in QApplication.allWidgets() if isinstance(widget, QTextBrowser))
    return {text.screen().name() for text in texts if text.isVisible() and SECRET in text.toPlainText()}


def on_mirror(user, widget, point):
    mirror = user.find("mirror")
    place = QPointF(widget.mapTo(user.window.view, point)) * (mirror.frame.width() / user.window.view.width())
    return mirror.frame.topLeft() + place.toPoint()


def place_of(pane, x, y):
    return QPointF(*pane.figure.frame.to_pixels(x, y)).toPoint()


def test_a_lecture_goes_on_when_the_projector_is_pulled_and_plugged_in_again(hall):
    user = hall()
    assert (room(user).geometry(), user.window.geometry()) == (QRect(*PROJECTOR["projector"]), QRect(*LAPTOP[""]))
    assert screens_with_secret() == {""}
    user.enter("rates", "0.05")
    user.key("Right", "Right", "Right", "1", "P")
    small_type = shown(room(user), "step count").font().pixelSize()
    shown(room(user), "up").click()
    contour = shown(room(user), "contour pane")
    settle(user)
    Fingers().slide(user.find("mirror"), on_mirror(user, contour, place_of(contour, 0.5, 0.5)))

    def assert_nothing_is_lost():
        assert (user.playback.step, user.session.revealed, user.scene.run[0].rate) == (20, True, 0.05)
        assert (shown(room(user), "loss pane"), shown(room(user), "words")) == (None, None)
        pane = shown(room(user), "contour pane")
        dot = pane.mapTo(room(user), place_of(pane, 0.5, 0.5))
        user.until(lambda: len(red_pixels(room(user))), seconds=5)
        assert red_pixels(room(user)).mean(axis=0) == pytest.approx((dot.x(), dot.y()), abs=4)

    assert_nothing_is_lost()
    replug(user, LAPTOP)
    assert (room(user), user.find("console"), screens_with_secret()) == (user.window, None, set())
    assert user.window.geometry() == QRect(*LAPTOP[""])
    assert shown(room(user), "step count").font().pixelSize() > small_type
    assert_nothing_is_lost()
    replug(user, LAPTOP | {"projector": (1440, 0, 1920, 1080)})
    assert (room(user).geometry(), screens_with_secret()) == (QRect(1440, 0, 1920, 1080), {""})
    assert_nothing_is_lost()
    user.key("Right")
    assert user.session.document.index == 1
    assert not len(red_pixels(room(user)))


def test_the_console_says_what_comes(hall):
    user = hall()
    assert user.find("console answer").toPlainText() == "The calm one."
    assert "The calm one." not in shown(room(user), "words").toPlainText()
    assert user.find("next title").text() == "Two"
    user.until(lambda: not user.find("next picture").pixmap().isNull())
    promises = []
    for __ in range(4):
        promises.append(user.find("onward").text().removeprefix("Next click: "))
        user.press("onward")
    assert promises == ["play the race", "skip to the end", "reveal the answer", "the next scene"]
    user.until(lambda: user.find("console solution"))
    assert user.find("console solution").accessibleName() == "The answer is B."
    assert not user.session.revealed
    user.key("Ctrl+Right", "Right", "Right")
    assert (user.find("onward").text(), user.find("onward").isEnabled()) == ("The end of the lesson", False)
    assert user.find("next picture") is None


def test_the_clock_runs_through_a_change_of_screens(hall):
    user = hall()
    user.until(lambda: user.find("elapsed").text() != "0:00")
    user.key("S")
    assert user.find("elapsed").text() != "0:00"
    user.press("restart the clock")
    assert user.find("elapsed").text() == "0:00"
    assert [elapsed_text(seconds) for seconds in (59, 605, 3661)] == ["0:59", "10:05", "1:01:01"]


@pytest.mark.parametrize(
    "left",
    [
        {"projector": (0, 0, 1024, 768)},
        {"projector": (0, 0, 1024, 768), "side wall": (1024, 0, 1280, 720)},
        LAPTOP | {"projector": (0, 0, 1024, 768)},
    ],
    ids=["the lid is closed", "two projectors are left", "the screens are mirrored"],
)
def test_the_console_never_lands_before_the_room(hall, left):
    user = hall(LAPTOP | PROJECTOR | {"side wall": (2464, 0, 1280, 720)})
    view = user.window.view
    plug(left)
    assert screens_with_secret() == set()
    user.until(lambda: user.window.view is not view, seconds=10)
    assert (screens_with_secret(), room(user), user.session.presenting) == (set(), user.window, True)
    assert user.window.geometry() == user.window.screen().geometry()
    replug(user, LAPTOP | PROJECTOR)
    assert (screens_with_secret(), room(user).screen().name()) == ({""}, "projector")


def test_a_console_that_is_pushed_to_the_projector_hides_and_comes_back(hall):
    user = hall()
    user.window.setGeometry(QRect(*PROJECTOR["projector"]))
    pump()
    assert "projector" not in screens_with_secret()
    user.until(lambda: screens_with_secret() == {""}, seconds=10)


def test_a_projector_that_is_plugged_in_late_gets_the_picture_and_stays_blank(hall):
    user = hall(LAPTOP)
    assert user.find("console") is None
    user.key("B")
    replug(user, LAPTOP | PROJECTOR)
    assert room(user).screen().name() == "projector"
    assert not pixels(room(user).grab().toImage()).any()
    assert screens_with_secret() == {""}
    QTest.mouseClick(user.find("mirror"), LEFT)
    assert (shown(room(user), "blank"), user.session.experimenting) == (None, False)


def test_a_new_resolution_rescales_the_picture_as_if_it_had_begun_there(hall):
    user = hall({"": (0, 0, 1920, 1200)})
    replug(user, {"": (0, 0, 1024, 768)})
    rescaled = pixels(user.window.grab().toImage())
    user.key("Esc", "F5")
    settle(user)
    assert rescaled.shape[:2] == (768, 1024)
    assert np.array_equal(rescaled, pixels(user.window.grab().toImage()))


def test_the_screens_are_swapped_and_the_window_is_given_back(hall):
    user = hall()
    user.press("swap tool")
    user.until(lambda: screens_with_secret() == {"projector"}, seconds=10)
    assert room(user).geometry() == QRect(*LAPTOP[""])
    user.key("Esc")
    assert (user.window.screen().name(), user.window.isFullScreen(), user.window.width()) == ("", False, 1024)
    assert [window for window in QApplication.topLevelWidgets() if window.isVisible()] == [user.window]
    user.key("F5")
    user.until(lambda: screens_with_secret() == {"projector"}, seconds=10)
    user.key("S")
    user.until(lambda: screens_with_secret() == {""}, seconds=10)


def test_keys_work_in_the_projectors_window_too(hall):
    user = hall()
    projector = room(user)
    projector.activateWindow()
    QTest.qWaitForWindowActive(projector)

    def press(*keys):
        for key in keys:
            QTest.keySequence(projector.windowHandle(), QKeySequence(key))

    press("Space")
    assert user.playback.playing
    press("Right", "PgDown", "Alt+Left", "B")
    assert (user.playback.step, user.session.revealed) == (19, True)
    assert shown(projector, "blank")
    press("B", "Esc")
    assert not user.session.presenting


def test_the_mirror_follows_the_race_and_takes_clicks_and_drags(hall):
    user = hall()
    mirror = user.find("mirror")
    contour = shown(room(user), "contour pane")
    settle(user)
    QTest.mouseClick(mirror, LEFT, pos=on_mirror(user, contour, place_of(contour, 0.5, -0.5)))
    assert user.scene.start == pytest.approx((0.5, -0.5), abs=0.05)
    user.until(lambda: user.playback.step > 2)
    user.key("Space")
    settle(user)
    Fingers().slide(mirror, *(on_mirror(user, contour, place_of(contour, x, -0.5)) for x in (0.5, 0, -0.5)))
    assert user.scene.start == pytest.approx((-0.5, -0.5), abs=0.05)

    def difference():
        """Of what has reached the two screens, without painting anything anew."""
        seen = user.window.screen().grabWindow(user.window.winId())
        copy = seen.copy(mirror.frame.translated(mirror.mapTo(user.window, QPoint()))).toImage()
        original = room(user).screen().grabWindow(room(user).winId()).toImage()
        return np.abs(pixels(copy) - pixels(original.smoothScaled(copy.width(), copy.height()))).max()

    user.until(lambda: difference() < 10, seconds=10)


def test_a_new_theme_or_language_keeps_both_screens_and_leaves_no_window_behind(hall):
    user = hall()
    user.window.set_theme("contrast")
    user.window.set_language("es")
    user.key("Right")
    assert user.find("onward").text() == "Siguiente clic: saltar al final"
    assert len([window for window in QApplication.topLevelWidgets() if window.objectName() == "projector"]) == 1


def test_a_presentation_from_the_command_line_takes_both_screens(hall):
    user = hall(present=True, size=None)
    assert (room(user).screen().name(), screens_with_secret()) == ("projector", {""})
    assert user.window.geometry() == QRect(*LAPTOP[""])


def test_a_field_that_is_clicked_on_the_mirror_takes_what_is_typed(hall):
    user = hall()
    field = shown(room(user), "rates")
    QTest.mouseClick(user.find("mirror"), LEFT, pos=on_mirror(user, field, field.rect().center()))
    user.until(field.hasFocus, seconds=10)


def test_slides_take_one_click_and_have_their_notes_their_preview_and_the_pen(hall):
    slide = Slide.of(title="Plan", notes="Today: $x^2$.", speaker_notes=SECRET)
    user = hall(source=Lesson.of(scene=[slide, scene(), slide]))
    assert (screens_with_secret(), user.find("play")) == ({""}, None)
    assert user.find("onward").text() == "Next click: the next scene"
    user.key("P")
    Fingers().slide(user.find("mirror"), user.find("mirror").frame.center(), user.find("mirror").frame.center() * 1.2)
    replug(user, LAPTOP | {"projector": (1440, 0, 1280, 720)})
    user.until(lambda: len(red_pixels(room(user))), seconds=5)
    user.key("Right")
    user.until(lambda: not user.find("next picture").pixmap().isNull())
    user.key("Right", "Right", "Right")
    assert user.session.document.index == 2
    user.key("Left")
    assert user.session.document.index == 1


def test_a_pinch_on_the_mirror_zooms_the_rooms_picture(hall):
    user = hall()
    contour = shown(room(user), "contour pane")
    settle(user)
    before = np.ptp(contour.figure.frame.x.span)
    start = user.scene.start
    Fingers().pinch(user.find("mirror"), on_mirror(user, contour, place_of(contour, 0, 0)), 30, 60)
    assert np.ptp(contour.figure.frame.x.span) == pytest.approx(before / 2, rel=0.12)
    assert user.scene.start == start


def test_the_drawing_waits_for_panes_that_are_built_after_a_swap(hall, monkeypatch):
    user = hall()
    user.key("P")
    contour = shown(room(user), "contour pane")
    Fingers().slide(user.find("mirror"), on_mirror(user, contour, place_of(contour, 0.5, 0.5)))
    # A desktop shows the window, and lays the ink, before the panes have had their turn.
    waiting = []
    with monkeypatch.context() as patch:
        patch.setattr(pacer(), "build", lambda *chore: waiting.append(chore))
        user.key("S")
        pump()
    for chore in waiting:
        pacer().build(*chore)
    user.until(lambda: len(red_pixels(room(user))), seconds=5)
    contour = shown(room(user), "contour pane")
    dot = contour.mapTo(room(user), place_of(contour, 0.5, 0.5))
    assert red_pixels(room(user)).mean(axis=0) == pytest.approx((dot.x(), dot.y()), abs=4)
