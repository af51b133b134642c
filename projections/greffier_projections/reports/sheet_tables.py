"""The sheets at two moments, side by side and in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language
from greffier_projections.reports.defined_sheets import regrouped
from greffier_projections.views.erased import character_name
from greffier_projections.views.formatting import ABSENT, ValueFormatter
from greffier_projections.visibility import Viewer


@dataclass(frozen=True, slots=True)
class Row:
    field: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class SheetTable:
    character: str
    name: str
    rows: list[Row]


def sheet_tables(before: World, after: World, viewer: Viewer, language: Language) -> list[SheetTable]:
    """In dictionary order. A sheet that was hidden from the viewer at one moment is absent at that moment."""
    tables = []
    known = ((key, found) for world in (before, after) for key, found in world.characters() if viewer.knows(found))
    for key, character in dict(known).items():
        formatter = ValueFormatter(after.games.words(character.system), language)
        old, new = (_sheet(world, key, viewer, formatter) for world in (before, after))
        if rows := list(_rows(formatter, old, new)):
            tables.append(SheetTable(key, character_name(viewer.name_of(character), language), rows))
    return sorted(tables, key=lambda table: (fold(table.name), table.character))


def _sheet(world: World, key: str, viewer: Viewer, formatter: ValueFormatter) -> Json:
    character = world.character(key)
    if not (character and viewer.sees_sheet(character)):
        return {}
    sheet, shared = viewer.mask(character.sheet.dump()), world.play.systems.get(character.system)
    library = world.games.needed(character.system).library
    if library and shared and (fields := library.sheet_fields(shared, sheet)) is not None:
        return regrouped(sheet, fields, formatter)
    return sheet


def _rows(formatter: ValueFormatter, old: Json, new: Json, group: str = "") -> Iterator[Row]:
    """A group of values shares one row, except that each value that changed gets its own."""
    in_words = formatter.format
    for field in old | new:
        label, was, became = group + in_words(field), old.get(field), new.get(field)
        if isinstance(was, dict) and isinstance(became, dict):
            same = {key: value for key, value in was.items() if became.get(key) == value}
            yield from _rows(formatter, {field: in_words(same)}, {field: in_words(same)}, group)
            changed = [{key: side[key] for key in side if key not in same} for side in (was, became)]
            yield from _rows(formatter, changed[0], changed[1], f"{label} › ")
        elif in_words(was) or in_words(became):
            yield Row(label, in_words(was) or ABSENT, in_words(became) or ABSENT)
