"""Counting conditions down as the turn order moves on, and giving their rounds back when it steps back."""

from greffier_domain import limits
from greffier_domain.commands.turn_order import TurnsEvent, order_of
from greffier_domain.core_state.conditions import Condition
from greffier_domain.core_state.turn_order import Count, Turn, TurnOrder
from greffier_domain.fights import ConditionAdded, ConditionCounted, conditions_of, count_down, timed_conditions
from greffier_domain.rules import Events
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Overt


class TurnCounted(TurnsEvent):
    count: Overt[Count]

    def apply(self, order: TurnOrder) -> TurnOrder:
        return order.but(counts=(*(order.counts or ()), self.count)[-limits.TURNS_COUNTED :])


class TurnReopened(TurnsEvent):
    rank: Overt[int]

    def apply(self, order: TurnOrder) -> TurnOrder:
        return order.but(
            counts=tuple(each for rank, each in enumerate(order.counts or ()) if rank != self.rank) or None
        )


class ConditionResumed(ConditionAdded):
    text = Text("{character} retrouve l’état « {name} »", "{character} has the condition “{name}” again")


def count_turn(table: Table, turn: Turn) -> Events:
    if (character := turn.participant.character) and (conditions := timed_conditions(table, character)):
        count = Count(character=character, round=turn.round, conditions=conditions)
        yield TurnCounted(scene=table.scene_id, count=count)
        yield from count_down(table, character)


def _is_the_same(one: Condition, other: Condition) -> bool:
    return one.id == other.id or bool(one.ruled and other.ruled and one.name == other.name)


def uncount_turn(table: Table, turn: Turn) -> Events:
    """A condition that was cleared or given another length since then stays as it is."""
    character, counts = turn.participant.id, order_of(table).counts or ()
    ranks = [rank for rank, each in enumerate(counts) if (each.character, each.round) == (character, turn.round)]
    if not ranks:
        return
    yield TurnReopened(scene=table.scene_id, rank=ranks[-1])
    for was in counts[ranks[-1]].conditions:
        now = next((each for each in conditions_of(table, character) if _is_the_same(each, was)), None)
        if now and now.rounds and now.rounds + 1 == was.rounds:
            yield ConditionCounted.of(character, now, change=1)
        elif not now and was.rounds == 1 and len(conditions_of(table, character)) < limits.CONDITIONS:
            yield ConditionResumed.of(character, was, rounds=1, ruled=was.ruled)
