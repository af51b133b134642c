"""Les Dons: powers paid for in PSY and then in PV, and the rest that brings PSY back."""

from collections.abc import Generator
from fractions import Fraction
from math import ceil

from greffier_domain import notation
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta
from greffier_domain.events import Event, SheetEvent
from greffier_domain.refusals import MISSING_FIELD, Refusal
from greffier_domain.rules import Command, Decision, Events, Odds, Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same, sentences
from greffier_domain.values import CharacterId, Flag, Name, Overt, Own, find
from greffier_games.aventures.combat import IN_COMBAT, Scene, take_turn
from greffier_games.aventures.d100 import Attempt, TestRolled
from greffier_games.aventures.health import Healed, living, undergo
from greffier_games.aventures.options import Options
from greffier_games.aventures.sheet import Gift, Sheet, Stat
from greffier_games.aventures.words import WORDS

NOT_HEALING = Refusal("not_healing", Text("Le don {gift} ne soigne pas.", "The gift {gift} does not heal."))
COSTS_PV = Text(
    "Faute de PSY, {gift} coûte {pv} PV[{coma:?} et mène au coma][{dead:?} et mène à la mort].",
    "For lack of PSY, {gift} costs {pv} PV[{coma:?} and brings a coma][{dead:?} and brings death].",
)


class GiftUsed(SheetEvent[Sheet]):
    text = Text(
        "{character} utilise un don[ : {gift}][{psy:?}, -{psy} PSY][{pv:?}, -{pv} PV]",
        "{character} uses a gift[: {gift}][{psy:?}, -{psy} PSY][{pv:?}, -{pv} PV]",
    )
    shown_as = (
        Text("{character} utilise un don[ : {gift}]", "{character} uses a gift[: {gift}]"),
        Delta("psy", same("PSY"), lost=True),
        Delta("pv", same("PV"), lost=True),
    )

    gift: str
    psy: int
    pv: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_pv(-self.pv).but(psy=sheet.psy - self.psy)


class Paid(Result):
    """The last three are there when the gift came with a test."""

    psy_spent: int
    pv_spent: int
    target: int | None = None
    success: Overt[bool | None] = None
    critical: Overt[bool | None] = None


def price(table: Table, character: str, gift: Gift) -> Paid:
    sheet = table.sheet(character, Sheet)
    cost = max(gift.cost - (table.options(Options).focus_discount if sheet.posture == "focus" else 0), 0)
    psy = min(cost, sheet.psy)
    return Paid(psy_spent=psy, pv_spent=cost - psy)


def pay(table: Table, character: str, gift: Gift) -> Generator[Event, None, Paid]:
    paid = price(table, character, gift)
    yield from undergo(table, GiftUsed(character=character, gift=gift.name, psy=paid.psy_spent, pv=paid.pv_spent))
    return paid


def cost_in_pv(table: Table, character: str, name: str) -> Text | None:
    sheet = table.sheet(character, Sheet)
    gift = find(sheet.gifts, name, WORDS["gift"])
    pv = price(table, character, gift).pv_spent
    # What a gift heals comes before its cost, so the fall is not certain.
    fall: dict[str, bool] = {} if gift.healing else {sheet.with_pv(-pv).condition: True}
    return COSTS_PV.given({"gift": gift.name, "pv": pv, **fall}) if pv else None


class UseGift(Attempt):
    """Use a gift. With a `stat` it is also tested, and costs the same if the test fails.

    A gift with `healing` gives PV back to the `patient`, by default its user.
    """

    type = "aventures.use_gift"
    caption = Text("Utiliser un don", "Use a gift")
    returns = Paid

    gift: Own[Name]
    stat: Overt[Stat | None] = None
    patient: Overt[CharacterId | None] = None

    @property
    def tested(self) -> str:
        if self.stat is None:
            raise MISSING_FIELD().at("stat")
        return self.stat

    def decide(self, table: Table, dice: Dice) -> Decision:
        gift = find(self.actor(table).gifts, self.gift, WORDS["gift"])
        if self.patient and gift.healing is None:
            raise NOT_HEALING(gift=gift.name).at("patient")
        if self.patient:
            living(table, self.patient)
        healing = None if gift.healing is None else table.notation(gift.healing, self.character)
        yield from take_turn(table, self.character)
        with_test = self.stat or self.skill or self.modifier
        tested = (yield from self.throw(table, dice, TestRolled)).dump() if with_test else {}
        if healing and tested.get("success", True):
            yield from self._heal(table, dice, healing)
        return (yield from pay(table, self.character, gift)).but(**tested)

    def _heal(self, table: Table, dice: Dice, healing: notation.Notation) -> Events:
        patient = self.patient or self.character
        pv = max(healing.roll(dice, "healing"), 0)
        yield from undergo(table, Healed(character=patient, pv=min(pv, table.sheet(patient, Sheet).pv_missing)))

    def forewarning(self, table: Table) -> Text | None:
        cost = cost_in_pv(table, self.character, self.gift)
        return sentences(super().forewarning(table) if self.stat else None, cost)

    def odds(self, table: Table) -> Odds | None:
        return super().odds(table) if self.stat else None


class Rested(SheetEvent[Sheet]):
    text = Text(
        "{character} se repose[{psy:?} et regagne {psy} PSY]", "{character} rests[{psy:?} and regains {psy} PSY]"
    )
    shown_as = (Text("{character} se repose", "{character} rests"), Delta("psy", same("PSY")))

    psy: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(psy=sheet.psy + self.psy)


class Refreshed(Result):
    psy_restored: int


def _percent_of(maximum: int, percent: int) -> int:
    return ceil(Fraction(maximum * percent, 100))


class Rest(Command):
    """Get PSY back, and PV under a house rule. Not during a combat, unless the GM says so with `overrule`."""

    type = "aventures.rest"
    caption = Text("Se reposer", "Rest")
    returns = Refreshed
    gm_args = frozenset({"overrule"})

    character: CharacterId
    overrule: Overt[Flag] = False

    def decide(self, table: Table, dice: Dice) -> Decision:
        if table.scene(Scene).combat and not self.overrule:
            raise IN_COMBAT()
        sheet, options = living(table, self.character), table.options(Options)
        psy = min(_percent_of(sheet.psy_max, options.rest_psy), max(sheet.psy_max - sheet.psy, 0))
        yield Rested(character=self.character, psy=psy)
        if pv := min(_percent_of(sheet.pv_max, options.rest_pv), sheet.pv_missing):
            yield from undergo(table, Healed(character=self.character, pv=pv))
        return Refreshed(psy_restored=psy)
