"""What staff can do about any game's duel that waits too long. What lateness may cost is for each game to list."""

from collections.abc import Iterator

from greffier_domain.dice import Dice
from greffier_domain.events import DuelEvent
from greffier_domain.journal.history import games_of
from greffier_domain.moves import Choice
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.state import DuelState
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, DuelId, Overt, Reason

NOT_AWAITED = Refusal("not_awaited", Text("Ce duel n’attend pas {name}.", "This duel is not waiting for {name}."))


class _AboutTheWait(Command):
    role = "gm"

    duel: DuelId
    character: CharacterId
    reason: Overt[Reason | None] = None

    def require_awaited(self, table: Table) -> None:
        if table.duel(self.duel, DuelState).turn != self.character:
            raise NOT_AWAITED(name=table.name(self.character))


class FighterReminded(DuelEvent[DuelState]):
    text = Text(
        "{author} rappelle à {character} que le duel l’attend[ ({reason})]",
        "{author} reminds {character} that the duel is waiting[ ({reason})]",
    )

    character: CharacterId
    reason: Overt[str | None] = None


class Remind(_AboutTheWait):
    """Tell the fighter for whom a duel waits that it does. The wait goes on."""

    type = "duel.remind"
    caption = Text("Faire un rappel", "Remind")

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.require_awaited(table)
        yield FighterReminded(duel=self.duel, character=self.character, reason=self.reason)
        return None


class TimeGranted(DuelEvent[DuelState]):
    text = Text(
        "{author} accorde un nouveau délai à {character}[ ({reason})]",
        "{author} gives {character} more time[ ({reason})]",
    )

    character: CharacterId
    reason: Overt[str | None] = None


class GiveTime(_AboutTheWait):
    """Count the wait of a duel, and so its deadline, from now."""

    type = "duel.give_time"
    caption = Text("Accorder un délai", "Give more time")

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.require_awaited(table)
        yield TimeGranted(duel=self.duel, character=self.character, reason=self.reason)
        return None


def if_overdue(table: Table, duel: str) -> Iterator[Choice]:
    """The choices that staff have against a late fighter, from the mildest."""
    state = table.duel(duel, DuelState)
    if state.turn:
        yield from (Choice(kind.type, {"duel": duel, "character": state.turn}) for kind in (Remind, GiveTime))
    yield from games_of(table).needed(state.system).moves.if_overdue(table, duel)
