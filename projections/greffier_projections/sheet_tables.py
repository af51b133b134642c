"""The sheets at two moments, side by side and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from greffier_domain import registry
from greffier_domain.names import fold
from greffier_domain.state import CharacterState
from greffier_domain.text import Language, Text, Words
from greffier_domain.world import World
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
        old, new = (_values(world.character(key), viewer, language) for world in (before, after))
        if rows := [Row(field, old.get(field, ABSENT), new.get(field, ABSENT)) for field in old | new]:
            tables.append(SheetTable(key, character.name, rows))
    return sorted(tables, key=lambda table: (fold(table.name), table.character))


def _values(character: CharacterState | None, viewer: Viewer, language: Language) -> dict[str, str]:
    if character is None or not viewer.sees_sheet(character):
        return {}
    return dict(_Speller(registry.words(character.system), language).rows(character.sheet.dump()))


@dataclass(frozen=True, slots=True)
class _Speller:
    words: Words
    language: Language

    def rows(self, sheet: dict[str, Any]) -> Iterator[tuple[str, str]]:
        for field, value in sheet.items():
            if isinstance(value, dict):
                yield from ((f"{self.spell(field)} › {inner}", text) for inner, text in self.rows(value))
            elif text := value if field == "notes" else self.spell(value):
                yield self.spell(field), text

    def spell(self, value: Any) -> str:
        match value:
            case bool():
                return (_YES if value else _NO)[self.language]
            case str() if value in self.words:
                return self.words[value][self.language]
            case list():
                return ", ".join(map(self.spell, value))
            case dict():
                rest = {field: inner for field, inner in value.items() if field != "name"}
                details = ", ".join(f"{field} {text}" for field, text in self.rows(rest))
                return f"{value.get('name', '')} {f'({details})' if details else ''}".strip()
        return str(value)
