"""Slides, scenes from other lessons, and their order, in the window."""

import io

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QModelIndex, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QToolButton

from gdstudio import api, cli
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.library import lesson_names
from gdstudio.lesson.model import Lesson
from gdstudio.ui.window.menus.actions import MENUS
from gdstudio.ui.window.menus.command import Command
from tests.driver import LEFT, pixels, pump
from tests.lesson.test_slides import LESSON, RACE, encoded, with_picture
from tests.scenes import scene

RED = encoded(Image.new("RGB", (400, 300), "red"))
QUIZ = """
[[scene]]
title = "Quiz"
question = "Which way?"
answer = "Downhill."
task = { kind = "choice", choices = ["up", "down"], correct = 2 }
"""


def red_share(image):
    return (pixels(image) == (0, 0, 255)).all(axis=2).mean()


def titles(driver):
    return [str(scene.title) for scene in driver.session.document.lesson.scene]


def test_a_slide_is_written_and_undone(studio, tmp_path, monkeypatch):
    driver = studio()
    before = driver.session.document.lesson
    driver.key("Ctrl+Shift+M")
    assert driver.find("slide")
    assert not driver.panes()
    assert not driver.find("transport")
    driver.enter("title", "<b>Aim</b>")
    driver.find("notes").setPlainText("Go $x^2$ down")
    (tmp_path / "red.png").write_bytes(RED)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(tmp_path / "red.png"), ""))
    driver.press("choose picture")
    driver.enter("caption", "All red")
    said = driver.find("slide").accessibleDescription().splitlines()
    assert (said[0], said[2]) == ("<b>Aim</b>", "All red")
    assert red_share(driver.find("slide").grab().toImage()) > 0.1
    driver.press("remove picture")
    assert red_share(driver.find("slide").grab().toImage()) == 0
    while driver.session.document.can_undo:
        driver.command("Undo")
    assert driver.session.document.lesson == before
    assert driver.panes()
    assert driver.find("transport")


def test_what_is_typed_after_adding_a_slide_is_its_title(studio):
    driver = studio()
    driver.key("Ctrl+Shift+M")
    QTest.keyClicks(QApplication.focusWidget(), "Aims")
    driver.key("Ctrl+PgUp")
    QTest.mouseClick(driver.find("slide", QToolButton), LEFT)
    pump()
    QTest.keyClicks(QApplication.focusWidget(), "Welcome")
    assert titles(driver)[1:3] == ["Welcome", "Aims"]


def test_a_picture_is_dropped_or_pasted(studio, tmp_path):
    driver = studio()
    (tmp_path / "red.PNG").write_bytes(RED)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "red.PNG")])
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    driver.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *none))
    assert (driver.session.document.index, driver.scene.picture.width) == (1, 400)
    driver.tab("Scenes")
    QApplication.clipboard().setImage(QImage.fromData(RED).scaledToWidth(40))
    driver.press("paste picture")
    QApplication.clipboard().clear()
    assert (driver.session.document.index, driver.scene.picture.width) == (1, 40)


def test_a_clicker_takes_one_click_for_a_slide(studio):
    driver = studio(parse_lesson(LESSON + QUIZ), present=True)
    driver.key("PgDown")
    assert driver.session.document.index == 1
    driver.key("PgUp")
    assert driver.session.document.index == 0
    driver.session.go_to(2)
    driver.key("PgDown")
    assert driver.session.revealed


def test_a_student_goes_through_slides_and_answers_on_one(studio):
    driver = studio(parse_lesson(LESSON + QUIZ), study=True)
    assert driver.find("slide").width() == driver.window.width()
    driver.press("onward")
    assert driver.panes()
    driver.press("onward")
    assert driver.find("slide")
    assert "Which way?" in driver.find("asked").toPlainText()
    driver.press("onward")
    assert "Downhill." in driver.find("explanation").toPlainText()


def test_no_command_makes_a_race_of_a_slide(studio):
    driver = studio(parse_lesson(LESSON))
    slide = driver.scene
    commands = [entry for menu in ("&Edit", "&View", "&Play") for entry in MENUS[menu] if isinstance(entry, Command)]
    for title in [*(command.title for command in commands), "Choose a problem…", "Open data…"]:
        driver.command(title)
        assert driver.scene is slide
    assert not driver.session.document.modified
    assert "This scene is a slide, so it has nothing to run." in driver.messages


def test_too_many_words_scroll(studio):
    driver = studio(parse_lesson(f"[[scene]]\nnotes = '{'word ' * 3000}'"))
    assert driver.find("slide").verticalScrollBar().maximum() > 0


def test_a_slide_comes_back_after_a_crash(studio, tmp_path):
    driver = studio(parse_lesson(with_picture(RED)))
    driver.tab("Scenes")
    driver.enter("caption", "Kept")
    driver.until(lambda: list((tmp_path / "state").glob("recovery/unsaved-*.gdlesson")))
    (copy,) = (tmp_path / "state").glob("recovery/unsaved-*.gdlesson")
    assert api.load(copy).scene == (driver.scene,)


def test_scenes_are_moved_by_keys_and_by_dragging_and_undo_follows_them(studio):
    driver = studio()
    first, second, third, *rest = titles(driver)
    driver.key("Ctrl+Up")
    assert not driver.session.document.modified
    driver.key("Ctrl+Down")
    assert titles(driver) == [second, first, third, *rest]
    driver.key("Ctrl+Z")
    assert (str(driver.scene.title), driver.session.document.index) == (first, 0)
    driver.tab("Scenes")
    scenes = driver.find("scenes")
    scenes.model().moveRow(QModelIndex(), 0, QModelIndex(), 3)  # what a drop does
    assert titles(driver) == [second, third, first, *rest]
    assert [scenes.item(row).text() for row in range(3)] == [f"1. {second}", f"2. {third}", f"3. {first}"]
    assert scenes.currentRow() == driver.session.document.index == 2


def test_a_scene_that_is_dragged_into_the_place_of_a_revealed_one_keeps_its_answer_hidden(studio):
    driver = studio(Lesson.of(scene=[scene(question="First?"), scene(question="Second?", answer="Secret.")]))
    driver.tab("Scenes")
    driver.command("Reveal")
    driver.find("scenes").model().moveRow(QModelIndex(), 1, QModelIndex(), 0)
    assert str(driver.scene.question) == "Second?"
    assert "Secret." not in driver.find("words").toPlainText()


def test_the_list_holds_still_until_a_click_is_over(studio):
    driver = studio()
    driver.tab("Scenes")
    scenes = driver.find("scenes")
    place = scenes.visualItemRect(scenes.item(2)).center()
    QTest.mousePress(scenes.viewport(), LEFT, pos=place)
    assert driver.session.document.index == 0
    QTest.mouseRelease(scenes.viewport(), LEFT, pos=place)
    assert driver.session.document.index == 2


def test_scenes_are_inserted_from_a_built_in_lesson_and_from_a_file(studio, tmp_path, monkeypatch):
    driver = studio(parse_lesson(LESSON))
    driver.key("Ctrl+I")
    driver.until(lambda: not driver.find("source preview").pixmap().isNull())
    driver.find("source scenes").item(1).setSelected(True)
    driver.press("insert scenes")
    first = api.load(lesson_names()[0]).scene[:2]
    assert driver.session.document.lesson.scene[1:3] == first
    driver.key("Ctrl+Z")
    assert len(titles(driver)) == 2

    (tmp_path / "rows.csv").write_text("x,y\n1,2\n2,5\n3,6\n", encoding="utf-8")
    other = tmp_path / "other.gdlesson"
    problem = '{ model = "w*x", parameters = ["w"], loss = "mse", data = "rows.csv" }'
    other.write_text("title = 3", encoding="utf-8")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(other), ""))
    driver.key("Ctrl+I")
    driver.press("source file")
    assert driver.find("source fault").text().startswith("other.gdlesson: ")
    assert not driver.find("insert scenes").isEnabled()
    other.write_text(RACE.replace('{ formula = "x^2", parameters = ["x"] }', problem), encoding="utf-8")
    driver.press("source file")
    driver.press("insert scenes")
    pump()
    saved = parse_lesson(lesson_text(driver.session.document.lesson))
    assert saved.scene[driver.session.document.index].problem.rows == 3


@pytest.mark.parametrize("command", [["run"], ["tune"], ["range"], ["map", "m.csv"], ["export", "a.py"]])
def test_commands_say_that_a_slide_has_nothing_to_run(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "l.gdlesson").write_text(LESSON, encoding="utf-8")
    assert cli.main([command[0], "l.gdlesson", *command[1:]]) == 2
    assert "Scene 1 is a slide, so it has nothing to run. Try --scene 2." in capsys.readouterr().err


@pytest.mark.parametrize("name", ["s.png", "s.gif", "s.svg", "s.pdf"])
def test_a_slide_is_exported(name, qapp, tmp_path):
    (tmp_path / "l.gdlesson").write_text(with_picture(RED), encoding="utf-8")
    assert not cli.main(["export", str(tmp_path / "l.gdlesson"), str(tmp_path / name), "--size", "640x360"])
    if name.endswith(("png", "gif")):
        assert Image.open(io.BytesIO((tmp_path / name).read_bytes())).convert("RGB").getpixel((320, 180)) == (255, 0, 0)
    else:
        assert b"image" in (tmp_path / name).read_bytes().lower()
