"""How an attack finishes, defended or not: its damage, the loss, and who moves next."""

from collections.abc import Generator

from greffier_domain import notation
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Left
from greffier_domain.events import DuelEvent, Event, SheetRoll
from greffier_domain.fights import show_fall
from greffier_domain.rules import Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Overt
from greffier_games.aube import gauges
from greffier_games.aube.d100 import Outcome
from greffier_games.aube.duel import Blow, Defence, Duel
from greffier_games.aube.ending import DuelEnded
from greffier_games.aube.sheet import Sheet
from greffier_games.aube.turns import carry_on


class DamageRolled(SheetRoll[Sheet]):
    test = Text("Dégâts[ ({notation})]", "Damage[ ({notation})]")
    verdict = same("{total}")

    attack: str
    notation: str
    total: Overt[int]


class DuelExchangeResolved(DuelEvent[Duel]):
    text = Text(
        "[{damage} {damage:dégât|dégâts} pour {target}]",
        "[{damage} damage to {target}]",
    )

    attack: str
    attacker: CharacterId
    target: CharacterId
    defence: Overt[Defence | None] = None
    damage: Overt[int | None] = None
    """None for a miss."""

    def apply(self, duel: Duel) -> Duel:
        return duel.moved(blow=None)


class Exchanged(Result):
    text = Text("[il reste {pv_left} PV à {wounded}]", "[{wounded} has {pv_left} PV left]")
    shown_left = Left("pv_left", of="pv")

    outcome: Overt[Outcome]
    damage: Overt[int | None] = None
    wounded: CharacterId | None = None
    pv_left: int | None = None


def _damage(blow: Blow, percent: int, dice: Dice) -> Generator[Event, None, int]:
    if not percent:
        return 0
    rolled, faces = notation.read(blow.damage).roll_with_faces(dice, "damage")
    total = max(rolled, 0)
    if faces:
        yield DamageRolled(
            character=blow.attacker, attack=blow.attack, notation=str(blow.damage), faces=faces, total=total
        )
    return total * percent // 100


def resolve(
    table: Table,
    dice: Dice,
    duel_id: str,
    blow: Blow,
    *,
    outcome: Outcome,
    percent: int | None,
    defence: Defence | None = None,
    aftermath: Event | None = None,
) -> Generator[Event, None, Exchanged]:
    """`percent` is None for a miss. `aftermath` is what a critical does to the turns, if the duel goes on."""
    duel = table.duel(duel_id, Duel)
    target = duel.opponent(blow.attacker)
    damage = None if percent is None else (yield from _damage(blow, percent, dice))
    yield DuelExchangeResolved(
        duel=duel_id, attack=blow.attack, attacker=blow.attacker, target=target, defence=defence, damage=damage
    )
    result = Exchanged(outcome=outcome, damage=damage)
    if damage:
        pv, _ = gauges.left(table, duel, target)
        yield gauges.lose_pv(table, duel_id, target, min(damage, pv))
        if damage >= pv:
            yield DuelEnded(duel=duel_id, cause="by_knockout", winner=blow.attacker)
            yield from show_fall(table, target, is_told=True)
            return result
        result = result.but(wounded=target, pv_left=pv - damage)
    if aftermath:
        yield aftermath
    yield from carry_on(table, duel_id)
    return result
