"""Putting a condition on a character of any game, and taking it off. `fights.py` counts its rounds down."""

from collections.abc import Sequence
from typing import Annotated, Self

from greffier_domain import limits
from greffier_domain.core_state.conditions import Condition
from greffier_domain.dice import Dice
from greffier_domain.events import EventRecord
from greffier_domain.fights import ConditionAdded, ConditionCleared, ConditionRenewed, conditions_of, give_condition
from greffier_domain.refusals import LIMIT_REACHED
from greffier_domain.rules import Command, Decision
from greffier_domain.support.names import UNKNOWN_NAME, nearest
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Between, CharacterId, Name, Overt, Title, fold

_A_CONDITION = Text("État", "Condition")


def _worn_off(table: Table, character: str) -> list[Condition]:
    """Those that a step back in the turn order would bring back."""
    counts = (table.turns and table.turns.counts) or ()
    return [each for count in counts if count.character == character for each in count.conditions if each.rounds == 1]


class _AboutACondition(Command):
    character: CharacterId
    name: str
    _condition: str | None = None
    _spelling: str | None = None
    """That of the entry which gave the name, if this one only looked it up."""

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        """It keeps to the condition that it was about. If amendments went by names, erasing one would change them."""
        again, was = self.but(), events[0].data
        if was["character"] == self.character and fold(was["name"]) == fold(self.name):
            again._condition = was["condition"]
            again._spelling = was["name"] if events[0].type in LOOKED_UP else None
        return again

    def find(self, among: Sequence[Condition]) -> Condition | None:
        named = (each for each in reversed(among) if each.is_called(self.name))
        return next((each for each in named if self._condition in (None, each.id)), None)


class ConditionSetAgain(ConditionAdded):
    """It is the one that wore off, so stepping back or undoing that turn cannot make two of it."""


LOOKED_UP = (ConditionRenewed.__name__, ConditionSetAgain.__name__)
"""The events whose name stays with the entry that gave it."""


class SetCondition(_AboutACondition):
    """Put a condition on a character, for so many of its turns or until it is cleared. One that it has is renewed."""

    type = "condition.set"
    caption = Text("Ajouter un état", "Add a condition")

    name: Overt[Title]
    rounds: Overt[Annotated[int, Between(1, limits.CONDITION_ROUNDS)] | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        held, ruled = conditions_of(table, self.character), self._as_ruled(table)
        found, taken = self.find(held), [each.id for each in held]
        if not found and len(taken) >= limits.CONDITIONS:
            raise LIMIT_REACHED(
                limit=limits.CONDITIONS, what=Text("états par personnage", "conditions for one character")
            )
        if ruled:
            yield from give_condition(table, self.character, ruled, self.rounds)
            return None
        if found:
            yield ConditionRenewed.of(self.character, found, rounds=self.rounds)
            return None
        if (found := self.find(_worn_off(table, self.character))) and found.id not in taken:
            yield ConditionSetAgain.of(self.character, found, rounds=self.rounds)
            return None
        condition = self._condition if self._condition and self._condition not in taken else table.new_id("condition")
        name = self._spelling or self.name
        yield ConditionAdded(character=self.character, condition=condition, name=name, rounds=self.rounds)
        return None

    def _as_ruled(self, table: Table) -> str | None:
        shared = table.play.systems.get(table.character(self.character).system)
        return (
            next((name for name in shared.condition_names() if fold(name) == fold(self.name)), None) if shared else None
        )


class ClearCondition(_AboutACondition):
    """Take a condition off a character."""

    type = "condition.clear"
    caption = Text("Retirer un état", "Clear a condition")

    name: Overt[Name]

    def decide(self, table: Table, dice: Dice) -> Decision:
        if (found := self.find(conditions_of(table, self.character))) is None:
            near = nearest(self.name, (each.name for each in conditions_of(table, self.character)))
            raise UNKNOWN_NAME(what=_A_CONDITION, name=self.name, near=near).at("name")
        yield ConditionCleared.of(self.character, found)
        return None
