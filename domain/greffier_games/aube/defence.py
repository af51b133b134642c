"""Encaisser or esquiver against a weapon, résister against a power."""

from collections.abc import Collection, Generator
from typing import Annotated, Literal

from greffier_domain.dice import Dice
from greffier_domain.events import DuelEvent, Event
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Decision, Odds, refuse_under_automatic
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Flag, Folded, Overt, Own
from greffier_games.aube.d100 import Check, D100Rolled, Modifier, Outcome
from greffier_games.aube.duel import Blow, Defence, Duel, DuelMove
from greffier_games.aube.exchange import Exchanged, resolve
from greffier_games.aube.options import Options
from greffier_games.aube.sheet import Sheet
from greffier_games.aube.turns import ActionDieGained, BalanceLost

CHARACTERISTIC: dict[Defence, str] = {"encaisser": "vigueur", "esquiver": "habilete", "resister": "volonte"}

WRONG_DEFENCE = Refusal(
    "wrong_defence",
    Text(
        "{defence:word} ne vaut rien contre cette attaque. Défense possible : {allowed:word}.",
        "{defence:word} is no use against this attack. What works: {allowed:word}.",
    ),
)


class DefenceRolled(D100Rolled):
    test = same("{defence:word} ({characteristic:word})")

    defence: Overt[Defence]


class Defend(DuelMove):
    """Answer the attack that has landed."""

    type = "aube.defend"
    caption = Text("Se défendre", "Defend")
    returns = Exchanged
    gm_args = frozenset({"modifier", "automatic"})

    defence: Overt[Defence]
    modifier: Own[Modifier] = 0
    automatic: Overt[Flag] = False

    def vet(self, table: Table, given: Collection[str]) -> None:
        refuse_under_automatic(given, self.automatic, ["modifier"])

    def decide(self, table: Table, dice: Dice) -> Generator[Event, None, Exchanged]:
        blow = self.duel_expecting(table, "defence").blow
        assert isinstance(blow, Blow)
        if self.defence not in blow.defences:
            raise WRONG_DEFENCE(defence=self.defence, allowed=blow.defences).at("defence")
        thrown = self._check(table).roll(dice, "defence")
        rolled = DefenceRolled(character=self.character, attack=blow.attack, defence=self.defence, **thrown)
        yield rolled
        return (
            yield from resolve(
                table,
                dice,
                self.duel,
                blow,
                outcome=rolled.outcome,
                percent=self._percent_taken(table.options(Options), rolled.outcome),
                defence=self.defence,
                aftermath=self._aftermath(rolled.outcome),
            )
        )

    def odds(self, table: Table) -> Odds:
        return self._check(table).odds()

    def _check(self, table: Table) -> Check:
        sheet = table.sheet(self.character, Sheet)
        return Check(table.options(Options), sheet, CHARACTERISTIC[self.defence], self.modifier, self.automatic)

    def _percent_taken(self, options: Options, outcome: Outcome) -> int:
        if outcome == "critical_success":
            return 0
        return int(getattr(options, f"{self.defence}_{'fumble' if outcome == 'critical_failure' else outcome}"))

    def _aftermath(self, outcome: Outcome) -> Event | None:
        match self.defence, outcome:
            case "esquiver" | "resister", "critical_success":
                return ActionDieGained(duel=self.duel, character=self.character)
            case "esquiver", "critical_failure":
                return BalanceLost(duel=self.duel, character=self.character)
        return None


class StandingDefenceSet(DuelEvent[Duel]):
    text = Text(
        "{character} règle sa défense d’office[ : {standing:word}][{cleared:?} : aucune]",
        "{character} sets their standing defence[: {standing:word}][{cleared:?}: none]",
    )

    character: CharacterId
    standing: tuple[Defence, ...]
    cleared: bool

    def apply(self, duel: Duel) -> Duel:
        return duel.with_fighter(self.character, standing=self.standing)


class SetStandingDefence(DuelMove):
    """Say how to defend from now on, so that attacks need not wait. What is left out is asked for again."""

    type = "aube.standing_defence"
    caption = Text("Défense d’office", "Standing defence")

    against_weapons: Annotated[Literal["encaisser", "esquiver"], Folded] | None = None
    against_powers: Annotated[Literal["resister"], Folded] | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.open_duel(table)
        standing = tuple(defence for defence in (self.against_weapons, self.against_powers) if defence)
        yield StandingDefenceSet(duel=self.duel, character=self.character, standing=standing, cleared=not standing)
        return None
