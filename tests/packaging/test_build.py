import importlib
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.mark.skipif(sys.platform != "linux", reason="the tools differ by system")
@pytest.mark.parametrize(
    ("target", "said"), [("deb", "dpkg-deb"), ("portable", "binutils"), ("windows", "makensis"), ("macos", "only on")]
)
def test_a_build_names_what_it_lacks(tmp_path, target, said):
    command = [sys.executable, PACKAGING / "build.py", target]
    done = subprocess.run(command, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 1
    assert said in done.stderr
    assert "Traceback" not in done.stderr


def test_every_requirement_is_pinned():
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((PACKAGING.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    pins = (PACKAGING / "constraints.txt").read_text(encoding="utf-8").splitlines()
    assert {name(requirement) for group in groups for requirement in group} <= {name(p) for p in pins if "==" in p}


@pytest.mark.parametrize(
    ("place", "wanted"),
    [
        ("PySide6/Qt/lib/libQt6Svg.so.6", True),
        ("PySide6/Qt/lib/libQt6WaylandCompositor.so.6", False),
        ("PySide6/Qt6VirtualKeyboard.dll", False),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("PySide6/Qt/lib/QtVirtualKeyboard.framework/Resources/Info.plist", False),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/translations/qtbase_ru.qm", True),
        ("PySide6/translations/qtbase_de.qm", False),
    ],
)
def test_only_the_used_and_lgpl_parts_of_qt_are_bundled(script, place, wanted):
    assert script("contents").is_wanted((place, place, "DATA")) == wanted


def test_a_qt_module_of_unknown_licence_stops_the_build(script):
    with pytest.raises(SystemExit, match="QtCharts"):
        script("contents").is_wanted(("PySide6/QtCharts.pyd", "", "EXTENSION"))


@pytest.mark.parametrize(
    ("licence", "refused"),
    [("GPL-3.0-only", True), ("MIT AND AGPL-3.0", True), ("LGPL-3.0-only OR GPL-2.0-only", False), ("MIT", False)],
)
def test_gpl_only_is_told_from_a_choice_of_licences(script, licence, refused):
    assert script("notices").is_gpl_only(licence) == refused


def test_notices_cover_the_libraries_collected_and_no_others(script):
    text = script("notices").gather([importlib.import_module("pyqtgraph").__file__])
    assert "University of North Carolina" in text  # pyqtgraph's own licence file
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "pydantic" not in text


@pytest.mark.parametrize(("minimum", "refused"), [("11.0", False), ("12.0", False), ("12.3", True), ("26.0", True)])
def test_a_library_for_a_newer_macos_is_noticed(script, minimum, refused):
    printed = f"Load command 9\n      cmd LC_BUILD_VERSION\n platform 1\n    minos {minimum}\n      sdk 15.2\n"
    assert script("macos").needs_newer_macos(printed) == refused
