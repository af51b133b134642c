"""Every move that is open in a campaign, whom it waits for, and since when. It follows the journal entry by entry.

Moves come from sources: a game's table, a character, a duel, the requests, the contests, the turn order. An entry runs
again only the sources that read something it changed, so its cost does not grow with the campaign.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from greffier_domain import limits
from greffier_domain.commands.waiting import CoreMove, contest_moves, request_moves, turn_moves
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.state import REGISTER, CharacterState, DuelState, Sight
from greffier_domain.support.keys import Key, as_key
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way, paced
from greffier_domain.table import Act, Table
from greffier_domain.text import Language
from greffier_projections.views.watching import CONTESTS, REQUESTS, WatchedTable, touched
from greffier_projections.visibility import Viewer
from greffier_projections.visibility.moves import GMS, addressee, is_for

T = TypeVar("T")
_SECRETS_KEPT = 1_000
_OF_THE_CORE = {REQUESTS: request_moves, CONTESTS: contest_moves, "turns": turn_moves}


class Opening(NamedTuple):
    """Of the entry at which a move began to wait."""

    seq: int
    at: str
    sight: Sight

    @classmethod
    def of(cls, entry: Entry) -> "Opening":
        return cls(entry.seq, entry.at, entry.sight)


@dataclass(slots=True, eq=False)
class Waiting:
    id: str
    found: CoreMove
    game: str
    source: str
    member: str
    opening: Opening
    sight: Sight
    rank: int = 0
    """Among those of its source."""
    told: dict[tuple[str, Language], Json | None] = field(default_factory=dict)
    """By reader, for as long as nothing that was `read` in telling it changes."""
    read: set[str] = field(default_factory=set)

    @property
    def duel(self) -> str | None:
        return key.id if (key := as_key(self.source)).kind == "duel" else None

    @property
    def holds_up_the_table(self) -> bool:
        found = self.found
        return (found.is_awaited or not (found.move.optional or found.asked)) and not self.duel


class MoveTracker:
    def __init__(
        self,
        world: World,
        history: History,
        opening_of: Callable[[Key | None], Opening],
        on_fault: Callable[[Exception], None] | None = None,
    ) -> None:
        """`opening_of` dates what is already open, by its character or duel. A game's bug goes to `on_fault`."""
        self.world, self.history = world, history
        self._on_fault = on_fault
        self._by_source: dict[str, list[Waiting]] = {}
        self._holding_up: dict[str, list[Waiting]] = {}
        """By source, those that play waits for outside duels. Every character may have an optional one."""
        self._by_member: dict[str, dict[str, Waiting]] = defaultdict(dict)
        self._sources = _Readers[str]()
        self._tellings = _Readers[Waiting]()
        self._secret: dict[str, Sight] = {}
        self._due: list[str] = []
        self._concerned: set[str] = set()
        for source in self._own_sources():
            self._find(source, partial(opening_of, None))
        for key in world.states:
            self._find(key, partial(opening_of, key))

    def follow(self, entry: Entry, after: World) -> set[str]:
        """Gives the members whose moves may have changed. If it was stopped, the same call goes on from there."""
        if self.world is not after:
            if not (changed := touched(self.world, entry, after)):
                self.world = after
                return set()
            self._begin(changed, after)
        while self._due:
            self._concerned |= self._find(self._due[-1], partial(Opening.of, entry))
            self._due.pop()
        return self._concerned

    def of(self, viewer: Viewer) -> list[Waiting]:
        own = [
            *self._by_member.get(viewer.member, {}).values(),
            *(self._by_member[GMS].values() if viewer.is_staff else ()),
        ]
        return _in_order(waiting for waiting in own if not waiting.found.is_awaited)

    def of_others(self, viewer: Viewer) -> list[Waiting]:
        """For staff: what the scene, the requests and the characters wait for from players. Duels have their desk."""
        at_table = (waiting for moves in self._holding_up.values() for waiting in moves)
        awaited = (
            waiting
            for waiting in paced(at_table if viewer.is_staff else ())
            if waiting.found.is_awaited or not is_for(viewer, waiting.member)
        )
        return _in_order(awaited)[: limits.MOVES_OF_OTHERS]

    def keep(self, waiting: Waiting, reader: tuple[str, Language], told: Json | None, read: set[str]) -> None:
        waiting.told[reader] = told
        self._tellings.note(waiting, waiting.read | read)
        waiting.read |= read

    def _begin(self, changed: set[str], after: World) -> None:
        concerned = set()
        for waiting in self._tellings.of(changed):
            give_way()
            waiting.told.clear()
            concerned.add(waiting.member)
        self.world, self._concerned = after, concerned
        new_games = self._own_sources() if REGISTER in changed else ()
        self._due = list({*self._sources.of(changed), *changed, *new_games})

    def _own_sources(self) -> list[str]:
        return [*_OF_THE_CORE, *(f"game:{key}" for key in self.world.register.rulings)]

    def _find(self, source: str, opening: Callable[[], Opening]) -> set[str]:
        give_way()
        world = self.world
        table = WatchedTable(world, Act(world.campaign, self._gm, "", "public"), self.history)
        try:
            game, moves = self._moves_of(source, table)
        except Exception as fault:
            if self._on_fault is None:
                raise
            self._on_fault(fault)
            game, moves = "", []

        former = {waiting.id: waiting for waiting in self._by_source.get(source, ())}
        current = [self._waiting(found, game, source, table, former, opening) for found in moves]
        self._sources.note(source, table.read)
        if current:
            self._by_source[source] = current
        elif former:
            del self._by_source[source]
        if holding_up := [waiting for waiting in current if waiting.holds_up_the_table]:
            self._holding_up[source] = holding_up
        else:
            self._holding_up.pop(source, None)
        gone, new = set(former.values()).difference(current), set(current).difference(former.values())
        for waiting in gone:
            del self._by_member[waiting.member][waiting.id]
            self._tellings.note(waiting, set())
        for rank, waiting in enumerate(current):
            waiting.rank = rank
            self._by_member[waiting.member][waiting.id] = waiting
        return {waiting.member for waiting in gone | new}

    @property
    def _gm(self) -> str:
        return next(key for key, member in self.world.register.members.items() if member.role == "gm")

    def _moves_of(self, source: str, table: Table) -> tuple[str, list[CoreMove]]:
        games, (kind, _, name) = self.world.games, source.partition(":")
        state = self.world.states.get(as_key(source))
        if source in _OF_THE_CORE:
            return "", list(_OF_THE_CORE[source](table))
        if kind == "game":
            return name, list(map(CoreMove, games.needed(name).moves.of_table(table)))
        if not isinstance(state, CharacterState | DuelState):
            return "", []
        moves = games.needed(state.system).moves
        find = moves.of_character if kind == "character" else moves.of_duel
        return state.system, list(map(CoreMove, find(table, name)))

    def _waiting(
        self,
        found: CoreMove,
        game: str,
        source: str,
        table: Table,
        former: Mapping[str, Waiting],
        opening: Callable[[], Opening],
    ) -> Waiting:
        give_way()
        move = found.move
        key = hashlib.sha256(f"{source} {move.id} {move.character} {found.member}".encode()).hexdigest()[:16]
        was = former.get(key)
        began = was.opening if was else opening()
        sight = move.sight or self._sight_of(key, began)
        member = found.member or addressee(move, sight, table)
        is_same = was and (was.found, was.member) == (found, member)
        return was if was and is_same else Waiting(key, found, game, source, member, began, sight)

    def _sight_of(self, key: str, opening: Opening) -> Sight:
        """A move that an undo opens again is as secret as it first was."""
        if opening.sight.visibility != "public":
            self._secret.setdefault(key, opening.sight)
            if len(self._secret) > _SECRETS_KEPT:
                del self._secret[next(iter(self._secret))]
        return self._secret.get(key, opening.sight)


def _in_order(moves: Iterable[Waiting]) -> list[Waiting]:
    """The newest first, since a defence comes before a turn, and what is optional last."""
    return sorted(moves, key=lambda each: (each.found.move.optional, -each.opening.seq, each.source, each.rank))


class _Readers(Generic[T]):
    """Who read what."""

    def __init__(self) -> None:
        self._read: dict[T, set[str]] = {}
        self._readers: dict[str, set[T]] = defaultdict(set)

    def note(self, reader: T, read: set[str]) -> None:
        for key in self._read.pop(reader, ()):
            self._readers[key].discard(reader)
            if not self._readers[key]:
                del self._readers[key]
        for key in read:
            self._readers[key].add(reader)
        if read:
            self._read[reader] = set(read)

    def of(self, changed: Iterable[str]) -> set[T]:
        return {reader for key in changed for reader in self._readers.get(key, ())}
