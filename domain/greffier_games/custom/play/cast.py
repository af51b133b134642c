"""The sheets that an action reads: those of a table, or samples."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from greffier_domain.clocks import open_clocks
from greffier_domain.fights import ruled_conditions
from greffier_domain.state import CharacterState
from greffier_domain.table import Table
from greffier_games.custom.rules.definition import Kind
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.reader import Reader
from greffier_games.custom.sheets.sheet import Sheet
from greffier_games.custom.sheets.values import SheetValues


class Cast(Protocol):
    @property
    def book(self) -> Rulebook: ...

    def reader(self, character: str) -> Reader: ...

    def shared(self, kind: Kind) -> str | None:
        """The sheet of that shared kind, if there is one."""

    def is_hidden(self, character: str) -> bool: ...

    def clocks(self) -> Mapping[str, int]:
        """Those of the table that are not secret, with their values."""


@dataclass(frozen=True, slots=True)
class AtTable:
    book: Rulebook
    table: Table

    def reader(self, character: str) -> Reader:
        conditions = ruled_conditions(self.table, character) if self.book.conditions else ()
        return Reader(self.book, self.table.sheet(character, Sheet), conditions)

    def shared(self, kind: Kind) -> str | None:
        """The only one on stage that is not hidden. Whether a hidden one is of that kind is a secret."""
        sheets = (
            (key, each.sheet) for key, each in self.table.all(CharacterState) if each.is_shared and not each.offstage
        )
        found = [key for key, sheet in sheets if isinstance(sheet, Sheet) and sheet.kind == kind.name]
        return found[0] if len(found) == 1 else None

    def is_hidden(self, character: str) -> bool:
        return self.table.character(character).hidden

    def clocks(self) -> Mapping[str, int]:
        return {clock.name: clock.value for clock in open_clocks(self.table)}


@dataclass(frozen=True, slots=True)
class Samples:
    """A character that is not among the `sheets` is blank. A shared one goes by its kind's name."""

    book: Rulebook
    sheets: Mapping[str, SheetValues]

    def reader(self, character: str) -> Reader:
        return Reader(self.book, self.sheets.get(character) or SheetValues(), ())

    def shared(self, kind: Kind) -> str:
        return kind.name

    def is_hidden(self, character: str) -> bool:
        return False

    def clocks(self) -> Mapping[str, int]:
        return {}
