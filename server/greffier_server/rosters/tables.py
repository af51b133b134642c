"""A table with one character per row."""

from collections.abc import Iterable

from greffier_domain import limits
from greffier_domain.commands.characters import Listed
from greffier_domain.merge import Json
from greffier_domain.names import DUPLICATE_NAME, fold
from greffier_domain.refusals import Refusal, Refused
from greffier_server.rosters.cells import CellReader
from greffier_server.rosters.grid import Row
from greffier_server.rosters.header import Header
from greffier_server.rosters.problems import ABOVE_HEADER, PAST_HEADER, excerpt, in_row, together
from greffier_server.rosters.roster import Roster, checked


def read_table(rows: Iterable[Row], header: Header) -> Roster:
    header.check()
    roster, faults, used = Roster(), [], set[int]()
    for row in rows:
        if row.cells == header.row.cells:
            continue
        below = row.number > header.row.number
        try:
            character = _character(row, header)
        except Refused as fault:
            faults += [fault] if below else []
        else:
            roster.add(character)
            used.update(row.cells)
            if not below:  # Sorting a whole sheet moves its header down among the characters.
                faults.append(in_row(ABOVE_HEADER(header=header.row.number), row.number))
        if len(faults) == limits.ROSTER_FAULTS:
            break
    if faults:
        raise together(faults)
    roster.warnings += header.ignored(used)
    return roster


def _character(row: Row, header: Header) -> Listed:
    data: Json = {}
    for at in row.cells:
        try:
            _take(data, row, at, header)
        except Refused as cause:
            raise header.locate(cause, row, at) from None
    try:
        return checked(header.columns.game, data)
    except Refused as cause:
        raise header.locate(cause, row, _blame(cause, data, header)) from None


def _take(data: Json, row: Row, at: int, header: Header) -> None:
    cell, column = row.cells[at], header.known.get(at)
    if isinstance(cell, Refusal):
        if column or at == 0:
            raise cell()
    elif column is None:
        if at > max(header.titles):
            raise PAST_HEADER(value=excerpt(cell))
    else:
        value = CellReader(header.columns.words).read(header.columns.form(column), cell)
        if header.columns.forms[column.field].kind != "map":
            data[column.field] = value
            return
        gathered = data.setdefault(column.field, {})
        for key, item in ({column.key: value} if column.key else value).items():
            if fold(key) in map(fold, gathered):
                raise DUPLICATE_NAME(name=key)
            gathered[key] = item


def _blame(cause: Refused, data: Json, header: Header) -> int:
    """The column of the field that the model refused. The cause keeps only the part of its path inside that cell."""
    field, _, inside = (cause.field or "").partition(".")
    candidates = {column.key: at for at, column in header.known.items() if column.field == field}
    if inside in candidates or not inside:
        cause.field = None if candidates else cause.field
        return candidates.get(inside or None) or min(candidates.values(), default=0)
    index = inside.partition(".")[0]
    item = data[field][int(index)] if isinstance(data.get(field), list) and index.isdecimal() else inside
    cause.field = excerpt(item.get("name", inside) if isinstance(item, dict) else item)
    return candidates.get(None, 0)
