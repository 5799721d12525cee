import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QPushButton, QTableWidget

from gdstudio.editors import table_preview
from gdstudio.editors.table_preview import TablePreview
from gdstudio.tables import parse_table
from tests.tables.workbooks import cells, write_xlsx


class User:
    def __init__(self, qtbot, source):
        self.qtbot, self.received = qtbot, []
        self.dialog = TablePreview(source, None)
        qtbot.addWidget(self.dialog)
        self.dialog.chosen.connect(self.received.append)
        self.dialog.show()
        self.use = next(button for button in self.dialog.findChildren(QPushButton) if button.isDefault())

    def message(self):
        box = self.dialog.findChild(QPlainTextEdit)
        self.qtbot.waitUntil(lambda: not box.toPlainText().startswith("Reading"))
        return box.toPlainText()

    def choices(self):
        self.message()
        return {box.accessibleName(): box for box in self.dialog.findChildren(QComboBox) if box.isVisible()}

    def pick(self, name, text):
        box = self.choices()[name]
        box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchStartsWith))
        box.activated.emit(box.currentIndex())

    def accept(self):
        self.message()
        self.qtbot.mouseClick(self.use, Qt.MouseButton.LeftButton)
        (points,) = self.received
        assert not self.dialog.isVisible()
        return points


def test_picking_columns(qtbot):
    user = User(qtbot, "a\tb\tc\n1\t2\t3\n\n4\t5\t<b>x")
    assert user.message() == "2 points are ready. x runs from 1 to 4, and y from 2 to 5."
    assert list(user.choices()) == ["Column for x", "Column for y"]
    rows = user.dialog.findChild(QTableWidget)
    assert (rows.verticalHeaderItem(1).text(), rows.item(1, 2).text()) == ("4", "<b>x")
    user.pick("Column for y", "c")
    assert "“<b>x”: line 4" in user.message()
    points = user.accept()
    assert (points.names, points.y.tolist()) == (("a", "c"), [3])


def test_columns_that_were_taken_for_text_can_be_picked_one_by_one(qtbot):
    user = User(qtbot, "x,y\n1,2\n" + "a,b\n" * 9)
    assert "two columns of numbers" in user.message()
    user.pick("Column for y", "y")
    user.pick("Column for x", "x")
    assert user.accept().y.tolist() == [2]


def test_an_ambiguous_number_asks_for_the_mark(qtbot):
    user = User(qtbot, "x;y\n1;1.234")
    assert "Line 2: “1.234”" in user.message()
    assert not user.use.isEnabled()
    user.pick("Decimal mark", "Comma")
    assert user.accept().y.tolist() == [1234]


def test_a_presumed_mark_can_be_overruled(qtbot):
    user = User(qtbot, "x,y\n1,150.000")
    user.pick("Decimal mark", "Comma")
    assert user.accept().y.tolist() == [150_000]


def test_choosing_an_encoding(qtbot, tmp_path):
    (tmp_path / "t.csv").write_bytes("цена;вес\n1;2".encode("cp1251"))
    user = User(qtbot, tmp_path / "t.csv")
    user.pick("Encoding", "Unicode (UTF-8)")
    assert "cannot be read as text" in user.message()
    user.pick("Encoding", "Western")
    assert user.accept().names == ("öåíà", "âåñ")


def test_choosing_a_sheet(qtbot, tmp_path):
    sheets = {"One": cells([["a", "b"], [1, 2]]), "Empty": {}, "Two": cells([["c", "d"], [3, 4]])}
    user = User(qtbot, write_xlsx(tmp_path / "t.xlsx", sheets))
    user.pick("Sheet", "Empty")
    assert "no rows" in user.message()
    user.pick("Sheet", "Two")
    assert user.accept().names == ("c", "d")


def test_long_names_do_not_stretch_the_dialog(qtbot):
    user = User(qtbot, f"{'a' * 500},b\n1,2")
    user.message()
    assert user.dialog.width() <= 1024
    assert user.dialog.height() <= 700


@pytest.mark.parametrize("key", [Qt.Key.Key_Escape, Qt.Key.Key_Return])
def test_the_dialog_answers_while_a_table_is_read(qtbot, monkeypatch, key):
    release = threading.Event()
    monkeypatch.setattr(table_preview, "parse_table", lambda text, decimal: release.wait(10) and parse_table(text))
    user = User(qtbot, "1,2")
    qtbot.keyClick(user.dialog, key)
    release.set()
    assert user.dialog.isVisible() == (key == Qt.Key.Key_Return)
    assert user.received == []
