"""The ids of the earlier rolls and turns that a command responds to, found in its events.

An amendment carries a command over only if it still responds to the same ones.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from greffier_domain.events import Event
from greffier_domain.table import ID
from greffier_domain.values import CONTEXT, TURN, refers_to


class NamedIds(NamedTuple):
    """The ids in some events, leaving out those of characters, duels, members and `Context` fields."""

    things: frozenset[str]
    turns: frozenset[str]

    @classmethod
    def by(cls, events: Iterable[Event]) -> "NamedIds":
        found = [each for event in events for each in _ids(event)]
        return cls(
            things=frozenset(each for each, is_turn in found if not is_turn),
            turns=frozenset(each for each, is_turn in found if is_turn),
        )

    def less(self, ids: Iterable[str]) -> "NamedIds":
        ids = frozenset(ids)
        return NamedIds(self.things - ids, self.turns - ids)


def _ids(event: Event) -> Iterator[tuple[str, bool]]:
    for name, is_turn in _fields(event.__class__):
        held = getattr(event, name)
        for value in held if isinstance(held, tuple) else (held,):
            if isinstance(value, str) and ID.fullmatch(value):
                yield value, is_turn


@cache
def _fields(kind: type[Event]) -> tuple[tuple[str, bool], ...]:
    return tuple(
        (name, TURN in field.metadata)
        for name, field in kind.model_fields.items()
        if CONTEXT not in field.metadata and not refers_to(field, ("character", "duel", "member"))
    )
