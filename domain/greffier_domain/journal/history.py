"""The journal as disputes read it."""

from collections.abc import Iterator, Sequence
from typing import Literal, Protocol, cast

from greffier_domain.games import Games
from greffier_domain.journal.amending import Amended, EntryRevealed, Standing
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.state import REGISTER, Sight
from greffier_domain.table import Table
from greffier_domain.values import Value


class Mark(Value):
    """What a later entry did to an earlier one. Marks are an index: the journal alone gives them."""

    by: int
    kind: Literal["undo", "correct", "reroll", "reveal"]
    author: str
    reason: str | None = None
    sight: Sight
    standing: Standing | None = None


class History(Protocol):
    """A campaign's journal up to `seq`."""

    @property
    def games(self) -> Games: ...

    @property
    def seq(self) -> int: ...

    def entries(self, first: int, last: int) -> Iterator[Entry]: ...

    def world(self, seq: int) -> World:
        """The campaign as it was just after that entry, whatever was undone later."""

    def marks(self, seq: int) -> Sequence[Mark]:
        """Oldest first."""


def history_of(table: Table) -> History:
    """The clerk gives every table a whole `History`, of which games are shown nothing."""
    return cast(History, table.history)


def games_of(table: Table) -> Games:
    return history_of(table).games


def marks_made_by(entry: Entry) -> Iterator[tuple[int, Mark]]:
    first = entry.loaded_events[0] if entry.events and entry.events[0].on == REGISTER else None
    if isinstance(first, EntryRevealed | Amended):
        mark = Mark(by=entry.seq, kind="reveal", author=entry.names[entry.author], sight=entry.sight)
        if isinstance(first, EntryRevealed):
            yield first.entry, mark
            return
        for revision in first.revisions:
            yield revision.seq, mark.but(kind=first.kind, reason=first.reason, standing=revision.after)


def stands(seq: int, marks: Sequence[Mark]) -> bool:
    return next((mark.standing.shown == seq for mark in reversed(marks) if mark.standing), True)


def sight_now(sight: Sight, marks: Sequence[Mark]) -> Sight:
    return Sight() if any(mark.kind == "reveal" for mark in marks) else sight
