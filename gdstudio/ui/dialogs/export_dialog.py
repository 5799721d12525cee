"""File > Export: what, in which format, of which pane and how large."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLayout, QSpinBox, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import N_, _
from gdstudio.export.film.video import find_ffmpeg
from gdstudio.export.request import ANIMATIONS, LARGEST_FRAME, PICTURES, SCRIPTS, TEXTS, Handout, Shot, default_size
from gdstudio.export.writing import check_suffix
from gdstudio.figures.catalogue import pane_title, suits
from gdstudio.lesson.limits import SIDES
from gdstudio.lesson.model import Scene
from gdstudio.lesson.view import PaneName
from gdstudio.plotting.look import THEMES
from gdstudio.session.document import Document
from gdstudio.ui.controls.widgets import Picker, column, plain_label, row

# Asks for a file's name, given a title, the kinds of file, a suffix, and an ending for the name that it suggests.
AskPath = Callable[[str, str, str, str], Path | None]

_KINDS = {
    "picture": (N_("A picture of this step"), PICTURES),
    "animation": (N_("An animation of the race"), ANIMATIONS),
    "numbers": (N_("The numbers, or code that repeats them"), TEXTS),
    "handout": (N_("A handout of the lesson, with answers"), (".pdf",)),
    "worksheet": (N_("A handout of the lesson, without answers"), (".pdf",)),
}
_FORMATS = {
    ".png": N_("PNG picture"),
    ".svg": N_("SVG drawing"),
    ".pdf": N_("PDF document"),
    ".gif": N_("Animated GIF"),
    ".mp4": N_("MP4 video"),
    ".webm": N_("WebM video"),
    ".csv": N_("CSV table"),
    ".py": N_("Python script"),
    ".ipynb": N_("Jupyter notebook"),
}
_LIBRARIES = {"numpy": N_("NumPy, with each step spelt out"), "torch": N_("PyTorch, as in practice")}


def _kind_titles(scene: Scene) -> dict[str, str]:
    titles = {kind: _(title) for kind, (title, __) in _KINDS.items()}
    if scene.is_slide:
        titles["picture"] = _("A picture of this slide")
        del titles["animation"]
        del titles["numbers"]
    return titles


def _fill(picker: Picker, titles: Mapping[str, str], chosen: str = "") -> None:
    picker.clear()
    for key, title in titles.items():
        picker.addItem(title, key)
    picker.setCurrentIndex(max(0, picker.findData(chosen)))


class ExportDialog(QDialog):
    """Asks what to export, and where to."""

    # A Shot or a Handout, and its path.
    requested = Signal(object, object)

    def __init__(self, shot: Shot, document: Document, ask_path: AskPath, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._shot = shot
        self._document = document
        self._ask_path = ask_path
        self._form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        self._kind = self._picker("kind", _("What"))
        self._format = self._picker("format", _("Format"))
        self._library = self._picker("library", _("Library"))
        self._pane = self._picker("pane", _("Pane"))
        self._theme = self._picker("theme", _("Theme"))
        self._sides = self._side("width", _("Width")), self._side("height", _("Height"))
        self._size = row(self._sides[0], plain_label("×"), self._sides[1], None)
        self._form.addRow(_("Size in pixels"), self._size)
        self._fault = plain_label(role="fault", wrap=True)
        self._fault.setObjectName("export fault")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._go = buttons.addButton(_("Export…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self._go.setObjectName("export")
        self._go.setDefault(True)
        buttons.accepted.connect(self._export)
        buttons.rejected.connect(self.reject)
        layout = column(self, 12, (16, 16, 16, 12))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        layout.addLayout(self._form)
        layout.addWidget(self._fault)
        layout.addWidget(buttons)

        scene = self._shot.scene
        panes = {name: pane_title(name, scene) for name in get_args(PaneName) if suits(name, scene)}
        _fill(self._kind, _kind_titles(scene))
        _fill(self._library, {name: _(title) for name, title in _LIBRARIES.items()})
        _fill(self._pane, {"": _("As on the screen")} | panes)
        self._kind.setMinimumWidth(self._kind.view().sizeHintForColumn(0) + 40)
        # The size that was last filled in, as opposed to typed.
        self._suggested = self._typed_size()
        self._kind.activated.connect(self._show_kind)
        self._format.activated.connect(self._show_format)
        self._show_kind()

    def _picker(self, name: str, label: str) -> Picker:
        picker = Picker()
        picker.setObjectName(f"export {name}")
        picker.setAccessibleName(label)
        self._form.addRow(label, picker)
        return picker

    def _side(self, name: str, label: str) -> QSpinBox:
        side = QSpinBox(minimum=SIDES[0], maximum=SIDES[1])
        side.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        side.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        side.setObjectName(f"export {name}")
        side.setAccessibleName(label)
        side.setMinimumSize(72, 26)
        return side

    def _typed_size(self) -> tuple[int, int]:
        return self._sides[0].value(), self._sides[1].value()

    def _show_kind(self) -> None:
        kind = self._kind.currentData()
        drawn = kind in ("picture", "animation")
        _fill(self._format, {suffix: _(_FORMATS[suffix]) for suffix in _KINDS[kind][1]})
        # A handout is for paper, whatever the screen's colours.
        themes = {name: _(theme.title) for name, theme in THEMES.items()}
        _fill(self._theme, themes, self._shot.theme if drawn else "light")
        self._form.setRowVisible(self._pane, drawn and not self._shot.scene.is_slide)
        self._form.setRowVisible(self._size, drawn)
        self._form.setRowVisible(self._theme, kind != "numbers")
        self._show_format()

    def _show_format(self) -> None:
        suffix = self._format.currentData()
        self._form.setRowVisible(self._library, suffix in SCRIPTS)
        fault = ""
        if self._typed_size() == self._suggested:
            self._suggested = default_size(suffix)
            for side, pixels in zip(self._sides, self._suggested, strict=True):
                side.setValue(pixels)
        for side in self._sides:
            side.setMaximum(LARGEST_FRAME if suffix in ANIMATIONS else SIDES[1])
        try:
            if suffix in (".mp4", ".webm"):
                find_ffmpeg()
        except InputError as error:
            fault = str(error)
        self._show_fault(fault)
        self._go.setEnabled(not fault)

    def _show_fault(self, text: str) -> None:
        self._fault.setText(text)
        self._fault.setVisible(bool(text))

    def _request(self) -> Shot | Handout:
        kind = self._kind.currentData()
        pane = self._pane.currentData()
        theme = self._theme.currentData()
        if kind in ("handout", "worksheet"):
            return Handout(self._document.kept_lesson, kind == "handout", theme)
        if kind == "numbers":
            return Shot(self._shot.scene, library=self._library.currentData())
        shot = replace(self._shot, panes=(pane,) if pane else self._shot.panes, size=self._typed_size(), theme=theme)
        return shot if kind == "picture" else replace(shot, step=None, concealed=False)

    def _export(self) -> None:
        suffix = self._format.currentData()
        request = self._request()
        # Each scene's slide is offered a name of its own.
        tag = f"-{self._document.index + 1}" if isinstance(request, Shot) else ""
        kinds = f"{self._format.currentText()} (*{suffix})"
        if not (path := self._ask_path(_("Export"), kinds, suffix, tag)):
            return
        try:
            check_suffix(path, _KINDS[self._kind.currentData()][1])
        except InputError as error:
            self._show_fault(str(error))
        else:
            self.requested.emit(request, path)
            self.accept()
