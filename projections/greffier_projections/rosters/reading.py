"""From a file's bytes to characters. The content decides the format: a name or a media type is too often wrong."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.refusals import Refusal
from greffier_domain.text import Text
from greffier_projections.rosters.columns import NAME, Column, Columns
from greffier_projections.rosters.decoding import Encoding, decode
from greffier_projections.rosters.delimited import SEPARATORS, read_rows
from greffier_projections.rosters.documents import read_document
from greffier_projections.rosters.grid import Row, turned
from greffier_projections.rosters.header import Header
from greffier_projections.rosters.problems import (
    NO_HEADER,
    NO_HEADER_OF_TWO,
    NOBODY,
    OTHER_FORMAT,
    OVER_LIMIT,
    SEVERAL_TABS,
    excerpt,
    in_row,
)
from greffier_projections.rosters.questions import Question
from greffier_projections.rosters.roster import Roster
from greffier_projections.rosters.tables import read_table
from greffier_projections.rosters.workbook import read_tabs

_ZIP = b"PK\x03\x04"
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_JSON = re.compile(r"\s*(\{|\[\s*[\[{\]])")
_EXAMPLES = 3
_MOST_TURNED_ROWS = limits.ROSTER_HEADER_ROWS + limits.ROSTER_COLUMNS


class _Table(NamedTuple):
    header: Header
    rows: Callable[[], Iterable[Row]]


def read_roster(raw: bytes, roster: Roster, encoding: Encoding | None = None) -> Roster:
    """Fills `roster`, and gives it back."""
    if raw.startswith(_OTHER_FORMATS):
        raise OTHER_FORMAT()
    if raw.startswith(_ZIP):
        _from_workbook(raw, roster)
    elif isinstance(decoded := decode(raw, encoding), Question):
        roster.questions.append(decoded)
    else:
        _from_text(decoded, roster)
    if not (roster.characters or roster.matched or roster.questions):
        raise NOBODY()
    return roster


def _from_text(text: str, roster: Roster) -> None:
    """The separator is the one that makes the best header."""
    if _JSON.match(text):
        read_document(text, roster)
    elif text.strip():
        columns = roster.columns
        tables = (_table(partial(read_rows, text, sign), columns) for sign in SEPARATORS)
        _read(_best(tables), columns, roster)


def _from_workbook(raw: bytes, roster: Roster) -> None:
    columns = roster.columns
    tables = {title: table for title, rows in read_tabs(raw).items() if (table := _table(rows.copy, columns))}
    peopled = {title: table for title, table in tables.items() if _is_peopled(table, may_be_partial=False)}
    if roster.may_update and not peopled:
        peopled = {title: table for title, table in tables.items() if _is_peopled(table, may_be_partial=True)}
    if len(peopled) > 1:
        raise SEVERAL_TABS(tabs=excerpt(", ".join(peopled)))
    _read(_best((peopled or tables).values()), columns, roster)


def _is_peopled(table: _Table, *, may_be_partial: bool) -> bool:
    header = table.header
    is_enough = NAME.field not in header.missing if may_be_partial else not header.missing
    return is_enough and any(row.number > header.row.number for row in table.rows())


def _best(tables: Iterable[_Table | None]) -> _Table | None:
    return max(filter(None, tables), key=lambda table: table.header.score, default=None)


def _read(table: _Table | None, columns: Columns, roster: Roster) -> None:
    if table is None and columns.outline:
        others = [columns.title(Column(field)) for field in islice(columns.outline.fields, _EXAMPLES)]
        others = others or [columns.title(Column("notes"))]
        raise NO_HEADER_OF_TWO(rows=limits.ROSTER_HEADER_ROWS, name=columns.title(NAME), others=others)
    if table is None:
        needed = [columns.title(Column(field)) for field in columns.required]
        raise NO_HEADER(rows=limits.ROSTER_HEADER_ROWS, game=columns.game.title, needed=needed)
    read_table(table.rows(), table.header, roster)


def _table(rows: Callable[[], Iterable[Row]], columns: Columns) -> _Table | None:
    """With one character per row, unless the first columns name more fields than any row does."""
    header = Header.among(rows(), columns)
    upright = _Table(header, rows) if header else None
    if header and not header.missing and len(columns.required) > 1:
        return upright
    first = list(islice(rows(), _MOST_TURNED_ROWS + 1))
    across = Header.among(turned(first), columns, is_turned=True)
    if across and NAME.field in across.missing:
        first = _with_its_corner(first, across)
        across = Header.among(turned(first), columns, is_turned=True)
    return _best([upright, _Table(across, partial(_turned_whole, first)) if across else None])


def _with_its_corner(rows: list[Row], header: Header) -> list[Row]:
    """The cell before the names is often left empty."""
    at, above = header.row.number, [row for row in rows if row.number < min(header.known)]
    if not above or at in above[-1].cells:
        return rows
    return [Row(row.number, {at: NAME.field, **row.cells}) if row is above[-1] else row for row in rows]


def _turned_whole(rows: list[Row]) -> Iterator[Row]:
    if len(rows) > _MOST_TURNED_ROWS:
        raise OVER_LIMIT(limit=_MOST_TURNED_ROWS, what=Text("lignes", "rows"))
    for row in rows:
        if isinstance(broken := row.cells.get(0), Refusal):
            raise in_row(broken(), row.number)
    return turned(rows)
