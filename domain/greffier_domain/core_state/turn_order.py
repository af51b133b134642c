"""A scene's turn order, for any game.

A character that is offstage or has left play keeps its place, and the turn passes over it. So players never wait for
someone they cannot see, and a character that comes back finds its place.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

from greffier_domain.core_state.conditions import Condition
from greffier_domain.values import CharacterId, Overt, Value

Presence = Callable[[str], bool]
"""Whether a character is in play and on stage."""


class Participant(Value):
    id: str
    """A character's, unless it has a name of its own."""
    name: str | None = None
    value: int | None = None
    secret: bool | None = None
    """Its value came from an entry that not everyone saw."""

    @property
    def character(self) -> str | None:
        return self.id if self.name is None else None

    def takes_turns(self, is_present: Presence) -> bool:
        return self.character is None or is_present(self.character)


class Turn(NamedTuple):
    participant: Participant
    round: int


class Count(Value):
    """A turn that counted conditions down."""

    character: CharacterId
    round: Overt[int]
    conditions: Overt[tuple[Condition, ...]]
    """As they were before it ended."""


class TurnOrder(Value):
    participants: tuple[Participant, ...] = ()
    holder: str | None = None
    """Who was last given the turn. None until the first round begins."""
    round: int = 0
    lowest_first: bool = False
    counts: tuple[Count, ...] | None = None
    """The latest ones, for stepping back."""

    def find(self, participant: str) -> Participant | None:
        return next((each for each in self.participants if each.id == participant), None)

    def has_anyone(self, is_present: Presence) -> bool:
        return any(each.takes_turns(is_present) for each in self.participants)

    def current(self, is_present: Presence) -> Turn | None:
        return next(self._lap(self.holder, self.round, 0, 1, is_present), None) if self.holder else None

    def following(self, is_present: Presence) -> list[Turn]:
        """One lap, from the next turn or from the first."""
        if now := self.current(is_present):
            return list(self._lap(now.participant.id, now.round, 1, 1, is_present))
        return list(self._lap(self.participants[0].id, 1, 0, 1, is_present)) if self.participants else []

    def preceding(self, is_present: Presence) -> list[Turn]:
        """One lap backwards, as far as the first round."""
        now = self.current(is_present)
        lap = self._lap(now.participant.id, now.round, -1, -1, is_present) if now else ()
        return [turn for turn in lap if turn.round > 0]

    def _lap(self, start: str, round: int, offset: int, step: int, is_present: Presence) -> Iterator[Turn]:
        size, first = len(self.participants), self._rank(start) + offset
        for rank in range(first, first + step * size, step):
            if (found := self.participants[rank % size]).takes_turns(is_present):
                yield Turn(found, round + rank // size)

    def _rank(self, participant: str) -> int:
        return [each.id for each in self.participants].index(participant)

    def _precedence(self, participant: Participant) -> tuple[bool, int]:
        value = participant.value or 0
        return participant.value is None, value if self.lowest_first else -value

    def sorted(self) -> Self:
        """Ties keep their order, and those without a value come last."""
        return self.but(participants=tuple(sorted(self.participants, key=self._precedence)))

    def placing(self, new: Participant) -> Self:
        """One that is already there stays where it is. A newcomer goes before the first that it beats."""
        if self.find(new.id):
            return self.but(participants=tuple(new if each.id == new.id else each for each in self.participants))
        beaten = (each.id for each in self.participants if self._precedence(new) < self._precedence(each))
        return self.inserting(new, next(beaten, None))

    def inserting(self, moved: Participant, before: str | None) -> Self:
        others = [each for each in self.participants if each.id != moved.id]
        others.insert(next((rank for rank, each in enumerate(others) if each.id == before), len(others)), moved)
        return self.but(participants=tuple(others))

    def without(self, participant: str) -> Self | None:
        """If it held the turn, the next one gets it. An order with nobody left is over."""
        left, order = tuple(each for each in self.participants if each.id != participant), self
        if left and self.holder == participant:
            laps, rank = divmod(self._rank(participant), len(left))
            order = self.but(holder=left[rank].id, round=self.round + laps)
        return order.but(participants=left) if left else None
