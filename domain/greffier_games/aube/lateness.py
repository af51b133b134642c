"""What the staff may make a fighter pay for not playing in time. The authors say nothing of it."""

from collections.abc import Iterator
from typing import Literal

from greffier_domain.dice import Dice
from greffier_domain.events import DuelEvent
from greffier_domain.moves import Choice
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Decision, Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Overt, Reason, TurnId
from greffier_games.aube.duel import Duel, DuelMove
from greffier_games.aube.ending import DuelEnded
from greffier_games.aube.exchange import Exchanged, resolve
from greffier_games.aube.turns import carry_on

Penalty = Literal["lost_challenge", "lost_turn", "lost_defence", "lost_duel"]

_PENALTIES: dict[str | None, tuple[Penalty, ...]] = {
    "acceptance": ("lost_challenge",),
    "attack": ("lost_turn", "lost_duel"),
    "defence": ("lost_defence", "lost_duel"),
}
NOT_LATE = Refusal(
    "not_awaited",
    Text(
        "Ce n’est pas là ce que le duel attend de {name} : il a peut-être avancé entre-temps.",
        "That is not what the duel is waiting for from {name}: it may have moved on.",
    ),
)


class TimedOut(DuelEvent[Duel]):
    text = Text(
        "{author} sanctionne {character}, qui n’a pas joué à temps : {penalty:word}[ ({reason})]",
        "{author} penalises {character}, who did not play in time: {penalty:word}[ ({reason})]",
    )

    character: CharacterId
    penalty: Overt[Penalty]
    awaited: Overt[TurnId]
    """The turn or the attack that was not played, so that the penalty goes if that is undone."""
    reason: Overt[str | None] = None

    def apply(self, duel: Duel) -> Duel:
        if self.penalty != "lost_turn":
            return duel
        return duel.moved(riposte=None) if duel.riposte else duel.moved(action_dice=0)


class Penalised(Result):
    text = Exchanged.text
    shown_left = Exchanged.shown_left

    damage: Overt[int | None] = None
    wounded: CharacterId | None = None
    pv_left: int | None = None


class TimeOut(DuelMove):
    """Penalise the fighter for whom the duel waits. A hit that is not defended deals its full damage."""

    type = "aube.time_out"
    caption = Text("Sanctionner un retard", "Penalise lateness")
    role = "gm"
    returns = Penalised

    penalty: Overt[Penalty]
    reason: Overt[Reason | None] = None

    def premise(self, table: Table) -> object:
        return self.own_duel(table).expects

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = self.own_duel(table)
        if duel.turn != self.character or self.penalty not in _PENALTIES[duel.expects]:
            raise NOT_LATE(name=table.name(self.character))
        awaited = duel.blow.attack if duel.blow else duel.turn_id
        yield TimedOut(
            duel=self.duel, character=self.character, penalty=self.penalty, awaited=awaited, reason=self.reason
        )
        if self.penalty == "lost_turn":
            yield from carry_on(table, self.duel)
        elif self.penalty == "lost_defence" and duel.blow:
            hit = yield from resolve(table, dice, self.duel, duel.blow, outcome="success", percent=100)
            return Penalised(damage=hit.damage, wounded=hit.wounded, pv_left=hit.pv_left)
        else:
            winner = duel.opponent(self.character) if self.penalty == "lost_duel" else None
            yield DuelEnded(duel=self.duel, cause="by_forfeit" if winner else "by_ruling", winner=winner)
        return Penalised()


def if_overdue(table: Table, key: str) -> Iterator[Choice]:
    duel = table.duel(key, Duel)
    for penalty in _PENALTIES[duel.expects]:
        yield Choice(TimeOut.type, {"duel": key, "character": duel.turn, "penalty": penalty}, same("{penalty:word}"))
