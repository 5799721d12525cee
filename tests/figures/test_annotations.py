"""A scene's marks, and the run names in its text."""

import pytest
from PySide6.QtGui import QTextCursor

from gdstudio import api
from gdstudio.common.errors import InputError
from gdstudio.figures.catalogue import figure_class
from gdstudio.figures.scene_words import scene_passage
from gdstudio.lesson.edits import remove_run
from gdstudio.lesson.files.reading import parse_lesson
from gdstudio.lesson.files.saving import lesson_pieces
from gdstudio.plotting.look import Look
from gdstudio.plotting.typesetting.prose import Prose
from gdstudio.session.snapshot import Snapshot

pytestmark = pytest.mark.usefixtures("qapp")

LESSON = """
format = 2
[[scene]]
question = "Which?"
notes = "[The slow one](run:1) and [the quick one](run:2)"
start = [2, 1]
steps = 20
problem = { formula = "x^2 + y^2", parameters = ["x", "y"] }
run = [{ name = "Slow", rate = 0.1 }, { name = "Quick", rate = 0.25 }]
[[scene.view.mark]]
label = { en = "here", es = "aquí", ru = "здесь" }
"""


def marked(keys):
    return parse_lesson(LESSON + keys).scene[0]


def figure(scene, pane, *, concealed=False):
    race = scene.shown_race()
    race.advance()
    return figure_class(pane, scene)(Snapshot(scene, race, scene.steps, concealed), Look(), (600, 400))


def place(figure, position=20):
    """In the plot's own coordinates."""
    shape = figure.annotator.marks(position)[0]
    return figure.frame.to_data(shape.rect.center())


def test_a_step_is_marked_in_each_plot_against_time():
    for pane in ("loss", "rate"):
        assert place(figure(marked("step = 7"), pane))[0] == pytest.approx(7, abs=0.05)


def test_a_threshold_is_in_its_own_pane_and_the_axis_holds_it():
    assert place(figure(marked("rate = 0.9"), "rate"))[1] == pytest.approx(0.9, abs=0.01)
    assert place(figure(marked("loss = 1000"), "loss"))[1] == pytest.approx(3, abs=0.05)
    assert not figure(marked("rate = 0.9"), "loss").annotator.marks(20)


def test_a_run_is_ringed_once_it_gets_there():
    loss = figure(marked("step = 3\nrun = 2"), "loss")
    assert not loss.annotator.marks(2.9)
    step, height = place(loss, 3)
    assert (step, 10**height) == pytest.approx((3, 5 / 4**3))


def test_a_mark_waits_for_the_reveal_and_so_does_its_axis():
    hidden = figure(marked("rate = 0.9"), "rate", concealed=True)
    assert not hidden.annotator.marks(20)
    assert hidden.frame.y.span[1] < 0.5
    assert figure(marked("rate = 0.9\nearly = true"), "rate", concealed=True).annotator.marks(0)


def test_marks_are_not_shown_on_an_experiment():
    scene = marked("step = 0\nearly = true")
    snapshot = Snapshot(scene, scene.shown_race(), 0, outdated=True)
    assert not figure_class("loss", scene)(snapshot, Look(), (600, 400)).annotator.marks(0)


@pytest.mark.parametrize("keys", ["", "step = 1\nloss = 2", "loss = 2\nrun = 1"])
def test_a_mark_has_one_place(keys):
    with pytest.raises(InputError, match="step"):
        marked(keys)


def test_marks_are_saved(tmp_path):
    lesson = parse_lesson(LESSON + "step = 3\nrun = 2")
    changed = lesson.but(scene=[remove_run(lesson.scene[0], 0)])
    (tmp_path / "marked.gdlesson").write_text("".join(lesson_pieces(changed)), encoding="utf-8")
    scene = api.load(tmp_path / "marked.gdlesson").scene[0]
    assert [(mark.step, mark.run, str(mark.label)) for mark in scene.view.mark] == [(3, 1, "here")]
    assert str(scene.notes) == "The slow one and [the quick one](run:1)"


def set_in_type(text):
    look = Look()
    return Prose([scene_passage(text, marked("step = 1"), look)], look.font(), look.theme.ink, 1)


@pytest.mark.parametrize("text", ["See [quick *ones*](run:2).", "See **quick**."])
def test_a_named_run_has_its_colour_and_one_marker(text):
    prose = set_in_type(text)
    assert QTextCursor(prose.find("quick")).charFormat().foreground().color().name() == Look().theme.runs[1]
    assert prose.toPlainText().count("▲") == 1
    assert "run" not in prose.toPlainText()
    assert "▲" not in prose.spoken()


def test_a_marker_stays_on_the_line_of_its_name():
    prose = set_in_type("Look at the [quick](run:2) one")
    marker = prose.toPlainText().index("▲")
    for width in range(70, 160):
        prose.setTextWidth(width)
        prose.size()
        line = prose.begin().layout().lineForTextPosition
        assert line(marker).lineNumber() == line(marker + 2).lineNumber()


def test_other_text_stays_as_typed():
    assert set_in_type("Quick a[1](2) `[b](run:1)` [c](run:9)").toPlainText() == "Quick a[1](2) [b](run:1) c"


def test_the_landscape_shows_points_and_ringed_steps():
    assert place(figure(marked("point = [1, 0.5]"), "contour")) == pytest.approx((1, 0.5))
    assert place(figure(marked("step = 1\nrun = 2"), "contour")) == pytest.approx((1, 0.5))
    assert not figure(marked("step = 1"), "contour").annotator.marks(20)


def test_the_slopes_label_gives_way_to_a_mark():
    scene = api.load("slope").scene[1].but(run=[{"rate": 0.1}])
    bare = figure(scene.but(view=scene.view.but(mark=[])), "contour")
    with_marks = figure(scene, "contour")
    steps = range(scene.steps + 1)
    own = len(with_marks.annotator.marks(0))
    assert {len(bare.marks(step)) + own - len(with_marks.marks(step)) for step in steps} == {0, 1}


def test_a_scene_can_leave_out_the_tangent_and_its_slope():
    scene = api.load("contours").scene[0]
    plain = figure(scene, "contour")
    usual = figure(scene.but(view=scene.view.but(omit=[])), "contour")
    assert plain.slope_words(0) is None
    assert usual.slope_words(0) == "slope = −8"
    assert len(usual.marks(0)) - len(plain.marks(0)) > 1  # the tangent, too
