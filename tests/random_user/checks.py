"""What must hold, whatever the user has done."""

import time
from itertools import product

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QScrollBar

from gdstudio.engine.run.race import Unstarted
from gdstudio.figures.catalogue import figure_class
from gdstudio.lesson.files.reading import lesson_text, parse_lesson, read_lesson
from gdstudio.session.snapshot import Snapshot
from gdstudio.ui.panes.pane import Pane
from gdstudio.work.progress import finish
from tests.driver import pixels, pump
from tests.scenes import write_lesson

_STEPS_COMPARED = 40  # after each edit; the check of the pixels takes whole races
_MOST_STEPS_PAINTED = 20_000
_PATIENCE_S = 0.5  # a pane that is still at work by then, as on a map, is left out
# How the pane is scrolled, sorted and covered is not in the document.
_SCREEN_STATE = ("scrolled", "by_steps", "reserved")
_CONTROLS = (QAbstractButton, QComboBox, QScrollBar)
# Long strokes are inked in slices, whose smoothed edges may differ where they meet.
_SHADES, _STRAY_PIXELS = 48, 12


def panes_of(window):
    """With two screens they are in the projector's window."""
    return [pane for pane in window.view.findChildren(Pane) if pane.isVisible()]


def check_panes_follow(user):
    session, snapshot = user.session, user.session.snapshot
    if snapshot.scene != session.scene:
        # The last picture stands in until a costly race has begun.
        assert isinstance(session.race, Unstarted)
        assert len(snapshot.scene.run) == len(session.scene.run)
    elif session.scene.problem.has_surface:
        assert snapshot.surface is session.scene.problem.objective.surface
    assert 0 <= session.playback.position <= session.scene.steps


def check_numbers(session):
    scene, shown = session.scene, session.snapshot
    if isinstance(session.race, Unstarted):
        return
    # Only the next update tells whether a run's latest step was its last, and so is recorded.
    steps = min(scene.steps if shown.reached == scene.steps else max(shown.reached - 1, 0), _STEPS_COMPARED)
    fresh = scene.shown_race()
    while fresh.reached <= steps and not fresh.complete:
        fresh.advance(0.002)
    for run in range(len(scene.run)):
        ours = shown.history(run).until(steps)
        theirs = fresh.timeline.on_ticks(run, fresh.history(run)).until(steps)
        if session.concealed and not session.playback.position and not scene.run[run].ghost:
            theirs = theirs.until(0)
        for series in ("points", "losses", "rates"):
            np.testing.assert_array_equal(getattr(ours, series), getattr(theirs, series), f"{series} of run {run + 1}")


def _is_settled(window):
    presentation = window.views.presentation
    if presentation and presentation._settling.isActive():  # it has yet to follow a change of screens
        return False
    return all(pane.settled for pane in panes_of(window))


def check_pixels(user, folder):
    """The screen, as partial updates have left it, against new figures of the scene read back from its text.

    Returns the number of panes compared.
    """
    session, deadline = user.session, time.monotonic() + _PATIENCE_S
    if session.scene.steps * len(session.scene.run) > _MOST_STEPS_PAINTED:
        return 0
    while not _is_settled(user.window) and time.monotonic() < deadline:
        pump()
        time.sleep(0.002)
    for banner in list(user.window.banners.shown):
        banner.dismiss()
    ready = [pane for pane in panes_of(user.window) if pane.settled]
    pump()
    if not session.race.complete or session.snapshot.reached < session.scene.steps:
        return 0
    window = user.window.view.window()
    if session.presenting:
        assert window.screen().geometry().contains(window.geometry()), "the presentation has outgrown its screen"
    screen = window.screen().grabWindow(window.winId()).toImage()
    scene = parse_lesson(lesson_text(session.document.lesson.but(scene=[session.scene]))).scene[0]
    (race := scene.shown_race()).advance()
    state = {"at_start": not session.playback.position, "outdated": session.words_outdated}
    snapshot = Snapshot(scene, race, scene.steps, session.concealed, session.presenting, **state)
    ready = [pane for pane in ready if pane.settled]
    for pane in ready:
        _compare(pane, snapshot, user.window.look, screen, folder)
    return len(ready)


def _differing(ours, theirs):
    """A marker halfway between two pixels may be rounded to either, so a neighbour may stand in."""
    wrong = np.abs(ours - theirs).max(axis=2) > _SHADES
    rows, columns = wrong.nonzero()
    around = np.pad(theirs, ((1, 1), (1, 1), (0, 0)), mode="edge")
    for down, across in product(range(3), repeat=2):
        neighbours = around[rows + down, columns + across]
        wrong[rows, columns] &= np.abs(ours[rows, columns] - neighbours).max(axis=1) > _SHADES
    return wrong


def _area(rect):
    return np.s_[rect.top() : rect.bottom() + 1, rect.left() : rect.right() + 1]


def _compare(pane, snapshot, look, screen, folder):
    window, viewport, position = pane.window(), pane.viewport(), pane.session.position
    figure = figure_class(pane.name, snapshot.scene)(snapshot, look, viewport.size().toTuple())
    for name in _SCREEN_STATE:
        if hasattr(figure, name):
            setattr(figure, name, getattr(pane.figure, name))
    if computation := figure.computation():
        figure.supply(finish(computation.work()))
    fresh = QImage(viewport.size(), QImage.Format.Format_RGB32)
    with QPainter(fresh) as painter:
        figure.paint(painter, position)
        for mark in pane.extra_marks():
            mark.paint(painter)
    corner = viewport.mapTo(window, QPoint())
    shown = screen.copy(QRect(corner, viewport.size()))
    wrong = _differing(pixels(shown), pixels(fresh))
    in_view = np.zeros_like(wrong)
    for rect in viewport.visibleRegion():
        in_view[_area(rect)] = True
    for control in (each for kind in _CONTROLS for each in pane.parentWidget().findChildren(kind) if each.isVisible()):
        in_view[_area(QRect(control.mapTo(window, QPoint()) - corner, control.size()) & viewport.rect())] = False
    if (count := (wrong & in_view).sum()) > _STRAY_PIXELS:
        shown.save(str(folder / "shown.png"))
        fresh.save(str(folder / "fresh.png"))
        raise AssertionError(f"the {pane.name} pane differs in {count} pixels: see {folder}")


def check_saving(lesson, path):
    write_lesson(lesson, path)
    assert read_lesson(path) == lesson


def check_undoing(session, first_text):
    """Undo everything, and redo it."""
    document, last, count = session.document, session.document.lesson, 0
    while document.can_undo:
        session.undo()
        count += 1
    if session.exploring:  # undoing then covers only the experiment
        assert document.lesson == document.kept_lesson
    else:
        assert lesson_text(document.lesson) == first_text
    for _step in range(count):
        session.redo()
    assert document.lesson == last
