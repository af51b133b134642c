"""Déroulement: the regular action dice of a turn, and the extra dice that criticals give."""

from typing import Annotated

from greffier_domain.dice import Dice
from greffier_domain.events import DuelEvent
from greffier_domain.fights import end_turn
from greffier_domain.rules import Decision, Events
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, Between, CharacterId, Context, Overt, Reason, Title, TurnId
from greffier_games.aube.duel import Duel, DuelMove
from greffier_games.aube.options import Options

CANCELS_THE_BLOW = Text(
    "L’attaque qui attend une défense sera annulée.", "The attack that awaits a defence will be cancelled."
)


class TurnBegan(DuelEvent[Duel]):
    text = Text(
        "à {character} de jouer ({action_dice} {action_dice:dé|dés} d’action)",
        "{character}’s turn ({action_dice} action {action_dice:die|dice})",
    )

    character: CharacterId
    turn: TurnId
    action_dice: Overt[int]

    def apply(self, duel: Duel) -> Duel:
        duel = duel.with_fighter(self.character, extra_dice=0, off_balance=False)
        return duel.moved(turn_id=self.turn, active=self.character, action_dice=self.action_dice)


class TurnSkipped(DuelEvent[Duel]):
    text = Text("{character} perd son tour", "{character} loses their turn")

    character: CharacterId

    def apply(self, duel: Duel) -> Duel:
        return duel.with_fighter(self.character, extra_dice=0, off_balance=False).moved(active=self.character)


class ActionDieSpent(DuelEvent[Duel]):
    character: CharacterId
    turn: TurnId

    def apply(self, duel: Duel) -> Duel:
        return duel.moved(riposte=None) if duel.riposte else duel.moved(action_dice=duel.action_dice - 1)


class ActionDieGained(DuelEvent[Duel]):
    text = Text(
        "{character} gagne un dé d’action[{at_once:?}, à jouer aussitôt]",
        "{character} gains an action die[{at_once:?}, to use at once]",
    )

    character: CharacterId
    at_once: Overt[bool] = False

    def apply(self, duel: Duel) -> Duel:
        if self.at_once:
            return duel.moved(riposte=self.character)
        return duel.with_fighter(self.character, extra_dice=duel.fighters[self.character].extra_dice + 1)


class BalanceLost(DuelEvent[Duel]):
    text = Text("{character} perd l’équilibre", "{character} is thrown off balance")

    character: CharacterId

    def apply(self, duel: Duel) -> Duel:
        return duel.with_fighter(self.character, off_balance=True)


def begin_turn(table: Table, duel: str, character: str, action_dice: int) -> TurnBegan:
    return TurnBegan(duel=duel, character=character, turn=table.new_id("turn"), action_dice=action_dice)


def dice_due(table: Table, duel: Duel, character: str) -> int:
    fighter, options = duel.fighters[character], table.options(Options)
    due = options.dice_per_turn + fighter.extra_dice
    if not fighter.off_balance:
        return due
    return 0 if options.fumbled_dodge == "whole_turn" else due - 1


def carry_on(table: Table, duel_id: str) -> Events:
    """Pass the turn until someone has a die to play."""
    while not ((duel := table.duel(duel_id, Duel)).action_dice or duel.riposte):
        yield from end_turn(table, str(duel.active))
        following = duel.opponent(str(duel.active))
        if due := dice_due(table, duel, following):
            yield begin_turn(table, duel_id, following, due)
        else:
            yield TurnSkipped(duel=duel_id, character=following)


class ActionPassed(DuelEvent[Duel]):
    text = Text("{character} n’attaque pas[ : {label}]", "{character} does not attack[: {label}]")

    character: CharacterId
    label: Overt[str | None] = None


class Pass(DuelMove):
    """Spend an action die on something other than an attack or an object. `label` says what."""

    type = "aube.pass"
    caption = Text("Passer ou agir autrement", "Pass or do something else")

    label: Overt[Title | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = self.duel_expecting(table, "attack")
        yield ActionDieSpent(duel=self.duel, character=self.character, turn=duel.turn_id)
        yield ActionPassed(duel=self.duel, character=self.character, label=self.label)
        yield from carry_on(table, self.duel)
        return None


class ItemUsed(DuelEvent[Duel]):
    text = Text("{character} se sert d’un objet : {item}", "{character} uses an item: {item}")

    character: CharacterId
    item: Overt[str]


class UseItem(DuelMove):
    """Spend an action die on an object. What it does is for the staff to rule, by editing a gauge."""

    type = "aube.use_item"
    caption = Text("Utiliser un objet", "Use an object")

    item: Overt[Title]

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = self.duel_expecting(table, "attack")
        yield ActionDieSpent(duel=self.duel, character=self.character, turn=duel.turn_id)
        yield ItemUsed(duel=self.duel, character=self.character, item=self.item)
        yield from carry_on(table, self.duel)
        return None


class TurnOverruled(DuelEvent[Duel]):
    text = Text(
        "{author} donne la main[{cancelled:?} et annule l’attaque en cours][ ({reason})]",
        "{author} overrules the turn[{cancelled:?} and cancels the pending attack][ ({reason})]",
    )

    cancelled: Context[str | None] = None
    reason: str | None = None

    def apply(self, duel: Duel) -> Duel:
        return duel.moved(blow=None, riposte=None)


class GiveTurn(DuelMove):
    """Start a fighter's turn now, whoever the duel was waiting for. An attack not yet defended comes to nothing."""

    type = "aube.give_turn"
    caption = Text("Donner la main", "Give the turn")
    role = "gm"

    action_dice: Overt[Annotated[int, Between(1, LIST_ITEMS)] | None] = None
    reason: Overt[Reason | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = self.open_duel(table)
        due = self.action_dice or max(dice_due(table, duel, self.character), 1)
        yield TurnOverruled(duel=self.duel, cancelled=duel.blow.attack if duel.blow else None, reason=self.reason)
        if duel.active != self.character:
            yield from end_turn(table, str(duel.active))
        yield begin_turn(table, self.duel, self.character, due)
        return None

    def forewarning(self, table: Table) -> Text | None:
        return CANCELS_THE_BLOW if self.open_duel(table).blow else None
