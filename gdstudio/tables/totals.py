"""Rows that sum up other rows, and so are not points."""

import re

import numpy as np
from numpy.typing import NDArray

from gdstudio.tables.grid import Floats, Grid

_TOTAL = r"(grand |gran |sub-?)?total(s|es)?( general)?|(общий |промежуточный )?ито(г|го|ги)|всего"
_STATISTIC = r"sum|suma|сумма|mean|average|avg|median|media|mediana|promedio|среднее|медиана"
_TOTAL_LABEL = re.compile(rf"({_TOTAL}) ?[:.]?", re.IGNORECASE)
_CLOSING_LABEL = re.compile(rf"({_TOTAL})\b.*|({_STATISTIC}) ?[:.]?", re.IGNORECASE)
_ROWS_SEARCHED = 1_000
# Fewer rows can add up to the next one by chance: 1, 2, 3, 6.
_FEWEST_SUMMED = 4


def find_totals(grid: Grid, start: int, values: Floats, usable: NDArray[np.bool]) -> list[int]:
    """Positions in `values`, whose first entry is row `start` of the grid."""
    rows = range(values.shape[1])[-_ROWS_SEARCHED:]
    texts = {row: [cell for cell in grid.cells(start + row) if isinstance(cell, str)] for row in rows}

    totals = {row for row in rows if any(map(_TOTAL_LABEL.fullmatch, texts[row]))}
    if 3 * len(totals) > len(rows) + 1:
        totals.clear()  # so frequent a label is a category
    closing = {row for row in rows if any(map(_CLOSING_LABEL.fullmatch, texts[row]))}
    last_point = max((row for row in rows if usable[row] and row not in closing), default=-1)
    categories = {text for row in closing if row < last_point for text in texts[row] if _CLOSING_LABEL.fullmatch(text)}
    totals |= {row for row in closing if row > last_point >= 0 and categories.isdisjoint(texts[row])}

    if not totals and last_point >= _FEWEST_SUMMED:
        last = values[:, last_point]
        with np.errstate(over="ignore", invalid="ignore"):
            sums = np.array([column[:last_point].sum(where=usable[:last_point]) for column in values])
            if last.all() and np.allclose(sums, last, rtol=1e-9, atol=0):
                totals.add(last_point)
    return sorted(totals)
