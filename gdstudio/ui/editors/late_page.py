"""Forms that cost nothing until they are looked at."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gdstudio.ui.controls.pacing import pacer
from gdstudio.ui.controls.widgets import column, put_in_tab_order


class LatePage(QWidget):
    """A column of parts, which are imported and made when it is first shown."""

    def __init__(self, make_parts: Callable[[], Sequence[QWidget]]) -> None:
        super().__init__()
        self._make_parts = make_parts
        self._column = column(self)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._column.count():
            pacer().build(self, self._filling)

    def _filling(self) -> Iterator[None]:
        parts = self._make_parts()
        holder = QWidget()
        layout = column(holder, spacing=4)
        for part in parts:
            layout.addWidget(part)
        self._column.addWidget(holder)
        put_in_tab_order([self, *parts])
        holder.show()
        yield
