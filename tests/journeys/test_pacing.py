"""A new picture is prepared over several turns of the event loop, and the screen never shows a part of it."""

import pytest
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from gdstudio.lesson.edits import with_run
from gdstudio.ui.controls import pacing
from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.panes.pane import Pane
from tests.driver import pump


class Screen(QObject):
    """Notes what all the panes hold whenever one of them is painted."""

    def __init__(self, user):
        super().__init__(user.window)
        self.pictures = []
        self._drawn = {}
        for pane in user.panes():
            pane.viewport().installEventFilter(self)
            pane.drawn.connect(lambda pane=pane: self._drawn.update({pane.name: pane.figure.scene}))

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.pictures.append(dict(self._drawn))
        return False


@pytest.fixture
def user(studio, monkeypatch):
    """On a machine so slow that each step takes a whole turn."""
    user = studio("schedules", scene=2)
    user.settle()
    monkeypatch.setattr(pacing, "_TURN_S", 0.0001)
    return user


def test_no_pane_is_painted_before_all_show_the_edit(user):
    screen = Screen(user)
    user.session.edit(with_run(user.scene, 0, rate=0.0123))
    QApplication.processEvents()
    assert screen.pictures == []
    pump()
    assert screen.pictures[0] == {pane.name: user.scene for pane in user.panes()}


def test_edits_that_never_pause_still_reach_the_screen(user):
    screen = Screen(user)
    for count in range(1, 60):
        user.session.edit(with_run(user.scene, 0, rate=count / 1000))
        QApplication.processEvents()
        pacer().findChild(QTimer).timeout.emit()
    assert len(screen.pictures) > 10


def test_a_window_that_is_resized_meanwhile_has_all_its_panes(user):
    names = {pane.name for pane in user.panes()}
    user.window.rebuild()
    assert {pane.name for pane in user.panes()} < names
    user.window.resize(1100, 800)
    assert {pane.name for pane in user.panes()} == names


@pytest.mark.parametrize("title", ["Present", "Study view or editors"])
def test_a_command_in_the_middle_of_a_change_of_theme_takes_effect(user, title):
    user.window.set_theme("dark")
    pacer().findChild(QTimer).timeout.emit()
    assert not user.panes()
    user.command(title)
    assert user.session.presenting or user.session.studying
    assert user.panes() == [pane for pane in user.window.view.findChildren(Pane) if pane.isVisible()] != []
    assert all(pane.look.theme.dark for pane in user.panes())


def test_a_picture_that_cannot_wait_is_finished_at_once(user):
    screen = Screen(user)
    user.session.edit(with_run(user.scene, 0, rate=0.0123))
    user.window.repaint()
    pacer().finish()
    assert screen.pictures[0]["contour"] is user.scene


def test_a_study_view_that_is_covered_before_its_words_are_made_gets_them_later(user):
    user.window.views.set_studying(True)
    user.window.views.show_home()
    pump()
    user.window.views.leave_home()
    pump()
    assert user.find("reading").isVisible()
