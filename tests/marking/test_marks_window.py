import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox

from gdstudio import api
from gdstudio.analysis.marking.attempts import own_curves
from gdstudio.common.notation import rate_symbol
from gdstudio.lesson.files.reading import parse_lesson
from gdstudio.lesson.slide import Slide
from gdstudio.plotting.look import pen
from gdstudio.ui.window.marks.marks_window import MarksWindow
from gdstudio.ui.window.marks.race_window import RaceWindow
from gdstudio.ui.window.marks.replay_window import ReplayWindow
from gdstudio.ui.window.marks.scenes import race_lesson
from gdstudio.work.progress import finish
from tests.driver import pixels, pump
from tests.export.exported import pdf_text
from tests.journeys.test_files import answer, drop
from tests.marking.classroom import LESSON, TEXT, final_loss, folder_of, hand_in, marked, numbers, zipped

RATES = {"annabel": 0.1, "roberto": 0.02, "cynthia": 0.6}
FILES = {f"{who}.gdanswers": hand_in(who, {5: {"settings": {"run.1.rate": rate}}}) for who, rate in RATES.items()}
FILES |= {"zoe.gdanswers": hand_in("007"), "junk.gdanswers": b"?"}


def opened(user, kind):
    user.until(lambda: user.window.findChild(kind))
    return user.window.findChild(kind)


def cells(user):
    model = user.find("marks").model()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]


@pytest.fixture
def teacher(studio, tmp_path):
    """With the marks open."""
    folder_of(tmp_path, {"rates.gdlesson": TEXT.encode(), "class.zip": zipped(FILES)})
    user = studio(tmp_path / "rates.gdlesson", study=False)
    drop(user, tmp_path / "class.zip")
    window = opened(user, MarksWindow)
    yield user
    window.close()


def test_it_shows_the_marks_and_how_the_class_did(teacher):
    rows = cells(teacher)
    assert rows[0] == ["007", "6.5", "1", "2", "0.5", "3", ""]
    assert rows[1] == ["annabel", "3", "–", "–", "–", "3", ""]
    assert rows[-1][-1].endswith("junk.gdanswers)")
    assert teacher.find("tally 1").text() == "Right: 1 · wrong: 0 · no response: 3"
    assert teacher.find("tally 5").text() == "Right: 2 · wrong: 2 · no response: 0"
    teacher.find("marks").sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert [row[1] for row in cells(teacher)] == ["0", "0", "0", "3", "6.5"]


def test_a_replay_is_the_students_own_run_and_leaves_the_lesson_alone(teacher):
    teacher.enter("rate", "0.03")
    edited = teacher.session.document.lesson
    table = teacher.find("marks")
    table.setCurrentIndex(table.model().index(3, 5))
    teacher.press("replay")
    window = opened(teacher, ReplayWindow)
    session = window.watching.session
    QTest.keyClick(window, Qt.Key.Key_End)
    assert session.snapshot.reading(0, 30).loss == pytest.approx(final_loss("roberto", 0.02))
    assert "0 / 3. Wrong." in str(session.scene.notes)
    for __ in range(3):
        QTest.keyClick(window, Qt.Key.Key_PageUp)
        window.grab()
        assert "No response" in str(session.scene.notes)
    session.edit(session.scene.but(start=[1, 1]))
    QTest.keyClick(window, Qt.Key.Key_Escape)
    pump()
    assert not teacher.window.findChild(ReplayWindow)
    assert teacher.session.document.lesson is edited
    assert teacher.session.document.modified


def test_the_race_names_nobody_and_draws_each_attempt_where_it_ended(teacher):
    teacher.press("race 5")
    window = opened(teacher, RaceWindow)
    (chart,) = window.curves.charts
    QTest.keyClick(window, Qt.Key.Key_End)
    teacher.until(lambda: chart.inked)
    picture = pixels(chart.grab().toImage())
    # The goal's dashes must not get into the pen that solid lines share.
    assert pen(window.look.theme.ink, 1.4 * window.look.scale).style() == Qt.PenStyle.SolidLine
    for who, is_right in (("annabel", True), ("roberto", False)):
        x, y = chart.frame.to_pixels(30.0, np.log10(final_loss(who, RATES[who])))
        blue, __, red = picture[round(y), round(x)]
        assert (blue - red > 80) if is_right else (red - blue > 80)
    assert "that student's own numbers" in teacher.find("caption").accessibleName()
    teacher.press("view landscape")
    teacher.until(lambda: window.landscape)
    scene = window.landscape.session.scene
    assert "may fare better or worse" in str(scene.notes)
    said = " ".join([repr(scene), window.windowTitle(), *(label.text() for label in window.findChildren(QLabel))])
    assert not any(who in said for who in RATES)


def test_a_class_with_its_own_starts_races_exactly_and_in_heats(tmp_path):
    lesson = parse_lesson(TEXT.replace('"constants.k" = [2, 9], ', ""))
    rates = {f"s{index}": 0.01 + index / 1000 for index in range(70)}
    files = {f"{who}.gdanswers": hand_in(who, {5: {"settings": {"run.1.rate": rate}}}) for who, rate in rates.items()}
    heats = finish(race_lesson(marked(tmp_path, files | {"again.gdanswers": files["s0.gdanswers"]}, lesson), 5)).scene
    assert [len(heat.run) for heat in heats] == [35, 35]
    assert "35 of 71. Each runs exactly" in str(heats[0].notes)
    assert "36 of 71" in str(heats[1].notes)
    assert "μ₀ = 0.01 (×2)" in [run.label for run in heats[1].run]
    raced = sorted(history.losses[-1] for heat in heats for history in api.run(heat))
    losses = [numbers(who)[1] ** 2 * (1 - 2 * rate) ** 60 + 4 * (1 - 8 * rate) ** 60 for who, rate in rates.items()]
    assert raced == pytest.approx(sorted(losses))


@pytest.mark.parametrize("length", ["epochs = 4", "steps = 12"])
def test_both_races_agree_when_batches_and_schedules_differ(tmp_path, length):
    lesson = parse_lesson(f"""
        format = 2
        [[scene]]
        {length}
        batch = 20
        task = {{ kind = "goal", free = ["batch"], loss = 0.6 }}
        problem = {{ dataset = {{ kind = "moons", rows = 40 }}, network = {{ hidden = [3] }}, loss = "log_loss" }}
        run = [{{ rate = 0.3, schedule = "cosine" }}]
    """)
    files = {f"{batch}.gdanswers": hand_in(batch, {1: {"settings": {"batch": batch}}}) for batch in (5, 40)}
    marks = marked(tmp_path, files, lesson)
    expected = sorted(api.run(lesson.scene[0].but(batch=batch))[0].losses[-1] for batch in (5, 40))
    curves = finish(own_curves(marks, 1))
    assert sorted(curve.scores["loss"][-1] for curve in curves.curves) == pytest.approx(expected)
    assert [curves.times(curve)[-1] for curve in curves.curves] == [curves.end] * 2
    (heat,) = finish(race_lesson(marks, 1)).scene
    race = heat.shown_race()
    race.advance()
    assert sorted(race.history(run).losses[-1] for run in range(2)) == pytest.approx(expected)


def test_a_choice_on_a_slide_is_marked_and_replayed(studio, tmp_path):
    user = studio(LESSON.but(scene=[Slide.of(question="Which?", task=LESSON.scene[0].task)]))
    drop(user, folder_of(tmp_path / "in", {"a.gdanswers": hand_in("ann", {1: {"choice": 2}})}))
    window = opened(user, MarksWindow)
    user.press("replay")
    assert "1 / 1. Right." in str(opened(user, ReplayWindow).watching.session.scene.notes)
    window.close()


def test_the_csv_and_the_feedback_are_saved(teacher, tmp_path, monkeypatch):
    answer(tmp_path / "marks.csv")
    teacher.press("gradebook")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        first = next(csv.DictReader(file))
    assert (first["student"], first["total"]) == ("007", "6.5")
    folder = folder_of(tmp_path / "feedback", {"007.pdf": b"mine"})
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    answer(QMessageBox.StandardButton.No)
    teacher.press("feedback")
    assert not teacher.session.jobs.busy
    answer(QMessageBox.StandardButton.Yes)
    teacher.press("feedback")
    teacher.until(lambda: not teacher.session.jobs.busy)
    assert sorted(path.stem for path in folder.iterdir()) == ["007", "annabel", "cynthia", "roberto"]
    assert "6.5 / 6.5" in pdf_text(folder / "007.pdf")


def test_variants_and_their_key_are_printed(studio, tmp_path):
    user = studio(LESSON.but(scene=[LESSON.scene[2]]))
    user.command("Print variants…")
    user.find("ids").setPlainText("ann\nbob")
    for name in ("variants", "key"):
        answer(tmp_path / f"{name}.pdf")
        user.press(name)
        user.until((tmp_path / f"{name}.pdf").exists)
        text = pdf_text(tmp_path / f"{name}.pdf")
        assert "Variant: bob" in text
        assert ("The answer is" in text) == (name == "key")


def test_marking_shows_progress_and_can_be_cancelled(studio, tmp_path, monkeypatch):
    folder_of(tmp_path, {"class.zip": zipped({f"{index}.gdanswers": hand_in(f"s{index}") for index in range(2000)})})
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / "class.zip")], ""))
    user = studio(LESSON)
    user.command("Mark a zip or files…")
    (banner,) = user.window.banners.shown
    user.until(lambda: banner.bar.value() > 0)
    user.press("Cancel")
    user.until(lambda: not user.session.jobs.busy)
    assert not user.window.findChild(MarksWindow)


def test_a_replay_keeps_the_lessons_symbol_for_the_rate(studio, tmp_path):
    user = studio(LESSON.but(rate_symbol="η"))
    drop(user, folder_of(tmp_path / "in", FILES))
    window = opened(user, MarksWindow)
    user.press("replay")
    assert "η₀" in str(opened(user, ReplayWindow).watching.session.document.lesson.scene[-1].notes)
    assert rate_symbol() == "η"
    user.window.files.new()
    pump()
    assert not user.window.findChild(ReplayWindow)
    window.close()


def test_names_wait_while_a_class_is_watching(studio, tmp_path):
    user = studio(LESSON, present=True)
    drop(user, folder_of(tmp_path / "in", FILES))
    user.until(lambda: user.find("Show the marks"))
    assert not user.window.findChild(MarksWindow)
    user.press("Show the marks")
    opened(user, MarksWindow).close()


def test_a_drop_that_cannot_be_marked_says_why(studio, tmp_path):
    user = studio(LESSON.but(scene=[LESSON.scene[1]]))
    drop(user, tmp_path)
    assert "no tasks" in user.messages[-1]
