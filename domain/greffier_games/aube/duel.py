"""What a duel holds, and the checks that every move in one begins with."""

from typing import Annotated, Any, Literal, Self

from greffier_domain.notation import Amount
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command
from greffier_domain.state import DuelState
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, DuelId, Folded, Overt, Value

Defence = Annotated[Literal["encaisser", "esquiver", "resister"], Folded]

NOT_A_FIGHTER = Refusal("not_in_duel", Text("{name} ne combat pas dans ce duel.", "{name} is not in this duel."))
NOT_ACCEPTED = Refusal(
    "duel_not_accepted", Text("{name} n’a pas encore relevé le défi.", "{name} has not accepted the challenge yet.")
)
NOT_YOUR_TURN = Refusal(
    "not_your_turn",
    Text(
        "C’est à {name} {expects}. Le MJ peut donner la main à qui il veut.",
        "It is for {name} to {expects}. The GM can give the turn to either fighter.",
    ),
    passing=True,
)
_AWAITED = {"attack": Text("d’attaquer", "attack"), "defence": Text("de se défendre", "defend")}


class Fighter(Value):
    extra_dice: Overt[int] = 0
    off_balance: Overt[bool] = False
    """After a critically failed dodge, until their next turn."""
    offers_to_stop: Overt[bool] = False
    standing: tuple[Defence, ...] = ()
    pv: int | None = None
    pf: int | None = None
    """Set only in a duel that has its own gauges."""


class Blow(Value):
    """An attack that has landed. It keeps its damage, since the sheet may change before the defence comes."""

    attack: Overt[str]
    attacker: CharacterId
    defences: Overt[tuple[Defence, ...]]
    damage: Amount


class Duel(DuelState):
    fighters: Overt[dict[str, Fighter]]
    first: Overt[CharacterId | None] = None
    turn_id: Overt[str] = ""
    active: Overt[CharacterId | None] = None
    """Whose turn it is, even while the other must defend or riposte."""
    action_dice: Overt[int] = 0
    riposte: Overt[CharacterId | None] = None
    """Who holds an extra die that is to be used at once."""
    blow: Overt[Blow | None] = None

    @property
    def awaited(self) -> object:
        return super().awaited, self.turn_id, self.action_dice

    @property
    def was_fought(self) -> bool:
        return bool(self.turn_id)

    def opponent(self, character: str) -> str:
        one, other = self.characters
        return other if character == one else one

    def with_fighter(self, character: str, **changes: Any) -> Self:
        return self.but(fighters={**self.fighters, character: self.fighters[character].but(**changes)})

    def moved(self, **changes: Any) -> Self:
        """Like `but`, and works out who must move next."""
        duel = self.but(**changes)
        if duel.blow:
            return duel.but(turn=duel.opponent(duel.blow.attacker), expects="defence")
        return duel.but(turn=duel.riposte or duel.active, expects="attack")

    def require_fighter(self, table: Table, character: str) -> None:
        if character not in self.characters:
            raise NOT_A_FIGHTER(name=table.name(character))


class DuelMove(Command):
    duel: DuelId
    character: CharacterId

    def own_duel(self, table: Table) -> Duel:
        duel = table.duel(self.duel, Duel)
        duel.require_fighter(table, self.character)
        return duel

    def open_duel(self, table: Table) -> Duel:
        duel = self.own_duel(table)
        if duel.status == "challenged":
            raise NOT_ACCEPTED(name=table.name(str(duel.turn)))
        return duel

    def duel_expecting(self, table: Table, move: str) -> Duel:
        duel = self.open_duel(table)
        if (duel.turn, duel.expects) != (self.character, move):
            raise NOT_YOUR_TURN(name=table.name(str(duel.turn)), expects=_AWAITED[str(duel.expects)])
        return duel
