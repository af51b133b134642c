"""A duel ends at 0 PV, by agreement, on a forfeit, or by the GM's word."""

from collections.abc import Iterator
from typing import Literal

from greffier_domain.dice import Dice
from greffier_domain.events import DuelEnding, DuelEvent
from greffier_domain.rules import Command, Decision
from greffier_domain.state import Caution
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, DuelId, Flag, Overt, Reason
from greffier_games.aube.duel import Duel, DuelMove


class DuelEnded(DuelEnding[Duel]):
    text = Text(
        "Fin du duel {cause:word}[ ({reason})][ : {winner} l’emporte]",
        "The duel ends {cause:word}[ ({reason})][: {winner} wins]",
    )
    moment = Text("[{winner} remporte le duel]", "[{winner} wins the duel]")
    shown_as = (Text("Le duel prend fin {cause:word}[ ({reason})]", "The duel ends {cause:word}[ ({reason})]"),)

    cause: Overt[Literal["by_knockout", "by_agreement", "by_forfeit", "by_ruling"]]
    reason: Overt[str | None] = None

    def apply(self, duel: Duel) -> Duel:
        return duel.but(active=None, action_dice=0, riposte=None, blow=None)


def _undefended(duel: Duel) -> Iterator[Caution]:
    if duel.blow:
        yield Caution(code="blow_undealt", values={"attacker": duel.blow.attacker})


class Forfeit(DuelMove):
    """Give up, at any moment. The other fighter wins."""

    type = "aube.forfeit"
    caption = Text("Abandonner", "Forfeit")

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield DuelEnded(duel=self.duel, cause="by_forfeit", winner=self.open_duel(table).opponent(self.character))
        return None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return _undefended(self.open_duel(table))


class StopOffered(DuelEvent[Duel]):
    text = Text(
        "{character} {agree:consent à arrêter|veut poursuivre} le combat",
        "{character} {agree:agrees to stop|wants to go on with} the fight",
    )

    character: CharacterId
    agree: Overt[bool]

    def apply(self, duel: Duel) -> Duel:
        return duel.with_fighter(self.character, offers_to_stop=self.agree)


class Stop(DuelMove):
    """Agree to stop, or take that back. Once both agree the duel ends, with no winner."""

    type = "aube.stop"
    caption = Text("Arrêter d’un commun accord", "Agree to stop")

    agree: Overt[Flag] = True

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = self.open_duel(table)
        yield StopOffered(duel=self.duel, character=self.character, agree=self.agree)
        if self.agree and duel.fighters[duel.opponent(self.character)].offers_to_stop:
            yield DuelEnded(duel=self.duel, cause="by_agreement")
        return None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        duel = self.open_duel(table)
        if self.agree and duel.fighters[duel.opponent(self.character)].offers_to_stop:
            yield from _undefended(duel)


class EndDuel(Command):
    """Close a duel or a challenge, with or without a winner."""

    type = "aube.end_duel"
    caption = Text("Clore le duel", "End the duel")
    role = "gm"

    duel: DuelId
    winner: Overt[CharacterId | None] = None
    reason: Overt[Reason | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = table.duel(self.duel, Duel)
        if self.winner:
            duel.require_fighter(table, self.winner)
        yield DuelEnded(duel=self.duel, cause="by_ruling", winner=self.winner, reason=self.reason)
        return None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return _undefended(table.duel(self.duel, Duel))
