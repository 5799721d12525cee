"""View > Axes and contours: the ranges, titles and levels of the landscape and of the loss pane."""

import math
from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from gdstudio.analysis.landscape.run_framing import fitted_to_runs
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.types import Span
from gdstudio.figures.axis_titles import LOSS, TitledAxis, surface_axes, time_axis
from gdstudio.figures.landscape.contour import allows_equal_units
from gdstudio.lesson.edits import spliced, with_view
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.model import Scene
from gdstudio.lesson.values import Text
from gdstudio.lesson.wording import reworded
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.number_field import numbers_text, read_numbers
from gdstudio.ui.controls.widgets import column, plain_label, push_button, row
from gdstudio.ui.editors.form import Form, NumberEdit

_WIDTH = 276
_SHOWN_DIGITS = 4  # of a range's width


class FigureForm(Form):
    """Each row is an edit of the scene's view."""

    label_width = 64

    def _axes(self) -> list[TitledAxis]:
        return surface_axes(self.session.snapshot) if self.session.ready and not self.scene.is_slide else []

    def shape(self) -> Hashable:
        return tuple(self._axes()), time_axis(self.scene), self.scene.problem.loss_title, self._offers_equal_units()

    def _offers_equal_units(self) -> bool:
        axes = self._axes()
        return bool(axes) and axes[-1].key != LOSS and allows_equal_units(self.session.snapshot)

    def build(self) -> None:
        axes = self._axes()
        if not axes:
            self.note(lambda: _("A slide has no axes.") if self.scene.is_slide else _("Drawing the picture…"))
            return
        fit = push_button("fit to runs", _("Fit the view to the runs"), lambda: self.apply(fit, self._fitted))
        fit.setAutoDefault(False)
        self.add(fit)
        self.note(self._waiting_words, "fit waits")
        for index, axis in enumerate(axes):
            self.heading(_("Horizontal axis") if index == 0 else _("Vertical axis"))
            self._title(axis.key, axis.usual_title, f"axis {index + 1}")
            self._ends(f"axis {index + 1}", partial(self._end, index), partial(self._with_end, index))
        if len(axes) == 2 and axes[1].key != LOSS:
            self._contours()
        self.heading(_("Loss against time"))
        if axes[-1].key != LOSS:
            self._title(LOSS, self.scene.problem.loss_title, "loss")
        self._ends("loss", self._loss_end, self._with_loss_end, blank=_("automatic"))
        time = time_axis(self.scene)
        self._title(time.key, time.usual_title, "time", _("Time"))

    def _contours(self) -> None:
        if self._offers_equal_units():
            self._view_flag("equal_units", _("The same unit on both axes"))
        self.heading(_("Contours"))
        levels = self.line("levels", _("Levels"), self._levels_text, self._with_levels, live=False)
        levels.setPlaceholderText(_("automatic, or such as 1 2 5 10"))
        self._view_flag("level_labels", _("Write the levels on the lines"))

    def _view_flag(self, key: str, label: str) -> None:
        self.flag(key, label, lambda: getattr(self.scene.view, key), lambda on: with_view(self.scene, **{key: on}))

    def _title(self, key: str, usual: str, name: str, label: str = "") -> None:
        def title() -> Text:
            return self.scene.view.titles.get(key, Text())

        def retitled(words: str) -> Scene:
            others = {other: text for other, text in self.scene.view.titles.items() if other != key}
            return with_view(self.scene, titles=others | {key: reworded(title(), words)} if words else others)

        field = self.line(f"{name} title", label or _("Title"), lambda: str(title()), retitled)
        field.setPlaceholderText(usual)
        field.setMaxLength(MAX_NAME)

    def _ends(
        self,
        name: str,
        get: Callable[[int], float | None],
        edit: Callable[[int, float | None], Scene],
        blank: str | None = None,
    ) -> None:
        """A range's two fields. End 0 is the lower."""
        edits: list[NumberEdit] = [partial(edit, end) for end in range(2)]
        low, high = (self._number_field(each, whole=False, blank=blank) for each in edits)
        layout = self._labelled(f"{name} from", _("From"), low)
        high.setObjectName(f"{name} to")
        high.setAccessibleName(_("to"))
        layout.addWidget(plain_label(_("to")))
        layout.addWidget(high, 1)

        def update() -> None:
            low.show_value(get(0))
            high.show_value(get(1))

        self.add(layout, update)

    def _ranges(self) -> tuple[Span, ...]:
        return tuple(map(_with_few_digits, self.session.snapshot.wanted_ranges))

    def _end(self, axis: int, end: int) -> float:
        return self._ranges()[axis][end]

    def _with_end(self, axis: int, end: int, value: float | None) -> Scene:
        """Equal units would show more than was asked for."""
        ranges = self._ranges()
        span = spliced(ranges[axis], end, end + 1, value)
        return with_view(self.scene, range=spliced(ranges, axis, axis + 1, span), zoom=None, equal_units=False)

    def _loss_end(self, end: int) -> float | None:
        return self.scene.view.loss_to if end else self.scene.view.loss_from

    def _with_loss_end(self, end: int, value: float | None) -> Scene:
        return with_view(self.scene, **{"loss_to" if end else "loss_from": value})

    def _levels_text(self) -> str:
        return numbers_text(self.scene.view.levels or ())

    def _with_levels(self, text: str) -> Scene:
        levels = sorted(set(read_numbers(text)))
        return with_view(self.scene, levels=levels or None, keep_levels=bool(levels))

    def _fitted(self) -> Scene:
        if not self.session.race.complete:
            raise InputError(_("The race is still being computed."))
        return fitted_to_runs(self.scene, self.session.race)

    def _waiting_words(self) -> str:
        waits = self.scene.view.zoom and not self.session.snapshot.zoom
        return _("The view is fitted at the reveal, as it could give away the answer.") if waits else ""


def _with_few_digits(span: Span) -> Span:
    """An automatic range or a zoom has many more than anyone would type."""
    low, high = span
    decimals = _SHOWN_DIGITS - math.floor(math.log10(high - low))
    return round(low, decimals), round(high, decimals)


class FigureDialog(QDialog):
    """Floats over the sidebar, so that each change is seen as it is made."""

    def __init__(self, session: Session, look: Look, studio: QWidget) -> None:
        super().__init__(studio, Qt.WindowType.Tool)
        self.setWindowTitle(_("Axes and contours"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        form = FigureForm(session, look)
        form.setFixedWidth(_WIDTH - 2 * 12)
        close = push_button("close figure", _("Close"), self.close)
        close.setAutoDefault(False)  # Enter belongs to the fields
        layout = column(self, 8, (12, 12, 12, 10))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        layout.addWidget(form)
        layout.addLayout(row(None, close))
        self.move(studio.mapToGlobal(QPoint(0, 0)))
        session.changed.connect(self._close_outside_studio)

    def _close_outside_studio(self) -> None:
        if self._session.exploring:
            self.close()


def show_figure_dialog(session: Session, look: Look, studio: QWidget) -> None:
    dialog = studio.findChild(FigureDialog) or FigureDialog(session, look, studio)
    dialog.show()
    dialog.activateWindow()
