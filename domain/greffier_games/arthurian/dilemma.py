"""Les Dilemmes: one Vertu is sacrificed to another, and the Gift that settled it may grow."""

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import MISSING_FIELD, Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Name, Reason
from greffier_games.arthurian.sheet import Sheet, Specialty
from greffier_games.arthurian.vertus import Cost, loss

SAME_VERTU = Refusal("same_vertu", Text("Un Dilemme oppose deux Vertus.", "A dilemma takes two Vertus."))
ABOVE_THE_VERTUS = Refusal(
    "gift_above_vertus",
    Text(
        "Le Don {gift:word} passerait à {level}, au-dessus de la plus haute Vertu du Dilemme ({highest}).",
        "The Gift {gift:word} would reach {level}, above the highest Vertu of the dilemma ({highest}).",
    ),
)


class DilemmaFaced(SheetEvent[Sheet]):
    text = Text(
        "{character} tranche un Dilemme[ : {upheld:word} l’emporte sur {sacrificed:word}][ ({reason})]",
        "{character} settles a dilemma[: {upheld:word} prevails over {sacrificed:word}][ ({reason})]",
    )

    sacrificed: str
    upheld: str
    reason: str | None = None


class GiftRaised(SheetEvent[Sheet]):
    text = Text("{character} progresse[ en {gift:word}]", "{character} improves[ in {gift:word}]")

    gift: str

    def apply(self, sheet: Sheet) -> Sheet:
        full = {**sheet.full_gifts, self.gift: sheet.full_gifts[self.gift] + 1}
        return sheet.shift_gift(self.gift, 1).but(full_gifts=full)


class SpecialtyLearnt(SheetEvent[Sheet]):
    text = Text(
        "{character} gagne une Spécialité[ : {specialty} ({gift:word})]",
        "{character} gains a specialty[: {specialty} ({gift:word})]",
    )

    specialty: str
    gift: str

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(specialties=(*sheet.specialties, Specialty(name=self.specialty, gift=self.gift)))


class FaceDilemma(Command):
    """Settle a dilemma. `gift`, if one was decisive, rises by 1, or gains the new `specialty` instead."""

    type = "arthurian.dilemma"
    caption = Text("Trancher un Dilemme", "Settle a dilemma")
    role = "gm"
    as_request = Text(
        "trancher un Dilemme, en sacrifiant {sacrificed:word} à {upheld:word}[{levels:?}, au prix de {levels} "
        "{levels:niveau|niveaux}][ ; le Don {gift:word} progressera][ ({reason})]",
        "settle a dilemma, sacrificing {sacrificed:word} to {upheld:word}[{levels:?}, at a cost of {levels} "
        "{levels:level|levels}][; the Gift {gift:word} will improve][ ({reason})]",
    )
    player_choices = frozenset({"specialty"})

    character: CharacterId
    sacrificed: Name
    upheld: Name
    levels: Cost = 1
    gift: Name | None = None
    specialty: Name | None = None
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        sacrificed, upheld = sheet.vertu(self.sacrificed), sheet.vertu(self.upheld)
        if sacrificed == upheld:
            raise SAME_VERTU().at("upheld")
        if self.specialty and not self.gift:
            raise MISSING_FIELD().at("gift")
        yield DilemmaFaced(character=self.character, sacrificed=sacrificed, upheld=upheld, reason=self.reason)
        if self.levels:
            yield loss(table, self.character, sacrificed, self.levels, None)
        if self.gift:
            yield self._advance(sheet, sheet.gift(self.gift), max(sheet.vertus[sacrificed], sheet.vertus[upheld]))
        return None

    def _advance(self, sheet: Sheet, gift: str, highest: int) -> GiftRaised | SpecialtyLearnt:
        if (level := sheet.full_gifts[gift] + 1) > highest:
            raise ABOVE_THE_VERTUS(gift=gift, level=level, highest=highest).at("gift")
        if self.specialty is None:
            return GiftRaised(character=self.character, gift=gift)
        sheet.require_room("specialties", self.specialty)
        return SpecialtyLearnt(character=self.character, specialty=self.specialty, gift=gift)
