"""What the lecturer has drawn over the scene, and the tool in hand."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from PySide6.QtCore import QObject, QPointF, QRectF, Signal

from gdstudio.plotting.frame import Frame
from gdstudio.session.session import Session

Tool: TypeAlias = Literal["pointer", "pen"]


@dataclass
class PenStroke:
    """A line, with what lay under it when it was drawn, so that it can follow that to another size or zoom."""

    # The pane that it began on. Without one, it belongs to the whole picture.
    pane: str | None
    # That pane's rectangle, or the picture's, in its own pixels. So are the points.
    ground: QRectF
    # Which of the pane's plots it began on, and that plot's frame.
    plot: int = 0
    frame: Frame | None = None
    points: list[QPointF] = field(default_factory=list)


class Drawing(QObject):
    """It outlives a change of screens, and is wiped with the scene."""

    tool_changed = Signal()
    wiped = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.tool: Tool | None = None
        self.strokes: list[PenStroke] = []
        self._session = session
        self._scene = session.document.index
        session.changed.connect(self._follow_scene)
        session.opened.connect(self.wipe)

    def toggle(self, tool: Tool) -> None:
        self.tool = None if tool == self.tool else tool
        self.tool_changed.emit()

    def wipe(self) -> None:
        self.strokes = []
        self.wiped.emit()

    def _follow_scene(self) -> None:
        if self._scene != self._session.document.index:
            self._scene = self._session.document.index
            self.wipe()
