"""Tracking what a computation read of the table and what an entry changed, to know when to compute it again.

Both are sets. They hold keys of states, and the names below for anything that is not a single state.
"""

from collections.abc import Iterator
from typing import cast

from greffier_domain.amendments.states_read import Watched
from greffier_domain.commands.membership import Join
from greffier_domain.events import DuelT
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.state import DuelState, PlayState, Register
from greffier_domain.table import Act, StateT, Table
from greffier_projections.visibility import changes_words

CAST, REQUESTS, CONTESTS = "cast", "requests", "contests"


def _duels_of(character: str) -> str:
    return f"duels of {character}"


class WatchedTable(Table):
    def __init__(self, world: World, act: Act, history: History) -> None:
        watched = Watched(world.states)
        super().__init__(watched, act, history)
        self._unwatched = Table(world.states, act, history)
        self.read = cast(set[str], watched.read)

    def all(self, kind: type[StateT]) -> Iterator[tuple[str, StateT]]:
        self.read.add(CAST)
        return super().all(kind)

    def count(self, kind: str) -> int:
        self.read.add(CAST)
        return self._unwatched.count(kind)

    def duels_of(self, character: str, kind: type[DuelT]) -> Iterator[DuelT]:
        self.read.add(_duels_of(character))
        self._unwatched.changes = self.changes
        return self._unwatched.duels_of(character, kind)


def touched(before: World, entry: Entry, after: World) -> set[str]:
    """A new member, request or contest leaves the rest of its state as it was, which most work reads alone."""
    if changes_words(entry):
        return {CAST, REQUESTS, CONTESTS, *before.states, *after.states}
    found: set[str] = set()
    for key in {record.on for record in entry.events}:
        old, new = before.states.get(key), after.states.get(key)
        if old is new:
            continue
        if isinstance(old, PlayState) and isinstance(new, PlayState):
            found |= {REQUESTS} if old.requests is not new.requests else set()
            old = old.but(requests=new.requests)
        elif isinstance(old, Register) and isinstance(new, Register):
            found |= {CONTESTS} if old.contests is not new.contests else set()
            found |= {REQUESTS} if old.members is not new.members else set()
            stayed = entry.command.type == Join.type
            old = old.but(contests=new.contests, members=new.members if stayed else old.members)
        elif old is None or new is None:
            found.add(CAST)
        if old != new:
            found.add(key)
        if isinstance(duel := old or new, DuelState):
            found.update(map(_duels_of, duel.characters))
    return found
