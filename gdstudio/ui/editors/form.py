"""The kinds of row that a form can have."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QToolButton, QWidget

from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import Setting
from gdstudio.plotting.look import Look
from gdstudio.ui.controls.formula_view import FormulaView
from gdstudio.ui.controls.number_field import NumberField, read_number
from gdstudio.ui.controls.sliders import ValueSlider
from gdstudio.ui.controls.widgets import Picker, Segments, plain_label, row, tool_button
from gdstudio.ui.editors.bound_rows import BoundRows

# (group, value, title); a group of "" has no heading.
Option: TypeAlias = tuple[str, str, str]
# An edit gives the scene as it would be with the row's new value.
TextEdit: TypeAlias = Callable[[str], Scene]
# Its value is a float, or None from a field that may be left blank.
NumberEdit: TypeAlias = Callable[[Any], Scene]

_SETTING_FIELD = 80  # pixels: the rate for raw data, such as 0.000249, must show whole
_NARROWEST_ROW = 236  # pixels, in a sidebar with a scroll bar
_PICKER_TRIM = 30  # pixels of its arrow and its padding


def fold_button(look: Look, name: str, title: str) -> QToolButton:
    """It stands in the place of rows that are folded away."""
    button = tool_button(look, "next", title)
    button.setObjectName(name)
    button.setText(title)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


class Form(BoundRows):
    """A subclass adds its rows in `build`, and says in `shape` when they must be built again."""

    # Of the column of labels; None lets each label take what it needs.
    label_width: int | None = 84

    def _labelled(self, name: str, label: str, *widgets: QWidget) -> QHBoxLayout:
        for widget in widgets:
            widget.setAccessibleName(label)
        widgets[-1].setObjectName(name)
        text = plain_label(label, wrap=bool(self.label_width))
        text.setMaximumWidth(self.look.px(self.label_width or 260))
        text.setMinimumWidth(self.look.px(self.label_width or 1))
        layout = row(text, *widgets)
        layout.setStretch(1, 1)
        return layout

    def heading(self, text: str) -> None:
        self.add(plain_label(text, "heading", wrap=True))

    def fold(self, name: str, title: str, unfold: Callable[[], object]) -> None:
        button = fold_button(self.look, name, title)
        button.clicked.connect(lambda: unfold())
        self.add(button)

    def note(self, get: Callable[[], str], name: str = "") -> None:
        label = plain_label(role="note", wrap=True)
        label.setObjectName(name)
        label.setMinimumWidth(1)

        def update() -> None:
            text = get()
            label.setText(text)
            label.setVisible(bool(text) and label.parent() is not None)

        self.add(label, update)

    def formula(self, name: str, get: Callable[[], Sequence[str]]) -> None:
        view = FormulaView(self.look)
        view.setObjectName(name)
        self.add(view, lambda: view.show_lines(get()))

    def _number_field(self, edit: NumberEdit, *, whole: bool, blank: str | None = None) -> NumberField:
        field = NumberField(whole=whole)
        field.setPlaceholderText(blank or "")

        def value(text: str) -> float | None:
            return None if blank is not None and not text.strip() else read_number(text, whole=whole)

        field.entered.connect(lambda text: self.apply(field, lambda: edit(value(text))))
        return field

    def number(
        self,
        name: str,
        label: str,
        get: Callable[[], float | None],
        edit: NumberEdit,
        *,
        whole: bool = False,
        blank: str | None = None,
    ) -> None:
        """With `blank`, the field may be left empty, which means None and shows that text."""
        field = self._number_field(edit, whole=whole, blank=blank)
        self.add(self._labelled(name, label, field), lambda: field.show_value(get()))

    def setting(
        self, name: str, get: Callable[[], Setting], limit: Callable[[], float | None] = lambda: None, label: str = ""
    ) -> None:
        slider = ValueSlider(self.look)
        slider.setObjectName(f"{name} slider")
        field = self._number_field(lambda value: get().apply(value), whole=get().key.form == "whole")
        field.setFixedWidth(self.look.px(_SETTING_FIELD))
        slider.slid.connect(lambda value: self.apply(slider, lambda: get().apply(value), slider))
        slider.sliderPressed.connect(self.session.begin_drag)
        slider.sliderReleased.connect(self.session.end_drag)

        def update() -> None:
            setting = get()
            field.show_value(setting.value, setting.prefix)
            slider.show_value(setting.key, setting.value, limit())

        self.add(self._labelled(name, label or get().label, slider, field), update)

    def line(
        self,
        name: str,
        label: str,
        get: Callable[[], str],
        edit: TextEdit,
        *,
        live: bool = True,
        wide: bool = False,
        finish: TextEdit | None = None,
    ) -> QLineEdit:
        """`live` applies each keystroke, and `finish` follows the last; refused text stays, to be mended."""
        field = QLineEdit()
        field.setObjectName(name)
        field.setAccessibleName(label)
        shown: str | None = None

        def update() -> None:
            nonlocal shown
            text = get()
            # It keeps the cursor while another window, such as a progress dialog, is the active one.
            has_cursor = field.window().focusWidget() is field
            being_typed = has_cursor and (self._editing or text == shown)
            if text != field.text() and not being_typed and self._faulty is not field:
                field.setText(text)
                field.setCursorPosition(0)
            shown = text

        def commit(change: TextEdit) -> None:
            if field.isModified():
                self.apply(field, lambda: change(field.text()), field)

        edited = field.textEdited if live else field.editingFinished
        edited.connect(lambda: commit(edit))
        if finish:
            field.editingFinished.connect(lambda: commit(finish))
        field.editingFinished.connect(lambda: self.session.document.end_gesture())
        self.add(field if wide else self._labelled(name, label, field), update)
        return field

    def choice(
        self, name: str, label: str, options: Iterable[Option], get: Callable[[], str], edit: TextEdit
    ) -> Picker:
        """If the title chosen is too long to stand beside the label, the picker gets a row of its own."""
        picker = Picker()
        heading = ""
        model = picker.model()
        assert isinstance(model, QStandardItemModel)
        for group, value, title in options:
            if group != heading:
                heading = group
                picker.addItem(heading)
                item = model.item(picker.count() - 1)
                item.setEnabled(False)
                item.setFont(self.look.font(11, bold=True))
            picker.addItem(title, value)
        picker.activated.connect(lambda index: self.apply(picker, lambda: edit(picker.itemData(index))))

        def update() -> None:
            picker.setCurrentIndex(picker.findData(get()))

        update()
        room = self.look.px(_NARROWEST_ROW - (self.label_width or 0) - _PICKER_TRIM)
        if self.fontMetrics().horizontalAdvance(picker.currentText()) <= room:
            self.add(self._labelled(name, label, picker), update)
        else:
            picker.setObjectName(name)
            picker.setAccessibleName(label)
            self.add(plain_label(label))
            self.add(picker, update)
        return picker

    def segments(
        self, name: str, label: str, titles: Mapping[str, str], get: Callable[[], str], edit: TextEdit
    ) -> None:
        """A choice that one click makes. `titles` names each value."""
        buttons = Segments(name, titles)
        buttons.setObjectName(name)
        buttons.setAccessibleName(label)

        def update() -> None:
            buttons.show_value(get())

        def pick(value: str) -> None:
            update()  # a click unlights the lit button
            self.apply(buttons, lambda: edit(value))

        buttons.picked.connect(pick)
        width = self.look.px(196 if len(titles) > 2 else 162)
        buttons.setFixedWidth(width)
        text = plain_label(label)
        text.setMinimumWidth(1)
        if text.sizeHint().width() + width <= self.look.px(_NARROWEST_ROW):
            self.add(row(text, buttons), update)
        else:
            self.add(text)
            self.add(row(None, buttons), update)

    def flag(self, name: str, label: str, get: Callable[[], bool], edit: Callable[[bool], Scene]) -> None:
        box = QCheckBox(label)
        box.setObjectName(name)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.clicked.connect(lambda checked: self.apply(box, lambda: edit(checked)))
        self.add(box, lambda: box.setChecked(get()))
