"""Authoring: the steps, thresholds and points that a scene marks. It is folded away, as they may show the answer."""

from collections.abc import Hashable
from functools import partial

from gdstudio.common.i18n import N_, _
from gdstudio.common.numerals import rounded
from gdstudio.formula.names import name_text
from gdstudio.lesson.annotation import MAX_MARKS, Annotation
from gdstudio.lesson.editing import mark_edits
from gdstudio.lesson.editing.mark_edits import PLACES, Place, place_of
from gdstudio.lesson.edits import spliced
from gdstudio.lesson.limits import MAX_MAGNITUDE
from gdstudio.lesson.model import Scene
from gdstudio.lesson.wording import reworded
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import plain_label, push_button, row, tool_button
from gdstudio.ui.editors.form import Form

_PLACE_TITLES: dict[Place, str] = {
    "step": N_("A step"),
    "epoch": N_("An epoch"),
    "loss": N_("A loss"),
    "rate": N_("A rate"),
    "point": N_("A point"),
}
_DIGITS = 3  # of a place that is taken from the race


class MarkForm(Form):
    """A few rows for each mark. A new mark, or a new kind of place, begins where the selected run now is."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self._unfolded_at: object = None

    @property
    def _marks(self) -> tuple[Annotation, ...]:
        return self.scene.view.mark

    def shape(self) -> Hashable:
        scene = self.scene
        if self._unfolded_at != self.session.place:
            self._unfolded_at = None
            return scene.is_slide, bool(self._marks)
        places = tuple((place_of(mark), len(mark.point or ())) for mark in self._marks)
        runs = tuple(run.label for run in scene.run)
        return scene.is_slide, places, runs, scene.problem.parameters, tuple(mark_edits.offered_places(scene))

    def build(self) -> None:
        if self.scene.is_slide:
            return
        if self._unfolded_at is None:
            self.fold("write marks", _("Edit the marks") if self._marks else _("Mark a step or a point"), self._unfold)
            return
        for index in range(len(self._marks)):
            self._mark(index)
        add = push_button("add mark", _("Add a mark"), self._add)
        add.setEnabled(len(self._marks) < MAX_MARKS)
        self.add(add)

    def _unfold(self) -> None:
        """The marks that wait for the reveal have to be seen, to be placed."""
        self._unfolded_at = self.session.place
        if not self._marks:
            self._add()
        self._reveal()
        self.refresh()

    def _reveal(self) -> None:
        if self.session.concealed:
            self.session.reveal()

    def _add(self) -> None:
        step = self.session.playback.step
        if step in (0, self.scene.steps):  # a line there would lie on the plot's border
            step = self.scene.steps // 2
        with self.session.reporting():
            self.session.edit(mark_edits.add_mark(self.scene, Annotation.of(label=_("Look here"), step=step)))
            self._reveal()

    def _mark(self, index: int) -> None:
        name = f"mark {index + 1}"
        place = place_of(self._marks[index])
        remove = tool_button(self.look, "remove", _("Remove the mark"))
        remove.setObjectName(f"remove {name}")
        remove.clicked.connect(lambda: self.apply(remove, lambda: mark_edits.remove_mark(self.scene, index)))
        self.add(row(plain_label(_("Mark {number}").format(number=index + 1), "heading"), None, remove))
        self.line(
            f"{name} label",
            _("Label"),
            lambda: str(self._marks[index].label),
            lambda text: self._with(index, label=reworded(self._marks[index].label, text)),
        )
        offered = mark_edits.offered_places(self.scene)
        options = [("", each, _(_PLACE_TITLES[each])) for each in PLACES if each in offered or each == place]
        self.choice(f"{name} place", _("It marks"), options, lambda: place, partial(self._moved, index))
        if place == "point":
            for axis in range(len(self._marks[index].point or ())):
                self._coordinate(index, axis)
        else:
            self.number(
                f"{name} value",
                _("Value"),
                lambda: getattr(self._marks[index], place),
                partial(self._placed, index, place),
                whole=place in ("step", "epoch"),
            )
        if place in ("step", "epoch"):
            self._run(index)
        self.flag(
            f"{name} early",
            _("Show before the reveal"),
            lambda: self._marks[index].early,
            lambda early: self._with(index, early=early),
        )

    def _coordinate(self, index: int, axis: int) -> None:
        def point() -> tuple[float, ...]:
            return self._marks[index].point or ()

        names = self.scene.problem.parameters
        self.number(
            f"mark {index + 1} value {axis + 1}",
            name_text(names[axis]) if axis < len(names) else _("Value"),
            lambda: point()[axis],
            lambda value: self._with(index, point=spliced(point(), axis, axis + 1, value)),
        )

    def _run(self, index: int) -> None:
        runs = [("", str(number), run.label) for number, run in enumerate(self.scene.run, start=1)]
        self.choice(
            f"mark {index + 1} run",
            _("Ring the run"),
            [("", "", _("none")), *runs],
            lambda: str(self._marks[index].run or ""),
            lambda run: self._with(index, run=int(run) if run else None),
        )

    def _with(self, index: int, **changes: object) -> Scene:
        return mark_edits.with_mark(self.scene, index, **changes)

    def _placed(self, index: int, place: Place, value: object) -> Scene:
        return mark_edits.with_mark_place(self.scene, index, place, value)

    def _moved(self, index: int, chosen: str) -> Scene:
        place = next(each for each in PLACES if each == chosen)
        if place == place_of(self._marks[index]):
            return self.scene
        return self._placed(index, place, self._here(place))

    def _here(self, place: Place) -> object:
        """Where the selected run is, as that kind of place."""
        scene = self.scene
        step = self.session.playback.step
        if place == "step":
            return step
        if place == "epoch":
            return step // scene.timeline.ticks_per_epoch
        reading = self.session.snapshot.reading(scene.selected, step) if self.session.ready else None
        if place == "rate":
            rate = reading.rate if reading and reading.rate > 0 else scene.run[scene.selected].rate
            return rounded(rate, _DIGITS)
        if place == "loss":
            return _usable(reading.loss) if reading else 1.0
        return [_usable(value) for value in (reading.parameters if reading else scene.start_point)]


def _usable(value: float) -> float:
    """A run that has diverged is at no number that a lesson can hold."""
    return rounded(value, _DIGITS) if abs(value) < MAX_MAGNITUDE else 1.0
