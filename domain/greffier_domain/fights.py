"""What a game's own combat tells the core: the conditions that it gives, the end of a turn, and a character's fall."""

from collections.abc import Iterator
from typing import Self

from greffier_domain import limits
from greffier_domain.core_state.conditions import Condition
from greffier_domain.events import CharacterEvent
from greffier_domain.rules import Events
from greffier_domain.state import CharacterState
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Context, Overt

_FALLS_ARE_SHOWN_FROM = 6
"""A version of the core."""


class ConditionEvent(CharacterEvent):
    """Conditions are in everyone's sight, even on a hidden character."""

    condition: Overt[Context[str]]
    name: Overt[str]

    @classmethod
    def of(cls, character: str, condition: Condition, **fields: object) -> Self:
        return cls.load({"character": character, "condition": condition.id, "name": condition.name, **fields})

    def apply(self, condition: Condition) -> Condition | None:
        raise NotImplementedError

    def evolve(self, state: CharacterState) -> CharacterState:
        conditions = (self.apply(each) if each.id == self.condition else each for each in state.conditions or ())
        return state.but(conditions=tuple(filter(None, conditions)) or None)


class ConditionAdded(ConditionEvent):
    text = Text(
        "{character} reçoit l’état « {name} »[ pour {rounds} {rounds:round|rounds}]",
        "{character} gets the condition “{name}”[ for {rounds} {rounds:round|rounds}]",
    )

    rounds: Overt[int | None] = None
    ruled: Overt[bool | None] = None

    def evolve(self, state: CharacterState) -> CharacterState:
        added = Condition(id=self.condition, name=self.name, rounds=self.rounds, ruled=self.ruled)
        return state.but(conditions=(*(state.conditions or ()), added))


class ConditionRenewed(ConditionEvent):
    text = Text(
        "{character} garde l’état « {name} »[ pour {rounds} {rounds:round|rounds}][{rounds:!} jusqu’à nouvel ordre]",
        "{character} keeps the condition “{name}”[ for {rounds} {rounds:round|rounds}][{rounds:!} until it is cleared]",
    )

    rounds: Overt[int | None] = None

    def apply(self, condition: Condition) -> Condition:
        return condition.but(rounds=self.rounds)


class ConditionCleared(ConditionEvent):
    text = Text("{character} perd l’état « {name} »", "{character} loses the condition “{name}”")

    def apply(self, condition: Condition) -> None:
        return None


def conditions_of(table: Table, character: str) -> tuple[Condition, ...]:
    return table.character(character).conditions or ()


def give_condition(table: Table, character: str, name: str, rounds: int | None = None) -> Iterator[ConditionEvent]:
    """One of the game's `condition_names`. It is renewed if the character has it, and left out if there is no room."""
    held = conditions_of(table, character)
    found = next((each for each in held if each.is_called(name)), None)
    if found and found.ruled:
        yield ConditionRenewed.of(character, found, rounds=rounds)
    elif found or len(held) < limits.CONDITIONS:
        if found:
            yield ConditionCleared.of(character, found)
        condition = table.new_id(f"condition {character} {name}")
        yield ConditionAdded(character=character, condition=condition, name=name, rounds=rounds, ruled=True)


def ruled_conditions(table: Table, character: str) -> dict[str, int | None]:
    """Those that the rules may read, with the rounds that each has left."""
    return {each.name: each.rounds for each in conditions_of(table, character) if each.ruled}


def lift_condition(table: Table, character: str, name: str) -> Iterator[ConditionEvent]:
    for condition in conditions_of(table, character):
        if condition.ruled and condition.is_called(name):
            yield ConditionCleared.of(character, condition)


class ConditionCounted(ConditionEvent):
    change: Overt[int]

    def apply(self, condition: Condition) -> Condition:
        return condition.but(rounds=(condition.rounds or 0) + self.change)


class ConditionEnded(ConditionEvent):
    text = Text("{character} : l’état « {name} » prend fin", "{character}: “{name}” wears off")

    def apply(self, condition: Condition) -> None:
        return None


def timed_conditions(table: Table, character: str) -> tuple[Condition, ...]:
    """Those that a turn would count down. Time stands still offstage."""
    conditions = table.character(character).conditions if table.is_on_stage(character) else None
    return tuple(each for each in conditions or () if each.rounds)


def count_down(table: Table, character: str) -> Iterator[ConditionEvent]:
    for condition in timed_conditions(table, character):
        if condition.rounds == 1:
            yield ConditionEnded.of(character, condition)
        else:
            yield ConditionCounted.of(character, condition, change=-1)


def end_turn(table: Table, character: str) -> Events:
    """Count a character's conditions down, unless it is in a turn order that has begun, which does so itself."""
    if timed_conditions(table, character) and not ((order := table.turns) and order.holder and order.find(character)):
        yield from count_down(table, character)


class FallShown(CharacterEvent):
    down: Overt[bool]

    def evolve(self, state: CharacterState) -> CharacterState:
        return state.but(shown_down=self.down or None)


class FallAnnounced(FallShown):
    text = Text(
        "{character} {down:est hors de combat|reprend le combat}", "{character} {down:is down|is back in the fight}"
    )


def show_fall(table: Table, character: str, *, is_told: bool = False) -> Events:
    """Let players know that a hidden character has fallen or risen, if it has and if they all see this entry.

    `is_told` if the game's own events have already put it in words.
    """
    found, act = table.character(character), table.act
    is_watched = act.visibility == "public" and not found.offstage and act.core_version >= _FALLS_ARE_SHOWN_FROM
    if found.hidden and is_watched and found.sheet.is_down != bool(found.shown_down):
        yield (FallShown if is_told else FallAnnounced)(character=character, down=found.sheet.is_down)
