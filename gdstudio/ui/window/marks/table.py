"""The marks as a table: a row for each hand-in."""

from typing import TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableView

from gdstudio.analysis.marking.marks import Marks, Row
from gdstudio.common.i18n import _
from gdstudio.common.numerals import number_text
from gdstudio.lesson.homework.assignment import task_scenes
from gdstudio.plotting.look import Look
from gdstudio.ui.controls.widgets import tooltip

_Index: TypeAlias = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole

_STUDENT = 0
_TOTAL = 1
_DIGITS = 6
_WIDEST_ID = 220


class _Model(QAbstractTableModel):
    """The student, the total, each task, and the remarks."""

    def __init__(self, marks: Marks, look: Look, parent: QTableView) -> None:
        super().__init__(parent)
        self._theme = look.theme
        self.rows = list(marks.rows)
        self._in_order = marks.rows
        # By their columns.
        self.scenes = dict(enumerate(task_scenes(marks.lesson), start=_TOTAL + 1))
        total = _("Total of {marks}").format(marks=number_text(marks.out_of, _DIGITS))
        self._headings = [_("Student"), total, *map(str, self.scenes.values()), _("Remarks")]

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        return self._headings[section] if role == _Role.DisplayRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        is_number = column == _TOTAL or column in self.scenes
        side = Qt.AlignmentFlag.AlignHCenter if is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        row = self.rows[index.row()]
        column = index.column()
        if role == _Role.DisplayRole:
            return self._text(row, column)
        if role == _Role.TextAlignmentRole:
            return self._alignment(column)
        if role == _Role.ToolTipRole:
            return tooltip(row.all_remarks or row.file)
        if role == _Role.ForegroundRole:
            mark = row.marks.get(self.scenes.get(column, 0))
            return QColor(self._theme.danger if row.refusal or (mark and not mark.right) else self._theme.ink)
        return None

    def _text(self, row: Row, column: int) -> str:
        if column == _STUDENT:
            return row.student
        if column == _TOTAL:
            return number_text(row.total, _DIGITS)
        if scene := self.scenes.get(column):
            return number_text(row.earned(scene), _DIGITS) if scene in row.marks else "–"
        # The file's long name would push the reason out of sight.
        return f"{row.refusal} ({row.file})" if row.refusal else row.all_remarks

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        def key(place: int) -> float:
            row = self._in_order[place]
            if column == _STUDENT:
                return place
            if column == _TOTAL:
                return row.total
            return row.earned(self.scenes[column]) if column in self.scenes else not row.all_remarks

        places = sorted(range(len(self.rows)), key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        self.beginResetModel()
        self.rows = [self._in_order[place] for place in places]
        self.endResetModel()


class MarksTable(QTableView):
    """A click on a heading sorts it. A dash is a missing response."""

    def __init__(self, marks: Marks, look: Look) -> None:
        super().__init__()
        self.setObjectName("marks")
        self.setAccessibleName(_("Marks"))
        self._model = _Model(marks, look, self)
        self.setModel(self._model)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(look.px(24))
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(50)
        header.setMinimumSectionSize(look.px(38))
        header.setHighlightSections(False)
        self.resizeColumnsToContents()
        self.setColumnWidth(_STUDENT, min(self.columnWidth(_STUDENT) + look.px(24), look.px(_WIDEST_ID)))
        self.setColumnWidth(_TOTAL, self.columnWidth(_TOTAL) + look.px(16))
        self.setColumnWidth(self._model.columnCount() - 1, look.px(160))
        header.setStretchLastSection(True)
        header.setSortIndicator(_STUDENT, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self._model.modelReset.connect(self._choose_first)
        self._choose_first()

    def _choose_first(self) -> None:
        self.setCurrentIndex(self._model.index(0, _STUDENT))

    @property
    def chosen_row(self) -> Row:
        return self._model.rows[max(0, self.currentIndex().row())]

    @property
    def chosen_scene(self) -> int | None:
        return self._model.scenes.get(self.currentIndex().column())
