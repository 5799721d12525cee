"""The rows of a text file or a sheet, before anything is known about their meaning."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gdstudio.tables.cells import Cell, Mark

Floats = NDArray[np.float64]


class Grid(ABC):
    line_numbers: NDArray[np.intp]
    """Each row's number as an editor or a spreadsheet shows it."""
    usual_mark: Mark | None = None
    """The decimal mark that this kind of file has, unless its numbers show another."""
    keeps_empty_cells = True
    """False where cells are parted by runs of spaces, so that a gap shifts the cells after it."""

    def __len__(self) -> int:
        return len(self.line_numbers)

    @abstractmethod
    def cells(self, row: int) -> list[Cell]:
        """The row's cells, without spaces around them."""

    @abstractmethod
    def plain_numbers(self, start: int, width: int, columns: Sequence[int], mark: Mark | None) -> Floats:
        """Read `columns` in bulk from row `start` on. A cell that needs a closer look is not finite."""

    def commented_names(self, width: int) -> list[str]:
        """The names of `width` columns, if a comment above the rows gives them."""
        return []

    def starts_quoted(self, row: int) -> bool:
        return False


def fits(cells: Sequence[Cell], width: int, keeps_empty_cells: bool) -> bool:
    """Whether the cells of a row can be matched to the columns."""
    if len(cells) < width:
        return keeps_empty_cells
    return all(cell == "" for cell in cells[width:])
