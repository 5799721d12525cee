"""The panes by name."""

from pkgutil import resolve_name

from gdstudio.analysis.range_test.scenes import is_sweep
from gdstudio.common.i18n import N_, _
from gdstudio.engine.problems.objective import ACCURACIES
from gdstudio.figures.curves.loss import LossFigure
from gdstudio.figures.curves.rate import RateFigure
from gdstudio.figures.data.fit import FitFigure
from gdstudio.figures.data.kinds import fit_class, has_panels
from gdstudio.figures.figure import Figure
from gdstudio.figures.landscape.contour import ContourFigure
from gdstudio.figures.landscape.curve import CurveFigure
from gdstudio.figures.landscape.plane import PlaneFigure
from gdstudio.figures.tables.history import TableFigure
from gdstudio.figures.tables.legend import LegendFigure
from gdstudio.lesson.model import Scene

# A class that is given by name is imported when first shown, to keep the start quick.
_Entry = tuple[str, type[Figure] | str]
_FIGURES: dict[str, _Entry] = {
    "contour": (N_("Contours"), ContourFigure),
    "surface": (N_("3D"), "gdstudio.figures.surface.figure:SurfaceFigure"),
    "map": (N_("Map"), "gdstudio.figures.map.figure:MapFigure"),
    "range_test": (N_("Range test"), "gdstudio.figures.curves.range_test:RangeTestFigure"),
    "accuracy": (N_("Accuracy"), "gdstudio.figures.curves.accuracy:AccuracyFigure"),
    "gradient_norm": (N_("Gradient norm"), "gdstudio.figures.curves.gauged:GradientNormFigure"),
    "sharpness": (N_("Sharpness"), "gdstudio.figures.curves.gauged:SharpnessFigure"),
    "loss": (N_("Loss"), LossFigure),
    "rate": (N_("Rate"), RateFigure),
    "fit": (N_("Fit"), FitFigure),
    "table": (N_("Table"), TableFigure),
    "step": (N_("Step"), "gdstudio.figures.tables.step:StepFigure"),
    "scores": (N_("Scores"), "gdstudio.figures.tables.scores:ScoresFigure"),
    "slide": (N_("Slide"), "gdstudio.figures.slide:SlideFigure"),
    "legend": (N_("Legend"), LegendFigure),
}
_CURVE = (N_("Curve"), CurveFigure)


def _entry(name: str, scene: Scene) -> _Entry:
    if name == "fit":
        return _FIGURES[name][0], fit_class(scene)
    if name != "contour":
        return _FIGURES[name]
    kind = landscape_class(scene)
    return _CURVE if kind is CurveFigure else (_FIGURES[name][0], kind)


def landscape_class(scene: Scene) -> type[PlaneFigure]:
    """What the contour pane shows."""
    if "penalty" in scene.view.layers and has_penalty_layer(scene):
        from gdstudio.figures.landscape.penalty import PenaltyFigure

        return PenaltyFigure
    return CurveFigure if scene.problem.size == 1 else ContourFigure


def has_penalty_layer(scene: Scene) -> bool:
    """The shape touches the contours only of the very loss that descent follows."""
    problem = scene.problem
    is_followed = problem.report in (None, problem.loss)
    return problem.has_surface and problem.size == 2 and bool(problem.penalty) and is_followed


def figure_class(name: str, scene: Scene) -> type[Figure]:
    found = _entry(name, scene)[1]
    return resolve_name(found) if isinstance(found, str) else found


def pane_title(name: str, scene: Scene) -> str:
    return _(_entry(name, scene)[0])


def suits(name: str, scene: Scene) -> bool:
    """A surface has no data to fit, and a curve has no third dimension."""
    problem = scene.problem
    needs = {
        "range_test": any(map(is_sweep, scene.run)),
        "accuracy": ACCURACIES in problem.objective.metrics,
        "fit": bool(problem.rows),
        "surface": problem.size >= 2,
        "slide": scene.is_slide,
    }
    return name in _FIGURES and needs.get(name, True)


def main_pane(scene: Scene) -> str:
    return scene.view.main if suits(scene.view.main, scene) else "contour"


def upper_pane(scene: Scene) -> str:
    return scene.view.upper if suits(scene.view.upper, scene) else "loss"


def detail_pane(scene: Scene) -> str:
    return scene.view.detail if suits(scene.view.detail, scene) else "table"


def presented_panes(scene: Scene) -> list[str]:
    """The first is the large one."""
    chosen: list[str] = [name for name in dict.fromkeys(scene.view.panes) if suits(name, scene)]
    if not chosen and has_panels(scene) and scene.view.lower == "rate":
        return [main_pane(scene), "fit", upper_pane(scene)]
    return chosen or [main_pane(scene), upper_pane(scene), scene.view.lower]
