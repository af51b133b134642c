"""xlsx workbooks, in and out. openpyxl parses through defusedxml whenever that is installed."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import range_boundaries

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_domain.support.pacing import give_way
from greffier_projections.rosters.archive import Archive, require_few_cells
from greffier_projections.rosters.grid import Cell, Row, tidy
from greffier_projections.rosters.problems import A_DATE, MERGED, NO_RESULT, OTHER_FORMAT, OVER_LIMIT
from greffier_projections.rosters.roster import TOO_LONG

_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)""")
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\\.')
_WIDEST_COLUMN = 50


def read_tabs(raw: bytes) -> dict[str, list[Row]]:
    """The visible tabs, by title."""
    try:
        with Archive(raw) as archive:
            return _Reading(archive).tabs()
    except Refused:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise OTHER_FORMAT() from error


class _Reading:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        # One view has the formulas and the other their results, and it takes both to see that a result is missing.
        self._results = archive.book(with_formulas=False)
        self._formulas = archive.book(with_formulas=True) if archive.may_have_formulas else None
        self._cells = self._letters = 0

    def tabs(self) -> dict[str, list[Row]]:
        visible = [tab for tab in self._results.worksheets if tab.sheet_state == "visible"]
        return {tab.title: self._with_merges(tab, list(self._rows(tab))) for tab in visible}

    def _rows(self, tab: Any) -> Iterator[Row]:
        results, formulas = (
            (_every_row(tab), _every_row(self._formulas[tab.title])) if self._formulas else tee(_every_row(tab))
        )
        for number, (row, typed) in enumerate(zip(results, formulas, strict=True), 1):
            give_way()
            self._cells += len(row) or 1
            require_few_cells(self._cells)
            cells = {at: found for at, pair in enumerate(zip(row, typed, strict=True), 1) if (found := _cell(*pair))}
            self._letters += sum(len(cell) for cell in cells.values() if isinstance(cell, str))
            if self._letters > limits.ROSTER_BYTES:
                raise OVER_LIMIT(limit=limits.ROSTER_BYTES, what=TOO_LONG)
            if cells:
                yield Row(number, cells)

    def _with_merges(self, tab: Any, rows: list[Row]) -> list[Row]:
        """Read-only mode hides merges, and the full mode would build every cell of one, however vast."""
        by_number = {row.number: row.cells for row in rows}
        for merge in _MERGE.findall(self._archive.read(tab._worksheet_path)):
            give_way()
            left, top, right, bottom = (bound or 0 for bound in range_boundaries(merge.decode()))
            if left in by_number.get(top, ()):
                if right > left:
                    by_number[top][left + 1] = MERGED
                if bottom > top and top + 1 in by_number:
                    by_number[top + 1][left] = MERGED
        return rows


def _every_row(tab: Any) -> Any:
    tab.reset_dimensions()  # Some programs declare too few rows.
    return tab.rows


def _cell(cell: Any, typed: Any) -> Cell:
    value = cell.value
    if value is None:
        return NO_RESULT if typed.data_type == "f" and cell.data_type != "str" else ""
    if cell.data_type == "e":
        return NO_RESULT
    if isinstance(value, str | bool):
        return tidy(str(value).replace("_x000D_", "\r"))
    if not isinstance(value, int | float):
        return A_DATE
    if "%" in _LITERAL_IN_FORMAT.sub("", cell.number_format):
        return f"{value * 100:.12g} %"
    return f"{value:.15g}"


def write_xlsx(rows: Iterable[Sequence[str | int]], title: str) -> bytes:
    book = Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = title, "B2"
    for row in rows:
        give_way()
        tab.append([None if value == "" else value for value in row])
    for column in tab.columns:
        give_way()
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column) + 3
        tab.column_dimensions[column[0].coordinate[:-1]].width = min(width, _WIDEST_COLUMN)
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"  # Or "=1+1" would be stored as a formula.
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
