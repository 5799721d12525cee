import sys

import pytest

from gdstudio.lesson.model import Lesson
from tests.driver import pump
from tests.hall import USUAL, plug
from tests.scenes import scene


@pytest.mark.skipif(sys.platform != "linux", reason="screens are plugged through Qt's library for Linux")
def test_a_crowded_scene_does_not_push_the_picture_off_the_projector(studio):
    task = {"kind": "goal", "free": ["run.1.schedule", "run.1.optimizer", "run.1.rate", "start"], "loss": 0.1}
    crowded = scene({"optimizer": "adam", "schedule": "cosine"}, question="Get there. " * 40, task=task)
    plug({"": (0, 0, 1280, 800), "projector": (1280, 0, 800, 600)})
    user = studio(Lesson.of(scene=[scene(), crowded, scene()]))
    try:
        user.key("F5")
        room = user.window.view.window()
        for _scene in range(2):
            user.command("Next scene")
            assert room.geometry() == room.screen().geometry()
            assert room.isFullScreen()
    finally:
        user.window.views.set_presenting(False)
        plug(USUAL)
        pump()
