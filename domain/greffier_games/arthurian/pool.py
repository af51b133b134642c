"""Le Jet d'action: which dice an Action gathers, and what each one gives."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Annotated

from greffier_domain.refusals import Refusal
from greffier_domain.text import Text
from greffier_domain.values import Flag, Items, Name, Overt, Value, find, fold, on_input, require_distinct
from greffier_games.arthurian.options import Options
from greffier_games.arthurian.sheet import PARFAIT, ExtraDie, Sheet
from greffier_games.arthurian.words import WORDS

SIDES = 6

SPECIALTY_OF_ANOTHER_GIFT = Refusal(
    "specialty_of_another_gift",
    Text(
        "La Spécialité {specialty} ne compte qu’avec son propre Don, {gift:word}.",
        "The specialty {specialty} counts only with its own Gift, {gift:word}.",
    ),
)
OATH_ON_ANOTHER_VERTU = Refusal(
    "oath_on_another_vertu",
    Text(
        "Le Serment « {oath} » ne compte qu’avec sa propre Vertu, {vertu:word}.",
        "The oath “{oath}” counts only with its own Vertu, {vertu:word}.",
    ),
)
ONE_BONUS_DIE = Refusal(
    "one_bonus_die",
    Text(
        "Une Action n’a qu’un Dé de Bonus : celui du MJ, du Parcours ou de la Scène Privilégiée.",
        "An Action has one Bonus die: the GM’s, a past event’s or the Scène Privilégiée’s.",
    ),
)


@dataclass(frozen=True, slots=True)
class PoolDie:
    purpose: str
    """Everyone sees it, even for a hidden character, so it holds no name from the sheet."""
    name: str
    score: int

    def result(self, face: int) -> int:
        return face if face <= self.score else 0

    def at_most(self, result: int) -> Fraction:
        return Fraction(sum(self.result(face) <= result for face in range(1, SIDES + 1)), SIDES)


def chance_under(pool: list[PoolDie], successes: int) -> Fraction:
    """The chance that the best die gives fewer Succès than that."""
    return Fraction(prod(die.at_most(successes - 1) for die in pool))


class Means(Value):
    """All that a character brings to an Action."""

    gift: Overt[Name]
    specialty: Name | None = None
    vertu: Name | None = None
    oath: Name | None = None
    assets: Annotated[Items[Name], on_input(require_distinct)] = ()
    bonus: ExtraDie | None = None
    past: Name | None = None
    in_role: Overt[Flag] = False
    risk: ExtraDie | None = None

    def pool(self, sheet: Sheet, options: Options) -> list[PoolDie]:
        """The dice, in the order in which they are rolled."""
        assets = [find(sheet.assets, name, WORDS["asset"]) for name in self.assets]
        return [
            self._gift_die(sheet, options),
            *self._vertu_die(sheet, options),
            *(PoolDie("asset", asset.name, asset.level) for asset in assets),
            *self._bonus_die(sheet, options),
            *([PoolDie("risk", "risk", self.risk)] if self.risk else []),
        ]

    def _gift_die(self, sheet: Sheet, options: Options) -> PoolDie:
        gift = sheet.gift(self.gift, at_least=1)
        if self.specialty is None:
            return PoolDie("gift", gift, sheet.gifts[gift])
        specialty = sheet.specialty(self.specialty)
        if fold(specialty.gift) != fold(gift):
            raise SPECIALTY_OF_ANOTHER_GIFT(specialty=specialty.name, gift=specialty.gift).at("specialty")
        return PoolDie("gift", gift, min(sheet.gifts[gift] + options.specialty_bonus, PARFAIT))

    def _vertu_die(self, sheet: Sheet, options: Options) -> list[PoolDie]:
        oath = find(sheet.oaths, self.oath, WORDS["oath"]) if self.oath else None
        if oath and self.vertu and fold(oath.vertu) != fold(self.vertu):
            raise OATH_ON_ANOTHER_VERTU(oath=oath.name, vertu=oath.vertu).at("oath")
        called = oath.vertu if oath else self.vertu
        if called is None:
            return []
        vertu = sheet.vertu(called)
        return [PoolDie("vertu", vertu, min(sheet.vertus[vertu] + (options.oath_bonus if oath else 0), PARFAIT))]

    def _bonus_die(self, sheet: Sheet, options: Options) -> list[PoolDie]:
        offered = [PoolDie("bonus", "bonus", self.bonus)] if self.bonus else []
        if self.past:
            event = find(sheet.past, self.past, WORDS["past"])
            offered.append(PoolDie("bonus", event.name, event.level))
        if self.in_role:
            offered.append(PoolDie("bonus", "privilege", options.privileged_score))
        if len(offered) > 1:
            raise ONE_BONUS_DIE()
        return offered
