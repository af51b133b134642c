"""Checking a workbook as a zip of XML files, before any cell is loaded."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string

from greffier_domain import limits
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_projections.rosters.problems import OVER_LIMIT

_ROW = re.compile(rb"""<(?:\w+:)?row(?=[\s/>])(?:[^<>]*?\sr=["']([0-9]{1,12}))?""")
_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_COLUMN = re.compile(rb"""<[^<>]*?\sr=["']([A-Z]{1,3})[0-9]""")
_FORMULA = re.compile(rb"[<:]f[\s/>]")
_PIECE_BYTES = 2 * limits.KIB


class Archive(ZipFile):
    """Opening one refuses a workbook that is too large."""

    def __init__(self, raw: bytes) -> None:
        super().__init__(io.BytesIO(raw))
        self._raw = raw
        # zipfile reads no further than the size that a member declares.
        if sum(member.file_size for member in self.infolist()) > limits.ROSTER_UNPACKED_BYTES:
            what = Text("octets une fois décompressé", "bytes once unpacked")
            raise OVER_LIMIT(limit=limits.ROSTER_UNPACKED_BYTES, what=what)
        cells, self.may_have_formulas = 0, False
        for xml in self._visible_tabs():
            for more in _cells_by_row(xml):
                require_few_cells(cells := cells + more)
            # These patterns see nothing in UTF-16, whose cells are counted only as they are built.
            self.may_have_formulas |= b"\0" in xml or _FORMULA.search(xml) is not None

    def book(self, *, with_formulas: bool) -> Workbook:
        """Its cells hold either their formulas or the results."""
        reader = self._reader(with_formulas)
        reader.read()
        return reader.wb

    def open(self, *args: Any, **options: Any) -> IO[bytes]:
        return _PacedFile(super().open(*args, **options).read())

    def _reader(self, with_formulas: bool) -> ExcelReader:
        reader = ExcelReader(io.BytesIO(self._raw), read_only=True, data_only=not with_formulas, keep_links=False)
        reader.archive = self
        return reader

    def _visible_tabs(self) -> Iterator[bytes]:
        reader = self._reader(with_formulas=False)
        reader.read_manifest()
        reader.read_workbook()
        for tab, part in reader.parser.find_sheets():
            if tab.state == "visible" and part.target in self.NameToInfo:
                yield self.read(part.target)


class _PacedFile(io.BytesIO):
    """openpyxl's loops cannot be entered, but each of them comes back for more XML."""

    def read(self, size: int | None = -1) -> bytes:
        give_way()
        return super().read(size and min(size, _PIECE_BYTES))


def require_few_cells(cells: int) -> None:
    if cells > limits.ROSTER_CELLS:
        raise OVER_LIMIT(limit=limits.ROSTER_CELLS, what=Text("cases, même vides", "cells, even empty"))


def _cells_by_row(xml: bytes) -> Iterator[int]:
    """A row reaches as far as its last cell, and one that is empty or left out counts for one."""
    reached = 0
    for row, following in pairwise(chain(_ROW.finditer(xml), [None])):
        give_way()
        assert row
        found = _CELL.finditer(xml, row.end(), following.start() if following else len(xml))
        cells = list(islice(found, limits.ROSTER_CELLS + 1))
        last = _COLUMN.match(xml, cells[-1].start()) if cells else None
        skipped = max(int(row[1] or 0) - reached - 1, 0)
        reached += skipped + 1
        yield skipped + max(1, len(cells), column_index_from_string(last[1].decode()) if last else 0)
