"""A duel waits for one fighter at a time: to accept, to attack or to defend."""

from collections.abc import Iterator, Mapping

from greffier_domain.moves import ANY_TEXT, Choice, Moves, OpenMove
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_games.aube.duel import Duel
from greffier_games.aube.lateness import if_overdue
from greffier_games.aube.sheet import Sheet

_CHALLENGED = Text(
    "{opponent} défie {character} en duel[ ; {first} commencerait][{by_dice:?} ; les dés diront qui commence]",
    "{opponent} challenges {character} to a duel[; {first} would start][{by_dice:?}; the dice will say who starts]",
)
_TO_ATTACK = Text(
    "À {character} d’attaquer {opponent}[ ({dice} dés d’action)]",
    "{character} to attack {opponent}[ ({dice} action dice)]",
)
_TO_DEFEND = Text("{opponent} touche {character} : quelle défense ?", "{opponent} hits {character}: which defence?")
_STOP_OFFERED = Text("{opponent} propose d’arrêter le duel", "{opponent} offers to stop the duel")


def _of_duel(table: Table, key: str) -> Iterator[OpenMove]:
    duel = table.duel(key, Duel)
    character = str(duel.turn)
    move, values = {"duel": key, "character": character}, {"opponent": duel.opponent(character)}
    if duel.status == "challenged":
        choices = [Choice("aube.accept", move), Choice("aube.decline", move, Text("Décliner", "Decline"))]
        values_and_order = values | {"first": duel.first, "by_dice": not duel.first}
        yield OpenMove("accept", character, _CHALLENGED, choices, values_and_order, overt=True)
    elif duel.blow:
        choices = [
            Choice("aube.defend", move | {"defence": each}, same("{defence:word}")) for each in duel.blow.defences
        ]
        yield OpenMove(duel.blow.attack, character, _TO_DEFEND, choices, values, overt=True)
    else:
        dice = duel.action_dice if duel.action_dice > 1 and not duel.riposte else None
        choices = list(_actions(table.sheet(character, Sheet), move))
        yield OpenMove(f"{duel.turn_id} {duel.action_dice}", character, _TO_ATTACK, choices, values | {"dice": dice})

    for fighter in duel.characters:
        if duel.fighters[opponent := duel.opponent(fighter)].offers_to_stop:
            agree = Choice("aube.stop", {"duel": key, "character": fighter})
            yield OpenMove("stop", fighter, _STOP_OFFERED, [agree], {"opponent": opponent}, optional=True, overt=True)


def _actions(sheet: Sheet, move: Mapping[str, str]) -> Iterator[Choice]:
    for weapon in sheet.weapons:
        yield Choice("aube.attack", {**move, "weapon": weapon.name}, same("{weapon}"))
    for power in sheet.powers:
        yield Choice("aube.attack", {**move, "power": power.name}, same("{power} ({cost} PF)"), {"cost": power.cost})
    yield Choice("aube.use_item", {**move}, Text("Objet", "Item"), needs={"item": ANY_TEXT})
    yield Choice("aube.pass", {**move}, Text("Passer", "Pass"), may_add=["label"])


MOVES = Moves(of_duel=_of_duel, if_overdue=if_overdue)
