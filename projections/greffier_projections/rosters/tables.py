"""A table with one character per row, or per column."""

from collections.abc import Iterable

from greffier_domain import limits
from greffier_domain.commands.importing import Listed
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold, require_distinct
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_projections.rosters.cells import CellReader, out_of
from greffier_projections.rosters.columns import NAME, Column
from greffier_projections.rosters.details import ALIAS, FORMS, PREFIX, RosterDetails, alias_in
from greffier_projections.rosters.grid import Row
from greffier_projections.rosters.header import Header, letter
from greffier_projections.rosters.other_rows import OtherRows, name_in
from greffier_projections.rosters.outline import key
from greffier_projections.rosters.problems import (
    ABOVE_HEADER,
    BEFORE_HEADER,
    PAST_HEADER,
    TWO_VALUES,
    UNCLEAR_SECRECY,
    excerpt,
    filled,
    together,
)
from greffier_projections.rosters.roster import Item, Roster
from greffier_projections.rosters.unclear_cells import UnclearCells

_ONLY_A_NAME = Text(
    "{place} ({name}) ne donne qu’un nom. Si c’est un titre ou une note, et non un personnage, retirez-la.",
    "{place} ({name}) gives only a name. If it is a heading or a note, and not a character, remove it.",
)


def read_table(rows: Iterable[Row], header: Header, roster: Roster) -> None:
    header = header.following(roster.chosen)
    other_rows, unclear, faults = OtherRows(header), UnclearCells(header, may_update=roster.may_update), []
    if misspelt := unclear.misspelt_needs():
        roster.questions += misspelt
        return
    header.check(may_be_partial=roster.may_update)
    for row in rows:
        give_way()
        if header.is_repeated_by(row):
            continue
        below = row.number > header.row.number
        if warning := other_rows.warning_for(row):
            roster.warnings += [warning] if len(roster.warnings) < limits.ROSTER_ROWS else []
            continue
        if not below and len(row.cells.keys() & header.known.keys()) < 2:
            continue  # A title would make a whole character, in a game that needs only a name.
        try:
            item = _item(unclear.settled(row), header, roster)
        except Refused as fault:
            faults += [fault] if below else []
        else:
            roster.add(item)
            other_rows.count(row)
            if header.columns.outline and isinstance(item, Listed) and len(row.cells) == 1:
                roster.warnings.append(filled(_ONLY_A_NAME, place=header.place(row), name=item.name))
            if not below:  # Sorting a whole sheet moves its header down among the characters.
                faults.append(header.locate(_before(header), row))
        if len(faults) == limits.ROSTER_FAULTS:
            break
    roster.questions += unclear.questions()
    if faults and not roster.questions:  # An answer may mend a row.
        raise together(faults)


def _before(header: Header) -> Refused:
    at = header.row.number
    return BEFORE_HEADER(header=letter(at)) if header.is_turned else ABOVE_HEADER(header=at)


def _item(row: Row, header: Header, roster: Roster) -> Item:
    data: Json = {}
    for at in row.cells:
        try:
            _take(data, row, at, header)
        except Refused as cause:
            raise header.locate(cause, row, at) from None
    try:
        return roster.item({field: data[field] for field in data if field not in FORMS}, _details(data, roster))
    except Refused as cause:
        raise header.locate(cause, row, _blame(cause, data, header)) from None


def _details(data: Json, roster: Roster) -> RosterDetails:
    try:
        return roster.details({field.removeprefix(PREFIX): data[field] for field in data if field in FORMS})
    except Refused as cause:
        cause.field = f"{PREFIX}{cause.field}"
        raise


def _take(data: Json, row: Row, at: int, header: Header) -> None:
    cell, column = row.cells[at], header.known.get(at)
    if isinstance(cell, Refusal):
        if column or at == 0:
            raise cell()
    elif column is None:
        if at > max(header.titles):
            raise PAST_HEADER(value=excerpt(cell))
        if header.could_publish(at, cell):
            raise UNCLEAR_SECRECY()
    else:
        for field, value in _values(cell, column, header).items():
            if header.columns.forms[field].kind == "map":
                require_distinct([*data.get(field, ()), *value])
                data[field] = data.get(field, {}) | value
            elif data.setdefault(field, value) != value:
                raise TWO_VALUES(value=excerpt(cell))


def _values(cell: str, column: Column, header: Header) -> Json:
    """By field. "7/10" gives two."""
    columns = header.columns
    if column == NAME:
        return {NAME.field: name_in(cell)}
    if column.field == ALIAS:
        return {ALIAS: alias_in(cell)}
    for gauge in columns.maxima.items():
        if column.field in gauge and (both := out_of(cell)):
            return dict(zip(gauge, both, strict=True))
    value = CellReader(columns.words, columns.synonyms).read(columns.form(column), cell)
    return {} if value is None else {column.field: {column.key: value} if column.key else value}


def _blame(cause: Refused, data: Json, header: Header) -> int:
    """The column of the field that the model refused. The cause keeps only the part of its path inside that cell."""
    if header.columns.outline and (at := _blame_in_outline(cause, data, header)):
        return at
    field, _, inside = (cause.field or "").partition(".")
    if Column(field) not in header.known.values():  # A gauge may have come from its maximum's cell.
        field = header.columns.game.sheet.start_full.get(field, field)
    candidates = {column.key: at for at, column in header.known.items() if column.field == field}
    if inside in candidates or not inside:
        cause.field = None if candidates else cause.field
        return candidates.get(inside or None) or min(candidates.values(), default=0)
    index = inside.partition(".")[0]
    item = data[field][int(index)] if isinstance(data.get(field), list) and index.isdecimal() else inside
    cause.field = excerpt(item.get("name", inside) if isinstance(item, dict) else item)
    return candidates.get(None, 0)


def _blame_in_outline(cause: Refused, data: Json, header: Header) -> int | None:
    """A column is named by its path, which is that of the fault or leads to it."""
    path = f"{key((cause.field or '',))}."
    places = {column.field: at for at, column in header.known.items() if path.startswith(f"{column.field}.")}
    if not places or (field := max(places, key=lambda each: (each in data, len(each)))) in FORMS:
        return None
    records = data[field] if isinstance(data.get(field), list) else []
    names = (each["name"] for each in records if fold(path).startswith(fold(f"{key((field, each['name']))}.")))
    cause.field = excerpt(max(names, key=len, default="")) or None
    return places[field]
