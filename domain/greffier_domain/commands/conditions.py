"""Putting a condition on a character of any game, and taking it off. `fights.py` counts its rounds down."""

from collections.abc import Sequence
from typing import Annotated, Self

from greffier_domain import limits
from greffier_domain.core_state.conditions import Condition
from greffier_domain.dice import Dice
from greffier_domain.events import EventRecord
from greffier_domain.fights import ConditionEvent
from greffier_domain.refusals import LIMIT_REACHED
from greffier_domain.rules import Command, Decision
from greffier_domain.state import CharacterState
from greffier_domain.support.names import UNKNOWN_NAME, nearest
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Between, CharacterId, Name, Overt, Title, fold

_A_CONDITION = Text("État", "Condition")


def conditions_of(table: Table, character: str) -> tuple[Condition, ...]:
    return table.character(character).conditions or ()


class _AboutACondition(Command):
    character: CharacterId
    name: str
    _condition: str | None = None

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        """It keeps to the condition that it was about. If amendments went by names, erasing one would change them."""
        again, was = self.but(), events[0].data
        if was["character"] == self.character and fold(was["name"]) == fold(self.name):
            again._condition = was["condition"]
        return again

    def find(self, table: Table) -> Condition | None:
        named = (each for each in reversed(conditions_of(table, self.character)) if each.is_called(self.name))
        return next((each for each in named if self._condition in (None, each.id)), None)


class ConditionAdded(ConditionEvent):
    text = Text(
        "{character} reçoit l’état « {name} »[ pour {rounds} {rounds:round|rounds}]",
        "{character} gets the condition “{name}”[ for {rounds} {rounds:round|rounds}]",
    )

    rounds: Overt[int | None] = None

    def evolve(self, state: CharacterState) -> CharacterState:
        added = Condition(id=self.condition, name=self.name, rounds=self.rounds)
        return state.but(conditions=(*(state.conditions or ()), added))


class ConditionRenewed(ConditionEvent):
    text = Text(
        "{character} garde l’état « {name} »[ pour {rounds} {rounds:round|rounds}][{rounds:!} jusqu’à nouvel ordre]",
        "{character} keeps the condition “{name}”[ for {rounds} {rounds:round|rounds}][{rounds:!} until it is cleared]",
    )

    rounds: Overt[int | None] = None

    def apply(self, condition: Condition) -> Condition:
        return condition.but(rounds=self.rounds)


class SetCondition(_AboutACondition):
    """Put a condition on a character, for so many of its turns or until it is cleared. One that it has is renewed."""

    type = "condition.set"
    caption = Text("Ajouter un état", "Add a condition")

    name: Overt[Title]
    rounds: Overt[Annotated[int, Between(1, limits.CONDITION_ROUNDS)] | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if found := self.find(table):
            yield ConditionRenewed.of(self.character, found, rounds=self.rounds)
            return None
        taken = [each.id for each in conditions_of(table, self.character)]
        if len(taken) >= limits.CONDITIONS:
            raise LIMIT_REACHED(
                limit=limits.CONDITIONS, what=Text("états par personnage", "conditions for one character")
            )
        condition = self._condition if self._condition and self._condition not in taken else table.new_id("condition")
        yield ConditionAdded(character=self.character, condition=condition, name=self.name, rounds=self.rounds)
        return None


class ConditionCleared(ConditionEvent):
    text = Text("{character} perd l’état « {name} »", "{character} loses the condition “{name}”")

    def apply(self, condition: Condition) -> None:
        return None


class ClearCondition(_AboutACondition):
    """Take a condition off a character."""

    type = "condition.clear"
    caption = Text("Retirer un état", "Clear a condition")

    name: Overt[Name]

    def decide(self, table: Table, dice: Dice) -> Decision:
        if (found := self.find(table)) is None:
            near = nearest(self.name, (each.name for each in conditions_of(table, self.character)))
            raise UNKNOWN_NAME(what=_A_CONDITION, name=self.name, near=near).at("name")
        yield ConditionCleared.of(self.character, found)
        return None
