"""The whole course through the real window: every task is answered wrongly, and then rightly."""

import pytest
from PySide6.QtWidgets import QPushButton

from gdstudio import api
from gdstudio.lesson.library import LESSONS
from gdstudio.session.attempt import Attempt
from tests.tasks.answers import right_response
from tests.tasks.student import respond, wrong_response

WITH_TASKS = [
    path.stem for path in sorted(LESSONS.glob("*.gdlesson")) if any(scene.task for scene in api.load(path).scene)
]


@pytest.mark.parametrize("name", WITH_TASKS)
def test_every_task_is_answered_wrongly_and_then_rightly(studio, name):
    window = studio(name, size=(1366, 768), study=True)
    session = window.session
    lesson = session.document.lesson
    tries = []
    Attempt.of(session).answered.connect(tries.append)
    for index, scene in enumerate(lesson.scene):
        session.go_to(index)
        if scene.task is None:
            assert not window.find("task")
            continue
        tries.clear()
        right = right_response(scene)
        assert respond(window, wrong_response(scene, right)).startswith("Not yet."), f"scene {index + 1}"
        assert window.find("onward").text() == "Skip the task and see the answer"
        assert respond(window, right).startswith("Right."), f"scene {index + 1}"
        assert tries == [False, True]
        assert session.concealed
        assert [button.text() for button in window.find("task").findChildren(QPushButton) if button.isVisible()] in (
            [],
            ["Check"],
        )
        assert window.find("onward").text() == "Explain"
        window.press("onward")
        assert session.revealed
    assert not session.document.modified
