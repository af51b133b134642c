"""The journal as disputes read it, and the records by which one entry amends others."""

from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Literal, Protocol

from pydantic import ConfigDict, Field

from greffier_domain.dice import Die
from greffier_domain.events import Event
from greffier_domain.journal.entry import Entry, EventRecord, Sight
from greffier_domain.journal.world import World
from greffier_domain.state import REGISTER, Register
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_domain.values import Overt, Value


class Step(Value):
    """A command decided at one place in history. A correction puts a new step in an old place."""

    place: int
    member: str
    origin: str
    type: str
    args: Json
    sight: Sight
    rule: str
    rules_version: int
    dice: tuple[Die, ...]
    events: tuple[EventRecord, ...]
    result: Json

    @classmethod
    def of(cls, entry: Entry) -> "Step":
        return cls(
            place=entry.seq,
            member=entry.member,
            origin=f"{entry.author}/{entry.command.id}",
            type=entry.command.type,
            args=entry.command.args,
            sight=entry.sight,
            rule=entry.rule,
            rules_version=entry.rules_version,
            dice=entry.dice,
            events=entry.events,
            result=entry.result,
        )


class Standing(Value):
    """What fills an entry's place. Both numbers start as its own seq, and are 0 once the place is empty."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    shown: Annotated[int, Field(alias="face")]
    """The entry that the log shows as standing there: itself, or its correction."""
    stored_in: Annotated[int, Field(alias="holder")]
    """The entry that stores the step in force: the one shown, or a later correction that carried it over."""


class Revision(Value):
    seq: int
    before: Standing
    after: Standing
    sight: Sight


class RegisterEvent(Event):
    @property
    def on(self) -> str:
        return REGISTER

    def evolve(self, state: Register) -> Register:
        return state


class Amended(RegisterEvent):
    """The first event of an undo, a correction or a reroll. It settles the contests of what it strikes out."""

    kind: ClassVar[Literal["undo", "correct", "reroll"]]
    sealed = frozenset({"revisions", "steps"})

    entry: Overt[int]
    reason: Overt[str]
    revisions: tuple[Revision, ...]
    steps: tuple[Step, ...] = ()
    """The new outcome first, then the later steps that were carried over."""

    def evolve(self, state: Register) -> Register:
        struck = {revision.seq for revision in self.revisions if revision.after.shown != revision.seq}
        still_open = {key: contest for key, contest in state.contests.items() if contest.entry not in struck}
        return state if len(still_open) == len(state.contests) else state.but(contests=still_open)


class EntryRevealed(RegisterEvent):
    text = Text("{author} révèle l’entrée n° {entry}", "{author} reveals entry {entry}")

    entry: Overt[int]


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
    def seq(self) -> int: ...

    def entries(self, first: int, last: int) -> Iterator[Entry]: ...

    def world(self, seq: int) -> World:
        """The campaign as it was just after that entry, whatever was undone later."""

    def marks(self, seq: int) -> Sequence[Mark]:
        """Oldest first."""


def amendment_of(entry: Entry) -> Amended | None:
    first = entry.loaded_events[0] if entry.events and entry.events[0].on == REGISTER else None
    return first if isinstance(first, Amended) else None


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
