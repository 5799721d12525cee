from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest

from gdstudio.analysis.range_test.scenes import sweep_scene
from gdstudio.export.request import Shot
from gdstudio.figures.catalogue import figure_class
from gdstudio.lesson.model import Scene
from gdstudio.lesson.view import PaneName
from gdstudio.plotting.look import THEMES, Look
from gdstudio.session.snapshot import Snapshot
from gdstudio.work.progress import finish
from tests.driver import painted
from tests.export.exported import count, mismatch, output, pdf_text, rendered, written
from tests.scenes import FIVE_POINTS, scene

pytestmark = pytest.mark.usefixtures("qapp")
RED = "#ff0000"


def scene_with(panes):
    if "accuracy" in panes:
        moons = {"dataset": {"kind": "moons"}, "network": {"hidden": [4]}, "loss": "cross_entropy", "validation": 0.3}
        return Scene.of(problem=moons, steps=50, run=[{"rate": 0.1}, {"rate": 1}])
    fitting = scene({"rate": 0.02}, {"rate": 0.3}, problem=FIVE_POINTS)
    return sweep_scene(fitting, 0) if "range_test" in panes else fitting


@pytest.mark.parametrize("panes", [(), *((name,) for name in get_args(PaneName))])
def test_other_renderers_draw_the_vectors_like_the_png(tmp_path, panes):
    shot = Shot(scene_with(panes), panes, size=(800, 560), cells=12)
    png, svg, pdf = (rendered(written(shot, tmp_path / f"out.{kind}")) for kind in ("png", "svg", "pdf"))
    assert mismatch(png, np.full_like(png, 255)) > 0.008
    assert mismatch(png, svg) < 0.004
    assert mismatch(png, pdf) < 0.007  # Poppler moves letters to whole pixels


@pytest.mark.parametrize("name", ["map", "step", "scores"])
def test_a_pane_alone_is_the_screens_picture(tmp_path, name):
    shown = scene({}, {"rate": 0.2})
    figure = figure_class(name, shown)(Snapshot.finished(shown), Look(), (640, 480))
    if computation := figure.computation():
        figure.supply(finish(computation.work()))
    picture = rendered(written(Shot(shown, (name,), size=(640, 480)), tmp_path / "out.png"))
    assert mismatch(picture, painted(figure, shown.steps)[..., ::-1]) == 0


def test_vectors_hold_no_bitmap_and_need_no_installed_typeface(tmp_path):
    svg, pdf = (written(Shot(scene()), tmp_path / name) for name in ("out.svg", "out.pdf"))
    drawing = ElementTree.parse(svg)
    assert not drawing.findall(".//{*}image")
    assert len(drawing.findall(".//{*}polyline")) < 20, "a trail is one shape"
    assert {text.get("fill-opacity") for text in drawing.iterfind(".//{*}text")} == {"0"}
    assert b"/Subtype /Image" not in pdf.read_bytes()
    fonts = output("pdffonts", pdf).decode().splitlines()[2:]
    assert {line.split()[-5] for line in fonts} == {"yes"}


def test_type_and_lines_grow_with_the_picture(tmp_path):
    small, large = (rendered(written(Shot(scene(), size=(1024 * n, 640 * n)), tmp_path / f"{n}.png")) for n in (1, 3))
    assert large.shape == (1920, 3072, 3)
    assert mismatch(small, large.reshape(640, 3, 1024, 3, 3).mean(axis=(1, 3))) < 0.004


@pytest.mark.parametrize("size", [(100, 100), (100, 3000), (3000, 100), (601, 907)])
def test_any_shape_shows_the_runs(tmp_path, size):
    picture = rendered(written(Shot(scene({"color": RED}), size=size), tmp_path / "out.png"))
    assert picture.shape[1::-1] == size
    assert (picture[..., 0] - picture[..., 1]).max() > 100


def test_the_step_and_the_theme_are_those_asked_for(tmp_path):
    shots = (Shot(scene({"color": RED}), ("loss",), step, (800, 540), "dark") for step in (2, None))
    early, late = (rendered(written(shot, tmp_path / "out.png")) for shot in shots)
    assert count(late, RED) > 3 * count(early, RED) > 0
    assert count(late, THEMES["dark"].paper) > 0.7 * 800 * 540


def test_names_stay_text_and_no_path_is_given_away(tmp_path):
    name = '</text><a b="&">]]>'
    shot = Shot(scene({"name": name}, {"name": "odd\uffff"}, title=f"{name}\x01"))
    svg, pdf = written(shot, tmp_path / "out.svg"), written(shot, tmp_path / "out.pdf")
    drawing = ElementTree.parse(svg)
    assert name in [text.text for text in drawing.iterfind(".//{*}text")]
    assert drawing.findtext("{*}title") == name
    assert name in pdf_text(pdf)
    assert tmp_path.name not in svg.read_text(encoding="utf-8") + output("pdfinfo", pdf).decode()
