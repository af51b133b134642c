"""The sheets at two moments, side by side and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from greffier_domain.journal.world import World
from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language, Text, Words
from greffier_projections.visibility import Viewer

ABSENT = "—"
_YES, _NO = Text("oui", "yes"), Text("non", "no")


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
    for key, character in (dict(before.characters()) | dict(after.characters())).items():
        old, new = (_sheet(world.character(key), viewer) for world in (before, after))
        if rows := list(_Speller(after.games.words(character.system), language).rows(old, new)):
            tables.append(SheetTable(key, viewer.mask(character.name), rows))
    return sorted(tables, key=lambda table: (fold(table.name), table.character))


def _sheet(character: CharacterState | None, viewer: Viewer) -> Json:
    return viewer.mask(character.sheet.dump()) if character and viewer.sees_sheet(character) else {}


@dataclass(frozen=True, slots=True)
class _Speller:
    words: Words
    language: Language

    def rows(self, old: Json, new: Json, group: str = "") -> Iterator[Row]:
        """A group of values shares one row, except that each value that changed gets its own."""
        for field in old | new:
            label, was, became = group + self.spell(field), old.get(field), new.get(field)
            if isinstance(was, dict) and isinstance(became, dict):
                same = {key: value for key, value in was.items() if became.get(key) == value}
                yield from self.rows({field: self.spell(same)}, {field: self.spell(same)}, group)
                changed = [{key: side[key] for key in side if key not in same} for side in (was, became)]
                yield from self.rows(changed[0], changed[1], f"{label} › ")
            elif self.spell(was) or self.spell(became):
                yield Row(label, self.spell(was) or ABSENT, self.spell(became) or ABSENT)

    def spell(self, value: Any) -> str:
        match value:
            case None:
                return ""
            case bool():
                return (_YES if value else _NO)[self.language]
            case str() if value in self.words:
                return self.words[value][self.language]
            case list():
                return ", ".join(map(self.spell, value))
            case {"name": str(name), **rest}:
                return f"{name} ({details})" if (details := self.spell(rest)) else name
            case dict():
                return ", ".join(f"{self.spell(key)} {text}" for key in value if (text := self.spell(value[key])))
        return str(value)
