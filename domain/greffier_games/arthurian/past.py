"""Le Parcours: relations and exploits join it in play."""

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Title
from greffier_games.arthurian.sheet import Chapter, Score, Sheet


class PastExtended(SheetEvent[Sheet]):
    text = Text(
        "{character} enrichit son Parcours[ : « {name} », de niveau {level}]",
        "{character} adds to their past[: “{name}”, at level {level}]",
    )

    name: str
    level: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(past=(*sheet.past, Chapter(name=self.name, level=self.level)))


class ExtendPast(Command):
    """Record a relation or an exploit, at the level that the GM judges right."""

    type = "arthurian.extend_past"
    caption = Text("Enrichir le Parcours", "Add to the past")
    role = "gm"

    character: CharacterId
    name: Title
    level: Score

    def decide(self, table: Table, dice: Dice) -> Decision:
        table.sheet(self.character, Sheet).require_room("past", self.name)
        yield PastExtended(character=self.character, name=self.name, level=self.level)
        return None
