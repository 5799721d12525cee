"""The first screen loads only what it shows."""

import json
import os
import subprocess
import sys

import pytest

FIRST_SCREEN = """
import json, os, sys
from PySide6 import QtCore, QtWidgets
from gdstudio.cli import main

def report(application):
    application.processEvents()
    found = {"modules": list(sys.modules), "built": list(vars(QtCore)), "listed": dir(QtCore)}
    print(json.dumps(found), flush=True)
    os._exit(0)

QtWidgets.QApplication.exec = report
main([])
"""
OPTIONAL = [
    "gdstudio.analysis.defaults.setup",
    "gdstudio.export.script",
    "gdstudio.export.film",
    "gdstudio.export.handout",
    "gdstudio.export.pictures",
    "gdstudio.figures.map",
    "gdstudio.figures.surface",
    "gdstudio.tables.reading",
    "gdstudio.ui.dialogs.table_preview",
    "gdstudio.ui.editors.formula_form",
    "gdstudio.ui.editors.sidebar",
    "latex2mathml",
    "ziamath",
]


@pytest.fixture(scope="module")
def first_screen(tmp_path_factory):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "GDSTUDIO_STATE": str(tmp_path_factory.mktemp("state"))}
    command = [sys.executable, "-c", FIRST_SCREEN]
    return json.loads(subprocess.run(command, env=environment, capture_output=True, check=True, timeout=60).stdout)


def test_the_optional_parts_are_not_imported(first_screen):
    assert "gdstudio.ui.panes.landscape" in first_screen["modules"]
    assert set(OPTIONAL) & set(first_screen["modules"]) == set()


def test_qt_builds_only_the_classes_in_use_and_still_lists_the_others(first_screen):
    assert "QCborValue" not in first_screen["built"]
    assert "QCborValue" in first_screen["listed"]
