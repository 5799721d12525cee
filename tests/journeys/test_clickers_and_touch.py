"""A lecture with whatever the room has: any clicker, a trackpad or a whiteboard."""

import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gdstudio.lesson.model import Lesson
from gdstudio.session.lecture import has_reveal
from gdstudio.ui.window.menus.actions import KEYS, MENUS, add_scene_keys
from gdstudio.ui.window.menus.command import Command
from tests.driver import LEFT, pixels, pump
from tests.hall import Fingers, red_pixels
from tests.scenes import scene

NO_MODIFIER = Qt.KeyboardModifier.NoModifier


def state(user):
    return user.session.document.index, user.playback.step, user.session.revealed


def give_the_lesson(user, go_on, go_back):
    scenes = user.session.document.lesson.scene
    for index, each in enumerate(scenes):
        assert state(user) == (index, 0, False)
        if not user.playback.finished:
            go_on()
            assert user.playback.playing
            go_on()
            assert state(user) == (index, each.steps, False)
        if has_reveal(each):
            go_on()
            assert user.session.revealed
        go_on()
    assert user.session.document.index == len(scenes) - 1
    for __ in range(len(scenes) + 1):
        go_back()
    assert state(user) == (0, 0, False)
    assert user.session.presenting


@pytest.mark.parametrize("keys", [("Right", "Left"), ("Down", "Up"), ("PgDown", "PgUp"), ("N", "Shift+N")])
def test_each_family_of_keys_gives_a_whole_lesson(studio, keys):
    user = studio("schedules", present=True)
    give_the_lesson(user, lambda: user.key(keys[0]), lambda: user.key(keys[1]))


def test_touch_alone_gives_a_whole_lesson(studio):
    user = studio("schedules", study=True)
    fingers = Fingers()

    def tap(name):
        fingers.tap(user.find(name))

    tap("present")
    assert user.find("tray") is None
    tap("tools")
    give_the_lesson(user, lambda: tap("next tool"), lambda: tap("previous tool"))
    tap("blank tool")
    assert not pixels(user.window.grab().toImage()).any()
    tap("blank")
    assert user.find("blank") is None
    user.settle()
    fingers.pinch(user.pane("contour").viewport(), user.at("contour", 0.5, 2), 30, 90)
    assert user.scene.view.zoom
    tap("home tool")
    assert not user.scene.view.zoom
    tap("loss pane")
    tap("enlarge")
    assert user.pane("contour") is None
    tap("pen tool")
    fingers.slide(user.pane("loss"), QPoint(200, 100), QPoint(300, 120))
    assert len(red_pixels(user.window)) > 100
    tap("wipe tool")
    assert not len(red_pixels(user.window))
    tap("close")
    assert not user.session.presenting


@pytest.mark.parametrize("control", ["timeline", "rates"])
@pytest.mark.parametrize("key", ["Right", "Down", "PgDown"])
def test_the_clicker_goes_on_whatever_control_has_the_keyboard(studio, control, key):
    user = studio("schedules", present=True)
    QTest.mouseClick(user.find(control), LEFT, pos=QPoint(3, 8))
    user.find(control).setFocus()
    user.key(key)
    assert (user.playback.playing, user.session.experimenting) == (True, False)


def test_a_number_that_is_being_typed_keeps_its_cursor_and_counts_when_the_clicker_goes_on(studio):
    user = studio("schedules", present=True)
    user.enter("rates", "0.2", finish=False)
    user.key("Left", "0", "Right")
    assert (user.find("rates").text(), user.playback.playing) == ("0.02", False)
    user.key("Right")
    assert (user.scene.run[0].rate, user.playback.playing) == (0.02, True)
    user.enter("rates", "0.01", finish=False)
    user.key("Return", ".")
    assert (user.scene.run[0].rate, bool(user.find("blank"))) == (0.01, True)


@pytest.mark.parametrize("key", [Qt.Key.Key_Right, Qt.Key.Key_PageDown])
def test_a_held_button_goes_on_once(studio, key):
    user = studio("schedules", present=True)
    QTest.keyClick(user.window.windowHandle(), key)
    repeated = QKeyEvent(QEvent.Type.KeyPress, key, NO_MODIFIER, autorep=True)
    QApplication.sendEvent(user.window.windowHandle(), repeated)
    assert user.playback.playing


def test_single_steps_keep_their_buttons_and_have_the_arrows_back_afterwards(studio):
    user = studio("schedules", present=True)
    user.key("Alt+Right", "Alt+Right", "Alt+Right", "Alt+Left")
    user.press("forward")
    assert user.playback.step == 3
    user.key("F5")
    assert (user.session.presenting, user.playback.step) == (True, 3)
    user.key("Esc", "Right")
    assert (user.playback.step, user.playback.playing) == (4, False)


def test_no_command_needs_a_laptops_fn_key_and_no_key_has_two_commands():
    commands = [entry for menu in (*MENUS.values(), KEYS) for entry in menu if isinstance(entry, Command)]
    behind_fn = {"PgUp", "PgDown", "Home", "End", "Del", *(f"F{number}" for number in range(1, 13))}
    for command in commands:
        assert not command.keys or any(key.split("+")[-1] not in behind_fn for key in command.keys), command.title
    keys = [key for command in commands for key in command.keys]
    assert len(keys) == len(set(keys))
    assert "Ctrl+M" not in add_scene_keys("darwin")


def test_the_keys_without_fn_present_and_turn(studio):
    user = studio("schedules")
    user.key("Ctrl+Return", "Ctrl+Right", "Alt+Down")
    assert (user.session.presenting, state(user)) == (True, (1, user.scene.steps, False))


def width(user):
    low, high = user.pane("contour").figure.frame.x.span
    return high - low


def trackpad_pinch(pane, point, growth):
    place = QPointF(point)
    kind = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice(), 2
    event = QNativeGestureEvent(*kind, place, place, pane.mapToGlobal(place), growth, QPointF())
    QApplication.sendEvent(pane.viewport(), event)
    pump()


def test_a_trackpads_pinch_zooms_about_the_pointer(studio):
    user = studio(scene())
    before = width(user)
    point = user.at("contour", 0.5, 0.5)
    trackpad_pinch(user.pane("contour"), point, 0.25)
    assert width(user) == pytest.approx(before / 1.25, rel=0.01)
    assert (user.at("contour", 0.5, 0.5) - point).manhattanLength() <= 2


@pytest.mark.parametrize("reach", [(40, 80), (80, 40)])
def test_two_fingers_zoom_and_do_not_move_the_start(studio, reach):
    user = studio(scene())
    user.settle()
    before = width(user)
    start = user.scene.start
    on_the_start = user.at("contour", *start) + QPoint(reach[0], 0)
    for centre in (user.at("contour", 0, 0), on_the_start):
        Fingers().pinch(user.pane("contour").viewport(), centre, *reach)
        assert width(user) == pytest.approx(before * reach[0] / reach[1], rel=0.12)
        assert user.scene.start == start
        user.key("0")


def test_a_pinch_zooms_the_surface(studio):
    user = studio(scene(view={"main": "surface"}))
    surface = user.pane("surface")
    trackpad_pinch(surface, QPoint(200, 200), 0.5)
    assert user.scene.view.orbit.zoom == 1.5
    Fingers().pinch(surface.viewport(), QPoint(200, 200), 40, 80)
    assert user.scene.view.orbit.zoom == pytest.approx(3, rel=0.12)


@pytest.mark.parametrize("name", ["contour", "surface"])
def test_a_sideways_swipe_does_not_zoom(studio, name):
    user = studio(scene(view={"main": name}))
    view = user.scene.view
    viewport = user.pane(name).viewport()
    place = QPointF(200, 200)
    swipe = QPoint(), QPoint(240, 15), Qt.MouseButton.NoButton, NO_MODIFIER, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(viewport, QWheelEvent(place, viewport.mapToGlobal(place), *swipe))
    assert user.scene.view == view
    user.wheel(name, QPoint(200, 200), 1)
    assert user.scene.view != view


def test_the_pen_draws_on_the_ground_changes_nothing_and_is_wiped_with_the_scene(studio):
    user = studio(Lesson.of(scene=[scene(), scene()]), present=True)
    user.key("P")
    Fingers().tap(user.pane("contour"), user.at("contour", 0.5, 0.5))
    assert not user.session.experimenting
    for key in ("Alt+Down", "Ctrl++"):
        user.key(key)
        user.settle()
        dot = user.pane("contour").mapTo(user.window, user.at("contour", 0.5, 0.5))
        assert red_pixels(user.window).mean(axis=0) == pytest.approx((dot.x(), dot.y()), abs=3)
    user.key("Esc")
    assert user.session.presenting
    assert len(red_pixels(user.window))
    user.key("Right")
    assert not len(red_pixels(user.window))


def test_the_pointer_follows_the_mouse_and_leaves_no_trace(studio):
    user = studio(scene(), present=True)
    user.key("L")
    for point in (QPoint(300, 300), QPoint(600, 400)):
        QTest.mouseMove(user.window.windowHandle(), point)
        assert red_pixels(user.window).mean(axis=0) == pytest.approx((point.x(), point.y()), abs=2)
    user.key("L")
    assert not len(red_pixels(user.window))


def test_the_display_stays_awake_while_presenting_and_a_slow_system_stalls_nothing(studio, monkeypatch):
    calls = []
    answers = threading.Event()

    @contextmanager
    def presenting(on_fail):
        calls.append("asked")
        answers.wait(10)
        yield
        calls.append("released")

    monkeypatch.setattr("wakepy.keep.presenting", presenting)
    user = studio("schedules", present=True)
    user.until(lambda: calls, seconds=10)
    user.key("Ctrl+Right")
    assert (user.session.document.index, calls) == (1, ["asked"])
    answers.set()
    user.key("Esc")
    user.until(lambda: calls == ["asked", "released"], seconds=10)


def test_the_pointer_stays_when_the_scene_turns(studio):
    user = studio(Lesson.of(scene=[scene(), scene()]), present=True)
    user.key("L")
    QTest.mouseMove(user.window.windowHandle(), QPoint(300, 300))
    user.key("Ctrl+Right")
    assert user.session.document.index == 1
    assert red_pixels(user.window).mean(axis=0) == pytest.approx((300, 300), abs=2)


@pytest.mark.parametrize("control", ["contour pane", "rates"])
def test_the_clickers_blank_key_works_after_page_down_has_left_a_control(studio, control):
    scenes = [scene(view={"sliders": ["rates"]}), scene(view={"sliders": ["rates"], "panes": ["loss"]})]
    user = studio(Lesson.of(scene=scenes), present=True)
    QTest.mouseClick(user.find(control), LEFT)
    user.find(control).setFocus()
    user.key("PgDown", "PgDown", "PgDown")
    assert (user.session.document.index, QApplication.focusWidget()) == (1, user.window)
    user.key(".")
    assert user.find("blank")
