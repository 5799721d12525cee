import numpy
from PySide6.QtCore import Qt, qVersion

from gdstudio.window import about


def test_the_box_gives_versions_and_shows_a_bundles_notices_as_text(qtbot, monkeypatch, tmp_path):
    (tmp_path / "NOTICES.txt").write_text("By <someone@example.org>", encoding="utf-8")
    box = about.AboutBox(None)
    qtbot.addWidget(box)
    box.show()
    assert qVersion() in box.versions.text()
    assert numpy.__version__ in box.versions.text()
    assert not box.notices.isVisible()

    qtbot.mouseClick(box.notices_button, Qt.MouseButton.LeftButton)
    assert box.notices.isVisible()
    assert "LGPL" in box.notices.toPlainText()

    monkeypatch.setattr(about, "RESOURCES", tmp_path)
    for _click in range(2):
        qtbot.mouseClick(box.notices_button, Qt.MouseButton.LeftButton)
    assert box.notices.toPlainText() == "By <someone@example.org>"
