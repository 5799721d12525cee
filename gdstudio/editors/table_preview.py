"""The dialog that shows a table's first rows and picks the x and y columns from it."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gdstudio.errors import InputError
from gdstudio.i18n import _, ngettext
from gdstudio.numerals import number_text
from gdstudio.tables import ENCODINGS, AmbiguousNumberError, Points, Table, parse_table, read_table

_ROWS_SHOWN = 50
_CELLS_SHOWN = 5_000
_POLL_MS = 20


@dataclass(frozen=True)
class _Outcome:
    table: Table | None
    columns: tuple[str, ...]
    result: Points | InputError


def _take_points(load: Callable[[], Table], columns: tuple[str, ...] | None) -> _Outcome:
    """Runs on the worker, so it touches no widget."""
    try:
        table = load()
    except InputError as error:
        return _Outcome(None, (), error)
    try:
        return _Outcome(table, columns or table.default_columns, table.points(columns))
    except InputError as error:
        return _Outcome(table, columns or table.default_columns, error)


def _summary(points: Points) -> str:
    """The ranges show at a glance whether 120.000 was read as was meant."""
    count = len(points.x)
    ready = ngettext("{count} point is ready.", "{count} points are ready.", count).format(count=count)
    ranges = _("x runs from {x_low} to {x_high}, and y from {y_low} to {y_high}.").format(
        x_low=number_text(points.x.min(), 8),
        x_high=number_text(points.x.max(), 8),
        y_low=number_text(points.y.min(), 8),
        y_high=number_text(points.y.max(), 8),
    )
    return f"{ready} {ranges}\n{points.notice}".strip()


class TablePreview(QDialog):
    """`source` is a file or pasted text. `chosen` carries the `Points` when the user accepts."""

    chosen = Signal(object)

    def __init__(self, source: Path | str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._source = source
        self._table: Table | None = None
        self._points: Points | None = None
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._pending: Future[_Outcome] | None = None
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._collect)

        self.setWindowTitle(source.name if isinstance(source, Path) else _("Pasted table"))
        self._form = QFormLayout()
        self._sheet = self._add_choice(_("Sheet"), self._change_source)
        self._encoding = self._add_choice(_("Encoding"), self._change_source)
        self._decimal = self._add_choice(_("Decimal mark"), self._choose_columns)
        self._x = self._add_choice(_("Column for x"), self._choose_columns)
        self._y = self._add_choice(_("Column for y"), self._choose_columns)
        _offer(self._encoding, ((_(name), code) for code, name in ENCODINGS.items()), None)
        self._decimal.addItem(_("As the table suggests"), None)
        self._decimal.addItem(_("Point: 1.500 is one and a half"), ".")
        self._decimal.addItem(_("Comma: 1,500 is one and a half"), ",")
        for box in (self._sheet, self._encoding, self._decimal):
            self._form.setRowVisible(box, False)

        self._rows = QTableWidget()
        self._rows.setAccessibleName(_("First rows of the table"))
        self._rows.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._rows.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self._rows.setTabKeyNavigation(False)
        self._rows.setWordWrap(False)
        self._rows.horizontalHeader().setMaximumSectionSize(30 * self.fontMetrics().averageCharWidth())
        self._rows.horizontalHeader().setMinimumSectionSize(12 * self.fontMetrics().averageCharWidth())
        self._rows.verticalHeader().setHighlightSections(False)

        self._message = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._message.setAccessibleName(_("Result of reading the table"))
        self._message.setFixedHeight(6 * self.fontMetrics().lineSpacing())

        buttons = QDialogButtonBox()
        self._use = buttons.addButton(_("Use these points"), QDialogButtonBox.ButtonRole.AcceptRole)
        self._use.setDefault(True)
        buttons.addButton(_("Cancel"), QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.addLayout(self._form)
        layout.addWidget(self._rows, stretch=1)
        layout.addWidget(self._message)
        layout.addWidget(buttons)
        self.resize(680, 560)
        self._read()

    def accept(self) -> None:
        if self._points is not None:
            super().accept()
            self.chosen.emit(self._points)

    def done(self, result: int) -> None:
        self._poll.stop()
        self._worker.shutdown(wait=False, cancel_futures=True)
        self._table = self._pending = None  # a closed dialog lives as long as its parent, and a table can be large
        super().done(result)

    def _add_choice(self, name: str, on_change: Callable[[], None]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        # A long column name must not widen the dialog.
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(30)
        box.activated.connect(on_change)
        label = QLabel(name, textFormat=Qt.TextFormat.PlainText)
        label.setBuddy(box)
        self._form.addRow(label, box)
        return box

    def _read(self) -> None:
        decimal = self._decimal.currentData()
        if isinstance(self._source, Path):
            sheet, encoding = self._sheet.currentData(), self._encoding.currentData()
            self._submit(partial(read_table, self._source, sheet=sheet, encoding=encoding, decimal=decimal), None)
        else:
            self._submit(partial(parse_table, self._source, decimal=decimal), None)

    def _choose_columns(self) -> None:
        if self._table is not None:
            columns = self._x.currentData(), self._y.currentData()
            table = partial(replace, self._table, decimal=self._decimal.currentData())
            self._submit(table, None if None in columns else columns)

    def _change_source(self) -> None:
        """Until the table is read again, the columns on offer are those of the old one."""
        self._table = None
        self._read()

    def _submit(self, load: Callable[[], Table], columns: tuple[str, ...] | None) -> None:
        if self._pending is not None:
            self._pending.cancel()
        self._pending = self._worker.submit(_take_points, load, columns)
        self._show_result(None, _("Reading the table…"))
        self._poll.start()

    def _collect(self) -> None:
        if self._pending is None or not self._pending.done():
            return
        self._poll.stop()
        outcome = self._pending.result()
        self._show_table(outcome.table, outcome.columns)
        result = outcome.result
        if isinstance(result, AmbiguousNumberError):
            self._form.setRowVisible(self._decimal, True)
        if isinstance(result, InputError):
            self._show_result(None, str(result))
        else:
            self._show_result(result, _summary(result))

    def _show_result(self, points: Points | None, message: str) -> None:
        self._points = points
        self._use.setEnabled(points is not None)
        self._message.setPlainText(message)

    def _show_table(self, table: Table | None, columns: tuple[str, ...]) -> None:
        self._table = table
        names = table.names if table else ()
        for box, column in zip_longest((self._x, self._y), columns):
            # Keep a choice that still waits for the other column.
            _offer(box, zip(names, names, strict=True), column if len(columns) == 2 else box.currentData() or column)
        if table is not None:
            _offer(self._sheet, zip(table.sheets, table.sheets, strict=True), table.sheet)
            self._form.setRowVisible(self._sheet, len(table.sheets) > 1)
            self._encoding.setCurrentIndex(self._encoding.findData(table.encoding))
            self._form.setRowVisible(self._encoding, table.encoding is not None)
            if table.depends_on_mark:
                self._form.setRowVisible(self._decimal, True)
        self._show_rows(names, table.head(min(_ROWS_SHOWN, _CELLS_SHOWN // len(names))) if table and names else {})

    def _show_rows(self, names: tuple[str, ...], head: dict[int, list[str]]) -> None:
        self._rows.clear()
        self._rows.setRowCount(len(head))
        self._rows.setColumnCount(len(names))
        self._rows.setHorizontalHeaderLabels(names)
        self._rows.setVerticalHeaderLabels([str(line) for line in head])
        chosen_font = self._rows.font()
        chosen_font.setBold(True)
        for row, cells in enumerate(head.values()):
            for column, text in enumerate(cells[: len(names)]):
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                if column in (self._x.currentIndex(), self._y.currentIndex()):
                    item.setFont(chosen_font)
                self._rows.setItem(row, column, item)
        self._rows.resizeColumnsToContents()


def _offer(box: QComboBox, choices: Iterable[tuple[str, str]], current: str | None) -> None:
    box.clear()
    for text, value in choices:
        box.addItem(text, value)
    box.setCurrentIndex(box.findData(current))
