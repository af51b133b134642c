"""Les Vertus: falling short of one, and faire amende honorable."""

from typing import Annotated

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta
from greffier_domain.events import SheetEvent
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import Between, CharacterId, Name, Reason
from greffier_games.arthurian.gifts import ALREADY_FULL, Level
from greffier_games.arthurian.sheet import LEGENDAIRE, LOWEST_VERTU, Sheet

Cost = Annotated[int, Between(0, LEGENDAIRE - LOWEST_VERTU)]
"""The levels of a Vertu that the GM asks for a broken oath or a dilemma."""


class VertuLost(SheetEvent[Sheet]):
    text = Text(
        "{character} a failli[ en {vertu:word}][{levels:?} et perd {levels} {levels:niveau|niveaux}][ ({reason})]",
        "{character} falls short[ in {vertu:word}][{levels:?} and loses {levels} {levels:level|levels}][ ({reason})]",
    )
    shown_as = (Delta("levels", same("{vertu:word}"), lost=True, note=same("[{reason}]")),)

    vertu: str
    levels: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.shift_vertu(self.vertu, -self.levels)


def loss(table: Table, character: str, name: str, levels: int, reason: str | None) -> VertuLost:
    sheet = table.sheet(character, Sheet)
    vertu = sheet.vertu(name)
    levels = min(levels, sheet.vertus[vertu] - LOWEST_VERTU)
    return VertuLost(character=character, vertu=vertu, levels=levels, reason=reason)


class LoseVertu(Command):
    """Lower a Vertu that a deed was unworthy of. It stops at 1."""

    type = "arthurian.lose_vertu"
    caption = Text("Baisser une Vertu", "Lower a Vertu")
    returns = Level
    role = "gm"

    character: CharacterId
    vertu: Name
    levels: Annotated[int, Between(1, 2)]
    reason: Reason

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield (lost := loss(table, self.character, self.vertu, self.levels, self.reason))
        return Level(level=table.sheet(self.character, Sheet).vertus[lost.vertu])


class AmendsMade(SheetEvent[Sheet]):
    text = Text(
        "{character} fait amende honorable[ et retrouve {levels} {levels:niveau|niveaux} en {vertu:word}][ ({reason})]",
        "{character} makes amends[ and regains {levels} {levels:level|levels} of {vertu:word}][ ({reason})]",
    )

    vertu: str
    levels: int
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.shift_vertu(self.vertu, self.levels)


class MakeAmends(Command):
    """After a scene of remorse, bring a lowered Vertu back to its full level."""

    type = "arthurian.make_amends"
    caption = Text("Faire amende honorable", "Make amends")
    returns = Level
    role = "gm"

    character: CharacterId
    vertu: Name
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        vertu = sheet.vertu(self.vertu)
        levels = sheet.full_vertus[vertu] - sheet.vertus[vertu]
        if levels == 0:
            raise ALREADY_FULL(name=vertu)
        yield AmendsMade(character=self.character, vertu=vertu, levels=levels, reason=self.reason)
        return Level(level=sheet.full_vertus[vertu])
