"""Read access to past entries and states, and the marks that later entries put on earlier ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, cast

from greffier_domain.journal.amending import (
    Amended,
    AmendmentDiff,
    EntryRevealed,
    Occupant,
    PlayedCommand,
    Retold,
    amendment_of,
)
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import CommandT, Games
from greffier_domain.journal.world import World
from greffier_domain.state import REGISTER, Sight
from greffier_domain.table import CORE_VERSION, Table
from greffier_domain.values import Value

START_SESSION, END_SESSION, SUMMARISE = "session.start", "session.end", "session.summarise"


class Mark(Value):
    """What a later entry did to an earlier one. Marks are an index: the journal alone gives them."""

    by: int
    kind: Literal["undo", "correct", "reroll", "reveal"]
    author: str
    reason: str | None = None
    sight: Sight
    standing: Occupant | None = None
    """What occupies the earlier entry's place from then on, if that has changed."""
    target: int | None = None
    """With a `standing`: the entry that the amendment was about."""
    retold: Retold | None = None
    account: AmendmentDiff | None = None
    """The diff of an amendment of format 1, which stored none."""
    hidden_rolls: int | None = None
    """As in `EntryRevealed`."""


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

    def session_entries(self) -> Iterable[int]:
        """The seqs of those that are about a session, in order."""


@dataclass(frozen=True, slots=True)
class Earlier:
    """A `History` as it was at an earlier seq."""

    whole: History
    seq: int

    @property
    def games(self) -> Games:
        return self.whole.games

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        return self.whole.entries(first, min(last, self.seq))

    def world(self, seq: int) -> World:
        return self.whole.world(seq)

    def marks(self, seq: int) -> Sequence[Mark]:
        return [mark for mark in self.whole.marks(seq) if mark.by <= self.seq]

    def session_entries(self) -> Iterable[int]:
        return (seq for seq in self.whole.session_entries() if seq <= self.seq)


def history_of(table: Table) -> History:
    """Every table holds a whole `History`, but its declared type keeps games from reading it."""
    return cast(History, table.history)


def games_of(table: Table) -> Games:
    return history_of(table).games


def in_force(kind: type[CommandT], table: Table) -> type[CommandT]:
    """The class that decides a command on this table: today's, unless a stored entry is being decided again."""
    version = table.act.core_version
    return kind if version == CORE_VERSION else games_of(table).command_as_of(kind, version)


def marks_made_by(entry: Entry, diff: AmendmentDiff | None = None) -> dict[int, Mark]:
    """The marks that an entry puts on earlier entries, by their seq."""
    first = entry.loaded_events[0] if entry.events and entry.events[0].on == REGISTER else None
    if not isinstance(first, EntryRevealed | Amended):
        return {}
    mark = Mark(by=entry.seq, kind="reveal", author=entry.names[entry.author], sight=entry.sight)
    if isinstance(first, EntryRevealed):
        return {first.entry: mark.but(hidden_rolls=first.hidden_rolls)}
    mark, diff = mark.but(kind=first.kind), diff or first.account
    revised = mark.but(reason=first.reason, target=first.entry)
    marks = {revision.seq: revised.but(standing=revision.after) for revision in first.revisions}
    for retold in diff.retold if diff else ():
        marks[retold.seq] = marks.get(retold.seq, mark).but(retold=retold)
    return marks


def is_about_a_session(entry: Entry) -> bool:
    return entry.command.type in (START_SESSION, END_SESSION, SUMMARISE)


def session_commands(history: History, seqs: Iterable[int] | None = None) -> Iterator[tuple[Entry, PlayedCommand]]:
    """The entries about a session whose place is not empty, each with the command that is now in force there."""
    for seq in history.session_entries() if seqs is None else seqs:
        if not is_about_a_session(entry := next(history.entries(seq, seq))):
            continue
        if (stored_in := _occupant(seq, history).stored_in) == seq:
            yield entry, PlayedCommand.of(entry)
        elif stored_in and (amendment := amendment_of(next(history.entries(stored_in, stored_in)))):
            yield entry, next(played for played in amendment.steps if played.place == seq)


def shown_at(place: int, history: History) -> int:
    """The entry that the log shows as standing in that place: its own, or a correction."""
    return _occupant(place, history).shown


def _occupant(place: int, history: History) -> Occupant:
    occupants = [mark.standing for mark in history.marks(place) if mark.standing]
    return occupants[-1] if occupants else Occupant(shown=place, stored_in=place)


def stands(seq: int, marks: Sequence[Mark]) -> bool:
    return next((mark.standing.shown == seq for mark in reversed(marks) if mark.standing), True)


def sight_now(sight: Sight, marks: Sequence[Mark]) -> Sight:
    return Sight() if any(mark.kind == "reveal" for mark in marks) else sight


def diff_of(entry: Entry, marks: Sequence[Mark]) -> AmendmentDiff | None:
    if (amendment := amendment_of(entry)) is None:
        return None
    return amendment.account or next((mark.account for mark in marks if mark.account), None)
