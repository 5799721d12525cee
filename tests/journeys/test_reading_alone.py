"""What a student alone is given to read: the column's type, its terms, and the guide."""

import pytest
from PySide6.QtCore import QUrl

from gdstudio.ui.dialogs.help import HelpWindow


def test_the_type_grows_with_the_window_and_a_try_stays(studio):
    user = studio("loss", study=True)
    user.press("choice 1")
    user.until(lambda: user.find("choice 1").right is False)
    small = user.find("asked").document().defaultFont().pixelSize()
    user.window.resize(1920, 1080)
    assert user.find("asked").document().defaultFont().pixelSize() > 1.3 * small
    assert user.find("choice 1").right is False


def test_the_first_screen_explains_its_terms_and_a_question_does_not(studio):
    user = studio(study=True)
    assert all(term in user.find("scene terms").text() for term in ("Schedule", "Learning rate", "SSE"))
    user.session.go_to(1)
    assert not user.find("scene terms")


@pytest.mark.parametrize(
    ("language", "heading"), [("en", "Short guide"), ("es", "Guía breve"), ("ru", "Краткое руководство")]
)
def test_the_guide_is_in_the_students_language_and_leads_to_the_manual(studio, language, heading):
    user = studio(language=language)
    user.command("Guide")
    guide = user.window.findChild(HelpWindow).guide
    assert guide.toPlainText().startswith(heading)
    guide.anchorClicked.emit(QUrl("teachers-guide.md"))
    assert guide.toPlainText().startswith("Teacher's guide")
