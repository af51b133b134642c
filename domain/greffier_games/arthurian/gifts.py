"""Les Dons: losing levels, moving the loss to another Gift, and les Activités régénératrices."""

from typing import Annotated, Literal

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Folded, Name, Overt, Positive, Reason, fold
from greffier_games.arthurian.sheet import VITAL_GIFTS, Sheet
from greffier_games.arthurian.words import WORDS

GIFT_HARMED = {"bodily": "prouesse", "mental": "esprit", "social": "statut"}

NOT_THAT_LOW = Refusal(
    "no_loss_to_move",
    Text(
        "Le Don {gift:word} a perdu {lost} {lost:niveau|niveaux} : impossible d’en reporter {levels}.",
        "The Gift {gift:word} has lost {lost} {lost:level|levels}, so {levels} cannot be moved.",
    ),
)
SAME_GIFT = Refusal(
    "same_gift", Text("Cette perte pèse déjà sur {gift:word}.", "This loss already falls on {gift:word}.")
)
ALREADY_FULL = Refusal(
    "already_full", Text("{name:word} est déjà à son niveau initial.", "{name:word} is already at its full level.")
)
_EXHAUSTS = Text(
    "[{risked:?}Si le Dé de Risque est manqué, ]{gift:word} tombera à 0 : le personnage ne pourra plus "
    "{is_vital:agir|s’en servir} avant d’avoir récupéré.",
    "[{risked:?}If the Risk die fails, ]{gift:word} will fall to 0: the character cannot {is_vital:act|use it} again "
    "until they recover.",
)


def exhaustion(table: Table, character: str, gift: str, levels: int, *, risked: bool = False) -> Text | None:
    """The warning, if losing that many levels leaves the Gift with none."""
    sheet = table.sheet(character, Sheet)
    name = sheet.gift(gift)
    about = {"gift": name, "is_vital": fold(name) in VITAL_GIFTS, "risked": risked}
    return _EXHAUSTS.given(about, WORDS) if 0 < sheet.gifts[name] <= levels else None


class Level(Result):
    level: int


class GiftLost(SheetEvent[Sheet]):
    text = Text(
        "{character} faiblit en {gift:word}[{levels:?} et perd {levels} {levels:niveau|niveaux}][ ({reason})]",
        "{character} weakens in {gift:word}[{levels:?} and loses {levels} {levels:level|levels}][ ({reason})]",
    )
    shown_as = (Delta("levels", same("{gift:word}"), lost=True, note=same("[{reason}]")),)

    gift: Overt[str]
    levels: int
    roll: str | None = None
    """The Action whose Risk die failed."""
    reason: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.shift_gift(self.gift, -self.levels)


class LoseGift(Command):
    """Lower a Gift, for a wound or a setback. It stops at 0."""

    type = "arthurian.lose_gift"
    caption = Text("Diminuer un Don", "Lower a Gift")
    returns = Level
    role = "gm"

    character: CharacterId
    gift: Overt[Name]
    levels: Positive = 1
    reason: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        gift = sheet.gift(self.gift)
        levels = min(self.levels, sheet.gifts[gift])
        yield GiftLost(character=self.character, gift=gift, levels=levels, reason=self.reason)
        return Level(level=sheet.gifts[gift] - levels)

    def forewarning(self, table: Table) -> Text | None:
        return exhaustion(table, self.character, self.gift, self.levels)


class LossMoved(SheetEvent[Sheet]):
    text = Text(
        "{character} reporte une perte[ de {levels} {levels:niveau|niveaux} : depuis {gift:word} vers {to:word}]",
        "{character} moves a loss[ of {levels} {levels:level|levels} from {gift:word} to {to:word}]",
    )

    gift: str
    to: str
    levels: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.shift_gift(self.gift, self.levels).shift_gift(self.to, -self.levels)


class MoveLoss(Command):
    """Take levels that a Gift has lost from Prouesse, Esprit or Statut instead, according to the harm."""

    type = "arthurian.move_loss"
    caption = Text("Reporter une perte", "Move a loss")

    character: CharacterId
    gift: Name
    harm: Annotated[Literal["bodily", "mental", "social"], Folded]
    levels: Positive = 1

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        gift = sheet.gift(self.gift)
        if (lost := sheet.full_gifts[gift] - sheet.gifts[gift]) < self.levels:
            raise NOT_THAT_LOW(gift=gift, lost=lost, levels=self.levels)
        if sheet.gift(GIFT_HARMED[self.harm]) == gift:
            raise SAME_GIFT(gift=gift).at("harm")
        to = sheet.gift(GIFT_HARMED[self.harm], at_least=self.levels)
        yield LossMoved(character=self.character, gift=gift, to=to, levels=self.levels)
        return None

    def forewarning(self, table: Table) -> Text | None:
        return exhaustion(table, self.character, GIFT_HARMED[self.harm], self.levels)


class GiftRecovered(SheetEvent[Sheet]):
    text = Text(
        "{character} récupère[ {levels} {levels:niveau|niveaux} en {gift:word}][ ({activity})]",
        "{character} recovers[ {levels} {levels:level|levels} of {gift:word}][ ({activity})]",
    )
    shown_as = (Delta("levels", same("{gift:word}"), note=same("[{activity}]")),)

    gift: str
    levels: int
    activity: str | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.shift_gift(self.gift, self.levels)


class Recover(Command):
    """Win levels back through a restorative activity, up to the Gift's full level."""

    type = "arthurian.recover"
    caption = Text("Récupérer", "Recover")
    returns = Level

    character: CharacterId
    gift: Name
    levels: Positive = 1
    activity: Reason | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet = table.sheet(self.character, Sheet)
        gift = sheet.gift(self.gift)
        levels = min(self.levels, sheet.full_gifts[gift] - sheet.gifts[gift])
        if levels == 0:
            raise ALREADY_FULL(name=gift)
        yield GiftRecovered(character=self.character, gift=gift, levels=levels, activity=self.activity)
        return Level(level=sheet.gifts[gift] + levels)
