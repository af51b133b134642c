"""Les Serments: sworn with the GM's consent, and costly to break."""

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Name, Reason, Title, find
from greffier_games.arthurian.sheet import Oath, Sheet
from greffier_games.arthurian.vertus import Cost, loss
from greffier_games.arthurian.words import WORDS


class OathSworn(SheetEvent[Sheet]):
    text = Text(
        "{character} prête Serment[ : « {oath} » ({vertu:word})]",
        "{character} swears an oath[: “{oath}” ({vertu:word})]",
    )

    oath: str
    vertu: str

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(oaths=(*sheet.oaths, Oath(name=self.oath, vertu=self.vertu)))


class SwearOath(Command):
    """Accept a character's oath on a Vertu, which then counts one higher within that oath."""

    type = "arthurian.swear_oath"
    caption = Text("Prêter Serment", "Swear an oath")
    role = "gm"

    character: CharacterId
    name: Title
    vertu: Name

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        sheet.require_room("oaths", self.name)
        yield OathSworn(character=self.character, oath=self.name, vertu=sheet.vertu(self.vertu))
        return None


class OathBroken(SheetEvent[Sheet]):
    text = Text(
        "{character} rompt son Serment[ « {oath} »][ ({reason})]",
        "{character} breaks an oath[, “{oath}”][ ({reason})]",
    )

    oath: str
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(oaths=tuple(oath for oath in sheet.oaths if oath.name != self.oath))


class BreakOath(Command):
    """Strike an oath from the sheet. Its Vertu loses the levels that the GM states."""

    type = "arthurian.break_oath"
    caption = Text("Rompre un Serment", "Break an oath")
    role = "gm"

    character: CharacterId
    oath: Name
    levels: Cost = 1
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        oath = find(table.sheet(self.character, Sheet).oaths, self.oath, WORDS["oath"])
        yield OathBroken(character=self.character, oath=oath.name, reason=self.reason)
        if self.levels:
            yield loss(table, self.character, oath.vertu, self.levels, None)
        return None
