"""How a scene is looked at. Nothing here changes a run."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.types import Span
from gdstudio.lesson.annotation import Annotations
from gdstudio.lesson.limits import MAX_LEVELS, MAX_LIST, MAX_NAME, MAX_NETWORK_PARAMETERS, MAX_PANES, MAX_RUNS
from gdstudio.lesson.values import Flag, Part, Real, Title, Whole

MainPane = Literal["contour", "surface", "map", "range_test"]
UpperPane = Literal["loss", "accuracy"]
LowerPane = Literal["rate", "gradient_norm", "sharpness"]
DetailPane = Literal["fit", "table", "step", "scores"]
PaneName = Literal[MainPane, UpperPane, LowerPane, DetailPane]
Layer = Literal["gradient", "antigradient", "flow", "curvature", "step", "penalty"]
LossAxis = Literal["linear", "log", "excess"]
Colors = Literal["quiet", "grey", "heat"]
Omitted = Literal["loss", "verdict", "equation", "slope", "hover"]
Measure = Literal["loss", "speed", "minimum"]

# Below these, neighbouring pixels would be the same float.
FINEST_SHARE = 1e-12
FINEST_SPAN = 1e-100


def is_clear_span(low: float, high: float) -> bool:
    return high - low > max(FINEST_SHARE * abs(low), FINEST_SPAN)


def _ordered(span: Span) -> Span:
    if not is_clear_span(*span):
        raise InputError(_("Give the lower end, then a clearly higher one."))
    return span


Interval = Annotated[tuple[Real, Real], AfterValidator(_ordered)]
Ranges = Annotated[tuple[Interval, ...], Field(min_length=1, max_length=2)]


def _plane(choice: object) -> object:
    match choice:
        case None | "principal":
            return choice
        case [str(first), str(second)] if first != second:
            return first, second
    raise InputError(_('Give "principal", or the names of two different parameters.'))


PlaneChoice = Annotated[Literal["principal"] | tuple[str, str] | None, BeforeValidator(_plane)]
# A whole number for each parameter. Only their proportions count.
Direction = Annotated[
    tuple[Annotated[Whole, Field(ge=-(10**9), le=10**9)], ...], Field(max_length=MAX_NETWORK_PARAMETERS)
]


class Orbit(Part):
    """The camera of the 3D surface, in degrees."""

    azimuth: Real = -55
    elevation: Annotated[Real, Field(ge=0, le=90)] = 28
    zoom: Annotated[Real, Field(ge=0.25, le=8)] = 1


class MapView(Part):
    """What the map pane sweeps, and what its colours measure."""

    # Start points when empty; else one or two of the run's settings, such as "rate" or "optimizer.momentum".
    over: Annotated[tuple[str, ...], Field(max_length=2)] = ()
    measure: Measure = "loss"
    # For a map over settings. A map over start points covers the view.
    range: Ranges | None = None


class View(Part):
    """The panes, ranges and colours that a scene is shown with."""

    # With more than two parameters: the runs' principal directions, or two parameters by name.
    plane: PlaneChoice = None
    # In place of the principal directions. They are written when the start is moved, so that the plane stays.
    directions: tuple[Direction, Direction] | None = None
    range: Ranges | None = None
    # Where the user has zoomed or panned to; resetting goes back to `range`.
    zoom: Ranges | None = None
    # The zoom was fitted to the runs, so it could answer the question.
    zoom_waits: Flag = False
    # The contours may show more than the ranges, so that a circle is round.
    equal_units: Flag = True
    # By a parameter's name, or "loss", "step", "epoch", "direction1" or "direction2".
    titles: Annotated[dict[Annotated[str, Field(max_length=MAX_NAME)], Title], Field(max_length=MAX_LIST)] = Field(
        default_factory=dict
    )
    levels: Annotated[tuple[Real, ...], Field(min_length=1, max_length=MAX_LEVELS)] | None = None
    # Even in a view that few of them cross.
    keep_levels: Flag = False
    level_labels: Flag = False
    colors: Colors = "quiet"
    layers: Annotated[tuple[Layer, ...], Field(max_length=MAX_LIST)] = ()
    main: MainPane = "contour"
    # The two plots against time.
    upper: UpperPane = "loss"
    lower: LowerPane = "rate"
    detail: DetailPane = "fit"
    loss_axis: LossAxis = "log"
    # The ends of the loss pane's axis.
    loss_from: Real | None = None
    loss_to: Real | None = None
    log_height: Flag = False
    # Shows the ring on the minimum even while a question is open.
    ring: Flag = False
    # The fit pane joins each point to the curve, and lets a straight line be dragged.
    residuals: Flag = False
    # What the legend and the fit pane leave out, for a class that has not met it yet.
    omit: Annotated[tuple[Omitted, ...], Field(max_length=5)] = ()
    # The run that the editors, the layers, the table and the map follow, from 1.
    selected: Annotated[Whole, Field(ge=1, le=MAX_RUNS)] = 1
    # The parameter that the Step pane and the table follow where there are many, from 1.
    parameter: Annotated[Whole, Field(ge=1, le=MAX_NETWORK_PARAMETERS)] = 1
    # Above 1, the loss pane shows the median and the spread over this many seeds.
    seeds: Annotated[Whole, Field(ge=1, le=200)] = 1
    # What a presentation shows. Without `panes`: the main pane, the loss and the rate.
    panes: Annotated[tuple[PaneName, ...], Field(max_length=MAX_PANES)] = ()
    sliders: Annotated[tuple[str, ...], Field(max_length=2)] = ()
    orbit: Orbit = Orbit()
    map: MapView = MapView()
    mark: Annotations = ()

    def but(self, **changes: Any) -> Self:
        """A new zoom shows at once, unless it is told to wait."""
        if changes.get("zoom", self.zoom) != self.zoom:
            changes = {"zoom_waits": False} | changes
        return super().but(**changes)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.loss_from is not None and self.loss_to is not None:
            _ordered((self.loss_from, self.loss_to))
        return self
