import os
import sys
from importlib.resources import files

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # a presentation in a test asks nothing of the desktop
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program does
if sys.platform == "win32":
    # There the offscreen platform knows no fonts of the system. This folder has DejaVu Sans, as Linux does.
    os.environ.setdefault("QT_QPA_FONTDIR", str(files("ziafont") / "fonts"))

import pytest
from hypothesis import HealthCheck, settings

from gdstudio.common.i18n import set_language

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    set_language("en")
    yield
    set_language("en")


@pytest.fixture(autouse=True)
def _plain_interpreters(monkeypatch):
    """Starting a worker process sets this, and the scripts in `packaging` need their own folder."""
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)


@pytest.fixture(autouse=True)
def _nothing_of_this_computer(monkeypatch, tmp_path_factory):
    """A program that a test starts has settings of its own, and finds other programs by the PATH alone."""
    monkeypatch.setenv("GDSTUDIO_STATE", str(tmp_path_factory.getbasetemp() / "states" / os.urandom(6).hex()))
    monkeypatch.setattr("gdstudio.common.programs.MACOS_FOLDERS", ())


@pytest.fixture
def studio(qtbot, tmp_path):
    """Opens the real window: `studio("schedules", scene=2)`, or with a Scene, a Lesson or a path."""
    from tests.driver import Driver

    drivers = []

    def open_studio(source="schedules", **options):
        drivers.append(Driver(source, tmp_path / "state", **options))
        return drivers[-1]

    yield open_studio
    for driver in drivers:
        driver.close()
