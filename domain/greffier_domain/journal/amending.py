"""The records by which one entry amends others."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, ConfigDict, Field, SerializeAsAny, ValidationInfo

from greffier_domain.dice import Die
from greffier_domain.events import Event, EventRecord
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.mentions import Mentions
from greffier_domain.state import REGISTER, Caution, Contest, Mask, Register, Sight, State, load_state
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_domain.values import Many, Overt, Value


class PlayedCommand(Value):
    """A command with its dice, events and result, at one `place` of the journal.

    Its place is the seq of the entry that first played it. A correction or a reroll puts another in that place.
    """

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

    def loaded_events(self, games: Games) -> tuple[Event, ...]:
        return tuple([games.event(record) for record in games.upcast(self.events, self.result)])

    @classmethod
    def of(cls, entry: Entry) -> "PlayedCommand":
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


class Occupant(Value):
    """What occupies an entry's place now. Both numbers start as its own seq, and are 0 once the place is empty."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    shown: Annotated[int, Field(alias="face")]
    """The entry that the log shows as standing there: itself, or its correction or reroll."""
    stored_in: Annotated[int, Field(alias="holder")]
    """The entry that stores the command in force: the one shown, or a later amendment that carried it over."""

    @property
    def is_carried(self) -> bool:
        return self.stored_in != self.shown


class Revision(Value):
    seq: int
    before: Occupant
    after: Occupant
    sight: Sight
    author: str | None = None
    """Of a secret entry. Even if they cannot see it, they are told whether it stands."""

    @property
    def strikes_out(self) -> bool:
        return self.before.shown == self.seq != self.after.shown

    @property
    def restores(self) -> bool:
        return self.after.shown == self.seq != self.before.shown


class RegisterEvent(Event):
    @property
    def on(self) -> Key:
        return REGISTER

    def evolve(self, state: Register) -> Register:
        return state


def _load_state(state: object, info: ValidationInfo) -> object:
    return load_state(info.data["key"], state, info.context) if isinstance(state, dict) else state


class Restored(Event):
    """The compensating event: one aggregate takes the state that the standing entries give it."""

    sealed = frozenset({"state"})

    key: Key
    state: Annotated[SerializeAsAny[State] | None, BeforeValidator(_load_state)] = None

    @property
    def on(self) -> Key:
        return self.key

    @property
    def lives(self) -> bool:
        return self.state is not None and self.state.live

    def evolve(self, state: State | None) -> State | None:
        return self.state


class Retold(Value):
    """A standing entry whose totals or events an amendment has moved."""

    seq: int
    rule: str
    result: Json
    was: Json
    """The result as it read until then."""
    events: tuple[EventRecord, ...] | None = None
    """None if they are the entry's own."""
    mentions: Mentions
    sight: Sight


def newly_cut_short(was: Json, result: Json) -> list[Caution]:
    """The warnings of unfinished business that are in a command's new result, and were not in its former one."""
    return [Caution.load(each) for each in result.get("cut_short", ()) if each not in was.get("cut_short", ())]


class AmendmentDiff(Value):
    """What an amendment changed, for the log to show. No rule depends on it."""

    before: Many[Restored]
    """Each state that it changes, as it was."""
    retold: Many[Retold]
    mentions: Mentions


class Amended(RegisterEvent):
    """The first event of an undo, a correction or a reroll. It settles the contests of what it strikes out."""

    kind: ClassVar[Literal["undo", "correct", "reroll"]]
    sealed = frozenset({"revisions", "steps", "account", "reopened"})

    entry: Overt[int]
    reason: Overt[str]
    revisions: tuple[Revision, ...]
    steps: Many[PlayedCommand] = ()
    """The new outcome first, if there is one, then the later commands that were carried over."""
    newer_rules: Overt[bool | None] = None
    """True if one of those commands follows rules that have changed since it was first played."""
    account: AmendmentDiff | None = None
    """Its diff. Format 1 stored none: see `format1/missing_diffs.py`."""
    reopened: dict[str, Contest] | None = None
    """The contests of the entries that it brings back, which the amendment that it undoes had closed."""

    @property
    def outcome(self) -> PlayedCommand | None:
        return None if self.kind == "undo" else self.steps[0]

    @property
    def carried(self) -> tuple[PlayedCommand, ...]:
        return self.steps if self.kind == "undo" else self.steps[1:]

    def text_values(self) -> Json:
        """More values for its text."""
        return {}

    @property
    def reach(self) -> int:
        """The earliest entry that it changes."""
        return min(revision.seq for revision in self.revisions)

    def evolve(self, state: Register) -> Register:
        struck = {revision.seq for revision in self.revisions if revision.after.shown != revision.seq}
        still_open = {key: contest for key, contest in state.contests.items() if contest.entry not in struck}
        contests = still_open | (self.reopened or {})
        return state if contests == state.contests else state.but(contests=contests)


class EntryRevealed(RegisterEvent):
    text = Text(
        "{author} révèle l’entrée n° {entry}"
        "[, dont l’auteur a fait {hidden_rolls} {hidden_rolls:jet caché|jets cachés} dans cette séance]",
        "{author} reveals entry {entry}"
        "[, whose author made {hidden_rolls} hidden {hidden_rolls:roll|rolls} in that session]",
    )

    entry: Overt[int]
    hidden_rolls: Overt[int | None] = None
    """For a roll: how many hidden ones its author had made in that session, itself included."""


class EntryMasked(RegisterEvent):
    text = Text(
        "{author} masque le texte de l’entrée n° {entry} ({reason})",
        "{author} masks the text of entry {entry} ({reason})",
    )
    sealed = frozenset({"words", "common"})

    entry: Overt[int]
    reason: Overt[str]
    words: tuple[str, ...]
    common: tuple[int, ...] = ()
    """The ranks of those that also mean something else. That follows the games' vocabulary, so no audit judges it."""

    def evolve(self, state: Register) -> Register:
        common = tuple(word for rank, word in enumerate(self.words) if rank in self.common)
        mask = Mask(everywhere=tuple(word for word in self.words if word not in common), there_only=common)
        return state.but(masks={**state.masks, str(self.entry): mask})


class EntryUnmasked(RegisterEvent):
    text = Text("{author} rétablit le texte de l’entrée n° {entry}", "{author} shows the text of entry {entry} again")

    entry: Overt[int]

    def evolve(self, state: Register) -> Register:
        return state.unmasked(self.entry)


def amendment_of(entry: Entry) -> Amended | None:
    first = entry.loaded_events[0] if entry.events and entry.events[0].on == REGISTER else None
    return first if isinstance(first, Amended) else None
