"""Tightrope: roll a d6 at or under your poise to take a step. A slip costs two points of poise."""

import sys
from fractions import Fraction
from typing import Annotated

from greffier_domain import state
from greffier_domain.dice import Dice
from greffier_domain.events import SheetRoll
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Odds, Result
from greffier_domain.system import Move, Pregen, System
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import Between, CharacterId, Overt

FALLEN = Refusal("fallen", Text("Sans aplomb, on ne marche plus.", "With no poise left there is no walking."))


class Sheet(state.Sheet):
    poise: Annotated[int, Between(0, 6)]


class StepTried(SheetRoll[Sheet]):
    test = Text("Un pas sur le fil", "A step on the rope")
    against = same("[{poise}]")
    verdict = Text("{success:tient bon|glisse}", "{success:holds|slips}")
    text = Text("[{lost:?}{character} perd {lost} en aplomb]", "[{lost:?}{character} loses {lost} poise]")

    poise: int
    success: Overt[bool]
    lost: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(poise=sheet.poise - self.lost)


class Walked(Result):
    success: Overt[bool]


class Walk(Command):
    """Take one step."""

    type = "tightrope.walk"
    caption = Text("Faire un pas", "Take a step")
    returns = Walked

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        poise = table.sheet(self.character, Sheet).poise
        if poise == 0:
            raise FALLEN()
        face = dice.roll(6, "step")
        success = face <= poise
        lost = 0 if success else min(2, poise)
        yield StepTried(character=self.character, faces=(face,), poise=poise, success=success, lost=lost)
        return Walked(success=success)

    def odds(self, table: Table) -> Odds:
        poise = table.sheet(self.character, Sheet).poise
        return Odds(success=Fraction(poise, 6), threshold=poise, breakdown=[("poise", poise)])


SYSTEM = System(
    key="tightrope",
    title=Text("Funambules", "Tightrope"),
    credit=Text("Un exemple de Greffier.", "An example from Greffier."),
    version=1,
    mechanics=[sys.modules[__name__]],
    words={"poise": Text("Aplomb", "Poise"), "step": Text("pas", "step")},
    sheet=Sheet,
    pregens=[Pregen("Zéphyrine", {"poise": 5}), Pregen("Balthazar", {"poise": 4})],
    demo=[Move("tightrope.walk", {"character": "@Zéphyrine"}), Move("tightrope.walk", {"character": "@Balthazar"})],
)
