"""Characters as a file that imports again."""

from collections.abc import Sequence
from typing import Any, Literal

import orjson

from greffier_domain.commands.importing import Listed
from greffier_domain.state import Shared
from greffier_domain.support.merge import merge
from greffier_domain.support.pacing import give_way
from greffier_domain.system import Pregen, System
from greffier_domain.text import Language, Text
from greffier_projections.rosters.cells import CellWriter
from greffier_projections.rosters.columns import NAME, OWNER, Column, Columns, columns_of
from greffier_projections.rosters.delimited import write_csv
from greffier_projections.rosters.details import ALIAS, FORMS, PREFIX, alias_cell, details_in
from greffier_projections.rosters.other_rows import name_cell
from greffier_projections.rosters.roster import checked
from greffier_projections.rosters.workbook import write_xlsx

TableFormat = Literal["csv", "xlsx"]
Format = Literal["csv", "xlsx", "json"]

_EXAMPLE = Text("Exemple", "Example")


def write_roster(
    characters: Sequence[Listed], game: System, format: Format, language: Language, shared: Shared | None = None
) -> bytes:
    """Each `owner` is written as it is given: a member's name, or their id."""
    if format == "json":
        listed = [
            {
                "name": each.name,
                "system": game.key,
                **({"player": each.owner} if each.owner else {}),
                **details_in(each),
                "sheet": each.sheet,
            }
            for each in characters
        ]
        return orjson.dumps({"characters": listed}, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    columns = columns_of(game, shared)
    return _table(characters, _offered(columns, characters), columns, format, language)


def write_template(game: System, format: TableFormat, language: Language, shared: Shared | None = None) -> bytes:
    """With a ready character for an example. A new character's gauges are full, so only their maximum is asked."""
    columns = columns_of(game, shared)
    examples = [_example(game, pregen, language) for pregen in game.pregens[:1]]
    if columns.outline:
        examples = [Listed(name=_EXAMPLE[language], sheet=columns.outline.example())]
    asked = [column for column in _offered(columns, examples) if column.field not in game.sheet.start_full]
    return _table(examples, asked, columns, format, language)


def _example(game: System, pregen: Pregen, language: Language) -> Listed:
    """What the sheet works out for itself stays blank, or it would outlive the values typed over the example."""
    whole = checked(game, {**merge({}, pregen.sheet), "name": pregen.name})
    return whole.but(sheet={field: value for field, value in whole.sheet.items() if field in pregen.sheet})


def _offered(columns: Columns, characters: Sequence[Listed]) -> list[Column]:
    """A map that has a column for each usual key needs its own only for the other keys. The rest may be blank."""
    optional = {OWNER.field, *FORMS, *(column.field for column in columns.all if column.key)}
    if columns.game.library:  # Until its rules are defined.
        optional |= columns.rare

    def is_offered(column: Column) -> bool:
        if columns.outline and column.field in columns.outline.fields:
            return columns.outline.needs(column.field, [each.sheet for each in characters])
        if column.field in columns.game.sheet.derived:
            return False
        is_usual = bool(column.key) or column.field not in optional
        return is_usual or any(_value(each, column, columns) for each in characters)

    return list(filter(is_offered, columns.all))


def _table(
    characters: Sequence[Listed], shown: list[Column], columns: Columns, format: TableFormat, language: Language
) -> bytes:
    writer = CellWriter(columns.words, language)

    def cell(character: Listed, column: Column) -> str | int:
        give_way()
        value = _value(character, column, columns)
        if column == NAME:
            return name_cell(value)
        if column.field == ALIAS and value:
            return alias_cell(value)
        return "" if value is None else writer.write(columns.form(column), value)

    header: list[str | int] = [columns.title(column)[language] for column in shown]
    rows = [header, *([cell(character, column) for column in shown] for character in characters)]
    return write_csv(rows, language) if format == "csv" else write_xlsx(rows, columns.words["characters"][language])


def _value(character: Listed, column: Column, columns: Columns) -> Any:
    if column.field in FORMS:
        return details_in(character).get(column.field.removeprefix(PREFIX))
    if columns.outline and column.field in columns.outline.fields:
        return columns.outline.cell(column.field, character.sheet)
    value: Any = {NAME: character.name, OWNER: character.owner}.get(column, character.sheet.get(column.field))
    if value is None or columns.forms[column.field].kind != "map":
        return value
    if column.key:
        return value.get(column.key)
    return {key: item for key, item in value.items() if Column(column.field, key) not in columns.all}
