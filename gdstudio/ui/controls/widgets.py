"""Small widgets in the studio's manner. A click on one leaves the keys with the playback."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QKeyEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gdstudio.common.paths import RESOURCES
from gdstudio.plotting.look import Look
from gdstudio.plotting.painting import clear_image


@lru_cache(maxsize=128)
def icon(name: str, color: str) -> QIcon:
    svg = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", color.encode())
    image = clear_image(72, 72, 1)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    return QIcon(QPixmap.fromImage(image))


def tooltip(text: str) -> str:
    """Qt wraps only HTML, and takes anything with a tag for it."""
    return f"<span>{html.escape(text)}</span>" if "<" in text or len(text) > 60 else text


def describe(widget: QWidget, text: str) -> None:
    """The tooltip and the accessible name."""
    widget.setAccessibleName(text)
    widget.setToolTip(tooltip(text))


def tool_button(look: Look, name: str, text: str, action: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton()
    button.setObjectName(name)
    button.setIcon(icon(name, look.theme.ink))
    button.setIconSize(QSize(look.px(18), look.px(18)))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(button, text)
    if action:
        button.clicked.connect(lambda: action())
    return button


def push_button(name: str, text: str, action: Callable[[], object]) -> QPushButton:
    button = QPushButton(text.replace("&", "&&"))
    button.setObjectName(name)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: action())
    return button


def set_primary(button: QPushButton, primary: bool) -> None:
    """The primary button is the thing to do next."""
    role = "primary" if primary else ""
    if role != button.property("role"):
        button.setProperty("role", role)
        button.style().polish(button)


def plain_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` picks a style from the window's style sheet."""
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, text=text)
    label.setProperty("role", role)
    return label


def show_picture(label: QLabel, image: QImage) -> None:
    """Smoothly scaled to fill the label."""
    ratio = label.devicePixelRatioF()
    scaled = image.scaled(label.size() * ratio, mode=Qt.TransformationMode.SmoothTransformation)
    scaled.setDevicePixelRatio(ratio)
    label.setPixmap(QPixmap.fromImage(scaled))


class EnterButton(QAbstractButton):
    """A base for buttons that paint themselves. Enter presses it, as Space does."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Picker(QComboBox):
    """A drop-down list that is as wide as its titles only when it is open."""

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=30, minimumContentsLength=6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must not change what passes under the pointer


class Segments(QWidget):
    """A few buttons side by side, of which one is lit."""

    picked = Signal(str)

    def __init__(self, name: str, titles: Mapping[str, str]) -> None:
        super().__init__()
        self._buttons: dict[str, QToolButton] = {}
        for value, title in titles.items():
            button = QToolButton()
            button.setText(title)
            button.setCheckable(True)
            button.setObjectName(f"{name} {value}")
            button.setProperty("role", "segment")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda __=False, value=value: self.picked.emit(value))
            self._buttons[value] = button
        self.setLayout(row(*self._buttons.values(), spacing=1))

    def show_value(self, value: str) -> None:
        for each, button in self._buttons.items():
            button.setChecked(each == value)


def row(*items: QWidget | None, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QHBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if item:
            layout.addWidget(item)
        else:
            layout.addStretch()
    return layout


def put_in_tab_order(widgets: Sequence[QWidget]) -> None:
    """Qt puts late widgets at the end of the window's order. These follow the first of them instead."""
    unfocused = [widget for widget in widgets if widget.focusPolicy() == Qt.FocusPolicy.NoFocus]
    for widget in unfocused:  # Qt orders only widgets that take the focus
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)
    for widget in unfocused:
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)


def column(owner: QWidget, spacing: int = 0, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    return layout
