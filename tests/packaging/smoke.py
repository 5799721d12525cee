"""Drive a frozen gdstudio from outside, through everything that freezing tends to lose.

python tests/packaging/smoke.py [--only CHECK,CHECK] PROGRAM
"""

import argparse
import base64
import csv
import io
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import traceback
import zipfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from screens import (
    TELLTALE,
    check_stays_open,
    copied_text,
    pixels_near,
    press_keys,
    private_screen,
    shows_lesson,
    wait_until,
    watch_window,
)
from wakefulness import check_keeps_awake

from gdstudio import __version__
from gdstudio.common.i18n import LANGUAGES
from gdstudio.common.paths import MANUAL, RESOURCES

SCREENSHOTS = RESOURCES.parent / "build" / "screenshots"
LESSON = "Lección número 1 урок.gdlesson"
RUN_NAME = "шаг ñ"
BOWL = 'formula = "θ^2 + 3*b^2"\nparameters = ["θ", "b"]'
# On the bowl, each update at the rate 0.1 multiplies θ by 0.8 and b by 0.4.
LAST_POINT = [2 * 0.8**12, 0.4**12]

# A library's name and its notice, up to the next heading.
NOTICE = re.compile(r"^={78}\n(\S+) \S+\n={78}\n(.*?)(?=^={78}\n[^\n]+\n={78}$|\Z)", re.MULTILINE | re.DOTALL)

CHECKS = {}


def check(function):
    CHECKS[function.__name__] = function
    return function


def write_lesson(path, problem=BOWL):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'format = 1\ntitle = "Smoke test"\n[[scene]]\ntitle = "{path.stem}"\nstart = [2, 1]\nsteps = 12\n'
        f'[scene.problem]\n{problem}\n[[scene.run]]\nname = "{RUN_NAME}"\nrate = 0.1\ncolor = "{TELLTALE}"\n',
        encoding="utf-8",
    )
    return path


@dataclass
class Program:
    """A command that starts the gdstudio that lies in `installed`, with `folder` as its working folder."""

    label: str
    command: list
    installed: Path
    folder: Path
    variables: dict = field(default_factory=dict)

    def output(self, *arguments, status=0):
        """Standard output, or standard error when a failure is expected."""
        done = subprocess.run([*self.command, *arguments], input=b"", capture_output=True, timeout=300, **self.options)
        errors = done.stderr.decode(errors="replace")
        assert "Traceback" not in errors, errors
        assert done.returncode == status, f"{arguments} gave status {done.returncode}: {errors}"
        return (done.stderr if status else done.stdout).decode()

    def first_run(self, lesson, *arguments):
        return json.loads(self.output("run", lesson, "--format", "json", *arguments))["runs"][0]

    def exported(self, name, *arguments):
        self.output("export", LESSON, name, *arguments)
        return self.folder / name

    @property
    def options(self):
        return {"cwd": self.folder, "env": os.environ | self.variables}


@check
def version(program):
    assert __version__ in program.output("--version")


@check
def lessons(program):
    names = [line.split()[0] for line in program.output("lessons").splitlines()]
    assert names
    assert sorted(names) == sorted(path.stem for path in RESOURCES.glob("lessons/*.gdlesson"))
    for name in names:
        assert len(program.first_run(name)["points"]) > 1


@check
def formula(program):
    run = program.first_run(LESSON)
    assert run["name"] == RUN_NAME
    assert np.allclose(run["points"][-1], LAST_POINT)


def check_fit_on(program, data):
    """The file holds the points (1, 2) and (2, 7), which the start, 2 + x, misses by 1 and 3."""
    problem = f'model = "a + b*x"\nparameters = ["a", "b"]\nloss = "sse"\ndata = "{data}"'
    lesson = write_lesson(program.folder / "fit.gdlesson", problem)
    assert math.isclose(program.first_run(lesson.name)["losses"][0], 10)


@check
def text_data(program):
    (program.folder / "data.csv").write_text("площадь;стоимость\n1;2\n2;7\n", encoding="cp1251")
    check_fit_on(program, "data.csv")


@check
def xlsx(program):
    schemas = "http://schemas.openxmlformats.org"
    main = f'xmlns="{schemas}/spreadsheetml/2006/main" xmlns:r="{schemas}/officeDocument/2006/relationships"'

    def link(kind, target):
        return (
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{schemas}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
        )

    rows = "".join(
        f'<row r="{row}"><c r="A{row}"><v>{x}</v></c><c r="B{row}"><v>{y}</v></c></row>'
        for row, x, y in ((1, 1, 2), (2, 2, 7))
    )
    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets>'
    with zipfile.ZipFile(program.folder / "data.xlsx", "w") as book:
        book.writestr("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f"<workbook {main}>{sheets}</workbook>")
        book.writestr("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml"))
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>")
    check_fit_on(program, "data.xlsx")


def check_window(program, name, *arguments, **watching):
    command = [*program.command, *arguments]
    if sys.platform == "darwin":  # it asks the user before it lets a script see the screen
        check_stays_open(command, **program.options)
    else:
        watch_window(command, SCREENSHOTS / f"{program.label}-{name}.png", **watching, **program.options)


def check_race_window(program, name, language="en", **watching):
    check_window(program, name, LESSON, "--step", "12", "--lang", language, **watching)


@check
def window(program):
    check_race_window(program, "en")


def window_export(program):
    """The window exports in a second process, which a frozen program has to start in its own way."""
    picture = program.folder / f"{Path(LESSON).stem}-1.png"

    def export():
        press_keys("ctrl+e", "Return", "Return")
        wait_until(picture.exists, "the window wrote no picture")

    check_race_window(program, "export", while_open=export)
    with Image.open(picture) as exported:
        assert shows_lesson(exported)


def guides(program):
    """Help shows the guide of each language: its text is copied out of the window."""

    def read(heading):
        press_keys("F1", "ctrl+Tab ctrl+Tab ctrl+a ctrl+c")
        wait_until(lambda: copied_text().startswith(heading), f"Help does not show “{heading}”")

    for code in LANGUAGES:
        heading = (MANUAL / f"guide.{code}.md").read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
        check_race_window(program, f"guide-{code}", code, while_open=partial(read, heading))


if sys.platform == "linux":  # keys are pressed through X11, for Wine's programs too
    check(window_export)
    check(guides)


@check
def awake(program):
    check_keeps_awake(program, LESSON, "--present")


@check
def own_files(program):
    """The manual, the lessons, the ready assignments and the translations are those of this checkout."""
    inside = next(program.installed.rglob("gdstudio/resources/lessons")).parents[1]
    for folder in (RESOURCES, MANUAL):
        for path in filter(Path.is_file, folder.rglob("*")):
            assert (inside / path.relative_to(folder.parent)).read_bytes() == path.read_bytes(), f"{path.name} differs"


@check
def notices(program):
    """A library is named there only if the bundle holds it."""
    text = next(program.installed.rglob("resources/NOTICES.txt")).read_text(encoding="utf-8")
    sections = {name.lower().replace("_", "-"): words for name, words in NOTICE.findall(text)}
    project = tomllib.loads((RESOURCES.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert not {re.match(r"[\w-]+", line)[0].lower() for line in project["dependencies"]} - sections.keys()
    assert "Permission is hereby granted" in sections["wakepy"]


@check
def languages(program):
    refusals = {program.output("run", "absent.gdlesson", "--lang", code, status=2) for code in LANGUAGES}
    assert len(refusals) == len(LANGUAGES), f"not all translated: {refusals}"
    for code in LANGUAGES.keys() - {"en"}:
        check_race_window(program, code, code)


@check
def mathematics(program):
    with Image.open(program.exported("step.png", "--pane", "step", "--step", "3")) as picture:
        assert np.asarray(picture.convert("L")).std() > 5, "the pane is blank"


@check
def outcome_map(program):
    program.output("map", LESSON, "map.npz", "--cells", "8")
    with np.load(program.folder / "map.npz") as cells:
        x, y = np.meshgrid(cells["x"], cells["y"])
        assert x.shape == (8, 8)
        assert np.allclose(cells["loss"], (x * 0.8**12) ** 2 + 3 * (y * 0.4**12) ** 2)
    program.output("map", LESSON, "map.png", "--cells", "8")
    with Image.open(program.folder / "map.png") as picture:
        assert picture.getcolors(8) is None


@check
def tune(program):
    assert RUN_NAME in str(json.loads(program.output("tune", LESSON, "--format", "json")))


@check
def png(program):
    with Image.open(program.exported("out.png", "--size", "900x600")) as picture:
        assert picture.size == (900, 600)
        assert shows_lesson(picture)


@check
def svg(program):
    drawing = ElementTree.parse(program.exported("out.svg")).getroot()
    assert any(TELLTALE in str(element.attrib) for element in drawing.iter())


def check_pdf(path):
    document = path.read_bytes()
    assert document.startswith(b"%PDF")
    assert re.search(rb"/Type\s*/Page\b", document)
    assert len(document) > 5000, "too short to hold a figure"


@check
def pdf(program):
    check_pdf(program.exported("out.pdf"))


@check
def handout(program):
    check_pdf(program.exported("handout.pdf", "--handout"))


@check
def gif(program):
    with Image.open(program.exported("out.gif", "--size", "640x480")) as animation:
        assert animation.n_frames > 1
        animation.seek(animation.n_frames - 1)
        assert shows_lesson(animation.convert("RGB"))


@check
def table(program):
    with program.exported("out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert any(RUN_NAME in cell for cell in cells)
    assert any(cell.startswith(str(LAST_POINT[0])[:8]) for cell in cells)


def check_code(code):
    compile(code, "exported", "exec")
    assert "def " in code


@check
def script(program):
    check_code(program.exported("out.py").read_text(encoding="utf-8"))


@check
def notebook(program):
    cells = json.loads(program.exported("out.ipynb").read_bytes())["cells"]
    check_code("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"))


def shows_slide(picture):
    return pixels_near(picture, TELLTALE) > 10_000


@check
def slides(program):
    text = 'format = 2\ntitle = "Slides"\n'
    for kind in ("png", "jpeg"):
        Image.new("RGB", (400, 300), TELLTALE).save(file := io.BytesIO(), kind)
        address = f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
        text += f'[[scene]]\ntitle = "{kind}"\nnotes = "$$x^2$$"\npicture = "{address}"\n'
    (program.folder / "slides.gdlesson").write_text(text, encoding="utf-8")
    for scene in "12":
        program.output("export", "slides.gdlesson", f"slide-{scene}.png", "--scene", scene)
        with Image.open(program.folder / f"slide-{scene}.png") as picture:
            assert shows_slide(picture)
    check_window(program, "slide", "slides.gdlesson", "--scene", "2", "--lang", "en", shows=shows_slide)


@check
def ready_assignments(program):
    names = [path.stem for path in RESOURCES.glob("homework/*.gdlesson")]
    assert names
    for name in names:
        program.output("assign", name, f"{name}-copy.gdlesson")
        scenes = tomllib.loads((program.folder / f"{name}-copy.gdlesson").read_text(encoding="utf-8"))["scene"]
        assert any("question" in scene for scene in scenes)
        assert not any("answer" in scene for scene in scenes)


@check
def homework(program):
    """A lesson is assigned and opened by a student. Then a zip is marked, in which a second student has copied."""
    task = 'question = "What is b?"\nvary = { "start.2" = [1, 9] }\ntask = { kind = "number", value = "b", step = 1 }\n'
    teachers = write_lesson(program.folder / "teacher.gdlesson")
    text = teachers.read_text(encoding="utf-8").replace("format = 1", "format = 2")
    teachers.write_text(text.replace("[scene.problem]", task + "[scene.problem]"), encoding="utf-8")
    program.output("assign", teachers.name, "copy.gdlesson")
    check_window(program, "student", "copy.gdlesson", "--student", "Ñúñez", "--lang", "en")

    answer = 0.4 * program.first_run(teachers.name, "--student", "Ñúñez")["points"][0][1]
    with zipfile.ZipFile(program.folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student in ("Ñúñez", "Иванов"):
            hand_in = f'student = "{student}"\n[[response]]\nscene = 1\nnumber = {answer}\n'
            archive.writestr(f"{student}/work.gdanswers", hand_in)
    rows = json.loads(program.output("mark", teachers.name, "class.zip", "--format", "json", "--feedback", "feedback"))
    assert {row["student"]: row["total"] for row in rows} == {"Ñúñez": 1, "Иванов": 0}
    program.output("print", teachers.name, "variants.pdf", "key.pdf", "--count", "2")
    for name in ("feedback/Ñúñez.pdf", "feedback/Иванов.pdf", "variants.pdf", "key.pdf"):
        check_pdf(program.folder / name)


def argument_parser(description):
    def names(text):
        chosen = text.split(",")
        if unknown := set(chosen) - CHECKS.keys():
            raise argparse.ArgumentTypeError(f"no such check: {', '.join(unknown)}")
        return chosen

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", type=names, default=list(CHECKS), help=f"some of {','.join(CHECKS)}")
    return parser


def smoke_test(program, names):
    """Run the named checks on a screen that is already there, and return how many failed."""
    write_lesson(program.folder / LESSON)
    failed = 0
    for name in names:
        try:
            CHECKS[name](program)
        except Exception:
            failed += 1
            print(f"FAILED {program.label} {name}\n{traceback.format_exc(limit=-2)}", flush=True)
        else:
            print(f"ok     {program.label} {name}", flush=True)
    print(f"{program.label}: {len(names) - failed} passed, {failed} failed", flush=True)
    return failed


def private_home(folder):
    """Variables that keep a program's settings away from the user's own."""
    return dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "GDSTUDIO_STATE"), str(folder))


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("program", type=Path)
    arguments = parser.parse_args()
    with private_screen(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        beside = arguments.program.resolve().parent
        installed = beside.parent if beside.name in ("MacOS", "bin", "Scripts") else beside  # an app's, or a venv's
        program = Program("smoke", [arguments.program.absolute()], installed, Path(folder), private_home(folder))
        return smoke_test(program, arguments.only)


if __name__ == "__main__":
    sys.exit(main())
